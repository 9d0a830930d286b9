"""Each step of a rule, by what it is seen to do."""

import math

import numpy as np
import pytest

from npc.animation.face import EXPRESSIONS
from npc.body.pose import pose
from npc.body.skeleton import INDEX, JOINTS
from tests.support.meetings import ASIDE, npc, rule, wall
from worlds import WorldError

WELL = '[[goal]]\nname = "old well"\nat = [15, 12]\nweight = 0'
BEHIND = (-30, 0, 1.6)


@pytest.fixture
def after_steps(meet_own):
    def after_steps(*steps, more="", **where):
        return (
            meet_own(rule("gesture v", *steps), WELL, more, **where).look("ada", 1.3).gesture("v")
        )

    return after_steps


def wrist(meeting, side):
    """In her own frame: ahead, left and up."""
    snapshot, bone = meeting.sim.snapshot(), INDEX[f"{side}Hand"]
    return pose(snapshot.postures, np.arange(1), snapshot.clips)[0, bone] @ (*JOINTS[bone], 1)


def test_play_wait_express_and_say(after_steps):
    meeting = after_steps("wait 1", "express frown", "play bow", "say Good  day.")
    assert meeting.clips(0.9) == {"idle"}
    snapshot = meeting.look("ada", 1).sim.snapshot()
    assert (meeting.sim.npc("ada").clip, snapshot.captions) == ("bow", {0: "Good day."})
    assert snapshot.postures.faces[0, 0] == pytest.approx(EXPRESSIONS["frown"][0], abs=0.05)


def test_a_line_with_a_sound_file_names_it(meet_own, write):
    content = b"RIFF\0\0\0\0WAVE"
    write("hi.wav", content)
    meeting = meet_own('[speech]\n"Hi." = "./hi.wav"\n' + rule("engaged", "say Hi.", "say Bye."))
    first, second = meeting.look("ada", 3).of("said")
    assert meeting.sim.personality_files[first.detail["sound"]] == content
    assert "sound" not in second.detail


def test_look_away_ahead_at_a_goal_and_back(after_steps):
    meeting = after_steps(
        "look away", "look at old well", "wait 1", "look at user", "wait 1", at=(-3, -3), facing=45
    )
    assert meeting.look("ada", 1).gaze_error() > 20
    assert meeting.look("ada", 1.3).gaze_error((15, 12, 1.55)) < 2
    assert meeting.look("ada", 0.8).gaze_error() < 2
    meeting = after_steps("look ahead", "wait 9").look(ASIDE, 1.2)
    assert max(meeting.look(ASIDE, 0.5).gaze_error() for _ in range(12)) > 4


def test_an_answer_to_an_event_looks_at_it(meet_own):
    bell = '[[event]]\nkind = "signal"\nat = [0, 3]\ntime = 0'
    meeting = meet_own(
        rule("event", "wait 1", "look at user", "wait 1", "look at event", "wait 1"), bell
    )
    errors = [meeting.look(ASIDE, 0.95).gaze_error((0, 3, 1.5)) for _ in range(3)]
    assert max(errors[::2]) < 3 < 30 < errors[1]


def test_step_back_keeps_facing_the_user(after_steps):
    meeting = after_steps("step back", "wait 5").look("ada", 2)
    assert meeting.distance() == pytest.approx(3.7, abs=0.2)
    assert math.cos(meeting.sim.npc("ada").heading) < -0.99


def test_a_follower_keeps_up_with_a_user_who_looks_away_until_sent_off(after_steps):
    meeting = after_steps("follow", more=wall(3).replace("1.4", "-6.4").replace("1.6", "-6.2"))
    meeting.walk((-5, 3)).walk((-9, 3)).walk((-9, -6), speed=1.6).look(BEHIND, 4)
    assert meeting.of("released")
    assert 1.0 < meeting.distance() < 2.2
    meeting.gesture("go_away", at=(30, -6, 1.6)).look(BEHIND, 6)
    assert meeting.of("cancelled")[0].detail["reason"] == "sent away"
    assert meeting.distance() > 5


def test_following_ends_in_its_own_time_or_when_the_user_gets_away(after_steps):
    assert after_steps("follow 2", "say Enough.").look(BEHIND, 2.1).said == ["Enough."]
    meeting = after_steps("follow")
    meeting.eyes = np.array([-70.0, 0.0, 1.6])
    assert not meeting.look(BEHIND, 9).of("cancelled")
    assert meeting.look(BEHIND, 2).of("cancelled")[0].detail["reason"] == "out of range"


