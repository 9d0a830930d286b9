"""`passerby try WORLD`: the steps, the expectations and the trace."""

import json
import math
import re

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from gestures.templates import Stroke, Take, Template, write_template
from passerby.authoring.narrated_run import NarratedRun
from passerby.authoring.rehearsal.acting import Acting
from passerby.authoring.rehearsal.names import WorldNames
from passerby.authoring.rehearsal.report import rehearse
from passerby.authoring.rehearsal.script import VERBS, parse_rehearsal, parse_step
from passerby.render.overlay.trace_card import overlay_card
from passerby.runner.options import USER
from passerby.runner.trace import Trace, TraceLine, read_trace
from passerby_base.errors import PasserbyError
from tests.support.commandline import passerby
from tests.support.meetings import SQUARE, npc, rule, stroke
from worlds import load_world

SCENE = """
ground.area = "POLYGON ((0 0, 12 0, 12 2, 8 2, 8 8, 0 8, 0 0), (3 2, 4 2, 4 3, 3 3, 3 2))"
user = { at = [4, 5], facing = 90, has = ["ticket"] }
variables.fee = 18
obstacle = [{ name = "gate", area = "POLYGON ((8 0, 8.2 0, 8.2 2, 8 2, 8 0))" }]
zone = [{ name = "yard", area = "POLYGON ((9 0, 12 0, 12 2, 9 2, 9 0))" }]

[[npc]]
name = "otto"
at = [7, 5]
facing = 180
tags = ["guard"]
has = ["key"]
attention.hold_to_engage = 0.3
rule = [
    { on = "gesture wave", when.distance.at_most = 2, do = ["play bow"] },
    { on = "gesture wave", do = ["ask toll"] },
    { on = "gesture wave", do = ["say Never."] },
    { on = "event alarm", do = ["set fee = 1", "open gate", "wait 0.5", "set fee = 2"] },
    { on = "called", do = ["take ticket from user", "give key to user"] },
    { on = "touched", do = ["say Hands off."] },
]
[[npc.question]]
name = "toll"
say = "{fee} coins."
answer = [{ on = "nod", do = ["open gate"] }, { reply = "Too dear!", do = ["say Tough."] }]
"""


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    file = tmp_path_factory.mktemp("scene") / "scene.toml"
    file.write_text(SCENE, encoding="utf-8")
    return load_world(file)


def run(world, steps, **options):
    """The exit code and the transcript of steps that have a semicolon between them."""
    lines = []
    rehearsal = parse_rehearsal("", steps.split("; "), WorldNames(world))
    return rehearse(world, [rehearsal], 0, lines.append, **options), "\n".join(lines)


def act(world, *steps):
    """The run after some acts, and where the visitor was at each tick."""
    narrated = NarratedRun(world, 0, lambda line: None, is_scene=True)
    track = []
    for step in steps:
        for frame in Acting(narrated).do(parse_step(step, WorldNames(world))):
            narrated.step(frame)
            track.append(frame.head.position[:2])
    return narrated, track


@pytest.mark.parametrize(
    "steps",
    [
        "gesture wave at guard; reply too DEAR; expect guard says tough",
        "look at otto; gesture wave; gesture nod; expect gate = open; go to yard; "
        "expect user in yard; expect user enters yard; expect not user near otto within 0",
        "call otto; expect not user has ticket within 3; expect user has the key; "
        "expect guard takes ticket from user",
        "leave; raise alarm; expect otto sets fee to 1; expect fee > 1; arrive at yard; "
        "expect user near 10, 1",
        "touch otto; wait 1; expect anyone says Hands off; expect not otto says hands within 0.1",
        "look at otto; point at gate; expect user gestures point; look away; "
        "expect otto is released",
        "arrive at 7.5, 1; go to yard; expect user finds no way to yard: gate is closed",
        'arrive at 7.7, 7; look at otto; expect "otto does not stop: facing away"',
    ],
)
def test_a_scene_goes_as_expected(scene, steps):
    code, shown = run(scene, steps)
    assert (code, shown.count(" ok: ")) == (0, steps.count("expect ")), shown


