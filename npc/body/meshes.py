"""Skinned meshes of everything that people are made of, at several levels of detail."""

from collections.abc import Callable
from functools import cache, partial

from npc.body import accessories, figure
from npc.body.bottoms import bottom_parts
from npc.body.fields import Field, blend
from npc.body.hair import beard_part, hair_part
from npc.body.hands import glove_parts
from npc.body.head import head_and_neck, head_part
from npc.body.parts import Part
from npc.body.skinning import bone_weights, curvy_shift, vertices_of
from npc.body.styles import BAGS, BOTTOMS, GLASSES, HAIR, HATS, TOPS
from npc.body.surface import (
    Mesh,
    Surface,
    contour,
    join,
    mirrored,
    normals,
    openness,
    simplified,
    uncovered,
)
from npc.body.tops import TRUNK, top_parts

__all__ = ["BUILDERS", "Mesh", "join"]


def _build(make: Callable[[], list[Part]], *nearby: Field) -> list[Mesh]:
    """What is `nearby` stands in for the rest of the person, and shades the parts."""
    parts = make()
    whole = blend(0.0, *nearby, *(part.field for part in parts))
    levels = [[_skin(part, surface, whole) for surface in _surfaces(part)] for part in parts]
    return [join(list(level)) for level in zip(*levels, strict=True)]


@cache
def _surfaces(part: Part) -> list[Surface]:
    """Cached, because several garments share the same hands or shoes."""
    surface, levels = contour(part.field, part.low, part.high, part.spacing), []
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


def _skin(part: Part, surface: Surface, whole: Field) -> Mesh:
    # A coarse mesh takes its shading from further around each corner, or it would look dented.
    coarse = len(surface.triangles) < part.triangles[0] / 2
    outward = normals(part.field, surface.points, 0.009 if coarse else 0.003)
    weights = bone_weights(surface.points, part.bones, part.softness, part.drapes)
    vertices = vertices_of(surface.points, outward, part.material, weights)
    vertices["surface"][:, 0] = openness(whole, surface, outward, (0.015, 0.035, 0.07))
    return Mesh(vertices, surface.triangles.astype("u4"))


def _one(make: Callable[..., Part], *style: str) -> Callable[[], list[Part]]:
    return lambda: [make(*style)]


_HEAD = head_and_neck()
BUILDERS: dict[str, Callable[[], list[Mesh]]] = {
    "head": partial(_build, _one(head_part), TRUNK),
    "beard": partial(_build, _one(beard_part), _HEAD),
    **{it: partial(_build, _one(hair_part, it), _HEAD) for it in HAIR[1:]},
    **{it: partial(_build, partial(top_parts, it), _HEAD) for it in TOPS},
    **{it: partial(_build, partial(bottom_parts, it)) for it in BOTTOMS},
    **{it: partial(_build, _one(accessories.hat_part, it), _HEAD) for it in HATS[1:]},
    **{it: partial(_build, _one(accessories.bag_part, it), TRUNK) for it in BAGS[1:]},
    **{it: partial(accessories.glasses, it) for it in GLASSES[1:]},
    "figure": figure.build,
    "gloves": partial(_build, glove_parts),
}
"""A model is named after its style."""
