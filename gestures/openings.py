"""Whether what has been drawn so far may be only the start of a gesture of several strokes."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from gestures.gesture import Gesture, GestureError
from gestures.recognizer import Recognizer
from gestures.templates import Take, Template
from gestures.tracing import span, trace

LIKE = 0.55
"""A low score will do: to wait in vain costs a moment, and to end too soon misreads."""
WINDING = 1.6
"""How many times as winding as a first stroke another may be. A wave is no straight line."""


class Openings:
    def __init__(self, templates: Iterable[Template]) -> None:
        self._recognizer, self._most_strokes = Recognizer(), 1
        self._windings: dict[str, float] = {}
        for template in templates:
            for take in (take for take in template.takes if take.strokes > 1):
                self._most_strokes = max(self._most_strokes, take.strokes)
                for k in range(1 if template.directed else take.strokes):
                    with suppress(GestureError):  # a dot, say
                        self._add(Take(take.right[k : k + 1], take.left[k : k + 1]), template)

    def allow_more(self, take: Take) -> bool:
        return take.strokes < self._most_strokes

    def include(self, take: Take) -> bool:
        if take.strokes > 1:
            return True
        scores = self._recognizer.scores(gesture := take.gesture())
        windings = [self._windings[name] for name, score in scores.items() if score >= LIKE]
        return bool(windings) and _winding(gesture) < WINDING * max(windings)

    def _add(self, opening: Take, template: Template) -> None:
        name, gesture = str(len(self._windings)), opening.gesture()
        self._recognizer.add(name, gesture, mirror=template.mirror, directed=False)
        self._windings[name] = _winding(gesture)


def _winding(gesture: Gesture) -> float:
    points = trace(gesture).points
    return float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum()) / span(points)
