"""Spots and queues, as a world's file gives them."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from tests.support.life import YARD, table
from worlds import WorldError, load_world
from worlds.model.spots import FIXTURES

SITTER = {"name": "ada", "at": [0, 0], "posture": "sit"}
BLOCK = "POLYGON ((-1 -2, 0 -2, 0 2, -1 2, -1 -2))"
CHAIR = table("prop", kind="chair", at=[0, 0])


@pytest.fixture
def load(write):
    return lambda *tables: load_world(write("w.toml", "\n".join([YARD, *tables])))


@pytest.mark.parametrize("kind", FIXTURES)
def test_every_fixture_of_a_prop_in_the_open_can_be_used(load, kind):
    world = load(table("prop", kind=kind, at=[0, 0], facing=17))
    assert len(world.spots) == len(FIXTURES[kind])


def test_spots_and_lines_lie_on_the_ground_and_apart_wherever_props_stand(load):
    place = st.tuples(st.floats(-12, 12), st.floats(-7, 10)).map(list)
    prop = st.tuples(
        st.sampled_from(sorted(FIXTURES)), place, st.floats(0, 360), st.floats(0.5, 1.3)
    )

    @given(st.lists(prop, max_size=6))
    def check(props):
        tables = (
            table("prop", kind=k, at=at, facing=f, scale=s) for k, at, f, s in props if k != "pond"
        )
        world = load(*tables, table("exit", at=[-11, -9], per_minute=10))
        entries = np.reshape([spot.entry for spot in world.spots], (-1, 2))
        points = shapely.points(np.vstack([entries, *(queue.places for queue in world.queues)]))
        assert shapely.contains(world.mesh.area, points).all()
        assert shapely.distance(world.mesh.area.boundary, points).min() > 0.19
        assert pdist(entries).min(initial=1) >= 0.45
        for queue in world.queues:
            assert (np.hypot(*np.diff(queue.places, axis=0).T) < 0.71).all()

    check()


def test_a_seat_that_faces_a_wall_or_is_too_high_is_left_out(load):
    assert not load(table("prop", kind="bench", at=[11.65, 0])).spots
    assert not load(table("prop", kind="bench", at=[0, 0], scale=2)).spots


def test_a_prop_that_is_meant_for_use_and_has_none_is_warned_of(load, caplog):
    load(table("prop", kind="bench", at=[11.65, 0]))
    assert not caplog.text
    load(table("prop", kind="bench", at=[11.65, 0], weight=4))
    assert "prop 1: nobody can use this bench: there is no room in front" in caplog.text


@pytest.mark.parametrize(
    ("block", "keys", "height", "warning"),
    [
        (0.7, {}, 0.7, ""),
        (0.7, {"height": 0.75}, 0.75, ""),
        (0.7, {"height": 0.3}, 0.3, "what is there is 0.70 m above their feet"),
        (3, {}, 0.45, "3.00 m high, too high for a seat"),
    ],
)
def test_a_seat_is_as_high_as_the_block_under_it(load, caplog, block, keys, height, warning):
    seat = table("spot", kind="seat", at=[-0.2, 0], **keys)
    [spot] = load(table("obstacle", area=BLOCK, height=block), seat).spots
    assert spot.height == height and warning in caplog.text and bool(warning) == bool(caplog.text)


def test_a_counters_line_turns_along_a_wall(load):
    [queue] = load(table("prop", kind="stall", at=[9, 0])).queues
    assert len(queue.places) == 6 and np.ptp(queue.places[:, 1]) > 1


def test_counters_have_names_of_their_own(load):
    stalls = table("prop", kind="stall", at=[0, -5], to=[0, 5], count=2)
    world = load(stalls, table("prop", kind="kiosk", at=[-8, 0], text="Tea"))
    assert [queue.name for queue in world.queues] == ["stall 1", "stall 2", "Tea"]


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        (
            [table("spot", kind="seat", at=[11.9, 0])],
            r"spot 1: at \[11.9, 0\], there is no room in front",
        ),
        ([table("spot", kind="counter", at=[-12, 0])], "no room behind it for a seller"),
        (
            [table("spot", kind="seat", at=[0, 0], height=1.2)],
            "height: a seat needs one from 0.15 to 0.8",
        ),
        ([table("spot", kind="seat", at=[0, 0], to=[0, 1], count=9)], "within 0.45 m of another"),
        ([table("spot", kind="sat", at=[0, 0])], 'Did you mean "seat"'),
        ([table("spot", kind="view", at=[0, 0], sells="cup")], "a view has no counter"),
        ([table("prop", kind="tree", at=[0, 0], wait=3)], 'prop 1: "tree" offers nothing to do'),
        ([CHAIR + "\nwait = [9, 2]"], "prop 1: wait: put the lesser first"),
        ([table("queue", through=[[0, 0], [30, 0]])], "queue 1: through: .* off the ground"),
        (
            [table("obstacle", area=BLOCK), table("queue", through=[[3, 0], [-3, 0]])],
            r"an obstacle is between \[3, 0\] and \[-3, 0\]",
        ),
        (
            [table("queue", name=name, through=[[0, 0]]) for name in "aA"],
            "queue 2: that name is taken",
        ),
        ([table("npc", **SITTER)], r'npc 1 \("ada"\): posture: the world has no free seat'),
        ([CHAIR, table("npc", **SITTER | {"at": [5, 0]})], r"The nearest is at \[0.02, 0.00\]"),
        ([CHAIR, table("npc", **SITTER, goal=[5, 5])], "someone who sits takes no goal"),
        ([CHAIR, table("npc", **SITTER, carrying="pram")], 'nobody with "pram" takes a seat'),
        (
            ["[crowd]\ncarrying = { phone = 0.8, cup = 0.5 }"],
            "crowd: carrying: the shares add up to 1.3",
        ),
        (["[crowd]\ncarrying = { phones = 0.8 }"], 'Did you mean "phone"'),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_place_and_cause(load, tables, words):
    with pytest.raises(WorldError, match=words):
        load(*tables)
