"""The shapes of tops, with the arms that they leave bare."""

from functools import cache
from typing import NamedTuple

import numpy as np

from npc.body.meshes import sdf
from npc.body.meshes.hands import FINGER_BONES, hand
from npc.body.meshes.parts import BodyPart, PartMaterial
from npc.body.meshes.sdf import Field
from npc.body.skeleton import ALONG_ARM, ELBOW, SHOULDER, UP, WRIST
from passerby_base.arrays import Floats

TRUNK = sdf.loft(
    (0.6, -0.002, 0.122, 0.186),
    (0.78, -0.006, 0.104, 0.168),
    (0.88, -0.008, 0.101, 0.16),
    (0.96, -0.002, 0.094, 0.146),
    (1.04, 0.004, 0.089, 0.134),
    (1.12, 0.006, 0.094, 0.136),
    (1.22, 0.005, 0.101, 0.143),
    (1.29, -0.002, 0.088, 0.135),
    (1.335, -0.011, 0.066, 0.1),
    (1.39, -0.016, 0.042, 0.045),
)
"""The body that clothes are cut to. Below the hips it is the line of a coat."""
WAIST = 1.0


class Cut(NamedTuple):
    """A top's measurements."""

    sleeve: float
    """Metres from the shoulder."""
    hem: float
    ease: float
    """How far it stands off the body."""


CUTS = {
    "blouse": Cut(0.1, WAIST - 0.04, -0.002),
    "tee": Cut(0.15, 0.875, 0.005),
    "shirt": Cut(0.3, WAIST - 0.04, 0.0),
    "jumper": Cut(0.455, 0.88, 0.008),
    "hoodie": Cut(0.455, 0.865, 0.012),
    "jacket": Cut(0.455, 0.85, 0.01),
    "coat": Cut(0.455, 0.68, 0.012),
}


def top_parts(style: str) -> list[BodyPart]:
    garment = BodyPart(
        field=_garment(style),
        material=PartMaterial.TOP,
        low=(-0.21, -0.54, CUTS[style].hem - 0.03),
        high=(0.18, 0.54, 1.47),
        spacing=0.005,
        triangles=(5400, 640),
        bones=("Hips", "Spine", "Chest", "Shoulder", "UpperArm", "LowerArm"),
        drapes=True,
    )
    return [garment, _arms(CUTS[style].sleeve)]


def _garment(style: str) -> Field:
    cut = CUTS[style]
    shoulder = sdf.capsules([(-0.016, 0.03, 1.338), SHOULDER - (0, 0.01, 0)], [0.036, 0.04])
    body = sdf.inflated(sdf.union(0.025, TRUNK, sdf.symmetric(shoulder)), cut.ease)
    body = sdf.intersect(0.02, body, sdf.half_space((-0.012, 0, 1.368), (0.42, 0, 1)))
    if cut.hem < WAIST - 0.05:  # it hangs straight from the chest, over whatever is below
        sections = (0.9, -0.006, 0.104, 0.16), (1.0, 0.0, 0.096, 0.146), (1.2, 0, 0.08, 0.12)
        below_chest = sdf.intersect(0.0, sdf.loft(*sections), sdf.half_space((0, 0, 1.2), UP))
        body = sdf.union(0.02, body, sdf.inflated(below_chest, 0.006))
    radii = [0.045 + cut.ease / 2, 0.042 + cut.ease / 2, 0.031 + cut.ease / 4]
    sleeve = sdf.capsules([SHOULDER, ELBOW, WRIST + 0.05 * ALONG_ARM], radii)
    end = SHOULDER + cut.sleeve * ALONG_ARM
    if style == "shirt":  # rolled up
        rolled = sdf.capsules([end - 0.07 * ALONG_ARM, end], [0.047, 0.046])
        cuff = sdf.intersect(0.008, rolled, sdf.half_space(end - 0.045 * ALONG_ARM, -ALONG_ARM))
        sleeve = sdf.union(0.0, sleeve, cuff)
    if style == "blouse":
        puff = sdf.capsules([SHOULDER + 0.04 * ALONG_ARM, end], [0.044, 0.051])
        sleeve = sdf.union(0.015, sleeve, puff)
    sleeve = sdf.symmetric(sdf.intersect(0.008, sleeve, sdf.half_space(end, ALONG_ARM)))
    hemmed = sdf.intersect(0.008, body, sdf.half_space((0, 0, cut.hem), -UP))
    return sdf.union(0.008, sdf.union(0.016, hemmed, sleeve), *_neckline(style, body))


def _neckline(style: str, body: Field) -> list[Field]:
    match style:
        case "tee":
            return [sdf.torus((-0.01, 0, 1.368), 0.056, 0.008, tilt=0.42)]
        case "jumper":
            return [sdf.torus((-0.012, 0, z), 0.058, 0.016, tilt=0.25) for z in (1.374, 1.39)]
        case "hoodie":
            rim = sdf.torus((-0.022, 0, 1.381), 0.076, 0.024, tilt=0.4)
            return [sdf.union(0.03, rim, sdf.ellipsoid((-0.098, 0, 1.345), (0.056, 0.09, 0.072)))]
        case "shirt":
            return [_collar(0.058, 0.004)]
        case "jacket" | "coat":
            return [_collar(0.07, 0.04), sdf.intersect(0.01, sdf.inflated(body, 0.008), _lapels)]
    return []


def _collar(radius: float, gap: float) -> Field:
    """A cone that is turned down, with a notch in front."""

    def cone(points: Floats) -> Floats:
        x, y, z = points
        drop = 1.394 - 0.42 * (x + 0.012) - z
        wall = 0.8 * (np.hypot(x + 0.012, y) - radius - 0.65 * drop)
        return np.maximum(wall, 0.9 * (np.abs(drop - 0.019) - 0.019))

    def notch(points: Floats) -> Floats:
        x, y, z = points
        return np.maximum(0.8 * (np.abs(y) - gap - 0.9 * (1.366 - z).clip(0)), -x)

    return sdf.intersect(0.009, cone, sdf.complement(notch))


def _lapels(points: Floats) -> Floats:
    """Either side of the opening that clothes.glsl paints."""
    x, y, z = points
    edge = np.abs(y) - 0.012 - 0.2 * (z - 1.12)
    outer = edge - np.interp(z, (1.12, 1.29, 1.3, 1.35), (0.002, 0.046, 0.028, 0.03))
    return np.maximum.reduce([-edge, outer, -x, 1.12 - z, z - 1.36])


@cache
def _arms(sleeve: float) -> BodyPart:
    path = [SHOULDER + 0.06 * ALONG_ARM, ELBOW, ELBOW + 0.06 * ALONG_ARM, WRIST]
    arm = sdf.capsules(path, [0.038, 0.033, 0.035, 0.0225])
    cuff = sdf.half_space(SHOULDER + (sleeve - 0.03) * ALONG_ARM, -ALONG_ARM)
    return BodyPart(
        field=sdf.symmetric(sdf.intersect(0.0, sdf.union(0.018, arm, hand()), cuff)),
        material=PartMaterial.SKIN,
        low=(-0.08, 0.13, 0.74),
        high=(0.1, 0.62, 1.33),
        spacing=0.0035,
        triangles=(1500, 170 if sleeve > 0.4 else 220),
        bones=("UpperArm", "LowerArm", "Hand", *FINGER_BONES),
        smoothing=0.006,
    )
