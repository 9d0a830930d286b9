"""How far each joint goes, in degrees, and how far a pose takes it.

The arm's are those of the American Academy of Orthopaedic Surgeons, as tabulated by Norkin and
White, "Measurement of Joint Motion", but for the shoulder's medial rotation, which that table also
has at 94. The neck's, back's and leg's are from Kurz, "Stretching Scientifically". The back's
twist, the collarbone, and the ankle's twist are our choices.
"""

import numpy as np

from npc.body.skeleton import ALONG_ARM, BACK_OF_HAND, FORWARD, INDEX, SIDES
from passerby_base.arrays import Floats

# A joint with three freedoms is bounded in its rotation vector, on the left side: about the forward
# axis, the leftward one and the upright one.
NECK = np.array([(-35, 35), (-55, 70), (-70, 70)])
"""Neck and head together: leaning, bending forward, and turning."""
BACK = np.array([(-35, 35), (-30, 75), (-45, 45)])
"""Spine and chest together."""
COLLAR = np.array([(-10, 35), (0, 0), (-25, 20)])
HIP = np.array([(-30, 50), (-130, 30), (-40, 45)])
ANKLE = np.array([(-30, 20), (-20, 45), (-20, 20)])
KNEE, ELBOW = (0.0, 130.0), (0.0, 150.0)
SHOULDER_TWIST, FOREARM_TWIST = (-90.0, 90.0), (-80.0, 80.0)
"""The first is from how an arm lies that is held out sideways with the elbow's crook forward."""
WRIST_FLEXION, WRIST_DEVIATION = (-70.0, 80.0), (-30.0, 20.0)
"""Toward the palm, and toward the thumb."""
SWEEP_MIDDLE, SWEEP, HANGING = np.array([1.0, 1.0, 0.0]) / 2**0.5, 90.0, 60.0
"""The upper arm points within SWEEP of a way ahead and outward, or within HANGING of straight down.
That gives 180 of flexion and abduction, 60 of extension, and from 45 behind to 135 across."""
ELBOW_HINGE = np.cross(ALONG_ARM, FORWARD)
TOLERANCE = 1.0


def excesses(rotations: Floats) -> dict[str, Floats]:
    """The degrees by which each joint of (..., bone, 4) rotations is past its limits, or 0.

    It shares no arithmetic with the solver, so that it can judge that.
    """
    from scipy.spatial.transform import Rotation  # slow to import, and only for judging

    def bone(name: str, flip: float = 1.0) -> Rotation:
        w, x, y, z = rotations[..., INDEX[name], :].reshape(-1, 4).T
        return Rotation.from_quat(np.column_stack([flip * x, y, flip * z, w]))

    def twist(rotation: Rotation, axis: Floats) -> Floats:
        quaternion = rotation.as_quat(canonical=True)
        return np.degrees(2 * np.arctan2(quaternion[:, :3] @ axis, quaternion[:, 3]))

    def boxed(rotation: Rotation, box: Floats) -> Floats:
        return _past(rotation.as_rotvec(degrees=True), box.T).max(axis=1)

    def angle(directions: Floats, other: Floats) -> Floats:
        return np.degrees(np.arccos((directions @ other).clip(-1, 1)))

    excess = {
        "neck": boxed(bone("Neck") * bone("Head"), NECK),
        "back": boxed(bone("Spine") * bone("Chest"), BACK),
    }
    outward = Rotation.from_rotvec(np.arccos(ALONG_ARM[1]) * FORWARD)
    for side, (_, flip, _) in SIDES.items():
        upper = bone(side + "Shoulder", flip) * bone(side + "UpperArm", flip)
        lower = bone(side + "LowerArm", flip)
        arm = upper.apply(ALONG_ARM)
        forearm = lower.apply(ALONG_ARM)
        flexion = np.degrees(np.arctan2(forearm @ FORWARD, forearm @ ALONG_ARM))
        unbent = Rotation.from_rotvec(np.outer(-flexion, ELBOW_HINGE), degrees=True)
        hand = unbent * lower * bone(side + "Hand", flip)
        roll = twist(hand, ALONG_ARM)
        wrist = (Rotation.from_rotvec(np.outer(-roll, ALONG_ARM), True) * hand).as_rotvec(True)
        sweep = np.minimum(angle(arm, SWEEP_MIDDLE) - SWEEP, angle(arm, -np.eye(3)[2]) - HANGING)
        knee = np.array([(0, 0), KNEE, (0, 0)])
        parts = {
            "collarbone": [boxed(bone(side + "Shoulder", flip), COLLAR)],
            "shoulder": [sweep, _past(twist(upper * outward.inv(), np.eye(3)[1]), SHOULDER_TWIST)],
            "elbow": [_past(flexion, ELBOW), np.abs(90 - angle(forearm, ELBOW_HINGE))],
            "wrist": [
                _past(roll, FOREARM_TWIST),
                _past(-wrist @ FORWARD, WRIST_FLEXION),
                _past(-wrist @ BACK_OF_HAND, WRIST_DEVIATION),
            ],
            "hip": [boxed(bone(side + "UpperLeg", flip), HIP)],
            "knee": [boxed(bone(side + "LowerLeg", flip), knee)],
            "ankle": [boxed(bone(side + "Foot", flip), ANKLE)],
        }
        excess |= {f"{side.lower()} {name}": np.max(past, axis=0) for name, past in parts.items()}
    return {name: past.clip(min=0).reshape(rotations.shape[:-2]) for name, past in excess.items()}


def _past(values: Floats, ends: Floats | tuple[float, float]) -> Floats:
    return np.maximum(np.maximum(ends[0] - values, values - ends[1]), 0.0)
