"""Follows every user's hands, and reads what they say."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from gestures import Gesture, Match
from gestures.prefixes import Prefixes
from gestures.spotting import Spotter
from gestures.templates import Take
from passerby_base.arrays import Floats
from worlds.inputs import InputFrame
from worlds.model.gesture_set import GestureSet
from worlds.simulation.strokes import LONGEST_GESTURE, Attempt, Strokes, performer_axes

HANDS_FREE_GESTURE = "wave"
HEAD_LAG = 0.5
"""Seconds. Free hands are measured from a lagging head, so that shaking it is not waving."""


class GestureReading(NamedTuple):
    """A gesture that has ended: what it matched, and the row of whom it was made to."""

    match: Match
    addressee: int | None
    hands: str
    """What made it: "left", "right", "both" or "head"."""
    hands_free: bool = False
    ray: tuple[Floats, Floats] | None = None
    """For `point`: where the line starts, and its unit direction, in world space."""


class Addressee(NamedTuple):
    """Whom a user is attending to, and the heading toward them."""

    row: int | None = None
    toward: float | None = None


class _FreeHands:
    def __init__(self, frame: InputFrame) -> None:
        self.eyes = frame.head.position
        self.seconds = 0.0
        self.spotters = {"right": Spotter(), "left": Spotter()}


class GestureTracker:
    """Gathers each user's strokes and hands-free waves, and recognises those that end."""

    def __init__(self, gesture_set: GestureSet, hands_free: bool) -> None:
        self._hands_free = hands_free
        self._strokes: dict[str, Strokes] = {}
        self._free: dict[str, _FreeHands] = {}
        self.learn(gesture_set)

    def learn(self, gesture_set: GestureSet) -> None:
        self._recognizer = gesture_set.recognizer()
        self._prefixes = Prefixes(gesture_set.own.values())

    def attempt(self, user: str) -> Attempt | None:
        return self._strokes[user].attempt

    def step(
        self, frames: Mapping[str, InputFrame], addressees: Mapping[str, Addressee], dt: float
    ) -> dict[str, GestureReading]:
        """Follow every user's hands for a step. Returns the gestures that have ended, by user."""
        readings = {}
        strokes_before, self._strokes = self._strokes, {}
        free_before, self._free = self._free, {}
        for user, frame in frames.items():
            strokes = strokes_before.get(user) or Strokes(frame, self._may_go_on)
            self._strokes[user] = strokes
            row, toward = addressees[user]
            if attempt := strokes.step(frame, toward, dt):
                readings[user] = self._read(attempt)
            elif strokes.attempt:
                if strokes.attempt.addressee is None:
                    strokes.attempt.addressee = row
            elif (self._hands_free or frame.hands_free) and not (frame.paused or frame.teleported):
                free = self._free[user] = free_before.get(user) or _FreeHands(frame)
                if reading := self._spot(free, frame, strokes.heading, dt):
                    readings[user] = reading._replace(addressee=row)
        return readings

    def _may_go_on(self, take: Take) -> bool:
        """Whether to wait for another stroke.

        A wave is answered at once, unless some gesture of several strokes begins like one.
        """
        return self._prefixes.allow_more_strokes(take) and (
            self._prefixes.match(take) or self._recognizer.recognize(take.gesture()).name is None
        )

    def _read(self, attempt: Attempt) -> GestureReading:
        take = attempt.take()
        if attempt.seconds > LONGEST_GESTURE:
            match = Match(None, None, 0.0, f"it went on for over {LONGEST_GESTURE:g} seconds")
        else:
            match = self._recognizer.recognize(take.gesture())
        return GestureReading(match, attempt.addressee, take.hands)

    def _spot(
        self, free: _FreeHands, frame: InputFrame, heading: float, dt: float
    ) -> GestureReading | None:
        """A wave that a hand with no button held has just made, if any."""
        free.seconds += dt
        free.eyes = free.eyes + (frame.head.position - free.eyes) * dt / HEAD_LAG
        axes = performer_axes(heading)
        reading = None
        for side, hand in (("right", frame.right), ("left", frame.left)):
            seen = hand and hand.tracked and not hand.gesturing
            point = axes @ (hand.pose.position - free.eyes) if hand and seen else (0, -math.inf, 0)
            swings = free.spotters[side].step(free.seconds, *point)
            if swings is not None and reading is None:
                match = self._recognizer.recognize(Gesture(**{side: [swings]}))
                if match.name == HANDS_FREE_GESTURE:
                    reading = GestureReading(match, None, side, hands_free=True)
        for spotter in free.spotters.values() if reading else ():  # both hands make one wave
            spotter.rest()
        return reading
