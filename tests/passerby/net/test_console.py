"""Every command, judged by what a client then sees."""

import random
import re
from pathlib import Path

import pytest

from passerby.net.protocol.errors import Refused
from passerby.net.server.server import CONSOLE_COMMANDS
from passerby.recording import Recording
from tests.support.commandline import passerby
from tests.support.shared_world import ADA, AT_ADA, in_a_loop, served, until, waving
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
async def test_the_crowd_and_objects_change_for_a_client():
    async with served(WORLD) as shared:
        bo, sim = await shared.join("Bo"), shared.server.hosted_world.recorded.simulation
        for line in ("Crowd 12", "mix rude=1", "spawn Crate 5 5,5 2 1 3", "event fall -3 -3"):
            await shared.command(line)
        await until(lambda: bo.seen.world_events and len(bo.seen.ids) == 13)
        assert {sim.npc(name).personality for name in bo.seen.names[1:]} == {"rude"}
        assert [(box.area.bounds, box.height) for box in bo.seen.obstacles] == [((4, 5, 6, 6), 3)]
        for line in ("move crate -5 0", "resize crate 4 4 1", "prop 0 2 2", "send ADA 3 9"):
            await shared.command(line)
        await until(lambda: bo.seen.loose[0].position[:2] == (2, 2) and len(sim.route("ada")) > 1)
        assert [(box.area.bounds, box.height) for box in bo.seen.obstacles] == [
            ((-7, -2, -3, 2), 1)
        ]
        assert "Crate   -5.00 0.00" in await shared.command("objects")
        assert "All answered within" in await shared.command("ping")
        for line in ("social ignore", "despawn crate", "clear"):
            await shared.command(line)
        await until(lambda: not (bo.seen.names or bo.seen.obstacles))
        await shared.command("remove bo")
        with pytest.raises(Refused, match="removed you"):
            await bo.running


@in_a_loop
async def test_a_command_that_cannot_be_followed_says_why_and_changes_nothing(tmp_path):
    Path("bad.toml").write_text("[ground]\narea = 3")
    Path("old.mcap").write_text("precious")
    async with served(WORLD) as shared:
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
            reply = await shared.console.ask(line.split())
            assert not reply.done and cause in reply.text, reply.text
            assert not re.match(r"[A-Z]\w+: ", reply.text), reply.text
        assert (
            len(shared.server.hosted_world.latest.ids) == 6
            and Path("old.mcap").read_text() == "precious"
        )


@in_a_loop
async def test_no_words_stop_the_server():
    words = ["0", "1", "3", "-19.9", "100", "1e-320", "ada", "box", "", "\0", "x" * 300, "start"]
    dice, done = random.Random(0), 0
    async with served(WORLD) as shared:
        await shared.join("Bo")
        await shared.command("spawn all 0 0 100 100")
        await shared.ticks(10)
        for line in (
            "crowd 9",
            "event performer 0 0",
            "send ada 1 1",
            "despawn all",
            "spawn box 1 1",
        ):
            await shared.console.ask(line.split())
        for _ in range(600):
            command = dice.choice([name for name in CONSOLE_COMMANDS if name != "shutdown"])
            done += (
                await shared.console.ask([command, *dice.choices(words, k=dice.randrange(5))])
            ).done
        await shared.ticks(5)
    assert done > 20


@in_a_loop
async def test_a_recording_begun_late_has_every_user_and_plays_as_one_more():
    async with served() as shared:
        bo, _ = await shared.join("Bo"), await shared.join("Al", head=Pose((-9, -9, 1.6)))
        await until(lambda: bo.of("engaged"))
        await shared.command("event performer 15 15")
        await shared.ticks(3)
        await shared.command("record start late.mcap")
        bo.script = [InputFrame(AT_ADA)] * 150 + waving(AT_ADA)
        await until(lambda: bo.of("response"))
        await shared.command("record stop")
        with Recording("late.mcap") as recording:
            assert set(recording.users) == {"Al", "Bo"} and not recording.damage
            (wave,) = (event for event in recording.events if event.kind == "gesture")
            assert wave.time == pytest.approx(bo.of("gesture")[0].time - recording.under_way)
            assert -1 < recording.snapshot(0).world_events[0].began < 0

        await bo.leave()
        watcher = await shared.join(spectating=True)
        await shared.command("load world.toml")
        assert 'Playing Bo, as "replay"' in await shared.command("play late.mcap bo")
        await shared.command("pause")
        await shared.ticks(150)
        assert watcher.seen.users["replay"].frame.paused and not watcher.of("engaged")
        await shared.command("resume replay")
        await until(lambda: "replay has ended." in shared.told and watcher.of("response"))
        assert [(event.user, event.detail["gesture"]) for event in watcher.of("response")] == [
            ("replay", "wave")
        ]
    code, said = passerby("replay", "late.mcap", "--verify")
    assert code == 2 and "into a run" in said
    assert passerby("export", "late.mcap", "tables")[0] == 0
    assert "wave" in Path("tables/events.csv").read_text(encoding="utf-8-sig")


@in_a_loop
async def test_a_recording_goes_on_into_the_next_world_and_is_exact_from_there():
    async with served() as shared:
        bo = await shared.join("Bo")
        await shared.command("record start run.mcap")
        assert await shared.command("load Lab 3") == "Loaded lab, with a crowd of 3."
        await until(lambda: bo.replica.world.name == "lab" and "Bo" in shared.present)
        await shared.command("crowd 5")
        await shared.ticks(20)
    assert "Saved run.mcap" in shared.told and "Saved run-2.mcap" in shared.told
    assert passerby("replay", "run-2.mcap", "--verify")[0] == 0
