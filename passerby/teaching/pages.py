"""The layout of the recorder's two drawing pages: a canvas, and beside it takes or scores."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from passerby.ui.forms import BODY, BUTTON, CORNER, GAP, INSET, TEXT_SIZE, Button, FormBody
from passerby.ui.shapes import CORAL, GOLD, GREY, WHITE, Box, Kind, Shape, plate, text
from passerby.ui.text import shortened

CANVAS = Box(BODY.left, BODY.top, 320, 272)
SIDE = Box(CANVAS.left + CANVAS.width + 2 * GAP, BODY.top, BODY.width - CANVAS.width - 2 * GAP, 272)
SWITCHES = Box(BODY.left, CANVAS.top + CANVAS.height + GAP, BODY.width, 40)
ACROSS, DOWN = 4, 3
SCORES_SHOWN = 5


def canvas(hint: str) -> FormBody:
    """The area that is drawn in. `hint` fills it while it has nothing to show."""
    lines = hint.splitlines()
    x, y = CANVAS.left + CANVAS.width / 2, CANVAS.top + CANVAS.height / 2 - 14 * (len(lines) - 1)
    words = [text(line, x, y + 28 * k, TEXT_SIZE, GREY, align=0.5) for k, line in enumerate(lines)]
    return FormBody([plate(CANVAS, CORNER, INSET), *words], [])


def slot(index: int) -> Box:
    """The box of a take's thumbnail."""
    width, height = (SIDE.width + GAP) / ACROSS, (SIDE.height + GAP) / DOWN
    row, column = divmod(index, ACROSS)
    return Box(SIDE.left + column * width, SIDE.top + row * height, width - GAP, height - GAP)


def picture_in(box: Box) -> Box:
    """A slot, less the corner that its number has."""
    return Box(box.left, box.top + 14, box.width, box.height - 14)


def add_takes(
    body: FormBody, doubts: Sequence[str], selected: int, select: Callable[[int], None], wanted: int
) -> None:
    for index, doubt in enumerate(doubts):
        box = slot(index)
        number = f"{index + 1} !" if doubt else str(index + 1)
        body.buttons.append((box, Button("", partial(select, index))))
        ink = CORAL if doubt else GREY
        body.shapes.append(text(number, box.left + 7, box.top + 13, 15, ink, bold=bool(doubt)))
        if doubt or index == selected:
            body.shapes.append(Shape(Kind.OUTLINE, box, GOLD if index == selected else ink, CORNER))
    for index in range(len(doubts), wanted):
        body.shapes.append(Shape(Kind.OUTLINE, slot(index), BUTTON, CORNER))


def score_bars(scores: Mapping[str, float], threshold: float, taught: str) -> list[Shape]:
    """A bar each, with a mark where the threshold lies."""
    step = SIDE.height / SCORES_SHOWN
    shapes = []
    for row, (name, score) in enumerate(list(scores.items())[:SCORES_SHOWN]):
        top = SIDE.top + row * step
        ink = GOLD if name == taught else GREY
        label = shortened(name.replace("_", " "), TEXT_SIZE, SIDE.width - 60)
        bar = Box(SIDE.left, top + 29, SIDE.width, 10)
        shapes += [
            text(label, SIDE.left, top + 13, TEXT_SIZE, ink),
            text(f"{score:.2f}", SIDE.left + SIDE.width, top + 13, TEXT_SIZE, ink, align=1),
            plate(bar, 5, BUTTON),
            plate(bar._replace(width=max(score * bar.width, 10)), 5, ink),
            plate(Box(bar.left + threshold * bar.width - 1, bar.top - 3, 2, 16), 1, WHITE),
        ]
    return shapes
