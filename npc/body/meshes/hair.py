"""Hairstyles, modelled round the centre of the head."""

import math

import numpy as np

from npc.body.meshes import sdf
from npc.body.meshes.head import head_and_neck
from npc.body.meshes.parts import BodyPart, PartMaterial
from npc.body.meshes.sdf import Field
from npc.body.skeleton import FORWARD, HEAD_CENTRE
from passerby_base.arrays import Floats

Bearing = tuple[float, float]
"""Degrees to the left of the nose, and above the ears."""


def hair_part(style: str) -> BodyPart:
    is_scarf = style == "headscarf"
    return BodyPart(
        field=sdf.translated(_headscarf() if is_scarf else _hair(style), HEAD_CENTRE),
        material=PartMaterial.ACCENT if is_scarf else PartMaterial.HAIR,
        low=(-0.26, -0.2, 1.26),
        high=(0.18, 0.2, 1.82),
        spacing=0.005,
        triangles=(4200, 520),
        bones=("Head", "Neck", "Chest") if is_scarf else ("Head",),
        smoothing=0.03,
        cover=head_and_neck(),
    )


def beard_part() -> BodyPart:
    def below_cheeks(points: Floats) -> Floats:
        x, _, z = points
        return 0.6 * (z - np.interp(x, (0.03, 0.045, 0.085, 0.1), (0.0, -0.045, -0.07, -0.1)))

    jaw = sdf.ellipsoid((0.022, 0, -0.058), (0.092, 0.103, 0.094))
    chin = sdf.ellipsoid((0.062, 0, -0.116), (0.042, 0.045, 0.035))
    front = sdf.half_space((0.012, 0, 0), (-1, 0, 0))
    shape = sdf.intersect(0.012, sdf.union(0.03, jaw, chin), below_cheeks, front)
    return BodyPart(
        field=sdf.translated(shape, HEAD_CENTRE),
        material=PartMaterial.WHISKERS,
        low=(0.0, -0.13, 1.38),
        high=(0.14, 0.13, 1.6),
        spacing=0.004,
        triangles=(700,),
        bones=("Head",),
        cover=head_and_neck(),
    )


def _hair(style: str) -> Field:
    skull = sdf.ellipsoid((-0.011, 0, 0.022), (0.128, 0.121, 0.125))
    cap = sdf.intersect(0.008, skull, _above_hairline)
    match style:
        case "receding":
            below_crown = sdf.half_space((0.02, 0, 0.055), (0.3, 0, 1))
            return sdf.intersect(0.022, cap, below_crown, sdf.half_space((0.055, 0, 0), FORWARD))
        case "crop":
            tufts = [_lock((side, 42), (2.6 * side, 72), 0.016, 0.0) for side in range(-36, 37, 18)]
            return sdf.union(0.012, cap, *tufts)
        case "quiff":
            ends = (((48 - 4 * k, 40 + 10 * k), (-48 - 19 * k, 28 + 4 * k)) for k in range(5))
            sweep = [_lock(root, tip, 0.027, 0.007) for root, tip in ends]
            ends = (((58, 35 + 12 * k), (115 + 15 * k, 12 + 8 * k)) for k in range(3))
            side = [_lock(root, tip, 0.017, 0) for root, tip in ends]
            return sdf.union(0.007, cap, *sweep, *side)
        case "pixie":
            tips = zip(range(-60, 61, 20), (8, 17, 21, 23, 26, 24, 10), strict=True)
            front = [_lock((0.5 * left + 25, 72), (left, up), 0.02, 0.002) for left, up in tips]
            back = [_lock((left, 70), (left, -8), 0.019, 0.001) for left in range(105, 256, 25)]
            return sdf.union(0.006, cap, *front, *back)
        case "curls":
            return sdf.union(0.006, cap, _curls((-0.012, 0, 0.032), 0.113, 0.021, 95))
        case "afro":
            return sdf.union(0.01, cap, _curls((-0.03, 0, 0.058), 0.133, 0.028, 115))
        case "bob":
            return sdf.union(0.007, cap, _curtain(-0.115), _fringe())
        case "long":
            return sdf.union(0.007, cap, _curtain(-0.185), _parting())
        case "waves":
            return sdf.union(0.007, cap, _curtain(-0.17, wave=0.011), _fringe())
        case "braids":
            rows = [_lock((left, 34), (left * 2.4, 66), 0.011, 0.004) for left in range(7, 50, 14)]
            braids = _curtain(-0.16, thick=0.5, every=12)
            return sdf.union(0.003, cap, sdf.symmetric(sdf.union(0.0, *rows)), braids)
        case "bun":
            bun = sdf.ellipsoid((-0.082, 0, 0.142), (0.052, 0.055, 0.048))
            return sdf.union(0.008, cap, _parting(), bun)
    t = np.linspace(0, 1, 12)
    x = -0.11 - 0.2 * t * (1 - t) ** 0.8 - 0.04 * t
    path = np.column_stack([x, 0.03 * t, 0.09 + 0.1 * t - 0.35 * t * t])
    tail = sdf.capsules(list(path), (0.008 + 0.031 * np.sin(np.pi * (0.12 + 0.88 * t))).tolist())
    return sdf.union(0.008, cap, _fringe(), tail)


