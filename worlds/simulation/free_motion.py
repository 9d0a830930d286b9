"""The last few seconds of what a user does with no button held."""

from gestures.tracks import SIDES, Track
from worlds.inputs import InputFrame
from worlds.simulation.motion_log import MotionLog

TICKS_A_SAMPLE = 2
"""So 45 samples a second. A quick nod takes about ten."""
SAMPLES_A_LOOK = 4
KEPT = 200
"""Samples: over four seconds, which is the longest that a taught move may take."""
MOST_MISSED = 8
"""Samples for which tracking may lose a hand, as it does a fast bare one, and it go on."""


class FreeMotion:
    """Logs the head and each hand, and says when it is time to look at them."""

    def __init__(self) -> None:
        self._logs = {"head": MotionLog()}
        self._missed = dict.fromkeys(SIDES, 0)
        self._ticks = 0

    def step(self, frame: InputFrame, time: float) -> bool:
        """Logs a frame. Returns whether a look is due."""
        self._ticks += 1
        if self._ticks % TICKS_A_SAMPLE:
            return False
        self._logs["head"].add_head(time, frame.head)
        for side, hand in (("right", frame.right), ("left", frame.left)):
            self._missed[side] += 1
            if hand and hand.tracked:
                self._missed[side] = 0
                if side not in self._logs:
                    self._logs[side] = MotionLog()
                self._logs[side].add_hand(time, frame.head, hand)
            elif self._missed[side] > MOST_MISSED:
                self._logs.pop(side, None)
        return self._ticks % (TICKS_A_SAMPLE * SAMPLES_A_LOOK) == 0

    def forget(self) -> None:
        """Starts anew, as after a jump."""
        if len(self._logs["head"]):
            self._logs = {"head": MotionLog()}

    def tracks(self, heading: float) -> dict[str, Track]:
        """The tracks of "head", and of each hand that is there, for a body with that heading."""
        for log in self._logs.values():
            log.keep_last(KEPT)
        return {part: log.track(heading) for part, log in self._logs.items()}
