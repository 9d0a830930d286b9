"""What the recorder's two drawing pages look like: a stage, and beside it takes or scores."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from passerby.panels.forms import BODY, BUTTON, CORNER, GAP, TEXT_SIZE, WELL, Body, Button
from passerby.panels.lettering import shortened
from passerby.panels.shapes import CORAL, GOLD, GREY, WHITE, Box, Kind, Shape, plate, text

STAGE = Box(BODY.left, BODY.top, 320, 272)
SIDE = Box(STAGE.left + STAGE.width + 2 * GAP, BODY.top, BODY.width - STAGE.width - 2 * GAP, 272)
SWITCHES = Box(BODY.left, STAGE.top + STAGE.height + GAP, BODY.width, 40)
ACROSS, DOWN = 4, 3
SCORES_SHOWN = 5


def stage(hint: Sequence[str]) -> Body:
    """`hint` fills it while it has nothing to show."""
    x, y = STAGE.left + STAGE.width / 2, STAGE.top + STAGE.height / 2 - 14 * (len(hint) - 1)
    lines = [text(it, x, y + 28 * k, TEXT_SIZE, GREY, align=0.5) for k, it in enumerate(hint)]
    return Body([plate(STAGE, CORNER, WELL), *lines], [])


def slot(index: int) -> Box:
    width, height = (SIDE.width + GAP) / ACROSS, (SIDE.height + GAP) / DOWN
    row, column = divmod(index, ACROSS)
    return Box(SIDE.left + column * width, SIDE.top + row * height, width - GAP, height - GAP)


def picture_in(box: Box) -> Box:
    """A slot, less the corner that its number has."""
    return Box(box.left, box.top + 14, box.width, box.height - 14)


def add_takes(
    body: Body, doubts: Sequence[str], selected: int, select: Callable[[int], None], wanted: int
) -> None:
    for index, doubt in enumerate(doubts):
        box, number = slot(index), f"{index + 1}{' !' * bool(doubt)}"
        body.buttons.append((box, Button("", partial(select, index))))
        ink = CORAL if doubt else GREY
        body.shapes.append(text(number, box.left + 7, box.top + 13, 15, ink, bold=bool(doubt)))
        if doubt or index == selected:
            body.shapes.append(Shape(Kind.OUTLINE, box, GOLD if index == selected else ink, CORNER))
    for index in range(len(doubts), wanted):
        body.shapes.append(Shape(Kind.OUTLINE, slot(index), BUTTON, CORNER))


def add_scores(body: Body, scores: Mapping[str, float], threshold: float, taught: str) -> None:
    """A bar each, with a mark where the threshold lies."""
    step = SIDE.height / SCORES_SHOWN
    for row, (name, score) in enumerate(list(scores.items())[:SCORES_SHOWN]):
        top, ink = SIDE.top + row * step, GOLD if name == taught else GREY
        label = shortened(name.replace("_", " "), TEXT_SIZE, SIDE.width - 60)
        bar = Box(SIDE.left, top + 29, SIDE.width, 10)
        body.shapes.extend(
            [
                text(label, SIDE.left, top + 13, TEXT_SIZE, ink),
                text(f"{score:.2f}", SIDE.left + SIDE.width, top + 13, TEXT_SIZE, ink, align=1),
                plate(bar, 5, BUTTON),
                plate(bar._replace(width=max(score * bar.width, 10)), 5, ink),
                plate(Box(bar.left + threshold * bar.width - 1, bar.top - 3, 2, 16), 1, WHITE),
            ]
        )