def test_a_leader_waits_and_beckons_for_a_user_who_lags(after_steps):
    meeting = after_steps("lead to the old well", "say Here.").look(BEHIND, 5)
    waiting = meeting.sim.npc("ada").position
    assert "beckon" in meeting.clips(6, at=BEHIND)
    assert meeting.sim.npc("ada").position == pytest.approx(waiting, abs=0.02)
    assert 4 < meeting.distance() < 5.5
    meeting.walk((13, 10), at=BEHIND, speed=1.0).look(BEHIND, 1)
    assert meeting.said == ["Here."]
    assert math.dist(meeting.sim.npc("ada").position[:2], (15, 12)) < 1.5


def test_go_walks_to_a_goal(after_steps):
    meeting = (
        after_steps("go to old well", "say There.", at=(6, 4))
        .walk((9, 8), BEHIND)
        .look(BEHIND, 1.5)
    )
    assert meeting.said == ["There."]
    assert math.dist(meeting.sim.npc("ada").position[:2], (15, 12)) < 1


@pytest.mark.parametrize(
    ("more", "bearing"),
    [("", 45), ('[[obstacle]]\narea = "POLYGON ((-4 5, 13 5, 13 6, -4 6, -4 5))"', 26)],
    ids=["straight", "round a wall"],
)
def test_pointing_shows_the_way_there(after_steps, more, bearing):
    meeting = after_steps("point old well", more=more).look("ada", 1.9)
    x, y, _ = wrist(meeting, "Right") - JOINTS[INDEX["RightUpperArm"]]
    off = math.atan2(y, x) + meeting.sim.npc("ada").heading - math.radians(bearing)
    assert math.cos(off) > math.cos(math.radians(10))


def test_a_walker_who_leaves_goes_on_their_way_and_a_stander_walks_off(after_steps):
    meeting = after_steps("leave", at=(5, 2), goal=(-15, 2)).look("ada", 6)
    assert meeting.of("released")[0].detail["reason"] == "walked off"
    assert meeting.sim.npc("ada").position[:2] == pytest.approx((-2.5, 2), abs=1.5)
    assert len(meeting.of("engaged")) == 1
    assert after_steps("leave").look("ada", 5).distance() > 6


def test_fleeing_is_a_run_away_from_the_user_or_the_event(after_steps, meet_own):
    meeting = after_steps("flee")
    assert "run" in meeting.clips(4)
    assert meeting.distance() > 11
    bang = '[[event]]\nkind = "bang"\nat = [3, -4]\ntime = 0'
    assert meet_own(rule("event bang", "flee"), bang).look(ASIDE, 4).sim.npc("ada").position[1] > 7


def test_raising_an_event_reaches_others_rules_but_not_its_own(meet_own):
    text = rule("gesture", "raise Cheer") + rule("event cheer", "say Hooray!")
    others = (npc(name, (3, y), personality="own.toml") for name, y in (("bob", 5), ("cy", 19)))
    meeting = meet_own(text, *others).look("ada", 1.3).gesture("v").look("ada", 0.1)
    assert [(e.npc, e.detail["kind"]) for e in meeting.of("event")] == [("ada", "signal")]
    assert [event.npc for event in meeting.of("said")] == ["bob"]


def test_mirror_traces_the_gesture_as_a_reflection_would(after_steps):
    meeting = after_steps("mirror").look("ada", 0.3)
    _, left, up = np.transpose([wrist(meeting.look("ada", 0.1), "Left") for _ in range(19)])
    # The user's V ran from their left to their right, which is her left.
    assert np.corrcoef(left, range(19))[0, 1] > 0.95
    assert min(up[0], up[-1]) > up[7:12].min() + 0.15


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("lead old wel", 'no goal "old wel". Did you mean "old well"'),
        ("look at old wel", 'Did you mean "old well"'),
        ("go", "name of a goal"),
        ("follow 1,5", "takes seconds"),
        ("step bak", 'Did you mean "step back"'),
        ("remember", "takes a name"),
        ("remember x = 1,5", "decimal point"),
        ("leave now", "takes nothing"),
    ],
)
def test_a_bad_step_is_refused_with_its_rule(after_steps, step, cause):
    with pytest.raises(WorldError, match=f"own.toml: rule 1: .*{cause}"):
        after_steps(step)
