"""Where a replay has got to, how fast it goes, and all there is to show of that moment."""

import math
from collections.abc import Mapping, Sequence

from passerby.app.snapshot_source import LONGEST_FRAME, SnapshotSource
from passerby.recording import Recording
from passerby.recording.format import SNAPSHOT_EVERY
from passerby.render.overlay.lines import TRAIL_SECONDS
from passerby.replay.event_index import SLACK, EventIndex
from passerby.runner.locomotion import Walker
from passerby.ui.feedback import VERDICT_SECONDS, Feedback
from worlds import TICK, Event, InputFrame, Snapshot

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
STEP = SNAPSHOT_EVERY * TICK
JUMP = 5.0
LEAD_IN = 1.5
"""Seconds before an encounter to which a jump goes, so that the dwell is seen too."""
JUST_BEGUN = 1.0
"""Seconds after a jump within which going back means the encounter before."""


class Player(SnapshotSource):
    """A recording as a source of snapshots, with the controls of a video player."""

    def __init__(
        self,
        recording: Recording,
        *,
        start: float = 0.0,
        end: float | None = None,
        speed: float = 1.0,
        user: str | None = None,
    ) -> None:
        """Begin playing at `start`. It stops at `end`, though one may seek beyond that."""
        self.recording = recording
        self.event_index = EventIndex(recording)
        self.duration = recording.duration
        self.speed = speed
        self.playing = True
        self.user = user or next(iter(recording.users), "")
        self.head = Walker(recording.scenery).head
        """That user's, where it was last seen."""
        self.scrubbing = False
        """Whether the timeline is being dragged, which holds the clock."""
        self._elapsed = 0.0
        self._start = start
        self._end = min(self.duration, math.inf if end is None else end)
        self.seek(start)

    @property
    def personality_files(self) -> Mapping[str, bytes]:
        return self.recording.scenery.personality_files

    @property
    def running(self) -> bool:
        return self.playing and not self.scrubbing

    @property
    def audible(self) -> bool:
        return self.running and self.speed == 1

    def ticks_due(self, elapsed: float) -> int:
        self._elapsed = elapsed
        return 0

    def step(self, frames: Sequence[InputFrame]) -> Sequence[Event]:
        return self.advance(self._elapsed)

    def advance(self, elapsed: float) -> Sequence[Event]:
        """Play for that many seconds of the clock, and return the events played through."""
        if not self.running:
            return ()
        before = self.time
        stop = self._end if self.time < self._end else self.duration
        self._move_to(min(before + self.speed * min(elapsed, LONGEST_FRAME), stop))
        self.playing = self.time < stop
        return self.event_index.events(before, self.time)

    def seek(self, time: float) -> None:
        self.cuts += 1
        self._feedback_time = -math.inf
        self._move_to(min(max(time, 0.0), self.duration))

    def toggle(self) -> None:
        """Play or pause. At the end, start over."""
        if not self.playing and self.time in (self._end, self.duration):
            self.seek(self._start)
        self.playing = not self.playing

    def jump(self, seconds: float) -> None:
        self.seek(self.time + seconds)

    def step_snapshot(self, direction: int) -> None:
        """Go to the next stored snapshot, or the one before, and pause."""
        self.playing = False
        nearest = math.floor if direction > 0 else math.ceil
        self.seek((nearest(self.time / STEP + direction * SLACK) + direction) * STEP)

    def change_speed(self, direction: int) -> None:
        further = [speed for speed in SPEEDS[::direction] if direction * (speed - self.speed) > 0]
        self.speed = further[0] if further else self.speed

    def to_encounter(self, direction: int) -> None:
        """Go to the chosen user's next encounter, or the one before, or else the start."""
        own = (span for span in self.event_index.encounters if span.user == self.user)
        times = [max(span.start - LEAD_IN, 0.0) for span in own]
        if direction < 0:
            self.seek(max((time for time in times if time < self.time - JUST_BEGUN), default=0.0))
        elif later := [time for time in times if time > self.time + SLACK]:
            self.seek(later[0])

    def next_user(self) -> None:
        if users := self.recording.users:
            self.user = users[(users.index(self.user) + 1) % len(users)]
            self.seek(self.time)

    def _move_to(self, time: float) -> None:
        self._build_feedback(math.floor(time / STEP + SLACK) * STEP)
        self.time = time
        # The very first snapshot was taken before anyone's input.
        self.latest = self.recording.snapshot(max(time, TICK))
        self.feedback = self._feedback_after(self.latest, time)
        if state := self.latest.users.get(self.user):
            self.head = state.frame.head

    def _build_feedback(self, time: float) -> None:
        """Build up the verdicts and trails, which linger, from the stored snapshots just before.

        They are then the same whether a moment was played into or jumped to.
        """
        first = max(round((time - TRAIL_SECONDS) / STEP), 0)
        if self._feedback_time < time - VERDICT_SECONDS:
            self._feedback_time = time - VERDICT_SECONDS - STEP
            self._feedback: dict[str, Feedback] = dict.fromkeys(self.recording.users, Feedback())
        for at in (k * STEP for k in range(first, round(time / STEP) + 1)):
            if at > self._feedback_time:
                self._feedback = self._feedback_after(self.recording.snapshot(at), at)
                self._feedback_time = at

    def _feedback_after(self, snapshot: Snapshot, time: float) -> dict[str, Feedback]:
        events = self.event_index.events(self._feedback_time, time)
        return {user: own.after(snapshot, events, user) for user, own in self._feedback.items()}
