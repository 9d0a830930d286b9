"""Words as flat shapes, which stay sharp however near one comes."""

from functools import cache

import numpy as np
import shapely
from numpy.typing import ArrayLike

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.materials import Finish, group, linear, placed
from passerby.render.scenery.props.solids import cutout
from passerby.ui.text import font

EM = 96
"""Pixels, as letters are traced."""
CAPITALS = 0.73 * EM


def words(
    text: str,
    at: ArrayLike,
    height: float,
    colour: int,
    *,
    room: float = np.inf,
    finish: Finish = Finish.PLAIN,
    align: float = 0.5,
) -> Mesh:
    """A line on a front, with capitals of `height`, or smaller if it would be wider than `room`.

    `align` is the share of it that lies left of `at`.
    """
    starts = np.cumsum([0.0, *(font(EM, True).getlength(letter) for letter in text)])
    spots = [(0, start - align * starts[-1], -CAPITALS / 2) for start in starts]
    line = group(*map(placed, map(_letter, text), spots))
    line.vertices["colour"], line.vertices["finish"] = linear(colour), finish
    return placed(line, at, scale=min(height / CAPITALS, room / max(starts[-1], 1)))


@cache
def _letter(letter: str) -> Mesh:
    """One letter, traced round the runs of ink in each row of pixels."""
    mask, (left, top) = font(EM, True).getmask2(letter, "L", anchor="ls")
    inked = np.reshape(np.array(mask, np.uint8), mask.size[::-1]) > 127
    rows, columns = np.nonzero(np.diff(np.pad(inked, ((0, 0), (1, 1))), axis=1))
    if not len(rows):
        return group()
    y = -top - rows[::2]
    runs = shapely.box(left + columns[::2], y - 1, left + columns[1::2], y)
    return cutout(shapely.union_all(runs).simplify(1.25), 0.0, 0)
