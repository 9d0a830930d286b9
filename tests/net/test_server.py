"""Users meet, drop out and come back, over real sockets on loopback."""

import asyncio
import time

import pytest
from meetings import SQUARE
from sharing import ADA, AT_ADA, in_a_loop, served, until, waving

from passerby.avatar.appearance import Appearance
from passerby.avatar.notes import Worn
from passerby.net import limits, server
from passerby.net.errors import Lost, Refused
from passerby.net.messages import Push, Shout
from worlds import InputFrame, Pose

pytestmark = pytest.mark.realtime
ASIDE = Pose.looking((0, 5, 1.6), (0, 9, 1.6))


@in_a_loop
async def test_on_a_bad_link_a_wave_is_answered_and_the_others_see_it():
    async with served() as hall:
        proxy = await hall.proxy()
        proxy.round_trip, proxy.loss = 0.1, 0.05
        bo, watcher = await hall.join("Bo", proxy.invitation), await hall.join(spectating=True)
        by_tcp = await hall.join("bo", head=ASIDE, udp=False)
        bo.guest.wear((worn := Worn(Appearance(hair_colour="#ff0000"), 1.5)).detail())
        await until(lambda: bo.of("engaged"))
        bo.script = waving(AT_ADA)
        await until(lambda: all(it.of("response") for it in (bo, watcher, by_tcp)))
        assert [(it.user, it.detail["name"]) for it in watcher.of("gesture")] == [("Bo", "wave")]
        assert set(hall.present) == set(watcher.seen.users) == {"Bo", "bo 2"}
        assert [it.worn for it in by_tcp.replica.company.members.values()] == [worn, None]
        await until(lambda: by_tcp.seen.postures.clips[0, 1] >= 0)
        rows = [it.split("  ") for it in (await hall.order("users")).splitlines()[1:]]
        rows = [[cell.strip() for cell in it if cell] for it in rows]
        assert [(it[0], it[2], it[4]) for it in rows] == [
            ("Bo", "UDP", "with ada"),
            ("guest 2", "UDP", "spectating"),
            ("bo 2", "TCP", "at 0.0 5.0"),
        ]
        assert float(rows[0][1].split()[0]) > 99


@in_a_loop
async def test_whoever_drops_out_frees_their_npc_and_comes_back_to_every_event_once():
    async with served() as hall:
        proxy = await hall.proxy()
        bo, al = await hall.join("Bo", proxy.invitation), await hall.join("Al", head=ASIDE)
        await until(lambda: bo.of("engaged"))
        proxy.is_down = True
        proxy.cut()
        await until(lambda: bo.guest.trouble and al.of("released") and not al.seen.users)
        assert al.of("released")[0].detail == {"reason": "left"}
        await hall.order("spawn box 5 5")
        al.guest.send(Shout(0, 70.0, None))
        await until(lambda: al.of("called"))
        await hall.order("invite new")
        proxy.is_down = False
        await until(lambda: "Bo" in al.seen.users and bo.of("called") and not bo.guest.trouble)
        assert [it.name for it in bo.seen.obstacles] == ["box"]
        await until(lambda: len(bo.events) == len(hall.events))
        assert [(it.kind, it.user) for it in bo.events] == [
            (it.kind, it.user) for it in hall.events
        ]
        with pytest.raises(Refused, match="no longer holds"):
            await hall.user("Cy").running


@in_a_loop
async def test_pieces_go_by_tcp_while_udp_does_not_get_through(monkeypatch):
    monkeypatch.setattr(limits, "LANE_LOST_AFTER", 0.6)
    async with served() as hall:
        proxy = await hall.proxy()
        bo = await hall.join("Bo", proxy.invitation)
        (peer,) = hall.server.reception.seats.of
        for passes in (True, False, True):
            proxy.passes_udp = passes
            await until(lambda: peer.uses_udp == bo.guest.link.uses_udp == proxy.passes_udp)
            bo.frame, then = (
                InputFrame(Pose((x := bo.frame.head.position[0] - 1, 0, 1))),
                bo.seen.time,
            )
            await until(lambda x=x: hall.present["Bo"].frame.head.position[0] == x)
            await until(lambda then=then: bo.seen.time > then + 0.6)
        assert hall.told == ["Bo has joined."]


