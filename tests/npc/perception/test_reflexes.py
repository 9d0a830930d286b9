"""What the crowd notices with no rule: calls, exchanges, world events, bumps and users."""

import math

import numpy as np
import pytest

from harness.milgram import passers_by
from tests.support.meetings import STRICT, npc, rule, wall
from worlds import TICK, Call, InputFrame, Pose, RaiseEvent, SetSocial, WorldError

UP = (1, 0, 30)
"""The user looks at nobody."""


def turned(meeting, name="ada"):
    """Whether they face the user."""
    person = meeting.sim.npc(name)
    dx, dy = meeting.eyes[:2] - person.position[:2]
    return math.cos(person.heading - math.atan2(dy, dx)) > 0.9


def looking_at(meeting, point):
    """Whose eyes are within 3° of it."""
    now = meeting.sim.snapshot()
    eyes = now.positions + np.outer(now.eye_heights, (0, 0, 1))
    a, b = now.postures.gaze_points - eyes, point - eyes
    return np.vecdot(a, b) > 0.9986 * np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)


def crowd(count, personality="neutral"):
    return f'[crowd]\ncount = {count}\npersonalities = {{ "{personality}" = 1 }}'


POST = '[[obstacle]]\narea = "POLYGON ((1.4 -0.2, 1.6 -0.2, 1.6 0.2, 1.4 0.2, 1.4 -0.2))"'


@pytest.mark.parametrize(
    ("metres", "loudness", "between", "turns"),
    [
        (7, 75, "", True),
        (14, 75, "", False),
        (14, 82, "", True),
        (7, 65, "", False),
        (7, 75, wall(3), False),
        (7, 90, wall(3), True),
        (7, 75, wall(1), True),
        (7, 75, POST, True),
    ],
    ids=["near", "far", "shout", "quiet", "wall", "bellow", "low wall", "post"],
)
def test_a_call_turns_people_by_loudness_distance_and_walls(meet, metres, loudness, between, turns):
    meeting = meet(npc(at=(metres, 0), facing=0), between).call(UP, loudness=loudness).look(UP, 2)
    assert (turned(meeting), meeting.of("called")[0].detail["heard"]) == (turns, turns)


def test_someone_who_is_called_can_be_engaged_and_otherwise_walks_on(meet):
    away = npc(facing=0, goal=(19, 0))
    assert meet(away).look("ada", 1).call().look("ada", 3).state.engaged
    assert not meet(away).look("ada", 4).state.engaged
    assert meet(away).call(UP).look(UP, 8).sim.npc("ada").position[0] > 6


def test_a_name_carries_further_and_stops_only_its_owner(meet):
    meeting = meet(npc("Zoë", (16, 0), 0), npc(at=(4, 1), facing=0))
    meeting.call(UP, name="zoë").look(UP, 2)
    assert (turned(meeting, "Zoë"), turned(meeting)) == (True, False)
    assert meeting.of("called")[0].npc == "Zoë"
    assert turned(meeting.call(UP, name="nobody").look(UP, 2))


def test_a_held_call_is_one_call_and_few_answer_it(meet, write):
    write("own.toml", rule("called", "say Yes?"))
    meeting = meet(crowd(200, "own.toml")).look(UP, 0.4, call=Call()).look(UP, 1.5)
    assert meeting.of("called")[0].detail["heard"] > 20
    assert (len(meeting.of("called")), len(meeting.said)) == (1, 3)


@pytest.mark.parametrize("bad", [{"loudness": math.nan}, {"loudness": "loud"}, {"name": 3}])
def test_a_bad_call_is_refused(bad):
    with pytest.raises(WorldError):
        Call(**bad)


def ring(personality):
    """Twelve people, 5.5 m from the user and side on to them."""
    angles = np.linspace(0.6, 5.7, 12)
    places = (5.5 * np.column_stack([np.cos(angles), np.sin(angles)])).round(2).tolist()
    facings = np.degrees(angles + 2.3).round().tolist()
    return [npc(f"n{k}", places[k], facings[k], personality) for k in range(12)]


@pytest.mark.parametrize(
    ("personality", "model", "least", "most"),
    [("curious", "", 11, 12), ("busy", "", 0, 6), ("curious", STRICT, 0, 0)],
)
def test_bystanders_glance_at_an_exchange(meet, personality, model, least, most):
    meeting = meet(*ring(personality), npc(), model).look("ada", 2)
    assert not looking_at(meeting, meeting.eyes)[:12].any()
    meeting.gesture("v").look("ada", 0.9)
    assert least <= looking_at(meeting, meeting.eyes)[:12].sum() <= most
    assert not looking_at(meeting.look("ada", 2.5), meeting.eyes)[:12].any()


