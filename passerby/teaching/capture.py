"""From a user's frames to takes: strokes by the button, and other kinds by a countdown."""

from dataclasses import replace

from gestures import GestureError
from gestures.templates import Kind, Take
from passerby.teaching.countdown import Countdown
from worlds import TICK, InputFrame
from worlds.simulation.strokes import LONGEST_GESTURE, Attempt, Strokes


class Capture:
    """Watches the user's hands and head, which move though their world is paused."""

    def __init__(self) -> None:
        self.several_strokes = False
        """Whether a take waits for its next stroke."""
        self._strokes: Strokes | None = None
        self._countdown: Countdown | None = None

    @property
    def attempt(self) -> Attempt | None:
        """The strokes that are under way."""
        return self._strokes.attempt if self._strokes else None

    @property
    def prompt(self) -> str:
        """What a countdown says just now, if there is one."""
        return self._countdown.prompt if self._countdown else ""

    def count_in(self, kind: Kind) -> None:
        self._countdown = Countdown(kind)

    def step(self, frame: InputFrame, *, draws: bool) -> Take | None:
        """The take that this frame ends, if any. Raises if that has come to nothing."""
        if (countdown := self._countdown) and countdown.step(frame):
            self._countdown = None
            return countdown.take()
        if not draws:
            return None
        self._strokes = self._strokes or Strokes(frame, lambda take: self.several_strokes)
        ended = self._strokes.step(replace(frame, paused=False), None, TICK)
        if ended and ended.seconds > LONGEST_GESTURE:
            raise GestureError(f"That went on for over {LONGEST_GESTURE:g} seconds.")
        return ended.take() if ended else None

    def stop(self) -> Take | None:
        """Ends whatever is under way. Returns a take that was only awaiting another stroke."""
        attempt = self.attempt
        self._strokes = None
        self._countdown = None
        return attempt.take() if attempt and attempt.idle_seconds else None
