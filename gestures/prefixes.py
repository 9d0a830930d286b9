"""Whether what has been drawn so far may be only the start of a gesture of several strokes."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from gestures.gesture import Gesture, GestureError
from gestures.preprocessing import span, trace
from gestures.recognizer import Recognizer
from gestures.templates import Take, Template

MIN_SCORE = 0.55
"""A low score will do: to wait in vain costs a moment, and to end too soon misreads."""
MAX_WINDING_RATIO = 1.6
"""How many times as winding as a first stroke another may be. A wave is no straight line."""


class Prefixes:
    """The strokes with which gestures of several strokes can begin."""

    def __init__(self, templates: Iterable[Template]) -> None:
        self._recognizer = Recognizer()
        self._max_strokes = 1
        self._windings: dict[str, float] = {}
        for template in templates:
            for take in (take for take in template.takes if take.strokes > 1):
                self._max_strokes = max(self._max_strokes, take.strokes)
                for k in range(1 if template.directed else take.strokes):
                    with suppress(GestureError):  # a dot, say
                        self._add(Take(take.right[k : k + 1], take.left[k : k + 1]), template)

    def allow_more_strokes(self, take: Take) -> bool:
        return take.strokes < self._max_strokes

    def match(self, take: Take) -> bool:
        """Whether the take may be the start of such a gesture."""
        if take.strokes > 1:
            return True
        scores = self._recognizer.scores(gesture := take.gesture())
        windings = [self._windings[name] for name, score in scores.items() if score >= MIN_SCORE]
        return bool(windings) and _winding(gesture) < MAX_WINDING_RATIO * max(windings)

    def _add(self, prefix: Take, template: Template) -> None:
        name = str(len(self._windings))
        gesture = prefix.gesture()
        self._recognizer.add(name, gesture, mirror=template.mirror, directed=False)
        self._windings[name] = _winding(gesture)


def _winding(gesture: Gesture) -> float:
    """A gesture's length over its span."""
    points = trace(gesture).points
    return float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum()) / span(points)
