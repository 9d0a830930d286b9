"""Ties a surface to the skeleton, and says how it changes with a person's build."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from npc.body.meshes.parts import PartMaterial
from npc.body.meshes.sdf import capsules, ellipsoid
from npc.body.skeleton import ALONG_ARM, ANKLE, BONES, HIP, INDEX, SHOULDER
from passerby_base.arrays import Floats, Ints
from passerby_base.easing import smoothstep

VERTEX = np.dtype(
    [
        ("position", "f4", 3),
        ("normal", "f4", 3),
        ("surface", "f4", 2),  # openness (ambient occlusion) and material
        ("joints", "u1", 4),
        ("weights", "f4", 4),
        ("curvy_shift", "f4", 3),
        ("curvy_normal", "f4", 3),
        ("stout_shift", "f4", 3),
    ]
)


def skinned_vertices(
    points: Floats, normals: Floats, material: PartMaterial, weights: tuple[Ints, Floats]
) -> NDArray[np.void]:
    vertices = np.zeros(len(points), VERTEX)
    vertices["position"], vertices["normal"] = points, normals
    vertices["surface"] = 1.0, material
    vertices["joints"], vertices["weights"] = weights
    vertices["curvy_shift"], vertices["stout_shift"] = curvy_shift(points), stout_shift(points)
    steps = 0.006 * np.eye(3)
    slopes = [(curvy_shift(points + d) - curvy_shift(points - d)) / 0.012 for d in steps]
    bent = np.linalg.solve(np.eye(3) + np.stack(slopes, axis=1), normals[..., None])[..., 0]
    vertices["curvy_normal"] = bent / np.linalg.norm(bent, axis=1, keepdims=True).clip(1e-9)
    return vertices


def bone_weights(
    points: Floats, bones: Sequence[str], smoothing: float = 0.014, drapes: bool = False
) -> tuple[Ints, Floats]:
    """The four bones whose flesh is nearest each point, and their shares."""
    gaps = np.full((len(points), len(BONES)), np.inf)
    for index, bone in enumerate(BONES):
        if bone.name.removeprefix("Left").removeprefix("Right") in bones:
            gaps[:, index] = capsules([bone.joint, bone.tip], [bone.radius] * 2)(points.T)
    if "Head" in bones:  # the jaw hangs in front of the neck, but turns with the head
        jaw = ellipsoid((0.04, 0, 1.5), (0.1, 0.11, 0.1))(points.T)
        gaps[:, INDEX["Head"]] = np.minimum(gaps[:, INDEX["Head"]], jaw)
    shares = np.exp((gaps.min(axis=1, keepdims=True) - gaps) / smoothing)
    if drapes:
        _, y, z = points.T
        hanging = 0.97 * _ramp(z, 0.94, 0.74) * (np.abs(y) < 0.3)
        left = _ramp(y, -0.06, 0.06)
        shares *= ((1 - hanging) / shares.sum(axis=1))[:, None]
        shares[:, INDEX["LeftUpperLeg"]] = hanging * left
        shares[:, INDEX["RightUpperLeg"]] = hanging * (1 - left)
    chosen = np.argsort(-shares, axis=1)[:, :4]
    shares = np.take_along_axis(shares, chosen, axis=1)
    return chosen, shares / shares.sum(axis=1, keepdims=True)


# Everything is modelled on one slim, straight body. A build bends the space that it stands in, so
# clothes that covered each other still do.


def curvy_shift(points: Floats) -> Floats:
    x, y, z = points.T
    heights = (0.7, 0.88, 1.05, 1.2, 1.31, 1.38, 1.44, 1.5, 1.56)
    wider = _smooth(z, heights, (0.03, 0.075, -0.15, -0.08, -0.05, -0.14, -0.11, -0.01, 0.0))
    deeper = _smooth(z, heights, (0.03, 0.06, -0.11, -0.07, -0.08, -0.15, -0.08, 0.0, 0.0))
    bust = np.exp(-(((z - 1.195) / np.where(z > 1.195, 0.075, 0.05)) ** 2) - (y / 0.115) ** 4)
    trunk = np.column_stack([deeper * x + 0.036 * bust * _ramp(x, 0.0, 0.09), wider * y, 0 * z])
    return _with_limbs(points, trunk, arms=-0.11, thighs=0.06)


def stout_shift(points: Floats) -> Floats:
    x, y, z = points.T
    heights = (0.7, 0.88, 1.03, 1.2, 1.33, 1.42, 1.48, 1.56)
    wider = _smooth(z, heights, (0.2, 0.24, 0.38, 0.18, 0.14, 0.24, 0.17, 0.0))
    deeper = _smooth(z, heights, (0.25, 0.32, 0.4, 0.26, 0.18, 0.2, 0.03, 0.0))
    belly = 0.05 * np.exp(-(((z - 1.02) / 0.12) ** 2) - (y / 0.14) ** 2) * _ramp(x, 0.0, 0.09)
    trunk = np.column_stack([deeper * x + belly, wider * y, 0 * z])
    return _with_limbs(points, trunk, arms=0.27, thighs=0.3)


def _with_limbs(points: Floats, trunk: Floats, arms: float, thighs: float) -> Floats:
    """A shift of the trunk, with limbs thickened about their bones, less toward hands and feet."""
    flip = np.where(points[:, 1:2] < 0, (1, -1, 1), 1)
    left = points * flip
    leg = (ANKLE - HIP) / np.linalg.norm(ANKLE - HIP)
    along, down = (left - SHOULDER) @ ALONG_ARM, (left - HIP) @ leg
    off_arm = left - SHOULDER - along[:, None] * ALONG_ARM
    off_leg = left - HIP - down[:, None] * leg
    on_arm = _ramp(np.linalg.norm(off_arm, axis=1), 0.095, 0.06) * _ramp(along, -0.08, 0.04)
    on_arm = np.maximum(on_arm, (left[:, 1] > 0.3) & (left[:, 2] > 0.7) & (left[:, 2] < 1.3))
    arm = off_arm * (arms * _ramp(along, 0.52, 0.15))[:, None]
    off_leg[:, 1] = np.maximum(off_leg[:, 1] + 0.25 * left[:, 1], 0.0)  # thighs stay apart
    thigh = off_leg * (thighs * _ramp(down, 0.85, 0.1))[:, None]
    shift = trunk + on_arm[:, None] * (arm * flip - trunk)
    return shift + (_ramp(down, 0.0, 0.15) * (1 - on_arm))[:, None] * (thigh * flip - shift)


def _ramp(values: Floats, start: float, end: float) -> Floats:
    return smoothstep(((values - start) / (end - start)).clip(0, 1))


def _smooth(z: Floats, heights: Sequence[float], values: Sequence[float]) -> Floats:
    table = np.arange(0.6, 1.7, 0.005)
    near = table + np.linspace(-0.03, 0.03, 13)[:, None]
    return np.interp(z, table, np.interp(near, heights, values).mean(axis=0))
