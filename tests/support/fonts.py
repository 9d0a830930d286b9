"""Fonts for tests: those that CI installs, and tiny ones that are made on the spot."""

import io
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

PRIVATE = "\U0010fffd"
"""A letter that no real font has."""
FOLDER = Path("/usr/share/fonts/truetype")
DEBIAN_FONTS = ("noto/NotoSansThai-Regular.ttf", "noto/NotoColorEmoji.ttf", "wqy/wqy-microhei.ttc")
needs_fonts = pytest.mark.skipif(
    not all((FOLDER / name).is_file() for name in DEBIAN_FONTS),
    reason="needs Debian's fonts-noto-core, fonts-noto-color-emoji and fonts-wqy-microhei",
)


def bar_font(letters, *, coloured=False):
    """A font in which each letter is a bar 2 ems wide and half an em tall."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, 500), (2000, 500), (2000, 0)):
        pen.lineTo(corner)
    pen.closePath()
    bar, blank = pen.glyph(), TTGlyphPen(None).glyph()
    glyphs = {".notdef": blank, "letter": blank if coloured else bar, "layer": bar}
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(dict.fromkeys(map(ord, letters), "letter"))
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (2000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Bars", "styleName": "Regular"})
    if coloured:
        builder.setupCOLR({"letter": [("layer", 0)]})
        builder.setupCPAL([[(0.0, 0.0, 0.0, 1.0)]])
    builder.save(file := io.BytesIO())
    return file.getvalue()
