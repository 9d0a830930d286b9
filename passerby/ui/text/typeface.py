"""One font at one weight, opened with HarfBuzz, which is made to read untrusted fonts."""

import importlib.util
import unicodedata
from functools import cache
from pathlib import Path

import uharfbuzz as hb

UNITS = 2048
"""To the em, in every font's measures."""
REGULAR, BOLD = 400, 700
EMBOLDENING = 0.025
"""Ems by which strokes thicken in a font that has no bold. More fills in dense Han characters."""


class Typeface:
    def __init__(self, face: hb.Face, bold: bool) -> None:
        self.font = hb.Font(face)
        self.font.scale = UNITS, UNITS
        self.family: str = face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or ""
        self.has_pictures: bool = (
            face.has_color_png or face.has_color_paint or face.has_color_layers
        )
        # A variable font may start at its thinnest.
        if any(axis.tag == "wght" for axis in face.axis_infos):
            self.font.set_variations({"wght": BOLD if bold else REGULAR})
        self.weight: float = self.font.get_style_value(hb.StyleTag.WEIGHT)
        if bold and self.weight < 600 and not self.has_pictures:
            self.font.synthetic_bold = EMBOLDENING, EMBOLDENING, False
        self._has_latin = bool(self.font.get_nominal_glyph(ord("a")))

    def has(self, letters: str) -> bool:
        """Whether it can draw them all, as they are or composed otherwise."""
        # A font of emoji has digits and a wide space, but only to build pictures from.
        if letters.isascii() and not self._has_latin:
            return False
        forms = (unicodedata.normalize(form, letters) for form in ("NFC", "NFD"))
        return self._maps(letters) or any(map(self._maps, forms))

    def _maps(self, letters: str) -> bool:
        glyph_of = self.font.get_nominal_glyph
        return all(glyph_of(ord(letter)) or is_invisible(letter) for letter in set(letters))


def is_invisible(letter: str) -> bool:
    """Whether it needs no glyph, as spaces, joiners and variation selectors do not."""
    is_selector = "\ufe00" <= letter <= "\ufe0f" or "\U000e0100" <= letter <= "\U000e01ef"
    return is_selector or letter.isspace() or unicodedata.category(letter) == "Cf"


@cache
def open_typeface(file: str, index: int, bold: bool) -> Typeface:
    """A font on disk, mapped and not read. If it has gone, it has no letters."""
    try:
        blob = hb.Blob.from_file_path(file)
    except hb.HarfBuzzError:
        blob = hb.Blob(b"")
    return Typeface(hb.Face(blob, index), bold)


def our_file(bold: bool) -> Path:
    """DejaVu Sans, which covers most alphabets, in matplotlib's files. No system need have it."""
    spec = importlib.util.find_spec("matplotlib")
    folder = Path(spec.origin if spec and spec.origin else "").parent / "mpl-data/fonts/ttf"
    return folder / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")


@cache
def our_typeface(bold: bool) -> Typeface:
    return Typeface(hb.Face(our_file(bold).read_bytes()), bold)
