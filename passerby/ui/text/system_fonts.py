"""The fonts that are installed on this machine. Nothing is looked for until a letter needs it."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import msgspec

from passerby.ui.text import indexer
from passerby.ui.text.typeface import BOLD, REGULAR, Typeface, open_typeface
from passerby_base.cache import Cache, fingerprint

INDEXING_SECONDS = 120
"""After which it is given up."""
FAMILIES = {
    "ja": ("Noto Sans CJK JP", "Noto Sans JP", "Yu Gothic", "Meiryo", "Hiragino Sans"),
    "ko": ("Noto Sans CJK KR", "Noto Sans KR", "Malgun Gothic", "Apple SD Gothic Neo"),
    "zh-Hans": ("Noto Sans CJK SC", "Noto Sans SC", "Microsoft YaHei", "PingFang SC", "Heiti SC"),
    "zh-Hant": (
        "Noto Sans CJK TC",
        "Noto Sans TC",
        "Microsoft JhengHei",
        "PingFang TC",
        "Heiti TC",
    ),
}
"""The usual fonts of Linux, Windows and macOS for each language that writes with Han."""
GOOD_NAMES = ("Emoji", "Noto Sans", " UI", "Sans", "Gothic", "Hei")
"""Parts of the names of fonts that suit ours, best first. Only emoji fonts join emoji."""


class InstalledFont(msgspec.Struct, frozen=True):
    file: str
    index: int
    """Its place in a file that holds several."""
    family: str
    weight: float | None
    """None if it has every weight."""
    is_upright: bool
    """Whether it is neither italic, narrow nor wide."""
    pages: frozenset[int]


class FontIndex(msgspec.Struct):
    folders: dict[str, int] = {}
    """When each folder of fonts last changed. Installing a font changes one."""
    fonts: tuple[InstalledFont, ...] = ()


class SystemFonts:
    """Finds installed fonts by their letters, from an index that is loaded on another thread."""

    def __init__(self) -> None:
        self.index: FontIndex | None = None
        self._loader: threading.Thread | None = None
        self._waits = True
        self._ranked = lru_cache(1024)(self._rank)

    @contextmanager
    def waiting(self, waits: bool) -> Iterator[None]:
        """Say whether a search in the block waits for the index, or finds nothing meanwhile."""
        before = self._waits
        self._waits = waits
        try:
            yield
        finally:
            self._waits = before

    @property
    def is_loading(self) -> bool:
        return self._loader is not None and self.index is None

    def find(self, letters: str, bold: bool, language: str = "") -> Typeface | None:
        """The best installed font that has all the letters."""
        if self._loader is None:
            self._loader = threading.Thread(target=self._load, name="fonts", daemon=True)
            self._loader.start()
        if self._waits:
            self._loader.join()
        if self.index is None:
            return None
        ranked = self._ranked(ord(letters[0]) >> indexer.PAGE_BITS, bold, language)
        opened = (open_typeface(font.file, font.index, bold) for font in ranked)
        return next((typeface for typeface in opened if typeface.has(letters)), None)

    def _load(self) -> None:
        self.index = load_index()

    def _rank(self, page: int, bold: bool, language: str) -> list[InstalledFont]:
        usual = FAMILIES.get(language, ())
        weight = BOLD if bold else REGULAR

        def rank(font: InstalledFont) -> tuple[float, ...]:
            return (
                not font.is_upright,
                not font.family.startswith(usual),
                *(name not in font.family for name in GOOD_NAMES),
                abs((font.weight or weight) - weight),
                len(font.family),
            )

        fonts = self.index.fonts if self.index else ()
        return sorted((font for font in fonts if page in font.pages), key=rank)


def load_index() -> FontIndex:
    """The index from the cache, or a new one if fonts have been installed or removed since."""
    entries = Cache("fonts")
    name = fingerprint(indexer.__name__, str(Path.home()))
    if stored := entries.read(name):
        index = msgspec.json.decode(stored, type=FontIndex)
        if all(indexer.changed_at(folder) == then for folder, then in index.folders.items()):
            return index
    # -P keeps the script's own folder out of the places that it imports from.
    command = [sys.executable, "-P", indexer.__file__]
    try:
        printed = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=INDEXING_SECONDS,
        ).stdout
        index = msgspec.json.decode(printed, type=FontIndex)
    except (OSError, subprocess.SubprocessError, msgspec.DecodeError) as error:
        print(f"The system's fonts could not be listed: {error}", file=sys.stderr, flush=True)
        return FontIndex()
    entries.write(name, printed)
    return index


SYSTEM_FONTS = SystemFonts()
