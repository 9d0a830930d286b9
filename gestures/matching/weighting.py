"""What weighs on $P's distance from a template, so that one threshold suits all.

Penalties multiply a squared distance, and are under 1 where they give leeway. Gaps are in gesture
sizes, and their squares are added.
"""

import math

import numpy as np

from gestures.matching.candidates import Candidate
from gestures.matching.cloud import Clouds
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import njit

YAW_PENALTY = 1.2
UNDIRECTED_PENALTY = 1.6
"""Both kinds of match have more freedom, so come out nearer."""
TWO_HANDS_PENALTY = 0.56
"""Two hands stray further from a template than one, and are seldom like it by chance."""
MANY_TAKES, MANY_TAKES_PENALTIES = (8, 16), (1.0, 1.3)
"""A few takes must stand for ways of making a gesture that they do not show. Many need not, and
would let in ever more stray motion."""
WINDINGS, WINDING_LEEWAYS = (0.97, 1.01, 2.0, 3.3, 6.0), (1.3, 0.92, 1.0, 1.07, 1.16)
"""What a template's gaps are divided by. One that winds is harder to repeat, and harder to make by
accident. A straight line has only its direction, which may be 25 degrees out."""
USUAL_WINDING = 2.0
DEPTH_LEEWAY = 0.8
"""The further leeway for a template that is as deep as it is long, for the same reasons."""
SWINGING_BREADTH, SWINGING_WINDING, RAISED_SWINGS_PENALTY = 0.23, 1.7, 0.6
"""A narrow template that winds goes to and fro. Arms do that in walking, but once a hand has been
raised to do it, it is meant, however sloppy."""

DOUBT_GAP = 0.14
"""For leaving out what is unlike a run-up. However neat the c inside an e, it is not a c."""
FREE_WINDING, WINDING_GAP = 0.1, 0.55
"""The log of a ratio of windings that is free, and the gap for each unit more. Clouds alone hardly
tell two swings from three."""
MAX_WINDING = 3.3
"""More counts as this, since nobody counts their swings beyond the third."""

CUT, WINDING, PENALTY, LIFTED, DOUBT = range(5)
"""The columns of terms: the segment's penalty, its log winding and any further penalty; whether a
tried one was lifted to, or a template's penalty against one that was; and a tried one's doubt."""


def tried_terms(parts: list[Candidate], yaws: list[Floats]) -> Floats:
    """A row of terms for each yaw of each part."""
    rows = []
    for part, turns in zip(parts, yaws, strict=True):
        segment, winding = part.segment, _log_winding(part)
        for penalty in [1.0] + [YAW_PENALTY] * (len(turns) - 1):
            rows.append((segment.penalty, winding, penalty, segment.lifted, segment.doubt))
    return np.array(rows)


def template_terms(
    parts: list[Candidate], clouds: Clouds, takes: Ints, directed: bool, classic: bool
) -> Floats:
    """A row of terms for each template. `takes` is how many its gesture has."""
    width = parts[0].path.shape[1]
    length, breadth, depth = np.linalg.svd(clouds[:, :width], compute_uv=False).T[:3]
    windings = np.array([part.winding if directed else USUAL_WINDING for part in parts])
    leeway = np.interp(windings, WINDINGS, WINDING_LEEWAYS) * (1 + DEPTH_LEEWAY * depth / length)
    penalties = np.interp(takes, MANY_TAKES, MANY_TAKES_PENALTIES) / leeway**2
    penalties *= 1.0 if directed else UNDIRECTED_PENALTY
    penalties *= TWO_HANDS_PENALTY if width == 6 else 1.0
    swings = (breadth < SWINGING_BREADTH * length) & (windings > SWINGING_WINDING)
    return np.column_stack(
        [
            [part.segment.template_penalty for part in parts],
            list(map(_log_winding, parts)),
            np.ones(len(parts)) if classic else penalties,
            np.where(swings, RAISED_SWINGS_PENALTY, 1.0),
        ]
    )


def _log_winding(part: Candidate) -> float:
    return math.log(min(part.winding, MAX_WINDING))


@njit(cache=True)
def weigh(tried: Floats, templates: Floats, directed: bool) -> tuple[Floats, Floats]:
    """(cloud, template): the product of each pair's penalties, and the sum of its squared gaps.

    Strokes that may come in any order have no one length, so winding counts only if `directed`.
    """
    factors = np.empty((len(tried), len(templates)))
    squares = np.empty((len(tried), len(templates)))
    for c in range(len(tried)):
        for t in range(len(templates)):
            factor = max(tried[c, CUT], templates[t, CUT]) * tried[c, PENALTY]
            factor *= templates[t, PENALTY] * (templates[t, LIFTED] if tried[c, LIFTED] else 1.0)
            unlike = abs(tried[c, WINDING] - templates[t, WINDING]) if directed else 0.0
            factors[c, t] = factor
            squares[c, t] = (WINDING_GAP * max(unlike - FREE_WINDING, 0.0)) ** 2
            squares[c, t] += (DOUBT_GAP * tried[c, DOUBT]) ** 2
    return factors, squares
