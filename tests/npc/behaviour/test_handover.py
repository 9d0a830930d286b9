"""Things that change hands, and greetings between NPCs, judged on the posed skeletons."""

import math

import numpy as np
import pytest

from harness.greeter import Greeter
from npc.body.arm_ik import OUR_RIG
from npc.body.items import CUP, NOTHING, STICK
from npc.body.pose import SITTING, pose
from npc.body.reach import WEIGHT
from npc.body.skeleton import INDEX
from passerby_base.rotations import axis_angle_matrices
from tests.support.gestures.body_language import greet
from tests.support.meetings import npc, rule
from worlds import TICK, Hand, Pose

CHAIR = '[[prop]]\nkind = "chair"\nat = [{}, {}]\nfacing = {}\n'
BENCH = '[[prop]]\nkind = "bench"\nat = [3, 0]\nfacing = 90\n'
STALL = '[[prop]]\nkind = "stall"\nat = [3, 0]\nfacing = 180\n'
SITS = 'posture = "sit"'
WHEELCHAIR = 'carrying = "wheelchair"'
CHILD = 'character = "felix"'


@pytest.fixture
def stage(meet, write):
    """A world in which ben does some steps at the start. `ben` and `ada` are further keys."""

    def stage(*steps, ben="", ada="", ben_at=(4.3, 0), ada_at=(3, 0), props="", rules="", **keys):
        write("ben.toml", rule("start", *steps) + rule("left hanging", "say Oh."))
        write("ada.toml", rule("given", "say Thanks.") + rule("robbed", "say Thief!") + rules)
        keys = {"personality": "ada.toml", "facing": 0} | keys
        tables = npc("ada", ada_at, **keys), ada, npc("ben", ben_at, 180, "ben.toml"), ben
        return meet(props, *tables)

    return stage


def run(meeting, seconds, until=None):
    """Step with no user in the world, until there is an event of some kinds."""
    kinds = {"skipped", until} if until else ()
    for _ in range(round(seconds / TICK)):
        meeting.events += (events := meeting.sim.step({}))
        if any(event.kind in kinds for event in events):
            break
    return meeting


def palm(snapshot, name):
    """Where the skin of the palm that someone holds out is drawn."""
    row = snapshot.names.index(name)
    side = int(snapshot.postures.reaches[row, WEIGHT] > 0)
    bones = pose(snapshot.postures, np.array([row]), snapshot.clips)[0]
    point = bones[INDEX[("LeftHand", "RightHand")[side]]] @ (*OUR_RIG.palms[side], 1)
    turn = axis_angle_matrices(np.array([0.0, 0, 1]), snapshot.headings[row])
    return snapshot.positions[row] + snapshot.looks["scale"][row] * turn @ point


def gap(meeting):
    snapshot = meeting.sim.snapshot()
    return math.dist(palm(snapshot, "ada"), palm(snapshot, "ben"))


def has(meeting):
    return meeting.sim.npc("ben").has, meeting.sim.npc("ada").has


def reasons(meeting):
    return [event.detail["reason"] for event in meeting.of("skipped")]


PAIRS = {
    "standing": {},
    "walking away": {"facing": 180, "goal": (-18, 0), "ben_at": (5, 0)},
    "child": {"ada": CHILD},
    "wheelchair": {"ben": WHEELCHAIR},
    "pram": {"ada": 'carrying = "pram"'},
    "seated with back turned": {"ada": SITS, "props": CHAIR.format(3, 0, 180)},
    "from a seat": {"ben": SITS, "props": CHAIR.format(4.3, 0, 180)},
    "one bench": {
        "ada": SITS, "ben": SITS, "props": BENCH, "ada_at": (2.6, 0), "ben_at": (3.4, 0),
    },
}  # fmt: skip


@pytest.mark.parametrize("pair", [pair for pair in PAIRS if pair not in ("standing", "pram")])
def test_a_thing_passes_from_hand_to_hand(stage, pair):
    meeting = run(stage("give key to ada", **PAIRS[pair]), 15, until="handed")
    assert [event.detail for event in meeting.of("handed")] == [
        {"thing": "key", "giver": "ben", "taker": "ada"}
    ]
    assert gap(meeting) < 0.12
    assert "key" in has(meeting)[1]
    if "seated" in pair or "bench" in pair:
        assert meeting.sim.snapshot().postures.support[0, SITTING] == 1
    assert run(meeting, 1, until="said").said == ["Thanks."]


