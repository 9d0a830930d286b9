"""Every order, judged by what a guest then sees."""

import random
import re
from pathlib import Path

import pytest
from commandline import passerby
from sharing import ADA, AT_ADA, in_a_loop, served, until, waving

from passerby.net.errors import Refused
from passerby.net.orders import ORDERS
from passerby.recording import Recording
from worlds import InputFrame, Pose

pytestmark = pytest.mark.realtime
WORLD = f"""{ADA}
[crowd]
count = 5
personalities = {{ friendly = 1, rude = 1 }}
[[loose]]
kind = "ball"
at = [1, 1]
"""


@in_a_loop
async def test_the_crowd_and_objects_change_for_a_guest():
    async with served(WORLD) as hall:
        bo, sim = await hall.join("Bo"), hall.server.venue.simulation
        for line in ("Crowd 12", "mix rude=1", "spawn Crate 5 5,5 2 1 3", "event fall -3 -3"):
            await hall.order(line)
        await until(lambda: bo.seen.happenings and len(bo.seen.ids) == 13)
        assert {sim.npc(it).personality for it in bo.seen.names[1:]} == {"rude"}
        assert [(it.area.bounds, it.height) for it in bo.seen.obstacles] == [((4, 5, 6, 6), 3)]
        for line in ("move crate -5 0", "resize crate 4 4 1", "prop 0 2 2", "send ADA 3 9"):
            await hall.order(line)
        await until(lambda: bo.seen.loose[0].position[:2] == (2, 2) and len(sim.route("ada")) > 1)
        assert [(it.area.bounds, it.height) for it in bo.seen.obstacles] == [((-7, -2, -3, 2), 1)]
        assert "Crate   -5.00 0.00" in await hall.order("objects")
        assert "All answered within" in await hall.order("ping")
        for line in ("social ignore", "despawn crate", "clear"):
            await hall.order(line)
        await until(lambda: not (bo.seen.names or bo.seen.obstacles))
        await hall.order("remove bo")
        with pytest.raises(Refused, match="removed you"):
            await bo.running


@in_a_loop
async def test_an_order_that_cannot_be_followed_says_why_and_changes_nothing(tmp_path):
    Path("bad.toml").write_text("[ground]\narea = 3")
    Path("old.mcap").write_text("precious")
    async with served(WORLD) as hall:
        for line, cause in {
            "spwan": 'Did you mean "spawn"',
            "spawn box": "write it as: spawn NAME X Y",
            "spawn box nan 0": 'X must be a number, not "nan"',
            "spawn box 50 0": "X runs from -20.0 to 20.0",
            "spawn box 0 0 1e9": "WIDTH must be a number from 0.05 to 100",
            "crowd 1.5": "whole number",
            "crowd 999,999": "the count must be from 0 to",
            "mix shy=1": "Known: friendly, rude",
            "move box 1 1": "no objects",
            "prop 3 0 0": "no loose prop 3",
            "event Bang": "say at which x and y",
            "event bnag": 'Did you mean "bang"',
            "remove Bo": "nobody is here",
            "pause": "only a replay",
            "load bad.toml": "bad.toml: ground",
            "load ../elsewhere.toml": "must lie in the folder",
            f"record start {tmp_path.parent / 'up.mcap'}": "must lie in the folder",
            "record start world.toml": "ends in .mcap",
            "record start old.mcap": "exists already",
            "record stop": "nothing is being recorded",
            "play old.mcap": "old.mcap: ",
        }.items():
            reply = await hall.console.ask(line.split())
            assert not reply.done and cause in reply.text, reply.text
            assert not re.match(r"[A-Z]\w+: ", reply.text), reply.text
        assert len(hall.server.venue.latest.ids) == 6 and Path("old.mcap").read_text() == "precious"


@in_a_loop
async def test_no_words_stop_the_server():
    words = ["0", "1", "3", "-19.9", "100", "1e-320", "ada", "box", "", "\0", "x" * 300, "start"]
    dice, done = random.Random(0), 0
    async with served(WORLD) as hall:
        await hall.join("Bo")
        await hall.order("spawn all 0 0 100 100")
        await hall.ticks(10)
        for line in (
            "crowd 9",
            "event performer 0 0",
            "send ada 1 1",
            "despawn all",
            "spawn box 1 1",
        ):
            await hall.console.ask(line.split())
        for _ in range(600):
            order = dice.choice([it for it in ORDERS if it != "shutdown"])
            done += (
                await hall.console.ask([order, *dice.choices(words, k=dice.randrange(5))])
            ).done
        await hall.ticks(5)
    assert done > 20


@in_a_loop
async def test_a_recording_begun_late_has_every_user_and_plays_as_one_more():
    async with served() as hall:
        bo, _ = await hall.join("Bo"), await hall.join("Al", head=Pose((-9, -9, 1.6)))
        await until(lambda: bo.of("engaged"))
        await hall.order("event performer 15 15")
        await hall.ticks(3)
        await hall.order("record start late.mcap")
        bo.script = [InputFrame(AT_ADA)] * 150 + waving(AT_ADA)
        await until(lambda: bo.of("response"))
        await hall.order("record stop")
        with Recording("late.mcap") as it:
            assert set(it.users) == {"Al", "Bo"} and not it.damage
            (wave,) = (event for event in it.events if event.kind == "gesture")
            assert wave.time == pytest.approx(bo.of("gesture")[0].time - it.under_way)
            assert -1 < it.snapshot(0).happenings[0].began < 0

        await bo.leave()
        watcher = await hall.join(spectating=True)
        await hall.order("load world.toml")
        assert 'Playing Bo, as "replay"' in await hall.order("play late.mcap bo")
        await hall.order("pause")
        await hall.ticks(150)
        assert watcher.seen.users["replay"].frame.paused and not watcher.of("engaged")
        await hall.order("resume replay")
        await until(lambda: "replay has ended." in hall.told and watcher.of("response"))
        assert [(it.user, it.detail["gesture"]) for it in watcher.of("response")] == [
            ("replay", "wave")
        ]
    code, said = passerby("replay", "late.mcap", "--verify")
    assert code == 2 and "into a run" in said
    assert passerby("export", "late.mcap", "tables")[0] == 0
    assert "wave" in Path("tables/events.csv").read_text(encoding="utf-8-sig")


@in_a_loop
async def test_a_recording_goes_on_into_the_next_world_and_is_exact_from_there():
    async with served() as hall:
        bo = await hall.join("Bo")
        await hall.order("record start run.mcap")
        assert await hall.order("load Lab 3") == "Loaded lab, with a crowd of 3."
        await until(lambda: bo.replica.world.name == "lab" and "Bo" in hall.present)
        await hall.order("crowd 5")
        await hall.ticks(20)
    assert "Saved run.mcap" in hall.told and "Saved run-2.mcap" in hall.told
    assert passerby("replay", "run-2.mcap", "--verify")[0] == 0
