"""Generates the shipped templates from a model of an arm and the outlines of letters.

    uv run python -m gesture_templates.generate

No person performed these. Points are in metres from the eyes: x right, y up, z toward the
performer. A gesture's first take is its typical one, which avatars play.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from gesture_templates import poses
from gesture_templates.arm import RELAXED, Movement, both_hands, from_elbow, one_hand, pointing
from gestures.templates import Take, Template, write_template
from passerby_base.arrays import Floats
from passerby_base.vectors import arc_lengths

SWING_SECONDS = 0.3
SWINGS = (4, 3, 5, 6)
"""The recognizer cuts a longer movement to and fro down to six swings."""
LOW_ELBOW, RAISED_ELBOW = (0.2, -0.48, -0.1), (0.24, -0.38, -0.3)
BEFORE_THE_CHEST = (0.1, -0.25, -0.45)
PALM_OUT = pointing(90)
"""Upright, with the palm facing away. So is the hand that a mouse draws with."""


def swing(swings: int, backwards: bool = False, points: int = 8) -> Floats:
    """A cosine that goes from one end of -1..1 to the other, `swings` times."""
    phase = np.linspace(0, swings * np.pi, points * swings + 1)
    return np.cos(phase) * (-1 if backwards else 1)


def eased(swings: int, points: int = 8) -> Floats:
    """A curve that eases from 0 to 1, and so on to and fro."""
    return (1 + swing(swings, True, points)) / 2


def to_and_fro() -> Iterator[tuple[Floats, float]]:
    """Swings of each number and from either end, with their seconds. Only the first is fine."""
    for k, (swings, backwards) in enumerate(product(SWINGS, (True, False))):
        yield swing(swings, backwards, 4 if k else 8), swings * SWING_SECONDS


def forearm_waves() -> Iterator[Movement]:
    """The forearm swings from side to side about the elbow, upright or leaning."""
    for swings, backwards in product((*SWINGS, 2), (False, True)):
        arcs = ((0, 28), (20, 40), (40, 28), (-23, 28))
        for (lean, sweep), skipped in product(arcs, (0, 3) if swings > 4 else (0,)):
            swung = swing(swings, backwards, 6)[skipped:]  # from an end, or from the middle
            arm = pointing(90, lean=lean + sweep * swung)
            yield from_elbow(RAISED_ELBOW, arm, arm, swings * SWING_SECONDS)
    yield from zigzags(0)


def hand_waves() -> Iterator[Movement]:
    """The forearm stays up, and the hand rocks sideways, or flaps, or folds its fingers."""
    forearm = pointing(70)
    for swung, seconds in to_and_fro():
        for lean in (0, 30):
            yield from_elbow(RAISED_ELBOW, forearm, pointing(85, 0, lean + 30 * swung), seconds)
        for pitch, sweep in ((55, 35), (80, 25)):
            yield from_elbow(RAISED_ELBOW, forearm, pointing(pitch - sweep * swung), seconds)
        for pitch in (90, 70):
            yield from_elbow(RAISED_ELBOW, forearm, pointing(pitch), seconds, 0.4 + 0.35 * swung)


def beckons() -> Iterator[Movement]:
    """Palm up, the forearm, hand or fingers fold toward the chest. Palm down, they scoop."""
    level = pointing(15)
    for swung, seconds in to_and_fro():
        for pitch in (55, 30, 80):
            forearm, hand = pointing(pitch + 25 * swung), pointing(pitch + 5 + 38 * swung, 180)
            yield from_elbow(LOW_ELBOW, forearm, hand, seconds, RELAXED + 0.1 * (1 + swung))
        for pitch in (35, 70):
            yield from_elbow(LOW_ELBOW, level, pointing(pitch + 35 * swung, 180), seconds)
        for pitch in (10, 50):
            yield from_elbow(LOW_ELBOW, level, pointing(pitch, 180), seconds, 0.45 + 0.4 * swung)
        yield from_elbow(RAISED_ELBOW, level, pointing(-35 - 38 * swung), seconds)
        yield from_elbow(RAISED_ELBOW, level, pointing(0), seconds, 0.45 + 0.4 * swung)
    yield from zigzags(1)
    for swung, seconds in to_and_fro():
        yield drawn(np.outer(swung, (0, 0.15)), seconds)


def beckons_by_path() -> Iterator[Movement]:
    """For strokes that come with no rotations: the forearm's beckon, and the mouse's."""
    for swung, seconds in to_and_fro():
        for pitch, sweep in ((25, 25), (45, 15), (65, 25), (40, 40), (60, 45)):
            forearm = pointing(pitch + sweep * swung)
            yield from_elbow(LOW_ELBOW, forearm, forearm, seconds)
        yield drawn(np.outer(swung, (0, 0.15)), seconds)
    yield from zigzags(1)


def zigzags(axis: int) -> Iterator[Movement]:
    """A mouse that goes to and fro along one axis tends to creep along the other."""
    for backwards, creep in product((False, True), (-0.5, 0.5)):
        points = np.zeros((21, 2))
        points[:, axis] = swing(5, backwards, 4)
        points[:, 1 - axis] = np.linspace(-creep, creep, 21)
        yield drawn(0.15 * points, 5 * SWING_SECONDS)


def pushes() -> Iterator[Movement]:
    """With the palm out, the hand pushes away from the chest once, or shoos several times."""
    once = [eased(1, 12), np.append(eased(1), 1 - 0.3 * eased(1, 4)[1:]), eased(2, 4)]
    for out, (height, rise) in product(once, ((-0.3, 0.0), (-0.38, 0.1), (-0.45, 0.0))):
        points = (0.16, height, -0.22) + np.outer(out, (0.02, rise, -0.38))
        yield Movement(points, pointing(80 + 0 * out), 0.6)
    for (swung, seconds), flick in product(to_and_fro(), (0, 15)):
        points = (0.16, -0.32, -0.42) + np.outer(swung, (0, 0, -0.1))
        yield Movement(points, pointing(80 - flick * swung), seconds)


def crosses() -> Iterator[Movement]:
    """A mouse cannot push, so it crosses out instead."""
    for width in (0.9, -0.9, 0.6, -0.6):
        yield letter([(0, 1), (width, 0), (width, 1), (0, 0)], 0.0)
        yield letter([(0, 0), (width, 1), (width, 0), (0, 1)], 0.0)


def circles() -> Iterator[Movement]:
    """Circles either way round, and begun anywhere."""
    for direction, start in product((1, -1), np.arange(8) * np.pi / 4):
        turn = np.pi / 2 + start + direction * np.linspace(0, 2 * np.pi, 33)
        yield drawn(0.17 * np.column_stack([np.cos(turn), np.sin(turn)]), 1.3)


def shrugs() -> Iterator[Movement]:
    """The right hand's part: it turns palm up, swings outward and a little up, and perhaps back."""
    for swings, (rise, forward) in product((1, 2), ((0.3, 0), (0, 0), (0.65, 0), (0.4, 0.6))):
        out = eased(swings)
        way = np.column_stack([out, rise * out**2, -forward * np.sin(out * np.pi / 2)])
        yield Movement(
            (0.15, -0.48, -0.35) + 0.22 * way, pointing(10, 110 + 65 * out), 0.6 * swings
        )


