"""scipy judges our rotation maths."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation, Slerp

from passerby_base import rotations
from passerby_base.vectors import ZERO


def normalised(vector):
    return tuple((vector / np.linalg.norm(vector)).tolist())


numbers = st.integers(-1000, 1000).map(lambda count: count / 500)
vectors = st.tuples(numbers, numbers, numbers)
directions = vectors.filter(any)
axes = directions.map(normalised)
quaternions = st.tuples(numbers, numbers, numbers, numbers).filter(any).map(normalised)
angles = st.floats(-10, 10)
shares = st.floats(0, 1)


def as_scipy(quaternion):
    return Rotation.from_quat(quaternion, scalar_first=True)


def assert_same(quaternion, expected, tolerance=1e-9):
    assert_allclose(np.linalg.norm(quaternion, axis=-1), 1, atol=tolerance)
    assert np.max((as_scipy(quaternion) * expected.inv()).magnitude()) < tolerance


def slerp(a, b, share):
    return Slerp([0, 1], as_scipy([a, b]))(share)


def has_one_short_way(pair):
    return abs(np.dot(*pair)) > 1e-6


def are_not_opposed(pair):
    return np.dot(*map(normalised, pair)) > -0.9999


@given(st.lists(st.floats(-100, 100), min_size=1, max_size=5))
def test_a_wrapped_angle_is_the_same_rotation(unwrapped):
    wrapped = rotations.wrap_angle(np.array(unwrapped))
    assert rotations.wrap_angle(unwrapped[0]) == wrapped[0]
    assert np.abs(wrapped).max() <= np.pi + 1e-12
    ours, theirs = (Rotation.from_rotvec(np.outer(a, (0, 0, 1))) for a in (wrapped, unwrapped))
    assert ours.approx_equal(theirs).all()


@given(quaternions)
def test_a_quaternion_is_kept_in_its_row(q):
    rows = np.zeros((3, 4))
    rotations.set_quaternion(rows, 1, q)
    assert rotations.quaternion_at(rows, 1) == tuple(rows[1]) == q
    assert not rows[[0, 2]].any()


@given(quaternions, quaternions, vectors)
def test_products_inverses_and_rotated_vectors(a, b, vector):
    assert_same(rotations.multiply(a, b), as_scipy(a) * as_scipy(b))
    assert_same(rotations.conjugate(a), as_scipy(a).inv())
    assert_allclose(rotations.rotate(a, vector), as_scipy(a).apply(vector), atol=1e-9)


@given(st.tuples(quaternions, quaternions).filter(has_one_short_way), shares)
def test_nlerp_keeps_to_the_short_arc_at_an_uneven_speed(pair, share):
    for exact in (0.0, 0.5, 1.0):
        assert_same(rotations.nlerp(*pair, exact), slerp(*pair, exact))
    a, b = map(as_scipy, pair)
    between = as_scipy(rotations.nlerp(*pair, share))
    detour = (between * a.inv()).magnitude() + (b * between.inv()).magnitude()
    assert detour == pytest.approx((b * a.inv()).magnitude(), abs=1e-9)


@given(st.tuples(quaternions, quaternions).filter(has_one_short_way), shares)
@example(((1.0, 0.0, 0.0, 0.0), (-1.0, 0.0, 0.0, 0.0)), 0.3)
def test_slerps(pair, share):
    a, b = np.array(pair)[:, None]
    assert_same(rotations.slerps(a, b, np.array([[share]])), slerp(*pair, [share]), 1e-6)


@given(angles, angles)
def test_yaw_and_pitch(yaw, pitch):
    assert_same(rotations.from_yaw_pitch(yaw, pitch), Rotation.from_euler("ZY", (yaw, pitch)))


@given(axes, angles)
def test_rotations_about_an_axis(axis, angle):
    expected = Rotation.from_rotvec(np.outer((angle, -angle), axis))
    assert_same(rotations.from_axis_angle(axis, angle), expected[0])
    matrices = rotations.axis_angle_matrices(3 * np.array(axis), (angle, -angle))
    assert_allclose(matrices, expected.as_matrix(), atol=1e-9)


@given(vectors, quaternions)
@example(ZERO, rotations.IDENTITY)
def test_rotation_vectors(vector, q):
    assert_same(rotations.from_rotation_vector(vector), Rotation.from_rotvec(vector))
    found = rotations.to_rotation_vector(q)
    assert_same(q, Rotation.from_rotvec(found))
    assert np.linalg.norm(found) <= np.pi + 1e-12


@given(axes, st.floats(-3.1, 3.1), vectors, st.sampled_from((1, -1)))
def test_the_twist_is_found_under_any_swing(axis, twist, toward, sign):
    swing = Rotation.from_rotvec(0.8 * np.cross(axis, toward))  # less than half a turn
    q = (swing * Rotation.from_rotvec(np.multiply(axis, twist))).as_quat(scalar_first=True)
    assert rotations.twist_angle(tuple((sign * q).tolist()), axis) == pytest.approx(twist, abs=1e-9)


@given(st.tuples(directions, directions).filter(are_not_opposed))
def test_shortest_arcs(pair):
    start, end = pair
    expected, _ = Rotation.align_vectors([end], [start])
    assert_same(rotations.shortest_arc(start, end), expected, 1e-7)
    matrices = rotations.shortest_arc_matrices(np.array([start, end]), np.array([end, start]))
    assert_allclose(matrices, [expected.as_matrix(), expected.inv().as_matrix()], atol=1e-7)


@given(directions)
@example((0.3, 0.9, 0.1))  # what the axis is first sought across
def test_opposed_directions_give_a_half_turn_or_as_matrices_none(start):
    end = tuple(-2 * part for part in start)
    q = rotations.shortest_arc(start, end)
    assert np.linalg.norm(q) == pytest.approx(1)
    assert_allclose(2 * as_scipy(q).apply(start), end, atol=1e-9)
    assert_allclose(rotations.shortest_arc_matrices(np.array(start), np.array(end)), np.eye(3))


@given(vectors)
def test_a_zero_direction_gives_no_rotation(vector):
    for pair in ((vector, ZERO), (ZERO, vector)):
        assert rotations.shortest_arc(*pair) == rotations.IDENTITY
        assert_allclose(rotations.shortest_arc_matrices(*np.array(pair)), np.eye(3))


@given(st.lists(quaternions, min_size=1, max_size=5))
@example(np.eye(4).tolist())  # no turn, and half a turn about each axis
def test_matrices_and_back(many):
    expected = as_scipy(many)
    matrices = expected.as_matrix()
    assert_allclose(rotations.to_matrix(many[0]), matrices[0], atol=1e-9)
    assert_allclose(rotations.to_matrix(np.transpose(many)), matrices.transpose(1, 2, 0), atol=1e-9)
    assert_same(normalised(rotations.from_matrix(matrices[0])), expected[0])
    assert_same(rotations.from_matrices(matrices[None])[0], expected)
