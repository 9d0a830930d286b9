"""One mesh of tubes that stands for anyone: as a shadow, in the distance, and far off."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from npc.body.meshes.parts import PartMaterial as Material
from npc.body.meshes.skinning import bone_weights, skinned_vertices
from npc.body.meshes.surface import Mesh, join, tube
from npc.body.skeleton import ANKLE, ELBOW, HIP, KNEE, SHOULDER, SIDES, WRIST, on_hand

ARM, LEG = ("UpperArm", "LowerArm"), ("UpperLeg", "LowerLeg")
BACK = ("Hips", "Spine", "Chest")


class Segment(NamedTuple):
    """A tube along a path."""

    material: Material
    bones: tuple[str, ...]
    path: list[Any]
    radii: list[Any]
    """For each point a number, or a depth and a width."""


def build() -> list[Mesh]:
    return [_mesh(_figure(), 9, 12), _mesh(_figure(), 5, 7), _mesh(_distant_figure(), 3, 4)]


def _upright(material: Material, bones: tuple[str, ...], *rings: tuple[float, ...]) -> Segment:
    """A vertical tube through rings: a height, how far forward the middle is, depth and width."""
    return Segment(material, bones, [(x, 0, z) for z, x, *_ in rings], [ring[2:] for ring in rings])


def _figure() -> Iterator[Segment]:
    sleeve = [SHOULDER + (0, -0.04, 0.04), SHOULDER, ELBOW]
    yield Segment(Material.TOP, ARM, sleeve, [0, 0.052, 0.046])
    yield Segment(Material.FOREARM, ARM, [ELBOW, WRIST], [0.046, 0.03])
    hand = [WRIST, on_hand(0.07, 0, 0), on_hand(0.15, -0.02, 0)]
    yield Segment(Material.SKIN, ("Hand",), hand, [0.025, (0.044, 0.022), 0])
    yield Segment(Material.BOTTOM, LEG, [HIP + (0, -0.008, 0.03), KNEE], [0.074, 0.058])
    yield Segment(Material.SHIN, LEG, [KNEE, ANKLE], [0.06, 0.04])
    shoe = [(x, ANKLE[1], z) for x, z in ((-0.06, 0.03), (-0.02, 0.05), (0.12, 0.03), (0.17, 0.02))]
    yield Segment(Material.SHOES, ("Foot",), shoe, [0, 0.05, (0.045, 0.03), 0])
    hem, waist, chest = (0.86, 0, 0.118, 0.18), (1.05, 0, 0.1, 0.15), (1.29, 0, 0.1, 0.16)
    yield _upright(Material.TOP, BACK, hem, waist, chest, (1.39, -0.01, 0.04, 0.05))
    yield _upright(Material.SKIRTS, BACK, (0.56, 0, 0.16, 0.21), (0.88, 0, 0.105, 0.165))
    neck, jaw, brow = (1.37, -0.01, 0.048, 0.048), (1.47, 0.02, 0.08, 0.08), (1.6, 0, 0.11, 0.11)
    throat, scalp = (1.43, 0, 0.045, 0.045), (1.68, 0, 0.06, 0.06)
    yield _upright(Material.SKIN, ("Neck", "Head"), neck, throat, jaw, brow, scalp)
    crown = (1.5, -0.05, 0.07, 0.09), (1.6, -0.025, 0.12, 0.13), (1.68, -0.005, 0.1, 0.097)
    yield _upright(Material.CROWN, ("Head",), *crown, (1.725, -0.005, 0, 0))
    yield _upright(Material.MANE, ("Head",), (1.41, -0.045, 0.09, 0.125), (1.61, -0.03, 0.12, 0.14))
    yield _upright(Material.BRIM, ("Head",), (1.6, 0, 0.21, 0.2), (1.64, 0, 0.1, 0.1))
    load = (1.0, -0.15, 0.07, 0.12), (1.24, -0.15, 0.065, 0.115), (1.3, -0.13, 0, 0)
    yield _upright(Material.LOAD, ("Chest",), *load)


def _distant_figure() -> Iterator[Segment]:
    yield Segment(Material.TOP, ARM, [SHOULDER + (0, -0.02, 0.04), WRIST], [0.075, 0.045])
    leg = [HIP + (0, 0, 0.04), KNEE, ANKLE - (0, 0, 0.09)]
    yield Segment(Material.BOTTOM, LEG, leg, [0.11, 0.08, 0.06])
    trunk = (0.87, 0, 0.13, 0.19), (1.3, 0, 0.13, 0.19), (1.42, 0, 0, 0)
    yield _upright(Material.TOP, BACK, *trunk)
    yield _upright(Material.SKIN, ("Head",), (1.38, 0.01, 0.05, 0.05), (1.62, 0.01, 0.125, 0.125))
    crown = (1.48, -0.06, 0, 0), (1.63, -0.015, 0.15, 0.15), (1.74, 0, 0, 0)
    yield _upright(Material.CROWN, ("Head",), *crown)


def _mesh(segments: Iterator[Segment], limb_sides: int, trunk_sides: int) -> Mesh:
    meshes = []
    for segment in segments:
        path = np.array(segment.path, float)
        is_limb = path[:, 1].any()
        for flip in SIDES.values() if is_limb else [SIDES["Left"]]:
            sides = limb_sides if is_limb else trunk_sides
            (points, triangles), normals = tube(path * flip, segment.radii, sides)
            drapes = segment.material == Material.SKIRTS
            weights = bone_weights(points, segment.bones, drapes=drapes)
            vertices = skinned_vertices(points, normals, segment.material, weights)
            meshes.append(Mesh(vertices, triangles))
    return join(meshes)
