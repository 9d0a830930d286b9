"""Generates the shipped templates from a model of an arm and the outlines of letters.

    uv run python -m gesture_templates.generate

No person performed these. Points are in metres: x right, y up, z toward the performer.
"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from gestures.templates import Stroke, Take, Template, write_template
from passerby_base.arrays import Floats
from passerby_base.vectors import arc_lengths

FOREARM = 0.36
RATE = 24
"""Points a second."""


def swing(swings: int, backwards: bool) -> Floats:
    """A cosine that goes from one end of -1..1 to the other, `swings` times."""
    phase = np.linspace(0, swings * np.pi, 8 * swings + 1)
    return np.cos(phase) * (-1 if backwards else 1)


def waves() -> Iterator[Floats]:
    """The forearm swings from side to side about the elbow, upright or leaning."""
    for swings, backwards in product((3, 4, 5, 6), (False, True)):
        arcs = ((0.0, 0.5), (0.35, 0.7), (0.7, 0.5), (-0.4, 0.5))
        for (lean, sweep), skipped in product(arcs, (0, 4) if swings > 4 else (0,)):
            angle = lean + sweep * swing(swings, backwards)[skipped:]  # from an end, or the middle
            yield FOREARM * np.column_stack([np.sin(angle), np.cos(angle), 0 * angle])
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


def dismissals() -> Iterator[Floats]:
    """The hand pushes away from the chest. A mouse cannot push, so it crosses out instead."""
    for rise, stays in product((0.0, 0.12), (True, False)):
        out = eased(1) if stays else np.append(eased(1), 1 - 0.3 * eased(1)[1:6])
        yield np.outer(out, (0.05, rise, -0.45))
    for flip in (1, -1):
        yield letter([(0, 1), (0.9 * flip, 0), (0.9 * flip, 1), (0, 0)], 0.0)
        yield letter([(0, 0), (0.9 * flip, 1), (0.9 * flip, 0), (0, 1)], 0.0)


def circles() -> Iterator[Floats]:
    """Circles either way round, and begun anywhere."""
    for direction, start in product((1, -1), np.arange(8) * np.pi / 4):
        turn = np.pi / 2 + start + direction * np.linspace(0, 2 * np.pi, 33)
        yield 0.17 * np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])


def shrugs() -> Iterator[Floats]:
    """The right hand's part: the forearm swings outward and a little up, and perhaps back."""
    for swings, (rise, forward) in product((1, 2), ((0, 0), (0.3, 0), (0.65, 0), (0.4, 0.6))):
        out = eased(swings)
        yield 0.22 * np.column_stack([out, rise * out**2, -forward * np.sin(out * np.pi / 2)])


def cheers() -> Iterator[Floats]:
    """The right hand's part: the fist is thrown up, once or several times."""
    for swings, spread in product((1, 2, 3, 4, 5), (0.0, 0.4)):
        yield 0.5 * np.outer(eased(swings), (spread, 1, 0))
    for swings, bow in product((1, 2), ((0.25, 0, 0), (0, 0, -0.25))):  # from hanging arms
        yield np.outer(eased(swings), (0, 1, 0)) + np.outer(np.sin(np.pi * eased(swings)), bow)


def eased(swings: int) -> Floats:
    """A curve that eases from 0 to 1, and so on to and fro."""
    return (1 + swing(swings, backwards=True)) / 2


def letter_vs() -> Iterator[Floats]:
    for width, lean, rise in ((0.7, 0, 1), (1.1, 0, 1), (1.6, 0, 1), (1.0, 0.2, 1.15)):
        outline = [(-width / 2, 1), (0, 0), (width / 2, rise)]
        yield letter(outline, lean)
        yield letter(outline[::-1], lean)


def letter_rs() -> Iterator[Floats]:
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
    along = arc_lengths(corners)
    at = np.linspace(0, along[-1], int(12 * along[-1]) | 1)
    x, y = (np.interp(at, along, axis) for axis in corners.T)
    return 0.35 * np.column_stack([x + lean * y, y, 0 * x])


def one_hand(points: Floats) -> Take:
    return Take(right=(timed(points - points.mean(axis=0)),))


def both_hands(points: Floats) -> Take:
    right = points + (0.15, 0, 0)
    return Take(right=(timed(right),), left=(timed(right * (-1, 1, 1)),))


def timed(points: Floats) -> Stroke:
    return Stroke.of(points.round(3), np.arange(len(points)) / RATE)


def templates() -> list[Template]:
    kinds = (
        ("wave", map(one_hand, waves()), True),
        ("come_here", map(one_hand, beckons()), True),
        ("go_away", map(one_hand, dismissals()), True),
        ("v", map(one_hand, letter_vs()), False),
        ("r", map(one_hand, letter_rs()), False),
        ("circle", map(one_hand, circles()), True),
        ("shrug", map(both_hands, shrugs()), True),
        ("cheer", map(both_hands, cheers()), True),
    )
    return [
        Template(name=name, source="generated", mirror=mirror, takes=tuple(takes))
        for name, takes, mirror in kinds
    ]


if __name__ == "__main__":
    for template in templates():
        file = Path(__file__).with_name(f"{template.name}.json")
        file.write_text(write_template(template), encoding="utf-8", newline="\n")
