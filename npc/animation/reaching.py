"""Moves the hands of those who hold one out, and lets each fall again when nothing aims it."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from npc.body.pose import SCALE, Postures
from npc.body.reach import (
    FLAT_FOOTED,
    GRIP,
    HIGHEST,
    HOP,
    LOWEST,
    ORIGIN,
    TARGET,
    TURN,
    UPRIGHT,
    WEIGHT,
    is_carrying,
    within_leaning_reach,
    within_reach,
    within_supported_reach,
)
from npc.body.skeleton import EYE_HEIGHT
from npc.interface import NpcBodies, Side
from passerby_base.arrays import Floats
from passerby_base.rotations import axis_angle_matrices, from_matrices

if TYPE_CHECKING:
    from npc.behaviour.actions.greetings.npc_greeting import NpcGreeting

RAISE_SECONDS, LOWER_SECONDS = 0.4, 0.55
TURN_SECONDS, GRIP_SECONDS = 0.07, 0.08
"""Seconds in which the hand covers most of a turn, and the fingers most of a change."""
FLIPS = {"left": 1.0, "right": -1.0}
_UP = np.array([0.0, 0.0, 1.0])


class Aim(NamedTuple):
    """Where a hand is to be in this tick, in world space."""

    side: Side
    palm: Floats
    axes: Floats
    """(3, 3): the hand's own frame, a row each: along the fingers, left, and toward the thumb."""
    grip: float = 0.0
    lag: float = 0.0
    """Seconds in which the palm covers most of the way. With 0 it is there at once."""
    hopping: bool = False
    """Whether the feet may leave the ground for it."""
    leaning: bool = False
    """Whether someone who stands bends forward for it, as over a counter."""


class Reaching:
    def __init__(self, bodies: NpcBodies, postures: Postures) -> None:
        self._bodies = bodies
        self._reaches = postures.reaches
        self._manners = postures.manners
        self._aims: dict[int, Aim] = {}
        self._raised: set[int] = set()
        self.offers: dict[int, NpcGreeting] = {}
        """By row, the greeting that each is offering to another NPC."""

    def aim(self, row: int, aim: Aim) -> None:
        """Aim a hand for one tick, so that a response that is cut short has nothing to undo."""
        self._aims[row] = aim

    def forget(self, row: int) -> None:
        self._aims.pop(row, None)
        self._raised.discard(row)
        self._reaches[row] = 0.0

    def scale(self, row: int) -> float:
        return float(self._manners[row, SCALE])

    def drop(self, row: int) -> float:
        """How much lower than standing a seat or a rail has someone, in model space."""
        drop = EYE_HEIGHT - float(self._bodies.eye_heights[row]) / self.scale(row)
        return drop if abs(drop) > 1e-6 else 0.0

    def heights(self, row: int, *, hopping: bool = False) -> tuple[float, float]:
        """The lowest and the highest that a palm gets, in world space."""
        lowest, highest = LOWEST, HIGHEST + HOP * hopping
        if drop := self.drop(row):
            lowest, highest = UPRIGHT - drop, FLAT_FOOTED - drop
        ground = float(self._bodies.positions[row, 2])
        return ground + self.scale(row) * lowest, ground + self.scale(row) * highest

    def raised(self, row: int, side: Side) -> float:
        """How far an arm is out, up to 1."""
        return max(-FLIPS[side] * float(self._reaches[row, WEIGHT]), 0.0)

    def palm(self, row: int) -> Floats:
        """Where the palm is, once its arm is fully out."""
        return self._to_world(row, ORIGIN + self._reaches[row, TARGET:TURN])

    def nearest(
        self, row: int, side: Side, point: Floats, *, hopping: bool = False, leaning: bool = False
    ) -> Floats:
        """The nearest to a point that a palm gets, from where the body now is."""
        return self._to_world(row, self._within_reach(row, side, point, hopping, leaning))

    def step(self, dt: float) -> None:
        aims, self._aims = self._aims, {}
        for row in self._raised | aims.keys():
            reach = self._reaches[row]
            aim = aims.get(row)
            if aim and FLIPS[aim.side] * reach[WEIGHT] <= 0:
                self._follow(row, aim, dt)
                self._raised.add(row)
                continue
            # It is hurried if the other arm is waiting for its turn.
            left = max(abs(reach[WEIGHT]) - dt / (RAISE_SECONDS if aim else LOWER_SECONDS), 0.0)
            reach[WEIGHT] = math.copysign(left, reach[WEIGHT])
            if not is_carrying(reach[GRIP]):
                reach[GRIP] -= _share(dt, GRIP_SECONDS) * reach[GRIP]
            if not left:
                self._raised.discard(row)

    def _follow(self, row: int, aim: Aim, dt: float) -> None:
        reach = self._reaches[row]
        flip = FLIPS[aim.side]
        target = self._within_reach(row, aim.side, aim.palm, aim.hopping, aim.leaning) - ORIGIN
        turn = _half_turns(from_matrices((aim.axes @ self._axes(row)).T))
        is_new = reach[WEIGHT] == 0
        changes_hands = is_carrying(np.minimum(aim.grip, reach[GRIP]))
        for span, wanted, seconds in (
            (slice(TARGET, TURN), target, aim.lag),
            (slice(TURN, GRIP), turn, TURN_SECONDS),
            (slice(GRIP, None), aim.grip, 0.0 if changes_hands else GRIP_SECONDS),
        ):
            reach[span] += (1.0 if is_new else _share(dt, seconds)) * (wanted - reach[span])
        reach[WEIGHT] = -flip * min(abs(reach[WEIGHT]) + dt / RAISE_SECONDS, 1.0)

    def _within_reach(
        self, row: int, side: Side, point: Floats, hopping: bool, leaning: bool
    ) -> Floats:
        """In model space, the nearest to a point of the world that a palm gets."""
        point = self._to_model(row, point)
        if drop := self.drop(row):
            return within_supported_reach(point, FLIPS[side], drop)
        if leaning:
            return within_leaning_reach(point)
        return within_reach(point, FLIPS[side], hopping=hopping)

    def _axes(self, row: int) -> Floats:
        """(3, 3): the body's ahead, left and up, a column each."""
        return axis_angle_matrices(_UP, self._bodies.headings[row])

    def _to_model(self, row: int, point: Floats) -> Floats:
        return (point - self._bodies.positions[row]) @ self._axes(row) / self.scale(row)

    def _to_world(self, row: int, point: Floats) -> Floats:
        return self._bodies.positions[row] + self.scale(row) * self._axes(row) @ point


def _share(dt: float, seconds: float) -> float:
    return 1.0 - math.exp(-dt / seconds) if seconds else 1.0


def _half_turns(quaternion: Floats) -> Floats:
    """A rotation as a vector along its axis, whose length is 1 for half a turn."""
    w, *axis = quaternion * math.copysign(1.0, quaternion[0])
    sine = max(math.hypot(*axis), 1e-12)
    return np.multiply(axis, 2 * math.atan2(sine, w) / sine / math.pi)
