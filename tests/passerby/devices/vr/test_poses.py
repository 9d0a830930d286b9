"""The maths that both runtimes share, against SciPy's rotations."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from passerby.devices.vr.poses import compose, from_matrix, from_quaternion
from passerby.render.gl.culling import within
from passerby.ui.camera import Camera, Stereo
from worlds import Pose

points = st.tuples(*[st.floats(-9, 9)] * 3).map(np.array)
rotations = st.tuples(*[st.floats(-180, 180)] * 3).map(
    lambda angles: Rotation.from_euler("YXZ", angles, degrees=True)
)
OURS = np.array([[0, 0, -1], [-1, 0, 0], [0, 1, 0]])


@given(points, rotations)
def test_a_runtime_s_pose_keeps_its_place_and_its_forward_left_and_up(position, rotation):
    matrix = np.column_stack([rotation.as_matrix(), position])
    for pose in (from_quaternion(position, rotation.as_quat()), from_matrix(matrix)):
        assert pose.position == pytest.approx(OURS @ position)
        assert pose.axes == pytest.approx(rotation.apply(OURS) @ OURS.T, abs=1e-9)


@given(points, rotations, points, rotations)
def test_composing_poses_multiplies_their_matrices(a, rotation_a, b, rotation_b):
    pose = compose(
        *(Pose(p, np.roll(t.as_quat(), 1)) for p, t in ((a, rotation_a), (b, rotation_b)))
    )
    assert pose.position == pytest.approx(a + rotation_a.apply(b), abs=1e-9)
    assert pytest.approx((rotation_a * rotation_b).as_matrix(), abs=1e-9) == pose.axes.T


@pytest.mark.parametrize("value", [0.0, np.nan, np.inf])
def test_what_is_no_pose_counts_as_lost_tracking(value):
    assert from_quaternion((0, 0, 0), [value] * 4) is None
    assert from_matrix([[value] * 4] * 3) is None


@given(points, rotations, points)
def test_culling_keeps_just_what_either_eye_s_matrix_puts_on_screen(position, rotation, point):
    head = Pose(position, np.roll(rotation.as_quat(), 1))
    eyes = tuple(
        Camera(compose(head, Pose.facing((0, side * 0.03, 0), side * 0.2)), tangents)
        for side, tangents in ((1, (-1.3, 0.7, -1.1, 0.8)), (-1, (-0.6, 1.2, -1.0, 0.9)))
    )
    clips = [eye.clip_from(np.zeros(3)) @ (*point, 1) for eye in eyes]
    margin = max(w - max(abs(x), abs(y)) for x, y, _, w in clips)
    [kept] = within(Stereo(head, eyes).volumes, point[None], np.zeros(1))
    assert kept == (margin > 0) or abs(margin) < 1e-6
