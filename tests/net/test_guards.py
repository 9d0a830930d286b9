"""What a server refuses, tried on one that the test has started."""

import asyncio
import random
import socket
from contextlib import asynccontextmanager
from dataclasses import replace

import msgspec
import pytest
from sharing import ADA, AT_ADA, in_a_loop, served, until

from passerby.net import limits, link
from passerby.net.console import console_of
from passerby.net.errors import Lost, Refused
from passerby.net.frames import HEAD, PART, FrameEncoder
from passerby.net.messages import (
    Hello,
    Input,
    Leave,
    Order,
    Probe,
    Push,
    Seated,
    Shout,
    Sit,
    Unseated,
    Wear,
    encode,
)
from worlds import InputFrame, Pose

pytestmark = pytest.mark.realtime
ELSEWHERE = FrameEncoder((0, 0)).encode(InputFrame(Pose((9, 9, 1.6))))


@asynccontextmanager
async def bare(invitation, role="guest"):
    """A link, with what it has heard, and the task that ends with it."""
    async with link.opened(invitation, role) as it:
        it.heard = []
        it.ending = asyncio.create_task(it.listen(it.heard.append))
        yield it
        it.ending.cancel()
        await asyncio.gather(it.ending, return_exceptions=True)


async def seated(it, name="Eve", key=0):
    it.send(Sit(key, name, False))
    answers = (Seated, Unseated)
    found = await until(lambda: [m for m in it.heard if isinstance(m, answers) and m.key == key])
    return found[0]


@in_a_loop
async def test_only_the_right_secret_fingerprint_and_version_get_in(monkeypatch):
    async with served() as hall:
        assert hall.server.door.listens_at == "127.0.0.1"
        with pytest.raises(Refused, match="secret is wrong"):
            await hall.user(invitation=replace(hall.guests, secret=bytes(16))).running
        hellos = []
        monkeypatch.setattr(hall.server.door, "invites", hellos.append)
        with pytest.raises(Refused, match="not the server that made this invitation"):
            await hall.user(invitation=replace(hall.guests, fingerprint=bytes(32))).running
        assert not hellos
        monkeypatch.undo()
        monkeypatch.setattr(link, "VERSION", 2)
        with pytest.raises(Refused, match="speaks protocol 1"):
            await hall.user().running
        assert not hall.told


@in_a_loop
async def test_nobody_gives_orders_without_the_operator_s_secret():
    async with served() as hall:
        with pytest.raises(Refused, match="not the operator's"):
            async with console_of(hall.guests):
                pass
        site = await hall.relay(hall.operators)
        for invitation, role in ((hall.guests, "guest"), (hall.guests, "relay"), (site, "guest")):
            async with bare(invitation, role) as it:
                it.send(Hello(1, "operator", hall.guests.secret))
                it.send(Order(["clear"]))
                with pytest.raises(Refused, match="only an operator"):
                    await it.ending
        await hall.ticks(10)
        assert hall.server.venue.latest.names == ("ada",)


@pytest.mark.parametrize("way", ["guest", "relay", "through a relay"])
@in_a_loop
async def test_nobody_speaks_as_another(way):
    async with served() as hall:
        invitation = await hall.relay() if " " in way else hall.guests
        bo = await hall.join("Bo", invitation)
        async with bare(invitation, "relay" if way == "relay" else "guest") as eve:
            assert (await seated(eve, "Ｂo", key=5)).name == "Ｂo 2"  # noqa: RUF001
            for key in (0, 1, 2, 5):
                eve.send(Input(key, bo.replica.scene, 10**6, [ELSEWHERE]))
            await until(lambda: len(hall.present) == 2)
            for key in (0, 1, 2):
                eve.send(Shout(key, 90.0, None))
                eve.send(Leave(key, True))
            await hall.ticks(20)
            assert hall.present["Bo"].frame.head.position[0] == 0
            assert "Bo" not in {it.user for it in hall.of("called")}


