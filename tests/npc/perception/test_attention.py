import math

import numpy as np
import pytest

from tests.support.meetings import ASIDE, STRICT, npc, stroke, wall
from worlds import TICK, InputFrame, Pose

both_models = pytest.mark.parametrize("model", ["", STRICT], ids=["forgiving", "strict"])


@both_models
def test_a_held_gaze_is_returned_and_then_engages(meet, model):
    meeting = meet(model, npc()).look("ada", 0.6)
    assert meeting.state.dwell == pytest.approx(0.5, abs=0.02)
    meeting.look("ada", 30)
    assert [event.kind for event in meeting.events] == ["noticed", "engaged"]
    assert [event.time for event in meeting.events] == pytest.approx([0.2, 1.2])


@both_models
@pytest.mark.parametrize(
    ("scene", "reason"),
    [
        (npc(facing=0), "facing away"),
        (npc(facing=85), "facing away"),
        (npc(at=(9, 0)), "too far"),
        (f"{npc()}\n{wall(3)}", "hidden"),
    ],
)
def test_the_snapshot_says_why_someone_is_not_stopping(meet, model, scene, reason):
    meeting = meet(model, scene).look("ada", 3)
    assert not meeting.events
    assert (meeting.state.target, meeting.state.ruled_out) == (0, reason)


def test_someone_in_the_way_hides_a_face(meet):
    assert not meet(npc(), npc("bob", (1.5, 0), facing=0)).look("ada", 3).events


def test_a_low_wall_hides_from_the_seated_only(meet):
    standing, seated = meet(npc(), wall(1.45)), meet(npc(), wall(1.45))
    seated.eyes[2] = 1.1
    assert standing.look("ada", 2).of("engaged")
    assert not seated.look("ada", 2).events


def test_the_gaze_picks_the_nearer_to_it_of_two(meet):
    meeting = meet(npc(at=(5, 0.35)), npc("bob", (5, -0.35))).look("bob", 2)
    assert {event.npc for event in meeting.events} == {"bob"}


def test_the_cone_is_wide_for_heads_narrow_for_eyes_and_shut_when_strict(meet):
    past = (6, 1.05, 1.5)
    assert meet(npc(at=(6, 0))).look(past, 2).of("engaged")
    assert not meet(STRICT, npc(at=(6, 0))).look(past, 2).events
    tracked = meet(npc(at=(6, 0)))
    assert not tracked.look("ada", 2, gaze=tracked.head(past)).events
    assert tracked.look(ASIDE, 2, gaze=tracked.head("ada")).of("engaged")


@pytest.mark.parametrize(("model", "engaged_at"), [("", 1.5), (STRICT, 2.3)])
def test_a_blink_pauses_the_dwell_unless_strict(meet, model, engaged_at):
    meeting = meet(model, npc()).look("ada", 0.8).look(ASIDE, 0.3).look("ada", 2)
    assert meeting.times("engaged") == pytest.approx([engaged_at])


def test_glances_do_not_add_up(meet):
    meeting = meet(npc())
    for _ in range(5):
        meeting.look("ada", 0.6).look(ASIDE, 1)
    assert not meeting.of("engaged") + meeting.of("released")


@pytest.mark.parametrize(("model", "grace"), [("", 1.0), (STRICT, 0.0)])
def test_looking_away_releases(meet, model, grace):
    meeting = meet(model, npc()).look("ada", 2).look(ASIDE, 2)
    assert meeting.times("released") == pytest.approx([2 + grace], abs=2 * TICK)
    assert meeting.of("released")[0].detail == {"reason": "looked away"}


def test_walking_off_or_leaving_releases(meet):
    far, gone = meet(npc()).look("ada", 2), meet(npc()).look("ada", 2)
    far.eyes[0] = -7.5
    assert far.look("ada", 0.1).of("released")[0].detail == {"reason": "too far"}
    assert [event.detail for event in gone.sim.step({})] == [{"reason": "left"}]


