"""Turns a line into glyphs in their places, one run of a direction, script and font at a time."""

from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

import uharfbuzz as hb

from passerby.ui.text.bidi import embedding_levels, in_visual_order
from passerby.ui.text.fallback import FontSet, cached_layout, fonts_in_use
from passerby.ui.text.segments import graphemes, han_language, is_plain, script_of
from passerby.ui.text.system_fonts import SYSTEM_FONTS
from passerby.ui.text.typeface import UNITS, Typeface, our_typeface

WIDEST_GLYPH = 12
"""Ems. The widest in use is the basmala, at about 10. A damaged font can claim any width."""
MOST_GLYPHS_A_LETTER = 16


class Glyph(NamedTuple):
    """One glyph. Lengths are in ems, from the left end of the baseline, with y up."""

    typeface: Typeface
    number: int
    x: float
    y: float
    advance: float
    source: int
    """The index in the line of the first character that it stands for."""


class ShapedLine(NamedTuple):
    glyphs: tuple[Glyph, ...]
    width: float
    """In ems."""


class Run(NamedTuple):
    start: int
    end: int
    level: int
    typeface: Typeface | None
    """None if no font has its letters."""


@cached_layout(2048)
def shaped(line: str, bold: bool) -> ShapedLine:
    """The line in the fonts that are in use."""
    return shape(line, bold, fonts_in_use())


def shape(line: str, bold: bool, fonts: FontSet) -> ShapedLine:
    language = han_language(line, fonts.language) or fonts.language
    runs = list(_runs(line, bold, fonts, language))
    # Tabs and line ends have no glyphs.
    codes = [0x20 if letter < " " and letter.isspace() else ord(letter) for letter in line]
    glyphs = []
    pen = 0.0
    for run in in_visual_order(runs, [run.level for run in runs]):
        typeface = run.typeface or our_typeface(bold)
        # A gap is better than boxes that flash up while the system's fonts are being listed.
        is_shown = run.typeface or not SYSTEM_FONTS.is_loading
        for number, source, place in _shape_run(codes, run, typeface, language):
            advance = min(max(place.x_advance / UNITS, 0.0), WIDEST_GLYPH)
            x, y = pen + place.x_offset / UNITS, place.y_offset / UNITS
            if is_shown:
                glyphs.append(Glyph(typeface, number, x, y, advance, source))
            pen += advance
    return ShapedLine(tuple(glyphs), pen)


def _shape_run(
    codes: list[int], run: Run, typeface: Typeface, language: str
) -> list[tuple[int, int, hb.GlyphPosition]]:
    """Each glyph's number, source and place, from left to right."""
    buffer = hb.Buffer()
    # With its neighbours as context, Arabic joins even where the font changes.
    context = max(run.start - 5, 0)
    count = run.end - run.start
    buffer.add_codepoints(codes[context : run.end + 5], run.start - context, count)
    buffer.direction = "rtl" if run.level % 2 else "ltr"
    buffer.language = language or "und"  # or HarfBuzz goes by the machine's
    buffer.guess_segment_properties()
    hb.shape(typeface.font, buffer)
    found = zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=False)
    glyphs = [(info.codepoint, context + info.cluster, place) for info, place in found]
    return glyphs[: MOST_GLYPHS_A_LETTER * count]


def _runs(line: str, bold: bool, fonts: FontSet, language: str) -> Iterator[Run]:
    if line and is_plain(line) and not fonts.first and our_typeface(bold).has(line):
        yield Run(0, len(line), 0, our_typeface(bold))
        return
    letters = graphemes(line)
    starts = [0, *accumulate(map(len, letters))]
    levels = embedding_levels(line)
    # Spaces, digits and punctuation count as the script that they follow.
    own = [script_of(letter[0]) for letter in letters]
    scripts: list[str] = []
    for script in own:
        scripts.append(script or (scripts[-1] if scripts else ""))
    places = range(len(letters))
    for (level, _), group in groupby(places, lambda k: (levels[starts[k]], scripts[k])):
        members = list(group)
        # One font for all of a script's letters, so that a word is not a patchwork.
        spelling = "".join(letters[k] for k in members if own[k])
        whole = fonts.find(spelling, bold, language) if spelling else None
        chosen = {
            one: whole if whole and whole.has(one) else _font_of(one, bold, fonts, language)
            for one in {letters[k] for k in members}
        }
        start = starts[members[0]]
        for typeface, same in groupby((letters[k] for k in members), chosen.get):
            end = start + sum(map(len, same))
            yield Run(start, end, level, typeface)
            start = end


def _font_of(grapheme: str, bold: bool, fonts: FontSet, language: str) -> Typeface | None:
    """The first font that has it, or failing that its base without the marks."""
    return fonts.find(grapheme, bold, language) or fonts.find(grapheme[0], bold, language)
