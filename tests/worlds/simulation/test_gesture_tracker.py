"""How strokes in a running world become gestures: several strokes, two hands, and no button."""

import numpy as np
import pytest

from gestures.templates import Stroke, Take, Template, write_template
from tests.support.meetings import EYES, STRICT, npc, stroke
from worlds import TICK, Hand, InputFrame, Pose, SetGestures, WorldError

BARS = [
    np.linspace((0, 0.1, 0), (0.3, 0.1, 0), 20),
    np.linspace((0.15, 0.1, 0), (0.15, -0.2, 0), 20),
]
T = write_template(Template(name="t", takes=(Take(tuple(map(Stroke.of, BARS))),)))
BOWS = '[[rule]]\non = "gesture {}"\ndo = ["play bow"]\n'


def names(meeting):
    return [event.detail["name"] for event in meeting.of("gesture")]


def hand(right, up, gesturing=False):
    return Hand(Pose((0.4, -right, EYES + up)), gesturing)


def test_a_new_gesture_and_its_answer_work_at_once(meet):
    meeting = meet(npc()).look("ada", 2)
    meeting.sim.step(
        {"me": InputFrame(meeting.head("ada"))},
        [SetGestures({"t.json": T, "responses.toml": BOWS.format("T")})],
    )
    meeting.draw(BARS[0]).look("ada", 0.5).draw(BARS[1]).look("ada", TICK)
    assert names(meeting) == ["t"]
    assert meeting.of("response")[0].detail["file"] == "responses.toml"
    assert names(meeting.gesture("wave")) == ["t", "wave"]  # it waits for no second stroke
    assert names(meeting.draw(BARS[0]).look("ada", 0.7)) == ["t", "wave"]
    assert names(meeting.look("ada", 0.2)) == ["t", "wave", None]


def test_with_direction_off_any_stroke_may_come_first(meet):
    take = Take((Stroke.of(BARS[0]), Stroke.of(stroke("circle"))))
    face = write_template(Template(name="face", directed=False, takes=(take,)))
    meeting = meet(npc())
    meeting.sim.step({}, [SetGestures({"face.json": face})])
    meeting.draw(np.roll(stroke("circle"), 30, axis=0)[::-1]).look("ada", 0.4).draw(BARS[0][::-1])
    assert names(meeting.look("ada", TICK).gesture("wave")) == ["face", "wave"]


@pytest.mark.parametrize("files", [{"t.json": T[:-9]}, {"responses.toml": "rule = 1"}, {"t": 1}, 7])
def test_a_faulty_command_is_refused_and_changes_nothing(meet, files):
    meeting = meet(npc())
    with pytest.raises(WorldError, match="SetGestures: "):
        meeting.sim.step({}, [SetGestures(files)])
    assert meeting.sim.time == 0


def test_common_answers_beat_shipped_rules_and_yield_to_the_user_s(meet, write, tmp_path):
    (tmp_path / "ours").mkdir()
    write("ours/responses.toml", BOWS.format("wave") + BOWS.format("v") + BOWS.format("gone"))
    write("own.toml", 'extends = "friendly"\n[[rule]]\non = "gesture v"\ndo = ["play nod"]')
    meeting = meet(npc(personality="own.toml"), '[gestures]\nfolder = "ours"').look("ada", 2)
    meeting.gesture("wave").gesture("v").gesture("r")
    files = [event.detail["file"] for event in meeting.of("response")]
    assert files == ["responses.toml", "own.toml", "friendly.toml"]


@pytest.mark.parametrize(
    ("late", "name", "hands"), [(0, "cheer", "both"), (14, "cheer", "both"), (58, None, "right")]
)
def test_two_triggers_need_not_be_pulled_together_and_a_brush_is_ignored(meet, late, name, hands):
    meeting = meet(npc())
    for tick, up in enumerate(-0.2 - 0.3 * np.cos(np.linspace(0, np.pi, 60))):
        both = {"right": hand(0.2, up, True), "left": hand(-0.2, up, tick >= late)}
        meeting.step(InputFrame(meeting.head("ada"), **both))
    [event] = meeting.look("ada", TICK).of("gesture")
    assert (event.detail["name"], event.detail["hands"]) == (name, hands)


def wave_freely(meeting, seconds, up=0.0, sides=("right",), **more):
    for t in np.arange(0, seconds, TICK):
        angle = 0.45 * np.sin(11 * t)
        place = 0.25 + 0.35 * np.sin(angle), up - 0.35 + 0.35 * np.cos(angle)
        hands = {side: hand(place[0] * (1 if side == "right" else -1), place[1]) for side in sides}
        meeting.step(InputFrame(meeting.head("ada"), **hands, **more))
    return meeting


@pytest.mark.parametrize("sides", [["right"], ["left"], ["left", "right"]])
def test_a_wave_with_no_button_is_answered_once(meet, sides):
    meeting = wave_freely(meet(npc()).look("ada", 2), 6, sides=sides, hands_free=True)
    [event] = meeting.of("gesture")
    assert (event.npc, event.detail["name"], event.detail["hands_free"]) == ("ada", "wave", True)
    assert event.time < 2 + 1.8 and len(meeting.of("response")) == 1
    wave_freely(meeting.look("ada", 1), 2, sides=sides, hands_free=True)
    assert names(meeting) == ["wave", "wave"]


def test_hands_free_must_be_asked_for_and_needs_a_raised_hand(meet):
    assert not names(wave_freely(meet(npc()), 3))
    asked = meet(npc(), "[gestures]\nhands_free = true")
    assert not names(wave_freely(asked, 3, up=-0.7))
    assert not names(wave_freely(asked, 3, paused=True))
    assert names(wave_freely(asked, 3)) == ["wave"]


def test_the_strict_model_keeps_the_button_unless_its_world_says_otherwise(meet):
    assert not names(wave_freely(meet(npc(), STRICT), 3, hands_free=True))
    assert names(wave_freely(meet(npc(), STRICT, "[gestures]\nhands_free = true"), 3)) == ["wave"]