@in_a_loop
async def test_datagrams_that_are_sent_again_or_made_up_do_nothing():
    async with served() as hall:
        proxy, caught = await hall.proxy(), []
        bo = await hall.join("Bo", proxy.invitation)
        proxy.watch = lambda way, it: caught.append(it)
        await until(lambda: bo.guest.link.uses_udp and len(caught) > 60)
        (peer,), opened, dice = hall.server.reception.seats.of, [], random.Random(0)
        proxy.passes_udp, old = False, caught[:60]
        await hall.ticks(5)
        peer.within_rate = lambda cost=1: opened.append(cost) or True
        bo.guest.link.toss = bo.guest.link.send = lambda message: None
        await hall.ticks(10)
        opened.clear()
        with socket.socket(type=socket.SOCK_DGRAM) as own:
            for it in old:
                for datagram in (it, it[:4] + dice.randbytes(dice.randrange(1400)), b""):
                    own.sendto(datagram, ("127.0.0.1", hall.guests.port))
                await asyncio.sleep(0)
            await hall.ticks(10)
            own.setblocking(False)
            with pytest.raises(BlockingIOError):
                own.recv(2000)
            assert not opened
            own.sendto(bo.guest.link.lane.seal(encode(Probe(1))), ("127.0.0.1", hall.guests.port))
            await until(lambda: opened)


@in_a_loop
async def test_too_much_ends_that_link_alone():
    async with served() as hall:
        bo = await hall.join("Bo")
        async with bare(hall.guests) as it:
            await it.socket.send(bytes(limits.LARGEST_UP + 1))
            with pytest.raises(Lost):
                await it.ending
        async with bare(hall.guests) as it:
            await seated(it)
            assert "has its seat already" in (await seated(it, key=1)).reason
            for _ in range(200):
                it.send(Sit(1, "", False))
            with pytest.raises(Lost, match="over 400 messages a second"):
                await it.ending
        for junk in (b"GET / HTTP/1.1\r\n\r\n", b"\x16\x03\x01" + bytes(500)):
            reader, writer = await asyncio.open_connection("127.0.0.1", hall.guests.port)
            writer.write(junk)
            await reader.read()
            writer.close()
        await hall.ticks(5)
        assert set(hall.present) == {"Bo"} and not bo.guest.trouble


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
    return head + b"".join(bytes([it]) + dice.randbytes(PART.size - 1) for it in parts)


@in_a_loop
async def test_no_message_from_a_seated_user_stops_the_server():
    world = f'{ADA}[crowd]\ncount = 20\n[[loose]]\nkind = "box"\nat = [1, 1]'
    async with served(world) as hall, bare(hall.guests, "relay") as eve:
        bo, dice = await hall.join("Bo", head=AT_ADA), random.Random(0)
        await hall.order("record start fuzz.mcap")
        for key in range(8):
            scene = (await seated(eve, key=key)).news.scene.number
        for count in range(1, 1500):
            key, pose = dice.randrange(8), ((1.0, 1.0, 0.0), (0.0, 0.0, 0.0, dice.choice([0, 1.0])))
            message = dice.choice(
                [Input(key, scene, count, [any_frame(dice)])] * 4
                + [Shout(key, 120.0, "\0"), Push(key, scene, {dice.randrange(3): pose})]
                + [Wear(key, {"appearance": {"legs": odd(dice)}, "eye_height": odd(dice)})]
            )
            fields = msgspec.msgpack.decode(encode(message))
            if dice.random() < 0.4:
                fields[dice.randrange(len(fields))] = odd(dice)
            (eve.send if count % 2 else eve.toss)(fields)
            if count % 8 == 0:
                await asyncio.sleep(0.01)
        await eve.socket.send("text")
        await hall.ticks(20)
        assert len(hall.present) == 9 and not eve.ending.done() and bo.of("called")
        assert await hall.order("record stop") == "Saved fuzz.mcap"
