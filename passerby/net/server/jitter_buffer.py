"""A user's frames, from their uneven arrival to one for each tick."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from passerby.net.protocol.input_frames import UnpackedFrame, is_gesturing
from passerby.net.protocol.limits import ABSENT_AFTER
from worlds import TICK, Call, InputFrame

MOST_WAITING = round(2.0 / TICK)
PAUSED_AFTER = round(0.25 / TICK)
"""Ticks without a frame. A gaze that only seems to be held must not stop anyone."""
REVIEW_EVERY = 45
"""Ticks. Frames that have waited all through so many are more than the jitter calls for."""


class JitterBuffer:
    def __init__(self, origin: tuple[float, float]) -> None:
        self._origin = origin
        self._waiting = deque[UnpackedFrame](maxlen=MOST_WAITING)
        self.last: UnpackedFrame | None = None
        """What the newest tick was given."""
        self.call: Call | None = None
        self.reply: str | None = None
        """It waits out a stall of the frames, since a paused user is not heard."""
        self._count = self._ticks_starved = self._ticks = self._surplus = self._fewest = 0

    def put(self, count: int, frames: Sequence[bytes]) -> None:
        """Queue frames, whose last is the sender's `count`th. A malformed one drops them all."""
        if count > self._count:
            with suppress(ValueError):
                fresh = frames[self._count - count :]
                self._waiting += [UnpackedFrame(frame, self._origin) for frame in fresh]
                self._count = count

    def take(self) -> InputFrame | None:
        """The frame for this tick, or None while the user is absent."""
        before = self.last
        self._catch_up()
        if self._waiting:
            self.last = self._waiting.popleft()
            self._ticks_starved = 0
        else:
            self._ticks_starved += 1
        self._fewest = min(self._fewest, len(self._waiting))
        call, self.call = self.call, None
        if self.last is None or self._ticks_starved * TICK > ABSENT_AFTER:
            self.reply = None
            return None
        is_stalled = self._ticks_starved > PAUSED_AFTER
        frame = self.last.frame(before, call, paused=is_stalled)
        if self.reply is None or is_stalled:
            return frame
        reply, self.reply = self.reply, None
        return replace(frame, reply=reply)

    def _catch_up(self) -> None:
        """Skip frames that only add delay, but none of a stroke, which would then be misread."""
        waiting = self._waiting
        self._ticks += 1
        if self._ticks % REVIEW_EVERY == 0:
            self._surplus = self._fewest
            self._fewest = len(waiting)
        while self._surplus and len(waiting) > 1 and self.last:
            if is_gesturing(self.last.content) or is_gesturing(waiting[0].content):
                return
            waiting.popleft()
            self._surplus -= 1
