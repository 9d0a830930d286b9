"""The table of a console's orders, and how their words are read."""

import inspect
import math
import re
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from npc.spelling import known_name
from passerby.errors import PasserbyError

Action: TypeAlias = Callable[..., Awaitable[str]]


class Entry(NamedTuple):
    usage: str
    action: Action

    @property
    def meaning(self) -> str:
        return self.action.__doc__ or ""


class Table(dict[str, Entry]):
    def order(self, usage: str) -> Callable[[Action], Action]:
        """The action is given the server and then the words, and its docstring is its help."""

        def enter(action: Action) -> Action:
            self[usage.split()[0]] = Entry(usage, action)
            return action

        return enter

    async def carry_out(self, server: Any, words: Sequence[str]) -> str:
        if not words or words[0].lower() == "help":
            return columns([(it.usage, it.meaning) for it in self.values()])
        entry = self[known_name(words[0], self, "order")]
        try:
            inspect.signature(entry.action).bind(server, *words[1:])
        except TypeError:
            raise PasserbyError(f"write it as: {entry.usage}") from None
        return await entry.action(server, *words[1:])


def number(word: str, what: str, least: float = -2e9, most: float = 2e9) -> float:
    """With a decimal point, or a decimal comma."""
    try:
        found = float(word.rstrip(",").replace(",", "."))
    except ValueError:
        found = math.nan
    if not least <= found <= most:
        span = f" from {least:g} to {most:,g}" if least > -2e9 else ""
        raise PasserbyError(f'{what} must be a number{span}, not "{word[:40]}".')
    return found


def whole(word: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}|[0-9]{1,3}(,[0-9]{3}){1,2}", word):
        raise PasserbyError(f'{what} must be a whole number, not "{word[:40]}".')
    return int(word.replace(",", ""))


def own_file(word: str) -> Path:
    """The operator's secret is no key to the rest of the server's machine."""
    folder = Path.cwd().resolve()
    try:
        path = (folder / word).resolve()
    except (OSError, ValueError, RuntimeError):
        raise PasserbyError(f"{word[:100]!r} cannot be the name of a file.") from None
    if not path.is_relative_to(folder):
        raise PasserbyError(f"{word[:100]}: it must lie in the folder that the server runs in.")
    return path.relative_to(folder)


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
