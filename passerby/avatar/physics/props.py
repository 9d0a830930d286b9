"""The loose props in the model. Only those that move, or that a limb is near, are simulated."""

from collections import deque

import numpy as np
import shapely

from passerby.avatar.physics.angles import LIMBS
from passerby.avatar.physics.drives import BODIES, QPOS_SIZE, QVEL_SIZE
from passerby.avatar.physics.limbs import Limbs
from passerby.avatar.physics.model import OWN_FLOOR, PROP, STOPS_PROPS
from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.vectors import Vector
from worlds import MoveProp, World
from worlds.model.loose_props import LooseProp

GRAVITY = 9.81
WAKES_WITHIN, SETTLES_IN = 0.35, 0.3
"""Metres from a limb's joint or a moving prop, and seconds of lying still."""
STILL, FASTEST = 0.004, 8.0
"""Metres a second. One that is squeezed against a wall would otherwise shoot through it."""
NOTICED = 5e-4
"""Metres that some part of a prop must move before the simulation is told."""
REMEMBERED = 200
"""Moves of ours that are kept for each prop, to know them when they come back."""


class Props:
    """The loose props' part of MuJoCo's arrays, kept in step with the simulation's."""

    def __init__(self, limbs: Limbs, world: World, origin: Floats) -> None:
        props = world.loose
        model, data = limbs.model, limbs.data
        count = len(props)
        self._seen = props
        self._origin = origin
        self._poses = data.qpos[LIMBS * QPOS_SIZE :].reshape(count, 7)
        self._speeds = data.qvel[LIMBS * QVEL_SIZE :].reshape(count, 6)
        self._vertical_forces = data.qfrc_applied[LIMBS * QVEL_SIZE + 2 :: 6]
        self.positions = self._poses[:, :3]
        geoms = slice(3 * LIMBS, 3 * LIMBS + count)
        bodies = slice(1 + BODIES * LIMBS, 1 + BODIES * LIMBS + count)
        self._contypes = model.geom_contype[geoms], model.body_contype[bodies]
        self._conaffinities = model.geom_conaffinity[geoms], model.body_conaffinity[bodies]
        self._weights = GRAVITY * np.array([prop.mass for prop in props])
        self.radii = np.array([prop.size * 3**0.5 / 2 for prop in props])
        self._poses[:] = [(*np.subtract(prop.position, origin), *prop.rotation) for prop in props]
        # A scene's ground leaves out its furniture, on which a prop may well lie.
        self._bounds = world.terrain.area if world.terrain.scene is None else None
        self._homes = self._poses.copy()
        self._reported = self._poses.copy()
        self._still_for = np.full(count, SETTLES_IN)
        self._awake = np.zeros(count, bool)
        self._set_awake(self._awake)
        self._sent = [deque[Vector](maxlen=REMEMBERED) for _ in props]

    def adopt(self, props: tuple[LooseProp, ...]) -> None:
        """Follow the props that others have moved. Our own moves come back too, a little late."""
        if props is self._seen or len(props) != len(self._seen):
            return
        for k, (before, prop) in enumerate(zip(self._seen, props, strict=True)):
            if before != prop and prop.position not in self._sent[k]:
                self._poses[k] = *np.subtract(prop.position, self._origin), *prop.rotation
                self._speeds[k] = 0.0
                if self._still_for[k] >= SETTLES_IN:  # or else a move of ours may be on its way
                    self._reported[k] = self._poses[k]
        self._seen = props

    def wake(self, joints: Floats, dt: float) -> Ints:
        """The numbers of the props to simulate now. One that has left the ground starts over."""
        speeds = np.abs(self._speeds)
        pace = np.maximum(speeds[:, :3].max(axis=1), self.radii * speeds[:, 3:].max(axis=1))
        self._speeds *= (FASTEST / np.maximum(pace, FASTEST))[:, None]
        self._still_for = np.where(pace > STILL, 0.0, self._still_for + dt)
        if self._bounds is not None and (moving := np.flatnonzero(pace > STILL)).size:
            x, y, _ = (self.positions[moving] + self._origin).T
            lost = moving[~shapely.intersects_xy(self._bounds, x, y)]
            self._poses[lost] = self._homes[lost]
            self._speeds[lost] = 0.0
        near = np.linalg.norm(self.positions[:, None] - joints, axis=2).min(axis=1)
        awake = (self._still_for < SETTLES_IN) | (near < WAKES_WITHIN + self.radii)
        if awake.any():  # and so are those that these might lie on, or strike
            gaps = np.linalg.norm(self.positions[:, None] - self.positions, axis=2) - self.radii
            touching = gaps - self.radii[:, None] < 0.05 + pace * dt
            while (more := touching[:, awake].any(axis=1)).sum() > awake.sum():
                awake = more
        if (awake != self._awake).any():
            self._set_awake(awake)
        return np.flatnonzero(awake)

    def moves(self) -> list[MoveProp]:
        change = np.abs(self._poses - self._reported)
        moved = np.maximum(change[:, :3].max(axis=1), 2 * self.radii * change[:, 3:].max(axis=1))
        moves = []
        for k in np.flatnonzero(moved > NOTICED).tolist():
            self._reported[k] = self._poses[k]
            position = tuple((self.positions[k] + self._origin).tolist())
            self._sent[k].append(position)
            moves.append(MoveProp(k, position, tuple(self._poses[k, 3:].tolist())))
        return moves

    def _set_awake(self, awake: Bools) -> None:
        self._awake = awake
        own_floors = OWN_FLOOR << np.arange(1, len(awake) + 1)
        self._speeds[~awake] = 0.0
        self._vertical_forces[:] = -self._weights * awake
        for contypes, conaffinities in zip(self._contypes, self._conaffinities, strict=True):
            contypes[:] = PROP * awake
            conaffinities[:] = (STOPS_PROPS | own_floors) * awake