def cheers() -> Iterator[Movement]:
    """The right hand's part: the fist is thrown up, once or several times."""
    fist = pointing(85, 60)
    for swings, spread in product((1, 2, 3, 4, 5), (0.4, 0.0)):
        way = 0.5 * np.outer(eased(swings), (spread, 1, 0))
        yield Movement((0.2, -0.25, -0.3) + way, fist, 0.45 * swings, 1.0)
    bows = (0.25, 0, 0), (0, 0, -0.25), (0.12, 0, -0.12), (0.4, 0, 0)
    for swings, bow in product((1, 2), bows):  # from hanging arms
        way = np.outer(eased(swings), (0, 1, 0)) + np.outer(np.sin(np.pi * eased(swings)), bow)
        yield Movement((0.22, -0.75, -0.05) + way, fist, 0.7 * swings, 1.0)


def letter_vs() -> Iterator[Movement]:
    for width, lean, rise in (
        (1.1, 0, 1),
        (0.7, 0, 1),
        (1.6, 0, 1),
        (1.0, 0.2, 1.15),
        (1.3, 0.3, 0.8),
    ):
        outline = [(-width / 2, 1), (0, 0), (width / 2, rise)]
        yield letter(outline, lean)
        yield letter(outline[::-1], lean)


def letter_rs() -> Iterator[Movement]:
    """A capital R in one stroke, begun at the foot of its stem or at the top."""
    for width, lean in ((0.5, 0.0), (0.75, 0.0), (0.6, 0.2)):
        turn = np.linspace(np.pi / 2, -np.pi / 2, 9)
        bowl = [(width * (0.3 + 0.65 * np.cos(t)), 0.75 + 0.25 * np.sin(t)) for t in turn]
        outline = [(0, 0), (0, 1), *bowl, (0.05, 0.5), (width, 0)]
        yield letter(outline, lean)
        yield letter([(0, 1), *outline], lean)


