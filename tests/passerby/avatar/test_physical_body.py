import sys

import numpy as np
import pytest
import shapely

from harness.reaching import (
    PROPORTIONS,
    READY,
    Reacher,
    box,
    fingertips,
    followed,
    reaches,
    soak,
    wall,
    yard,
)
from npc.body.skeleton import INDEX
from passerby.avatar.capture import read_capture
from passerby.avatar.evaluation import lag
from passerby.avatar.limits import excesses
from passerby.avatar.physics import PhysicalBody, Tuning, read_tuning
from passerby.avatar.physics.angles import read_angles
from passerby.avatar.physics.colliders import Colliders
from passerby.avatar.physics.tuning import JointTable
from passerby_base.errors import PasserbyError
from tests.support.meetings import npc
from tests.support.paths import SAMPLES
from worlds import SetObstacle, load_world

THROUGH = (0.65, -0.2, 1.35)
THIN_WALL = wall(0.45, -0.6, 0.47, 4.5)


def furthest(user):
    return max(fingertips(pose)[0] for pose in user.poses) - user.about[0]


def errors(proportions, targets, tuning=None):
    wanted, got = followed(proportions, targets, tuning)
    return np.linalg.norm(wanted - got, axis=2), lag([(wanted, got)])


def test_free_hands_follow_reaches_and_soft_joints_follow_worse():
    apart, late = errors(PROPORTIONS, reaches(8))
    assert np.percentile(apart, 99) < 0.02 and abs(late) <= 20
    soft = Tuning(joints={"arms": JointTable(frequency=15)})
    assert errors(PROPORTIONS, reaches(8), soft)[0].mean() > 5 * apart.mean() > 0


def test_free_hands_follow_a_walk(outside_data):
    capture = read_capture(outside_data / "characters/bvh/02_01.bvh")
    apart, late = errors(capture.proportions, capture.targets)
    assert np.percentile(apart, 95) < 0.02 and abs(late) <= 20


@pytest.mark.parametrize("rate", [30, 90, 144])
def test_a_thin_wall_stops_a_punch_and_the_hand_comes_back(tmp_path, rate):
    user = Reacher(yard(tmp_path, THIN_WALL), dt=1 / rate)
    user.move(THROUGH, speed=3, then=1)
    assert 0.44 < furthest(user) < 0.47
    assert user.body.blocked[0] == 0 and user.body.blocked[1] > 0.05
    assert (
        max(
            excess.max()
            for excess in excesses(np.array([p.rotations for p in user.poses])).values()
        )
        < 1
    )
    head = INDEX["Head"]
    for wanted, got in zip(
        user.wanted.forward_kinematics(PROPORTIONS),
        user.poses[-1].forward_kinematics(PROPORTIONS),
        strict=True,
    ):
        assert np.array_equal(wanted[head], got[head])
    user.move(READY, then=0.4)
    assert user.error < 0.002 and user.body.blocked == (0, 0)


@pytest.mark.parametrize(
    ("text", "face"),
    [
        (wall(0.45, -2, 0.47, 2, height=0.9), None),
        ('[[obstacle]]\narea = "POLYGON ((0.45 -2, 1.5 2, 0.45 2, 0.45 -2))"', 0.45),
        ('[[prop]]\nkind = "pillar"\nat = [0.85, -0.2]', 0.45),
        ('[[prop]]\nkind = "shelf"\nat = [0.63, 0]\nfacing = 180', 0.45),
        ('[[prop]]\nkind = "table"\nat = [0.85, 0]', None),
        (npc("ada", (0.58, -0.2)), 0.45),
    ],
)
def test_what_is_high_enough_stops_a_hand(tmp_path, text, face):
    user = Reacher(yard(tmp_path, text), simulated=True)
    user.move((0.55, -0.2, 1.2))
    if face:
        assert furthest(user) == pytest.approx(face, abs=0.04) and user.body.blocked[1]
    else:
        assert user.error < 0.002 and furthest(user) > 0.55


@pytest.mark.parametrize("text", [wall(0.2, -1, 1, 1, 0.75), '[[prop]]\nkind="table"\nat=[0.6,0]'])
def test_a_hand_rests_on_a_top(tmp_path, text):
    user = Reacher(yard(tmp_path, text))
    user.move((0.33, -0.2, 0.95), eyes=(0.2, 0, 1.38))
    user.move((0.33, -0.2, 0.68))
    assert 0.73 < user.palms[-1][2] < 0.83 and user.body.blocked[1]


