"""Measuring a headset's user: a countdown in which to spread their arms, and then the verdict."""

import math
from collections.abc import Callable

from npc.body.skeleton import EYE_HEIGHT
from passerby.avatar.proportions import STATURE
from passerby.avatar.tracking import Calibration, calibrate
from passerby.devices.vr.pointer import ahead_of
from passerby.render.overlay.vr_overlay import Sign
from passerby.ui import cards
from passerby.ui.placement import READABLE_SCALE, InWorld
from passerby_base.errors import PasserbyError
from worlds import InputFrame, Pose

COUNTDOWN = 3.0
VERDICT_SECONDS = 5.0
DISTANCE, ABOVE = 1.0, math.radians(15)
ADVICE = "stand straight, look ahead, and hold your arms out to the sides"


class CalibrationCountdown:
    def __init__(self, head: Pose, keep: Callable[[Calibration], None]) -> None:
        """Put the sign up before `head`, which is in the playspace."""
        self._place = InWorld(ahead_of(head, DISTANCE, -ABOVE), READABLE_SCALE * DISTANCE)
        self._keep = keep
        self._seconds_left = COUNTDOWN
        self._verdict: tuple[str, str] | None = None

    @property
    def signs(self) -> list[Sign]:
        if self._seconds_left <= -VERDICT_SECONDS:
            return []
        words = self._verdict or (f"Measuring in {math.ceil(self._seconds_left)}", ADVICE)
        return [Sign(cards.label(*words), self._place)]

    def update(self, frame: InputFrame, floor: float, elapsed: float) -> None:
        self._seconds_left -= elapsed
        if self._seconds_left > 0 or self._verdict:
            return
        try:
            found = calibrate(frame, floor)
        except PasserbyError as error:
            self._verdict = "Not measured", str(error)
        else:
            self._keep(found)
            tall = found.eye_height * STATURE / EYE_HEIGHT
            self._verdict = "Measured", f"{tall:.2f} m tall, {found.arm_span:.2f} m between palms"
