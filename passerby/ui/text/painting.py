"""Paints glyphs as ink of one colour. A coloured emoji becomes its rim and its darker parts."""

import io
import math
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import uharfbuzz as hb
from PIL import Image, ImageChops, ImageFilter, ImageFont

from passerby.ui.text.shaping import Glyph, shaped
from passerby.ui.text.typeface import UNITS, Typeface, our_file

PAINTED_SIZE = 40
"""Pixels to the em. Lines are painted once at this size, and scaled as they are drawn."""
LINE_HEIGHT = 1.3
PAINTED_HEIGHT = round(LINE_HEIGHT * PAINTED_SIZE)
BASELINE = 14
"""Pixels below the middle of a painted line."""
OVERHANG = 4
"""Pixels left free at each end of a painted line, for letters that reach past their place."""
WIDEST = 4096
"""Pixels. A longer line is painted narrow, and stretched as it is drawn."""
LARGEST_PICTURE = 512
"""Pixels along the side of an emoji in a font. Those of Noto and Apple have 136 and 160."""


class Canvas(NamedTuple):
    """A picture's size and the left end of its baseline, in pixels from its top left."""

    width: int
    height: int
    left: int
    baseline: int


@cache
def font(size: float, bold: bool = False) -> ImageFont.FreeTypeFont:
    """Our font for Pillow, to label pictures with."""
    return ImageFont.truetype(our_file(bold), size)


def painted_width(line: str, bold: bool) -> int:
    return math.ceil(shaped(line, bold).width * PAINTED_SIZE)


def paint(line: str, bold: bool) -> Image.Image:
    """How much ink covers each pixel. It is `PAINTED_HEIGHT` tall, or more for stacked marks."""
    whole = painted_width(line, bold)
    width = min(whole, WIDEST - 2 * OVERHANG)
    middle = PAINTED_HEIGHT
    canvas = Canvas(width + 2 * OVERHANG, 2 * middle, OVERHANG, middle + BASELINE)
    narrowing = width / whole if whole else 1.0
    image = paint_glyphs(shaped(line, bold).glyphs, canvas, PAINTED_SIZE, narrowing)
    _, top, _, bottom = image.getbbox() or (0, middle, 0, middle)
    half = min(max(PAINTED_HEIGHT // 2, middle - top + 1, bottom - middle + 1), middle)
    return image.crop((0, middle - half, image.width, middle + half))


def paint_glyphs(
    glyphs: Iterable[Glyph], canvas: Canvas, em: int, narrowing: float = 1.0
) -> Image.Image:
    """The glyphs' ink, at `em` pixels to the em. Whatever lies off the canvas is left out."""
    raster = hb.RasterDraw()
    raster.extents = hb.RasterExtents(0, 0, canvas.width, canvas.height, 0)
    pictures = []
    for glyph in glyphs:
        x, y = canvas.left + glyph.x * em * narrowing, canvas.baseline - glyph.y * em
        if not (-canvas.width < x < 2 * canvas.width and abs(y) < 2 * canvas.height):
            continue
        if glyph.typeface.has_pictures and (found := _picture(glyph.typeface, glyph.number, em)):
            picture, left, top = found
            pictures.append((picture, (round(x + left), round(y + top))))
        else:
            raster.transform = em * narrowing / UNITS, 0, 0, -em / UNITS, x, y
            raster.draw_glyph(glyph.typeface.font, glyph.number)
    image = _as_image(raster.render(), "L", "L") or Image.new("L", canvas[:2])
    for picture, corner in pictures:
        image.paste(255, corner, picture)
    return image


@lru_cache(512)
def _picture(typeface: Typeface, number: int, em: int) -> tuple[Image.Image, int, int] | None:
    """A coloured glyph's ink, with its left and top from the pen. None if it has no colours."""
    extents = typeface.font.get_glyph_extents(number) or (0, 0, 0, 0)
    left, top, width, height = (round(length * em / UNITS) for length in extents)
    size = width, -height
    if not all(0 < side <= 4 * em for side in size):
        return None
    if png := typeface.font.get_glyph_color_png(number).data:
        colours = _decoded(png, size)
    else:
        raster = hb.RasterPaint()
        raster.transform = em / UNITS, 0, 0, -em / UNITS, -left, top
        raster.extents = hb.RasterExtents(0, 0, *size, 0)
        is_coloured = raster.paint_glyph_or_fail(typeface.font, number)
        colours = _as_image(raster.render(), "RGBA", "BGRa") if is_coloured else None
    return (_as_ink(colours), left, -top) if colours else None


def _decoded(png: bytes, size: tuple[int, int]) -> Image.Image | None:
    try:
        picture = Image.open(io.BytesIO(png), formats=["PNG"])
        is_small = max(picture.size) <= LARGEST_PICTURE
        return picture.convert("RGBA").resize(size) if is_small else None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None


def _as_ink(colours: Image.Image) -> Image.Image:
    cover = colours.getchannel("A")
    darkness = ImageChops.multiply(ImageChops.invert(colours.convert("L")), cover)
    padded = cover.crop((-2, -2, cover.width + 2, cover.height + 2))
    core = padded.filter(ImageFilter.MinFilter(5)).crop((2, 2, cover.width + 2, cover.height + 2))
    return ImageChops.lighter(darkness, ImageChops.subtract(cover, core))


def _as_image(raster: hb.RasterImage | None, mode: str, layout: str) -> Image.Image | None:
    if raster is None or not raster.extents.width:
        return None
    _, _, width, height, stride = raster.extents
    return Image.frombytes(mode, (width, height), raster.buffer, "raw", layout, stride)
