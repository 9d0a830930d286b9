"""A server in the test's own loop, and users who are told what to do."""

import asyncio
import functools
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from time import perf_counter

from bad_link import Proxy
from meetings import EYES, SQUARE, npc, stroke

from passerby.net.console import console_of
from passerby.net.door import Address
from passerby.net.events import read_event
from passerby.net.frames import FrameEncoder
from passerby.net.guest import Guest
from passerby.net.keys import Keys
from passerby.net.link import run
from passerby.net.relay import Relay
from passerby.net.replica import Replica
from passerby.net.server import Server
from passerby.net.venue import Venue
from worlds import TICK, Hand, InputFrame, Pose, load_world

ANY_PORT = Address(port=0)
ADA = f"{SQUARE}\n{npc()}\n"
AT_ADA = Pose.looking((0, 0, EYES), (3, 0, 1.55))


def in_a_loop(test):
    @functools.wraps(test)
    def wrapped(*arguments, **keywords):
        run(asyncio.wait_for(test(*arguments, **keywords), 600))

    return wrapped


async def until(condition, seconds=30):
    deadline = perf_counter() + seconds
    while not (found := condition()):
        assert perf_counter() < deadline, "it never came to that"
        await asyncio.sleep(0.01)
    return found


def waving(head):
    points = (head.position + (0.45 - back, -0.15 - x, up - 0.3) for x, up, back in stroke("wave"))
    return [InputFrame(head, right=Hand(Pose(it), gesturing=True)) for it in points]


class User:
    """It sends `script` once, and otherwise `frame`, at the simulation's rate."""

    def __init__(self, invitation, name="", head=AT_ADA, **options):
        self.guest, self.frame = Guest(invitation, name, **options), InputFrame(head)
        self.script, self.events, self.replica = [], [], None
        self.running = asyncio.create_task(self.guest.run())
        self._acting = asyncio.create_task(self._act())

    def of(self, kind):
        return [it for it in self.events if it.kind == kind]

    @property
    def seen(self):
        return self.replica.snapshot()

    async def leave(self):
        for task in (self.running, self._acting):
            task.cancel()
        await asyncio.gather(self.running, self._acting, return_exceptions=True)

    async def _act(self):
        guest, last = self.guest, perf_counter()
        while True:
            await asyncio.sleep(2 * TICK)
            last += (ticks := int((perf_counter() - last) / TICK)) * TICK
            while guest.deliveries:
                news, cargo, number, _ = guest.deliveries.popleft()
                if cargo and not (self.replica and self.replica.scene == cargo.scene.number):
                    self.replica = Replica(cargo.world(), cargo.scene)
                    encoder = FrameEncoder(self.replica.world.origin)
                self.replica.read(news)
                self.events += map(read_event, news.events)
            if self.replica:
                self.replica.take(guest.pieces.popleft() for _ in range(len(guest.pieces)))
                self.replica.advance(ticks * TICK, number, self.frame.head.numbers[:3])
                frames = [self.script.pop(0) if self.script else self.frame for _ in range(ticks)]
                guest.send_frames(self.replica.scene, list(map(encoder.encode, frames[-90:])))


class Hall:
    """Whatever it opens is closed with it."""

    def __init__(self, stack):
        self._stack, self.told, self.events = stack, [], []

    async def open(self, text, keys=None, address=ANY_PORT, **options):
        (file := Path("world.toml")).write_text(text)
        self.server = server = Server(
            *(Venue(load_world(file), 0), keys or Keys(), address),
            tell=self.told.append,
            log=self.events.extend,
            **options,
        )
        await self._stack.enter_async_context(server.door.open())
        self.running = asyncio.create_task(server.run())
        self._stack.push_async_callback(self._stop)
        self.guests = server.door.invitation(server.door.keys.guests)
        self.operators = server.door.invitation(server.door.keys.operators)
        self.console = await self._stack.enter_async_context(console_of(self.operators))

    @property
    def present(self):
        return self.server.venue.latest.users

    def of(self, kind):
        return [it for it in self.events if it.kind == kind]

    def user(self, name="", invitation=None, **options):
        self._stack.push_async_callback(
            (it := User(invitation or self.guests, name, **options)).leave
        )
        return it

    async def join(self, *arguments, **options):
        it = self.user(*arguments, **options)
        await until(lambda: it.running.done() or it.replica)
        assert not it.running.done(), it.running.exception()
        await until(lambda: it.guest.spectating or it.guest.name in self.present)
        return it

    async def proxy(self, invitation=None):
        proxy = Proxy(invitation or self.guests)
        proxy.invitation = await proxy.open()
        self._stack.callback(proxy.close)
        return proxy

    async def relay(self, invitation=None):
        relay = Relay(invitation or self.guests, Keys(), ANY_PORT, tell=self.told.append)
        await self._stack.enter_async_context(relay.door.open())
        self._stack.callback(asyncio.create_task(relay.run()).cancel)
        await relay.linked.wait()
        return relay.door.invitation(relay.door.keys.guests)

    async def order(self, line):
        reply = await self.console.ask(line.split())
        assert reply.done, reply.text
        return reply.text

    async def ticks(self, count):
        """The server must go on for so many."""
        wanted = self.server.pace[0] + count * TICK
        await until(lambda: self.running.done() or self.server.pace[0] >= wanted)
        assert not self.running.done(), self.running.exception()

    async def _stop(self):
        self.server.is_stopping = True
        await self.running
        self.server.archivist.stop(self.server.venue)
        self.server.archivist.wait()


@asynccontextmanager
async def served(text=ADA, **options):
    async with AsyncExitStack() as stack:
        await (hall := Hall(stack)).open(text, **options)
        yield hall
