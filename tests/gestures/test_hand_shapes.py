"""Finger curls and hand shapes, against real tracked hands."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.transform import Rotation

from gestures import GestureError, hand_shape
from gestures.hand import joint_curls, posed_joints
from harness.recorded_bodies import read
from worlds import Hand, Pose, WorldError

SHAPES = {
    "open_palm": (0.2, 0.1, 0.1, 0.1, 0.1),
    "fist": (1.0, 0.9, 0.9, 0.9, 0.9),
    "point": (1.0, 0.1, 0.9, 0.9, 0.9),
    "victory": (1.0, 0.1, 0.1, 0.9, 0.9),
    None: (0.0, 0.9, 0.9, 0.9, 0.1),
}
sides = st.sampled_from(["left", "right"])
turns = st.tuples(*[st.floats(-3, 3)] * 3).map(Rotation.from_rotvec)


@given(st.tuples(*[st.floats(0, 1)] * 5), sides, turns, st.floats(0.6, 1.4))
def test_curls_are_the_same_for_any_hand_of_any_size_held_any_way(curls, side, turn, size):
    joints = turn.apply(size * posed_joints(curls, side)) + (5e5, 6e6, 1.0)
    assert joint_curls(joints) == pytest.approx(curls, abs=0.1)


@given(st.sampled_from(list(SHAPES)), sides, turns)
def test_a_shape_is_the_same_however_it_is_turned(shape, side, turn):
    assert hand_shape(turn.apply(posed_joints(SHAPES[shape], side)), side) == shape


@pytest.mark.parametrize(("degrees", "shape"), [(-90, "thumbs_up"), (0, None), (90, None)])
def test_a_thumb_must_be_up(degrees, shape):
    joints = posed_joints((0.0, 0.9, 0.9, 0.9, 0.9))
    assert hand_shape(Rotation.from_euler("x", degrees, degrees=True).apply(joints)) == shape


def test_a_quest_s_own_poses_are_named_on_both_hands(outside_data):
    meant = {"open_palm", "fist", "point", "victory", "ok"}
    takes = read(outside_data / "body_language", "hands")
    takes = [take for take in takes if take["source"] == "handy" and take["label"] in meant]
    found = [hand_shape(np.multiply(take["joints"][0], (1, 1, -1)), take["hand"]) for take in takes]
    assert len(takes) > 10 and found == [take["label"] for take in takes]


@given(arrays(float, (25, 3)))
def test_any_numbers_give_a_shape_or_none(joints):
    assert hand_shape(joints) in {*SHAPES, "ok", "thumbs_up"}


@pytest.mark.parametrize("joints", [np.zeros((26, 3)), "hand", [[1, 2], [3]]])
def test_other_joints_are_refused(joints):
    with pytest.raises(GestureError, match="25 rows"):
        hand_shape(joints)
    with pytest.raises(WorldError, match="25 rows"):
        Hand(Pose((0, 0, 0)), joints=joints)


def test_hands_are_equal_only_if_their_fingers_are():
    def hand(curl):
        return Hand(Pose((0, 0, 0)), joints=posed_joints((curl,) * 5))

    assert len({hand(0.1), hand(0.1), hand(0.2)}) == 2
