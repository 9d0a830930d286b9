"""Nobody starts on a roof, and stairs and steep ramps slow people."""

import numpy as np
import pytest
import shapely

from crowd import Crowd, NavMesh
from crowd.navmesh.height_field import HeightField
from worlds import Simulation, load_world

FACES = ("1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4")
ROOMS = [
    (0, 0, -0.2, 12, 12, 0),
    *((x - 0.1, 0, 0, x + 0.1, 12, 2.8) for x in (0.1, 4, 8, 11.9)),
    *((0, y - 0.1, 0, 12, y + 0.1, 2.8) for y in (0.1, 4, 8, 11.9)),
]
HOUSE = [*ROOMS, (-1, -1, 2.8, 13, 13, 3)]
PAVEMENT = [(-2, -2, -0.2, 22, 0, 0), (-2, 20, -0.2, 22, 22, 0), (-2, 0, -0.2, 0, 20, 0)]
PITCHED = "v -1 -1 2.8\nv 13 -1 2.8\nv 13 13 2.8\nv -1 13 2.8\nv 6 6 5\n" + "".join(
    f"f {a} {b} -1\n" for a, b in ((-5, -4), (-4, -3), (-3, -2), (-2, -5))
)


def lifted(boxes, by):
    return np.add(boxes, (0, 0, by, 0, 0, by)).tolist()


@pytest.fixture
def load(write):
    def load(boxes, more="", extra=""):
        lines = []
        for number, (x0, y0, z0, x1, y1, z1) in enumerate(boxes):
            lines += [f"v {x} {y} {z}" for x in (x0, x1) for y in (y0, y1) for z in (z0, z1)]
            for face in FACES:
                lines.append("f " + " ".join(str(int(k) + 8 * number) for k in face.split()))
        write("a.obj", "\n".join([*lines, extra]))
        return load_world(write("w.toml", f'[ground]\nfile = "a.obj"\nup = "z"\n{more}'))

    return load


@pytest.mark.parametrize(
    ("boxes", "extra", "floor"),
    [
        pytest.param(HOUSE, "", 0, id="closed rooms under eaves"),
        pytest.param(ROOMS, PITCHED, 0, id="a pitched roof"),
        pytest.param([*HOUSE, *lifted(HOUSE, 3)], "", 0, id="two storeys"),
        pytest.param(lifted(HOUSE, 500), "", 500, id="in the mountains"),
        pytest.param(lifted(HOUSE, -1.5), "", -1.5, id="centred on the origin"),
        pytest.param(lifted(HOUSE, -3), "", 0, id="a square over vaults"),
        pytest.param([*PAVEMENT, (0, 0, 0, 20, 20, 3)], "", 0, id="a block within a pavement"),
        pytest.param(
            [(0, 0, 0, 15, 20, 9), (15, 0, -0.2, 19, 20, 0), (19, 0, 0, 34, 20, 7)],
            "",
            0,
            id="a lane between blocks",
        ),
        pytest.param([(0, 0, 9.8, 20, 20, 10)], "", 10, id="a raised floor alone"),
        pytest.param([(0, 0, 2.8, 20, 20, 3), (2, 2, -0.2, 6, 6, 0)], "", 3, id="over a cellar"),
        pytest.param([(0, 0, 0, 20, 20, 5), (20, 0, -0.2, 23, 3, 0)], "", 5, id="beside a pit"),
        pytest.param([(0, 0, -6, 20, 20, 0), (20, 0, -6, 24, 20, -5)], "", 0, id="a quay"),
        pytest.param([*PAVEMENT, (0, 0, 0, 20, 20, 1)], "", 1, id="a platform"),
    ],
)
def test_everyone_starts_on_the_real_floor(load, boxes, extra, floor):
    world = load(boxes, "[crowd]\ncount = 6", extra)
    goals = world.wander_mesh.sample(np.random.default_rng(0), 20)
    heights = world.ground.heights([world.start, *goals])
    starts = Simulation(world).snapshot().positions[:, 2]
    assert np.append(heights, starts) == pytest.approx(floor, abs=0.01)


def test_terraces_and_roofs_with_stairs_stay_ground(load):
    terraces = [(10 * k, 0, -1, 10 * k + 10, 20 - k, 2.5 * k) for k in range(3)]
    assert load(terraces, '[[npc]]\nname = "a"\nat = [25, 9]').ground.height((25, 9)) == 5
    stairs = [(-6 + 0.3 * k, 0, 0, -1, 2, 0.18 * (k + 1)) for k in range(16)]
    world = load([*HOUSE, *stairs, (-12, 0, -0.2, -6, 12, 0)])
    assert world.ground.height((6, 6)) == 3 and len(world.mesh.path((-9, 9), (6, 6), 0.2)) > 2


def test_named_places_come_down_unless_the_roof_is_asked_for(load, caplog):
    assert load(HOUSE, '[[npc]]\nname = "a"\nat = [6, 6]').npcs[0].position == (6, 6)
    block, tables = [*PAVEMENT, (0, 0, 0, 20, 20, 3)], '[[npc]]\nname = "a"\nat = [2, 9]'
    world = load(block, tables)
    assert world.ground.height(world.npcs[0].position) == 0
    assert "npc 1, at: this is in a building or water, on a roof" in caplog.text
    assert load(block, f"floor = 3\n{tables}").ground.height((2, 9)) == 3


