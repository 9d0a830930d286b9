"""NPCs name each other in steps, and their rules fire for what the others do."""

import math

import numpy as np
import pytest

from tests.support.meetings import ASIDE, actor, rule
from worlds import ClearCrowd, SetCrowd, WorldError


def answers(meeting, name):
    own = (event.detail for event in meeting.of("response") if event.npc == name)
    return [(detail["trigger"], detail.get("by")) for detail in own]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("cy", "cy"),
        ("The Guard", "ben"),
        ("nearest guard with the key", "cy"),
        ("nearest", "kid"),
        ("adult", "ben"),
        ("someone with key", "cy"),
        ("a child", "kid"),
    ],
)
def test_a_person_is_found_by_name_by_tag_and_by_what_they_have(meet, words, found):
    meeting = meet(
        actor("ada", [0, 5], rule("start", f"pick {words}", "say You, {them}!")),
        actor("kid", [1, 5], age=7),
        actor("cy", [6, 5], tags=["guard"], has=["key"]),
        actor("ben", [3, 5], tags=["guard"]),
    )
    (said,) = meeting.alone(0.1).of("said")
    assert (said.user, said.detail) == (None, {"text": f"You, {found}!", "to": found})


def test_picking_nobody_ends_the_rule_and_other_steps_go_on(meet):
    steps = "approach stranger", "say One.", "pick stranger", "say Two."
    meeting = meet(actor("ada", [0, 5], rule("start", *steps))).alone(2)
    assert meeting.said == ["One."]
    assert [event.step for event in meeting.of("skipped")] == ["approach stranger", "pick stranger"]


@pytest.mark.parametrize(
    ("step", "on"),
    [
        ("look at ben", "noticed"),
        ("go to ben", "noticed"),
        ("gesture wave at ben", "gesture wave"),
        ("gesture nod at ben", "gesture nod"),
        ("point at ben", "gesture point"),
        ("say to ben: Nice weather, eh?", "heard weather"),
        ("call ben", "called by name"),
        ("chase ben", "touched"),
    ],
)
def test_what_one_does_fires_the_other_s_rule_and_they_answer_to_them(meet, step, on):
    meeting = meet(
        actor("ada", [0, 5], rule("start", step)),
        actor("ben", [3, 5], rule(on, "say Yes, {them}?", when='{ who = "ada" }'), facing=180),
    )
    meeting.alone(6, lambda: "Yes, ada?" in meeting.said).alone(0.8)
    assert [by for _, by in answers(meeting, "ben")] == ["ada"]
    assert meeting.gaze_error(meeting.sim.snapshot().eyes(0), "ben") < 15


def test_a_word_is_heard_only_whole_and_a_wall_hides_a_gesture(meet):
    wall = '[[obstacle]]\narea = "POLYGON ((1.4 3, 1.6 3, 1.6 7, 1.4 7, 1.4 3))"'
    meeting = meet(
        wall,
        actor("ada", [0, 5], rule("start", "gesture wave at ben", "say to ben: Nobody knows.")),
        actor("ben", [3, 5], rule("heard no", "say A"), rule("heard", "say B"), facing=180),
    ).alone(4.5)
    assert answers(meeting, "ben") == [("heard Nobody knows.", "ada")] and meeting.said[-1] == "B"


def test_a_shipped_personality_answers_another_npc_as_it_does_a_user(meet):
    meeting = meet(
        actor("ada", [0, 5], rule("start", "gesture wave at ben")),
        actor("ben", [3, 5], personality="friendly", facing=90),
    ).look(ASIDE, 2.5)
    assert meeting.sim.npc("ben").clip == "wave"
    assert abs(math.remainder(meeting.sim.npc("ben").heading - math.pi, math.tau)) < 0.5
    assert {event.user for event in meeting.of("response") if event.npc == "ben"} == {None}


def test_two_who_return_a_look_do_not_go_on_for_ever(meet):
    looks_back = rule("noticed", "look at them", "wait 0.2")
    meeting = meet(
        actor("ada", [0, 5], rule("start", "look at ben"), looks_back),
        actor("ben", [3, 5], looks_back, facing=180),
    )
    assert len(meeting.alone(2).of("response")) == 2


