"""The console as it is typed at, piped into, or given one order."""

import asyncio
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

from passerby.errors import PasserbyError
from passerby.net.console import Console, console_of, words_of
from passerby.net.errors import Ended
from passerby.net.invitation import Invitation
from passerby.net.link import first_of, run


def operate(invitation: Invitation, words: Sequence[str]) -> None:
    """A refused order raises PasserbyError, unless someone is typing."""

    async def attend() -> None:
        async with console_of(invitation) as console:
            if words:
                await _give(console, words)
            else:
                await _converse(console, sys.stdin.isatty())

    try:
        with suppress(KeyboardInterrupt):
            run(attend())
    except Ended as cause:
        print(str(cause).capitalize())


async def _give(console: Console, words: Sequence[str]) -> None:
    reply = await console.ask(words)
    if not reply.done:
        raise PasserbyError(reply.text)
    print(reply.text, flush=True)


async def _converse(console: Console, typed: bool) -> None:
    if typed:
        await _give(console, ["status"])
        print('Type "help" for the orders, and "quit" to leave the server running.')
    number = 0
    while line := await first_of(_next_line("> " * typed), console.listening):
        number += 1
        try:
            if (words := words_of(line)) and words[0].lower() in ("quit", "exit"):
                return
            if words:
                await _give(console, words)
        except Ended:
            raise
        except PasserbyError as cause:
            if not typed:
                raise PasserbyError(f"line {number}: {cause}") from None
            print(f"Not done: {cause}", flush=True)


async def _next_line(prompt: str) -> str:
    """Pings are answered meanwhile. The thread is a daemon, since nothing can interrupt it."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str]()

    def read() -> None:
        # Unbuffered, or this thread would hold a lock that Python needs as it exits.
        line = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer).readline()
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(lines.put_nowait, line.decode(errors="replace"))

    print(prompt, end="", flush=True)
    threading.Thread(target=read, daemon=True).start()
    return await lines.get()
