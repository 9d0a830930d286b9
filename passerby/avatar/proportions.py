"""The lengths of one user's bones."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from npc.body import skeleton
from npc.body.skeleton import BONES, EYE_HEIGHT, INDEX, JOINTS, PARENTS, SIDES
from passerby_base.arrays import Floats

EYES = np.array([0.095, 0.0, EYE_HEIGHT])
"""Between the eyes of the skeleton at rest."""
PALM = skeleton.on_hand(0.06, -0.03, 0.0) - skeleton.WRIST
"""From the left wrist at rest to where a controller's handle lies."""
STATURE = 1.70
ARM_BONES = [INDEX[side + bone] for side in SIDES for bone in ("LowerArm", "Hand")]
LEG_BONES = [INDEX[side + bone] for side in SIDES for bone in ("LowerLeg", "Foot")]
TRUNK_BONES = [INDEX[bone] for bone in ("Spine", "Chest", "Neck")]
OFFSETS = JOINTS - np.where(PARENTS[:, None] < 0, 0.0, JOINTS[PARENTS])


@dataclass(frozen=True, eq=False)
class Proportions:
    """The lengths of a body's bones, in metres. It rests as the skeleton does, and is symmetric."""

    offsets: Floats
    """(bone, 3): each joint from its parent's, and the hips from the ground."""
    scale: float
    """The scale of what is not a length of bone: the head, hands and feet, and the flesh."""

    @classmethod
    def of(cls, eye_height: float, arm_span: float | None = None, legs: float = 1.0) -> Self:
        """Scale the skeleton. `arm_span` is from palm to palm. Longer `legs` shorten the trunk."""
        scale = eye_height / EYE_HEIGHT
        offsets = scale * OFFSETS
        gained = (legs - 1) * -offsets[LEG_BONES[:2], 2].sum()
        offsets[LEG_BONES] *= legs
        offsets[0, 2] += gained
        shrunk = 1 - gained / offsets[TRUNK_BONES, 2].sum()
        offsets[[*TRUNK_BONES, INDEX["LeftShoulder"], INDEX["RightShoulder"]], 2] *= shrunk
        if arm_span is not None:
            usual = cls(offsets, scale)
            offsets[ARM_BONES] *= 1 + (arm_span - usual.arm_span) / (2 * usual.arm_length)
        return cls(offsets, scale)

    @property
    def joints(self) -> Floats:
        """(bone, 3): at rest, from the ground between the feet."""
        joints = self.offsets.copy()
        for bone in range(1, len(BONES)):
            joints[bone] += joints[PARENTS[bone]]
        return joints

    @property
    def eyes(self) -> Floats:
        """The offset of the eyes from the head's joint."""
        return self.scale * (EYES - JOINTS[INDEX["Head"]])

    @property
    def palm(self) -> Floats:
        """The offset of the palm from the left wrist."""
        return self.scale * PALM

    @property
    def eye_height(self) -> float:
        return float(self.joints[INDEX["Head"], 2] + self.eyes[2])

    @property
    def arm_length(self) -> float:
        """The length from shoulder to wrist."""
        return float(np.linalg.norm(self.offsets[ARM_BONES[:2]], axis=1).sum())

    @property
    def arm_span(self) -> float:
        shoulder = self.joints[INDEX["LeftUpperArm"], 1]
        return 2 * float(shoulder + self.arm_length + self.palm @ skeleton.ALONG_ARM)