def test_them_is_whoever_raised_an_event_and_memory_is_kept_for_each_person(meet):
    meeting = meet(
        actor("ada", [0, 5], rule("start", "raise theft", "say to ben: a", "say to ben: b")),
        actor("cy", [5, 5], rule("start", "wait 5", "say to ben: c")),
        actor(
            "ben",
            [3, 5],
            rule("event theft", "set thief = {them}"),
            rule("heard", "count lines", "set last = {lines}"),
        ),
    )
    assert meeting.alone(4.6).sim.variables == {"thief": "ada", "last": 2}
    assert meeting.alone(3.6).sim.variables["last"] == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_companion_keeps_beside_someone_round_a_corner(meet, seed):
    block = '[[obstacle]]\narea = "POLYGON ((-4 2, 0 2, 0 8, -4 8, -4 2))"'
    meeting = meet(
        block,
        actor("mum", [-8, 5], goal=[4, 6]),
        actor("kid", [-8, 6], rule("start", "follow mum"), age=6),
        seed=seed,
    )
    gaps = [meeting.alone(0.5).gap("mum", "kid") for _ in range(32)]
    assert meeting.sim.npc("mum").position[0] > 3.5 and max(gaps) < 1.7


def test_a_follower_stops_for_a_user_s_gaze_and_catches_up_after(meet):
    meeting = meet(
        actor("mum", [5, 2], goal=[-9, 2]),
        actor("kid", [5, 1], rule("start", "follow mum"), facing=180),
    )
    assert meeting.look("kid", 5).state.engaged and meeting.gap("mum", "kid") > 2.5
    assert meeting.look(ASIDE, 9).gap("mum", "kid") < 1.6


def test_following_ends_when_the_other_has_gone(meet):
    meeting = meet(
        "[crowd]\ncount = 1", actor("ada", [0, 5], rule("start", "follow stranger", "say Gone!"))
    )
    assert meeting.look(ASIDE, 1).said == []
    assert meeting.command(SetCrowd(0), SetCrowd(1), at=ASIDE).look(ASIDE, 0.2).said == ["Gone!"]


def test_someone_who_flees_is_caught_and_gives_up(meet):
    meeting = meet(
        actor("guard", [-19, 5], rule("start", "wait 1", "chase thief", "say Got you.")),
        actor(
            "thief",
            [-17, 5],
            rule("start", "flee from guard for 30", "say Ha!"),
            rule("touched", "give up", "stop"),
        ),
    )
    assert meeting.alone(1.8).gap("guard", "thief") > 3
    assert meeting.alone(20, lambda: meeting.said).alone(0.1).said == ["Got you."]
    assert [event.reason for event in meeting.of("cancelled")] == ["given up"]


def test_a_chase_that_is_lost_ends_the_rule(meet):
    meeting = meet(
        actor("guard", [0, 5], rule("start", "chase ben for 1", "say Got you.")),
        actor("ben", [9, 5]),
    )
    assert meeting.alone(2).said == [] and "got away" in meeting.of("skipped")[0].reason


@pytest.mark.parametrize(("cover", "at"), [("mum", (4, 0)), ("the tree", (4, 3))])
def test_someone_hides_on_the_far_side(meet, cover, at):
    meeting = meet(
        '[[prop]]\nkind = "tree"\nat = [4, 3]',
        actor("mum", [4, 0]),
        actor("kid", [3, 1.5], rule("start", f"hide behind {cover} for 20")),
    )
    for eyes in ((0, 0), (4, -4)):
        meeting.eyes[:2] = eyes
        kid = meeting.look((-9, 0, 1.6), 4).sim.npc("kid").position[:2]
        away, behind = np.subtract(at, eyes), kid - at
        assert np.hypot(*behind) < 1.4
        assert away @ behind / np.hypot(*away) / np.hypot(*behind) > 0.75, "they peek from one side"


def test_a_script_has_the_same_words_and_one_that_takes_no_user_needs_none(meet, write):
    write(
        "own.py",
        "async def act(npc):\n"
        "    ben = npc.find('nearest guard')\n"
        "    await npc.set('metres', round(ben.distance))\n"
        "    await npc.approach(ben)\n"
        "    async with npc.talk_with(ben) as (other,):\n"
        "        await other.say(f'{npc.variables[\"metres\"]:g} m')\n"
        "    await npc.gesture('wave', at='ben')\n"
        "async def answer(npc, other):\n"
        "    await npc.say(f'{other.name} {other.is_user}')\n",
    )
    meeting = meet(
        actor("ada", [0, 5], rule("start", script='"own.py:act"')),
        actor("ben", [3, 5], rule("gesture wave", script='"own.py:answer"'), tags=["guard"]),
    ).alone(8)
    assert [(event.npc, event.text) for event in meeting.of("said")] == [
        ("ben", "3 m"),
        ("ben", "ada False"),
    ]