def speeds(profile):
    """Each way along the middle of a corridor with these heights, as shares of the level speed."""
    heights = np.tile(profile((np.arange(375) + 0.5) * 0.08), (75, 1)).astype(np.float32)
    height_field = HeightField((0.0, 0.0), 0.08, heights, heights, heights)
    crowd = Crowd(NavMesh(shapely.box(0, 0, 30, 6)), height_field=height_field)
    crowd.add((5, 1), (29, 1), speed=1.34)
    crowd.add((25, 5), (1, 5), speed=1.34)
    ticks = np.zeros(2)
    for _ in range(2700):
        crowd.step(1 / 90)
        ticks += np.abs(crowd.positions[:, 0] - 15) < 5
    return 10 / (ticks / 90) / 1.34


@pytest.mark.parametrize(
    ("profile", "up", "down"),
    [
        pytest.param(
            lambda x: 0.17 * (x // 0.29), 0.61 / 1.34, 0.69 / 1.34, id="Weidmann's stairs"
        ),
        pytest.param(lambda x: 0.2 * x, 0.75, 0.9, id="a steep ramp"),
        pytest.param(lambda x: 0.04 * x, 1, 1, id="a gentle slope"),
        pytest.param(lambda x: 0.15 * (x > 15), 1, 1, id="a kerb"),
    ],
)
def test_slopes_slow_people_by_their_steepness(profile, up, down):
    assert speeds(profile) == pytest.approx([up, down], abs=0.02)


def test_a_worlds_people_are_slowed_by_its_stairs(load):
    flight = [(0.29 * k, 0, 0, 12, 2, 0.17 * (k + 1)) for k in range(30)]
    tables = (
        '[crowd]\nspeed = 1.34\nspeed_spread = 0\n[[npc]]\nname = "a"\nat = [1, 1]\ngoal = [11, 1]'
    )
    sim = Simulation(load(flight, f"{tables}\n[user]\nat = [11.5, 0.5]"))
    for _ in range(900):
        sim.step({})
    assert sim.npc("a").position[0] == pytest.approx(1 + 9.5 * 0.61, abs=0.3)


@pytest.mark.parametrize("more", ["", "floor = 0"])
def test_nobody_starts_inside_a_terrace_that_stands_on_the_ground(load, more):
    stairs = [(10.5 + 0.3 * k, 4, 0, 15, 7, 3 / 16 * (k + 1)) for k in range(15)]
    world = load([(0, 0, -0.2, 30, 12, 0), (15, 0, 0, 30, 12, 3), *stairs], more)
    assert world.ground.height((25, 5)) == 3 and world.ground.height((3, 5)) == 0
    assert len(world.mesh.path((3, 1), (25, 1), 0.2)) > 2


@pytest.mark.parametrize(("up", "warned"), [("", True), ('up = "y"', False), ('up = "z"', False)])
def test_a_scene_that_lies_on_its_side_says_so(load, write, caplog, up, warned):
    load([(0, 0, -0.2, 30, 20, 0), (2, 2, 0, 12, 12, 3)])
    load_world(write("w.toml", f'[ground]\nfile = "a.obj"\n{up}'))
    assert ('up = "z"' in caplog.text) == warned


@pytest.mark.parametrize(
    ("boxes", "outside"),
    [
        pytest.param([(0, 0, 0, 16, 6, 5), (0, 9, 0, 16, 16, 7)], True, id="a lane"),
        pytest.param([(1.5, 1.5, 0, 15, 15, 6)], True, id="a block"),
        pytest.param([(0, 0, 0, 14, 14, 3), (0, 0, 3, 14, 14, 3.2)], True, id="roofed"),
        pytest.param(
            [(0, 14, 0, 14, 14.2, 3), (14, 0, 0, 14.2, 14.2, 3), (0, 0, 3, 14.2, 14.2, 3.2)],
            False,
            id="a hall",
        ),
    ],
)
def test_nobody_starts_inside_a_solid_block(load, boxes, outside):
    world = load([(0, 0, -0.2, 16, 16, 0), *boxes], "[crowd]\ncount = 4")
    built = shapely.union_all([shapely.box(x0, y0, x1, y1) for x0, y0, _, x1, y1, _ in boxes])
    x, y, z = Simulation(world).snapshot().positions.T
    assert (shapely.contains_xy(built, x, y) != outside).all() and not z.any()


@pytest.mark.parametrize(("more", "height"), [("", 0), ("floor = 8", 8)])
def test_buildings_with_no_ground_are_given_one(load, more, height):
    blocks = [(0, 0, 0, 10, 10, 5), (15, 0, 0, 25, 10, 8)]
    x, y, z = Simulation(load(blocks, f"{more}\n[crowd]\ncount = 8")).snapshot().positions.T
    built = shapely.union(shapely.box(0, 0, 10, 10), shapely.box(15, 0, 25, 10))
    assert (shapely.contains_xy(built, x, y) == bool(height)).all()
    assert height or not z.any()


@pytest.mark.parametrize(("more", "warned"), [("", True), ("floor = 5", False)])
def test_one_thick_slab_is_walked_on_with_a_warning(load, caplog, more, warned):
    load([(0, 0, 0, 10, 10, 5)], more)
    assert ("may be roofs" in caplog.text) == warned
