"""Python scripts: what they can do, and what happens when they go wrong."""

import textwrap

import numpy as np
import pytest

from tests.support.meetings import ASIDE, npc, rule
from worlds import InputFrame, SetPersonalities, WorldError

SCRIPTED = rule("gesture v", script='"own.py:act"')
WALKER = {"at": (7, 2), "goal": (-15, 2)}


@pytest.fixture
def run(meet_own, write):
    def run(body, *tables, above="", **where):
        write("own.py", f"{above}async def act(npc, user):\n{textwrap.indent(body, '    ')}")
        return meet_own(SCRIPTED, *tables, **where).look("ada", 1.5).gesture("v")

    return run


def test_a_script_runs_on_simulation_time_and_knows_its_people(run):
    meeting = run(
        "began = npc.time\nawait npc.wait(2.5)\n"
        "await npc.say(f'{npc.name} {user.name} {npc.time - began:.1f} {user.distance:.0f}')\n"
        "await npc.say(f'{user.times_met} {user.engaged} {npc.mood} {npc.position[0]:.0f}')"
    )
    assert meeting.look("ada", 5).said == ["ada me 2.5 3", "0 True calm 3"]
    [response] = meeting.of("response")
    assert (response.detail["file"], response.detail["script"]) == ("own.toml", "own.py:act")


def test_a_script_awaits_the_next_gesture_in_place_of_the_rules(run):
    meeting = run("for _ in range(3):\n    await npc.say(await user.gesture(timeout=4) or 'none')")
    meeting.gesture("caret").gesture("v").look(ASIDE, 2).gesture("r", at=(9, 0, 9)).look(ASIDE, 6)
    assert meeting.said == ["v", "r", "none"]
    assert (len(meeting.of("response")), len(meeting.of("heeded"))) == (1, 2)


def test_a_gesture_made_while_the_script_still_speaks_is_kept_for_it(run):
    meeting = run("await npc.say('Show me an R, would you?')\nawait npc.say(await user.gesture(1))")
    assert meeting.gesture("r").look("ada", 3).said[1:] == ["r"]


def test_a_script_s_chance_follows_the_seed_and_not_other_people(run):
    body = "await npc.say(npc.random.integers(10**9))"
    noisy = npc("bob", (2, 3), personality="curious")
    first, again, other = run(body).said, run(body, noisy).said, run(body, seed=1).said
    assert first == again != other


def test_rules_see_what_a_script_remembers(meet_own, write):
    write(
        "own.py",
        "async def act(npc, user):\n"
        " npc.memory.update({'Old_friend': [1], 2: 3})\n npc.mood = 'glad'",
    )
    known = rule("gesture", "say Hi.", when='{ mood = "glad", remembers = { old_friend = true } }')
    assert meet_own(known + SCRIPTED).look("ada", 1.3).gesture("v").gesture("v").said == ["Hi."]