def test_a_walker_slows_stops_turns_and_later_resumes(meet):
    meeting = meet(npc(at=(9, 2), goal=(-9, 2))).look(ASIDE, 2)

    def pace():
        before = meeting.sim.npc("ada").position
        return 10 * math.dist(before, meeting.look("ada", 0.1).sim.npc("ada").position)

    free = pace()
    meeting.look("ada", 0.9)
    assert 0.3 * free < pace() < 0.7 * free
    meeting.look("ada", 2)
    ada = meeting.sim.npc("ada")
    assert pace() < 0.01
    assert ada.clip == "idle"
    assert ada.heading == pytest.approx(math.atan2(*-ada.position[1::-1]), abs=0.02)
    assert meeting.look((0, -9, 1.6), 22).sim.npc("ada").position[:2] == pytest.approx(
        (-9, 2), abs=0.3
    )


def test_the_lock_is_exclusive(meet):
    meeting = meet(npc(at=(4, 0.5)), npc("bob", (4, -0.5))).look("ada", 2).look("bob", 4)
    assert {event.npc for event in meeting.events} == {"ada"}


def test_the_first_of_two_users_keeps_an_npc(meet):
    meeting = meet(npc()).look("ada", 0.5)
    other = InputFrame(Pose.looking((0, 2, 1.6), (3, 0, 1.5)))
    for _ in range(270):
        meeting.events += meeting.sim.step({"a": other, "me": InputFrame(meeting.head("ada"))})
    assert {event.user for event in meeting.events} == {"me"}
    assert meeting.sim.snapshot().users["a"].ruled_out == "with someone else"


def test_pausing_freezes_the_dwell(meet):
    meeting = meet(npc()).look("ada", 0.6).look(ASIDE, 5, paused=True).look("ada", 1)
    assert meeting.times("engaged") == pytest.approx([6.2])


def test_watching_your_hand_keeps_the_addressee_unless_strict(meet):
    for model, answers in (("", 1), (STRICT, 0)):
        meeting = meet(model, npc()).look("ada", 2).draw(stroke("wave", 200), at=(0.4, -0.4, 1.3))
        assert len(meeting.look("ada", 0.1).of("response")) == answers


def test_a_reply_finishes_unless_strict(meet):
    for model, clip in (("", "wave"), (STRICT, "idle")):
        meeting = meet(model, npc()).look("ada", 2).gesture("wave").look("ada", 0.5)
        assert meeting.look(ASIDE, 1.3).sim.npc("ada").clip == clip
        assert meeting.of("released")


def test_a_crowded_npc_steps_back_and_keeps_facing_you(meet):
    meeting = meet(npc()).look("ada", 2)
    meeting.eyes[0] = 2.6
    meeting.look("ada", 3)
    assert 0.6 < meeting.distance() < 1.1
    assert math.cos(meeting.sim.npc("ada").heading) < -0.99


def test_others_walk_round_a_pair_who_stand_close(meet):
    meeting, passed = meet(npc(at=(1.6, 0)), npc("bob", (0.8, 7), 270, goal=(0.8, -7))), []
    for _ in range(160):
        passed.append(meeting.look("ada", 0.1).sim.npc("bob").position[:2])
    x, _ = min(passed, key=lambda at: abs(at[1]))
    assert not 0 < x < 1.6
    assert passed[-1] == pytest.approx((0.8, -7), abs=0.3)


@pytest.mark.parametrize("height", [1.1, 1.9])
def test_eyes_find_the_user_before_the_head_does(meet, height):
    meeting = meet(npc(facing=120))
    meeting.eyes[2] = height
    early = meeting.look("ada", 0.35).sim.snapshot().postures
    late = meeting.look("ada", 0.8).sim.snapshot().postures
    assert np.linalg.norm(early.gaze_points[0] - meeting.eyes) < 3 * math.radians(2)
    assert early.head_turns[0, 0] < 0.7 * late.head_turns[0, 0]
    assert late.head_turns[0, 0] == pytest.approx(math.radians(51), abs=0.05)


def test_a_world_changes_single_settings_of_its_model(meet):
    meeting = meet(STRICT + "\nhold_to_engage = 0.5", npc()).look("ada", 1).look(ASIDE, 0.1)
    assert meeting.times("engaged") == pytest.approx([0.5])
    assert meeting.of("released")