def test_a_script_that_takes_a_user_waits_for_one(meet, write):
    write("own.py", "async def act(npc, user):\n    await npc.say(f'{user.distance:.0f}')")
    rules = (rule(on, script='"own.py:act"') for on in ("start", "timer 0.5"))
    meeting = meet(actor("ada", [0, 5], *rules)).alone(0.7)
    assert not meeting.events and "there is none" in str(meeting.sim.trace("ada")[-1].verdicts[0])
    assert meeting.look(ASIDE, 0.2).said == ["5"]
    meeting.command(ClearCrowd(), at=ASIDE)


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        (rule("start", "follow bne"), 'no person or tag "bne". Did you mean "ben"'),
        (rule("start", "bne: Hello"), 'no person or tag "bne"'),
        (rule("start", "user: Hello"), 'use "ask"'),
        (rule("start", "ben, ada, stop"), 'no step "ada,"'),
        (rule("start", "gesture wav at ben"), 'Did you mean "wave"'),
        (rule("start", "give to ben"), '"give" takes a name'),
        (rule("start", "give ben the key"), "give the key to ben"),
        (rule("start", "follow me"), 'write "user"'),
        (rule("start", "look at you"), 'Write "user"'),
        (rule("start", "wave"), "play wave"),
        (rule("start", "walk to ben"), "go to PLACE"),
        (rule("start", "ben says Hi"), "ben: TEXT"),
        (rule("start", "say: Hi"), "say Hi"),
        (rule("start", "go to 8, 9"), "goal"),
        (rule("start", "set price = price + 1"), "not worked out"),
        (rule("start", "set price *= 2"), "not worked out"),
        (rule("every 5", "stop"), "timer 5"),
        (rule("start 5", "stop"), "takes nothing"),
        (rule("start", "hide"), "hide behind mum"),
        (rule("start", "stop", when='{ who = "gaurd" }'), 'no person or tag "gaurd"'),
    ],
)
def test_a_wrong_name_is_refused_with_its_place(meet, own, cause):
    with pytest.raises(WorldError, match=rf'npc 1 \("ada"\): rule 1: .*{cause}'):
        meet(actor("ada", [0, 5], own), actor("ben", [3, 5]))


@pytest.mark.parametrize("own", [(), (rule("gesture point", "say Not me!"),)])
def test_someone_who_runs_does_not_stop_for_being_pointed_at(meet, own):
    meeting = meet(
        actor("ada", [0, 5], rule("start", "point at thief")),
        actor("thief", [1, 5], rule("start", "flee from ada"), *own),
    )
    assert meeting.alone(4.5).gap("ada", "thief") > 8
    assert len(answers(meeting, "thief")) == 1 + len(own)


@pytest.mark.parametrize("seconds", [1.1, 2, 3.3, 4])
def test_someone_who_is_cornered_flees_for_their_time_and_no_longer(meet, seconds):
    meeting = meet(
        actor("ada", [19, 19], rule("start", f"flee from ben for {seconds}", "set over")),
        actor("ben", [18.2, 18.2]),
    )
    (over,) = meeting.alone(4.2).times("variable")
    assert over == pytest.approx(seconds, abs=0.06)


def test_a_thing_can_be_what_is_remembered_and_a_gesture_only_puts_off_bringing_it(meet):
    brings = rule("engaged", "remember order = tea", "wait 2", "give {order}", cooldown=99)
    meeting = meet(actor("ada", [3, 0], brings, facing=180)).look("ada", 1.3).gesture("wave")
    assert meeting.look("ada", 10).state.has == ("tea",) and len(meeting.of("response")) == 2


def test_the_crowd_can_have_things(meet):
    mix = '[crowd]\ncount = 3\n[[crowd.mix]]\nhas = ["ticket"]'
    meeting = meet(mix, actor("ada", [0, 5], rule("start", "pick stranger with ticket", "set ok")))
    assert meeting.alone(0.1).sim.variables == {"ok": True}
