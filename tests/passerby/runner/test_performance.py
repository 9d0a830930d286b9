"""A take, made by a user's own hands and head."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gestures.templates import Stroke, Take, Template, shipped_templates, write_template
from npc.events import HandsMet
from passerby.runner.performance import Performance, performable
from tests.support.meetings import npc, rule
from worlds import TICK, InputFrame, Pose

SHIPPED = performable(shipped_templates())
STANDING = InputFrame(Pose.facing((3, 4, 1.5), math.pi / 2))
"""Facing +y, so that the performer's right, up and back are +x, +z and -y."""
AHEAD = Rotation.from_matrix([[0, -1, 0], [0, 0, 1], [-1, 0, 0]])
"""A hand or a head that points ahead, upright."""


def quaternions(rotations):
    return rotations.as_quat(scalar_first=True).reshape(-1, 4)


def pose(name):
    curls = np.array([[0.7, 0, 1, 1, 1]])
    held = Stroke.of(np.array([[0.2, 1.3, -0.4]]), None, quaternions(AHEAD), curls)
    return Template(name=name, kind="pose", takes=(Take((held,), eyes=1.7),))


def frames_of(performance, frame=STANDING):
    frames = []
    while not performance.done:
        frames.append(performance.step(frame))
    return frames


def presses(frames, side="right"):
    """The seconds of each press of that hand's button."""
    held = "".join("x" if getattr(frame, side).gesturing else " " for frame in frames)
    return [len(run) * TICK for run in held.split()]


def perform(meeting, template):
    performance = Performance(template)
    while not performance.done:
        meeting.step(performance.step(InputFrame(meeting.head("ada"))))
    return meeting.look("ada", 1)


@pytest.mark.parametrize("model", ["forgiving", "strict"])
@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_gesture_is_read_once_and_keeps_its_listener(meet, name, model):
    meeting = meet(npc(), f'[attention]\nmodel = "{model}"').look("ada", 2)
    perform(meeting, SHIPPED[name])
    assert [(e.detail["name"], e.npc) for e in meeting.of("gesture")] == [(name, "ada")]
    assert not [e for e in meeting.of("released") if e.detail["reason"] == "looked away"]


@pytest.mark.parametrize("name", SHIPPED)
def test_hands_come_from_the_side_and_go_back_with_no_leap(name):
    hands = [frame.right.pose for frame in frames_of(Performance(SHIPPED[name]))]
    path = np.array([hand.position for hand in hands]) - STANDING.head.position
    assert max(path[0, 2], path[-1, 2]) < -0.75
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() < 4.5 * TICK
    assert np.linalg.norm(path, axis=1).max() < 1.0


@pytest.mark.parametrize("size", [0.1, 30.0])
@pytest.mark.parametrize("times", [((), ()), ((0, 0), (0, 0)), ((0, 0.4), (6, 20))])
def test_several_strokes_are_read_at_any_size_and_with_any_times(meet, tmp_path, size, times):
    bars = ((-size, 0, 0), (size, 0, 0)), ((0, size, 0), (0, -size, 0))
    plus = Template(name="plus", takes=(Take(tuple(map(Stroke, bars, times))),))
    (tmp_path / "own").mkdir()
    (tmp_path / "own/plus.json").write_text(write_template(plus))
    meeting = perform(meet(npc(), gestures=tmp_path / "own"), plus)
    assert [event.detail["name"] for event in meeting.of("gesture")] == ["plus"]
    assert len(presses(frames_of(Performance(plus)))) == 2


def test_a_stroke_keeps_its_own_pace_place_rotations_and_fingers():
    points = np.array([[-0.1, 1.5, -0.3], [-0.4, 1.6, -0.3]])
    turns = Rotation.from_euler("y", [[0], [60]], degrees=True) * AHEAD
    curls = np.array([[0, 0, 0, 0, 0], [1, 0.5, 0, 0, 1]])
    stroke = Stroke.of(points, np.array([3.0, 5.0]), quaternions(turns), curls)
    take = Take(left=(stroke,), eyes=1.7)
    frames = frames_of(Performance(Template(name="a", place=True, takes=(take,))))
    last = [frame.left for frame in frames if frame.left.gesturing][-1]
    assert presses(frames, "left") == pytest.approx([2.0], abs=2 * TICK)
    assert last.pose.position == pytest.approx((2.6, 4.3, 1.4))
    assert math.degrees(last.pose.heading) == pytest.approx(150, abs=0.5)
    assert last.fingers == pytest.approx(curls[1])
    assert not any(frame.right for frame in frames)


