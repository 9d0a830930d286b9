"""Measures and paints lines of text."""

import importlib.util
import math
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

PAINTED_SIZE = 40
"""Pixels to the em. Lines are painted once at this size, and scaled as they are drawn."""
LINE_HEIGHT = 1.3
OVERHANG = 4
"""Pixels left free at each end of a painted line, for letters that reach past their place."""


@cache
def font(size: float, bold: bool = False) -> ImageFont.FreeTypeFont:
    """DejaVu Sans, which covers most alphabets, from matplotlib's files. No system need have it."""
    spec = importlib.util.find_spec("matplotlib")
    folder = Path(spec.origin if spec and spec.origin else "").parent / "mpl-data/fonts/ttf"
    return ImageFont.truetype(folder / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), size)


def width_of(line: str, size: float, bold: bool = False) -> float:
    return _painted_width(line, bold) * size / PAINTED_SIZE


def shortened(line: str, size: float, room: float, *, bold: bool = False) -> str:
    """Cut off, with an ellipsis, where it would be wider than there is room for."""
    while len(line) > 1 and (width := width_of(line, size, bold)) > room:
        line = line[: min(int(len(line) * room / width), len(line) - 2)] + "…"
    return line


def paint(line: str, bold: bool) -> Image.Image:
    """How much ink covers each pixel."""
    size = _painted_width(line, bold) + 2 * OVERHANG, round(LINE_HEIGHT * PAINTED_SIZE)
    image = Image.new("L", size)
    ImageDraw.Draw(image).text((OVERHANG, size[1] / 2), line, 255, font(PAINTED_SIZE, bold), "lm")
    return image


@lru_cache(4096)
def _painted_width(line: str, bold: bool) -> int:
    return math.ceil(font(PAINTED_SIZE, bold).getlength(line))
