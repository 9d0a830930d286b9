"""Segmentation: where in a stroke the gesture may lie, between its run-up and its return.

People press the button with the hand at rest, lift it, make the gesture and let it fall. Nothing
marks the cut points for sure, so several segments are proposed, each with a penalty for how
unlikely it is, and the templates decide among them. A penalty multiplies a squared distance.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from gestures.cut_points import Outline
from gestures.preprocessing import Trace, row_distance, span
from gestures.swings import even_out_swings

MIN_SPAN, MIN_LENGTH = 0.07, 0.25
"""Metres that a gesture spans, and that a hand travels in a shape. Less is a raised hand's sway."""
MIN_WINDING = 1.6
"""Times its span that a path is long, if it is a shape. Any movement has a straight line in it."""
MAX_LIFTED, MAX_DOUBTFUL, MAX_EVENED = 6, 4, 3
"""Segments of each kind that are tried. Each costs a search of the templates."""

MIN_LIFT, SURE_LIFT, MAX_LIFT = 0.2, 0.3, 1.5
"""Metres that a hand at rest lies below its gesture. A drawing in pixels has no lift."""
FLAT_LIFT = 1.5
"""In a flat drawing, a lift of less than this many times what stands on it is a letter's stem."""
PATH_PER_LIFT, PATH_PER_CHORD = 3.0, 1.5
"""The longest path that a lift explains: a hand also reaches out, and swings about the shoulder."""
MAX_UNEXPLAINED = 0.6
"""Of the path that is kept, the most that may be left out with no lift to explain it."""

CUT_PENALTY = 1.1
"""The penalty for leaving anything out."""
UNEXPLAINED_PENALTY = 3.0
"""The further penalty for leaving out as much path as is kept, with no lift to explain it."""
LINE_FACTOR = 4.0
"""How many times as much a low lift counts against a line, which is easily matched."""
KEPT_LIFT_PENALTY = 1.5
"""The most for keeping the lift under a shape, since the lift may be the gesture, as in a cheer."""


class Segment(NamedTuple):
    """A part of a trace that may be the gesture."""

    trace: Trace
    rows: slice
    """The points of the whole that it stands for."""
    penalty: float
    """When it is being recognised: 1 or more."""
    template_penalty: float
    """When it is being taught. Infinite if it is too doubtful to stand for the gesture."""

    @property
    def is_doubtful(self) -> bool:
        return self.template_penalty == math.inf


class _Cut(NamedTuple):
    """The first and last points of an outline that are kept, and their measures in metres."""

    first: int
    last: int
    size: float
    length: float
    bottom: float
    penalty: float = 1.0
    lifted: bool = False
    """Whether it leaves out nothing but a clear lifting and lowering."""


def segments(whole: Trace) -> list[Segment]:
    """The parts of a trace that may be the gesture, the likeliest first. The whole is one."""
    outline = Outline.of(whole.points)
    uncut = _measured(outline, 0, len(outline.rows) - 1)
    cuts = [cut for cut in _cuts(outline) if _keeps_every_stroke(cut, outline, whole)]
    found = []
    quota = {True: MAX_LIFTED, False: MAX_DOUBTFUL}
    for template_penalty, penalty, cut in sorted(_with_penalties([uncut, *cuts], outline)):
        quota[cut.lifted] -= cut is not uncut
        if cut is uncut or quota[cut.lifted] >= 0:
            rows = slice(outline.rows[cut.first], outline.rows[cut.last] + 1)
            starts = whole.starts[rows].copy()
            starts[0] = True
            part = Trace(whole.points[rows], starts, whole.left_only)
            found.append(Segment(part, rows, penalty, template_penalty))
    return found + list(_with_even_swings(found[:MAX_EVENED]))


