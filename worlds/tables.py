"""From TOML to typed tables, with complaints in the file's own terms."""

import math
import re
import tomllib
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from npc.spelling import find_name, no_such
from worlds.errors import WorldError

VERSION = 1
MAX_DEPTH = 16
MAX_CHARACTERS = 4_000_000
Table = TypeVar("Table")
Keys = tuple[str | int, ...]

_type_info: Callable[[type], inspect.Type] = cache(inspect.type_info)
_PLAIN_WORDS = {
    "`int`, got `float`": "a whole number, with no decimal point",
    "`object`, got `array`": "one table. Write its name in single brackets",
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text in quotes",
    "`bool`": "true or false",
    "`array`": "a list in [brackets]",
    "`object`": "a table",
    "Object missing required field": "it needs",
    "Expected": "expected",
}
_HINTS = (
    (r"[\u2018-\u201f]", "Use straight quotes, not curly ones."),
    (r"\u00a0", "Replace the non-breaking space with a plain one."),
    (r"=\s*-?\d+,\d", "Write numbers with a decimal point, as in 1.5."),
    (r'".*\\', "Write paths with forward slashes."),
    (r"=\s*(True|False|TRUE|FALSE)\b", "Write true and false in lower case."),
    (r"=\s*[A-Za-z]", "Put text in quotes."),
)


def parse_toml(text: str) -> dict[str, Any]:
    if len(text) > MAX_CHARACTERS:
        raise WorldError(f"over the limit of {MAX_CHARACTERS:,} characters for a TOML file.")
    # tomllib's time grows with the square of a dotted key's length.
    if re.search(rf"^[ \t\[]*(?:[\w \t\"'-]+\.){{{MAX_DEPTH}}}[^=\n]*[=\]]", text, re.MULTILINE):
        raise WorldError(f"a key nests more than {MAX_DEPTH} deep.")
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise WorldError(f"lists or tables nest more than {MAX_DEPTH} deep.") from None
    except ValueError as error:
        raise WorldError(_explain_syntax(str(error), text)) from None
    _check_values(data, ())
    if isinstance(version := data.get("version"), int) and version != VERSION:
        raise WorldError(
            f"written in format {version}, and this Passerby reads {VERSION}. Upgrade it."
        )
    return data


def as_table(data: dict[str, Any], kind: type[Table], keys: Keys = ()) -> Table:
    """Check parsed TOML against a struct. `keys` says where in its file the data lies."""
    try:
        return msgspec.convert(_tidy(data, _type_info(kind), keys), kind)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        found = re.findall(r"\.(\w+)|\[(\d+)\]", path)
        keys += tuple(name or int(index) for name, index in found)
        cause = cause.replace(" | null", "").replace(" | ", "` or `")
        for jargon, plain in _PLAIN_WORDS.items():
            cause = cause.replace(jargon, plain)
        if keys[-1:] == ("distance",) and cause.startswith("expected a table"):
            cause = "expected a range, as in { at_most = 2 }"
        elif cause.startswith("expected a list") and keys and isinstance(keys[-1], int):
            cause = "expected a list of lists, as in [[...], [...]]"
        elif keys[-1:] == ("personalities",) and path.endswith("]`") and "got a table" in cause:
            cause = 'put a name with a dot in quotes, as in { "shy.toml" = 1 }'
        elif "of length 2" in cause and keys[-1:] in (("wait",), ("visits",)):
            cause = "expected a number, or the least and the most, as in [2, 9]"
        elif "of length 2" in cause and keys[-1:] == ("limits",):
            cause = "expected the least and the most degrees, as in [0, 120]"
        elif "of length 2" in cause:
            cause = "expected two numbers, x and y, with points for decimals, as in [1.5, 2]"
        elif "of length 3" in cause:
            cause = "expected three numbers, with points for decimals, as in [1.5, 0, 2]"
        raise WorldError(_at(keys, cause.replace("`", '"') + ".")) from None


def _tidy(value: Any, kind: inspect.Type, keys: Keys) -> Any:
    """Spell keys and choices as the struct does, or refuse them with a guess at what was meant."""
    if isinstance(kind, inspect.UnionType):
        fitting = (it for it in kind.types if isinstance(it, inspect.StructType))
        kind = next(fitting, kind.types[0]) if isinstance(value, dict) else kind.types[0]
    if isinstance(kind, inspect.DictType) and isinstance(value, dict):
        return {key: _tidy(item, kind.value_type, (*keys, key)) for key, item in value.items()}
    if isinstance(kind, inspect.LiteralType) and isinstance(value, str):
        return _spelt(value, [str(choice) for choice in kind.values], "choice", keys)
    if isinstance(kind, inspect.VarTupleType):
        if isinstance(value, list):
            return [_tidy(item, kind.item_type, (*keys, k)) for k, item in enumerate(value)]
        if isinstance(value, dict) and isinstance(kind.item_type, inspect.StructType):
            raise WorldError(_at(keys, f"write [[{keys[-1]}]], with two brackets, above each."))
    if isinstance(kind, inspect.StructType) and isinstance(value, dict):
        fields, tidied = {field.name: field.type for field in kind.fields}, {}
        for key, item in value.items():
            name = _spelt(key, list(fields), "key", keys)
            if name in tidied:
                raise WorldError(_at(keys, f'"{name}" is given twice. Remove one.'))
            tidied[name] = _tidy(item, fields[name], (*keys, name))
        return tidied
    return value


def _spelt(text: str, known: list[str], what: str, keys: Keys) -> str:
    name = find_name(text, known)
    if name is None:
        misplaced = keys and what == "key" and text in ("extends", "version")
        cause = (
            f'move "{text}" to the top of the file.' if misplaced else no_such(text, known, what)
        )
        raise WorldError(_at(keys, cause))
    return name


def _check_values(value: Any, keys: Keys) -> None:
    if len(keys) > MAX_DEPTH:
        raise WorldError(f"lists or tables nest more than {MAX_DEPTH} deep.")
    if isinstance(value, float) and not math.isfinite(value):
        raise WorldError(_at(keys, f"{value} is not a usable number. Give a finite one."))
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _check_values(item, (*keys, key))


def _at(keys: Keys, cause: str) -> str:
    """Such as "npc 2, at: ...". Tables in a list count from 1; numbers in a point are not named."""
    while len(keys) > 2 and isinstance(keys[-1], int):
        keys = keys[:-1]
    place = "".join(f" {key + 1}" if isinstance(key, int) else f", {key}" for key in keys)
    return f"{place[2:]}: {cause}" if place else cause


def _explain_syntax(message: str, text: str) -> str:
    found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", message, re.DOTALL)
    if not found:
        last = text.rstrip().count("\n") + 1
        place = f"line {last}, at the end: " if "end of document" in message else ""
        cause = message.removesuffix(" (at end of document)")[:200]
        return f"{place}not valid TOML ({cause}). Is a quote or a bracket left open?"
    line = text.split("\n")[int(found[2]) - 1].strip()[:200]
    hints = (hint for pattern, hint in _HINTS if re.search(pattern, line))
    hint = next(hints, "Check the quotes, commas and brackets there and just above.")
    return f"line {found[2]}, column {found[3]}: not valid TOML ({found[1]}) in {line!r}. {hint}"
