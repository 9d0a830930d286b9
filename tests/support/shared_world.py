"""A server in the test's own loop, and users who are told what to do."""

import asyncio
import functools
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from time import perf_counter

from harness.lossy_proxy import Proxy
from passerby.codec.events import readable_events
from passerby.net.client.client import Client
from passerby.net.client.replica import Replica
from passerby.net.client.tasks import run
from passerby.net.console.client import open_console
from passerby.net.protocol.input_frames import FrameEncoder
from passerby.net.protocol.keys import Keys
from passerby.net.server.address import Address
from passerby.net.server.hosted_world import HostedWorld
from passerby.net.server.relay import Relay
from passerby.net.server.server import Server
from tests.support.meetings import EYES, SQUARE, npc, stroke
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
    return [InputFrame(head, right=Hand(Pose(point), gesturing=True)) for point in points]


class User:
    """It sends `script` once, and otherwise `frame`, at the simulation's rate."""

    def __init__(self, invitation, name="", head=AT_ADA, **options):
        self.client, self.frame = Client(invitation, name, **options), InputFrame(head)
        self.script, self.events, self.replica = [], [], None
        self.running = asyncio.create_task(self.client.run())
        self._acting = asyncio.create_task(self._act())

    def of(self, kind):
        return [event for event in self.events if event.kind == kind]

    @property
    def seen(self):
        return self.replica.snapshot()

    async def leave(self):
        for task in (self.running, self._acting):
            task.cancel()
        await asyncio.gather(self.running, self._acting, return_exceptions=True)

    async def _act(self):
        client, last = self.client, perf_counter()
        while True:
            await asyncio.sleep(2 * TICK)
            last += (ticks := int((perf_counter() - last) / TICK)) * TICK
            while client.deliveries:
                update, bundle, number, _ = client.deliveries.popleft()
                if bundle and not (
                    self.replica and self.replica.world_number == bundle.manifest.number
                ):
                    self.replica = Replica(bundle.world(), bundle.manifest)
                    encoder = FrameEncoder(self.replica.world.origin)
                self.replica.read(update)
                self.events += readable_events(update.events)
            if self.replica:
                self.replica.take(client.parts.popleft() for _ in range(len(client.parts)))
                self.replica.advance(ticks * TICK, number, self.frame.head.numbers[:3])
                frames = [self.script.pop(0) if self.script else self.frame for _ in range(ticks)]
                client.send_frames(
                    self.replica.world_number, list(map(encoder.encode, frames[-90:]))
                )


class SharedWorld:
    """Whatever it opens is closed with it."""

    def __init__(self, stack):
        self._stack, self.told, self.events = stack, [], []

    async def open(self, text, keys=None, address=ANY_PORT, **options):
        (file := Path("world.toml")).write_text(text)
        self.server = server = Server(
            *(HostedWorld(load_world(file), 0), keys or Keys(), address),
            tell=self.told.append,
            log=self.events.extend,
            **options,
        )
        await self._stack.enter_async_context(server.listener.open())
        self.running = asyncio.create_task(server.run())
        self._stack.push_async_callback(self._stop)
        self.guests = server.listener.invitation(server.listener.keys.guest_secret)
        self.operators = server.listener.invitation(server.listener.keys.operator_secret)
        self.console = await self._stack.enter_async_context(open_console(self.operators))

    @property
    def present(self):
        return self.server.hosted_world.latest.users

    def of(self, kind):
        return [event for event in self.events if event.kind == kind]

    def user(self, name="", invitation=None, **options):
        self._stack.push_async_callback(
            (user := User(invitation or self.guests, name, **options)).leave
        )
        return user

    async def join(self, *arguments, **options):
        user = self.user(*arguments, **options)
        await until(lambda: user.running.done() or user.replica)
        assert not user.running.done(), user.running.exception()
        await until(lambda: user.client.spectating or user.client.name in self.present)
        return user

    async def proxy(self, invitation=None):
        proxy = Proxy(invitation or self.guests)
        proxy.invitation = await proxy.open()
        self._stack.callback(proxy.close)
        return proxy

    async def relay(self, invitation=None):
        relay = Relay(invitation or self.guests, Keys(), ANY_PORT, tell=self.told.append)
        await self._stack.enter_async_context(relay.listener.open())
        self._stack.callback(asyncio.create_task(relay.run()).cancel)
        await relay.connected.wait()
        return relay.listener.invitation(relay.listener.keys.guest_secret)

    async def command(self, line):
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
        self.server.recorder.stop(self.server.hosted_world)
        self.server.recorder.wait()


@asynccontextmanager
async def served(text=ADA, **options):
    async with AsyncExitStack() as stack:
        await (shared := SharedWorld(stack)).open(text, **options)
        yield shared
