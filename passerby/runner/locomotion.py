"""A user's place on the ground. Walking about is the device's business, not the simulation's."""

import math

import numpy as np

from passerby_base.arrays import Floats
from worlds import Pose, Snapshot, World
from worlds.model.placement import USER_RADIUS

EYE_HEIGHT = 1.62
CLIMB_SECONDS = 0.15
"""The time constant with which the floor follows the ground."""
MAX_PITCH = math.radians(80)
HAND_REACH = 0.55
"""Metres in front of the eyes at which a hand draws."""
NEAREST = 0.4
"""Metres from someone who cannot make way at which the user stops, short of their face."""


class Walker:
    """A user's position and the direction of their head, kept on walkable ground."""

    def __init__(self, world: World) -> None:
        self._ground = world.ground
        self.floor = world.ground.height(world.start)
        self.position: Floats = np.array(world.start)
        self.eye_height = EYE_HEIGHT
        self.heading = world.start_heading
        self.pitch = world.start_pitch

    @property
    def eyes(self) -> Floats:
        return np.append(self.position, self.floor + self.eye_height)

    @property
    def head(self) -> Pose:
        return Pose.facing(self.eyes, self.heading, self.pitch)

    def move(self, offset: Floats) -> None:
        """Moves by an offset along the ground, sliding along any wall in the way."""
        self.position = self._ground.slide(self.position, self.position + offset, USER_RADIUS)

    def follow(self, snapshot: Snapshot) -> None:
        """Takes on the snapshot's ground. An obstacle that lands on the user moves them aside."""
        if snapshot.mesh is not self._ground.mesh:
            self._ground = snapshot.ground
            self.position = self._ground.standing_spot(self.position, USER_RADIUS)

    def climb(self, dt: float) -> None:
        self.floor = eased_floor(self.floor, self._ground.height(self.position), dt)

    def turn(self, left: float, up: float) -> None:
        self.heading = math.remainder(self.heading + left, math.tau)
        self.pitch = min(max(self.pitch + up, -MAX_PITCH), MAX_PITCH)

    def hand_at(self, right: float, up: float, back: float = 0.0) -> Pose:
        """A hand in view, moved along the body's axes: a shape stays upright at any pitch."""
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        ahead = HAND_REACH * math.cos(self.pitch) - back
        rise = HAND_REACH * math.sin(self.pitch) + up
        offset = (ahead * cos + right * sin, ahead * sin - right * cos, rise)
        return Pose.facing(self.eyes + offset, self.heading)


def eased_floor(floor: float, height: float, dt: float) -> float:
    """The floor's height `dt` later, eased toward the ground's so that stairs do not jolt."""
    return height + (floor - height) * math.exp(-dt / CLIMB_SECONDS)


def short_of_people(step: Floats, position: Floats, snapshot: Snapshot) -> Floats:
    """The step without the part that would go into someone."""
    offsets = snapshot.positions[:, :2] - position
    for toward in offsets[np.hypot(*offsets.T) < NEAREST]:
        if step @ toward > 0:
            step = step - toward * (step @ toward) / (toward @ toward)
    return step
