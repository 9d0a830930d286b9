"""Skinned meshes of everything that people are made of, at several levels of detail."""

from collections.abc import Callable
from functools import cache, partial

from npc.body.meshes import accessories, low_poly
from npc.body.meshes.bottoms import bottom_parts
from npc.body.meshes.hair import beard_part, hair_part
from npc.body.meshes.hands import glove_parts
from npc.body.meshes.head import head_and_neck, head_part
from npc.body.meshes.parts import BodyPart
from npc.body.meshes.sdf import Field, union
from npc.body.meshes.skinning import bone_weights, curvy_shift, skinned_vertices
from npc.body.meshes.surface import (
    Mesh,
    Surface,
    ambient_occlusion,
    contour,
    join,
    mirrored,
    normals,
    simplified,
    uncovered,
)
from npc.body.meshes.tops import TRUNK, top_parts
from npc.body.styles import BAGS, BOTTOMS, GLASSES, HAIR, HATS, TOPS


def _build(make: Callable[[], list[BodyPart]], *nearby: Field) -> list[Mesh]:
    """A model at each level of detail. What is `nearby` stands for the rest, and shades it."""
    parts = make()
    whole = union(0.0, *nearby, *(part.field for part in parts))
    levels = [[_skin(part, surface, whole) for surface in _surfaces(part)] for part in parts]
    return [join(level) for level in zip(*levels, strict=True)]


@cache
def _surfaces(part: BodyPart) -> list[Surface]:
    """A part's surface at each level of detail. Cached, as garments share hands and shoes."""
    surface = contour(part.field, part.low, part.high, part.spacing)
    levels = []
    if part.cover:
        surface = uncovered(surface, part.cover, 0.009)
    # Triangles are spent where the curviest build needs them.
    surface = Surface(surface.points + curvy_shift(surface.points), surface.triangles)
    for triangles in part.triangles:
        surface = simplified(surface, triangles)
        points = surface.points
        for _ in range(8):
            points = surface.points - curvy_shift(points)
        straight = Surface(points, surface.triangles)
        levels.append(mirrored(straight) if part.low[1] > 0 else straight)
    return levels


def _skin(part: BodyPart, surface: Surface, whole: Field) -> Mesh:
    # A coarse mesh takes its shading from further around each corner, or it would look dented.
    coarse = len(surface.triangles) < part.triangles[0] / 2
    outward = normals(part.field, surface.points, 0.009 if coarse else 0.003)
    weights = bone_weights(surface.points, part.bones, part.smoothing, part.drapes)
    vertices = skinned_vertices(surface.points, outward, part.material, weights)
    vertices["surface"][:, 0] = ambient_occlusion(whole, surface, outward, (0.015, 0.035, 0.07))
    return Mesh(vertices, surface.triangles.astype("u4"))


def _single(make: Callable[..., BodyPart], *style: str) -> Callable[[], list[BodyPart]]:
    return lambda: [make(*style)]


_HEAD = head_and_neck()
BUILDERS: dict[str, Callable[[], list[Mesh]]] = {
    "head": partial(_build, _single(head_part), TRUNK),
    "beard": partial(_build, _single(beard_part), _HEAD),
    **{style: partial(_build, _single(hair_part, style), _HEAD) for style in HAIR[1:]},
    **{style: partial(_build, partial(top_parts, style), _HEAD) for style in TOPS},
    **{style: partial(_build, partial(bottom_parts, style)) for style in BOTTOMS},
    **{style: partial(_build, _single(accessories.hat_part, style), _HEAD) for style in HATS[1:]},
    **{style: partial(_build, _single(accessories.bag_part, style), TRUNK) for style in BAGS[1:]},
    **{style: partial(accessories.glasses, style) for style in GLASSES[1:]},
    "figure": low_poly.build,
    "gloves": partial(_build, glove_parts),
}
"""A model is named after its style."""
