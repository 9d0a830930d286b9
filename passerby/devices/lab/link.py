"""One piece of gear, on a thread of its own."""

import sys
import threading
from abc import ABC, abstractmethod

RETRY = 1.0
"""Seconds between attempts to connect."""
PARTING = 2.0
"""Seconds for which closing waits. A name that will not resolve can hold a thread for longer."""


class Link(ABC):
    def __init__(self, title: str) -> None:
        self.title = title
        self.fault: str | None = None
        """What is amiss just now, for the user to read."""
        self.connected = False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name=title, daemon=True)

    @property
    @abstractmethod
    def dropped(self) -> int:
        """Messages that were malformed, or past a limit."""

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(PARTING)

    @abstractmethod
    def _run(self) -> None: ...

    def _report_failure(self, error: BaseException) -> None:
        """Attempts that fail again add nothing to what is known."""
        if self.connected or not self.fault:
            state = "it was lost" if self.connected else "it cannot be reached"
            self._report(f"{state} ({cause_of(error)}). Trying again every second.")

    def _rest(self) -> None:
        self._closing.wait(RETRY)

    def _report(self, fault: str | None) -> None:
        """Each change is told once."""
        if fault != self.fault and not self._closing.is_set():
            self.fault = fault
            print(f"{self.title}: {fault or 'all is well again.'}", file=sys.stderr, flush=True)


def cause_of(error: BaseException) -> str:
    cause = getattr(error, "reason", None) or error
    text = str(getattr(cause, "strerror", None) or cause)[:200].rstrip(".") or type(error).__name__
    return "".join(it for it in text if it.isprintable())
