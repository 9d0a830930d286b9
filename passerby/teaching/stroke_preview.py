"""Takes as lines on a panel: a small still one, or one replayed in 3D over a floor."""

import math

import numpy as np

from gestures.gesture import Gesture
from gestures.preprocessing import cleaned, span, trace
from gestures.segmentation import segments
from gestures.templates import Stroke, Take
from passerby.ui.polylines import Polylines, joined, line
from passerby.ui.shapes import BLUE, GOLD, WHITE, Box, Rgba
from passerby_base.arrays import Floats

PITCH = math.radians(18)
SWAY = math.radians(32)
SWAY_SECONDS = 7.0
PAUSE = 0.7
"""Seconds between replays."""
INKS = {"right": GOLD, "left": BLUE}
FLOOR: Rgba = (120, 136, 158, 110)
SHADOW: Rgba = (6, 9, 14, 255)
LEAST_SIZE = 0.3
"""Metres that a stroke under way is scaled as, so its first twitch does not fill the canvas."""
MOST_POINTS = 200


class StrokePreview:
    """A take within a cube of side 1, about the origin."""

    def __init__(self, take: Take, least_size: float = 1e-9) -> None:
        hands = [(*_thinned(stroke), side) for side in INKS for stroke in getattr(take, side)]
        hands = [hand for hand in hands if len(hand[0])]
        every = np.vstack([points for points, _, _ in hands])
        low, high = every.min(axis=0), every.max(axis=0)
        size = max((high - low).max(), least_size)
        middle = (low + high) / 2
        self.strokes = [((points - middle) / size, times, side) for points, times, side in hands]
        self.seconds = max(times[-1] for _, times, _ in self.strokes)
        self.width, self.height, self.depth = (high - low) / size

    def still(self, box: Box, width: float) -> Polylines:
        """A still view: from the front, or from the side as far as it takes to show a push."""
        turn = math.radians(60) if self.depth > 1.5 * max(self.width, self.height) else 0.0
        parts = []
        for points, _, side in self.strokes:
            flat = _projected(points, box, 0.8, turn, 0.0) * (1, 1, 0)
            parts += [line(flat, INKS[side], width), line(flat[:1], WHITE, 2.2 * width)]
        return joined(parts)

    def replayed(self, box: Box, time: float) -> Polylines:
        """One moment of a looping replay, seen by a camera that sways."""
        turn = SWAY * math.sin(math.tau * time / SWAY_SECONDS)
        now = time % (self.seconds + PAUSE)

        def placed(points: Floats) -> Floats:
            return _projected(points + (0, 0.1, 0), box, 0.6, turn, PITCH)

        floor = -0.58
        reach = 0.56
        ticks = np.linspace(-reach, reach, 5)
        across = np.array([[(x, floor, z) for x in (-reach, reach)] for z in ticks])
        ends = placed(np.vstack([across, across[..., ::-1]]))
        parts = [Polylines.of(ends[:, 0], ends[:, 1], FLOOR, 1.2)]
        for points, times, side in self.strokes:
            ink = INKS[side]
            whole = placed(points)
            ground = placed(points * (1, 0, 1) + (0, floor, 0))
            dim = (ink[0] // 3 + 16, ink[1] // 3 + 20, ink[2] // 3 + 26, 255)
            parts += [line(ground, SHADOW, 4), line(whole, dim, 3)]
            if drawn := int(np.searchsorted(times, now, "right")):
                hand = whole[drawn - 1 : drawn]
                parts += [
                    line(np.vstack([hand, ground[drawn - 1]]), FLOOR, 1.2),
                    line(whole[:drawn], ink, 4.5),
                    line(hand, WHITE, 12),
                ]
        return joined(parts)


def trimmed(take: Take) -> Take:
    """The part of a take that is likeliest to be the gesture, less its run-up and its return."""
    whole = trace(take.gesture())
    points, starts, left_only = segments(whole)[0].trace
    if len(points) == len(whole.points):
        return take
    strokes = np.split(points, np.flatnonzero(starts)[1:])
    hands = [
        tuple(Stroke.of(stroke[:, axis : axis + 3]) for stroke in strokes)
        for axis in range(0, points.shape[1], 3)
    ]
    return Take(left=hands[0]) if left_only else Take(*hands)


def _thinned(stroke: Stroke) -> tuple[Floats, Floats]:
    """A stroke's points and times, thinned, less the far glitches that would dwarf it."""
    [points] = Gesture([stroke.points]).right
    rows = np.empty(0, int)
    for clean in cleaned([points]):
        low, high = clean.min(axis=0), clean.max(axis=0)
        room = span(clean) / 4
        rows = np.flatnonzero(((points >= low - room) & (points <= high + room)).all(axis=1))
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_POINTS)).round().astype(int)]
    times = np.array(stroke.times) if stroke.times else np.linspace(0, 1, len(points))
    return points[rows], times[rows]


def _projected(points: Floats, box: Box, share: float, turn: float, pitch: float) -> Floats:
    """Points turned and pitched, in a panel's coordinates, standing out of a box's middle."""
    cos, sin = math.cos(turn), math.sin(turn)
    level, raised = math.cos(pitch), math.sin(pitch)
    turned = points @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    tipped = turned @ np.array([[1, 0, 0], [0, level, raised], [0, -raised, level]])
    size = share * min(box.width, box.height)
    middle = box.left + box.width / 2, box.top + box.height / 2, 0.5 * size
    return middle + size * tipped * (1, -1, 1)