@pytest.mark.parametrize(
    ("step", "pair"),
    [
        *(("shake hands with ada", pair) for pair in ("pram", "one bench")),
        *(("high five ada", pair) for pair in ("child", "wheelchair")),
    ],
)
def test_the_palms_meet(stage, step, pair):
    meeting = run(stage(step, personality="friendly", **PAIRS[pair]), 15, until="hands_met")
    (met,) = meeting.of("hands_met")
    assert (met.npc, met.detail["to"], met.user) == ("ben", "ada", None)
    assert gap(meeting) < 0.015
    if "shake" in step:
        assert max(gap(run(meeting, 0.25)) for _ in range(2)) < 0.025


def test_the_rude_leave_a_hand_hanging_unless_they_are_in_the_dialogue(stage):
    meeting = run(stage("shake hands with ada", "say Good.", personality="rude"), 4.5)
    assert meeting.of("left_hanging")[0].describe(None) == "ada leaves ben hanging"
    assert "Oh." in meeting.said and "Good." not in meeting.said
    assert not meeting.of("hands_met")
    meeting = run(stage("ada, shake hands with ben", personality="rude"), 8, until="hands_met")
    assert meeting.of("hands_met") and gap(meeting) < 0.015


def test_a_hand_that_is_taken_too_late_is_not_offered_back(stage):
    late = rule("gesture handshake", "wait 4.5", "shake hands")
    meeting = run(stage("shake hands with ada", rules=late), 7, until="hands_met")
    assert reasons(meeting) == ["their hand is no longer out"]


def test_a_stick_shows_in_the_new_hand_and_slows_its_owner(stage):
    speeds = []
    for step in ("wait 0", "give stick to ada"):
        meeting = stage(step, ben='has = ["stick"]', ben_at=(3, 1.2), goal=(18, 0))
        start = run(run(meeting, 3, until="handed"), 2.5).sim.npc("ada").position
        speeds.append(math.dist(run(meeting, 0.5).sim.npc("ada").position, start))
    assert has(meeting) == ((), ("stick",))
    assert meeting.sim.snapshot().postures.held.tolist() == [STICK, NOTHING]
    assert speeds[1] / speeds[0] == pytest.approx(0.6, abs=0.1)


def test_a_cup_from_stock_is_seen_in_one_hand_at_a_time_and_a_second_is_pocketed(stage):
    meeting = stage("give cup to ada", "give cup to ada", ben_at=(4, 0))
    before = run(meeting, 1.05).sim.snapshot().postures.held.tolist()
    after = run(meeting, 5, until="handed").sim.snapshot().postures.held.tolist()
    assert (before, after) == ([NOTHING, CUP], [CUP, NOTHING])
    assert has(run(meeting, 6, until="handed")) == ((), ("cup", "cup"))


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("give pram to ada", "a pram cannot change hands"),
        ("take wheelchair from ada", "a wheelchair cannot change hands"),
        ("take purse from ada", "they have no purse"),
    ],
)
def test_what_cannot_be_done_ends_the_rule_at_once(stage, step, reason):
    meeting = run(stage(step, "say Done.", ada=WHEELCHAIR), 0.2)
    assert reasons(meeting) == [reason] and not meeting.said


def test_someone_behind_a_wall_is_given_up_on(stage):
    wall = '[[obstacle]]\narea = "POLYGON ((4 -21, 4.3 -21, 4.3 21, 4 21, 4 -21))"\nheight = 3'
    meeting = run(stage("give key to ada", props=wall), 15, until="handed")
    assert reasons(meeting) == ["they are out of reach"]


def test_nobody_walks_round_a_stall(stage):
    meeting = stage("ada, give coin to ben", props=STALL, ben_at=(4.1, 0), ada_at=(0.5, 0.3))
    run(meeting, 10, until="handed")
    assert meeting.of("handed") and gap(meeting) < 0.4
    assert math.dist(meeting.sim.npc("ben").position[:2], (4.1, 0)) < 0.2
    assert meeting.sim.npc("ada").position[0] < 2.2


