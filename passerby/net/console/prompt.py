"""The console as it is typed at, piped into, or given one command."""

import asyncio
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

from passerby.net.client.tasks import first_of, run
from passerby.net.console.client import Console, open_console, split_words
from passerby.net.protocol.errors import Ended
from passerby.net.protocol.invitation import Invitation
from passerby_base.errors import PasserbyError


def operate(invitation: Invitation, words: Sequence[str]) -> None:
    """Run a console. A refused command raises PasserbyError, unless someone is typing."""

    async def run_console() -> None:
        async with open_console(invitation) as console:
            if words:
                await _send(console, words)
            else:
                await _read_commands(console, sys.stdin.isatty())

    try:
        with suppress(KeyboardInterrupt):
            run(run_console())
    except Ended as cause:
        print(str(cause).capitalize())


async def _send(console: Console, words: Sequence[str]) -> None:
    reply = await console.ask(words)
    if not reply.done:
        raise PasserbyError(reply.text)
    print(reply.text, flush=True)


async def _read_commands(console: Console, typed: bool) -> None:
    if typed:
        await _send(console, ["status"])
        print('Type "help" for the commands, and "quit" to leave the server running.')
    number = 0
    while line := await first_of(_next_line("> " if typed else ""), console.listening):
        number += 1
        try:
            if (words := split_words(line)) and words[0].lower() in ("quit", "exit"):
                return
            if words:
                await _send(console, words)
        except Ended:
            raise
        except PasserbyError as cause:
            if not typed:
                raise PasserbyError(f"line {number}: {cause}") from None
            print(f"Not done: {cause}", flush=True)


async def _next_line(prompt: str) -> str:
    """A line of input, read on a thread so that pings are answered meanwhile.

    The thread is a daemon, since nothing can interrupt it.
    """
    loop = asyncio.get_running_loop()
    lines = asyncio.Queue[str]()

    def read() -> None:
        # Unbuffered, or this thread would hold a lock that Python needs as it exits.
        line = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer).readline()
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(lines.put_nowait, line.decode(errors="replace"))

    print(prompt, end="", flush=True)
    threading.Thread(target=read, daemon=True).start()
    return await lines.get()
