"""Reserving a spot, walking up to it, staying there and leaving."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from passerby_base.arrays import Bools, Floats, Ints
from worlds.model.props import Obstacle
from worlds.model.spots import Spot
from worlds.model.world import World
from worlds.simulation.life.docking import Docking
from worlds.simulation.life.walkers import NONE, SETTLED, UNDER_WAY, Walkers

PARTS_WITHIN = 2.5
"""Metres from where they are making for, at which companions part for their own spots."""
AT_ENTRY, NEAR_ENTRY = 0.2, 0.6
"""Metres from a spot's entry that will do: for someone who walks, and who can get no nearer."""
PATIENCE, SECONDS_A_METRE = 25.0, 2.5
"""How long someone tries to get to a spot."""
LEFT_BEHIND = 3.0
"""Metres from a spot beyond which someone who was called away does not come back to it."""
BESIDE = 1.7
"""Metres within which spots are next to each other."""
SITS_BACK = 0.45
"""Metres from a sitter's feet to their hips."""


class SpotUse:
    """Who holds each of a world's spots, and how far they have got with it."""

    def __init__(self, world: World, walkers: Walkers) -> None:
        count = len(walkers.claims)
        self.spots = world.spots
        self._paths = world.paths and world.wander_mesh
        self._walkers = walkers
        self.docking = Docking(world.spots, walkers)
        self.entries: Floats = np.reshape([spot.entry for spot in world.spots], (-1, 2))
        self._tree = shapely.STRtree(shapely.points(self.entries))
        self.holders = np.full(len(world.spots), NONE)
        self.keepers = np.full(len(world.spots), NONE)
        """The row for whom each is kept, even while they are away on an errand."""
        self.spot_of = np.full(count, NONE)
        self._is_together = np.zeros(count, bool)
        """Who still walks with their party."""
        self._has_come = np.zeros(count, bool)
        self._is_own = np.zeros(count, bool)
        """Whose spot is theirs to come back to, wherever they are called away to."""
        self._gives_up_at = np.zeros(count)
        self._is_covered = np.zeros(len(world.spots), bool)
        self._bodies = shapely.STRtree([_body_of(spot) for spot in world.spots])
        self.follow_obstacles(world.obstacles)

    def follow_obstacles(self, obstacles: Sequence[Obstacle]) -> None:
        """Close the spots that a movable obstacle is on, and have their holders go elsewhere."""
        self._is_covered[:] = False
        for obstacle in (obstacle for obstacle in obstacles if obstacle.name is not None):
            for number in self._bodies.query(obstacle.area, "intersects").tolist():
                spot = self.spots[number]
                is_the_seat = spot.kind == "seat" and obstacle.height < spot.height + 0.1
                self._is_covered[number] |= not is_the_seat
        for row in self.holders[self._is_covered & (self.holders != NONE)].tolist():
            self.release(row)
            self._walkers.give_up(row)

    def are_free(self, numbers: Ints, row: int = NONE) -> Bools:
        """Which of some spots anyone may take, or else one person, who may have one already."""
        is_taken = self.docking.is_occupied[numbers]
        if row != NONE:
            is_taken &= numbers != self.docking.spot_of[row]
        for rows in (self.holders[numbers], self.keepers[numbers]):
            is_taken |= (rows != NONE) & (rows != row)
        return ~(is_taken | self._is_covered[numbers])

    def beside(self, number: int) -> Ints:
        """The other spots of its kind that are next to one, the nearest first."""
        entry = self.entries[number]
        near = np.sort(self._tree.query(shapely.Point(entry), "dwithin", 1.3 * BESIDE))
        stand = self.spots[number].stand
        alike = [
            other for other in near.tolist() if self.spots[other].kind == self.spots[number].kind
        ]
        apart = {other: math.dist(self.spots[other].stand, stand) for other in alike}
        others = (other for other in alike if other != number and apart[other] < BESIDE)
        return np.array(sorted(others, key=apart.__getitem__), np.int64)

    def reserve(self, rows: Sequence[int], numbers: Sequence[int]) -> None:
        """Have a party walk to spots, one each."""
        walkers = self._walkers
        point = self.entries[numbers[0]]
        if self._paths:  # or they would cut across the lawns
            point = self._paths.nearest(point)
        walkers.send(rows, point)
        for row, number in zip(rows, numbers, strict=True):
            self._hold(row, number)
            self._is_together[row] = True
            walk = math.dist(walkers.positions[row], self.entries[number])
            self._gives_up_at[row] = walkers.time + PATIENCE + SECONDS_A_METRE * walk

    def place(self, row: int, number: int, *, for_good: bool = False) -> None:
        """Have someone start at a spot."""
        spot = self.spots[number]
        self._hold(row, number)
        self._is_own[row] |= for_good
        self._walkers.put(row, self.entries[number], spot.heading, np.array(spot.stand))
        if spot.kind != "view":
            self.docking.enter(row, number, at_once=True)
        self._settle(row)

    def keep(self, row: int) -> None:
        """Have someone come back to the spot that they hold, wherever they are called away to."""
        self._is_own[row] = True

    def release(self, row: int) -> None:
        if self.spot_of[row] != NONE:
            self.holders[self.spot_of[row]] = NONE
            self.spot_of[row] = NONE
            self.docking.leave(row)

    def plan(self) -> None:
        walkers, docking = self._walkers, self.docking
        for row in walkers.intents.walking_off():
            if self.spot_of[row] != NONE and self._has_come[row]:
                self._call_away(row)
        docking.plan()
        rows = np.flatnonzero(self.spot_of != NONE)
        is_settled = walkers.claims[rows] == SETTLED
        standing = rows[is_settled]
        walkers.send_back(standing[docking.spot_of[standing] == NONE], NEAR_ENTRY / 2)
        coming = rows[~is_settled & walkers.free[rows]]
        is_near = walkers.distances(coming, walkers.points[coming]) < PARTS_WITHIN
        is_late = walkers.blocked[coming] | (self._gives_up_at[coming] < walkers.time)
        for row in coming[is_near | is_late | walkers.resting[coming]].tolist():
            self._close_in(row)

    def _hold(self, row: int, number: int) -> None:
        self.holders[number] = row
        self.spot_of[row] = number
        self._is_together[row] = self._has_come[row] = False
        self._is_own[row] = self.spots[number].kind == "seller"
        self._walkers.claims[row] = UNDER_WAY

    def _close_in(self, row: int) -> None:
        """Take someone's next step toward their spot."""
        walkers, docking = self._walkers, self.docking
        number = int(self.spot_of[row])
        if docking.spot_of[row] != NONE:  # they are stepping onto it, or still off another
            if docking.is_in[row]:
                self._settle(row)
            return
        entry = self.entries[number]
        away = math.dist(walkers.positions[row], entry)
        is_late = walkers.blocked[row] or walkers.time > self._gives_up_at[row]
        is_taken = walkers.has_user_near(entry[None], NEAR_ENTRY)[0]
        if away < (NEAR_ENTRY if walkers.resting[row] else AT_ENTRY) and not is_taken:
            self._has_come[row] = True
            if self.spots[number].kind == "view":
                self._settle(row)
            else:
                docking.enter(row, number)
        elif is_late and not (self._is_own[row] and self._has_come[row]):
            self.release(row)
            walkers.give_up(row)
        elif self._is_together[row] or (walkers.resting[row] and walkers.is_new_second):
            self._is_together[row] = False
            walkers.send([row], entry)

    def _settle(self, row: int) -> None:
        walkers, people = self._walkers, self._walkers.people
        spot = self.spots[self.spot_of[row]]
        self._has_come[row] = True
        walkers.claims[row] = SETTLED
        people.interests.face(row, spot.heading)
        people.set_waiting(row, waiting=spot.kind != "view")
        party = walkers.itineraries.party_of(row)
        if spot.look_at:
            people.interests.watch(row, spot.look_at, as_audience=spot.kind != "view")
        elif len(party) > 1 and (walkers.claims[party] == SETTLED).all():
            people.conversations.begin(party)

    def _call_away(self, row: int) -> None:
        """Have someone get up for a response that walks. They come back from nearby."""
        walkers = self._walkers
        if walkers.claims[row] == SETTLED:
            walkers.release(row)
            walkers.claims[row] = UNDER_WAY
        self.docking.leave(row)
        self._gives_up_at[row] = walkers.time + PATIENCE
        away = math.dist(walkers.positions[row], self.entries[self.spot_of[row]])
        if away > LEFT_BEHIND and not self._is_own[row]:
            self.release(row)
            walkers.give_up(row)


def _body_of(spot: Spot) -> shapely.Geometry:
    """Where a spot's user is, in plan."""
    if spot.kind != "seat":
        return shapely.Point(spot.stand)
    ahead = np.array([math.cos(spot.heading), math.sin(spot.heading)])
    return shapely.LineString([spot.stand, spot.stand - SITS_BACK * ahead])
