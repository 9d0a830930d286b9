import numpy as np
import pytest

from tests.support.meetings import ASIDE, npc, stroke, wall
from worlds import TICK, Hand, InputFrame, Pose


def test_neutral_waves_back_and_ignores_the_rest(meet):
    meeting = meet(npc()).look("ada", 2)
    for name in ("come_here", "v", "r"):
        assert meeting.gesture(name).clips(1) == {"idle"}
    assert meeting.gesture("wave").clips(4) == {"idle", "wave"}
    assert [e.detail["name"] for e in meeting.of("gesture")] == ["come_here", "v", "r", "wave"]
    [response] = meeting.of("response")
    assert (response.npc, response.detail["file"], response.detail["rule"]) == (
        "ada",
        "neutral.toml",
        1,
    )


def test_friendly_answers_each_gesture_differently(meet):
    clips, words = {}, set()
    for name in ("wave", "come_here", "v", "r"):
        meeting = meet(npc(personality="friendly", at=(4, 0))).look("ada", 2).gesture(name)
        clips[name] = meeting.clips(4) - {"idle"}
        words |= {event.detail["text"] for event in meeting.of("said")}
    assert clips == {
        "wave": {"wave"},
        "come_here": {"nod", "walk"},
        "v": {"thumbs_up"},
        "r": {"bow"},
    }
    assert len(words) == 4


@pytest.mark.parametrize("between", ["", wall(0.5)], ids=["in the open", "round a bench"])
def test_friendly_comes_over_and_later_goes_back(meet, between):
    meeting = meet(npc(personality="friendly", at=(6, 0)), between).look("ada", 2)
    meeting.gesture("come_here").look("ada", 14)
    assert meeting.distance() == pytest.approx(1.2, abs=0.2)
    ada = meeting.look((-9, 0, 1.6), 20).sim.npc("ada")
    assert ada.position[:2] == pytest.approx((6, 0), abs=0.3)
    assert np.cos(ada.heading) < -0.99


def test_looking_away_does_not_end_an_approach(meet):
    meeting = meet(npc(personality="friendly", at=(7, 0))).look("ada", 2).gesture("come_here")
    meeting.look(ASIDE, 7)
    assert meeting.times("released")[0] < meeting.times("said")[0]
    assert meeting.distance() < 1.5


def test_a_response_ends_when_its_user_leaves(meet):
    meeting = meet(npc(personality="friendly")).look("ada", 2).gesture("wave").look("ada", 0.2)
    assert meeting.sim.snapshot().captions == {0: meeting.of("said")[0].detail["text"]}
    meeting.sim.step({})
    assert not meeting.sim.snapshot().captions
    assert meeting.sim.npc("ada").clip == "idle"


def test_friendly_remembers_you(meet):
    meeting = meet(npc(personality="friendly"))
    for _ in range(2):
        meeting.look("ada", 2).gesture("wave").look(ASIDE, 5)
    answers = meeting.of("response")
    assert [event.rule for event in answers if event.gesture] == [1, 2]
    assert [event.trigger for event in answers[1:3]] == ["released", "engaged"]


def test_answers_come_from_the_file(meet, write):
    steps = '["wait 0.5", "play bow", "play nod", "say Good day.", "look away"]'
    write("own.toml", f'extends = "neutral"\n[[rule]]\non = "gesture v"\ndo = {steps}')
    meeting = meet(npc(personality="own.toml")).look("ada", 2).gesture("v")
    assert meeting.clips(0.4) == {"idle"}
    assert meeting.look("ada", 0.2).clips(1.5) == {"bow"}
    assert "nod" in meeting.clips(1)
    assert meeting.of("said")[0].detail == {"text": "Good day."}
    gaze = meeting.look("ada", 2).sim.snapshot().postures.gaze_points[0]
    assert np.linalg.norm(gaze - meeting.eyes) > 1
    assert "wave" in meeting.look("ada", 2).gesture("wave").clips(1)


def test_only_the_engaged_npc_answers(meet):
    meeting = meet(npc(), npc("bob", (3, 1))).gesture("wave", at=ASIDE)
    assert meeting.of("gesture")[0].npc is None
    meeting.look("ada", 2).gesture("wave")
    assert [event.npc for event in meeting.of("response")] == ["ada"]


def test_a_wave_begun_during_the_dwell_is_answered(meet):
    assert meet(npc()).look("ada", 0.3).gesture("wave").of("response")


def test_an_unknown_shape_is_reported_and_not_answered(meet):
    meeting = meet(npc(personality="friendly")).look("ada", 2).gesture("caret")
    assert meeting.of("gesture")[0].detail["name"] is None
    assert not meeting.of("response")


def test_lost_tracking_and_pausing_suspend_a_stroke(meet):
    meeting, points = meet(npc()).look("ada", 2), stroke("r")
    meeting.draw(points[:40]).look("ada", 0.5, right=Hand(Pose((9, 9, 9)), tracked=False))
    meeting.draw(points[40:70]).look("ada", 20, paused=True).draw(points[70:]).look("ada", TICK)
    assert [event.detail["name"] for event in meeting.of("gesture")] == ["r"]


def test_the_left_hand_waves_too(meet):
    meeting = meet(npc()).look("ada", 2).draw(stroke("wave"), hand="left")
    assert meeting.look("ada", TICK).of("response")


def test_a_teleport_drops_a_stroke(meet):
    meeting = meet(npc()).look("ada", 2).draw(stroke("wave"))
    assert not meeting.look("ada", TICK, teleported=True).look("ada", 1).of("gesture")


def test_a_stuck_button_is_rejected_once_and_frees_the_npc(meet):
    meeting = meet(npc()).look("ada", 2).draw(stroke("wave", 2500), at=ASIDE).look(ASIDE, 0.1)
    assert [event.detail["reason"] for event in meeting.of("gesture")] == [
        "it went on for over 10 seconds"
    ]
    assert meeting.times("released") == pytest.approx([13], abs=0.1)


def test_walking_and_heading_are_no_part_of_a_stroke(meet):
    meeting = meet()
    for k, (right, up, _) in enumerate(stroke("r")):
        eyes = np.array([0, -1.4 * k * TICK, 1.6])
        hand = Hand(Pose(eyes + (-right, -0.5, up)), gesturing=True)
        meeting.step(InputFrame(Pose.facing(eyes, -np.pi / 2), right=hand))
    assert meeting.look(ASIDE, TICK).of("gesture")[0].detail["name"] == "r"