FAULTS = {
    "raises": ("x = 1\nx / 0", 3, "ZeroDivisionError"),
    "exits": ("raise SystemExit", 2, "SystemExit"),
    "mistypes a clip": ("await npc.play('wav')", 2, 'Did you mean "wave"'),
    "sets what is not there": ("npc.moood = 'sad'", 2, "moood"),
    "goes nowhere": ("await npc.go_to((1, float('nan')))", 2, "a place is"),
    "waits for text": ("await npc.wait('1')", 2, "expected seconds"),
    "uses asyncio": ("import asyncio\nawait asyncio.sleep(1)", 3, "npc.wait"),
    "loops": ("x = 0\nwhile True:\n    x += 1", 3, "no time passing"),
    "loops on awaits that take no time": ("while True:\n    await npc.stop()", 2, "no time"),
    "loops in a comprehension": (
        "import itertools\nsum(n for n in itertools.count())",
        3,
        "no time",
    ),
    "loops and catches everything": (
        "while True:\n    try:\n        while True: pass\n    except: pass",
        4,
        "no time",
    ),
    "swallows being stopped": (
        "try:\n    while True: pass\nexcept: pass\nawait npc.wait(99)",
        3,
        "no time",
    ),
    "recurses widely": ("f = lambda n: n and f(n - 1) + f(n - 1)\nf(80)", 2, "no time"),
    "recurses deeply": ("await act(npc, user)", 2, "RecursionError"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_script_is_reported_and_only_that_npc_walks_on(run, write, fault):
    body, line, cause = FAULTS[fault]
    write("other.toml", rule("timer 1", "wait 3", "say Still here."))
    meeting = run(body, npc("bob", (5, -9), personality="other.toml"), **WALKER).look("ada", 2)
    [error] = meeting.of("script_error")
    assert (error.npc, error.detail["file"], error.detail["line"]) == ("ada", "own.py", line)
    assert cause in error.detail["cause"]
    assert (meeting.sim.npc("ada").clip, meeting.said) == ("walk", ["Still here."])


def test_a_fault_at_the_top_of_the_file_is_reported_too(run):
    [error] = run("pass", above="import no_such_module\n").of("script_error")
    assert (error.detail["line"], error.detail["cause"][:19]) == (1, "ModuleNotFoundError")


def test_a_long_loop_that_awaits_is_no_runaway(run):
    meeting = run(
        "for _ in range(20):\n    sum(n for n in range(50_000))\n"
        "    await npc.wait(0)\nawait npc.say('Done.')"
    )
    assert meeting.look("ada", 0.3).said == ["Done."]


def leave_range(meeting):
    meeting.eyes = np.array([-70.0, 0.0, 1.6])
    meeting.look(ASIDE, 10.2)


ENDS = {
    "reloaded": lambda me: me.command(SetPersonalities({"own.py": "async def act(a, b): pass"})),
    "sent away": lambda me: me.gesture("go_away"),
    "left": lambda me: me.events.extend(me.sim.step({"you": InputFrame(me.head(ASIDE))})),
    "out of range": leave_range,
}


@pytest.mark.parametrize("reason", ENDS)
def test_a_script_is_cancelled_cleanly(run, reason):
    meeting = run(
        "try:\n    await npc.follow()\nfinally:\n    await npc.say(f'{user.distance > 0}')"
    )
    assert not meeting.look(ASIDE, 2).look("ada", 1.5).said
    ENDS[reason](meeting)
    assert [event.detail["reason"] for event in meeting.of("cancelled")] == [reason]
    assert (meeting.said, meeting.of("script_error")) == (["True"], [])
    assert not meeting.sim.snapshot().captions


def test_a_script_that_will_not_be_cancelled_is_ended_all_the_same(run):
    meeting = run(
        "while True:\n    try:\n        await npc.wait(1)\n    except:\n        pass", **WALKER
    )
    assert meeting.gesture("go_away").look(ASIDE, 3).sim.npc("ada").clip == "walk"


def test_a_reloaded_script_is_the_one_that_runs(run):
    meeting = run("await npc.say('Old.')")
    meeting.command(SetPersonalities({"own.py": "async def act(npc, user): await npc.say('New.')"}))
    assert meeting.gesture("v").said == ["Old.", "New."]


def test_someone_who_follows_one_user_is_not_taken_by_another(run):
    meeting = run("await npc.follow()").look(ASIDE, 3)
    for _ in range(180):
        frames = {"me": InputFrame(meeting.head(ASIDE)), "you": InputFrame(meeting.head("ada"))}
        meeting.sim.step(frames)
    assert meeting.sim.snapshot().users["you"].ruled_out == "with someone else"


def test_loading_runs_no_script_and_no_scripts_runs_only_ours(meet, write, tmp_path, caplog):
    mark = tmp_path / "ran"
    write("guide.py", f"open({str(mark)!r}, 'w').close()\nasync def tour(npc, user): pass")
    write("own.toml", 'extends = "guide"\n' + rule("gesture wave", script='"guide.py:tour"'))
    meet(npc(personality="own.toml"))
    meeting = meet(npc(personality="own.toml"), scripts=False).look("ada", 1.3).gesture("wave")
    assert "guide.py:tour" in caplog.text
    assert meeting.of("response")[-1].detail["file"] == "guide.toml"
    evil = meeting.sim.personality_files["guide.py"]
    meeting.command(SetPersonalities({"<shipped>/guide.py": evil})).gesture("wave")
    assert not mark.exists()
    meet(npc(personality="own.toml")).look("ada", 1.3).gesture("wave")
    assert mark.exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("async def act(npc, user):\n  x = (", "own.py, line 2: not valid Python"),
        ("await x\nasync def act(npc, user): pass", "own.py, line 1: not valid Python"),
        ("async def acts(npc, user): pass", 'no function "act". Did you mean "acts"'),
        ("\ndef act(npc, user): pass", 'line 2: write it as "async def act'),
        ("async def act(): pass", "line 1: write it as"),
        ("x = " + "-" * 100_000 + "1", "too deeply"),
    ],
    ids=range(6),
)
def test_a_script_that_cannot_run_is_refused_on_loading(meet_own, write, text, cause):
    write("own.py", text)
    with pytest.raises(WorldError, match=f"own.toml: rule 1: .*{cause}"):
        meet_own(SCRIPTED)
