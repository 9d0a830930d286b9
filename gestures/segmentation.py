"""Segmentation: where in a stroke the gesture may lie, between its run-up and its return.

People press the button with the hand at rest, lift it, make the gesture and let it fall. Nothing
marks the cut points for sure, so several segments are proposed, each with a penalty for how
unlikely it is, and the templates decide among them. A penalty multiplies a squared distance.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gestures.cut_points import Outline, lowest, outline_of
from gestures.preprocessing import Trace, is_flat, row_distance, span
from gestures.swings import even_out_swings
from passerby_base.arrays import Bools, Floats
from passerby_base.jit import jitable, njit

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
STEEP, STEEP_DOUBT = 0.65, 0.25
"""The sine of a slope, and the doubt in leaving out steeper ways up to the gesture's ends."""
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
    lifted: bool = False
    """Whether it leaves out nothing but a clear lifting and lowering."""
    doubt: float = 0.0
    """From 0 to 1: how little what it leaves out is like a run-up or a return."""

    @property
    def is_doubtful(self) -> bool:
        return self.template_penalty == math.inf


class _Cut(NamedTuple):
    """The first and last points of a trace that are kept, and their measures in metres."""

    first: int
    last: int
    size: float
    length: float
    bottom: float
    penalty: float
    doubt: float
    lifted: bool


def segments(whole: Trace) -> list[Segment]:
    """The parts of a trace that may be the gesture, the likeliest first. The whole is one."""
    cuts = _cuts(whole.points, whole.starts)
    found = []
    quota = {True: MAX_LIFTED, False: MAX_DOUBTFUL}
    for template_penalty, penalty, cut in sorted(_with_penalties(cuts, whole)):
        quota[cut.lifted] -= cut is not cuts[0]
        if cut is cuts[0] or quota[cut.lifted] >= 0:
            rows = slice(cut.first, cut.last + 1)
            starts = whole.starts[rows].copy()
            starts[0] = True
            part = Trace(whole.points[rows], starts, whole.left_only)
            found.append(Segment(part, rows, penalty, template_penalty, cut.lifted, cut.doubt))
    return found + list(_with_even_swings(found[:MAX_EVENED]))


@njit(cache=True)
def _cuts(points: Floats, starts: Bools) -> list[_Cut]:
    """The whole, and then each pair of cut points that leaves something out and a gesture in."""
    outline = outline_of(points)
    end = len(outline.rows) - 1
    flat = is_flat(points)
    size, bottom = span(outline.points), lowest(outline.heights, 0, end)
    cuts = [_Cut(0, len(points) - 1, size, outline.along[end], bottom, 1.0, 0.0, False)]
    for first in range(end):
        for last in range(first + 2, end + 1 if outline.firsts[first] else 0):
            if outline.lasts[last] and last - first < end:
                cut = _cut(outline, first, last, flat)
                if cut.penalty < math.inf and _keeps_every_stroke(cut, starts):
                    cuts.append(cut)
    return cuts


@jitable
def _cut(outline: Outline, first: int, last: int, flat: bool) -> _Cut:
    """The cut between two points of an outline. If it keeps no gesture, its penalty is infinite."""
    end = len(outline.rows) - 1
    size = span(outline.points[first : last + 1])
    length = outline.along[last] - outline.along[first]
    bottom = lowest(outline.heights, first, last)
    unexplained = _unexplained(outline, 0, first, bottom) + _unexplained(outline, end, last, bottom)
    unexplained /= length
    lift = bottom - min(outline.heights[0], outline.heights[end])
    least = max(MIN_LIFT, FLAT_LIFT * size) if flat else MIN_LIFT
    raised = least <= lift <= MAX_LIFT
    lifted = raised and unexplained < 0.1
    winds = length > MIN_WINDING * size
    penalty = math.inf
    if size >= MIN_SPAN and (lifted or (winds and unexplained < MAX_UNEXPLAINED)):
        lowness = max(1 - (lift if lifted else MIN_LIFT) / SURE_LIFT, 0.0)
        penalty = CUT_PENALTY + UNEXPLAINED_PENALTY * unexplained
        penalty += lowness * (1.0 if winds else LINE_FACTOR)
    steepness = min(_steepness(outline, 0, first), _steepness(outline, end, last))
    doubt = 0.0 if raised else STEEP_DOUBT if steepness > STEEP else 1.0
    rows = outline.rows
    return _Cut(rows[first], rows[last], size, length, bottom, penalty, doubt, lifted)


@jitable
def _unexplained(outline: Outline, rest: int, point: int, bottom: float) -> float:
    """The metres from rest to a cut point that rising to the gesture's `bottom` does not explain.

    They count double if the hand did not rise at all.
    """
    length = abs(outline.along[point] - outline.along[rest])
    chord = row_distance(outline.points, rest, point)
    lift = bottom - outline.heights[rest]
    if lift > 0 and chord < MAX_LIFT:
        length = max(length - min(PATH_PER_CHORD * chord, PATH_PER_LIFT * lift), 0.0)
    return length if _steepness(outline, rest, point) > 0.3 else 2 * length


@jitable
def _steepness(outline: Outline, rest: int, point: int) -> float:
    """The sine of the slope from rest up to a cut point, or 1 if they are the same."""
    chord = row_distance(outline.points, rest, point)
    return float((outline.heights[point] - outline.heights[rest]) / chord) if chord else 1.0


@jitable
def _keeps_every_stroke(cut: _Cut, starts: Bools) -> bool:
    """Whether its run-up lies within the first stroke, and its return within the last."""
    for row in range(1, len(starts)):
        before = cut.first > 0 and row < cut.first + 3
        after = cut.last < len(starts) - 1 and row >= cut.last - 1
        if starts[row] and (before or after):
            return False
    return True


def _with_penalties(cuts: list[_Cut], whole: Trace) -> Iterator[tuple[float, float, _Cut]]:
    """Each cut's penalties as a template and as a try, given the others. The first is the whole."""
    shortest = MIN_LENGTH * whole.points.shape[1] / 3
    shapes = [
        cut for cut in cuts if cut.lifted and cut.length > max(MIN_WINDING * cut.size, shortest)
    ]
    shape = min(shapes, key=lambda cut: cut.size, default=None)
    rest = min(point[1] + point[-2] for point in (whole.points[0], whole.points[-1])) / 2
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
        if segment.is_doubtful or np.count_nonzero(part.starts) > 1:
            continue
        if not len(points := even_out_swings(part.points)):
            continue
        even = Trace(points, np.arange(len(points)) == 0, part.left_only)
        penalty = max(segment.penalty, CUT_PENALTY)
        template_penalty = max(segment.template_penalty, CUT_PENALTY)
        yield segment._replace(trace=even, penalty=penalty, template_penalty=template_penalty)
