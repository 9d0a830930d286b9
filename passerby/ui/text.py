"""Measures and paints lines of text."""

import importlib.util
import io
import math
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

PAINTED_SIZE = 40
"""Pixels to the em. Lines are painted once at this size, and scaled as they are drawn."""
LINE_HEIGHT = 1.3
OVERHANG = 4
"""Pixels left free at each end of a painted line, for letters that reach past their place."""
_ADDED: list[tuple[ImageFont.FreeTypeFont, frozenset[str]]] = []
"""A second font, if there is one, and its letters."""


@cache
def font(size: float, bold: bool = False) -> ImageFont.FreeTypeFont:
    """DejaVu Sans, which covers most alphabets, from matplotlib's files. No system need have it."""
    return ImageFont.truetype(_file(bold), size)


def add_font(content: bytes | None) -> None:
    """Set the font for letters that DejaVu Sans lacks. Raises OSError or RuntimeError."""
    _ADDED.clear()
    _painted_width.cache_clear()
    if content is not None:
        _ADDED.append((ImageFont.truetype(io.BytesIO(content), PAINTED_SIZE), _letters(content)))


def missing_letters(words: str) -> str:
    """The letters that would be painted as boxes."""
    drawn = [letter for letter in dict.fromkeys(words) if not letter.isspace()]
    if _usual_letters().issuperset(drawn):
        return ""
    known = _ADDED[0][1] if _ADDED else _usual_letters()
    missing = (letter for letter in drawn if letter not in known)
    return "".join(letter for letter in missing if unicodedata.category(letter) != "Cf")


def is_right_to_left(words: str) -> bool:
    ways = (way for way in map(unicodedata.bidirectional, words) if way in ("L", "R", "AL"))
    return next(ways, "L") != "L"


def wrapped(words: str, size: float, room: float) -> list[str]:
    """Lines, broken at line breaks and spaces, or between letters in a script that has none."""
    lines = []
    for paragraph in words.splitlines():
        line = ""
        for word in paragraph.split():
            for k, piece in enumerate([word] if width_of(word, size) <= room else _pieces(word)):
                longer = f"{line} {piece}" if k == 0 and line else line + piece
                if line and width_of(longer, size) > room:
                    lines.append(line)
                    longer = piece
                line = longer
        lines.append(line)
    return lines


def width_of(line: str, size: float, bold: bool = False) -> float:
    return _painted_width(line, bold) * size / PAINTED_SIZE


def shortened(line: str, size: float, room: float, *, bold: bool = False) -> str:
    """The line, cut off with an ellipsis where it would be wider than `room`."""
    while len(line) > 1 and (width := width_of(line, size, bold)) > room:
        line = line[: min(int(len(line) * room / width), len(line) - 2)] + "…"
    return line


def paint(line: str, bold: bool) -> Image.Image:
    """How much ink covers each pixel."""
    size = _painted_width(line, bold) + 2 * OVERHANG, round(LINE_HEIGHT * PAINTED_SIZE)
    image = Image.new("L", size)
    ImageDraw.Draw(image).text((OVERHANG, size[1] / 2), line, 255, _font_for(line, bold), "lm")
    return image


@lru_cache(4096)
def _painted_width(line: str, bold: bool) -> int:
    return math.ceil(_font_for(line, bold).getlength(line))


def _pieces(word: str) -> list[str]:
    """Where a word may break: not before an accent or a stop, nor within a short Latin word."""
    pieces = [word[0]]
    for letter in word[1:]:
        trails = unicodedata.category(letter) in ("Mn", "Mc", "Po", "Pe")
        if (trails or (pieces[-1][-1] + letter).isascii()) and len(pieces[-1]) < 8:
            pieces[-1] += letter
        else:
            pieces.append(letter)
    return pieces


def _font_for(line: str, bold: bool) -> ImageFont.FreeTypeFont:
    needed = _ADDED and not _usual_letters().issuperset(line)
    return _ADDED[0][0] if needed else font(PAINTED_SIZE, bold)


def _file(bold: bool) -> Path:
    spec = importlib.util.find_spec("matplotlib")
    folder = Path(spec.origin if spec and spec.origin else "").parent / "mpl-data/fonts/ttf"
    return folder / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")


@cache
def _usual_letters() -> frozenset[str]:
    return _letters(_file(False).read_bytes()) & _letters(_file(True).read_bytes())


def _letters(content: bytes) -> frozenset[str]:
    from matplotlib.ft2font import FT2Font  # slow to import, and seldom needed

    return frozenset(map(chr, FT2Font(io.BytesIO(content)).get_charmap()))
