"""Reads a take as whichever kind of gesture it is: a stroke, a held pose or a move of the head."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np

from gestures.poses import Poses
from gestures.preprocessing import span
from gestures.recognizer import Match, Recognizer, teach
from gestures.spotting.head import nod_or_shake
from gestures.spotting.rests import highest_rest
from gestures.templates import Kind, Take, Template
from gestures.tracks import Track, hand_tracks
from passerby_base.vectors import arc_lengths

IDLE_HAND = 0.07
"""Metres that a hand spans at most while it only holds the button for the head."""
SHORTEST_HOLD = 0.3
"""Seconds. With the button held there is less to doubt than without."""
MOST_WINDING = 2.5
"""Times its reach that a hand travels on its way to a pose and back. More is a drawing."""
SWUNG = ("nod", "shake")
"""The head's gestures that are known by their swings, of which there may be any number."""


class Reader:
    """All that is known of gestures. `recognizer` has been taught those that are strokes."""

    def __init__(self, recognizer: Recognizer, templates: Iterable[Template]) -> None:
        templates = tuple(templates)
        self.recognizer = recognizer
        self.names = frozenset(template.name for template in templates)
        self.hands_free = frozenset(template.name for template in templates if template.hands_free)
        self.poses = Poses(templates)
        self._cautious = {template.name for template in templates if template.cautious}
        self._heads = Recognizer(threshold=recognizer.threshold)
        for template in templates:
            for take in template.takes if template.kind == "head" else ():
                self._heads.add(template.name, take.head_path(), mirror=False)

    @classmethod
    def of(cls, templates: Sequence[Template], threshold: float) -> Self:
        return cls(teach(Recognizer(threshold=threshold), templates), templates)

    @property
    def threshold(self) -> float:
        return self.recognizer.threshold

    def read(self, take: Take, size: float = 1.0) -> tuple[Match, str]:
        """What a take that was made with the button is, and what made it, such as "head".

        `size` is the performer's, against an adult's.
        """
        hands = hand_tracks(take)
        is_idle = all(span(hand.tips) <= IDLE_HAND for hand in hands.values())
        if take.head and is_idle and (match := self.read_head(take)).name:
            return match, "head"
        match = self.recognizer.recognize(take.gesture())
        if take.eyes is None or take.strokes > 1 or not all(map(_goes_straight, hands.values())):
            return match, take.hands
        reaches_out = any(np.ptp(hand.points[:, 2]) > IDLE_HAND for hand in hands.values())
        if match.name and not (match.name in self._cautious and reaches_out):
            return match, take.hands
        if (pose := self.read_pose(_holds(hands, SHORTEST_HOLD), size)).name:
            return pose, take.hands
        if match.name and (rival := self.read_pose(_holds(hands, 0.0), size).name):
            reason = f"it could be {match.name} or {rival}"
            return Match(None, match.name, match.score, reason), take.hands
        return match, take.hands

    def recognize(self, take: Take, kind: Kind) -> Match:
        """What a take is, among the gestures of one kind."""
        if kind == "pose":
            return self.read_pose(_holds(hand_tracks(take), 0.0))
        return self.read_head(take) if kind == "head" else self.recognizer.recognize(take.gesture())

    def scores(self, take: Take, kind: Kind) -> dict[str, float]:
        """A take's score against every gesture of one kind, best first."""
        if kind == "pose":
            return self.poses.scores(_holds(hand_tracks(take), 0.0))
        if kind == "head":
            return self._heads.scores(take.head_path())
        return self.recognizer.scores(take.gesture())

    def read_pose(self, holds: Mapping[str, Track], size: float = 1.0) -> Match:
        name, score = next(iter(self.poses.scores(holds, size).items()), (None, 0.0))
        if score < self.threshold:
            return Match(None, name, score, "it is not like any known gesture")
        return Match(name, name, score)

    def read_head(self, take: Take) -> Match:
        match = self._heads.recognize(take.head_path())
        if take.head and (match.name is None or match.name in SWUNG):
            head = Track.of(take.head)
            for end in range(len(head.times), 0, -max(len(head.times) // 40, 1)):
                swung = nod_or_shake(head.rows(slice(end)))
                if swung and swung.name in self.names:
                    return swung
        return match


def _goes_straight(hand: Track) -> bool:
    reach = np.linalg.norm(hand.points - hand.points[0], axis=1).max()
    coarse = hand.points[:: max(len(hand.points) // 20, 1)]  # so that tremor adds no length
    return bool(arc_lengths(coarse)[-1] <= MOST_WINDING * reach + IDLE_HAND)


def _holds(hands: Mapping[str, Track], seconds: float) -> dict[str, Track]:
    """Each hand's furthest rest of that length, or nothing unless all have one."""
    holds = {side: rest for side, hand in hands.items() if (rest := highest_rest(hand, seconds))}
    return holds if len(holds) == len(hands) else {}
