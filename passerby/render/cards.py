"""Paints the text that is shown over the view. Sizes are for 720 rows, times `scale`."""

import importlib.util
import textwrap
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

Ink = tuple[int, int, int, int]
Rows = tuple[tuple[str, str], ...]
DARK: Ink = (24, 30, 38, 208)
PAPER: Ink = (255, 253, 247, 244)
WHITE: Ink = (250, 250, 248, 255)
GREY: Ink = (200, 208, 216, 255)
GOLD: Ink = (255, 205, 92, 255)
INK: Ink = (36, 40, 48, 255)


@cache
def font(size: float, bold: bool = False) -> ImageFont.FreeTypeFont:
    """DejaVu Sans, which covers most alphabets, from matplotlib's files. No system need have it."""
    spec = importlib.util.find_spec("matplotlib")
    folder = Path(spec.origin if spec and spec.origin else "").parent / "mpl-data/fonts/ttf"
    return ImageFont.truetype(folder / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), size)


def label(strong: str, plain: str, scale: float) -> Image.Image:
    """One line: a word in gold, then more in white."""
    bold, regular, pad = font(15 * scale, True), font(15 * scale), 14 * scale
    indent = bold.getlength(strong) + (9 * scale if strong and plain else 0)
    image, pen = _plate(indent + regular.getlength(plain) + 2 * pad, 30 * scale, 15 * scale, DARK)
    pen.text((pad, image.height / 2), strong, GOLD, bold, "lm")
    pen.text((pad + indent, image.height / 2), plain, WHITE, regular, "lm")
    return image


def speech(text: str, scale: float) -> Image.Image:
    lines, face, pad, step = textwrap.wrap(text, 36), font(19 * scale), 16 * scale, 25 * scale
    width = max(map(face.getlength, lines)) + 2 * pad
    image, pen = _plate(width, len(lines) * step + pad, 14 * scale, PAPER, tail=9 * scale)
    for k, line in enumerate(lines):
        pen.text((width / 2, pad / 2 + (k + 0.5) * step), line, INK, face, "mm")
    return image


def card(title: str, rows: Rows, scale: float) -> Image.Image:
    """A heading over two columns. A row with nothing on the left spans both."""
    bold, regular, pad, step = font(13 * scale, True), font(13 * scale), 16 * scale, 21 * scale
    heading = font(16 * scale, True)
    indent = max(bold.getlength(left) for left, _ in rows) + 14 * scale
    widths = [regular.getlength(right) + (indent if left else 0) for left, right in rows]
    width = max(heading.getlength(title), *widths) + 2 * pad
    image, pen = _plate(width, (len(rows) + 1.3) * step + 1.5 * pad, 12 * scale, DARK)
    pen.text((pad, pad + 0.35 * step), title, WHITE, heading, "lm")
    for k, (left, right) in enumerate(rows):
        y = pad + (k + 1.6) * step
        pen.text((pad, y), left, GOLD, bold, "lm")
        pen.text((pad + indent if left else pad, y), right, WHITE if left else GREY, regular, "lm")
    return image


def dot(scale: float) -> Image.Image:
    image = Image.new("RGBA", (64, 64))
    ImageDraw.Draw(image).ellipse((2, 2, 61, 61), (255, 255, 255, 200), (0, 0, 0, 90), 12)
    return image.resize((round(7 * scale),) * 2, Image.Resampling.LANCZOS)


def _plate(
    width: float, height: float, radius: float, colour: Ink, tail: float = 0.0
) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    """A rounded background. Pillow's shapes have hard edges, so it is drawn large and shrunk."""
    w, h, t = 3 * round(width), 3 * round(height), 3 * round(tail)
    mask = Image.new("L", (w, h + t))
    pen = ImageDraw.Draw(mask)
    pen.rounded_rectangle((0, 0, w - 1, h - 1), 3 * radius, colour[3])
    if t:
        pen.polygon([(w / 2 - t, h - 1), (w / 2 + t, h - 1), (w / 2, h + t)], colour[3])
    image = Image.new("RGBA", (w // 3, (h + t) // 3), colour)
    image.putalpha(mask.reduce(3))
    return image, ImageDraw.Draw(image)
