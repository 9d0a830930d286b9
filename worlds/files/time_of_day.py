"""The time of day, as a world file writes it."""

import re
import unicodedata

from passerby_base.spelling import find_name, no_such
from worlds.errors import WorldError

NAMED_HOURS = {"dawn": 5.25, "day": 14 + 1 / 3, "dusk": 19.1, "night": 23.0}
"""Hours after midnight."""


def read_hour(text: str) -> float:
    """Hours after midnight, from a name such as "dusk" or a time such as "19:30"."""
    if name := find_name(text, NAMED_HOURS):
        return NAMED_HOURS[name]
    clock = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", unicodedata.normalize("NFKC", text).strip())
    if not clock:
        raise WorldError(
            f'{no_such(text, list(NAMED_HOURS), "time")} Or give one from "0:00" to "23:59".'
        )
    return int(clock[1]) + int(clock[2]) / 60
