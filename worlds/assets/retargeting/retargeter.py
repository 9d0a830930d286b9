"""Carries poses of our skeleton over to a body of other proportions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from npc.body.skeleton import ALONG_ARM, ANKLE, BALL, BONES, INDEX, JOINTS, SIDES
from passerby_base.arrays import Floats, Floats32
from worlds.assets.retargeting.humanoid import EYES, NAMES, nearest_ancestor

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SLOT = {name: slot for slot, name in enumerate(NAMES)}
OUR_SOLES = [
    (side + "Foot", np.array([x, ANKLE[1], 0.0]) * flip)
    for side, flip in SIDES.items()
    for x in (ANKLE[0] - 0.04, BALL[0])
]
"""The heel and the ball of each foot, and the bone that carries each."""
ARM_HALVES = [
    (slice(INDEX[side + first], INDEX[side + last] + 1), (ALONG_ARM * flip).astype(np.float32))
    for side, flip in SIDES.items()
    for first, last in (("UpperArm", "UpperArm"), ("LowerArm", "LittleDistal"))
]
"""The bones of each half of an arm, and the way that it points at rest."""
FEET = [INDEX[side + part] for side in SIDES for part in ("Foot", "Toes")]
_SOLE_BONES = [INDEX[bone] for bone, _ in OUR_SOLES]
_SOLE_POINTS = np.array([(*point, 1) for _, point in OUR_SOLES], np.float32)


class RigProportions(NamedTuple):
    """How a body differs from ours, beyond where its joints are."""

    legs: float
    """The length of its legs, against ours."""
    spread: float
    """Radians by which its arms must keep further from its hips and head."""
    flatness: float
    """The share of a foot's pitch that it cannot afford, for feet that are long for its legs."""
    eye_reach: float
    """Radians that its eyes may turn to either side."""


@dataclass(frozen=True, eq=False)
class Retargeter:
    """Poses one character from poses of our skeleton.

    Each of its bones turns as ours does, and its joints follow from its own bones' lengths.
    All that is linear in our matrices, so one product poses a whole crowd. It is sparse, and
    so keeps off BLAS, whose threads can stall a frame on a busy machine.
    """

    weights: "csr_array"
    """The linear map from our matrices to theirs, and to the heights of their soles."""
    offset: Floats32
    proportions: RigProportions
    eyes: Floats | None
    """(2, 3): the centres of its eyeballs, if they can turn."""
    joints: Mapping[str, Floats]
    """Where the joints that it has are, as it was modelled."""

    @classmethod
    def of(
        cls,
        joints: Mapping[str, Floats],
        rotations: Mapping[str, Floats],
        soles: list[tuple[str, Floats]],
        proportions: RigProportions,
    ) -> Self:
        """A body's retargeter. `rotations` take its rest pose to ours. Parents come first."""
        from scipy.sparse import csr_array  # slow to import, and seldom needed

        # Whatever is done here to each number of ours alone, the product does to all at once.
        ours = np.eye(12 * len(BONES)).reshape(-1, len(BONES), 3, 4)
        theirs = np.zeros((len(ours), len(NAMES), 3, 4))
        for name, joint in joints.items():
            slot = SLOT[name]
            parent = nearest_ancestor(name, joints)
            followed = INDEX.get(name, INDEX["Head"])  # we have no eye bones
            theirs[:, slot, :, :3] = ours[:, followed, :, :3] @ rotations[name]
            hips = proportions.legs * ours[:, 0] @ (*JOINTS[0], 1)
            position = theirs[:, SLOT[parent]] @ (*joint, 1) if parent else hips
            theirs[:, slot, :, 3] = position - theirs[:, slot, :, :3] @ joint
        heights = [theirs[:, SLOT[bone], 2] @ (*point, 1) for bone, point in soles]
        weights = np.column_stack([theirs.reshape(len(ours), -1), *heights]).astype(np.float32)
        offset = (joints["Hips"] - proportions.legs * JOINTS[0])[:2, None].astype(np.float32)
        eyes = np.array([joints[eye] for eye in EYES]) if joints.keys() >= set(EYES) else None
        return cls(csr_array(weights.T), offset, proportions, eyes, dict(joints))

    def pose(self, ours: Floats32, targets: Floats) -> Floats32:
        """(n, bone, 3, 4) from the same for our skeleton. `targets` are what the eyes rest on."""
        count = len(ours)
        width = 12 * len(NAMES)
        clearance = np.einsum("nsj,sj->ns", ours[:, _SOLE_BONES, 2], _SOLE_POINTS).min(axis=1)
        ours = ours.copy()
        if self.proportions.spread:
            _spread_arms(ours, self.proportions.spread)
        if self.proportions.flatness:
            _flatten_feet(ours, self.proportions.flatness)
        columns = self.weights @ ours.reshape(count, 12 * len(BONES)).T
        moved = columns[:width].reshape(len(NAMES), 3, 4, count)
        heights = columns[width:]
        # Legs and feet of other lengths would hover or sink, so the lower sole follows ours.
        moved[:, 2, 3] += self.proportions.legs * np.maximum(clearance, 0) - heights.min(axis=0)
        moved[:, :2, 3] += self.offset
        matrices = np.ascontiguousarray(columns[:width].T).reshape(count, len(NAMES), 3, 4)
        if self.eyes is not None:
            heads = matrices[:, SLOT["Head"]]
            matrices[:, -len(EYES) :] = self._eye_matrices(heads, self.eyes, targets)
        return matrices

    def _eye_matrices(self, heads: Floats32, eyes: Floats, targets: Floats) -> Floats32:
        seen = np.einsum("nij,ni->nj", heads[:, :, :3], targets - heads[:, :, 3])
        x, y, z = np.moveaxis(seen[:, None] - eyes, 2, 0)
        reach = self.proportions.eye_reach
        yaw = np.arctan2(y, x).clip(-reach, reach)
        pitch = np.arctan2(z, np.hypot(x, y)).clip(-0.7 * reach, 0.7 * reach)
        cy, sy, cp, sp = np.cos(yaw), np.sin(yaw), np.cos(pitch), np.sin(pitch)
        local = np.zeros((*yaw.shape, 4, 4), np.float32)
        entries = [cy * cp, -sy, -cy * sp, sy * cp, cy, -sy * sp, sp, 0 * sp, cp]
        local[..., :3, :3] = rotation = np.stack(entries, axis=-1).reshape(*yaw.shape, 3, 3)
        local[..., :3, 3] = eyes - np.einsum("neij,ej->nei", rotation, eyes)
        local[..., 3, 3] = 1.0
        return heads[:, None] @ local


def _spread_arms(matrices: Floats32, spread: float) -> None:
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


def _flatten_feet(matrices: Floats32, share: float) -> None:
    """Takes that share off the pitch of feet whose soles face down. Long ones would plough."""
    ahead, up = matrices[:, FEET, :, 0], matrices[:, FEET, :, 2]
    angle = share * np.arctan2(ahead[..., 2:], up[..., 2:]) * np.clip(4 * up[..., 2:], 0, 1)
    cos, sin = np.cos(angle), np.sin(angle)
    matrices[:, FEET, :, 0] = cos * ahead - sin * up
    matrices[:, FEET, :, 2] = cos * up + sin * ahead
