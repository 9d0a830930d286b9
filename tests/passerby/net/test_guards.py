"""What a server refuses, tried on one that the test has started."""

import asyncio
import random
import socket
from contextlib import asynccontextmanager
from dataclasses import replace

import msgspec
import pytest

from passerby.net.client import connection
from passerby.net.console.client import open_console
from passerby.net.protocol import limits
from passerby.net.protocol.errors import ConnectionLost, Refused
from passerby.net.protocol.input_frames import HEAD, PART, FrameEncoder
from passerby.net.protocol.messages import (
    VERSION,
    CallOut,
    ConsoleCommand,
    Hello,
    Input,
    Join,
    Joined,
    Leave,
    Probe,
    PushProps,
    Removed,
    SetAvatar,
    encode,
)
from tests.support.shared_world import ADA, AT_ADA, in_a_loop, served, until
from worlds import InputFrame, Pose

pytestmark = pytest.mark.realtime
ELSEWHERE = FrameEncoder((0, 0)).encode(InputFrame(Pose((9, 9, 1.6))))


@asynccontextmanager
async def bare(invitation, role="guest"):
    """A connection, with what it has heard, and the task that ends with it."""
    async with connection.open_connection(invitation, role) as opened:
        opened.heard = []
        opened.ending = asyncio.create_task(opened.listen(opened.heard.append))
        yield opened
        opened.ending.cancel()
        await asyncio.gather(opened.ending, return_exceptions=True)


async def joined(opened, name="Eve", key=0):
    opened.send(Join(key, name, False))
    answers = (Joined, Removed)
    found = await until(
        lambda: [m for m in opened.heard if isinstance(m, answers) and m.key == key]
    )
    return found[0]


@in_a_loop
async def test_only_the_right_secret_fingerprint_and_version_get_in(monkeypatch):
    async with served() as shared:
        assert shared.server.listener.listens_at == "127.0.0.1"
        with pytest.raises(Refused, match="secret is wrong"):
            await shared.user(invitation=replace(shared.guests, secret=bytes(16))).running
        hellos = []
        monkeypatch.setattr(shared.server.listener, "accepts_secret", hellos.append)
        with pytest.raises(Refused, match="not the server that made this invitation"):
            await shared.user(invitation=replace(shared.guests, fingerprint=bytes(32))).running
        assert not hellos
        monkeypatch.undo()
        monkeypatch.setattr(connection, "VERSION", VERSION + 1)
        with pytest.raises(Refused, match=f"speaks protocol {VERSION}"):
            await shared.user().running
        assert not shared.told


@in_a_loop
async def test_nobody_gives_commands_without_the_operator_s_secret():
    async with served() as shared:
        with pytest.raises(Refused, match="not the operator's"):
            async with open_console(shared.guests):
                pass
        site = await shared.relay(shared.operators)
        for invitation, role in (
            (shared.guests, "guest"),
            (shared.guests, "relay"),
            (site, "guest"),
        ):
            async with bare(invitation, role) as opened:
                opened.send(Hello(1, "operator", shared.guests.secret))
                opened.send(ConsoleCommand(["clear"]))
                with pytest.raises(Refused, match="only an operator"):
                    await opened.ending
        await shared.ticks(10)
        assert shared.server.hosted_world.latest.names == ("ada",)


@pytest.mark.parametrize("way", ["guest", "relay", "through a relay"])
@in_a_loop
async def test_nobody_speaks_as_another(way):
    async with served() as shared:
        invitation = await shared.relay() if " " in way else shared.guests
        bo = await shared.join("Bo", invitation)
        async with bare(invitation, "relay" if way == "relay" else "guest") as eve:
            assert (await joined(eve, "Ｂo", key=5)).name == "Ｂo 2"  # noqa: RUF001
            for key in (0, 1, 2, 5):
                eve.send(Input(key, bo.replica.world_number, 10**6, [ELSEWHERE]))
            await until(lambda: len(shared.present) == 2)
            for key in (0, 1, 2):
                eve.send(CallOut(key, 90.0, None))
                eve.send(Leave(key, True))
            await shared.ticks(20)
            assert shared.present["Bo"].frame.head.position[0] == 0
            assert "Bo" not in {event.user for event in shared.of("called")}


