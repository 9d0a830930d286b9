import math

import numpy as np
import pytest

from harness.reaching import Reacher, box, wall, yard
from passerby.recording import Recorder, Recording
from passerby.recording.verification import verify
from tests.support.pictures import Studio, at, changed, view
from worlds import MoveProp, Simulation, WorldError, load_world
from worlds.interpolation import between

COUNTER = wall(0.2, -1, 0.6, 1, height=1.15)


def loose(kind, x, y, more=""):
    return f'[[loose]]\nkind = "{kind}"\nat = [{x}, {y}]\n{more}\n'


def test_they_lie_on_what_is_under_them():
    assert [prop.position[2] for prop in load_world("lab").loose] == pytest.approx(
        [0.75 + 0.075, 0.75 + 0.15 + 0.05, 0.75 + 0.075, 0.12]
    )


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (loose("ball", 9, 0), "loose 1, at: .* off the ground"),
        (loose("bal", 0, 0), 'Did you mean "ball"'),
        (wall(0, 0, 1, 1) + loose("box", 0.5, 0.5), "2.5 m high"),
    ],
)
def test_one_that_cannot_be_placed_is_refused(tmp_path, text, complaint):
    with pytest.raises(WorldError, match=f"yard.toml.*{complaint}"):
        yard(tmp_path, text)


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (MoveProp(1, (0, 0, 0)), "no loose prop 1"),
        (MoveProp(0, (0, 0)), "3 numbers"),
        (MoveProp(0, (0, math.nan, 0)), "position"),
        (MoveProp(0, (0, 0, 0), (0, 0, 0, 0)), "all zeros"),
    ],
)
def test_a_bad_command_moves_nothing(tmp_path, command, complaint):
    sim = Simulation(world := yard(tmp_path, loose("box", 2, 0)))
    with pytest.raises(WorldError, match=complaint):
        sim.step({}, [MoveProp(0, (1, 1, 1)), command])
    assert sim.snapshot().loose == world.loose


@pytest.mark.parametrize("kind", ["box", "ball"])
def test_one_is_pushed_off_a_counter_and_comes_to_rest_on_the_ground(tmp_path, kind):
    world = yard(tmp_path, COUNTER + loose(kind, 0.48, -0.2) + loose("box", 0.4, 0.6))
    user = Reacher(world, simulated=True)
    user.move((0.56, -0.2, 1.24), speed=0.5, then=7, eyes=(0.1, 0, 1.62))
    pushed, spared = user.sim.snapshot().loose
    assert pushed.position[0] > 0.6 and pushed.position[2] == pytest.approx(0.075, abs=0.003)
    assert spared.position == pytest.approx(world.loose[1].position, abs=0.002)
    user.move(user.target, then=0.5)
    assert user.sim.snapshot().loose[0] == pushed


def test_a_heavy_one_stops_the_hand_until_someone_else_takes_it_away(tmp_path):
    world = yard(tmp_path, COUNTER + loose("box", 0.53, -0.2, "size = 0.3\nmass = 400"))
    user = Reacher(world, simulated=True)
    user.move((0.45, -0.2, 1.25), speed=0.5, then=1)
    assert user.error > 0.03
    user.sim.step({}, [MoveProp(0, (3, 3, 0.15))])
    user.move(user.target, then=0.5)
    assert user.error < 0.002
    assert user.sim.snapshot().loose[0].position == pytest.approx((3, 3, 0.15), abs=0.002)


def test_a_recording_replays_and_verifies_a_push(tmp_path):
    world, file = yard(tmp_path, loose("box", 2, 0)), tmp_path / "push.mcap"
    with Recorder(world, 0, file=file) as recorder:
        for tick in range(30):
            recorder.step({}, [MoveProp(0, (2, tick / 10, 0.1), (1, 0, 0, tick))] * (tick < 10))
        last = recorder.snapshot()
    recording = Recording(file)
    assert verify(recording).difference is None
    assert recording.snapshot(last.time).loose == last.loose != world.loose


def test_they_are_drawn_where_they_are_and_as_they_lie(tmp_path, gl, meshes):
    sim = Simulation(world := yard(tmp_path, loose("box", 3, 1, "size = 0.6")))
    studio, camera, first = (
        Studio(gl, meshes, world),
        view((0, 0, 1), (3, 0, 0.6)),
        sim.snapshot(),
    )
    sim.step({}, [MoveProp(0, (3, -1, 1))])
    upright = sim.snapshot()
    assert between(first, upright, 0.5).loose[0].position == pytest.approx((3, 0, 0.65))
    sim.step({}, [MoveProp(0, (3, -1, 1), (math.cos(math.pi / 8), math.sin(math.pi / 8), 0, 0))])
    before, moved, rolled = (
        studio.shoot(snapshot, camera) for snapshot in (first, upright, sim.snapshot())
    )
    assert at(changed(before, moved), camera, (2.7, 1.2, 0.3))
    assert at(changed(before, moved), camera, (2.7, -1.2, 1))
    corner = (2.72, -1, 1.37)
    assert at(changed(before, rolled), camera, corner)
    assert not at(changed(before, moved), camera, corner)


def test_on_a_ramp_a_ball_rolls_down_and_a_box_stays(tmp_path):
    (tmp_path / "ramp.obj").write_text(
        "v -4 -4 0\nv 4 -4 1.2\nv 4 4 1.2\nv -4 4 0\nf 1 2 3\nf 1 3 4"
    )
    text = loose("ball", 0.15, -0.3) + loose("box", 0.15, 0.3) + '[ground]\nfile="ramp.obj"\nup="z"'
    (tmp_path / "ramp.toml").write_text(text)
    world = load_world(tmp_path / "ramp.toml")
    user = Reacher(world, simulated=True, floor=0.6)
    user.move(user.target, then=1.5)
    ball, crate = (np.array(prop.position) for prop in user.sim.snapshot().loose)
    assert ball[0] < -0.3 and ball[2] == pytest.approx(0.6 + 0.15 * ball[0] + 0.075, abs=0.03)
    assert crate == pytest.approx(world.loose[1].position, abs=0.03)


def test_one_that_leaves_the_ground_is_back_where_it_began(tmp_path):
    text = f'{loose("box", 2, 0)}[ground]\narea = "{box(-5, -5, 5, 5)}"\nwall_height = 0.5'
    (tmp_path / "pen.toml").write_text(text)
    user = Reacher(load_world(tmp_path / "pen.toml"), about=(4.8, 0), simulated=True)
    user.sim.step({}, [MoveProp(0, (5.1, -0.2, 1.0))])
    user.move(user.target, then=0.5)
    assert user.sim.snapshot().loose[0].position == pytest.approx((2, 0, 0.075), abs=0.01)
