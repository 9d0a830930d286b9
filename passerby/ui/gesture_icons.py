"""A small line drawing of a gesture, made from the first take of its template."""

import numpy as np

from gestures.hand import KNUCKLES, THUMB_TIP, WRIST, posed_joints
from gestures.templates import Stroke, Take, Template
from gestures.tracks import Track
from passerby_base.arrays import Floats
from passerby_base.vectors import arc_lengths, unit

Line = tuple[Floats, float]
"""(n, 2) points and a width, within a square from -1 to 1 whose y is up."""
FROM_BEHIND = np.array([[1.0, 0, 0], [0, 1, 0]])
FROM_THE_RIGHT = np.array([[0.0, 0, -1], [0, 1, 0]])
FROM_HIGHER = np.array([[0.0, 0, -1], [-0.7, 0.7, 0]])
"""From the right and above, for a hand that would be a sliver."""
EDGE_ON = 0.2
VIEWS = (FROM_BEHIND, FROM_THE_RIGHT)
PEN, FINGER = 0.12, 0.017
"""Widths: of a path in the square, and of a finger in metres."""
SPREAD = (0.14, 0.02, -0.1, -0.25)
MOST_POINTS = 40


def icon_of(template: Template) -> list[Line]:
    take = template.takes[0]
    if template.kind == "head" and take.head and take.head.rotations:
        return _head(take.head)
    side = "right" if take.right else "left"
    stroke = getattr(take, side)[0]
    if template.kind == "pose" and stroke.rotations:
        return _hand(stroke, side, -1)
    if (template.palm or template.hands_free) and stroke.rotations and take.hands != "both":
        return _moving_hand(stroke, side)
    return _paths(take)


def _paths(take: Take) -> list[Line]:
    """Each stroke, with an arrowhead at its end."""
    strokes = [np.array(stroke.points) for stroke in take.right + take.left]
    view = _best_view(np.vstack(strokes))
    paths, _ = _fitted([_thinned(points) @ view.T for points in strokes], 0.8)
    return [line for path in paths for line in ((path, PEN), _arrowhead(path))]


def _moving_hand(stroke: Stroke, side: str) -> list[Line]:
    """The hand halfway through, beside an arrow along the way that it mostly goes."""
    middle = len(stroke.points) // 2
    tips = np.array([_joints(stroke, side, k)[KNUCKLES[1] + 3] for k in range(len(stroke.points))])
    tips += stroke.points
    view = _best_view(tips)
    path = tips @ view.T
    across = np.ptp(path[:, 0]) >= np.ptp(path[:, 1])
    along = path[:, 0 if across else 1]
    reach = np.array([-0.6, 0.6]) * (1 if along[-1] >= along[0] else -1)
    arrow = np.column_stack([reach, [0.92, 0.92]] if across else [[0.92, 0.92], reach])
    heads = [_arrowhead(arrow)]
    if np.abs(np.diff(along)).sum() > 1.8 * np.ptp(along):  # it goes to and fro
        heads.append(_arrowhead(arrow[::-1]))
    aside = (0.0, -0.22) if across else (-0.22, 0.0)
    hand = [(0.8 * points + aside, 0.8 * width) for points, width in _hand(stroke, side, middle)]
    return [*hand, (arrow, PEN), *heads]


def _hand(stroke: Stroke, side: str, row: int) -> list[Line]:
    joints = _joints(stroke, side, row)
    flat = joints @ _best_view(joints).T
    thickness, length = np.linalg.eigvalsh(np.cov(flat.T))
    joints = joints @ FROM_HIGHER.T if thickness < EDGE_ON**2 * length else flat
    thumb = joints[WRIST : THUMB_TIP + 1]
    fingers = [joints[[WRIST, *range(knuckle - 1, knuckle + 4)]] for knuckle in KNUCKLES]
    palm = [np.linspace(joints[WRIST], knuckle, 4)[1:] for knuckle in joints[list(KNUCKLES)]]
    lines, scale = _fitted([thumb, *fingers, *palm], 0.9)
    widths = [1.4 * FINGER] + [FINGER] * 4 + [1.7 * FINGER] * len(palm)
    return [(line, scale * width) for line, width in zip(lines, widths, strict=True)]


def _joints(stroke: Stroke, side: str, row: int) -> Floats:
    curls = np.array(stroke.curls[row] if stroke.curls else (0, 0, 0, 0, 0), float)
    if np.isnan(curls[0]):
        curls[0] = curls[2]
    rotation = Track.of(stroke).axes[row]
    joints = posed_joints(curls.tolist(), side)
    # So small, straight fingers run together unless they are spread, and a thumb looks like one.
    for knuckle, spread in zip(KNUCKLES, SPREAD, strict=True):
        finger = joints[knuckle : knuckle + 4]
        finger[:, 2] += spread * (finger[:, 0] - finger[0, 0]).clip(0)
    joints[THUMB_TIP] = joints[THUMB_TIP - 1 : THUMB_TIP + 1].mean(axis=0)
    return joints @ rotation.T


def _head(stroke: Stroke) -> list[Line]:
    """A face, between arrows for the way that it mostly turns."""
    noses = Track.of(stroke).along.T
    shakes = np.ptp(noses[0]) > np.ptp(noses[1])
    turn = np.linspace(0, 2 * np.pi, 25)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    eyes = [(np.array([[x, 0.14]]), 0.17) for x in (-0.2, 0.2)]
    mouth = np.array([[-0.17, -0.22], [0.17, -0.22]]) if shakes else 0.3 * circle[15:22]
    way = np.array([[0.0, 0.0], [1.05, 0.0] if shakes else [0.0, 1.05]])
    return [(0.58 * circle, PEN), *eyes, (mouth, 0.1), _arrowhead(way), _arrowhead(-way)]


def _best_view(points: Floats) -> Floats:
    """The view in which the points spread most, or the performer's own if that is nearly so."""
    behind, beside = (np.linalg.norm((points @ view.T).std(axis=0)) for view in VIEWS)
    return FROM_THE_RIGHT if beside > 1.1 * behind else FROM_BEHIND


def _fitted(lines: list[Floats], half: float) -> tuple[list[Floats], float]:
    """The lines, centred and scaled to reach `half` from the middle, and that scale."""
    points = np.vstack(lines)
    scale = 2 * half / max(np.ptp(points, axis=0).max(), 1e-9)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return [scale * (line - middle) for line in lines], scale


def _thinned(points: Floats) -> Floats:
    return points[np.unique(np.linspace(0, len(points) - 1, MOST_POINTS).round().astype(int))]


def _arrowhead(path: Floats) -> Line:
    lengths = arc_lengths(path)
    behind = [np.interp(lengths[-1] - 0.2, lengths, axis) for axis in path.T]
    x, y = 0.24 * unit(path[-1] - behind)
    return path[-1] + np.array([[-x - y, x - y], [0, 0], [y - x, -x - y]]), PEN