@pytest.mark.parametrize(
    ("steps", "instead"),
    [
        ("gesture wave at otto; expect otto says 8 coins within 1", 'otto says "18 coins."'),
        ("raise alarm; wait 1; expect not guard opens gate", "s: otto opens gate"),
        ("raise alarm; expect not fee = 2", "Now fee is 2."),
        ("expect not gate = closed within 0.1", "gate is closed."),
        ("expect otto has ticket within 0", "otto has key."),
        ("expect user near guard within 0", "the visitor is 3.0 m from otto."),
        ("expect otto in yard within 0", "otto is at [7.0, 5.0]."),
        ("look at child", "nobody"),
        (
            "raise alarm; expect otto sets fee to 2; expect otto opens gate within 0",
            "before the last act or expectation",
        ),
    ],
)
def test_a_failure_ends_the_rehearsal_and_says_what_happened_instead(scene, steps, instead):
    code, shown = run(scene, f"{steps}; wait 9")
    assert code == 1
    assert instead in shown.partition(f"FAILED at step {steps.count(';') + 1}, ")[2]
    assert "wait 9" not in shown


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("expect not oto says hi", 'Did you mean "otto"?'),
        ("expect not otto sayz hi", 'Did you mean "says"?'),
        ("expect not otto opens gaet", 'Did you mean "gate"?'),
        ("expect not fees = 3", 'Did you mean "fee"?'),
        ("expect not gate = opne", 'Did you mean "open"?'),
        ("expect not user has tiket", 'Did you mean "ticket"?'),
        ("expect not user in yrad", 'Did you mean "yard"?'),
        ("expect not user near gaurd", 'Did you mean "guard"?'),
        ("expect fee = 1 within 601", "from 0 to 600"),
        ("wait 1; raise alram", 'step 2: no event "alram". Did you mean "alarm"?'),
        ("wave", 'Write it as "gesture wave"'),
        ("go to 50, 50", "not on the ground"),
        ("leave; gesture nod", 'Put "arrive" before'),
        ("; ".join(["wait 600"] * 7), "over 3,600 s"),
    ],
)
def test_a_slip_is_refused_before_anything_runs(scene, steps, words):
    with pytest.raises(PasserbyError, match=re.escape(words)):
        parse_rehearsal("", steps.split("; "), WorldNames(scene))


WORDS = "not otto guard user 's says has near in at for within = >= fee gate 1 , nan 1e999 \" ( _"


@given(
    st.sampled_from([*VERBS, "expect", "expect not", "expect otto"]),
    st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=5),
)
def test_any_step_is_read_or_refused(scene, verb, words):
    try:
        step = parse_step(" ".join([verb, *words]), WorldNames(scene))
    except PasserbyError:
        return
    assert parse_step(step.text, WorldNames(scene)) == step


def test_every_line_of_the_narration_can_be_expected(scene):
    steps = "gesture wave at otto", "gesture nod", "call otto", "touch otto", "raise alarm"
    narrated, _ = act(scene, *steps, "go to yard")
    assert len(narrated.narrator.lines) > 20
    for line in narrated.narrator.lines:
        words = line.words.replace(' says "', " says ").partition('"')[0]
        claim = parse_step(f"expect not {words}", WorldNames(scene)).claim
        assert claim.matches(line, narrated.view), line.words


def test_the_visitor_walks_round_walls_and_people(scene):
    _, track = act(scene, "go to 3.5, 1", "go to 7, 3", "go to 7, 7.5")
    line = shapely.LineString(track)
    assert line.distance(shapely.box(3, 2, 4, 3)) > 0.15
    assert line.distance(shapely.Point(7, 5)) > 0.6
    assert max(map(math.dist, track, track[1:])) < 1.31 / 90
    assert math.dist(track[-1], (7, 7.5)) < 0.1


def test_the_visitor_moves_up_a_queue_to_be_served(write):
    queue = '[[queue]]\nname = "desk"\nthrough = [[3, 0], [1, 0]]\nservice = 0.2'
    world = load_world(write("w.toml", f"{SQUARE}\n[user]\nat = [0, 0]\n{queue}"))
    assert run(world, "queue at desk; expect user is served")[0] == 0


