"""Seams: the frames that lead from a clip's end back to its start, so that it can repeat."""

import numpy as np

from npc.body.imported_clip import ImportedClip
from passerby_base.arrays import Floats
from passerby_base.vectors import unit

SLOWEST = 1.2
"""Radians a second at which the bone with furthest to go crosses a seam, at least."""
LONGEST = 1.0
"""Seconds. A seam that took longer would be seen as a movement of its own."""
LEVER = 0.4
"""Metres of the hips' shift that count as a radian: about a thigh's length."""
CLOSED_WITHIN = 0.005
"""Radians between a clip's ends within which it was made as a cycle, and needs no seam."""


def seam_intervals(clip: ImportedClip) -> int:
    """How many intervals between frames it takes to get back to the start, at the clip's pace."""
    gap = _distance(clip, -1, 0)
    if gap < CLOSED_WITHIN:
        return 0
    interval = clip.seconds / (len(clip.shifts) - 1)
    pace = max((_distance(clip, 0, 1) + _distance(clip, -2, -1)) / 2, SLOWEST * interval)
    return max(round(min(gap / pace, LONGEST / interval)), 1)


def with_seam(rotations: Floats, shifts: Floats, intervals: int) -> tuple[Floats, Floats]:
    """Frames along the second axis, with so many more, of which the last equals the first."""
    if not intervals:
        return rotations, shifts
    ends = rotations[:, [-2, -1, 0, 1]]
    for k in range(1, 4):  # of a rotation's two quaternions, the one nearer the frame before
        ends[:, k] *= np.where(np.vecdot(ends[:, k], ends[:, k - 1]) < 0, -1, 1)[..., None]
    return (
        np.concatenate([rotations, unit(_hermite(ends, intervals))], axis=1),
        np.concatenate([shifts, _hermite(shifts[:, [-2, -1, 0, 1]], intervals)], axis=1),
    )


def _hermite(ends: Floats, intervals: int) -> Floats:
    """A cubic from the second of four frames to the third, at the speed of the pair at each end."""
    t = np.arange(1, intervals + 1) / intervals
    arrived = t * t * (3 - 2 * t)
    leaving = intervals * t * (1 - t) ** 2
    entering = intervals * t * t * (t - 1)
    weights = np.array([-leaving, 1 - arrived + leaving, arrived - entering, entering])
    curve: Floats = np.einsum("kt,gk...->gt...", weights, ends)
    return curve


def _distance(clip: ImportedClip, first: int, second: int) -> float:
    """The most that any bone differs between two frames, in radians."""
    a, b = unit(clip.rotations[[first, second]].astype(float))
    angle = 2 * np.arccos(min(np.abs(np.vecdot(a, b)).min(), 1.0))
    return float(max(angle, np.linalg.norm(clip.shifts[first] - clip.shifts[second]) / LEVER))
