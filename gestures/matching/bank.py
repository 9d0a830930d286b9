"""Templates that are compared in one way, and the search among them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gestures.matching import weighting
from gestures.matching.candidates import Candidate
from gestures.matching.cloud import Clouds, make_clouds
from gestures.matching.search import TOTAL_WEIGHT, search
from gestures.whole_hand import posture_gaps, turned_postures
from passerby_base.arrays import Floats, Ints

YAWS = np.radians([0.0, 35.0, -35.0])
"""Which way the body faces is only a guess, so these are tried too."""


class Style(NamedTuple):
    """How a template is compared."""

    two_hands: bool
    classic: bool
    mirror: bool = False
    directed: bool = False
    palm: bool = False
    fingers: bool = False
    place: bool = False

    @property
    def whole_hand(self) -> bool:
        return self.palm or self.fingers or self.place


class Example(NamedTuple):
    """A take of the gesture with that label: those of its parts that may stand for the gesture."""

    label: int
    parts: list[Candidate]


class _Templates(NamedTuple):
    """Arrays with a row for each part of each example."""

    labels: Ints
    clouds: Clouds
    terms: Floats
    postures: Floats | None


class Bank:
    """The templates of one style, which can share a gesture's clouds. It never changes."""

    def __init__(self, style: Style, examples: tuple[Example, ...] = ()) -> None:
        self.style = style
        self._examples = examples

    def including(self, example: Example) -> "Bank":
        return Bank(self.style, (*self._examples, example))

    def search(self, parts: list[Candidate], margin: float, distances: Floats) -> None:
        """Lower each label's distance to that of its nearest template here."""
        style, known = self.style, self._templates
        yaws = [YAWS if self._heading_matters(part) else YAWS[:1] for part in parts]
        terms = weighting.tried_terms(parts, yaws)
        factors, squares = weighting.weigh(terms, known.terms, style.directed)
        if known.postures is not None:
            postures = self._postures(parts, yaws)
            squares += posture_gaps(
                postures, known.postures, style.palm, style.fingers, style.place
            )
        extras = TOTAL_WEIGHT * squares
        clouds = self._clouds(parts, yaws)
        search(
            clouds, known.clouds, known.labels, style.classic, factors, extras, margin, distances
        )

    def prepare(self) -> None:
        """Search once, which makes the clouds and compiles all that a search needs."""
        self.search(self._examples[0].parts[:1], 0.0, np.zeros(self._templates.labels.max() + 1))

    def _heading_matters(self, part: Candidate) -> bool:
        """A shape in a plane is turned to the front anyway, though the hand that drew it is not."""
        if self.style.classic or part.segment.is_doubtful:
            return False
        return self.style.palm or not part.is_planar

    @cached_property
    def _templates(self) -> _Templates:
        style = self.style
        parts = [part for example in self._examples for part in example.parts]
        labels = np.array([example.label for example in self._examples for _ in example.parts])
        yaws = [YAWS[:1]] * len(parts)
        clouds = self._clouds(parts, yaws)
        takes = np.bincount([example.label for example in self._examples])[labels]
        terms = weighting.template_terms(parts, clouds, takes, style.directed, style.classic)
        postures = self._postures(parts, yaws) if style.whole_hand else None
        return _Templates(labels, clouds, terms, postures)

    def _clouds(self, parts: list[Candidate], yaws: list[Floats]) -> Clouds:
        style = self.style
        clouds = [
            make_clouds(part.path, turns, self._flips(part), style.directed, style.classic)
            for part, turns in zip(parts, yaws, strict=True)
        ]
        return np.concatenate(clouds)

    def _postures(self, parts: list[Candidate], yaws: list[Floats]) -> Floats:
        postures = [
            turned_postures(part.posture, turns, self._flips(part))
            for part, turns in zip(parts, yaws, strict=True)
            if part.posture is not None
        ]
        return np.concatenate(postures)

    def _flips(self, part: Candidate) -> bool:
        return self.style.mirror and part.segment.trace.left_only
