"""A table's description, checked and turned into numbers to draw from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from passerby_base.arrays import Floats
from passerby_base.spelling import find_name, fold, no_such
from worlds.errors import WorldError, located
from worlds.files.description_tables import CHOICES, DescriptionTable
from worlds.model.descriptions.colours import is_colour, read_colour
from worlds.model.descriptions.growth import AGE_SPAN, OLDEST, YOUNGEST, years_at_height

KEYS = tuple(key for key in DescriptionTable.__struct_fields__ if key not in ("tags", "has"))
SHORTEST, TALLEST = 0.8, 2.3
CHILD_UNDER = 1.4
"""Metres. Someone shorter is a child, unless they have an age or a beard."""
_MENDS = {
    ("sex", "woman"): 'Write "female".',
    ("sex", "man"): 'Write "male".',
    ("sex", "girl"): 'Write "female", and give an age.',
    ("sex", "boy"): 'Write "male", and give an age.',
    ("hair", "bald"): 'Write "shaved".',
    ("build", "fat"): 'Write "heavy".',
    ("build", "tall"): "Give a height, as in height = 1.9.",
    ("build", "short"): "Give a height, as in height = 1.55.",
    **{(key, "none"): f'Write "{CHOICES[key][0]}".' for key in ("beard", "hat", "glasses", "bag")},
    **dict.fromkeys(
        [("top", "dress"), ("bottom", "dress")],
        'A dress is top = "blouse" and bottom = "skirt" or "midi", in one colour.',
    ),
}
"""For likely words that are spelled nothing like ours."""


@dataclass(frozen=True)
class Description:
    """What a table gives. An age is in years, a choice is its number, and a colour 0xRRGGBB."""

    ranges: Mapping[str, tuple[float, float]]
    lists: Mapping[str, tuple[int, ...]]
    tags: tuple[str, ...]
    has: tuple[str, ...]

    def sample(self, lots: Callable[[str], Floats]) -> dict[str, Floats]:
        """Values for some people. `lots` gives, for a key, a number from 0 to 1 for each."""
        values = {key: np.interp(lots(key), (0, 1), ends) for key, ends in self.ranges.items()}
        for key, listed in self.lists.items():
            values[key] = np.array(listed, float)[(lots(key) * len(listed)).astype(int)]
        return values


def given_values(table: DescriptionTable) -> dict[str, Any]:
    return {key: value for key in KEYS if (value := getattr(table, key)) is not None}


def read_description(table: DescriptionTable) -> Description:
    ranges = {}
    lists = {}
    for key, value in given_values(table).items():
        values = value if isinstance(value, tuple) else (value,)
        with located(key):
            if key in CHOICES:
                lists[key] = tuple(_choice(text, key) for text in values)
            elif key.endswith("_colour"):
                lists[key] = tuple(read_colour(text, key) for text in values)
            else:
                ranges[key] = _range(values[0], values[-1], key)
    shortest, tallest = ranges.get("height", (0.0, TALLEST))
    if tallest < CHILD_UNDER and not any(lists.get("beard", ())):
        ranges.setdefault("age", (years_at_height(shortest), years_at_height(tallest)))
    return Description(ranges, lists, table.tags, table.has)


def _choice(text: str, key: str) -> int:
    known = CHOICES[key]
    if (name := find_name(text, known)) is not None:
        return known.index(name)
    mend = _MENDS.get((key, fold(text)))
    if f"{key}_colour" in KEYS and is_colour(text, f"{key}_colour"):
        mend = f'For a colour, write {key}_colour = "{text}".'
    if mend:
        raise WorldError(f'no choice "{text}". {mend} Known: {", ".join(sorted(known))}.')
    raise WorldError(no_such(text, known, "choice"))


def _range(first: float, last: float, key: str) -> tuple[float, float]:
    least, most = map({"age": _years, "height": _metres}.get(key, _share), (first, last))
    if least > most:
        raise WorldError(f"put the lesser first, as in [{last}, {first}].")
    return least, most


def _share(share: float) -> float:
    if not 0 <= share <= 1:
        raise WorldError(f"give a number from 0 to 1, not {share:g}.")
    return share


def _years(age: float) -> float:
    """An age in years. An avatar's file always has a decimal point, so a bare 1 is no share."""
    if isinstance(age, float) and 0 <= age <= 1:
        return float(np.interp(age, (0, 1), AGE_SPAN))
    if not YOUNGEST <= age <= OLDEST:
        share = f" For an avatar's share, write {age}.0." if age in (0, 1) else ""
        raise WorldError(f"give years from {YOUNGEST} to {OLDEST}, not {age}.{share}")
    return age


def _metres(height: float) -> float:
    if not SHORTEST <= height <= TALLEST:
        is_centimetres = SHORTEST <= height / 100 <= TALLEST
        guess = f" Did you mean {height / 100:g}?" if is_centimetres else ""
        raise WorldError(f"give metres from {SHORTEST} to {TALLEST}, not {height:g}.{guess}")
    return height
