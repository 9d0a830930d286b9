"""Hairstyles, modelled round the centre of the head."""

import math

import numpy as np

from npc.arrays import Floats
from npc.body.fields import Field, behind, blend, clip, ellipsoid, limb, paired
from npc.body.styles import Head

Bearing = tuple[float, float]
"""Degrees to the left of the nose, and above the ears."""


def hair(style: Head) -> Field:
    cap = clip(0.008, ellipsoid((-0.011, 0, 0.022), (0.128, 0.121, 0.125)), _above_hairline)
    match style.hair:
        case "crop":
            tufts = [_lock((side, 42), (2.6 * side, 72), 0.016, 0.0) for side in range(-36, 37, 18)]
            shape = blend(0.012, cap, *tufts)
        case "quiff":
            sweep = [
                _lock((48 - 4 * k, 40 + 10 * k), (-48 - 19 * k, 28 + 4 * k), 0.027, 0.007)
                for k in range(5)
            ]
            side = [
                _lock((58, 35 + 12 * k), (115 + 15 * k, 12 + 8 * k), 0.017, 0) for k in range(3)
            ]
            shape = blend(0.007, cap, *sweep, *side)
        case "curls":
            shape = blend(0.006, cap, _curls((-0.012, 0, 0.032), 0.113, 0.021, 95))
        case "afro":
            shape = blend(0.01, cap, _curls((-0.03, 0, 0.058), 0.133, 0.028, 115))
        case "bob":
            shape = blend(0.007, cap, _curtain(-0.115), _fringe())
        case "long":
            shape = blend(0.007, cap, _curtain(-0.175), _fringe())
        case "bun":
            bun = ellipsoid((-0.078, 0, 0.148), (0.056, 0.058, 0.052))
            shape = blend(0.008, cap, _fringe(), bun)
        case "ponytail":
            path = [(-0.11, 0, 0.09), (-0.16, 0, 0.1), (-0.192, 0.01, 0.03), (-0.18, 0.02, -0.07)]
            tail = limb([*path, (-0.155, 0.03, -0.16)], [0.02, 0.03, 0.04, 0.032, 0.008])
            shape = blend(0.008, cap, _fringe(), tail)
    return blend(0.006, shape, _beard(style.fullness)) if style.beard else shape


def _above_hairline(points: Floats) -> Floats:
    """From the nape, over the ear, down the sideburn and up to the brow."""
    forward = (-0.13, -0.05, -0.025, 0.018, 0.026, 0.042, 0.06, 0.1)
    height = (-0.085, -0.065, 0.012, 0.014, -0.018, -0.014, 0.055, 0.082)
    return 0.6 * (np.interp(points[0], forward, height) - points[2])


def _on_scalp(bearing: Bearing, lift: float) -> Floats:
    left, up = np.radians(bearing)
    outward = np.array([np.cos(left) * np.cos(up), np.sin(left) * np.cos(up), np.sin(up)])
    return np.array([-0.008, 0.0, 0.018]) + (np.array([0.118, 0.112, 0.117]) + lift) * outward


def _lock(root: Bearing, tip: Bearing, thickness: float, lift: float) -> Field:
    """A lock that lies along the scalp, swelling and then tapering."""
    steps = np.linspace(0, 1, 8)
    path = [
        _on_scalp((root[0] + t * (tip[0] - root[0]), root[1] + t**1.4 * (tip[1] - root[1])), lift)
        for t in steps
    ]
    return limb(path, (thickness * (0.35 + 0.65 * np.sin(np.pi * (0.15 + 0.85 * steps)))).tolist())


def _fringe() -> Field:
    """Parted on the left."""
    wide = [_lock((22, 48 + 12 * k), (-62 - 10 * k, 8 + 6 * k), 0.021, 0.002) for k in range(3)]
    narrow = [_lock((26, 50 + 14 * k), (72 + 10 * k, 6 + 6 * k), 0.018, 0.002) for k in range(2)]
    return blend(0.007, *wide, *narrow)


def _curtain(length: float) -> Field:
    """Strands that fall from the crown, round the sides and back."""
    strands = []
    for k, left in enumerate(range(68, 181, 16)):
        x, y = math.cos(math.radians(left)), math.sin(math.radians(left))
        path = [_on_scalp((left, up), 0.003 - up / 12_000) for up in (80, 62, 42, 21, 0)]
        path.append(np.array([0.121 * x - 0.014, 0.121 * y, length / 2]))
        path.append(np.array([0.104 * x - 0.02, 0.104 * y, length - 0.012 * (k % 2)]))
        strands.append(limb(path, [0.014, 0.019, 0.022, 0.025, 0.026, 0.026, 0.013]))
    return paired(blend(0.006, *strands))


def _curls(centre: tuple[float, float, float], radius: float, curl: float, count: int) -> Field:
    """Balls spread evenly over a dome by the golden angle, and kept off the face."""
    rng, balls = np.random.default_rng(1), []
    for k in range(count):
        up = 1 - 1.6 * (k + 0.5) / count
        across = math.sqrt(1 - up * up)
        x, y, z = np.add(
            centre, radius * np.array([across * math.cos(2.4 * k), across * math.sin(2.4 * k), up])
        )
        if z > np.interp(x, (-0.1, 0.0, 0.09), (-0.04, 0.035, 0.1)):
            balls.append(ellipsoid((x, y, z), curl * rng.uniform(0.88, 1.12)))
    return blend(0.008, clip(0.03, ellipsoid(centre, radius + curl / 4), _above_hairline), *balls)


def _beard(fullness: float) -> Field:
    def below_cheeks(points: Floats) -> Floats:
        edge = np.interp(np.abs(points[1]), (0, 0.035, 0.07, 0.1), (-0.104, -0.1, -0.072, -0.01))
        return points[2] - edge

    jaw = ellipsoid((0.024, 0, -0.06), (0.093, 0.099 + 0.008 * fullness, 0.094))
    chin = ellipsoid((0.062, 0, -0.116), (0.042, 0.047, 0.035))
    return clip(0.01, blend(0.03, jaw, chin), below_cheeks, behind((0.012, 0, 0), (-1, 0, 0)))
