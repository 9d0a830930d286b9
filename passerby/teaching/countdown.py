"""Takes of a pose or of the head, which are counted in: a hand on a button can hold no shape."""

import math

from gestures import GestureError
from gestures.poses import LOWEST
from gestures.spotting import rests
from gestures.templates import Kind, Take
from gestures.tracks import Track, take_of
from worlds import TICK, InputFrame
from worlds.simulation.free_motion import FreeMotion

COUNT = 3
"""Seconds before the take."""
SECONDS: dict[Kind, float] = {"pose": 0.8, "head": 2.5}
RAISED, LEVEL = -0.35, 0.15
"""Metres. The lower hand is part of a pose if it is so high above the eyes, or so near the other's
height."""


class Countdown:
    """Counts down, and then watches for as long as a take of that kind lasts."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._motion = FreeMotion()
        self._seconds = 0.0
        self._heading = 0.0

    @property
    def prompt(self) -> str:
        if self._seconds < COUNT:
            return str(math.ceil(COUNT - self._seconds))
        return "Hold it" if self._kind == "pose" else "Now"

    def step(self, frame: InputFrame) -> bool:
        """Advances by a tick. Returns whether the take is over."""
        self._seconds += TICK
        if self._seconds < COUNT - 0.5:  # until then, they may still be turning from the button
            self._heading = frame.head.heading
        else:
            self._motion.step(frame, self._seconds)
        return self._seconds >= COUNT + SECONDS[self._kind]

    def take(self) -> Take:
        """What was held or done. Raises if it was nothing."""
        tracks = self._motion.tracks(self._heading)
        head = tracks.pop("head")
        return take_of({"head": _moving_part(head)} if self._kind == "head" else _holds(tracks))


def _moving_part(head: Track) -> Track:
    rows = rests.moving_rows(head.times, rests.head_states(head))
    if rows is None:
        raise GestureError("That was no take: the head hardly moved.")
    return head._replace(points=head.points - head.points[0]).rows(rows)


def _holds(hands: dict[str, Track]) -> dict[str, Track]:
    heights = {side: hand.points[-1, 1] for side, hand in hands.items()}
    if (highest := max(heights.values(), default=-math.inf)) < LOWEST:
        raise GestureError("That was no take: no hand was raised.")
    holds = {}
    for side in (side for side in hands if heights[side] >= min(RAISED, highest - LEVEL)):
        if (hold := rests.held(hands[side])) is None:
            raise GestureError(f"That was no take: the {side} hand was still moving.")
        holds[side] = hold
    return holds