@pytest.mark.parametrize(
    ("personality", "where", "model", "share"),
    [
        ("playful", {}, "", 0.6),
        ("neutral", {}, "", 0),
        ("playful", {}, STRICT, 0),
        ("playful", {"facing": 0}, "", 0),
        ("playful", {"at": (3, 5)}, "", 0),
    ],
)
def test_a_bystander_may_take_a_wave(meet, personality, where, model, share):
    meeting = meet(npc(), npc("bob", **{"at": (6, 1), **where}, personality=personality), model)
    meeting.look("ada", 1.5)
    for _ in range(waves := 14 if share else 5):
        meeting.gesture("wave").look("ada", 1.2)
    taken = [event for event in meeting.of("response") if event.npc == "bob"]
    assert len(taken) / waves == pytest.approx(share, abs=0.25 * bool(share))
    assert not any(event.detail["engaged"] for event in taken)
    assert len(meeting.of("response")) - len(taken) == waves


def test_a_bang_startles_the_near_and_draws_looks_from_the_far(meet):
    meeting = meet(crowd(150), '[[event]]\nkind = "bang"\nat = [10, 10]\ntime = 1\nevery = 20')
    now = meeting.look(UP, 1.5).sim.snapshot()
    apart = np.hypot(*(now.positions[:, :2] - 10).T)
    startled = np.array([meeting.sim.npc(name).clip == "startle" for name in now.names])
    assert startled[apart < 9].all()
    assert not startled[apart > 11].any()
    assert [event.kind for event in now.world_events] == ["bang"]
    assert len(meeting.of("looked")) > 100
    assert looking_at(meeting.look(UP, 0.9), (10, 10, 1)).mean() > 0.5
    assert not meeting.look(UP, 9).sim.snapshot().world_events
    assert looking_at(meeting, (10, 10, 1)).mean() < 0.05
    assert meeting.look(UP, 10).times("event") == pytest.approx([1, 21])


def test_a_wall_muffles_a_bang(meet):
    people = npc(at=(4, 0)), npc("bob", (-4, 0))
    meeting = meet(*people, wall(3)).command(RaiseEvent("bang", (0, 0)), at=UP).look(UP, 0.4)
    assert [meeting.sim.npc(name).clip for name in ("ada", "bob")] == ["idle", "startle"]


def test_a_falling_object_is_heard_when_it_lands_and_some_gather(meet):
    meeting = meet(crowd(150), '[[event]]\nkind = "fall"\nat = [8, 8]\nheight = 19.62')
    assert not meeting.command(RaiseEvent("fall"), at=UP).look(UP, 1.9).of("looked")
    assert meeting.look(UP, 0.2).of("looked")
    apart = np.hypot(*(meeting.look(UP, 14).sim.snapshot().positions[:, :2] - 8).T)
    assert (looking_at(meeting, (8, 8, 0)) & (apart < 5)).sum() >= 10


@pytest.mark.parametrize("who", ['npc = "ada"', "at = [8, 8]"])
def test_a_performer_gathers_a_ring_that_later_breaks_up(meet, who):
    show = f'[[event]]\nkind = "performer"\n{who}\ntime = 0\nlasts = 22'
    meeting = meet(crowd(80), npc(at=(8, 8) if "npc" in who else (-15, -15)), show).look(UP, 20)
    now = meeting.sim.snapshot()
    apart = np.hypot(*(now.positions[:, :2] - 8).T)
    assert (looking_at(meeting, (8, 8, 1.5)) & (apart > 2) & (apart < 5)).sum() >= 10
    performer = now.names[apart.argmin()]
    assert apart.min() < 0.5
    assert {meeting.look(UP, 0.3).sim.npc(performer).clip for _ in range(4)} - {"idle", "walk"}
    apart = np.hypot(*(meeting.look(UP, 12).sim.snapshot().positions[:, :2] - 8).T)
    assert (apart < 5).sum() < 10


def test_more_lookers_draw_more_looks_as_milgram_found(tmp_path):
    # A share near a half, of the 40 or so in one trial, has a standard error of 0.08.
    one, one_stop = np.vstack([passers_by(tmp_path, 1, seed) for seed in range(3)]).mean(axis=0)
    many, many_stop = passers_by(tmp_path, 15, seed=0).mean(axis=0)
    assert (one, many) == pytest.approx((0.42, 0.85), abs=0.17)
    assert (one_stop, many_stop) == pytest.approx((0.04, 0.40), abs=0.15)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('kind = "bang"\ntime = 1', "event 1: it has a time but no place"),
        ('kind = "bang"\nat = [0, 0]\nevery = 5', 'needs a "time"'),
        ('kind = "bnag"', 'Did you mean "bang"'),
        ('kind = "performer"\nnpc = "adda"', 'Did you mean "ada"'),
        ('kind = "fall"\nat = [0, 9e8]', "over a kilometre"),
    ],
)
def test_a_bad_event_is_refused(meet, table, cause):
    with pytest.raises(WorldError, match=cause):
        meet(npc(), f"[[event]]\n{table}")


