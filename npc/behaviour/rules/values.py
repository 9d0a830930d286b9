"""Named values, in a memory or the world's variables: setting them, and putting them in lines."""

import math
import re
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

from npc.errors import PersonalityError
from passerby_base.spelling import find_name, fold

LONGEST_LINE = 300
LONGEST_NAME = 64
LARGEST = 1e15
"""Whole numbers up to this are exact."""
Value: TypeAlias = bool | float | str
_BLANK = re.compile(rf"\{{([^{{}}]{{1,{LONGEST_NAME}}})\}}")


class Assignment(NamedTuple):
    """What "greeted", "colour = red" or "price -= 2" says."""

    name: str
    sign: str = ""
    """"=", "+=" or "-=". With none, the value is true."""
    written: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, self))

    def slip(self, verb: str) -> str | None:
        """The mend, if it seems to be meant as a sum or a value, and would be taken as a name."""
        is_sum = re.match(rf"\{{?{re.escape(fold(self.name))}\}}? ?[-+*/]", fold(self.written))
        if is_sum or re.search(r"[+*/:]| -|--| is ", self.name):
            forms = f'"{verb} NAME = VALUE", "{verb} NAME += 1" or "{verb} NAME -= 1"'
            return f'"{self}" is not worked out. Write {forms}.'
        return None

    def result(self, old: Any) -> Value:
        """The new value. In a sum, what is no number counts as 0."""
        value = _value(self.written) if self.sign else True
        if self.sign in ("", "="):
            return value
        first, second = (float(each) if isinstance(each, Real) else 0.0 for each in (old, value))
        total = first + second if self.sign == "+=" else first - second
        return min(max(round(total, 9), -LARGEST), LARGEST)  # or 0.1 + 0.2 would not be 0.3


def parse_assignment(text: str, verb: str = "remember") -> Assignment:
    name, sign, written = (part.strip() for part in text.partition("="))
    if sign and name.endswith(("+", "-")):
        name, sign = name[:-1], f"{name[-1]}="
    name = checked_name(name, verb)
    if sign and not written:
        raise PersonalityError(f'"{verb} {name} {sign}" needs a value, as in "{verb} {name} = 2".')
    if re.fullmatch(r"-?\d+,\d+", written):
        raise PersonalityError(f'write "{written}" with a decimal point.')
    if len(sign) > 1 and not (isinstance(_value(written), float) or blanks_in(written)):
        raise PersonalityError(f'"{sign}" takes a number, as in "{verb} {name} {sign} 2".')
    return Assignment(name, sign, written)


def checked_line(text: str) -> str:
    line = " ".join(text.split())
    if not 0 < len(line) <= LONGEST_LINE:
        raise PersonalityError(f'"say" takes from 1 to {LONGEST_LINE} characters to say.')
    return line


def checked_name(text: str, verb: str) -> str:
    if not 0 < len(text.strip()) <= LONGEST_NAME or "=" in text:
        raise PersonalityError(f'"{verb}" takes a name, of 1 to {LONGEST_NAME} characters.')
    return text.strip()


def key_in(values: Mapping[str, Any], name: str) -> str:
    """The key for a name. A script may have spelt it otherwise, or used keys that are not text."""
    if name in values:
        return name
    return find_name(name, [key for key in values if isinstance(key, str)]) or name


def blanks_in(text: str) -> list[str]:
    """The names that a text has in braces."""
    return [name.strip() for name in _BLANK.findall(text)]


def filled(text: str, *sources: Mapping[str, Any], longest: int = LONGEST_LINE) -> str:
    """A text with the value of each name in braces, from the first source that has it.

    A name that none has stays as it is written, and braces in a value are only text.
    """

    def value_of(blank: re.Match[str]) -> str:
        keys = ((source, key_in(source, blank[1].strip())) for source in sources)
        return next((as_words(source[key]) for source, key in keys if key in source), blank[0])

    return _BLANK.sub(value_of, text)[:longest] if "{" in text else text


def as_words(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, float) else " ".join(str(value).split())


def _value(written: str) -> Value:
    if fold(written) in ("true", "false"):
        return fold(written) == "true"
    try:
        number = float(written)
    except ValueError:
        return written.strip("\"'")
    return number if math.isfinite(number) else written
