"""What a gesture may be called. Its name is also that of its file, on any system."""

import re
import unicodedata

from gestures.gesture import GestureError

LONGEST_NAME = 64


def is_name_character(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" or character in "_-"


def gesture_name(text: str) -> str:
    """A gesture's name as it is stored, with underscores for spaces."""
    name = "_".join(unicodedata.normalize("NFC", text).replace("_", " ").split())
    if not (0 < len(name) <= LONGEST_NAME and all(map(is_name_character, name))) or name[0] == "-":
        raise GestureError(
            f"{text[:80]!r} cannot name a gesture. Use up to {LONGEST_NAME} letters, digits, "
            "spaces and hyphens, and begin with a letter or digit."
        )
    return name


def file_stem(name: str) -> str:
    """The stem of a gesture's file. Windows reserves some names, and file systems count bytes."""
    stem = gesture_name(name).encode()[:200].decode(errors="ignore")
    return f"{stem}_" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", stem.lower()) else stem
