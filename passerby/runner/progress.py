"""Says what is going on while something slow is done for the first time."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core import event
from rich.console import Console


class _Notice(event.Listener):  # type: ignore[misc]
    """A spinner, or in a log one line, that appears once there is real work to wait for."""

    def __init__(self, doing: str) -> None:
        self._console = Console(stderr=True)
        self._message = f"{doing} (only the first time)"
        self.status = self._console.status(self._message)
        self._shown = False

    def show(self, detail: str = "") -> None:
        self.status.update(f"{self._message} {detail}")
        if not self._shown and self._console.is_terminal:
            self.status.start()
        elif not self._shown:
            print(f"{self._message} ...", file=sys.stderr, flush=True)
        self._shown = True

    def on_start(self, compilation: event.Event) -> None:
        self.show()

    def on_end(self, compilation: event.Event) -> None:
        pass


@contextmanager
def progress(doing: str) -> Iterator[Callable[[str], None]]:
    """Say what is going on if the block compiles anything, or calls the function yielded."""
    notice = _Notice(doing)
    try:
        with event.install_listener("numba:compile", notice):
            yield notice.show
    finally:
        notice.status.stop()
