"""Follows every user's hands, and reads what they say."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from gestures import Gesture, Match
from gestures.openings import Openings
from gestures.spotting import Spotter
from gestures.templates import Take
from worlds.inputs import InputFrame
from worlds.repertoire import Repertoire
from worlds.strokes import LONGEST, Attempt, Strokes, performer_axes

SPOTTED = "wave"
HEAD_LAG = 0.5
"""Seconds. Free hands are measured from a lagging head, so that shaking it is not waving."""


class Reading(NamedTuple):
    match: Match
    addressee: int | None
    hands: str
    hands_free: bool = False

    def detail(self) -> dict[str, Any]:
        return {
            "name": self.match.name,
            "score": round(self.match.score, 4),
            "nearest": self.match.nearest,
            "reason": self.match.reason,
            "hands": self.hands,
            "hands_free": self.hands_free,
        }


class Attending(NamedTuple):
    """Whom a user is attending to, and the heading toward them."""

    row: int | None = None
    toward: float | None = None


class _FreeHands:
    def __init__(self, frame: InputFrame) -> None:
        self.eyes, self.seconds = frame.head.position, 0.0
        self.spotters = {"right": Spotter(), "left": Spotter()}


class Gesturing:
    def __init__(self, repertoire: Repertoire, hands_free: bool) -> None:
        self._hands_free = hands_free
        self._strokes: dict[str, Strokes] = {}
        self._free: dict[str, _FreeHands] = {}
        self.learn(repertoire)

    def learn(self, repertoire: Repertoire) -> None:
        self._recognizer = repertoire.recognizer()
        self._openings = Openings(repertoire.own.values())

    def attempt(self, user: str) -> Attempt | None:
        return self._strokes[user].attempt

    def step(
        self, frames: Mapping[str, InputFrame], attending: Mapping[str, Attending], dt: float
    ) -> dict[str, Reading]:
        """The gestures that have just ended, by user."""
        readings, strokes_before, free_before = {}, self._strokes, self._free
        self._strokes, self._free = {}, {}
        for user, frame in frames.items():
            strokes = strokes_before.get(user) or Strokes(frame, self._may_go_on)
            self._strokes[user], (row, toward) = strokes, attending[user]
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
        """A wave is answered at once, unless some gesture of several strokes begins like one."""
        return self._openings.allow_more(take) and (
            self._openings.include(take) or self._recognizer.recognize(take.gesture()).name is None
        )

    def _read(self, attempt: Attempt) -> Reading:
        take = attempt.take()
        if attempt.seconds > LONGEST:
            match = Match(None, None, 0.0, f"it went on for over {LONGEST:g} seconds")
        else:
            match = self._recognizer.recognize(take.gesture())
        return Reading(match, attempt.addressee, take.hands)

    def _spot(
        self, free: _FreeHands, frame: InputFrame, heading: float, dt: float
    ) -> Reading | None:
        free.seconds += dt
        free.eyes = free.eyes + (frame.head.position - free.eyes) * dt / HEAD_LAG
        axes, reading = performer_axes(heading), None
        for side, hand in (("right", frame.right), ("left", frame.left)):
            seen = hand and hand.tracked and not hand.gesturing
            point = axes @ (hand.pose.position - free.eyes) if hand and seen else (0, -math.inf, 0)
            swings = free.spotters[side].step(free.seconds, *point)
            if swings is not None and reading is None:
                match = self._recognizer.recognize(Gesture(**{side: [swings]}))
                reading = Reading(match, None, side, True) if match.name == SPOTTED else None
        for spotter in free.spotters.values() if reading else ():  # both hands make one wave
            spotter.rest()
        return reading
