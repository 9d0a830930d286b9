"""Names a gesture by its nearest template, or says why it will not."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from gestures.gesture import Gesture, GestureError
from gestures.matching.bank import Bank, Example, Style
from gestures.matching.candidates import candidates
from gestures.matching.search import TOTAL_WEIGHT
from gestures.templates import Template, shipped_templates
from passerby_base.arrays import Floats

THRESHOLD = 0.7
"""The least score that is accepted. Raise it and fewer stray movements pass, but so do fewer
sloppy gestures."""
MARGIN = 0.015
"""The score by which the nearest gesture must beat the next."""
CAUTIOUS_MARGIN = 0.06
CAUTIOUS_SHARE = 0.85
"""For a cautious gesture: the margin, and the share that it may use of the room between the
threshold and a perfect score."""
ZERO_SCORE_GAP = 0.5
"""The root-mean-square gap between matched points, in gesture sizes, that scores zero."""
SCORE_SCALE = ZERO_SCORE_GAP * math.sqrt(TOTAL_WEIGHT)
"""The root of the distance that scores zero."""


@dataclass(frozen=True)
class Match:
    """The result of recognising a gesture."""

    name: str | None
    """None when the gesture was rejected."""
    nearest: str | None
    """The nearest gesture, accepted or not. None when there was nothing to compare."""
    score: float
    """From 0, unrelated, to 1, the same shape."""
    reason: str | None = None
    """Why it was rejected."""


class Recognizer:
    """$P in three dimensions, for one hand or two. It starts with no templates.

    With `classic`, it is the paper's $P and nothing more: plain distances, and no direction,
    palm, fingers, mirroring, turning, segmenting, mending of glitches or margin over the runner-up.
    """

    def __init__(self, *, threshold: float = THRESHOLD, classic: bool = False) -> None:
        self.threshold = threshold
        self._classic = bool(classic)
        self._labels: dict[str, int] = {}
        self._cautious: frozenset[str] = frozenset()
        self._banks: dict[Style, Bank] = {}

    @classmethod
    def default(cls) -> Self:
        """A recognizer that knows the shipped gestures."""
        recognizer, shipped = cls(), _shipped()
        recognizer._labels = dict(shipped._labels)
        recognizer._cautious = shipped._cautious
        recognizer._banks = dict(shipped._banks)
        return recognizer

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._labels)

    @property
    def threshold(self) -> float:
        """The least score that is accepted."""
        return self._threshold

    @threshold.setter
    def threshold(self, threshold: float) -> None:
        if not 0.0 <= threshold <= 1.0:
            raise GestureError(f"the threshold must be from 0 to 1, not {threshold!r}.")
        self._threshold = threshold

    def add(
        self,
        name: str,
        gesture: Gesture,
        *,
        mirror: bool = True,
        directed: bool = True,
        palm: bool = False,
        fingers: bool = False,
        place: bool = False,
        cautious: bool = False,
    ) -> None:
        """Add one example of a gesture. Lifting the hand before it and lowering it do no harm.

        With `mirror`, the left hand does it as the right's mirror image, as with a beckon; without,
        both draw the same shape, as with a letter. With `directed`, the way it is drawn counts.
        `palm`, `fingers` and `place` make the hand's rotation, curls and height count. A gesture
        that has a `cautious` example is accepted only when there is little doubt.
        """
        switches = () if self._classic else map(bool, (mirror, directed, palm, fingers, place))
        style = Style(False, self._classic, *switches)
        try:
            found = candidates(gesture, style.whole_hand, self._classic)
        except GestureError as cause:
            raise GestureError(f'this example of "{name}" cannot be used: {cause}.') from None
        style = style._replace(two_hands=found[0].two_hands)
        label = self._labels.setdefault(name, len(self._labels))
        example = Example(label, [part for part in found if not part.segment.is_doubtful])
        self._banks[style] = self._banks.get(style, Bank(style)).including(example)
        if cautious:
            self._cautious |= {name}

    def prepare(self) -> None:
        """Do now what would otherwise slow the first recognition."""
        for bank in self._banks.values():
            bank.prepare()

    def recognize(self, gesture: Gesture) -> Match:
        if not isinstance(gesture, Gesture):
            raise GestureError("pass a Gesture, as in Gesture(right=[stroke]).")
        widest = CAUTIOUS_MARGIN if self._cautious else MARGIN
        try:
            distances = self._distances(gesture, 1.01 * widest * SCORE_SCALE)
        except GestureError as cause:
            return Match(None, None, 0.0, str(cause))
        names = self.names
        order = distances.argsort(kind="stable")[:2].tolist()
        nearest, score = names[order[0]], self._score(distances[order[0]])
        if score < self._threshold:
            return Match(None, nearest, score, "it is not like any known gesture")
        cautious = nearest in self._cautious
        margin = 0.0 if self._classic else CAUTIOUS_MARGIN if cautious else MARGIN
        for second in order[1:]:
            if math.sqrt(distances[second]) < math.sqrt(distances[order[0]]) + margin * SCORE_SCALE:
                return Match(None, nearest, score, f"it could be {nearest} or {names[second]}")
        if cautious and 1 - score > CAUTIOUS_SHARE * (1 - self._threshold):
            return Match(None, nearest, score, f"it is not clearly {nearest}")
        return Match(nearest, nearest, score)

    def scores(self, gesture: Gesture) -> dict[str, float]:
        """The score against every gesture for as many hands, best first. Empty if it is none."""
        try:
            distances = self._distances(gesture, math.inf)
        except GestureError:
            return {}
        names = self.names
        order = distances.argsort(kind="stable")
        return {names[k]: self._score(distances[k]) for k in order if distances[k] < math.inf}

    def _score(self, distance: float) -> float:
        mean = distance / TOTAL_WEIGHT
        return max(0.0, 1.0 - float(mean if self._classic else math.sqrt(mean)) / ZERO_SCORE_GAP)

    def _distances(self, gesture: Gesture, margin: float) -> Floats:
        """Each label's distance. Those that are not within `margin` of the nearest may be high."""
        distances = np.full(len(self._labels), np.inf)
        causes = []
        for whole_hand in sorted({style.whole_hand for style in self._banks} or {False}):
            try:
                found = candidates(gesture, whole_hand, self._classic)
            except GestureError as cause:  # the fingertips may have moved, though the palm did not
                causes.append(str(cause))
                continue
            two_hands = found[0].two_hands
            banks = [bank for style, bank in self._banks.items() if style.two_hands == two_hands]
            if not banks:
                causes.append(f"no gesture is known for {'two hands' if two_hands else 'one hand'}")
            for bank in banks:
                if bank.style.whole_hand == whole_hand:
                    bank.search(found, margin, distances)
        if distances.min(initial=math.inf) == math.inf:
            causes.append("the known gestures need the hand's rotation or fingers")
            raise GestureError(causes[0])
        return distances


def teach(recognizer: Recognizer, templates: Iterable[Template]) -> Recognizer:
    """Add the takes of those templates that are strokes."""
    for template in templates:
        for take in template.takes if template.kind == "stroke" else ():
            recognizer.add(
                template.name,
                take.gesture(),
                mirror=template.mirror,
                directed=template.directed,
                palm=template.palm,
                fingers=template.fingers,
                place=template.place,
                cautious=template.cautious,
            )
    recognizer.prepare()
    return recognizer


@cache
def _shipped() -> Recognizer:
    return teach(Recognizer(), shipped_templates())
