"""Running a connection's coroutines: in which loop, side by side, and again after a loss."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from time import perf_counter
from typing import Any, TypeVar

from passerby.net.protocol import limits
from passerby.net.protocol.errors import ConnectionLost

LONGEST_WAIT = 2.0
"""Seconds between attempts to connect again."""
Result = TypeVar("Result")


async def keep_connected(
    attempt: Callable[[Callable[[], None]], Awaitable[None]],
    note: Callable[[ConnectionLost | None], None],
) -> None:
    """Try again after a loss, if an attempt has ever worked and for as long as a slot is kept.

    An attempt calls what it is given once it has got through. `note` is told of each change.
    """
    failures: int | None = None
    lost_at = 0.0

    def succeed() -> None:
        nonlocal failures
        failures = 0
        note(None)

    while True:
        try:
            await attempt(succeed)
        except ConnectionLost as cause:
            if failures == 0:
                lost_at = perf_counter()
                note(cause)
            if failures is None or perf_counter() - lost_at > limits.SLOT_KEPT:
                raise
            failures += 1
            await asyncio.sleep(min(failures * limits.PING_EVERY, LONGEST_WAIT))


async def first_of(wanted: Awaitable[Result], other: Awaitable[Any]) -> Result:
    """What `wanted` gives, unless the other raises first. A task that is handed in runs on."""
    mine, theirs = asyncio.ensure_future(wanted), asyncio.ensure_future(other)
    made = [task for task, given in ((mine, wanted), (theirs, other)) if task is not given]
    try:
        await asyncio.wait([mine, theirs], return_when=asyncio.FIRST_COMPLETED)
        if not mine.done():
            theirs.result()
        return await mine
    finally:
        for task in made:
            task.cancel()
        await asyncio.gather(*made, return_exceptions=True)


def run(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """Run a coroutine in a selector loop. Windows' own cannot watch a `UdpSocket`."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(coroutine)
