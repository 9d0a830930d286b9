"""What a user may be called."""

import unicodedata

from passerby.net.protocol import limits
from passerby.net.protocol.errors import Refused

APOSTROPHES = "'\u2018\u2019\u02bc"
"""Phones and word processors type the curly ones."""
HYPHENS = "-\u2010\u2011\u2013"
JOINERS = "\u200c\u200d\u180e"
"""Unseen, but part of the spelling in Persian, Mongolian and the scripts of India."""
OTHER_MARKS = " _.\u00b7\u30fb\u05be\u05f3\u05f4\u0f0b"
"""With those that stand inside Catalan, Japanese, Hebrew and Tibetan names."""
_PUNCTUATION = APOSTROPHES + HYPHENS + JOINERS + OTHER_MARKS
_LOOK_ALIKES = str.maketrans(
    APOSTROPHES + HYPHENS, "'" * len(APOSTROPHES) + "-" * len(HYPHENS), JOINERS
)


def checked_name(name: str) -> str:
    """A name, tidied, or else Refused. It ends up in terminals, tables and the names of files."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if name and not (
        len(name) <= limits.LONGEST_NAME
        and name[0].isalnum()
        and all(unicodedata.category(sign)[0] in "LMN" or sign in _PUNCTUATION for sign in name)
    ):
        raise Refused(
            f"a name has up to {limits.LONGEST_NAME} letters and digits, with spaces or any of "
            "- _ . ' after the first."
        )
    return name


def folded(name: str) -> str:
    """A key that is the same for names that look alike, so that no two users have those."""
    plain = unicodedata.normalize("NFKC", name.translate(_LOOK_ALIKES)).casefold()
    return " ".join(plain.split())
