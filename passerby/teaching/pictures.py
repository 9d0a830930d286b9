"""Pictures of a set of gestures: a contact sheet of their takes, and a confusion matrix."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from PIL import Image

from gestures.templates import Take, Template
from passerby.teaching.stroke_preview import StrokePreview
from passerby.ui.charts import as_image
from passerby_base.arrays import Floats, Ints

MOST_NAMES = 120
TAKES_SHOWN = 4
INK, FAINT = "#242830", "#8a94a0"
HANDS = {"right": "#d9831a", "left": "#2f7fc1", "head": "#d9831a"}
CELL = 0.82
"""Inches."""
BETWEEN, LINE = 0.5, 1.5
"""Cells."""


def contact_sheet(gestures: Mapping[str, Sequence[tuple[Template, Take]]]) -> Image.Image:
    """A few takes of each, spread from its first to its last. Lines darken as they are drawn."""
    room = (2 if len(gestures) <= 14 else 3) * (TAKES_SHOWN + BETWEEN)
    places = {}
    left, top = 0.0, 0.6
    for name, takes in list(gestures.items())[:MOST_NAMES]:
        width = max(min(len(takes), TAKES_SHOWN), 0.125 * len(name)) + BETWEEN
        if left and left + width > room:
            left, top = 0.0, top + LINE
        places[name] = (left, top)
        left += width
    figure = Figure((CELL * (room + 0.2), CELL * (top + LINE)), dpi=130)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.4, room - 0.2), ylim=(top + LINE, 0))
    axes.axis("off")
    for name, (x, y) in places.items():
        takes = gestures[name]
        axes.text(x, y - 0.1, name, color=INK, weight="bold", size=10)
        chosen = np.linspace(0, len(takes) - 1, min(len(takes), TAKES_SHOWN)).round().astype(int)
        for column, row in enumerate(chosen):
            like, take = takes[row]
            _draw_take(axes, like, take, np.array([x + column + 0.46, y + 0.46]))
    key = "A dot starts each stroke. Blue is the left hand. In a side view, you stand on the left."
    axes.text(0, top + LINE - 0.2, key, color=FAINT, size=8)
    return as_image(figure)


def _draw_take(axes: Any, like: Template, take: Take, middle: Floats) -> None:
    preview = StrokePreview(take, like, thumbnail=True)
    axes.fill(*(middle + 0.46 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])).T, color="#f2f4f6")
    if preview.is_deep:
        axes.text(*middle + (-0.42, 0.42), "side", color=FAINT, size=6)

    def flat(points: Floats) -> Floats:
        x, y, z = preview.fitted(points).T
        return middle + 0.72 * np.column_stack([-z if preview.is_deep else x, -y])

    for part in preview.parts:
        colour = HANDS[part.name]
        figure = list(map(flat, part.figure()))
        ink, width = (FAINT, 0.7) if preview.has_paths else (colour, 1.5)
        axes.add_collection(LineCollection(figure, color=ink, lw=width, capstyle="round"))
        path = flat(part.path)
        steps = np.stack([path[:-1], path[1:]], axis=1)
        if preview.has_paths and len(steps):
            strength = np.linspace(0.35, 1, len(steps))
            axes.add_collection(LineCollection(list(steps), color=colour, alpha=strength, lw=1.7))
        if preview.has_paths:
            axes.plot(*path[0], "o", color=INK, markersize=3)


def confusion_plot(rows: list[str], columns: list[str], counts: Ints) -> Image.Image:
    """The confusion matrix. Of a very large set, only the gestures most often missed."""
    kept = np.sort(np.argsort(counts.diagonal() / counts.sum(axis=1), kind="stable")[:60])
    used = np.union1d(kept, [*np.flatnonzero(counts[kept].any(axis=0)), len(columns) - 1])
    counts = counts[np.ix_(kept, used)]
    shares = counts / counts.sum(axis=1, keepdims=True)
    figure = Figure((0.34 * len(used) + 3, 0.34 * len(kept) + 2), dpi=130, layout="constrained")
    axes = figure.add_subplot(xlabel="Taken for", ylabel="Performed")
    right = kept[:, None] == used
    axes.imshow(np.where(right, shares, -shares), cmap="RdBu", vmin=-1.2, vmax=1.2)
    axes.set_xticks(range(len(used)), [columns[k][:24] for k in used], rotation=90)
    axes.set_yticks(range(len(kept)), [rows[k][:24] for k in kept])
    for row, column in np.argwhere(counts):
        ink = "white" if shares[row, column] > 0.6 else INK
        axes.text(column, row, counts[row, column], color=ink, ha="center", va="center", size=8)
    return as_image(figure)
