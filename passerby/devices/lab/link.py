"""One piece of gear, on a thread of its own."""

import sys
import threading
from abc import ABC, abstractmethod

RETRY = 1.0
"""Seconds between attempts to connect."""
CLOSE_TIMEOUT = 2.0
"""Seconds for which closing waits. A name that will not resolve can hold a thread for longer."""


class Link(ABC):
    """A connection that keeps trying, and reports its faults. A subclass gives it `_run`."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.fault: str | None = None
        """What is amiss just now, for the user to read."""
        self.connected = False
        self._dropped = 0
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name=title, daemon=True)

    @property
    def dropped(self) -> int:
        """Messages that were malformed, or past a limit."""
        return self._dropped

    def start(self) -> None:
        """Start the thread, unless that has been done."""
        if self._thread.ident is None:
            self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(CLOSE_TIMEOUT)

    @abstractmethod
    def _run(self) -> None: ...

    def _report_failure(self, error: BaseException) -> None:
        """Report a lost or failed connection. Attempts that fail again add nothing."""
        if self.connected or not self.fault:
            state = "it was lost" if self.connected else "it cannot be reached"
            self._report(f"{state} ({cause_of(error)}). Trying again every second.")

    def _wait_to_retry(self) -> None:
        self._closing.wait(RETRY)

    def _report(self, fault: str | None) -> None:
        """Set the fault, and print it if it has changed."""
        if fault != self.fault and not self._closing.is_set():
            self.fault = fault
            print(f"{self.title}: {fault or 'all is well again.'}", file=sys.stderr, flush=True)


def cause_of(error: BaseException) -> str:
    """An error's cause, as a short text that is safe to print."""
    cause = getattr(error, "reason", None) or error
    text = str(getattr(cause, "strerror", None) or cause)[:200].rstrip(".") or type(error).__name__
    return "".join(character for character in text if character.isprintable())
