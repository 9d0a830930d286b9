"""The first stage: from a user's input frames to targets, and their measurements from a T pose."""

import math
from typing import NamedTuple

from npc.body.skeleton import INDEX
from passerby.avatar.targets import Targets
from passerby_base.errors import PasserbyError
from worlds import InputFrame, Pose

EYE_HEIGHTS = (0.8, 2.3)
SPANS = (0.7, 1.3)
"""The least and the most arm span, as shares of the eyes' height."""
SNAP = math.radians(20)
"""No neck turns this far from one frame to the next."""
OTHER_BONES = INDEX.keys() - {"Hips", "Head", "LeftFoot", "RightFoot"}
"""The bones for which the solver has no target of its own."""


class Calibration(NamedTuple):
    """A user's own measurements, in metres."""

    eye_height: float
    arm_span: float | None = None
    """From palm to palm. None is the usual for that height."""


def t_pose_heading(frame: InputFrame, floor: float) -> float:
    """Which way someone faces who stands with both arms out. Raises PasserbyError, with advice."""
    left, right = frame.left, frame.right
    eyes = frame.head.position
    if not (left and right and left.tracked and right.tracked):
        raise PasserbyError("both hands have to be in sight of the tracking.")
    height = eyes[2] - floor
    across = left.pose.position - right.pose.position
    if not EYE_HEIGHTS[0] <= height <= EYE_HEIGHTS[1]:
        raise PasserbyError(f"your eyes seem to be {height:.2f} m up. Is the floor set rightly?")
    heading = math.atan2(-across[0], across[1])
    if frame.head.axes[2, 2] < 0.93 or math.cos(frame.head.heading - heading) < 0.85:
        raise PasserbyError("stand straight and look ahead, with your arms out to the sides.")
    level = all(0.03 < (eyes[2] - hand.pose.position[2]) / height < 0.28 for hand in (left, right))
    middle = (left.pose.position + right.pose.position)[:2] / 2
    spread = SPANS[0] < math.hypot(*across) / height < SPANS[1]
    if not (level and spread and math.dist(middle, eyes[:2]) < 0.2 * height):
        raise PasserbyError("hold both arms straight out to the sides, level with your shoulders.")
    return heading


def calibrate(frame: InputFrame, floor: float) -> Calibration:
    t_pose_heading(frame, floor)
    assert frame.left and frame.right
    span = math.dist(frame.left.pose.position, frame.right.pose.position)
    return Calibration(round(float(frame.head.position[2]) - floor, 3), round(span, 3))


class Tracker:
    """Turns one user's input frames into targets."""

    def __init__(self) -> None:
        self._last: Pose | None = None

    def targets(self, frame: InputFrame, floor: float) -> Targets:
        head = frame.head
        hips = frame.points.get("Hips")
        last, self._last = self._last, head
        turned = abs(math.remainder(head.heading - last.heading, math.tau)) if last else 0.0
        # The desktop puts its hips right under the eyes, only to say which way the body faces.
        hips_tracked = hips is not None and hips.numbers[:2] != head.numbers[:2]
        return Targets(
            head=head,
            left=frame.left,
            right=frame.right,
            hips=hips if hips_tracked else None,
            left_foot=frame.points.get("LeftFoot"),
            right_foot=frame.points.get("RightFoot"),
            bones={name: pose for name, pose in frame.points.items() if name in OTHER_BONES},
            floor=floor,
            facing=hips.heading if hips else None,
            jumped=frame.teleported or (turned > SNAP and hips is None),
        )
