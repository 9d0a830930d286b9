"""Names a gesture by its nearest template, or says why it will not."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gestures.cloud import POINTS, Clouds, make_clouds, resample
from gestures.gesture import Gesture, GestureError
from gestures.matching import search
from gestures.preprocessing import trace
from gestures.segmentation import Segment, segments
from gestures.templates import Template, shipped_templates
from gestures.whole_hand import WholeHand, posture_gaps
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
SCORE_SCALE = ZERO_SCORE_GAP * math.sqrt((POINTS + 1) / 2)
"""The root of the distance that scores zero."""
YAWS = np.radians([0.0, 35.0, -35.0])
"""Which way the body faces is only a guess, so these are tried too."""
YAW_PENALTY = 1.2
UNDIRECTED_PENALTY = 1.6
"""What distances are multiplied by. Both kinds of match have more freedom, so come out nearer."""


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


class _Style(NamedTuple):
    """How a template is compared. Templates of one style can share the gesture's cloud."""

    two_hands: bool
    mirror: bool
    directed: bool
    palm: bool
    fingers: bool
    place: bool

    @property
    def whole_hand(self) -> bool:
        return self.palm or self.fingers or self.place


class _Part(NamedTuple):
    """A segment and its resampled path, with the hand if the path is that of the fingertips."""

    segment: Segment
    path: Floats
    hand: WholeHand | None

    @property
    def is_doubtful(self) -> bool:
        return self.segment.is_doubtful

    def posture(self, flip: bool) -> Floats:
        return self.hand.posture(self.segment.rows, flip) if self.hand else np.empty((0, 0))


class Recognizer:
    """$P in three dimensions, for one hand or two. It starts with no templates.

    With `classic`, it is the paper's $P and nothing more: plain distances, and no direction,
    mirroring, turning, segmenting, mending of glitches or margin over the runner-up.
    """

    def __init__(self, *, threshold: float = THRESHOLD, classic: bool = False) -> None:
        self.threshold = threshold
        self._classic = bool(classic)
        self._labels: dict[str, int] = {}
        self._cautious: frozenset[str] = frozenset()
        self._templates: dict[_Style, list[tuple[Clouds, int, float, Floats]]] = {}
        """Each one's cloud, label, penalty and posture."""
        self._stacked: dict[_Style, tuple[NDArray[Any], ...]] = {}
        """The same as arrays, which are made when they are first searched."""

    @classmethod
    def default(cls) -> Self:
        """A recognizer that knows the shipped gestures."""
        recognizer, shipped = cls(), _shipped()
        recognizer._labels = dict(shipped._labels)
        recognizer._cautious = shipped._cautious
        recognizer._templates = {style: list(own) for style, own in shipped._templates.items()}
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
        switches = (
            bool(on) and not self._classic for on in (mirror, directed, palm, fingers, place)
        )
        style = _Style(False, *switches)
        try:
            parts = [
                part for part in self._parts(gesture, style.whole_hand) if not part.is_doubtful
            ]
        except GestureError as cause:
            raise GestureError(f'this example of "{name}" cannot be used: {cause}.') from None
        style = style._replace(two_hands=parts[0].path.shape[1] == 6)
        label = self._labels.setdefault(name, len(self._labels))
        for part in parts:
            flip = style.mirror and part.segment.trace.left_only
            [cloud] = make_clouds(part.path, YAWS[:1], flip, style.directed)
            example = cloud, label, part.segment.template_penalty, part.posture(flip)
            self._templates.setdefault(style, []).append(example)
        self._stacked.pop(style, None)
        if cautious:
            self._cautious |= {name}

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
        mean = distance / ((POINTS + 1) / 2)
        return max(0.0, 1.0 - float(mean if self._classic else math.sqrt(mean)) / ZERO_SCORE_GAP)

    def _parts(self, gesture: Gesture, whole_hand: bool) -> list[_Part]:
        hand = WholeHand.of(gesture) if whole_hand else None
        whole = hand.trace if hand else trace(gesture, despike=not self._classic)
        uncut = Segment(whole, slice(0, len(whole.points)), 1.0, 1.0)
        found = [uncut] if self._classic else segments(whole)
        return [_Part(segment, resample(segment.trace), hand) for segment in found]

    def _distances(self, gesture: Gesture, margin: float) -> Floats:
        distances = np.full(len(self._labels), np.inf)
        causes = []
        for whole_hand in sorted({style.whole_hand for style in self._templates} or {False}):
            try:
                parts = self._parts(gesture, whole_hand)
            except GestureError as cause:  # the fingertips may have moved, though the palm did not
                causes.append(str(cause))
                continue
            two_hands = parts[0].path.shape[1] == 6
            for part, style in product(parts, self._templates):
                if (style.two_hands, style.whole_hand) == (two_hands, whole_hand):
                    self._search(part, style, margin, distances)
            if not any(style.two_hands == two_hands for style in self._templates):
                causes.append(f"no gesture is known for {'two hands' if two_hands else 'one hand'}")
        if distances.min(initial=math.inf) == math.inf:
            raise GestureError(
                causes[0] if causes else "the hand's rotation or fingers are unknown"
            )
        return distances

    def _search(self, part: _Part, style: _Style, margin: float, distances: Floats) -> None:
        """Lower each label's distance to that of its nearest template of one style."""
        classic = self._classic
        if style not in self._stacked:
            own = zip(*self._templates[style], strict=True)
            self._stacked[style] = tuple(map(np.array, own))
        templates, labels, template_penalties, postures = self._stacked[style]
        flat = not part.path[:, 2].any()  # a drawing has no heading
        yaws = YAWS[:1] if classic or flat or part.is_doubtful else YAWS
        flip = style.mirror and part.segment.trace.left_only
        clouds = make_clouds(part.path, yaws, flip, style.directed)
        posture = part.posture(flip)
        penalties = np.maximum(template_penalties, part.segment.penalty)
        for yaw, cloud in zip(yaws, clouds, strict=True):
            factor = 1.0 if style.directed or classic else UNDIRECTED_PENALTY
            factor *= (YAW_PENALTY if yaw else 1.0) / (2 if style.two_hands else 1)
            gaps = posture_gaps(posture, yaw, postures, style.palm, style.fingers, style.place)
            extras = gaps * (POINTS + 1) / 2
            search(cloud, templates, labels, classic, factor * penalties, extras, margin, distances)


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
    return recognizer


@cache
def _shipped() -> Recognizer:
    return teach(Recognizer(), shipped_templates())
