"""Users meet, drop out and come back, over real sockets on loopback."""

import asyncio
import time

import pytest

from passerby.avatar.appearance import Appearance
from passerby.avatar.avatar_record import AvatarRecord
from passerby.net.protocol import limits
from passerby.net.protocol.errors import ConnectionLost, Refused
from passerby.net.protocol.messages import CallOut, PushProps
from passerby.net.server import server
from tests.support.meetings import SQUARE
from tests.support.shared_world import ADA, AT_ADA, in_a_loop, served, until, waving
from worlds import InputFrame, Pose

pytestmark = pytest.mark.realtime
ASIDE = Pose.looking((0, 5, 1.6), (0, 9, 1.6))


@in_a_loop
async def test_on_a_bad_connection_a_wave_is_answered_and_the_others_see_it():
    async with served() as shared:
        proxy = await shared.proxy()
        proxy.round_trip, proxy.loss = 0.1, 0.05
        bo, watcher = await shared.join("Bo", proxy.invitation), await shared.join(spectating=True)
        by_tcp = await shared.join("bo", head=ASIDE, udp=False)
        bo.client.wear((worn := AvatarRecord(Appearance(hair_colour="#ff0000"), 1.5)).detail())
        await until(lambda: bo.of("engaged"))
        bo.script = waving(AT_ADA)
        await until(lambda: all(user.of("response") for user in (bo, watcher, by_tcp)))
        assert [(event.user, event.detail["name"]) for event in watcher.of("gesture")] == [
            ("Bo", "wave")
        ]
        assert set(shared.present) == set(watcher.seen.users) == {"Bo", "bo 2"}
        assert [user.avatar for user in by_tcp.replica.remote_users.by_number.values()] == [
            worn,
            None,
        ]
        await until(lambda: by_tcp.seen.postures.clips[0, 1] >= 0)
        rows = [line.split("  ") for line in (await shared.command("users")).splitlines()[1:]]
        rows = [[cell.strip() for cell in row if cell] for row in rows]
        assert [(row[0], row[2], row[4]) for row in rows] == [
            ("Bo", "UDP", "with ada"),
            ("guest 2", "UDP", "spectating"),
            ("bo 2", "TCP", "at 0.0 5.0"),
        ]
        assert float(rows[0][1].split()[0]) > 99


@in_a_loop
async def test_whoever_drops_out_frees_their_npc_and_comes_back_to_every_event_once():
    async with served() as shared:
        proxy = await shared.proxy()
        bo, al = await shared.join("Bo", proxy.invitation), await shared.join("Al", head=ASIDE)
        await until(lambda: bo.of("engaged"))
        proxy.is_down = True
        proxy.cut()
        await until(lambda: bo.client.trouble and al.of("released") and not al.seen.users)
        assert al.of("released")[0].detail == {"reason": "left"}
        await shared.command("spawn box 5 5")
        al.client.send(CallOut(0, 70.0, None))
        await until(lambda: al.of("called"))
        await shared.command("invite new")
        proxy.is_down = False
        await until(lambda: "Bo" in al.seen.users and bo.of("called") and not bo.client.trouble)
        assert [obstacle.name for obstacle in bo.seen.obstacles] == ["box"]
        await until(lambda: len(bo.events) == len(shared.events))
        assert [(event.kind, event.user) for event in bo.events] == [
            (event.kind, event.user) for event in shared.events
        ]
        with pytest.raises(Refused, match="no longer holds"):
            await shared.user("Cy").running


@in_a_loop
async def test_parts_go_by_tcp_while_udp_does_not_get_through(monkeypatch):
    monkeypatch.setattr(limits, "UDP_LOST_AFTER", 0.6)
    async with served() as shared:
        proxy = await shared.proxy()
        bo = await shared.join("Bo", proxy.invitation)
        (peer,) = shared.server.sessions.slots.by_peer
        for passes in (True, False, True):
            proxy.passes_udp = passes
            await until(lambda: peer.uses_udp == bo.client.connection.uses_udp == proxy.passes_udp)
            bo.frame, then = (
                InputFrame(Pose((x := bo.frame.head.position[0] - 1, 0, 1))),
                bo.seen.time,
            )
            await until(lambda x=x: shared.present["Bo"].frame.head.position[0] == x)
            await until(lambda then=then: bo.seen.time > then + 0.6)
        assert shared.told == ["Bo has joined."]


