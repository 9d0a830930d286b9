"""Sitting down and getting up, and leaning on a rail."""

import math

import numpy as np
from numpy.typing import NDArray

from npc.body.items import WHEELCHAIR
from npc.body.pose import HEIGHT, LEANING, SCALE, SITTING, Postures, placement_of
from npc.body.skeleton import EYE_HEIGHT
from npc.body.support.placement import RAIL_GAP, SEAT_GAP
from npc.interface import NpcBodies
from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.jit import njit

__all__ = ["RAIL_GAP", "SEAT_GAP", "SECONDS", "Support", "eyes_of"]

SECONDS = 1.3
"""That sitting down or getting up takes."""
STANDS = -1
"""What someone may want besides SITTING and LEANING."""
_STATE = np.dtype(
    [
        ("wanted", "i8"),
        ("height", "f8"),  # of the seat or rail that is wanted
        ("spot", "f8", 2),  # where they stood
        ("eyes", "f8", 2),  # x and y, as last placed
    ]
)


class Support:
    """How far each NPC's weight is on a seat or a rail. Meanwhile their feet and heading stay.

    Their position is under their eyes, however often they are moved to the spot where they stood.
    """

    def __init__(self, bodies: NpcBodies, postures: Postures) -> None:
        count = len(postures.held)
        self._bodies = bodies
        self._postures = postures
        self._states = np.zeros(count, _STATE)
        self._states["wanted"] = STANDS
        self._is_wheeled: Bools = np.zeros(count, bool)
        self.is_supported: Bools = np.zeros(count, bool)
        """Who is not yet, or not yet again, standing freely. They must not be moved."""

    def sit(self, rows: Ints, heights: Floats, *, at_once: bool = False) -> None:
        """Have people sit back onto seats that are so many metres above their feet."""
        self._begin(rows, SITTING, heights, at_once)

    def lean(self, rows: Ints, heights: Floats, *, at_once: bool = False) -> None:
        """Have people lean forward on rails that are so many metres above their feet."""
        self._begin(rows, LEANING, heights, at_once)

    def stand(self, rows: Ints) -> None:
        self._states["wanted"][rows] = STANDS

    def is_seated(self, rows: int | Ints) -> Bools:
        postures = self._postures
        return (postures.support[rows, SITTING] > 0.5) | (postures.held[rows] == WHEELCHAIR)

    def forget(self, row: int) -> None:
        self._states["wanted"][row] = STANDS
        self._postures.support[row] = 0.0
        self.is_supported[row] = self._is_wheeled[row] = False

    def step(self, dt: float) -> None:
        bodies = self._bodies
        flags = self.is_supported, self._is_wheeled
        where = bodies.positions, bodies.headings, bodies.eye_heights
        _step(self._postures, self._states, *flags, *where, dt)

    def _begin(self, rows: Ints, kind: int, heights: Floats, at_once: bool) -> None:
        states = self._states
        fresh = np.asarray(rows)[~self.is_supported[rows]]
        states["spot"][fresh] = states["eyes"][fresh] = self._bodies.positions[fresh, :2]
        states["wanted"][rows] = kind
        states["height"][rows] = heights
        self.is_supported[rows] = True
        if at_once:
            support = self._postures.support
            support[rows] = 0.0
            support[rows, kind] = 1.0
            support[rows, HEIGHT] = heights
            self._bodies.positions[rows, :2] = states["spot"][rows]
            states["eyes"][rows] = np.nan  # so that they are placed afresh
            self.step(0.0)


def eyes_of(support: Floats, held: Ints, manners: Floats) -> Floats:
    """(n, 2): how far everyone's eyes are ahead of the spot where they stand, and above it."""
    # Copies, so that read-only arrays cost no second compilation.
    return _eyes_of(support.copy(), held.copy(), manners.copy())


@njit(cache=True)
def _eyes_of(support: Floats, held: Ints, manners: Floats) -> Floats:
    eyes = np.zeros((len(held), 2))
    for row in range(len(held)):
        eyes[row, 1] = EYE_HEIGHT * manners[row, SCALE]
        if support[row, SITTING] > 0 or support[row, LEANING] > 0 or held[row] == WHEELCHAIR:
            place = placement_of(support[row], held[row], manners[row])
            eyes[row, 0], eyes[row, 1] = place.eyes_ahead, place.eyes_height
    return eyes


@njit(cache=True)
def _step(
    postures: Postures,
    states: NDArray[np.void],
    is_supported: Bools,
    is_wheeled: Bools,
    positions: Floats,
    headings: Floats,
    eye_heights: Floats,
    dt: float,
) -> None:
    support, held, manners = postures.support, postures.held, postures.manners
    for row in range(len(held)):
        if is_wheeled[row] != (held[row] == WHEELCHAIR):
            is_wheeled[row] = not is_wheeled[row]
            eye_heights[row] = EYE_HEIGHT * manners[row, SCALE]
            if is_wheeled[row]:
                eye_heights[row] = placement_of(support[row], held[row], manners[row]).eyes_height
        if not is_supported[row]:
            continue
        state = states[row]
        x, y = positions[row, 0], positions[row, 1]
        is_placed = not math.isnan(state["eyes"][0])
        if x != state["eyes"][0] or y != state["eyes"][1]:  # they have been moved since
            is_placed &= x == state["spot"][0] and y == state["spot"][1]
            state["spot"][0], state["spot"][1] = x, y
        is_at_rest = state["wanted"] != STANDS and support[row, state["wanted"]] == 1
        if not (is_placed and is_at_rest and support[row, HEIGHT] == state["height"]):
            _advance(support[row], state["wanted"], state["height"], dt)
            is_supported[row] = support[row, HEIGHT] != 0 or state["wanted"] != STANDS
            ahead, eye_heights[row] = 0.0, EYE_HEIGHT * manners[row, SCALE]
            if support[row, SITTING] or support[row, LEANING] or is_wheeled[row]:
                place = placement_of(support[row], held[row], manners[row])
                ahead, eye_heights[row] = place.eyes_ahead, place.eyes_height
            state["eyes"][0] = state["spot"][0] + ahead * math.cos(headings[row])
            state["eyes"][1] = state["spot"][1] + ahead * math.sin(headings[row])
        positions[row, 0], positions[row, 1] = state["eyes"][0], state["eyes"][1]


@njit(cache=True)
def _advance(support: Floats, wanted: int, height: float, dt: float) -> None:
    """Move toward what is wanted. From any other seat or rail, that is by standing up first."""
    change = dt / SECONDS
    for kind in (SITTING, LEANING):
        if support[kind] and (kind != wanted or support[HEIGHT] != height):
            support[kind] = max(support[kind] - change, 0.0)
            support[HEIGHT] *= support[kind] > 0
            return
    support[HEIGHT] = 0.0 if wanted == STANDS else height
    if wanted != STANDS:
        support[wanted] = min(support[wanted] + change, 1.0)
