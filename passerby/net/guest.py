"""Keeps one user in a shared world, through whatever happens to their link."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from passerby.net.cargo import Cargo
from passerby.net.errors import Lost
from passerby.net.frames import is_gesturing
from passerby.net.invitation import Invitation
from passerby.net.link import Link, first_of, opened, persist, refusal
from passerby.net.messages import Down, Input, Leave, News, Piece, Seated, Sit, Unseated, Up, Wear

REPEATED = 4
"""Frames of a stroke that a datagram has again. Any other frame is made up for by the next."""
MOST_FRAMES, ROOM_FOR_FRAMES = 64, 1_100
"""In one message: a count, and bytes."""
MOST_PIECES = 512
MOST_NEWS = 100_000


class Delivery(NamedTuple):
    news: News
    cargo: Cargo | None
    """For news that is whole."""
    number: int
    name: str


class Guest:
    """Its methods belong to its loop's thread. Any thread may take from its queues."""

    def __init__(
        self, invitation: Invitation, name: str = "", *, spectating: bool = False, udp: bool = True
    ) -> None:
        self._invitation, self._udp, self.name, self.spectating = invitation, udp, name, spectating
        self.deliveries = deque[Delivery]()
        self.pieces = deque[Piece](maxlen=MOST_PIECES)
        self.trouble: str | None = None
        """Why it is trying to rejoin, while it is."""
        self.is_fetching = False
        self.link: Link | None = None
        self.watch: Callable[[Down], None] = lambda message: None
        """It is shown every message as that arrives."""
        self._ticket, self._heard, self._number = b"", 0, 0
        self._cargo: Cargo | None = None
        self._worn: Wear | None = None
        self._recent, self._count = deque[bytes](maxlen=MOST_FRAMES), 0

    async def run(self) -> None:
        """Until it is cancelled, which is to leave. Raises Lost or Refused."""
        await persist(self._visit, self._note_trouble)

    def send_frames(self, scene: int, frames: Sequence[bytes]) -> None:
        """As many of the newest as fit in a datagram each time, so none is ever split."""
        if self.link is None or not frames:
            return
        fit = min(ROOM_FOR_FRAMES // (2 + max(map(len, [*frames, *self._recent]))), MOST_FRAMES)
        for start in range(0, len(frames), fit):
            fresh = frames[start : start + fit]
            again = self.link.uses_udp and self._recent and is_gesturing(self._recent[-1])
            self._recent += fresh
            self._count += len(fresh)
            sent = min(len(fresh) + REPEATED * bool(again), fit)
            self.link.toss(Input(0, scene, self._count, list(self._recent)[-sent:]))

    def send(self, message: Up) -> None:
        if self.link:
            self.link.send(message)

    def wear(self, worn: dict[str, Any]) -> None:
        self._worn = Wear(0, worn)
        self.send(self._worn)

    def _note_trouble(self, cause: Lost | None) -> None:
        self.trouble = str(cause) if cause else None

    async def _visit(self, succeed: Callable[[], None]) -> None:
        async with opened(self._invitation, "guest", self._ticket, udp=self._udp) as link:
            post = asyncio.Queue[News | Seated | Unseated](MOST_NEWS)
            link.send(Sit(0, self.name, self.spectating, self._ticket, self._heard))
            try:
                await first_of(
                    link.listen(lambda it: self._sort(it, post)), self._follow(link, post, succeed)
                )
            except asyncio.CancelledError:
                link.send(Leave(0, for_good=True))
                raise
            finally:
                self.link, self.is_fetching = None, False

    def _sort(self, message: Down, post: "asyncio.Queue[News | Seated | Unseated]") -> None:
        self.watch(message)
        if isinstance(message, Piece):
            self.pieces.append(message)
        elif isinstance(message, News | Seated | Unseated):
            if post.full() or len(self.deliveries) > MOST_NEWS:
                raise Lost("this machine cannot keep up with the server.")
            post.put_nowait(message)

    async def _follow(
        self,
        link: Link,
        post: "asyncio.Queue[News | Seated | Unseated]",
        succeed: Callable[[], None],
    ) -> None:
        """News waits behind the world that it is about."""
        while not isinstance(message := await post.get(), Unseated):
            if isinstance(message, Seated):
                self._ticket, self._number, self.name = message.ticket, message.number, message.name
                self.link, self._count = link, 0
                self._recent.clear()
                if self._worn:
                    link.send(self._worn)
                succeed()
            news = message.news if isinstance(message, Seated) else message
            if news.scene and not (self._cargo and self._cargo.scene.number == news.scene.number):
                self.is_fetching = True
                self._cargo, self.is_fetching = await Cargo.fetched(news.scene, link.fetch), False
            cargo = self._cargo if news.scene else None
            self.deliveries.append(Delivery(news, cargo, self._number, self.name))
            self._heard = news.told
        raise refusal(message.code, message.reason)