def test_the_edge_of_the_ground_stops_a_hand_at_map_coordinates(tmp_path):
    user = Reacher(yard(tmp_path, about=(500_000, 5_400_000)), about=(500_004.55, 5_400_003))
    user.move(THROUGH, speed=3)
    assert 0.44 < furthest(user) < 0.47


def test_an_obstacle_stops_a_hand_only_where_it_now_is(tmp_path):
    user = Reacher(yard(tmp_path), simulated=True)
    user.sim.step({}, [SetObstacle("door", box(0.45, -1, 0.5, 1), 2)])
    user.move(THROUGH)
    assert user.error > 0.05
    user.sim.step({}, [SetObstacle("door", None)])
    user.move(THROUGH, then=0.4)
    assert user.error < 0.002


def test_the_boxes_of_an_odd_shape_fill_it_and_keep_within_it(tmp_path):
    area = "POLYGON ((0 0, 2 0, 2 0.3, 0.6 0.5, 0.5 2, 0 1.2, 0 0))"
    world = yard(tmp_path, f'[[obstacle]]\narea = "{area}"')
    colliders = Colliders(world, np.zeros(3)).near(np.ones((1, 3)), 2.0, ())
    points = np.random.default_rng(0).uniform(-0.5, 2.5, (4000, 2))
    local = (points @ (1, 1j) - (colliders[:, 1:3] @ (1, 1j))[:, None]) * np.exp(
        -1j * colliders[:, 7:]
    )
    boxed = ((abs(local.real) < colliders[:, 4:5]) & (abs(local.imag) < colliders[:, 5:6])).any(
        axis=0
    )
    apart = shapely.distance(world.obstacles[0].area, shapely.points(points))
    assert apart[boxed].max() < 0.011 and boxed[apart == 0].mean() > 0.97


def test_a_wall_along_a_slope_goes_down_to_its_lower_end(write):
    write("ramp.obj", "v -4 -4 0\nv 4 -4 1.2\nv 4 4 1.2\nv -4 4 0\nf 1 2 3\nf 1 3 4")
    world = load_world(write("ramp.toml", '[ground]\nfile = "ramp.obj"\nup = "z"'))
    boxes = Colliders(world, np.zeros(3)).near(np.zeros((1, 3)), 9.0, ())
    along_slope = boxes[abs(np.cos(boxes[:, 7])) > 0.99]
    bottoms = along_slope[:, 3] - along_slope[:, 6]
    assert len(bottoms) >= 2 and np.ptp(bottoms) < 0.1


def test_a_hand_that_is_snagged_behind_a_post_gets_free(tmp_path):
    user = Reacher(yard(tmp_path, wall(0.3, -0.1, 0.36, -0.06)))
    user.move((0.5, -0.25, 1.3))
    user.move((0.45, 0.1, 1.3))
    assert user.error > 0.08
    # After a step to the left, the real arm is clear of the post, and this one is hooked on it.
    user.move((0.45, 0.25, 1.3), speed=0.5, eyes=(0, 0.3, 1.62), then=1.2)
    assert user.error < 0.002
    user.move((0.1, 0.1, 1.3), then=0)
    user.move((0.1, -0.08, 1.3), eyes=(-0.1, 0.12, 1.62))
    user.move((0.4, -0.08, 1.3))
    assert user.error > 0.03


def test_after_a_teleport_into_a_wall_the_arm_is_calm_and_then_solid_again(tmp_path):
    user = Reacher(yard(tmp_path, THIN_WALL))
    user.target = np.array(THROUGH)
    user.step(jumped=True)
    user.move(THROUGH)
    assert user.error < 0.01
    user.move(READY)
    user.poses.clear()
    user.move(THROUGH)
    assert furthest(user) < 0.47


def test_an_edited_limit_holds():
    tuning = read_tuning(SAMPLES / "physics-1.toml")
    user = Reacher(None, tuning)
    user.move(THROUGH)
    wanted, got = (
        np.degrees(read_angles(pose.rotations)[1, 3]) for pose in (user.wanted, user.poses[-1])
    )
    assert wanted < 30 and got == pytest.approx(70, abs=1)


def test_broken_tracking_upsets_nothing():
    found = soak(load_world("lab"), seconds=10)
    assert found["blocked"] > 20 and found["faults"] == found["props_sunk"] == 0
    assert found["past_limits"] < 1 and found["head_moved"] == 0 and found["error_at_rest"] < 0.01


def test_without_mujoco_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    with pytest.raises(PasserbyError, match=r"passerby\[physics\]"):
        PhysicalBody(PROPORTIONS, None)
