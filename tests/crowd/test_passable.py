"""Seated people are pinned and passable."""

import numpy as np
import pytest
import shapely

from tests.support.small_crowds import OPEN, track, walkers

SEATS = np.arange(3.25, 9, 0.5)
BENCHES = [shapely.box(3, y, 9, y + 0.45) for y in (5.3, 6.25)]
CHAIRS = [shapely.box(x - 0.2, y, x + 0.2, y + 0.45) for x in SEATS for y in (5.3, 6.25)]
AROUND = [shapely.box(3, 0, 9, 4.9), shapely.box(3, 7.05, 9, 12)]
"""With either of those, the only way from one side to the other is the gangway, 0.5 m wide."""


def with_seated(area, trip, places):
    crowd = walkers(area, trip, *places)
    for agent in crowd.ids[1:]:
        crowd.pin(agent, passable=True)
    return crowd


def test_someone_seated_in_the_open_gets_a_wide_berth():
    crowd = with_seated(OPEN, (1, 5.95, 11, 5.95), [(6, 6)])
    assert np.linalg.norm(track(crowd, 11)[:, 0] - (6, 6), axis=1).min() > 0.6
    assert crowd.arrived.all()


@pytest.mark.parametrize("pace", [1.0, 0.4])
@pytest.mark.parametrize("rows", [BENCHES, CHAIRS], ids=["benches", "chairs"])
def test_a_full_row_is_squeezed_through_and_nobody_seated_is_moved(rows, pace):
    area = OPEN - shapely.union_all(rows + AROUND)
    crowd = with_seated(area, (2, 6, 10, 6), [(x, 5.97) for x in SEATS])
    crowd.set_pace(0, pace)
    frames = track(crowd, 22)
    assert frames[-1, 0] == pytest.approx((10, 6), abs=0.2)
    assert np.ptp(frames[:, 1:], axis=0).max() == 0


@pytest.mark.parametrize("rows", [BENCHES, CHAIRS], ids=["benches", "chairs"])
def test_the_free_place_in_a_row_is_reached(rows):
    area = OPEN - shapely.union_all(rows + AROUND)
    taken = [(x + 0.1 * (x == 5.75), 5.97) for x in SEATS if x != 6.25]
    crowd = with_seated(area, (2, 6, 6.25, 5.97), taken)
    assert track(crowd, 12)[-1, 0] == pytest.approx((6.25, 5.97), abs=0.15)
    assert crowd.arrived.all()


def test_the_free_place_amid_people_seated_on_open_ground_is_reached():
    taken = [(x, y) for x in SEATS for y in (4, 5, 6, 7, 8) if (x, y) != (6.25, 6)]
    crowd = with_seated(OPEN, (4, 1, 6.25, 6), taken)
    assert track(crowd, 20)[-1, 0] == pytest.approx((6.25, 6), abs=0.15)


def test_whoever_has_got_up_is_solid_again():
    area = OPEN - shapely.union_all(BENCHES + AROUND)
    crowd = with_seated(area, (2, 6, 10, 6), [(6, 6)])
    crowd.pin(1)
    assert track(crowd, 12)[:, 0, 0].max() < 5.75
