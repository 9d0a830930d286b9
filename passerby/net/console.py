"""An operator's end of a link."""

import asyncio
import shlex
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from passerby.errors import PasserbyError
from passerby.net.invitation import Invitation
from passerby.net.limits import LARGEST_UP
from passerby.net.link import Link, first_of, opened, printable
from passerby.net.messages import Down, Order, Reply, decode_up, encode


class Console:
    def __init__(self, link: Link) -> None:
        self._link, self._replies = link, asyncio.Queue[Reply]()
        self.listening = asyncio.create_task(link.listen(self._take))
        """It ends only by raising Lost or Refused."""

    async def ask(self, words: Sequence[str]) -> Reply:
        order = Order([it.encode(errors="replace").decode() for it in words])
        if len(content := encode(order)) > LARGEST_UP or decode_up(content) is None:
            return Reply(False, "that is far longer than any order.")
        self._link.send(order)
        reply = await first_of(self._replies.get(), self.listening)
        return Reply(reply.done, printable(reply.text))

    def _take(self, message: Down) -> None:
        if isinstance(message, Reply):
            self._replies.put_nowait(message)


@asynccontextmanager
async def console_of(invitation: Invitation) -> AsyncIterator[Console]:
    async with opened(invitation, "operator", udp=False) as link:
        console = Console(link)
        try:
            yield console
        finally:
            console.listening.cancel()
            await asyncio.gather(console.listening, return_exceptions=True)


def words_of(line: str) -> list[str]:
    """Double quotes hold spaces together. A backslash is itself, as in a Windows path."""
    lexer = shlex.shlex(line.lstrip("\ufeff"), posix=True)
    lexer.whitespace_split, lexer.escape, lexer.quotes = True, "", '"'
    try:
        return list(lexer)
    except ValueError:
        raise PasserbyError("a quotation mark is not closed.") from None