def _headscarf() -> Field:
    hood = sdf.ellipsoid((-0.014, 0, 0.008), (0.134, 0.133, 0.14))
    under_chin = sdf.ellipsoid((0.008, 0, -0.09), (0.092, 0.094, 0.088))
    rings = (-0.165, 0.066), (-0.195, 0.088)
    folds = [sdf.torus((-0.014, 0, z), radius, 0.022, 0.35) for z, radius in rings]
    opening = sdf.ellipsoid((0.12, 0, -0.026), (0.104, 0.106, 0.116))
    cloth = sdf.union(0.018, sdf.union(0.02, hood, under_chin), *folds)
    return sdf.intersect(0.012, cloth, sdf.complement(opening))


def _above_hairline(points: Floats) -> Floats:
    """The hairline runs from the nape, over the ear, down the sideburn and up to the brow."""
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
    radii = thickness * (0.35 + 0.65 * np.sin(np.pi * (0.15 + 0.85 * steps)))
    return sdf.capsules(path, radii.tolist())


def _fringe() -> Field:
    """A fringe, parted on the left."""
    wide = [_lock((22, 48 + 12 * k), (-62 - 10 * k, 8 + 6 * k), 0.021, 0.002) for k in range(3)]
    narrow = [_lock((26, 50 + 14 * k), (72 + 10 * k, 6 + 6 * k), 0.018, 0.002) for k in range(2)]
    return sdf.union(0.007, *wide, *narrow)


def _parting() -> Field:
    """A parting down the middle."""
    locks = [_lock((3, 46 + 13 * k), (70 + 14 * k, 6 + 6 * k), 0.019, 0.002) for k in range(3)]
    return sdf.symmetric(sdf.union(0.007, *locks))


def _curtain(length: float, wave: float = 0.0, thick: float = 1.0, every: int = 16) -> Field:
    """Strands that fall from the crown, round the sides and back."""
    strands = []
    for k, left in enumerate(range(68, 181, every)):
        x, y = math.cos(math.radians(left)), math.sin(math.radians(left))
        path = [_on_scalp((left, up), 0.003 - up / 12_000) for up in range(80, -1, -10)]
        for share in np.linspace(0.12, 1, 9):
            radius = 0.123 - 0.02 * share**2 + wave * (share + math.sin(11 * share + 0.5 * k) / 1.5)
            drop = share * (length - 0.012 * (k % 2))
            path.append(np.array([radius * x - 0.009 - 0.011 * share, radius * y, drop]))
        radii = (*np.linspace(0.015, 0.026, 9), *[0.026] * 5, 0.025, 0.023, 0.019, 0.012)
        strands.append(sdf.capsules(path, [max(thick * radius, 0.011) for radius in radii]))
    return sdf.symmetric(sdf.union(0.006 * thick, *strands))


def _curls(centre: tuple[float, float, float], radius: float, curl: float, count: int) -> Field:
    """Balls spread evenly over a dome by the golden angle, and kept off the face."""
    rng = np.random.default_rng(1)
    balls = []
    for k in range(count):
        up = 1 - 1.6 * (k + 0.5) / count
        across = math.sqrt(1 - up * up)
        outward = np.array([across * math.cos(2.4 * k), across * math.sin(2.4 * k), up])
        x, y, z = np.add(centre, radius * outward)
        if z > np.interp(x, (-0.1, 0.0, 0.09), (-0.04, 0.035, 0.1)):
            balls.append(sdf.ellipsoid((x, y, z), curl * rng.uniform(0.88, 1.12)))
    dome = sdf.intersect(0.03, sdf.ellipsoid(centre, radius + curl / 4), _above_hairline)
    return sdf.union(0.008, dome, *balls)