def letter(outline: list[tuple[float, float]], lean: float) -> Movement:
    """An outline of height 1, drawn 35 cm tall at an even speed."""
    corners = np.array(outline, float)
    along = arc_lengths(corners)
    at = np.linspace(0, along[-1], int(12 * along[-1]) | 1)
    x, y = (np.interp(at, along, axis) for axis in corners.T)
    return drawn(0.35 * np.column_stack([x + lean * y, y]), along[-1] / 2)


def drawn(points: Floats, seconds: float) -> Movement:
    """An (n, 2) drawing, on an upright plane before the chest."""
    centred = np.pad(points - points.mean(axis=0), ((0, 0), (0, 1)))
    return Movement(centred + BEFORE_THE_CHEST, PALM_OUT, seconds)


def paths(
    movements: Iterable[Movement], take: Callable[[Movement, bool], Take] = one_hand
) -> tuple[Take, ...]:
    """Takes of a gesture that is only a path. The first keeps its hand, for avatars."""
    return tuple(take(movement, k == 0) for k, movement in enumerate(movements))


def templates() -> list[Template]:
    def generated(name: str, takes: Iterable[Take], **switches: Any) -> Template:
        return Template(name=name, source="generated", takes=tuple(takes), **switches)

    by_path = (one_hand(movement, whole=False) for movement in beckons_by_path())
    return [
        generated("wave", paths(forearm_waves()), hands_free=True),
        generated("wave", map(one_hand, hand_waves()), palm=True, hands_free=True),
        generated("come_here", [*map(one_hand, beckons()), *by_path], palm=True, hands_free=True),
        generated("go_away", map(one_hand, pushes()), palm=True, place=True, cautious=True),
        generated("go_away", paths(crosses()), cautious=True),
        generated("v", paths(letter_vs()), mirror=False),
        generated("r", paths(letter_rs()), mirror=False),
        generated("circle", paths(circles())),
        generated("shrug", paths(shrugs(), both_hands)),
        generated("cheer", paths(cheers(), both_hands)),
        *poses.templates(),
    ]


def files() -> dict[str, Template]:
    """Each template by its file's name. A gesture's second is in NAME.2.json."""
    counts: Counter[str] = Counter()
    found = {}
    for template in templates():
        counts[template.name] += 1
        number = f".{counts[template.name]}" if counts[template.name] > 1 else ""
        found[f"{template.name}{number}.json"] = template
    return found


if __name__ == "__main__":
    for name, template in files().items():
        text = write_template(template)
        Path(__file__).with_name(name).write_text(text, encoding="utf-8", newline="\n")
