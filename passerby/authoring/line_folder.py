"""Prints a narration, with its repeats folded."""

from collections import Counter
from collections.abc import Callable

from passerby.runner.narration import timed
from passerby.terminal import printable

SHOWN_REPEATS = 2
"""How often a line is shown within one passage. The second time gives away a timer's period."""
MOST_SUMMED_UP = 8
INDENT = " " * len(timed(0.0, ""))


class LineFolder:
    """Shows the first few of each kind of line in a passage, and counts the rest at its end."""

    def __init__(self, output: Callable[[str], None], *, folds: bool) -> None:
        self._output = output
        self._folds = folds
        self._counts = Counter[str]()
        self._last_folded: dict[str, tuple[float, str]] = {}

    def show(self, time: float, words: str) -> None:
        self._output(printable(timed(time, words)))  # its words may be a stranger's

    def add(self, time: float, words: str, key: str) -> bool:
        """Show a line, unless enough with its key have been. Returns whether it was shown."""
        self._counts[key] += 1
        if self._folds and self._counts[key] > SHOWN_REPEATS:
            self._last_folded[key] = time, words
            return False
        self.show(time, words)
        return True

    def flush(self) -> None:
        """End the passage."""
        folded = [(self._counts[key] - SHOWN_REPEATS, *at) for key, at in self._last_folded.items()]
        for count, time, words in folded[:MOST_SUMMED_UP]:
            self._output(printable(f"{INDENT}({count:,} more, to {time:.1f} s: {words})"))
        if rest := sum(count for count, _, _ in folded[MOST_SUMMED_UP:]):
            self._output(f"{INDENT}({rest:,} other repeats)")
        self._counts.clear()
        self._last_folded.clear()
