"""A user's frames, from their uneven arrival to one for each tick."""

from collections import deque
from collections.abc import Sequence

from passerby.net.frames import Unpacked, is_gesturing
from passerby.net.limits import ABSENT_AFTER
from worlds import TICK, Call, InputFrame

MOST_WAITING = round(2.0 / TICK)
PAUSED_AFTER = round(0.25 / TICK)
"""Ticks without a frame. A gaze that only seems to be held must not stop anyone."""
REVIEW_EVERY = 45
"""Ticks. Frames that have waited all through so many are more than the link's jitter calls for."""


class Inbox:
    def __init__(self, origin: tuple[float, float]) -> None:
        self._origin, self._waiting = origin, deque[Unpacked](maxlen=MOST_WAITING)
        self.last: Unpacked | None = None
        """What the newest tick was given."""
        self.call: Call | None = None
        self._count = self._starved = self._ticks = self._surplus = self._fewest = 0

    def put(self, count: int, frames: Sequence[bytes]) -> None:
        """The last of them is the sender's `count`th. One that is malformed drops them all."""
        if count > self._count:
            try:
                fresh = [Unpacked(it, self._origin) for it in frames[self._count - count :]]
            except ValueError:
                return
            self._count = count
            self._waiting += fresh

    def take(self) -> InputFrame | None:
        """None while the user is absent."""
        before = self.last
        self._catch_up()
        if self._waiting:
            self.last, self._starved = self._waiting.popleft(), 0
        else:
            self._starved += 1
        self._fewest = min(self._fewest, len(self._waiting))
        call, self.call = self.call, None
        if self.last is None or self._starved * TICK > ABSENT_AFTER:
            return None
        return self.last.frame(before, call, paused=self._starved > PAUSED_AFTER)

    def _catch_up(self) -> None:
        """Never within a stroke, which would be misread for what was left out."""
        waiting, self._ticks = self._waiting, self._ticks + 1
        if self._ticks % REVIEW_EVERY == 0:
            self._surplus, self._fewest = self._fewest, len(waiting)
        while self._surplus and len(waiting) > 1 and self.last:
            if is_gesturing(self.last.content) or is_gesturing(waiting[0].content):
                return
            waiting.popleft()
            self._surplus -= 1
