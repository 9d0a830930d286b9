"""A program that prints an index of the system's fonts, as JSON.

It runs in a process of its own, since it can take seconds and must not hold up a frame.
"""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import uharfbuzz as hb

PAGE_BITS = 7
"""Fonts are indexed by the pages of 128 characters in which they have any."""
DRAWABLE = {"glyf", "CFF ", "CFF2", "CBDT", "sbix"}
"""The tables of outlines and pictures that can be painted."""


def changed_at(folder: str) -> int:
    """When a folder's list of files last changed, or 0 if there is no such folder."""
    try:
        return Path(folder).stat().st_mtime_ns
    except OSError:
        return 0


def build_index() -> dict[str, Any]:
    os.environ.pop("MPL_IGNORE_SYSTEM_FONTS", None)  # it is meant for plots
    from matplotlib import font_manager

    if sys.platform == "win32":
        roots = [font_manager.win32FontDirectory(), *font_manager.MSUserFontDirectories]
    else:
        roots = [*font_manager.X11FontDirectories, *font_manager.OSXFontDirectories]
    files = {*font_manager.findSystemFonts(), *font_manager.findSystemFonts(roots)}
    folders = {*roots, *(str(Path(file).parent) for file in files)}
    folders.update(folder for root in roots for folder, _, _ in os.walk(root))
    return {
        "folders": {folder: changed_at(folder) for folder in folders},
        "fonts": [font for file in sorted(files) for font in _fonts_in(file)],
    }


def _fonts_in(file: str) -> Iterator[dict[str, Any]]:
    try:
        file.encode()
        blob = hb.Blob.from_file_path(file)
    except (hb.HarfBuzzError, UnicodeError):
        return
    for index in range(min(hb.Face(blob).count, 100)):
        face = hb.Face(blob, index)
        family = face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or ""
        # A font of last resort has a box for every character.
        if DRAWABLE.isdisjoint(face.table_tags) or "LastResort" in family.replace(" ", ""):
            continue
        style = hb.Font(face).get_style_value
        is_variable = any(axis.tag == "wght" for axis in face.axis_infos)
        yield {
            "file": file,
            "index": index,
            "family": family,
            "weight": None if is_variable else style(hb.StyleTag.WEIGHT),
            "is_upright": not style(hb.StyleTag.ITALIC) and style(hb.StyleTag.WIDTH) == 100,
            "pages": sorted({code >> PAGE_BITS for code in face.unicodes}),
        }


if __name__ == "__main__":
    print(json.dumps(build_index()))
