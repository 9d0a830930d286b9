"""Names a held pose by its nearest template: where the hand is, how it is turned, and its shape."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from gestures.templates import Template
from gestures.tracks import Track, hand_tracks
from passerby_base.arrays import Floats

PLACE, TURN, SHAPE = slice(0, 3), slice(3, 9), slice(9, 14)
"""Where each is among a hand's features."""
PLACE_GAP, TURN_GAP, SHAPE_GAP = 0.14, 1.0, 0.6
"""Metres, the change in two unit axes (about 41° of turning), and curls. Each alone scores 0.7."""
FALL = 0.3
"""What the score loses for each such gap."""
STRAIGHT, CLOSED = 0.25, 0.7
"""Curls beyond these are all alike, since no two people's fists are."""
LOWEST = -0.7
"""Metres above the eyes. A hand that hangs lower says nothing, whatever its shape."""


class Poses:
    """The templates of held poses, for one hand or two."""

    def __init__(self, templates: Iterable[Template]) -> None:
        rows = defaultdict(list)
        self.placed: set[str] = set()
        """The names of those whose place counts."""
        for template in (template for template in templates if template.kind == "pose"):
            self.placed |= {template.name} if template.place else set()
            for take in template.takes:
                hands = hand_tracks(take)
                sides = ("either",) if template.mirror and len(hands) == 1 else tuple(hands)
                weights = np.tile(_weights(template), len(hands))
                rows[sides].append((template.name, _features(hands), weights))
        self._groups = {
            sides: tuple(map(np.array, zip(*own, strict=True))) for sides, own in rows.items()
        }
        """By the hands that hold them: each take's name, features and weights."""

    def scores(self, hands: Mapping[str, Track], size: float = 1.0) -> dict[str, float]:
        """The score of each pose for those hands, best first, given the tracks of a hold.

        `size` is the performer's against an adult's. Places are tried as they are too, since the
        performer may be who taught the pose, or may be sitting.
        """
        if not hands or any(track.points[-1, 1] < LOWEST for track in hands.values()):
            return {}
        scaled = {side: hand._replace(points=hand.points / size) for side, hand in hands.items()}
        features = np.array([_features(hands), _features(scaled)])[:, None]
        found: dict[str, float] = {}
        for sides in (tuple(hands), ("either",) * len(hands)):
            if sides in self._groups:
                names, theirs, weights = self._groups[sides]
                gaps = np.where(np.isnan(theirs), 0.0, np.nan_to_num(features - theirs, nan=1.0))
                distances = np.sqrt(((weights * gaps) ** 2).sum(axis=2).min(axis=0) / len(hands))
                for name in dict.fromkeys(names.tolist()):
                    score = max(1 - FALL * distances[names == name].min(), found.get(name, 0.0))
                    found[name] = float(score)
        return dict(sorted(found.items(), key=lambda item: -item[1]))


def _features(hands: Mapping[str, Track]) -> Floats:
    """The mean of each hand over its track, as a right hand. An unknown curl is NaN."""
    parts = []
    for side, track in hands.items():
        hand = track.as_right(side)
        curls = ((hand.curls.mean(axis=0) - STRAIGHT) / (CLOSED - STRAIGHT)).clip(0.0, 1.0)
        parts += [hand.points.mean(axis=0), hand.along.mean(axis=0), hand.palm.mean(axis=0), curls]
    return np.concatenate(parts)


def _weights(template: Template) -> Floats:
    weights = np.zeros(SHAPE.stop)
    weights[PLACE] = (template.place or not (template.palm or template.fingers)) / PLACE_GAP
    weights[TURN] = template.palm / TURN_GAP
    weights[SHAPE] = template.fingers / SHAPE_GAP
    return weights