def test_an_event_with_no_place_cannot_be_raised(meet):
    meeting = meet('[[event]]\nkind = "bang"\nname = "backfire"\nat = [1, 1]')
    with pytest.raises(WorldError, match='Did you mean "backfire"'):
        meeting.command(RaiseEvent("backfier"), at=UP)


@pytest.mark.parametrize(("y", "side"), [(0, "both"), (0.4, "left"), (-0.4, "right")])
def test_someone_bumped_from_behind_flinches_and_steps_aside(meet, y, side):
    meeting = meet(npc(at=(3, y), facing=0)).look(UP, 0.2).walk((2.9, 0))
    assert [event.detail for event in meeting.of("touched")] == [{"by": "body", "side": side}]
    assert "startle" in meeting.clips(1.2, at=UP)
    assert abs(meeting.sim.npc("ada").position[1]) > abs(y) + 0.4
    assert meeting.state.frame.head.position == pytest.approx(meeting.eyes)


def test_someone_who_sees_you_coming_makes_way_and_a_wall_stops_a_touch(meet):
    assert not meet(npc()).look(UP, 0.2).walk((6, 0), UP).of("touched")
    assert not meet(npc(at=(1.81, 0), facing=0), wall(3)).walk((1.39, 0), UP, 3).of("touched")


def level(name, more=""):
    return f'[attention]\nsocial = "{name}"\n{more}'


@pytest.mark.parametrize(
    ("name", "avoids", "looks", "stops"),
    [
        ("ignore", False, False, False),
        ("avoid", True, False, False),
        ("glance", True, True, False),
        ("interact", True, True, True),
    ],
)
def test_each_social_level_adds_to_the_last(meet, name, avoids, looks, stops):
    meeting = meet(npc(at=(6, 0), goal=(-9, 0), personality="curious"), level(name))
    seen = [(meeting.look(UP, 0.1).distance(), meeting.gaze_error() < 1) for _ in range(70)]
    assert (min(apart for apart, _ in seen) > 0.49) == avoids
    meeting = meet(npc(at=(6, 3), goal=(-9, 3), personality="curious"), level(name))
    assert any(meeting.look(UP, 0.1).gaze_error() < 2 for _ in range(50)) == looks
    meeting = meet(npc(personality="friendly"), npc("bob", (-3, 0)), level(name))
    meeting.look("ada", 2).gesture("wave").call().look("ada", 2)
    assert (bool(meeting.of("noticed")), turned(meeting, "bob")) == (looks, looks)
    assert (bool(meeting.of("engaged")), bool(meeting.of("response"))) == (stops, stops)


def test_the_share_who_stare_is_as_asked(meet):
    meeting, shares = meet(crowd(900), STRICT), []
    for share in (0.0, 0.3, 1.0):
        now = meeting.command(SetSocial(starers=share), at=UP).look(UP, 1.2).sim.snapshot()
        dx, dy = -now.positions[:, :2].T
        able = (np.hypot(dx, dy) < 9) & (np.cos(np.arctan2(dy, dx) - now.headings) > 0.3)
        shares.append(looking_at(meeting, meeting.eyes)[able].mean())
    assert shares == pytest.approx([0, 0.3, 1], abs=0.13)


def test_lowering_the_level_in_mid_run_ends_what_is_going_on(meet_own):
    meeting = meet_own(rule("engaged", "follow")).look("ada", 2).command(SetSocial("avoid"))
    assert (meeting.state.engaged, len(meeting.of("cancelled"))) == (False, 1)
    assert meeting.command(SetSocial("interact")).look("ada", 1.5).state.engaged
    with pytest.raises(WorldError, match='Did you mean "glance"'):
        meeting.command(SetSocial("glanse"))


def test_a_busy_run_repeats_exactly_as_people_come_and_go(meet):
    def run():
        mix = "personalities = { curious = 1, playful = 1, shy = 1, rude = 1, guide = 1 }"
        entrance_and_exit = "[[entrance]]\nat = [-9, 1]\nper_minute = 200\n[[exit]]\nat = [9, 1]"
        events = (
            f'[[event]]\nkind = "{kind}"\nat = [3, 3]\ntime = 2\nevery = 7\nlasts = 4'
            for kind in ("bang", "fall", "lookers", "performer")
        )
        meeting = meet(f"[crowd]\ncount = 40\n{mix}", entrance_and_exit, *events)
        for tick in range(round(25 / TICK)):
            head = Pose.facing((4 * math.sin(tick / 150), 1, 1.6), tick / 400)
            meeting.step(InputFrame(head, call=Call() if tick % 500 == 99 else None))
        return meeting.events, meeting.sim.snapshot().positions.tolist()

    events, places = run()
    assert {"left", "looked", "response", "touched", "called"} <= {event.kind for event in events}
    assert (events, places) == run()
