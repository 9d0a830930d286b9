"""Matching what people typed to the names that exist."""

import difflib
import unicodedata
from collections.abc import Collection


class PersonalityError(ValueError):
    """A rule or step that cannot be followed."""


def fold(text: str) -> str:
    """The same for texts that differ only in case, spacing or how accents are encoded."""
    return " ".join(unicodedata.normalize("NFC", text).replace("_", " ").casefold().split())


def find_name(text: str, known: Collection[str]) -> str | None:
    return next((name for name in known if fold(name) == fold(text)), None)


def no_such(text: str, known: Collection[str], what: str) -> str:
    """A message that names the way out."""
    close = difflib.get_close_matches(text[:100].strip().lower(), list(known), n=1)
    guess = f' Did you mean "{close[0]}"?' if close else ""
    return f'no {what} "{text[:100]}".{guess} Known: {", ".join(sorted(known))}.'


def known_name(text: str, known: Collection[str], what: str) -> str:
    name = find_name(text, known)
    if name is None:
        raise PersonalityError(no_such(text, known, what))
    return name
