"""Generates the shipped templates from a model of an arm and the outlines of letters.

    uv run python -m gesture_templates.generate

No person performed these. Points are in metres: x right, y up, z toward the performer.
"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from gestures.gesture import Floats
from gestures.templates import Stroke, Take, Template, write_template

FOREARM = 0.36
RATE = 24
"""Points a second."""


def swing(swings: int, backwards: bool) -> Floats:
    """From one end of -1..1 to the other, `swings` times."""
    phase = np.linspace(0, swings * np.pi, 8 * swings + 1)
    return np.cos(phase) * (-1 if backwards else 1)


def waves() -> Iterator[Floats]:
    """The forearm swings from side to side about the elbow, upright or leaning."""
    for swings, backwards in product((3, 4, 6, 8), (False, True)):
        for lean, turn in ((0.0, 0.0), (0.55, 0.0), (-0.4, 0.0), (0.25, 0.7), (0.25, -0.7)):
            angle = lean + 0.45 * swing(swings, backwards)
            across, up = FOREARM * np.sin(angle), FOREARM * np.cos(angle)
            yield np.column_stack([across * np.cos(turn), up, across * np.sin(turn)])
    yield from zigzags(0)


def zigzags(axis: int) -> Iterator[Floats]:
    """A mouse that goes to and fro along one axis tends to creep along the other."""
    for backwards, creep in product((False, True), (-0.5, 0.5)):
        points = np.zeros((41, 3))
        points[:, axis], points[:, 1 - axis] = swing(5, backwards), np.linspace(-creep, creep, 41)
        yield 0.15 * points


def beckons() -> Iterator[Floats]:
    """The forearm folds toward the chest and out again. Drawn flat, that is up and down."""
    for swings, backwards in product((3, 4, 6), (False, True)):
        for raised, depth in ((0.45, 1.0), (0.75, 1.0), (1.05, 1.0), (0.4, 0.0)):
            angle = raised + 0.5 * swing(swings, backwards)
            yield FOREARM * np.column_stack([0 * angle, np.sin(angle), -depth * np.cos(angle)])
    yield from zigzags(1)


def vees() -> Iterator[Floats]:
    for width, lean, rise in ((0.7, 0, 1), (1.1, 0, 1), (1.6, 0, 1), (1.0, 0.2, 1.15)):
        outline = [(-width / 2, 1), (0, 0), (width / 2, rise)]
        yield letter(outline, lean)
        yield letter(outline[::-1], lean)


def ars() -> Iterator[Floats]:
    """A capital R in one stroke, begun at the foot of its stem or at the top."""
    for width, lean in ((0.5, 0.0), (0.75, 0.0), (0.6, 0.2)):
        turn = np.linspace(np.pi / 2, -np.pi / 2, 9)
        bowl = [(width * (0.3 + 0.65 * np.cos(t)), 0.75 + 0.25 * np.sin(t)) for t in turn]
        outline = [(0, 0), (0, 1), *bowl, (0.05, 0.5), (width, 0)]
        yield letter(outline, lean)
        yield letter([(0, 1), *outline], lean)


def letter(outline: list[tuple[float, float]], lean: float) -> Floats:
    """An outline of height 1, drawn 35 cm tall at an even speed."""
    corners = np.array(outline, float)
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1)))
    at = np.linspace(0, along[-1], int(12 * along[-1]) | 1)
    x, y = (np.interp(at, along, axis) for axis in corners.T)
    return 0.35 * np.column_stack([x + lean * y, y, 0 * x])


def take(points: Floats) -> Take:
    centred = (points - points.mean(axis=0)).round(3) + 0.0  # adding zero turns -0.0 into 0.0
    times = (np.arange(len(points)) / RATE).round(3)
    return Take(right=(Stroke(tuple(map(tuple, centred.tolist())), tuple(times.tolist())),))


def templates() -> list[Template]:
    kinds = (
        ("wave", waves, True),
        ("come_here", beckons, True),
        ("v", vees, False),
        ("r", ars, False),
    )
    return [
        Template(name=name, source="generated", mirror=mirror, takes=tuple(map(take, strokes())))
        for name, strokes, mirror in kinds
    ]


if __name__ == "__main__":
    for template in templates():
        file = Path(__file__).with_name(f"{template.name}.json")
        file.write_text(write_template(template), encoding="utf-8", newline="\n")
