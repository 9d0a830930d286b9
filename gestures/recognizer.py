"""Names a gesture by its nearest template, or says why it will not."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from gestures.cloud import POINTS, make_cloud, trace
from gestures.gesture import Floats, Gesture, GestureError
from gestures.matching import match_clouds
from gestures.templates import Template, shipped_templates

THRESHOLD = 0.68
"""The least score that is accepted. Raise it and fewer stray movements pass, but so do fewer
sloppy gestures."""
UNRELATED = 0.5
"""The root-mean-square gap between matched points, in gesture sizes, that scores zero."""


@dataclass(frozen=True)
class Match:
    name: str | None
    """None when the gesture was rejected."""
    nearest: str | None
    """The likest gesture, accepted or not. None when there was nothing to compare."""
    score: float
    """From 0, unrelated, to 1, the same shape."""
    reason: str | None = None
    """Why it was rejected."""


class _Style(NamedTuple):
    """Templates of one style can be compared with the same cloud."""

    two_hands: bool
    mirror: bool
    directed: bool


@dataclass
class _Shelf:
    clouds: list[Floats] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)
    stacked: Floats | None = None


class Recognizer:
    """$P in three dimensions, for one hand or two. It starts with no templates."""

    def __init__(self, *, threshold: float = THRESHOLD) -> None:
        if not 0.0 <= threshold <= 1.0:
            raise GestureError(f"the threshold must be from 0 to 1, not {threshold!r}.")
        self._threshold = threshold
        self._labels: dict[str, int] = {}
        self._shelves: dict[_Style, _Shelf] = {}

    @classmethod
    def default(cls) -> Self:
        """A recognizer that knows the shipped gestures."""
        recognizer = cls()
        teach(recognizer, shipped_templates())
        return recognizer

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._labels)

    def add(
        self, name: str, gesture: Gesture, *, mirror: bool = True, directed: bool = True
    ) -> None:
        """Add one example of a gesture.

        With `mirror`, the left hand does it as the right's mirror image, as with a beckon; without,
        both draw the same shape, as with a letter. With `directed`, the way it is drawn counts.
        """
        try:
            strokes = trace(gesture)
            style = _Style(strokes[0].shape[1] == 6, mirror, directed)
            cloud = _cloud_in_style(gesture, strokes, style)
        except GestureError as cause:
            raise GestureError(f'this example of "{name}" cannot be used: {cause}.') from None
        shelf = self._shelves.setdefault(style, _Shelf())
        shelf.clouds.append(cloud)
        shelf.labels.append(self._labels.setdefault(name, len(self._labels)))
        shelf.stacked = None

    def recognize(self, gesture: Gesture) -> Match:
        try:
            distances = self._distances(gesture)
        except GestureError as cause:
            return Match(None, None, 0.0, str(cause))
        if not np.isfinite(distances).any():
            return Match(None, None, 0.0, "no gesture is known for that many hands")
        nearest = self.names[distances.argmin()]
        weights = (POINTS + 1) / 2
        score = max(0.0, 1.0 - math.sqrt(distances.min() / weights) / UNRELATED)
        if score < self._threshold:
            return Match(None, nearest, score, "it is not like any known gesture")
        return Match(nearest, nearest, score)

    def _distances(self, gesture: Gesture) -> Floats:
        strokes, distances = trace(gesture), np.full(len(self._labels), np.inf)
        for style, shelf in self._shelves.items():
            if style.two_hands == (strokes[0].shape[1] == 6):
                if shelf.stacked is None:
                    shelf.stacked = np.array(shelf.clouds)
                cloud = _cloud_in_style(gesture, strokes, style)
                match_clouds(cloud, shelf.stacked, np.array(shelf.labels, np.int64), distances)
        return distances


def teach(recognizer: Recognizer, templates: Iterable[Template]) -> None:
    for template in templates:
        for take in template.takes:
            recognizer.add(
                template.name, take.gesture(), mirror=template.mirror, directed=template.directed
            )


def _cloud_in_style(gesture: Gesture, strokes: list[Floats], style: _Style) -> Floats:
    if style.mirror and not any(len(stroke) for stroke in gesture.right):
        strokes = [stroke * (-1.0, 1.0, 1.0) for stroke in strokes]
    return make_cloud(strokes, style.directed)
