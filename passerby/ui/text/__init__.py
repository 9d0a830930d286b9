"""Measures, breaks and paints lines of text in any script, with whichever fonts have its letters.

`fallback` chooses fonts, `bidi` orders a line, and HarfBuzz does the `shaping` and `painting`.
"""

from passerby.ui.text.bidi import is_right_to_left
from passerby.ui.text.fallback import add_font, cached_layout, missing_letters
from passerby.ui.text.lines import shortened, width_of, wrapped
from passerby.ui.text.painting import LINE_HEIGHT, OVERHANG, font, paint

__all__ = [
    "LINE_HEIGHT",
    "OVERHANG",
    "add_font",
    "cached_layout",
    "font",
    "is_right_to_left",
    "missing_letters",
    "paint",
    "shortened",
    "width_of",
    "wrapped",
]
