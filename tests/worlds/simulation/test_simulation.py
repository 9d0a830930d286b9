import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

from passerby.analysis.site import spot_approaches
from tests.support.meetings import ASIDE, npc
from worlds import Hand, InputFrame, Pose, SendTo, Simulation, WorldError, load_world
from worlds.interpolation import between
from worlds.model.sight import Sight


@pytest.fixture(scope="module")
def park():
    return load_world("park")


def walked(world, seed, seconds):
    sim, frames = Simulation(world, seed), []
    for _ in range(seconds):
        for _ in range(90):
            sim.step({})
        frames.append(sim.snapshot().positions[:, :2])
    return np.array(frames)


def assert_a_lively_crowd(world):
    frames = walked(world, 0, 120)
    spots = shapely.union_all(spot_approaches(world))
    assert shapely.contains_xy(world.mesh.area.union(spots), *frames.reshape(-1, 2).T).all()
    assert min(pdist(frame).min() for frame in frames) > 0.3
    walks = np.linalg.norm(np.diff(frames[-40:], axis=0), axis=2).sum(axis=0)
    at_spots = shapely.contains_xy(spots, *frames[-40:].T).any(axis=1)
    assert walks[~at_spots].min() > 5 and at_spots.mean() < 0.7
    return frames


def test_the_park_crowd_keeps_walking_mostly_on_the_paths(park):
    frames = assert_a_lively_crowd(park)
    assert frames.shape[1] == 60
    # Companions abreast step onto the grass to let others by.
    proper = shapely.union_all([park.terrain.paths, *spot_approaches(park)])
    assert shapely.contains_xy(proper, *frames.reshape(-1, 2).T).mean() > 0.92


def test_nobody_sticks_in_a_real_floor_plan(write, outside_data):
    ground = f"[ground]\nfile = '{outside_data / 'areas/BUW.wkt'}'"
    assert_a_lively_crowd(load_world(write("buw.toml", ground), count=60))


def test_a_seed_repeats_a_run_and_another_does_not(park):
    first, again, other = (walked(park, seed, 5) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert np.abs(first - other).max() > 1


def test_a_crowd_visits_the_goals_of_its_world(meet):
    meeting = meet("[crowd]\ncount = 1\n[[goal]]\nat = [9, 9]\n[[goal]]\nat = [2, 9]")
    places = np.array(
        [meeting.look(ASIDE, 0.3).sim.snapshot().positions[0, :2] for _ in range(300)]
    )
    for goal in ((9, 9), (2, 9)):
        assert np.linalg.norm(places - goal, axis=1).min() < 0.5


def test_names_are_unique_and_nobody_starts_on_another(meet):
    snapshot = meet("[crowd]\ncount = 3000", npc("ada"), npc("ben2", (5, 5))).sim.snapshot()
    assert len(set(snapshot.names)) == 3002
    assert pdist(snapshot.positions).min() > 0.4


def test_a_snapshot_is_a_frozen_copy(meet):
    meeting = meet(npc(goal=(9, 9)))
    snapshot = meeting.sim.snapshot()
    meeting.look(ASIDE, 1)
    assert snapshot.positions[0] == pytest.approx((3, 0, 0))
    for array in (snapshot.positions, snapshot.looks, *snapshot.postures):
        assert not array.flags.writeable
    assert pickle.loads(pickle.dumps(meeting.sim.snapshot())).users["me"] == meeting.state


def test_someone_who_made_way_takes_their_place_again(meet):
    meeting = meet(npc(facing=0))
    for x in np.linspace(0, 7, 400):
        meeting.eyes[0] = x
        meeting.look((20, 0, 1.6), 1 / 90)
        if 2.99 < x < 3.01:
            assert meeting.distance() > 0.4
    assert meeting.look(ASIDE, 6).sim.npc("ada").position[:2] == pytest.approx((3, 0), abs=0.2)


def test_wrong_types_are_refused_before_anything_changes(meet):
    sim, head = meet().sim, Pose((0, 0, 1.6))
    for mistake in (
        lambda: Hand((1, 1, 1), True),
        lambda: InputFrame((0, 0, 1.6)),
        lambda: InputFrame(head, right=head),
        lambda: sim.step(InputFrame(head)),
        lambda: sim.step({"me": head}),
        lambda: Simulation("park"),
        lambda: load_world("park", count=2.5),
    ):
        with pytest.raises(WorldError):
            mistake()
    assert sim.time == 0


def test_displays_interpolate_the_short_way_round(meet):
    earlier, later = (
        meet(npc(at=(x, 0), facing=f)).sim.snapshot() for x, f in ((3, 170), (4, -170))
    )
    halfway = between(earlier, later, 0.5)
    assert halfway.positions[0, 0] == pytest.approx(3.5)
    assert math.cos(halfway.headings[0]) == pytest.approx(-1)


def test_a_command_sends_an_npc_somewhere(meet):
    meeting = meet(npc())
    with pytest.raises(WorldError, match='Did you mean "ada"'):
        meeting.sim.step({}, [SendTo("ada", (9, 9)), SendTo("adda", (5, 5))])
    assert len(meeting.look(ASIDE, 0.1).sim.route("ada")) == 1
    meeting.sim.step({}, [SendTo("ada", (5, -5))])
    assert meeting.look(ASIDE, 9).sim.npc("ada").position[:2] == pytest.approx((5, -5), abs=0.3)


@given(st.floats(-3.14, 3.14), st.floats(-1.5, 1.5))
def test_poses_turn_as_scipy_says(heading, pitch):
    pose = Pose.facing((0, 0, 0), heading, pitch)
    expected = Rotation.from_euler("ZY", [heading, -pitch]).as_matrix()
    np.testing.assert_allclose(pose.axes.T, expected, atol=1e-9)
    np.testing.assert_allclose(Pose.looking((0, 0, 0), pose.forward).axes, pose.axes, atol=1e-7)
    assert pose.heading == pytest.approx(heading, abs=1e-9)


@pytest.mark.parametrize("arguments", [[(0, math.nan, 0)], [(1, 2)], [(0, 0, 0), (0, 0, 0, 0)]])
def test_impossible_poses_are_refused(arguments):
    with pytest.raises(WorldError):
        Pose(*arguments)


def test_sight_agrees_with_shapely(write):
    ground = (
        '[ground]\narea = "POLYGON ((0 0, 9 0, 9 4, 5 5, 9 9, 0 9, 0 0), (2 2, 3 2, 3 6, 2 2))"'
    )
    world = load_world(write("w.toml", ground))
    sight, pairs = Sight(world), world.mesh.sample(np.random.default_rng(0), 600).reshape(-1, 2, 2)
    seen = [sight.can_see(np.append(a, 1.6), np.append(b, 1.5)) for a, b in pairs]
    assert seen == shapely.covers(world.terrain.area, shapely.linestrings(pairs)).tolist()


def test_the_simulation_imports_no_graphics():
    code = "import sys, worlds; sys.exit(bool({'pyglet', 'moderngl', 'pyvista'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_wrong_name_in_a_big_crowd_gets_a_short_answer(meet):
    with pytest.raises(WorldError, match=r"and \d+ more") as refusal:
        meet("[crowd]\ncount = 300").sim.npc("nobody")
    assert len(str(refusal.value)) < 800
