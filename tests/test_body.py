import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from meetings import ASIDE, npc
from scipy.spatial.transform import Rotation

from npc.body.clips import CLIP_NAMES, quaternions
from npc.body.fields import ellipsoid
from npc.body.pose import at_rest, pose
from npc.body.skeleton import BONES, INDEX, JOINTS, PARENTS
from npc.body.surface import contour
from worlds import TICK


def joints(postures):
    matrices = pose(postures, np.arange(len(postures.walking)))
    return np.einsum("nbij,bj->nbi", matrices, np.pad(JOINTS, ((0, 0), (0, 1)), constant_values=1))


def test_bones_have_the_usual_names():
    usual = {"Hips", "Spine", "Chest", "Neck", "Head", "LeftUpperArm", "RightFoot", "LeftToes"}
    assert usual | {"RightIndexProximal", "LeftThumbDistal"} <= set(INDEX)
    assert len(INDEX) == len(BONES) == 51


@given(st.integers(0, 2**32))
def test_quaternions_agree_with_scipy(seed):
    turns = Rotation.from_quat(np.random.default_rng(seed).normal(size=(20, 4)))
    found = Rotation.from_quat(quaternions(turns.as_matrix())[:, [1, 2, 3, 0]])
    assert (found * turns.inv()).magnitude().max() < 1e-6


@given(st.integers(0, 2**32))
def test_no_blend_stretches_a_bone(seed):
    rng, postures = np.random.default_rng(seed), at_rest(4)
    for array in (postures.cycles, postures.walking, postures.clip_times, postures.clip_weights):
        array[:] = rng.random(array.shape)
    postures.clips[:] = rng.integers(2, len(CLIP_NAMES), (4, 2))
    postures.head_turns[:] = rng.uniform(-1, 1, (4, 2))
    posed = joints(postures)
    lengths = np.linalg.norm(posed - posed[:, PARENTS], axis=2)[:, 1:]
    assert np.abs(lengths - np.linalg.norm(JOINTS - JOINTS[PARENTS], axis=1)[1:]).max() < 1e-4


def test_a_wave_raises_the_right_hand_and_swings_it():
    postures = at_rest(40)
    postures.clips[:, 1], postures.clip_weights[:, 1] = CLIP_NAMES.index("wave"), 1
    postures.clip_times[:, 1] = np.linspace(0, 2.5, 40)
    posed = joints(postures)
    assert posed[:, INDEX["RightHand"], 2].min() > 1.35
    assert np.ptp(posed[:, INDEX["RightHand"], 1]) > 0.1
    assert posed[:, INDEX["LeftHand"], 2].max() < 0.9


def test_nothing_pops_from_walk_to_idle_to_one_answer_to_the_next(meet):
    meeting, frames = meet(npc(at=(7, 1), goal=(-7, 1), personality="friendly")), []
    step = meeting.step

    def step_and_pose(frame):
        step(frame)
        frames.append(joints(meeting.sim.snapshot().postures)[0])

    meeting.step = step_and_pose
    meeting.look(ASIDE, 1.5).look("ada", 2).gesture("wave").gesture("r").gesture("v").look(ASIDE, 6)
    assert len(meeting.of("response")) == 3
    assert np.linalg.norm(np.diff(frames, axis=0), axis=2).max() / TICK < 7


def test_a_planted_foot_keeps_its_place_at_walking_pace(meet):
    meeting, balls = meet(npc(at=(-15, -9), facing=0, goal=(15, -9))).look(ASIDE, 4), []
    for _ in range(270):
        snapshot = meeting.look(ASIDE, TICK).sim.snapshot()
        ball = joints(snapshot.postures)[0, INDEX["LeftToes"]] * snapshot.looks["scale"][0]
        balls.append(snapshot.positions[0] + ball)
    balls = np.array(balls)
    speeds = np.abs(np.diff(balls[:, 0])) / TICK
    assert (speeds < 0.1).mean() > 0.4
    assert balls[:, 2].min() > 0.005


def test_a_contour_has_the_volume_of_its_shape_and_faces_outward():
    points, triangles = contour(ellipsoid((0, 0, 0), (0.3, 0.2, 0.1)), [-0.4] * 3, [0.4] * 3, 0.005)
    volume = np.linalg.det(points[triangles]).sum() / 6
    assert volume == pytest.approx(4 / 3 * np.pi * 0.006, rel=0.01)


def test_people_are_skinned_and_keep_to_their_triangle_budgets(models):
    for name in (name for name in models if name.startswith(("head", "outfit"))):
        for mesh, most in zip(models[name], (11_000, 2_800, 700), strict=True):
            assert most / 2 < len(mesh.triangles) <= most, name
            np.testing.assert_allclose(mesh.vertices["weights"].sum(axis=1), 1, atol=1e-5)
    vertices = models["outfit0"][0].vertices
    led = set(vertices["joints"][:, 0].tolist())
    assert {index for name, index in INDEX.items() if name.endswith("Distal")} <= led
