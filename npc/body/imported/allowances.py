"""Changes to poses of our skeleton, made for a body that could not hold them as they are.

They change only how bones are turned, in (n, bone, 3, 4) matrices.
"""

import numpy as np

from npc.arrays import Floats32
from npc.body.skeleton import ALONG_ARM, INDEX, SIDES

ARM_HALVES = [
    (slice(INDEX[side + first], INDEX[side + last] + 1), (ALONG_ARM * flip).astype(np.float32))
    for side, flip in SIDES.items()
    for first, last in (("UpperArm", "UpperArm"), ("LowerArm", "LittleDistal"))
]
"""The bones of each, and the way that it points at rest."""
FEET = [INDEX[side + part] for side in SIDES for part in ("Foot", "Toes")]


def spread_arms(matrices: Floats32, spread: float) -> None:
    """Tilts each half of an arm outward, by `spread` radians when it hangs or is upright."""
    rows = matrices.swapaxes(1, 2)
    _, left, up = np.moveaxis(matrices[:, INDEX["Chest"], :, :3], 2, 0)
    for bones, along in ARM_HALVES:
        drop = -np.sum(up * (matrices[:, bones.start, :, :3] @ along), axis=1)
        angle = (spread * np.sign(along[1]) * drop)[:, None]
        cos, sin = np.cos(angle) - 1, np.sin(angle)
        tilt = (cos * left + sin * up)[..., None] * left[:, None]
        tilt += (cos * up - sin * left)[..., None] * up[:, None]
        part = rows[:, :, bones]
        part += (tilt @ part.reshape(len(rows), 3, 4 * part.shape[2])).reshape(part.shape)


def flatten_feet(matrices: Floats32, share: float) -> None:
    """Takes that share off the pitch of feet whose soles face down. Long ones would plough."""
    ahead, up = matrices[:, FEET, :, 0], matrices[:, FEET, :, 2]
    angle = share * np.arctan2(ahead[..., 2:], up[..., 2:]) * np.clip(4 * up[..., 2:], 0, 1)
    cos, sin = np.cos(angle), np.sin(angle)
    matrices[:, FEET, :, 0], matrices[:, FEET, :, 2] = (
        cos * ahead - sin * up,
        cos * up + sin * ahead,
    )
