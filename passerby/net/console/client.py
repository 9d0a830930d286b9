"""An operator's end of a connection."""

import asyncio
import shlex
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from passerby.codec.records import encodable
from passerby.net.client.connection import Connection, open_connection, printable
from passerby.net.client.tasks import first_of
from passerby.net.protocol.invitation import Invitation
from passerby.net.protocol.limits import LARGEST_TO_SERVER
from passerby.net.protocol.messages import ConsoleCommand, Reply, ToClient, decode_to_server, encode
from passerby_base.errors import PasserbyError


class Console:
    """Sends an operator's commands, one at a time."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._replies = asyncio.Queue[Reply]()
        self.listening = asyncio.create_task(connection.listen(self._take))
        """It ends only by raising ConnectionLost or Refused."""

    async def ask(self, words: Sequence[str]) -> Reply:
        command = ConsoleCommand([encodable(word) for word in words])
        if len(content := encode(command)) > LARGEST_TO_SERVER or decode_to_server(content) is None:
            return Reply(False, "that is far longer than any command.")
        self._connection.send(command)
        reply = await first_of(self._replies.get(), self.listening)
        return Reply(reply.done, printable(reply.text))

    def _take(self, message: ToClient) -> None:
        if isinstance(message, Reply):
            self._replies.put_nowait(message)


@asynccontextmanager
async def open_console(invitation: Invitation) -> AsyncIterator[Console]:
    async with open_connection(invitation, "operator", udp=False) as connection:
        console = Console(connection)
        try:
            yield console
        finally:
            console.listening.cancel()
            await asyncio.gather(console.listening, return_exceptions=True)


def split_words(line: str) -> list[str]:
    """A line's words. Double quotes hold spaces together.

    A backslash is itself, as in a Windows path.
    """
    lexer = shlex.shlex(line.lstrip("\ufeff"), posix=True)
    lexer.whitespace_split = True
    lexer.escape = ""
    lexer.quotes = '"'
    try:
        return list(lexer)
    except ValueError:
        raise PasserbyError("a quotation mark is not closed.") from None
