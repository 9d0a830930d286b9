"""Words as flat shapes, which stay sharp however near one comes."""

from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import ArrayLike

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.materials import Finish, group, linear, placed
from passerby.render.scenery.props.solids import cutout
from passerby.ui.text.fallback import OUR_FONTS, FontSet
from passerby.ui.text.painting import Canvas, paint_glyphs
from passerby.ui.text.shaping import WIDEST_GLYPH, Glyph, shape
from passerby.ui.text.system_fonts import SYSTEM_FONTS
from passerby.ui.text.typeface import Typeface

EM = 96
"""Pixels, as letters are traced."""
CAPITALS = 0.73 * EM
CANVAS = Canvas((WIDEST_GLYPH + 2) * EM, 3 * EM, 2 * EM, 2 * EM)
"""It has room on the left for a mark, which reaches back over its letter."""
MOST_STRETCHES = 5000
"""Of ink, in the rows of one glyph. Dense Han has about 600. Noise would take minutes to trace."""


def words(
    text: str,
    at: ArrayLike,
    height: float,
    colour: int,
    *,
    room: float = np.inf,
    finish: Finish = Finish.PLAIN,
    align: float = 0.5,
    fonts: FontSet = OUR_FONTS,
) -> Mesh:
    """A line on a front, with capitals of `height`, or smaller if it would be wider than `room`.

    `align` is the share of it that lies left of `at`. A model that is cached for every world must
    keep to our fonts.
    """
    with SYSTEM_FONTS.waiting(True):  # a sign is built only once
        glyphs, width = shape(text, True, fonts)
    spots = [(0, (glyph.x - align * width) * EM, glyph.y * EM - CAPITALS / 2) for glyph in glyphs]
    line = group(*map(placed, (_traced(glyph.typeface, glyph.number) for glyph in glyphs), spots))
    line.vertices["colour"], line.vertices["finish"] = linear(colour), finish
    return placed(line, at, scale=min(height / CAPITALS, room / max(width * EM, 1)))


@lru_cache(4096)
def _traced(typeface: Typeface, number: int) -> Mesh:
    """One glyph, traced round the stretches of ink in each row of pixels."""
    image = paint_glyphs([Glyph(typeface, number, 0, 0, 0, 0)], CANVAS, EM)
    left, top, *_ = box = image.getbbox() or (0, 0, 1, 1)
    inked = np.array(image.crop(box)) > 127
    rows, columns = np.nonzero(np.diff(np.pad(inked, ((0, 0), (1, 1))), axis=1))
    if not 0 < len(rows) <= 2 * MOST_STRETCHES:
        return group()
    x, y = columns + left - CANVAS.left, CANVAS.baseline - top - rows[::2]
    stretches = shapely.box(x[::2], y - 1, x[1::2], y)
    return cutout(shapely.union_all(stretches).simplify(1.25), 0.0, 0)
