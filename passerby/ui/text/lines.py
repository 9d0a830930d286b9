"""Measures lines, and fits text to a width by breaking or cutting it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from passerby.ui.text.bidi import is_right_to_left
from passerby.ui.text.painting import PAINTED_SIZE, painted_width
from passerby.ui.text.segments import graphemes, unbreakable_pieces
from passerby.ui.text.shaping import shaped

_DIRECTION_MARKS = "\N{LEFT-TO-RIGHT MARK}\N{RIGHT-TO-LEFT MARK}"


def width_of(line: str, size: float, bold: bool = False) -> float:
    return painted_width(line, bold) * size / PAINTED_SIZE


def shortened(line: str, size: float, room: float, *, bold: bool = False) -> str:
    """The line, cut off with an ellipsis where it would be wider than `room`."""
    while (width := width_of(line, size, bold)) > room and len(letters := graphemes(line)) > 1:
        line = "".join(letters[: min(int(len(letters) * room / width), len(letters) - 2)]) + "…"
    return line


def wrapped(words: str, size: float, room: float) -> list[str]:
    """Lines no wider than `room`, broken where their script allows, or else between letters."""
    lines = []
    for written in words.splitlines():
        paragraph = re.sub("[ \t]+", " ", written.strip())
        way = is_right_to_left(paragraph)
        # Each line is ordered alone, so one that opens with a foreign word needs telling its way.
        lines += [
            line if is_right_to_left(line) == way else _DIRECTION_MARKS[way] + line
            for line in _broken(paragraph, size, room)
        ] or [""]
    return lines


def _broken(paragraph: str, size: float, room: float) -> Iterator[str]:
    advances = [0.0] * len(paragraph)
    for glyph in shaped(paragraph, False).glyphs:
        advances[glyph.source] += glyph.advance * size
    reach = [0.0, *accumulate(advances)]
    ends = [0]
    for piece in unbreakable_pieces(paragraph):
        fits = reach[ends[-1] + len(piece.rstrip())] - reach[ends[-1]] <= room - 1
        for part in [piece] if fits else graphemes(piece):
            ends.append(ends[-1] + len(part))
    # A space at the end of a line takes no room.
    edges = [reach[end - (paragraph[end - 1 : end] == " ")] for end in ends]
    first = 0
    while first < len(ends) - 1:
        last = max(bisect_right(edges, reach[ends[first]] + room) - 1, first + 1)
        # Shaped alone, a line can come out a little wider than it was within the paragraph.
        while width_of(line := paragraph[ends[first] : ends[last]].strip(), size) > room:
            if last == first + 1:
                break
            last -= 1
        if line:
            yield line
        first = last
