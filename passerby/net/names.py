"""What a user may be called."""

import unicodedata

from passerby.net import limits
from passerby.net.errors import Refused


def checked_name(name: str) -> str:
    """It ends up in terminals, tables and the names of files. Raises Refused."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if name and not (
        len(name) <= limits.LONGEST_NAME
        and name[0].isalnum()
        and all(unicodedata.category(it)[0] in "LMN" or it in " -_.'" for it in name)
    ):
        raise Refused(
            f"a name has up to {limits.LONGEST_NAME} letters and digits, with spaces or any of "
            "- _ . ' after the first."
        )
    return name


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
