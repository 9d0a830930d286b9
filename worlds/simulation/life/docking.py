"""The last steps to a seat, a rail or a seller's place, which the crowd is too coarse for.

The agent stays pinned at the spot's entry, and keeps it free, while the body steps on alone.
"""

import math

import numpy as np

from crowd.crowd import RADIUS
from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.jit import njit
from worlds.model.spots import Spot
from worlds.simulation.life.walkers import NONE, Walkers

STEP_SPEED = 0.55
"""Metres a second."""
BRAKING_TIME, RELAXATION = 0.22, 0.1
"""Seconds."""
IN_PLACE = 0.012
TURNS_WITHIN = 0.3
"""Both in metres from the end of the steps."""
FACED_WITHIN = 0.04
"""Radians."""
FEET_SETTLE = 0.35
"""Seconds from the end of the turn to sitting down, in which the last foot lands."""


class Docking:
    """Steps bodies onto spots and off them, and has them sit, lean and get up."""

    def __init__(self, spots: tuple[Spot, ...], walkers: Walkers) -> None:
        count = len(walkers.claims)
        self._spots = spots
        self._walkers = walkers
        self._support = walkers.people.support
        self.spot_of = np.full(count, NONE)
        self.is_occupied = np.zeros(len(spots), bool)
        self.is_in = np.zeros(count, bool)
        """Who has finished stepping in, and has not been told to leave."""
        self._is_leaving = np.zeros(count, bool)
        self._stands, self._bodies, self._velocities = np.zeros((3, count, 2))
        self._gaps = np.zeros(count)
        """Metres that each body has yet to step."""
        self._stepping: dict[int, float] = {}
        """Those on their way in or out, and since when they have stood ready."""
        self._count = 0
        self._step(np.zeros(0, np.int64), np.zeros((0, 2)), np.zeros((0, 2)), 0.0)  # to compile

    def enter(self, row: int, number: int, *, at_once: bool = False) -> None:
        walkers, spot = self._walkers, self._spots[number]
        self._count += 1
        self.spot_of[row] = number
        self.is_occupied[number] = True
        self._is_leaving[row] = False
        self._stands[row] = spot.stand
        self._bodies[row] = spot.stand if at_once else walkers.positions[row]
        self._velocities[row] = walkers.people.velocities[row]
        self._gaps[row] = math.dist(self._bodies[row], spot.stand)
        walkers.intents.park(row, parked=True)
        walkers.people.set_placed(row, placed=True)
        if at_once:
            self._take_weight(row, at_once=True)
        else:
            self._stepping[row] = math.inf

    def is_docked(self, row: int) -> bool:
        """Whether someone is at a spot or stepping onto it, and has not been told to leave."""
        return bool(self.spot_of[row] != NONE and not self._is_leaving[row])

    def footing(self, row: int) -> Floats:
        """Where someone stands in the crowd, which for one who is at a spot is its entry."""
        if self.spot_of[row] != NONE:
            return np.array(self._spots[self.spot_of[row]].entry)
        return self._walkers.ground().nearest(self._walkers.positions[row], RADIUS)

    def leave(self, row: int) -> None:
        """Have someone get up and step back to their agent, if they are at a spot."""
        if self.is_docked(row):
            self._is_leaving[row] = True
            self.is_in[row] = False
            self._gaps[row] = self._stepping[row] = math.inf
            self._support.stand(np.array([row]))
            self._walkers.people.interests.face(row, math.nan)

    def forget(self, row: int) -> None:
        if self.spot_of[row] != NONE:
            self._count -= 1
            self.is_occupied[self.spot_of[row]] = self.is_in[row] = False
            self.spot_of[row] = NONE
            self._stepping.pop(row, None)
            self._walkers.intents.park(row, parked=False)
            self._walkers.people.set_placed(row, placed=False)

    def plan(self) -> None:
        for row in list(self._stepping):
            if not self._is_leaving[row]:
                self._step_in(row)
            elif self._gaps[row] < IN_PLACE and not self._support.is_supported[row]:
                self.forget(row)

    def move(self, rows: Ints, positions: Floats, velocities: Floats, dt: float) -> None:
        """Put the bodies' positions and velocities in place of their agents'."""
        if self._count:
            self._step(rows, positions, velocities, dt)

    def _step(self, rows: Ints, positions: Floats, velocities: Floats, dt: float) -> None:
        state = self.spot_of, self._is_leaving, self._support.is_supported, self._stands
        _step(rows, positions, velocities, *state, self._bodies, self._velocities, self._gaps, dt)

    def _step_in(self, row: int) -> None:
        walkers, spot = self._walkers, self._spots[self.spot_of[row]]
        dx, dy = self._stands[row] - self._bodies[row]
        is_far = self._gaps[row] > TURNS_WITHIN
        walkers.people.interests.face(row, math.atan2(dy, dx) if is_far else spot.heading)
        turn = math.remainder(walkers.people.headings[row] - spot.heading, math.tau)
        if self._gaps[row] > IN_PLACE or abs(turn) > FACED_WITHIN:
            self._stepping[row] = math.inf
        elif walkers.time >= self._stepping[row] + FEET_SETTLE:
            del self._stepping[row]
            self._take_weight(row, at_once=False)
        else:
            self._stepping[row] = min(self._stepping[row], walkers.time)

    def _take_weight(self, row: int, *, at_once: bool) -> None:
        spot = self._spots[self.spot_of[row]]
        self.is_in[row] = True
        self._walkers.people.interests.face(row, spot.heading)
        if spot.kind == "seat":
            self._support.sit(np.array([row]), np.array([spot.height]), at_once=at_once)
        elif spot.kind == "rail":
            self._support.lean(np.array([row]), np.array([spot.height]), at_once=at_once)


@njit(cache=True)
def _step(
    rows: Ints,
    positions: Floats,
    velocities: Floats,
    spot_of: Ints,
    is_leaving: Bools,
    is_supported: Bools,
    stands: Floats,
    bodies: Floats,
    own_velocities: Floats,
    gaps: Floats,
    dt: float,
) -> None:
    for k, row in enumerate(rows):
        if spot_of[row] == NONE:
            continue
        target = positions[k] if is_leaving[row] else stands[row]
        offset = target[0] - bodies[row, 0], target[1] - bodies[row, 1]
        gaps[row] = gap = math.hypot(*offset)
        is_still = is_supported[row] or gap < IN_PLACE / 4
        speed = min(gap / BRAKING_TIME, STEP_SPEED)
        for axis in range(2):
            velocity = 0.0
            if not is_still:
                velocity = own_velocities[row, axis]
                velocity += (speed * offset[axis] / gap - velocity) * min(dt / RELAXATION, 1.0)
            bodies[row, axis] += velocity * dt
            positions[k, axis] = bodies[row, axis]
            velocities[k, axis] = own_velocities[row, axis] = velocity
