"""Takes as lines on a panel: a small still one, or one replayed in 3D over a floor."""

import math
from typing import NamedTuple

import numpy as np

from gestures.gesture import Gesture
from gestures.preprocessing import cleaned, span, trace
from gestures.segmentation import segments
from gestures.templates import Stroke, Take, Template
from gestures.tracks import SIDES, Track
from passerby.teaching.figures import fingertip_path, hand_lines, head_lines, nose_path
from passerby.ui.polylines import Polylines, joined, line
from passerby.ui.shapes import BLUE, GOLD, WHITE, Box, Rgba
from passerby_base.arrays import Floats

PITCH = math.radians(18)
SWAY = math.radians(32)
SWAY_SECONDS = 7.0
PAUSE = 0.7
"""Seconds between replays."""
INKS = {"right": GOLD, "left": BLUE, "head": GOLD}
FIGURE: Rgba = (150, 162, 178, 255)
FLOOR: Rgba = (120, 136, 158, 110)
SHADOW: Rgba = (6, 9, 14, 255)
LEAST_SIZE = 0.3
"""Metres that a stroke under way is scaled as, so its first twitch does not fill the canvas."""
MOST_POINTS = 200


class Part(NamedTuple):
    """One stroke of a hand, or the head's move."""

    name: str
    """One of "right", "left" and "head"."""
    path: Floats
    times: Floats
    track: Track | None
    """What a figure is drawn from, with a row for each point, if the rotations are known."""

    def figure(self, row: int | None = None) -> list[Floats]:
        """The lines of the hand or head at a point, or else where it is most open and turned."""
        if self.track is None:
            return []
        if row is None:
            turns = np.abs(self.track.axes - self.track.axes[0]).sum(axis=(1, 2))
            row = int((turns - np.nansum(self.track.curls, axis=1)).argmax())
        if self.name == "head":
            return head_lines(self.track, row)
        return hand_lines(self.track, row, self.name)


class StrokePreview:
    """A take within a cube of side 1, about the origin, as a take of the template `like`.

    A `thumbnail` leaves out the run-up and the return, and the hand unless that counts.
    """

    def __init__(
        self, take: Take, like: Template, least_size: float = 1e-9, *, thumbnail: bool = False
    ) -> None:
        hand_counts = like.kind == "pose" or like.palm or like.fingers
        if like.kind == "head" and take.head:
            head = Track.of(take.head)
            parts = [Part("head", nose_path(head), head.times, head)]
        else:
            take = trimmed(take) if thumbnail and not hand_counts else take
            strokes = [(side, stroke) for side in SIDES for stroke in getattr(take, side)]
            parts = [_thinned(side, stroke, hand_counts) for side, stroke in strokes]
        if thumbnail and like.kind == "stroke" and not hand_counts:
            parts = [part._replace(track=None) for part in parts]
        self.parts = [part for part in parts if len(part.path)]
        self.has_paths = like.kind != "pose"
        every = np.vstack([points for part in self.parts for points in _extent(part)])
        low, high = every.min(axis=0), every.max(axis=0)
        self._size = max((high - low).max(), least_size)
        self._middle = (low + high) / 2
        self.seconds = max(part.times[-1] for part in self.parts)
        width, height, depth = high - low
        self.is_deep = depth > 1.2 * width and depth > 0.6 * height
        """Whether it shows better from the side, as a push does."""

    def fitted(self, points: Floats) -> Floats:
        return (points - self._middle) / self._size

    def still(self, box: Box, width: float) -> Polylines:
        """A still view: from the front, or from the side as far as it takes to show a push."""
        turn = math.radians(60) if self.is_deep else 0.0

        def flat(points: Floats) -> Floats:
            return _projected(self.fitted(points), box, 0.8, turn, 0.0) * (1, 1, 0)

        lines = []
        for part in self.parts:
            ink = INKS[part.name]
            figure = FIGURE if self.has_paths else ink
            lines += [line(flat(points), figure, 0.7 * width) for points in part.figure()]
            if self.has_paths:
                path = flat(part.path)
                lines += [line(path, ink, width), line(path[:1], WHITE, 2.2 * width)]
        return joined(lines)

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
        for part in self.parts:
            ink = INKS[part.name]
            points = self.fitted(part.path)
            whole = placed(points)
            ground = placed(points * (1, 0, 1) + (0, floor, 0))
            dim = (ink[0] // 3 + 16, ink[1] // 3 + 20, ink[2] // 3 + 26, 255)
            drawn = int(np.searchsorted(part.times, now, "right"))
            if self.has_paths:
                parts += [line(ground, SHADOW, 4), line(whole, dim, 3)]
            if drawn and self.has_paths:
                hand = whole[drawn - 1 : drawn]
                parts += [
                    line(np.vstack([hand, ground[drawn - 1]]), FLOOR, 1.2),
                    line(whole[:drawn], ink, 4.5),
                    line(hand, WHITE, 7 if part.track else 12),
                ]
            is_shown = drawn and (now <= part.times[-1] or part.times[-1] > self.seconds - 0.2)
            figure = part.figure(max(drawn - 1, 0)) if is_shown or not self.has_paths else []
            ink, width = (WHITE, 3) if self.has_paths else (ink, 7)
            parts += [line(placed(self.fitted(points)), ink, width) for points in figure]
        return joined(parts)


def _extent(part: Part) -> list[Floats]:
    """Points that bound a part: its path, and its figure at a few moments."""
    rows = np.unique(np.linspace(0, len(part.path) - 1, 6).round().astype(int))
    return [part.path, *(points for row in rows for points in part.figure(row))]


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
    return Take(left=hands[0]) if left_only else Take(hands[0], hands[1] if hands[1:] else ())


def _thinned(side: str, stroke: Stroke, of_fingertips: bool) -> Part:
    """A stroke, thinned, less the far glitches that would dwarf it."""
    [points] = Gesture([stroke.points]).right
    rows = np.empty(0, int)
    for clean in cleaned([points]):
        low, high = clean.min(axis=0), clean.max(axis=0)
        room = max(span(clean) / 4, 0.01)
        rows = np.flatnonzero(((points >= low - room) & (points <= high + room)).all(axis=1))
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_POINTS)).round().astype(int)]
    times = np.array(stroke.times) if stroke.times else np.linspace(0, 1, len(points))
    if not stroke.rotations:
        return Part(side, points[rows], times[rows], None)
    track = Track._make(values[rows] for values in Track.of(stroke))
    return Part(
        side, fingertip_path(track, side) if of_fingertips else track.points, times[rows], track
    )


def _projected(points: Floats, box: Box, share: float, turn: float, pitch: float) -> Floats:
    """Points turned and pitched, in a panel's coordinates, standing out of a box's middle."""
    cos, sin = math.cos(turn), math.sin(turn)
    level, raised = math.cos(pitch), math.sin(pitch)
    turned = points @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    tipped = turned @ np.array([[1, 0, 0], [0, level, raised], [0, -raised, level]])
    size = share * min(box.width, box.height)
    middle = box.left + box.width / 2, box.top + box.height / 2, 0.5 * size
    return middle + size * tipped * (1, -1, 1)