@in_a_loop
async def test_a_stalled_client_holds_up_nobody_and_is_dropped(monkeypatch):
    async with served(f"{ADA}[crowd]\ncount = 300") as hall:
        proxy = await hall.proxy()
        await hall.join("Bo", proxy.invitation, udp=False)
        al = await hall.join("Al", head=ASIDE, udp=False)
        proxy.stall()
        peer = next(iter(hall.server.reception.seats.of))
        for _ in range(200):  # more than every buffer on the way holds
            peer.send(bytes(100_000))
        await until(lambda: not peer.is_prompt)
        then, waiting = al.seen.time, peer.socket.transport.get_write_buffer_size()
        await until(lambda: al.seen.time > then + 0.7)
        assert 0 < waiting > peer.socket.transport.get_write_buffer_size() - 5_000
        monkeypatch.setattr(limits, "LOST_AFTER", 1.5)
        await until(lambda: "Bo has dropped out." in hall.told)


@in_a_loop
async def test_a_full_world_says_so_and_a_name_is_free_once_its_user_has_left():
    async with served(most_users=1) as hall:
        bo = await hall.join("Bo")
        with pytest.raises(Lost, match="full: its limit is 1"):
            await hall.user("Al").running
        await bo.leave()
        await until(lambda: "Bo has left." in hall.told)
        assert (await hall.join("Bo")).guest.name == "Bo"


@in_a_loop
async def test_a_prop_is_pushed_by_one_user_at_a_time_and_only_from_near():
    async with served(f'{SQUARE}\n[[loose]]\nkind = "ball"\nat = [1, 0]') as hall:
        near, also, far = [await hall.join(head=it) for it in (AT_ADA, AT_ADA, ASIDE)]

        def push(user, x):
            user.guest.send(Push(0, user.replica.scene, {0: ((x, 0.0, 0.1), (1.0, 0.0, 0.0, 0.0))}))

        push(far, 1.1)
        push(near, 19.0)
        await hall.ticks(10)
        assert hall.server.venue.latest.loose[0].position[0] == 1
        push(near, 1.2)
        await hall.ticks(3)
        push(also, 1.3)
        await hall.ticks(10)
        await until(lambda: far.seen.loose[0].position[0] == 1.2)


@in_a_loop
async def test_a_relay_serves_a_site_for_about_the_cost_of_one_guest_and_mends_its_link():
    async with served(f"{ADA}[crowd]\ncount = 100") as hall:
        uplink, direct = await hall.proxy(), await hall.proxy()
        site = await hall.relay(uplink.invitation)
        far = await hall.join("Far", direct.invitation, head=ASIDE)
        users = [await hall.join(f"U{k}", site, head=ASIDE) for k in range(4)]
        fetched = uplink.bytes["down"]
        await until(
            lambda: len(far.seen.users) == 4 and all(len(it.seen.users) == 4 for it in users)
        )
        assert fetched < 2 * direct.bytes["down"]
        before = uplink.bytes["down"], direct.bytes["down"]
        await hall.ticks(45)
        assert uplink.bytes["down"] - before[0] < 1.3 * (direct.bytes["down"] - before[1])
        assert len(hall.server.reception.seats.of) == 2

        await hall.order("remove u3")
        with pytest.raises(Refused, match="removed you"):
            await users.pop().running
        uplink.cut()
        far.guest.send(Shout(0, 70.0, None))
        await until(lambda: all(f"U{k} is back." in hall.told for k in range(3)))
        await hall.order("load lab")
        await until(lambda: all(it.replica.world.name == "lab" for it in users))
        await asyncio.sleep(0.1)
        assert [len(it.of("called")) for it in users] == [1, 1, 1]


@in_a_loop
async def test_a_server_says_once_that_it_has_fallen_behind_the_clock(monkeypatch):
    monkeypatch.setattr(server, "WORTH_TELLING", 0.9)
    async with served() as hall:
        await hall.ticks(5)
        assert not hall.told
        time.sleep(server.MOST_OWED + 1.0)
        await hall.ticks(20)
        assert len(hall.told) == 1 and "s behind the clock" in hall.told[0]
