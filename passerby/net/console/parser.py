"""The table of a console's commands, and how their words are read."""

import inspect
import math
import re
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from passerby_base.errors import PasserbyError
from passerby_base.spelling import known_name

Action: TypeAlias = Callable[..., Awaitable[str]]


class CommandTable(dict[str, tuple[str, Action]]):
    """Each command's usage and action, by its first word."""

    def command(self, usage: str) -> Callable[[Action], Action]:
        """Register an action. It takes the server and the words, and its docstring is its help."""

        def register(action: Action) -> Action:
            self[usage.split()[0]] = usage, action
            return action

        return register

    async def run(self, server: Any, words: Sequence[str]) -> str:
        if not words or words[0].lower() == "help":
            return as_columns([(usage, action.__doc__ or "") for usage, action in self.values()])
        usage, action = self[known_name(words[0], self, "command")]
        try:
            inspect.signature(action).bind(server, *words[1:])
        except TypeError:
            raise PasserbyError(f"write it as: {usage}") from None
        return await action(server, *words[1:])


def number(word: str, what: str, least: float = -2e9, most: float = 2e9) -> float:
    """A word as a number. It may have a decimal point, or a decimal comma."""
    try:
        found = float(word.rstrip(",").replace(",", "."))
    except ValueError:
        found = math.nan
    if not least <= found <= most:
        span = f" from {least:g} to {most:,g}" if least > -2e9 else ""
        raise PasserbyError(f'{what} must be a number{span}, not "{word[:40]}".')
    return found


def whole_number(word: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}|[0-9]{1,3}(,[0-9]{3}){1,2}", word):
        raise PasserbyError(f'{what} must be a whole number, not "{word[:40]}".')
    return int(word.replace(",", ""))


def own_file(word: str) -> Path:
    """A path within the server's folder. The operator's secret is no key to the whole machine."""
    folder = Path.cwd().resolve()
    try:
        path = (folder / word).resolve()
    except (OSError, ValueError, RuntimeError):
        raise PasserbyError(f"{word[:100]!r} cannot be the name of a file.") from None
    if not path.is_relative_to(folder):
        raise PasserbyError(f"{word[:100]}: it must lie in the folder that the server runs in.")
    return path.relative_to(folder)


def as_columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
