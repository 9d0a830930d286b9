"""The nearest exit is the nearest on foot."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from crowd import NavMesh, NoPath
from crowd.goals import Place
from crowd.pathfinding.distance_field import DistanceField
from worlds import TICK, SetObstacle, Simulation, load_world

HALL = """
ground.area = "POLYGON ((0 0, 30 0, 30 10, 0 10, 0 0))"
crowd = { count = 1, exit = "nearest", speed = 2, speed_spread = 0 }
path = [{ through = [[12, 2]], width = 3 }]
user.at = [29, 9]
"""
WALL = shapely.box(5, 0, 5.2, 9.3).wkt
ENDS = 'exit = [{ name = "west", at = [1, 1] }, { name = "east", at = [26, 1] }]\n'


def walk(mesh, start, goal):
    try:
        return np.hypot(*np.diff(mesh.path(start, goal, 0.2), axis=0).T).sum()
    except NoPath:
        return math.inf


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.booleans())
def test_it_agrees_with_a_search_for_each_exit(seed, on_a_grid):
    rng = np.random.default_rng(seed)
    corners, sizes = (
        rng.uniform(0, 30, (25, 2)),
        rng.permuted(rng.uniform(1, (2, 14), (25, 2)), axis=1),
    )
    boxes = np.hstack([corners, corners + sizes])
    walls = shapely.box(*(boxes.round() if on_a_grid else boxes).T)
    mesh = NavMesh(shapely.box(0, 0, 30, 30) - shapely.union_all(walls))
    exits, people = np.split(mesh.sample(rng, 24, 0.2), [4])
    if on_a_grid:
        exits, people = ([mesh.nearest(at.round(), 0.2) for at in own] for own in (exits, people))
    field = DistanceField(mesh, [Place(tuple(at)) for at in exits], 0.2)
    for start, choice in zip(people, field.nearest(np.array(people))[0], strict=True):
        lengths = [*(walk(mesh, start, at) for at in exits), math.inf]
        assert lengths[choice] == pytest.approx(min(lengths), abs=1e-3)
        assert (choice == -1) == (min(lengths) == math.inf)


def exit_taken(write, tables, commands=()):
    """`commands` are given a second in."""
    sim = Simulation(load_world(write("w.toml", HALL + tables)))
    for tick in range(round(25 / TICK)):
        for event in sim.step({}, commands if tick == 90 else ()):
            if event.kind == "left":
                return event.detail["exit"]
    return None


def test_a_wall_makes_the_other_exit_nearer(write):
    assert exit_taken(write, ENDS) == "west"
    assert exit_taken(write, f'{ENDS}obstacle = [{{ area = "{WALL}" }}]') == "east"


def test_people_choose_again_when_a_door_shuts_or_opens(write):
    assert exit_taken(write, ENDS, [SetObstacle("door", WALL)]) == "east"
    far = ENDS.replace("26, 1", "29, 8")
    shut = f'{far}obstacle = [{{ name = "door", area = "{shapely.box(5, 0, 5.2, 10)}" }}]'
    assert exit_taken(write, shut) == "east"
    assert exit_taken(write, shut, [SetObstacle("door", None)]) == "west"


def test_an_area_is_as_near_as_its_nearest_edge(write):
    side = f'{{ name = "side", area = "{shapely.box(10, 9, 30, 10)}" }}'
    assert exit_taken(write, f'exit = [{{ name = "west", at = [1, 1] }}, {side}]') == "side"


def test_whoever_is_shut_in_leaves_once_a_way_opens(write):
    pen = shapely.box(8, -1, 16, 6) - shapely.box(8.2, -1, 15.8, 5.8)
    tables = f'{ENDS}obstacle = [{{ name = "pen", area = "{pen}" }}]'
    assert exit_taken(write, tables) is None
    assert exit_taken(write, tables, [SetObstacle("pen", None)]) == "west"
