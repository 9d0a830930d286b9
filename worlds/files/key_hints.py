"""Says where a key belongs that was written under the wrong table, going by a format's structs.

A free table that holds the keys of another format says so, and is then searched too:

    Annotated[dict[str, Any], Meta(extra={"keys_of": WorldFile})]
"""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from msgspec import inspect

from passerby_base.spelling import find_name, fold, no_such

MOST_PLACES = 4
MISTYPED = 0.75
"""A key this alike to a known one, out of 1, is taken for a slip in typing it."""
ANY_NAME = "NAME"
"""Stands in a path for a key that the user chooses, as in [bones.NAME]."""
TOP = "at the top of the file, above the first table"
_THEIR_THINGS = 'For what a user has, write who = "user with key".'
MENDS = {
    ("", "door"): "A door is an [[obstacle]] that has a name.",
    ("", "counter"): 'A counter is a [[queue]], or a [[prop]] such as a "kiosk".',
    (
        "rule",
        "once",
    ): 'Have it "remember done", and give it when = { remembers = { done = false } }.',
    ("when", "user"): _THEIR_THINGS,
    ("when", "user has"): _THEIR_THINGS,
}
"""For keys that people guess, by the name of the table that they put them in."""
_IN_CONDITIONS = "A variable goes in world = {{ {key} = ... }}, and a memory in remembers."


class _Table(NamedTuple):
    """A table of a format, and where in a file it is written."""

    path: tuple[str, ...]
    is_list: bool
    place: str
    keys: tuple[str, ...]

    @property
    def header(self) -> str:
        dotted = ".".join(self.path)
        return f"[[{dotted}]]" if self.is_list else f"[{dotted}]"

    def shared(self, path: Sequence[str]) -> int:
        """The number of names with which its path and another both begin."""
        pairs = list(zip(self.path, path, strict=False))
        differing = (k for k, (own, other) in enumerate(pairs) if own not in (other, ANY_NAME))
        return next(differing, len(pairs))


def no_such_key(key: str, value: Any, known: list[str], path: Sequence[str], root: type) -> str:
    """The message for an unknown key in the table at `path`, in a file of the format `root`."""
    if mend := MENDS.get((path[-1] if path else "", fold(key))):
        return f'no key "{key}". {mend}'
    is_mistyped = difflib.get_close_matches(key[:100].strip().lower(), known, cutoff=MISTYPED)
    hints = [_right_place(key, value, path, root)]
    if not is_mistyped:
        hints.append(_place_of_contents(key, value, root, only_outermost=any(hints)))
        if not any(hints):
            hints.append(_in_another_format(key, value, root))
    if path and path[-1] == "when" and not is_mistyped:
        hints.append(_IN_CONDITIONS.format(key=key[:64]))
    usual = no_such(key, known, "key")
    if not any(hints):
        return usual
    guess = [f'Or did you mean "{is_mistyped[0]}"?'] if is_mistyped else []
    listed = usual[usual.rindex("Known: ") :]
    return " ".join([f'no key "{key[:100]}".', *filter(None, hints), *guess, listed])


def _right_place(key: str, value: Any, path: Sequence[str], root: type, within: str = "") -> str:
    tables = _tables(root)
    homes = [table for table in tables.values() if find_name(key, table.keys)]
    if not homes:
        return ""
    name = find_name(key, homes[0].keys) or key
    as_table = [home for home in homes if (*home.path, name) in tables]
    homes = _likeliest(as_table if as_table and _is_table(value) else homes, path, root)
    places = [home.place for home in homes]
    headers = [table.header for home in homes if (table := tables.get((*home.path, name)))]
    mend = f" Its header is {_either(headers)}." if headers and _is_table(value) else ""
    return f'"{name}" belongs {within}{_either(places)}.{mend}'


