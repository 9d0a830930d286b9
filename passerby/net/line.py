"""A guest on a thread of its own, so that neither a frame nor the link waits for the other."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from passerby.net.guest import Guest
from passerby.net.link import first_of, run


class Line:
    def __init__(self, guest: Guest) -> None:
        self.guest, self._started = guest, threading.Event()
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._keep, name="guest", daemon=True)
        self._thread.start()
        self._started.wait()

    def call(self, method: Callable[..., None], *arguments: Any) -> None:
        """One of the guest's, on its thread."""
        with suppress(RuntimeError):  # it has ended, which `check` will say
            self._loop.call_soon_threadsafe(method, *arguments)

    def check(self) -> None:
        """Raises Lost or Refused once the guest has given up."""
        if self._failure:
            raise self._failure

    def close(self) -> None:
        self.call(self._leaving.set)
        self._thread.join(5.0)

    def _keep(self) -> None:
        async def stay() -> None:
            self._loop, self._leaving = asyncio.get_running_loop(), asyncio.Event()
            self._started.set()
            await first_of(self._leaving.wait(), self.guest.run())

        try:
            run(stay())
        except Exception as cause:
            self._failure = cause
        finally:
            self._started.set()