@pytest.mark.parametrize("pair", ["standing", "walking away"])
def test_a_pickpocket_has_a_start(stage, pair):
    keys = PAIRS[pair] | {"ada": PAIRS[pair].get("ada", "") + '\nhas = ["purse"]'}
    meeting = run(stage("take purse from ada", **keys), 15, until="handed")
    assert has(meeting) == (("purse",), ())
    ada = meeting.sim.npc("ada")
    assert math.dist(palm(meeting.sim.snapshot(), "ben")[:2], ada.position[:2]) < 0.4
    assert ada.clip == "walk" or "walking" not in pair
    run(meeting, 3, until="said")
    assert meeting.said == ["Thief!"]
    assert meeting.times("said")[0] - meeting.times("handed")[0] > 1


@pytest.mark.parametrize(
    "steps",
    [
        ("ada: Here.", "ben, take purse from ada", "ada: There."),
        ("call ada", "take purse from ada"),
    ],
)
def test_whoever_is_dealing_with_the_taker_hands_it_over(stage, steps):
    meeting = stage(*steps, ada='has = ["purse"]', rules=rule("called", "wait 8"))
    assert gap(run(meeting, 10, until="handed")) < 0.12
    assert has(run(meeting, 2)) == (("purse",), ()) and "Thief!" not in meeting.said


def test_what_one_gives_as_the_other_takes_it_passes_once(stage):
    keys = {"ben": 'has = ["key"]', "rules": rule("start", "take key from ben"), "ben_at": (4, 0)}
    meeting = run(stage("give key to ada", **keys), 3)
    assert has(meeting) == ((), ("key",)) and not reasons(meeting)


def test_a_user_gets_a_thing_by_reaching_for_it_or_else_after_a_moment(stage):
    times = []
    for reaches in (False, True):
        meeting = stage("give key to user", ben_at=(2, 0), ada_at=(9, 9))
        while not meeting.of("handed") and meeting.sim.time < 8:
            hand = Hand(Pose((0.45, 0, 1.1), (1, 0, 0, 0))) if reaches else None
            meeting.look((0, 9, 1.6), 0.1, right=hand)
        assert meeting.state.has == ("key",)
        times += meeting.times("handed")
    assert times[0] - times[1] == pytest.approx(1.5, abs=0.3)


def test_a_hand_that_reaches_for_a_thing_is_not_taken_for_a_handshake(meet_own):
    rules = rule("engaged", "give key", "say Yours.") + rule("gesture handshake", "say Hello.")
    meeting = meet_own(rules, at=(1, 0))
    while not meeting.sim.snapshot().postures.reaches[0, WEIGHT] and meeting.sim.time < 5:
        meeting.look("ada", 0.1)
    greet(meeting, Greeter("handshake", begins=meeting.sim.time, place=(0.45, 0.35, -0.4)), 3)
    assert meeting.of("gesture") and meeting.said == ["Yours."]


def test_a_ticket_is_taken_from_a_user_across_a_stall(stage):
    props = STALL + '[user]\nhas = ["ticket"]'
    meeting = stage(
        "wait 0.1", "take ticket from user", props=props, ben_at=(4.1, 0), ada_at=(9, 9)
    )
    meeting.eyes[0] = 1.5
    meeting.look((0, 9, 1.6), 4)
    assert meeting.state.has == () and has(meeting)[0] == ("ticket",)
    assert meeting.sim.npc("ben").position[0] > 3.8


def test_it_is_taken_up_again_after_a_user_has_stopped_them(stage):
    meeting = stage("give key to ada", ben_at=(3, -1), ada_at=(3, 2.5))
    meeting.look("ben", 2.5)
    assert meeting.of("interrupted") and not meeting.of("handed")
    while not meeting.of("handed") and meeting.sim.time < 12:
        meeting.look((-9, 0, 1.6), 0.1)
    assert len(meeting.of("handed")) == 1


@pytest.mark.parametrize("step", ["take key from ada", "high five ada"])
def test_it_ends_when_the_other_leaves_the_world(stage, step):
    way_out = '[[exit]]\nname = "out"\narea = "POLYGON ((0 -1, 1.5 -1, 1.5 1, 0 1, 0 -1))"'
    keys = {"props": way_out, "ada": 'has = ["key"]', "rules": rule("start", "go to out")}
    meeting = run(stage(step, ben_at=(15, 0), **keys), 6, until="handed")
    assert reasons(meeting) == ["they have gone"]
    assert meeting.sim.npc("ben").activity is None
