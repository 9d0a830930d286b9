"""Decides, several times a second, whether one performer has just begun to say something."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from gestures.poses import LOWEST
from gestures.preprocessing import span
from gestures.reader import SWUNG, Reader
from gestures.recognizer import Match
from gestures.spotting import rests
from gestures.spotting.hands import wave_or_beckon
from gestures.spotting.head import nod_or_shake
from gestures.tracks import SIDES, Track, take_of

ABSENCE = 0.8
"""Seconds for which a gesture must have stopped before it counts again."""
STILL_HELD = 0.2
"""Seconds since a pose was last seen: about two looks."""
SETTLING = 1.2
"""Seconds after a hand's gesture in which it is on its way down, whatever it passes through."""
NEW_AIM = 0.25
"""Metres that a pointing finger moves, to point at something else."""
ALIKE = 0.17
"""Metres between a hand and the other's mirror image, within which both are doing one thing."""
EXTRA_SCORE = 0.06
"""What a taught move needs above the threshold, since far more stray motion is tried on it."""
LEAST_MOVE = 0.12
"""Metres that a taught move spans."""


class Spotted(NamedTuple):
    """A gesture, and what made it: "left", "right", "both" or "head"."""

    match: Match
    part: str


class Spotter:
    """Watches one performer's head and hands, and reports each gesture once."""

    def __init__(self) -> None:
        self._seen: dict[str, float] = {}
        """When each gesture was last being made."""
        self._said: dict[str, tuple[str, float]] = {}
        """The last gesture of each hand and of the head, and when it was last being made."""
        self.size = 1.0
        """The performer's, against an adult's."""
        self._looked = -math.inf

    def look(self, reader: Reader, tracks: Mapping[str, Track], moves: bool) -> Spotted | None:
        """The gesture that has begun since the last look, if any.

        `tracks` are the last few seconds of "head", and of "right" and "left" where those are free.
        With `moves`, taught strokes and head gestures are looked for too.
        """
        now = float(tracks["head"].times[-1])
        hands = {side: tracks[side] for side in SIDES if side in tracks}
        found = [
            *_swung(hands, tracks["head"]),
            *self._posed(reader, hands, tracks["head"].times[0]),
        ]
        if moves:
            found += _moved(reader, hands, tracks["head"], self._looked)
        self._looked = now
        fresh = [
            spotted
            for spotted in found
            if spotted.match.name in reader.hands_free and self._is_fresh(spotted, now)
        ]
        return fresh[0] if fresh else None

    def note(self, name: str, part: str, now: float) -> None:
        """Takes a gesture as said, so that going on with it does not say it again."""
        self._seen[name] = now
        for each in SIDES if part == "both" else (part,):
            self._said[each] = name, now

    def is_holding(self, name: str, now: float) -> bool:
        return now - self._seen.get(name, -math.inf) < STILL_HELD

    def _is_fresh(self, spotted: Spotted, now: float) -> bool:
        name, part = str(spotted.match.name), spotted.part
        last, when = self._said.get("right" if part == "both" else part, (name, -math.inf))
        if part == "head" and last != name and now - when < ABSENCE:  # one move, read two ways
            return False
        is_new = now - self._seen.get(name, -math.inf) > ABSENCE
        self.note(name, part, now)
        return is_new

    def _posed(self, reader: Reader, hands: Mapping[str, Track], since: float) -> Iterator[Spotted]:
        raised = {side: hand for side, hand in hands.items() if hand.points[-1, 1] >= LOWEST}
        holds = {side: hold for side, hand in raised.items() if (hold := rests.held(hand))}
        if len(holds) == 2 and (match := reader.read_pose(holds, self.size)).name:
            has_arrived = any(rests.has_arrived(hand, since) for hand in hands.values())
            if self._goes_on(match, hands["right"]) or has_arrived:
                yield Spotted(match, "both")
            return
        for side, hold in holds.items():
            match = reader.read_pose({side: hold}, self.size)
            if match.name is None or (match.name in reader.poses.placed and _are_alike(hands)):
                continue
            last, when = self._said.get(side, (match.name, -math.inf))
            is_settling = last != match.name and hold.times[-1] - when < SETTLING
            is_new = not is_settling and rests.has_arrived(hands[side], since)
            if self._goes_on(match, hold) or is_new:
                if match.name == "point":
                    self._follow_aim(hands[side])
                yield Spotted(match, side)

    def _goes_on(self, match: Match, hand: Track) -> bool:
        return bool(hand.times[-1] - self._seen.get(str(match.name), -math.inf) <= ABSENCE)

    def _follow_aim(self, hand: Track) -> None:
        """Lets `point` count again, if the hand has moved on to something else."""
        tips = hand.since(self._seen.get("point", hand.times[-1])).tips
        if math.dist(tips[0], tips[-1]) > NEW_AIM * self.size:
            self._seen.pop("point", None)


def _swung(hands: Mapping[str, Track], head: Track) -> Iterator[Spotted]:
    for side, hand in hands.items():
        if hand.points[-1, 1] >= LOWEST and (match := wave_or_beckon(hands, side, head)):
            yield Spotted(match, side)
    if match := nod_or_shake(head, hands.values()):
        yield Spotted(match, "head")


def _moved(
    reader: Reader, hands: Mapping[str, Track], head: Track, since: float
) -> Iterator[Spotted]:
    """Taught gestures among the moves, from rest to rest, that have just ended."""
    least = reader.threshold + EXTRA_SCORE
    if rows := rests.last_move(head.times, rests.head_states(head), since):
        match = reader.read_head(take_of({"head": head.rows(rows)}))
        if match.name and match.name not in SWUNG and match.score >= least:
            yield Spotted(match, "head")
    for hand in hands.values():
        if rows := rests.last_move(hand.times, rests.hand_states(hand), since):
            parts = {side: each.since(hand.times[rows.start]) for side, each in hands.items()}
            busy = {side: part for side, part in parts.items() if span(part.tips) >= LEAST_MOVE}
            if busy:
                take = take_of(busy)
                match = reader.recognizer.recognize(take.gesture())
                if match.name and match.score >= least:
                    yield Spotted(match, take.hands)


def _are_alike(hands: Mapping[str, Track]) -> bool:
    """Whether both hands are held out together, as in carrying, or in holding two controllers."""
    if len(hands) < 2:
        return False
    gap = hands["right"].points[-1] - hands["left"].points[-1]
    return bool(np.hypot(gap[1], gap[2]) < ALIKE)
