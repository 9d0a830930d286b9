"""Prints a narration, with its repeats folded."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from passerby.runner.narration import timed
from passerby.terminal import printable

SHOWN_REPEATS = 2
"""How often a line is shown within one passage. The second time gives away a timer's period."""
MOST_SUMMED_UP = 8
INDENT = " " * len(timed(0.0, ""))


class Repeats(NamedTuple):
    number: int
    time: float
    words: str
    """Of the last."""


class LineFolder:
    """Shows the first few of each kind of line in a passage, and counts the rest.

    A kind that has once been folded stays so in later passages.
    """

    def __init__(self, output: Callable[[str], None], *, folds: bool) -> None:
        self._output = output
        self._folds = folds
        self._shown = Counter[Hashable]()
        self._folded: dict[Hashable, Repeats] = {}
        """Since each kind was last summed up."""
        self._summed_up: set[Hashable] = set()

    def show(self, time: float, words: str) -> None:
        self._output(printable(timed(time, words)))  # its words may be a stranger's

    def add(self, time: float, words: str, key: Hashable) -> bool:
        """Show a line, unless enough with its key have been. Returns whether it was shown."""
        if self._folds and (self._shown[key] >= SHOWN_REPEATS or key in self._summed_up):
            before = self._folded[key].number if key in self._folded else 0
            self._folded[key] = Repeats(before + 1, time, words)
            return False
        self._shown[key] += 1
        self.show(time, words)
        return True

    def end_passage(self, *, is_last: bool) -> None:
        """Sum up the kinds that have newly been folded, or after the last passage all."""
        keys = [key for key in self._folded if is_last or key not in self._summed_up]
        folded = [self._folded.pop(key) for key in keys]
        for number, time, words in folded[:MOST_SUMMED_UP]:
            self._output(printable(f"{INDENT}({number:,} more, to {time:.1f} s: {words})"))
        if rest := sum(repeats.number for repeats in folded[MOST_SUMMED_UP:]):
            self._output(f"{INDENT}({rest:,} other repeats)")
        self._summed_up.update(keys)
        self._shown.clear()
