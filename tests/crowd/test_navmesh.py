import itertools

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra

from crowd import CrowdError, NavMesh, NoPath

ROOM = "POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0), (4 4, 6 4, 6 6, 4 6, 4 4))"
seeds = st.integers(0, 2**32)


def cluttered(seed):
    """A square with obstacles. On a lattice, many corners line up; off it, shapes overlap."""
    rng = np.random.default_rng(seed)
    if seed % 2:
        cells = rng.integers(0, 6, (10, 2)) * 2
        shapes = [shapely.box(x + 0.5, y + 0.5, x + 1.5, y + 1.5) for x, y in cells]
    else:
        centres = rng.uniform(0, 12, (7, 1, 2))
        shapes = shapely.convex_hull(shapely.multipoints(centres + rng.normal(0, 1.1, (7, 4, 2))))
    free = shapely.box(0, 0, 12, 12).difference(shapely.union_all(shapes))
    return max(shapely.get_parts(free), key=lambda part: part.area), rng


def by_visibility_graph(area, start, goal):
    points = np.vstack([start, goal, shapely.get_coordinates(area)])
    pairs = np.array(list(itertools.combinations(range(len(points)), 2)))
    lines, roomy = shapely.linestrings(points[pairs]), area.buffer(1e-9)
    shapely.prepare(roomy)
    lengths = np.zeros((len(points),) * 2)
    lengths[tuple(pairs.T)] = shapely.covers(roomy, lines) * (shapely.length(lines) + 1e-7)
    return dijkstra(lengths, directed=False, indices=0)[1]


@given(seeds)
def test_paths_are_as_short_as_a_visibility_graph_finds(seed):
    area, rng = cluttered(seed)
    mesh = NavMesh(area)
    corners = shapely.get_coordinates(area)
    for start, goal in (mesh.sample(rng, 2), rng.choice(corners, 2)):
        line = shapely.LineString(mesh.path(start, goal))
        assert area.buffer(1e-4).covers(line)
        assert line.length == pytest.approx(by_visibility_graph(area, start, goal), abs=1e-3)


@given(seeds, st.sampled_from([0.1, 0.2, 0.45]))
def test_paths_keep_their_radius_from_walls(seed, radius):
    area, rng = cluttered(seed)
    mesh = NavMesh(area)
    widest = max(shapely.get_parts(area.buffer(-2 * radius)), key=lambda part: part.area)
    path = mesh.path(*NavMesh(widest).sample(rng, 2), radius=radius)
    assert area.boundary.distance(shapely.LineString(path)) >= 0.97 * radius


@given(seeds)
def test_triangles_tile_the_area(seed):
    area, _ = cluttered(seed)
    triangles = shapely.polygons(NavMesh(area).triangles)
    assert shapely.area(triangles).sum() == pytest.approx(area.area)
    assert shapely.union_all(triangles).symmetric_difference(area).area < 1e-6


@given(seeds)
def test_sliding_never_enters_a_wall(seed):
    area, rng = cluttered(seed)
    mesh = NavMesh(area)
    at = mesh.sample(rng, 1, radius=0.25)[0]
    for push in rng.normal(0, 4, (10, 2)):
        at = mesh.slide(at, at + push, 0.25)
        assert area.contains(shapely.Point(at))
        assert area.boundary.distance(shapely.Point(at)) > 0.24


def test_sliding_glides_along_a_wall():
    assert NavMesh(ROOM).slide((1, 1), (3, -1), 0.25) == pytest.approx((3, 0.25))


def test_published_shortest_lengths_on_a_game_level(outside_data):
    area = shapely.from_wkt((outside_data / "paths/scene_mp_2p_01.wkt").read_text())
    file = outside_data / "paths/scene_mp_2p_01.mesh.scen"
    mesh = NavMesh(area)
    for row in np.loadtxt(file, skiprows=1, usecols=range(4, 9))[::10]:
        length = shapely.LineString(mesh.path(row[:2], row[2:4])).length
        assert length == pytest.approx(row[4], rel=1e-3)


def test_map_coordinates_lose_no_precision():
    far = np.array([395_000.0, 5_268_000.0])
    moved = NavMesh(shapely.transform(shapely.from_wkt(ROOM), lambda points: points + far))
    path = moved.path(far + (1, 4.5), far + (9, 4.5))
    assert path - far == pytest.approx(np.array([(1, 4.5), (4, 4), (6, 4), (9, 4.5)]))


def test_nobody_squeezes_between_obstacles_that_touch():
    holes = "(3 3, 5 3, 5 5, 3 5, 3 3), (5 5, 7 5, 7 7, 5 7, 5 5)"
    path = NavMesh(f"POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0), {holes})").path((4, 6), (6, 4))
    assert shapely.LineString(path).length == pytest.approx(4 + 2 * 2**0.5, abs=1e-3)


@pytest.mark.parametrize(
    ("area", "goal", "radius"),
    [
        (ROOM, (5, 5), 0),
        (ROOM, (11, 5), 0),
        ("MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2, 0 0)), ((3 0, 5 0, 5 2, 3 2, 3 0)))", (4, 1), 0),
        ("POLYGON ((0 0, 9 0, 9 2, 5 2, 5 0.3, 4 0.3, 4 2, 0 2, 0 0))", (8, 1), 0.2),
        ("POLYGON ((0 0, 9 0, 9 1.5, 0 1.5, 0 0))", (8, 1), 0.9),
    ],
)
def test_no_path(area, goal, radius):
    with pytest.raises(NoPath):
        NavMesh(area).path((1, 1), goal, radius)


@pytest.mark.parametrize(
    ("area", "cause"),
    [
        ("POLYGON ((0 0, 4 4, 4 0, 0 4, 0 0))", r"crosses itself at \(2, 2\)"),
        ("POLYGON ((0 0, 4 0, nan 4, 0 0))", "NaN"),
        ("POLYGON ((0 0, 4 0, 4 4))", "not closed"),
        ("POLYGON ((0 0, 4,5 0, 4,5 4, 0 0))", "decimal points"),
        ("POLYGON EMPTY", "empty"),
        ("LINESTRING (0 0, 1 1)", "not an area"),
        ("POLYGON ((0 0, 900000 0, 0 900000, 0 0))", "metres"),
        pytest.param("GEOMETRYCOLLECTION (" * 100_000, "nest", id="nested"),
    ],
)
def test_bad_areas_are_refused_with_the_cause(area, cause):
    with pytest.raises(CrowdError, match=cause):
        NavMesh(area)


@given(st.integers(0, len(ROOM)), st.integers(0, 4), st.text("0123456789 ,().-eZé\0", max_size=4))
def test_damaged_wkt_is_read_or_refused(at, cut, insert):
    try:
        mesh = NavMesh(ROOM[:at] + insert + ROOM[at + cut :])
    except CrowdError as refusal:
        assert str(refusal).endswith((".", "?"))
    else:
        assert mesh.area.is_valid
        assert len(mesh.triangles)