def test_the_trace_and_the_overlay_give_the_condition_and_its_value(scene):
    _, shown = run(scene, "gesture wave at otto; wait 0")
    narrated, _ = act(scene, "gesture wave at otto")
    trace = read_trace(narrated.view.simulation, narrated.view.snapshot, USER)
    passed, fired = (line.words for line in trace.lines)
    assert re.search(r"passes over rule 1 .*distance is 3\.0.* 2$", passed)
    assert shown.index(passed) < shown.index(fired)
    assert "passes over rule 3" not in shown
    assert re.search("Never fired:.*rule 3 of [^\n]*: rule 2 .* came first", shown, re.DOTALL)
    assert "passes over rule 3" in run(scene, "gesture wave at otto; wait 0", tells_all=True)[1]
    assert dict(trace.facts) == {
        "Mood": "calm",
        "Has": "key",
        "You have": "ticket",
        "World": "fee = 18, gate = closed",
    }


def test_the_overlay_fits_beside_the_crosshair_whatever_it_is_given():
    facts = tuple((heading, "x" * 5000) for heading in ("Mood", "Has", "You have", "World"))
    lines = tuple(TraceLine(k, f"{k} " + "long words " * 50, "fired") for k in range(50))
    card = overlay_card((("Frame", "1 ms"),) * 4, Trace(facts, lines))
    assert card.width < 600 and card.height < 700
    assert any(shape.text.startswith("49 ") for shape in card.shapes)


def test_a_crowd_and_its_timers_leave_the_trace_short_and_can_still_be_expected(write):
    write("crowd.toml", rule("timer 0.5", "mood bored"))
    write("p.toml", rule("timer 0.5", "count n") + rule("timer 0.6", "say Hi", when='{mood="x"}'))
    crowd = '[crowd]\ncount = 20\npersonalities = { "crowd.toml" = 1 }\n'
    world = load_world(write("w.toml", f"{SQUARE}\n{crowd}{npc(personality='p.toml')}"))
    steps = "wait 3; wait 3; expect stranger answers timer"
    (code, short), (_, whole) = run(world, steps), run(world, steps, tells_all=True)
    assert code == 0
    assert len(short.splitlines()) < 25 < 100 < len(whole.splitlines())
    assert short.count("passes over rule 2") == 1
    folded = sum(map(int, re.findall(r"\((\d+) more.*ada answers", short)))
    assert len(re.findall("s  ada answers", short)) + folded == whole.count("ada answers")


def test_the_command_runs_each_rehearsal_afresh_and_check_only_reads_them(write):
    def table(name, *steps):
        return f'[[rehearsal]]\nname = "{name}"\ndo = {json.dumps(steps)}\n'

    text = SCENE + table("alarm", "raise alarm", "expect fee = 2")
    file = write("w.toml", text + table("quiet", "expect fee = 2 within 0"))
    code, shown = passerby("try", file)
    assert (code, shown.splitlines()[-1]) == (1, '1 of 2 rehearsals failed: "quiet".')
    assert passerby("try", file, "--rehearsal", "Alarm")[0] == 0
    assert "alarm, quiet" in passerby("check", file)[1]
    file = write("w.toml", text + table("quiet", "wait 1", "look at oto"))
    for command in ("check", "try"):
        code, shown = passerby(command, file)
        assert (code, 'w.toml: rehearsal "quiet": step 2: no ' in shown) == (2, True)


def test_a_world_with_no_rehearsal_suggests_one_that_passes(write):
    text = f"{SQUARE}\n[user]\nat = [0, 0]\n{npc()}\n"
    shown = passerby("try", write("w.toml", text), "--seconds", 0.1)[1]
    suggested = re.search(r"\[\[rehearsal]]\n.*\n", shown)[0]
    assert "1 expectation met" in passerby("try", write("w.toml", text + suggested))[1]


def test_a_recorded_gesture_sets_off_a_script_only_if_it_is_trusted(write, tmp_path):
    (tmp_path / "signs").mkdir()
    rune = Template(name="rune", takes=(Take(right=(Stroke.of(stroke("r")),)),))
    write("signs/rune.json", write_template(rune))
    write("s.py", "async def fail(npc, user):\n    1 / 0")
    write("p.toml", rule("gesture rune", script='"s.py:fail"'))
    tables = f'[user]\nat = [0, 0]\n[gestures]\nfolder = "signs"\n{npc(personality="p.toml")}'
    typed = "try", write("w.toml", f"{SQUARE}\n{tables}"), "--do", "gesture rune at ada"
    for option, expected, words in (
        ("--all", 2, "--trust"),
        ("--trust", 2, "a script was stopped"),
        ("--no-scripts", 0, "ada has no rule for gesture rune"),
    ):
        code, shown = passerby(*typed, option)
        assert (code, words in shown) == (expected, True), shown