def test_a_pose_is_held_still_and_let_go_of_before_the_hand_moves():
    frames = frames_of(Performance(pose("salute")))
    held = [k for k, frame in enumerate(frames) if frame.right.gesturing]
    assert presses(frames) == pytest.approx([0.7], abs=TICK)
    assert len({frame.right.pose for frame in frames[held[0] : held[-1] + 5]}) == 1
    assert frames[held[0]].right.pose.position == pytest.approx((3.2, 4.4, 1.1))


@given(st.floats(-math.pi, math.pi), st.floats(-1.3, 1.3), st.floats(1, 50))
def test_eyes_fingertip_and_finger_are_all_in_line_with_what_is_pointed_at(heading, pitch, far):
    eyes, way = STANDING.head.position, Pose.facing((0, 0, 0), heading, pitch).forward
    frames = frames_of(Performance(pose("point"), eyes + far * way))
    hand = [frame.right.pose for frame in frames if frame.right.gesturing][-1]
    to_tip = hand.position + 0.1 * hand.forward - eyes
    assert hand.forward == pytest.approx(way, abs=1e-6)
    assert to_tip / np.linalg.norm(to_tip) == pytest.approx(way, abs=1e-6)


def test_a_nod_is_added_to_where_the_head_points_while_the_eyes_stay():
    nods = AHEAD * Rotation.from_euler("y", [[5], [17], [5], [17], [8]], degrees=True)
    head = Stroke.of(np.zeros((5, 3)), np.linspace(0, 1, 5), quaternions(nods))
    frame = InputFrame(Pose.facing((0, 0, 1.6), 2.0, math.radians(10)))
    nod = Template(name="yes", kind="head", takes=(Take(head=head),))
    frames = frames_of(Performance(nod), frame)
    pitches = [math.degrees(math.asin(each.head.forward[2])) for each in frames]
    assert (pitches[0], min(pitches), pitches[-1]) == pytest.approx((10, -2, 10), abs=0.4)
    assert [each.head.heading for each in frames] == pytest.approx([2.0] * len(frames), abs=1e-3)
    assert {each.gaze for each in frames} == {frame.head}
    assert len({each.right.pose.numbers[:3] for each in frames if each.right.gesturing}) == 1


@pytest.mark.parametrize(("name", "pumps"), [("handshake", True), ("high_five", False)])
def test_a_hand_stays_out_until_it_is_met_or_left_hanging(name, pumps):
    def heights(met_by):
        performance = Performance(pose(name))
        waiting = [performance.step(STANDING) for _ in range(round(4 / TICK))]
        assert waiting[-1].right.pose.position[2] == pytest.approx(1.1)
        performance.hear([HandsMet(4.0, met_by, "ada", greeting=name, hand="right")], "me")
        return np.array([frame.right.pose.position[2] for frame in frames_of(performance)])

    met, hanging = heights("me"), heights("another")
    assert len(met) * TICK < 2.5 < 4 < len(hanging) * TICK < 10
    assert (met.max() > 1.12) == pumps
    assert hanging.max() == pytest.approx(1.1)


@pytest.mark.parametrize("on", ["gesture", "engaged"])
@pytest.mark.parametrize(
    ("name", "step"), [("handshake", "shake hands"), ("high_five", "high five")]
)
def test_hands_meet_whoever_offers_first(meet_own, name, step, on):
    meeting = meet_own(rule(on, step)).look("ada", 3)
    performance = Performance(SHIPPED[name])
    while not performance.done:
        meeting.step(performance.step(InputFrame(meeting.head("ada"))))
        performance.hear(meeting.of("hands_met"), "me")
    assert [event.detail["greeting"] for event in meeting.of("hands_met")] == [name]
    assert meeting.sim.time < 10
