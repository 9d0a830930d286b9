"""The shape of a dressed body, from the collar down. Each garment is a shell of its own."""

import numpy as np

from npc.arrays import Floats
from npc.body.fields import Field, behind, blend, clip, ellipsoid, grown, limb, paired, ring
from npc.body.hands import FINGER_BONES, hand
from npc.body.parts import Material, Part
from npc.body.skeleton import ALONG_ARM, ANKLE, ELBOW, HIP, KNEE, SHOULDER, UP, WRIST
from npc.body.styles import Outfit


def outfit_parts(style: Outfit) -> list[Part]:
    top, shoes = _top(style), _shoes()
    bottom = _skirt(style) if style.skirt else _trousers(style)
    return [
        Part(
            field=top,
            material=Material.TOP,
            low=(-0.19, -0.54, 0.8),
            high=(0.21, 0.54, 1.45),
            spacing=0.006,
            triangles=4200,
            bones=("Hips", "Spine", "Chest", "Shoulder", "UpperArm", "LowerArm"),
        ),
        Part(
            field=bottom,
            material=Material.BOTTOM,
            low=(-0.24, -0.3, 0.08),
            high=(0.24, 0.3, 1.05),
            spacing=0.008,
            triangles=1900,
            bones=("Hips", "UpperLeg") if style.skirt else ("Hips", "UpperLeg", "LowerLeg"),
            softness=0.035 if style.skirt else 0.014,
            cover=top,
        ),
        Part(
            field=_arms(style),
            material=Material.SKIN,
            low=(-0.08, 0.13, 0.74),
            high=(0.1, 0.62, 1.33),
            spacing=0.0035,
            triangles=1500,
            bones=("UpperArm", "LowerArm", "Hand", *FINGER_BONES),
            softness=0.006,
            cover=top,
        ),
        Part(
            field=clip(0.0, _legs(style, 0.0), behind((0, 0, style.cuff + 0.1), UP)),
            material=Material.SKIN,
            low=(-0.1, 0.005, 0.04),
            high=(0.12, 0.2, style.cuff + 0.13),
            spacing=0.007,
            triangles=400 if style.cuff > 0.3 else 100,
            bones=("UpperLeg", "LowerLeg"),
        ),
        Part(
            field=shoes,
            material=Material.SHOES,
            low=(-0.09, 0.03, -0.013),
            high=(0.19, 0.19, 0.15),
            spacing=0.005,
            triangles=400,
            bones=("Foot", "Toes"),
        ),
    ]


def torso(style: Outfit) -> Field:
    fine, full = float(style.feminine), style.fullness
    chest = ellipsoid((0, 0, 1.215), (0.1 + 0.012 * full, 0.15 - 0.018 * fine + 0.015 * full, 0.15))
    belly = ellipsoid(
        (0.006 + 0.02 * full, 0, 1.02),
        (0.095 - 0.008 * fine + 0.036 * full, 0.15 - 0.027 * fine + 0.025 * full, 0.18),
    )
    shoulders = paired(limb([(-0.018, 0.02, 1.348), SHOULDER - (0, 0.012, 0)], [0.04, 0.04]))
    shape = blend(0.035, blend(0.05, chest, belly), shoulders)
    bust = ellipsoid((0.053, 0, 1.2), (0.056, 0.105, 0.06))
    return blend(0.04, shape, bust) if style.feminine else shape


def _top(style: Outfit) -> Field:
    fine, full = float(style.feminine), style.fullness
    seat = blend(0.025, _hips(style), _legs(style, 0.008))
    body = blend(0.075, torso(style), grown(seat, -0.025 if style.skirt else 0.009))
    body = clip(0.008, body, behind((0, 0, style.hem), -UP))
    sleeve = clip(
        0.008,
        limb(
            [SHOULDER, ELBOW, WRIST + 0.05 * ALONG_ARM],
            [0.05 - 0.004 * fine + 0.007 * full, 0.046 + 0.006 * full, 0.034],
        ),
        behind(SHOULDER + style.sleeve * ALONG_ARM, ALONG_ARM),
    )
    yoke = clip(
        0.006,
        limb([(-0.002, 0, 1.28), (-0.012, 0, 1.4)], [0.085, 0.053 - 0.006 * fine]),
        behind((0, 0, 1.374), (0.3, 0, 1)),
    )
    roll = 0.02 if style.roll_neck else 0.008
    collar = ring((-0.013, 0, 1.376), 0.046 - 0.007 * fine + roll, roll, tilt=0.3)
    return blend(0.005, blend(0.021, body, paired(sleeve), yoke), collar)


def _trousers(style: Outfit) -> Field:
    loose = 0.008 if style.cuff < 0.3 else 0.013
    shape = blend(0.025, _hips(style), _legs(style, loose))
    return clip(0.008, shape, behind((0, 0, style.cuff), -UP))


def _skirt(style: Outfit) -> Field:
    def bell(points: Floats) -> Floats:
        x, y, z = points
        drop = 1.0 - z
        pleats = 0.018 * drop * np.cos(11 * np.arctan2(y, x))
        flare = np.interp(drop, (0.0, 0.05, 0.13, 0.6), (0.125, 0.144, 0.166, 0.24))
        return np.hypot((1.38 - 0.5 * drop) * x, y) - flare - 0.03 * style.fullness + pleats

    return clip(0.012, bell, behind((0, 0, style.cuff), -UP), behind((0, 0, 1.0), UP))


def _hips(style: Outfit) -> Field:
    wide = 0.143 + 0.013 * style.feminine + 0.02 * style.fullness
    return ellipsoid((-0.004, 0, 0.9), (0.1 + 0.025 * style.fullness, wide, 0.115))


def _legs(style: Outfit, loose: float) -> Field:
    full, calf = style.fullness, KNEE + np.array([-0.016, 0.003, -0.12])
    radii = (0.074 + 0.014 * full, 0.047 + 0.006 * full, 0.049 + 0.006 * full, 0.029 + loose / 2)
    return paired(limb([HIP, KNEE, calf, ANKLE], [radius + loose for radius in radii]))


def _arms(style: Outfit) -> Field:
    full = style.fullness
    arm = limb(
        [SHOULDER + 0.06 * ALONG_ARM, ELBOW, ELBOW + 0.06 * ALONG_ARM, WRIST],
        [0.039 + 0.007 * full, 0.034 + 0.005 * full, 0.035 + 0.005 * full, 0.0225],
    )
    cuff = behind(SHOULDER + (style.sleeve - 0.03) * ALONG_ARM, -ALONG_ARM)
    return paired(clip(0.0, blend(0.018, arm, hand()), cuff))


def _shoes() -> Field:
    toe = ellipsoid((0.068, 0.11, 0.026), (0.094, 0.05, 0.047))
    heel = limb([(-0.018, 0.105, 0.03), (-0.01, 0.105, 0.075)], [0.045, 0.037])
    return paired(clip(0.008, blend(0.04, toe, heel), behind((0, 0, 0), -UP)))