@in_a_loop
async def test_datagrams_that_are_sent_again_or_made_up_do_nothing():
    async with served() as shared:
        proxy, caught = await shared.proxy(), []
        bo = await shared.join("Bo", proxy.invitation)
        proxy.watch = lambda way, data: caught.append(data)
        await until(lambda: bo.client.connection.uses_udp and len(caught) > 60)
        (peer,), opened, dice = shared.server.sessions.slots.by_peer, [], random.Random(0)
        proxy.passes_udp, old = False, caught[:60]
        await shared.ticks(5)
        peer.within_rate = lambda cost=1: opened.append(cost) or True
        bo.client.connection.send_unreliable = bo.client.connection.send = lambda message: None
        await shared.ticks(10)
        opened.clear()
        with socket.socket(type=socket.SOCK_DGRAM) as own:
            for data in old:
                for datagram in (data, data[:4] + dice.randbytes(dice.randrange(1400)), b""):
                    own.sendto(datagram, ("127.0.0.1", shared.guests.port))
                await asyncio.sleep(0)
            await shared.ticks(10)
            own.setblocking(False)
            with pytest.raises(BlockingIOError):
                own.recv(2000)
            assert not opened
            own.sendto(
                bo.client.connection.channel.seal(encode(Probe(1))),
                ("127.0.0.1", shared.guests.port),
            )
            await until(lambda: opened)


@in_a_loop
async def test_too_much_ends_that_connection_alone():
    async with served() as shared:
        bo = await shared.join("Bo")
        async with bare(shared.guests) as opened:
            await opened.socket.send(bytes(limits.LARGEST_TO_SERVER + 1))
            with pytest.raises(ConnectionLost):
                await opened.ending
        async with bare(shared.guests) as opened:
            await joined(opened)
            assert "has its user already" in (await joined(opened, key=1)).reason
            for _ in range(200):
                opened.send(Join(1, "", False))
            with pytest.raises(ConnectionLost, match="over 400 messages a second"):
                await opened.ending
        for junk in (b"GET / HTTP/1.1\r\n\r\n", b"\x16\x03\x01" + bytes(500)):
            reader, writer = await asyncio.open_connection("127.0.0.1", shared.guests.port)
            writer.write(junk)
            await reader.read()
            writer.close()
        await shared.ticks(5)
        assert set(shared.present) == {"Bo"} and not bo.client.trouble


def odd(dice):
    nan = float("nan")
    choices = [None, nan, -1, 2**63, 1e308, "", "é" * 300, b"", b"\xff" * 40, [], {}, [[nan] * 3]]
    return dice.choice([*choices, {"appearance": {"height": nan}, "eye_height": 1.6}, {0: [nan]}])


def any_frame(dice):
    """Well formed, and anywhere at all."""
    numbers = [dice.choice([0, 30_000, 2**31 - 1, -(2**31)]) for _ in range(3)]
    turn = [dice.choice([0, 1, 32767, -32768]) for _ in range(4)]
    head = HEAD.pack(
        *dice.randbytes(7) if dice.random() < 0.2 else [60, *bytes(6)], *numbers, *turn
    )
    parts = (dice.choice([0, 3, 253, 254, 255, 255]) for _ in range(dice.randrange(4)))
    return head + b"".join(bytes([part]) + dice.randbytes(PART.size - 1) for part in parts)


@in_a_loop
async def test_no_message_from_a_joined_user_stops_the_server():
    world = f'{ADA}[crowd]\ncount = 20\n[[loose]]\nkind = "box"\nat = [1, 1]'
    async with served(world) as shared, bare(shared.guests, "relay") as eve:
        bo, dice = await shared.join("Bo", head=AT_ADA), random.Random(0)
        await shared.command("record start fuzz.mcap")
        for key in range(8):
            world_number = (await joined(eve, key=key)).update.manifest.number
        for count in range(1, 1500):
            key, pose = dice.randrange(8), ((1.0, 1.0, 0.0), (0.0, 0.0, 0.0, dice.choice([0, 1.0])))
            message = dice.choice(
                [Input(key, world_number, count, [any_frame(dice)])] * 4
                + [
                    CallOut(key, 120.0, "\0"),
                    PushProps(key, world_number, {dice.randrange(3): pose}),
                ]
                + [SetAvatar(key, {"appearance": {"legs": odd(dice)}, "eye_height": odd(dice)})]
            )
            fields = msgspec.msgpack.decode(encode(message))
            if dice.random() < 0.4:
                fields[dice.randrange(len(fields))] = odd(dice)
            (eve.send if count % 2 else eve.send_unreliable)(fields)
            if count % 8 == 0:
                await asyncio.sleep(0.01)
        await eve.socket.send("text")
        await shared.ticks(20)
        assert len(shared.present) == 9 and not eve.ending.done() and bo.of("called")
        assert await shared.command("record stop") == "Saved fuzz.mcap"
