"""Skinned meshes of heads and outfits, at several levels of detail."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from npc.arrays import Floats, Ints
from npc.body.fields import Field, blend, ellipsoid, limb
from npc.body.hands import glove_parts
from npc.body.head import head_and_neck, head_parts
from npc.body.outfit import outfit_parts, torso
from npc.body.parts import Part
from npc.body.skeleton import BONES, INDEX, SIDES
from npc.body.styles import HEADS, OUTFITS, Head, Outfit
from npc.body.surface import Surface, contour, normals, openness, simplified, uncovered

DETAIL = (1.0, 0.25, 0.06)
"""The share of each part's triangles at each level."""
VERTEX = np.dtype(
    [
        ("position", "f4", 3),
        ("normal", "f4", 3),
        ("openness", "f4"),
        ("material", "f4"),
        ("joints", "u1", 4),
        ("weights", "f4", 4),
    ]
)


class Mesh(NamedTuple):
    vertices: NDArray[np.void]
    triangles: NDArray[np.uint32]


def build(style: Head | Outfit) -> list[Mesh]:
    """A mesh per level of detail. Heads and outfits shade each other by way of a stand-in."""
    if isinstance(style, Head):
        parts, stand_in = head_parts(style), torso(Outfit(style.feminine, 0.0, 0.0))
    else:
        parts, stand_in = outfit_parts(style), head_and_neck(Head(style.feminine, "crop"))
    return _levels(parts, DETAIL, stand_in)


def build_gloves() -> list[Mesh]:
    """The user's own hands, which are only ever seen close up."""
    return _levels(glove_parts(), DETAIL[:1])


BUILDERS: dict[str, Callable[[], list[Mesh]]] = {
    **{f"head{k}": partial(build, style) for k, style in enumerate(HEADS)},
    **{f"outfit{k}": partial(build, style) for k, style in enumerate(OUTFITS)},
    "gloves": build_gloves,
}


def _levels(parts: list[Part], shares: tuple[float, ...], *nearby: Field) -> list[Mesh]:
    whole = blend(0.0, *nearby, *(part.field for part in parts))
    levels: list[list[Mesh]] = [[] for _ in shares]
    for part in parts:
        surface = contour(part.field, part.low, part.high, part.spacing)
        if part.cover:
            surface = uncovered(surface, part.cover, 0.009)
        for level, share in zip(levels, shares, strict=True):
            surface = simplified(surface, max(round(share * part.triangles), 24))
            both = _with_mirror_image(surface) if part.low[1] > 0 else surface
            level.append(_skin(part, both, whole))
    return [join(level) for level in levels]


def join(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]])
    triangles = np.vstack([m.triangles + start for m, start in zip(meshes, starts, strict=True)])
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), triangles.astype(np.uint32))


def _with_mirror_image(surface: Surface) -> Surface:
    points, triangles = surface
    return Surface(
        np.vstack([points, points * SIDES["Right"]]),
        np.vstack([triangles, triangles[:, ::-1] + len(points)]),
    )


def _skin(part: Part, surface: Surface, whole: Field) -> Mesh:
    outward = normals(part.field, surface.points, 0.003)
    vertices = np.zeros(len(surface.points), VERTEX)
    vertices["position"], vertices["normal"] = surface.points, outward
    vertices["openness"] = openness(whole, surface, outward, (0.015, 0.035, 0.07))
    vertices["material"] = part.material
    vertices["joints"], vertices["weights"] = _weights(part, surface.points)
    return Mesh(vertices, surface.triangles.astype(np.uint32))


def _weights(part: Part, points: Floats) -> tuple[Ints, Floats]:
    """The four bones whose flesh is nearest each point, and their shares."""
    gaps = np.full((len(points), len(BONES)), np.inf)
    for index, bone in enumerate(BONES):
        if bone.name.removeprefix("Left").removeprefix("Right") in part.bones:
            gaps[:, index] = limb([bone.joint, bone.tip], [bone.radius] * 2)(points.T)
    if "Head" in part.bones:  # the jaw hangs in front of the neck, but turns with the head
        jaw = ellipsoid((0.04, 0, 1.5), (0.1, 0.11, 0.1))(points.T)
        gaps[:, INDEX["Head"]] = np.minimum(gaps[:, INDEX["Head"]], jaw)
    bones = np.argsort(gaps, axis=1)[:, :4]
    nearest = np.take_along_axis(gaps, bones, axis=1)
    weights = np.exp((nearest[:, :1] - nearest) / part.softness)
    return bones, weights / weights.sum(axis=1, keepdims=True)