def _likeliest(homes: list[_Table], path: Sequence[str], root: type) -> list[_Table]:
    """The tables round the one at `path` and within it, or else all, the nearest first.

    A key slips out of a table by a forgotten brace, and into one by following its header.
    """
    around = [home for home in homes if home.shared(path) == len(home.path)]
    within = [home for home in homes if home.shared(path) == len(path) < len(home.path)]
    here = _tables(root).get(tuple(path))
    is_inline = len(path) > 1 and here and not here.is_list
    if is_inline and around and len(around[-1].path) == len(path) - 1:
        return around[-1:]

    def remoteness(home: _Table) -> tuple[int, int]:
        return -home.shared(path), len(home.path)

    related = sorted(around, key=remoteness) + sorted(within, key=remoteness)
    return related or sorted(homes, key=remoteness)


def _place_of_contents(key: str, value: Any, root: type, *, only_outermost: bool) -> str:
    """A hint for an unknown table, if just one table of another name takes all that is in it."""
    contents = value[0] if _is_table(value) and isinstance(value, list) else value
    if not (isinstance(contents, dict) and contents):
        return ""
    fitting = [
        table
        for table in _tables(root).values()
        if all(find_name(inner, table.keys) for inner in contents)
        and fold(key) not in map(fold, table.path)
        and not (only_outermost and len(table.path) > 1)
    ]
    if not fitting:
        return ""
    first, inner = next(iter(contents.items()))
    if len(contents) == 1 and _is_table(inner):  # a header with a name too many, as [[npc.rule]]
        return _right_place(first, inner, (), root)
    subject = f'"{first}"' if len(contents) == 1 else "What is in it"
    nearest = min(len(table.path) for table in fitting)
    places = [table.place for table in fitting if len(table.path) == nearest]
    return f"{subject} belongs {places[0]}." if len(places) == 1 else ""


def _in_another_format(key: str, value: Any, root: type) -> str:
    """A hint for a world's key in a personality, or a personality's in a world."""
    from npc.behaviour.rules.personality import PersonalityFile
    from worlds.files.world_file import WorldFile  # it imports this module, by way of Table

    if root is WorldFile:
        return _right_place(key, value, (), PersonalityFile, "in a personality, ")
    if root is PersonalityFile:
        return _right_place(key, value, (), WorldFile, "in a world, ")
    return ""


def _is_table(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, dict)


def _either(choices: Sequence[str]) -> str:
    listed = choices[:MOST_PLACES]
    joint = ", or " if any("," in choice for choice in listed) else " or "
    return joint.join(listed) + (", among others" if len(choices) > MOST_PLACES else "")


@cache
def _tables(root: type) -> Mapping[tuple[str, ...], _Table]:
    """Every table of a format by its path, each before those within it."""
    top = _Table((), False, TOP, ())
    return {table.path: table for table in _walk(inspect.type_info(root), top)}


def _walk(kind: inspect.Type, at: _Table) -> Iterator[_Table]:
    """The tables within a type that is written at some place."""
    if isinstance(kind, inspect.Metadata):
        other = (kind.extra or {}).get("keys_of")
        yield from _walk(inspect.type_info(other) if other else kind.type, at)
    elif isinstance(kind, inspect.UnionType):
        for member in kind.types:
            yield from _walk(member, at)
    elif isinstance(kind, inspect.VarTupleType):
        listed = at._replace(is_list=True)
        yield from _walk(kind.item_type, listed._replace(place=f"under {listed.header}"))
    elif isinstance(kind, inspect.DictType):
        yield at
        named = at._replace(path=(*at.path, ANY_NAME))
        yield from _walk(kind.value_type, named._replace(place=f"under {named.header}"))
    elif isinstance(kind, inspect.StructType):
        yield at._replace(keys=tuple(field.name for field in kind.fields))
        for field in kind.fields:
            inner = _Table((*at.path, field.name), False, "", ())
            # A table within one of a list is mostly written inline, as `when` is.
            place = f'in "{field.name}", {at.place}' if at.is_list else f"under {inner.header}"
            yield from _walk(field.type, inner._replace(place=place))
