"""Which font draws a letter: the world's, then ours, then a study's, then the system's."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

import uharfbuzz as hb

from passerby.ui.text.segments import graphemes
from passerby.ui.text.system_fonts import SYSTEM_FONTS
from passerby.ui.text.typeface import BOLD, REGULAR, Typeface, our_typeface

Arguments = ParamSpec("Arguments")
Layout = TypeVar("Layout")


@dataclass(frozen=True, eq=False)
class FontSet:
    """The fonts to fall back through. With no arguments, those are ours and the system's."""

    first: tuple[bytes, ...] = ()
    """The files that are tried before ours."""
    later: tuple[bytes, ...] = ()
    language: str = ""
    """The likeliest language of Han characters that could be in several."""

    def find(self, letters: str, bold: bool, language: str = "") -> Typeface | None:
        """The first font that has all the letters."""
        given = (typeface for typeface in self._typefaces[bold] if typeface.has(letters))
        return next(given, None) or SYSTEM_FONTS.find(letters, bold, language)

    def missing_letters(self, words: str) -> str:
        """The letters that would be painted as boxes."""
        with SYSTEM_FONTS.waiting(True):
            letters = dict.fromkeys(graphemes(" ".join(words.split())))
            lacking = dict.fromkeys("".join(one for one in letters if not self.find(one, False)))
            return "".join(letter for letter in lacking if not self.find(letter, False))

    @cached_property
    def _typefaces(self) -> dict[bool, list[Typeface]]:
        first = [hb.Face(content) for content in self.first]
        later = [hb.Face(content) for content in self.later]
        return {
            bold: [*_at_weight(first, bold), our_typeface(bold), *_at_weight(later, bold)]
            for bold in (False, True)
        }


OUR_FONTS = FontSet()
_in_use = OUR_FONTS


def fonts_in_use() -> FontSet:
    return _in_use


def use_fonts(contents: tuple[bytes, ...], language: str = "") -> None:
    """Put a world's fonts first, in place of the last world's."""
    global _in_use
    if (contents, language) != (_in_use.first, _in_use.language):
        _in_use = replace(_in_use, first=contents, language=language)


def add_font(content: bytes | None) -> None:
    """Set a study's font, for letters that DejaVu Sans lacks."""
    global _in_use
    _in_use = replace(_in_use, later=(content,) if content else ())


def missing_letters(words: str) -> str:
    """The letters that would be painted as boxes, with the fonts in use."""
    return _in_use.missing_letters(words)


def revision() -> Hashable:
    """A value that changes whenever the same text might come out otherwise."""
    return _in_use, SYSTEM_FONTS.index is None


def cached_layout(
    size: int,
) -> Callable[[Callable[Arguments, Layout]], Callable[Arguments, Layout]]:
    """Like `lru_cache`, for a function that measures text. It forgets when the fonts change."""

    def decorate(function: Callable[Arguments, Layout]) -> Callable[Arguments, Layout]:
        remembered: Any = lru_cache(size)(function)
        known = revision()

        @wraps(function)
        def current(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Layout:
            nonlocal known
            if known != (now := revision()):
                known = now
                remembered.cache_clear()
            return remembered(*arguments, **keywords)

        return current

    return decorate


def _at_weight(faces: list[hb.Face], bold: bool) -> list[Typeface]:
    """The fonts in their order, but within a family that of the nearest weight first."""
    typefaces = [Typeface(face, bold) for face in faces]
    families = [typeface.family for typeface in typefaces]
    weight = BOLD if bold else REGULAR
    return sorted(typefaces, key=lambda one: (families.index(one.family), abs(one.weight - weight)))