def _cuts(outline: Outline) -> Iterator[_Cut]:
    """Each pair of cut points that leaves something out, and a gesture between them."""
    end = len(outline.rows) - 1
    heights = outline.heights
    flat = np.ptp(outline.points[:, 2]) < 1e-3
    for first, last in product(*outline.cut_points()):
        if last - first < 2 or (first, last) == (0, end):
            continue
        cut = _measured(outline, first, last)
        unexplained = _unexplained(outline, 0, first, cut.bottom)
        unexplained += _unexplained(outline, end, last, cut.bottom)
        unexplained /= cut.length
        lift = cut.bottom - min(heights[0], heights[end])
        least = max(MIN_LIFT, FLAT_LIFT * cut.size) if flat else MIN_LIFT
        lifted = least <= lift <= MAX_LIFT and unexplained < 0.1
        winds = cut.length > MIN_WINDING * cut.size
        if cut.size >= MIN_SPAN and (lifted or (winds and unexplained < MAX_UNEXPLAINED)):
            lowness = max(1 - (lift if lifted else MIN_LIFT) / SURE_LIFT, 0.0)
            penalty = CUT_PENALTY + UNEXPLAINED_PENALTY * unexplained
            penalty += lowness * (1.0 if winds else LINE_FACTOR)
            yield cut._replace(penalty=penalty, lifted=lifted)


def _measured(outline: Outline, first: int, last: int) -> _Cut:
    size = span(outline.points[first : last + 1])
    length = outline.along[last] - outline.along[first]
    return _Cut(first, last, size, length, min(outline.heights[first : last + 1]))


def _unexplained(outline: Outline, rest: int, point: int, bottom: float) -> float:
    """The metres from rest to a cut point that rising to the gesture's `bottom` does not explain.

    They count double if the hand did not rise at all.
    """
    length = abs(outline.along[point] - outline.along[rest])
    chord = row_distance(outline.points, rest, point)
    lift = bottom - outline.heights[rest]
    if lift > 0 and chord < MAX_LIFT:
        length = max(length - min(PATH_PER_CHORD * chord, PATH_PER_LIFT * lift), 0.0)
    return length if outline.heights[point] - outline.heights[rest] > 0.3 * chord else 2 * length


def _keeps_every_stroke(cut: _Cut, outline: Outline, whole: Trace) -> bool:
    """Whether its run-up lies within the first stroke, and its return within the last."""
    first, last = outline.rows[cut.first], outline.rows[cut.last]
    before = cut.first > 0 and whole.starts[1 : first + 3].any()
    return not (before or (last < len(whole.starts) - 1 and whole.starts[last - 1 :].any()))


def _with_penalties(cuts: list[_Cut], outline: Outline) -> Iterator[tuple[float, float, _Cut]]:
    """Each cut's penalties as a template and as a try, given the others. The first is the whole."""
    shortest = MIN_LENGTH * outline.points.shape[1] / 3
    shapes = [
        cut for cut in cuts if cut.lifted and cut.length > max(MIN_WINDING * cut.size, shortest)
    ]
    shape = min(shapes, key=lambda cut: cut.size, default=None)
    rest = min(outline.heights[0], outline.heights[-1])
    halfway_up = (rest + shape.bottom) / 2 if shape else -math.inf
    longest = max((c.length for c in cuts if c.lifted and c.bottom > halfway_up), default=0.0)
    for cut in cuts:
        penalty = as_template = cut.penalty
        if shape and cut.bottom < halfway_up:
            # A lift that is left in shrinks the shape on top of it, and all such takes look alike.
            shrinking = max(cut.size / shape.size / 1.3, 1.0) ** 2
            penalty, as_template = penalty * min(shrinking, KEPT_LIFT_PENALTY), penalty * shrinking
        elif cut.length < longest:  # the bowl of an R is not a circle
            penalty = as_template = penalty + 1 - cut.length / longest
        yield as_template if cut.lifted or cut is cuts[0] else math.inf, penalty, cut


def _with_even_swings(found: list[Segment]) -> Iterator[Segment]:
    for segment in found:
        part = segment.trace
        if segment.is_doubtful or part.starts[1:].any():
            continue
        if (points := even_out_swings(part.points)) is None:
            continue
        even = Trace(points, np.arange(len(points)) == 0, part.left_only)
        penalty = max(segment.penalty, CUT_PENALTY)
        yield Segment(even, segment.rows, penalty, max(segment.template_penalty, CUT_PENALTY))