@in_a_loop
async def test_a_stalled_client_holds_up_nobody_and_is_dropped(monkeypatch):
    async with served(f"{ADA}[crowd]\ncount = 300") as shared:
        proxy = await shared.proxy()
        await shared.join("Bo", proxy.invitation, udp=False)
        al = await shared.join("Al", head=ASIDE, udp=False)
        proxy.stall()
        peer = next(iter(shared.server.sessions.slots.by_peer))
        for _ in range(200):  # more than every buffer on the way holds
            peer.send(bytes(100_000))
        await until(lambda: not peer.is_responsive)
        then, waiting = al.seen.time, peer.socket.transport.get_write_buffer_size()
        await until(lambda: al.seen.time > then + 0.7)
        assert 0 < waiting > peer.socket.transport.get_write_buffer_size() - 5_000
        monkeypatch.setattr(limits, "LOST_AFTER", 1.5)
        await until(lambda: "Bo has dropped out." in shared.told)


@in_a_loop
async def test_a_full_world_says_so_and_a_name_is_free_once_its_user_has_left():
    async with served(most_users=1) as shared:
        bo = await shared.join("Bo")
        with pytest.raises(ConnectionLost, match="full: its limit is 1"):
            await shared.user("Al").running
        await bo.leave()
        await until(lambda: "Bo has left." in shared.told)
        assert (await shared.join("Bo")).client.name == "Bo"


@in_a_loop
async def test_a_prop_is_pushed_by_one_user_at_a_time_and_only_from_near():
    async with served(f'{SQUARE}\n[[loose]]\nkind = "ball"\nat = [1, 0]') as shared:
        near, also, far = [await shared.join(head=head) for head in (AT_ADA, AT_ADA, ASIDE)]

        def push(user, x):
            user.client.send(
                PushProps(0, user.replica.world_number, {0: ((x, 0.0, 0.1), (1.0, 0.0, 0.0, 0.0))})
            )

        push(far, 1.1)
        push(near, 19.0)
        await shared.ticks(10)
        assert shared.server.hosted_world.latest.loose[0].position[0] == 1
        push(near, 1.2)
        await shared.ticks(3)
        push(also, 1.3)
        await shared.ticks(10)
        await until(lambda: far.seen.loose[0].position[0] == 1.2)


@in_a_loop
async def test_a_relay_serves_a_site_for_about_the_cost_of_one_client_and_mends_its_connection():
    async with served(f"{ADA}[crowd]\ncount = 100") as shared:
        uplink, direct = await shared.proxy(), await shared.proxy()
        site = await shared.relay(uplink.invitation)
        far = await shared.join("Far", direct.invitation, head=ASIDE)
        users = [await shared.join(f"U{k}", site, head=ASIDE) for k in range(4)]
        fetched = uplink.bytes["down"]
        await until(
            lambda: len(far.seen.users) == 4 and all(len(user.seen.users) == 4 for user in users)
        )
        assert fetched < 2 * direct.bytes["down"]
        before = uplink.bytes["down"], direct.bytes["down"]
        await shared.ticks(45)
        assert uplink.bytes["down"] - before[0] < 1.3 * (direct.bytes["down"] - before[1])
        assert len(shared.server.sessions.slots.by_peer) == 2

        await shared.command("remove u3")
        with pytest.raises(Refused, match="removed you"):
            await users.pop().running
        uplink.cut()
        far.client.send(CallOut(0, 70.0, None))
        await until(lambda: all(f"U{k} is back." in shared.told for k in range(3)))
        await shared.command("load lab")
        await until(lambda: all(user.replica.world.name == "lab" for user in users))
        await asyncio.sleep(0.1)
        assert [len(user.of("called")) for user in users] == [1, 1, 1]


@in_a_loop
async def test_a_server_says_once_that_it_has_fallen_behind_the_clock(monkeypatch):
    monkeypatch.setattr(server, "WARN_WHEN_BEHIND", 0.9)
    async with served() as shared:
        await shared.ticks(5)
        assert not shared.told
        time.sleep(server.MOST_CATCH_UP + 1.0)
        await shared.ticks(20)
        assert len(shared.told) == 1 and "s behind the clock" in shared.told[0]
