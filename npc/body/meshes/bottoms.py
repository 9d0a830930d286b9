"""The shapes of trousers and skirts, with the legs that they leave bare, and shoes."""

from functools import cache

import numpy as np

from npc.body.meshes import sdf
from npc.body.meshes.parts import BodyPart, PartMaterial
from npc.body.meshes.sdf import Field
from npc.body.meshes.tops import TRUNK, WAIST
from npc.body.skeleton import ANKLE, HIP, KNEE, UP
from passerby_base.arrays import Floats

CUFFS = {"trousers": 0.1, "shorts": 0.56, "skirt": 0.57, "midi": 0.42}
"""The height at which each ends."""


def bottom_parts(style: str) -> list[BodyPart]:
    cuff = CUFFS[style]
    is_skirt = style in ("skirt", "midi")
    shape = _skirt() if is_skirt else _trousers(0.009 if style == "trousers" else 0.015)
    above_cuff = sdf.half_space((0, 0, cuff), -UP)
    garment = BodyPart(
        field=sdf.intersect(0.008, shape, above_cuff, sdf.half_space((0, 0, WAIST), UP)),
        material=PartMaterial.BOTTOM,
        low=(-0.24, -0.3, cuff - 0.03),
        high=(0.24, 0.3, WAIST + 0.03),
        spacing=0.007,
        triangles=(2200, 380),
        bones=("Hips",) if is_skirt else ("Hips", "UpperLeg", "LowerLeg"),
        smoothing=0.02,
        drapes=is_skirt,
    )
    legs = BodyPart(
        field=sdf.intersect(0.0, _legs(), sdf.half_space((0, 0, cuff + 0.09), UP)),
        material=PartMaterial.SKIN,
        low=(-0.1, 0.005, 0.04),
        high=(0.12, 0.2, cuff + 0.12),
        spacing=0.007,
        triangles=(420, 80) if cuff > 0.3 else (60, 16),
        bones=("UpperLeg", "LowerLeg"),
        smoothing=0.02,
    )
    return [garment, legs, _shoes()]


def _trousers(ease: float) -> Field:
    hips = sdf.ellipsoid((-0.008, 0, 0.97), (0.125, 0.185, 0.19))
    seat = sdf.intersect(0.02, sdf.inflated(TRUNK, 0.004), hips)
    radii = (0.068 + ease, 0.049 + ease, 0.047 + ease, 0.035 + ease)
    leg = sdf.capsules([HIP, KNEE, (KNEE + ANKLE) / 2, ANKLE], radii)
    return sdf.union(0.02, seat, sdf.symmetric(leg))


def _skirt() -> Field:
    bell = sdf.loft(
        (0.4, 0.0, 0.16, 0.215),
        (0.7, -0.002, 0.128, 0.188),
        (0.86, -0.008, 0.106, 0.165),
        (0.96, -0.002, 0.098, 0.15),
        (1.04, 0.004, 0.093, 0.138),
    )

    def pleated(points: Floats) -> Floats:
        x, y, z = points
        return bell(points) + 0.022 * (0.86 - z).clip(0, 0.3) * np.cos(13 * np.arctan2(y, x))

    return pleated


def _legs() -> Field:
    calf = KNEE + np.array([-0.016, 0.003, -0.12])
    thigh = sdf.capsules([HIP, KNEE], [0.066, 0.045])
    shin = sdf.capsules([KNEE, calf, ANKLE], [0.043, 0.048, 0.027])
    return sdf.symmetric(sdf.union(0.006, thigh, shin))


@cache
def _shoes() -> BodyPart:
    toe = sdf.ellipsoid((0.075, 0.11, 0.024), (0.088, 0.046, 0.04))
    heel = sdf.capsules([(-0.018, 0.105, 0.03), (-0.008, 0.105, 0.07)], [0.041, 0.035])
    outline = sdf.ellipsoid((0.052, 0.108, 0.01), (0.118, 0.05, 0.2))
    sole = sdf.intersect(0.006, outline, sdf.half_space((0, 0, 0.02), UP))
    shape = sdf.union(0.006, sdf.union(0.04, toe, heel), sole)
    return BodyPart(
        field=sdf.symmetric(sdf.intersect(0.006, shape, sdf.half_space((0, 0, 0), -UP))),
        material=PartMaterial.SHOES,
        low=(-0.09, 0.03, -0.013),
        high=(0.19, 0.19, 0.15),
        spacing=0.004,
        triangles=(520, 60),
        bones=("Foot", "Toes"),
    )
