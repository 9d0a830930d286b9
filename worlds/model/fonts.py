"""The fonts that a world brings, checked as they are read."""

import struct
from collections.abc import Sequence
from pathlib import Path

from worlds.errors import WorldError, located
from worlds.files.reading import read_bytes, resolve_path

MAX_BYTES = 100_000_000
"""For a world's fonts together. Noto Sans CJK, for four languages at one weight, is 20 MB."""
SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf")
DRAWABLE = {b"glyf", b"CFF ", b"CFF2", b"CBDT", b"sbix"}
"""The tables of outlines and pictures that can be painted."""
REQUIRED = {b"cmap", b"head", b"hhea", b"hmtx", b"maxp"}


def read_fonts(names: Sequence[str], folder: Path) -> tuple[bytes, ...]:
    fonts: list[bytes] = []
    for name in names:
        with located(f"text, fonts, {name}"):
            fonts.append(read_font(resolve_path(folder, name)))
            if sum(map(len, fonts)) > MAX_BYTES:
                limit = MAX_BYTES // 10**6
                raise WorldError(f"with it the fonts are over the limit of {limit} MB. Name fewer.")
    return tuple(fonts)


def read_font(path: Path) -> bytes:
    """A font file's content. Of a collection, only the first font is checked and used."""
    import uharfbuzz as hb  # a server seldom needs it

    content = read_bytes(path, MAX_BYTES)
    if content.startswith((b"wOFF", b"wOF2")):
        raise WorldError("it is a web font. Name the .ttf or .otf file of the same font.")
    if not content.startswith(SIGNATURES):
        raise WorldError("it is not a font. Name a .ttf, .ttc or .otf file.")
    ends = _table_ends(content)
    if not ends or max(ends.values()) > len(content):
        raise WorldError("the font is damaged: it is cut short. Fetch it again.")
    face = hb.Face(content)
    if not (REQUIRED.issubset(ends) and face.glyph_count and face.unicodes):
        raise WorldError("the font is damaged: its letters cannot be found. Fetch it again.")
    if DRAWABLE.isdisjoint(ends):
        raise WorldError("the font has no outlines that can be drawn. Name another.")
    return content


def _table_ends(content: bytes) -> dict[bytes, int]:
    """Where each table claims to end, by its tag. Empty if the list of them is cut short."""
    try:
        (start,) = struct.unpack_from(">I", content, 12) if content[:4] == b"ttcf" else (0,)
        (count,) = struct.unpack_from(">H", content, start + 4)
        tables = [struct.unpack_from(">4s4xII", content, start + 12 + 16 * k) for k in range(count)]
    except struct.error:
        return {}
    return {tag: offset + length for tag, offset, length in tables}
