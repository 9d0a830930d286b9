"""Keeps the model's few mocap bodies on whichever colliders and NPCs are nearest."""

import math

import numpy as np

from passerby.avatar.ik.geometry import UP
from passerby.avatar.physics.colliders import BOX, CAPSULE, COLUMNS, Colliders
from passerby.avatar.physics.limbs import Limbs
from passerby.avatar.physics.model import FIXED, NPC, POOL_SIZE
from passerby.avatar.physics.npc_colliders import npc_colliders
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import njit
from passerby_base.rotations import shortest_arc
from worlds import Snapshot, World

REACH, QUERY_MARGIN = 1.3, 1.0
"""Metres from the chest that a hand can get in a frame, and that the chest goes between queries."""
RAY_GROUPS = np.array([0, 1, 1, 0, 0, 0], np.uint8)
"""The groups of geoms that a ray meets: the pool's and the loose props."""


class ColliderPool:
    """A fixed number of geoms, since a compiled MuJoCo model cannot grow."""

    def __init__(self, limbs: Limbs, world: World, origin: Floats) -> None:
        self._limbs = limbs
        self._origin = origin
        self._ground = world.ground
        self._colliders = Colliders(world, origin)
        self._obstacles = world.obstacles
        self._queried_at = np.empty((0, 3))
        self._nearby = np.empty((0, COLUMNS))
        model, data = limbs.model, limbs.data
        first = int(np.argmax(model.geom_group == 1))
        geoms = model.geom_type, model.geom_size, model.geom_rbound, model.geom_contype
        slots = [array[first:] for array in (*geoms, model.geom_aabb)]
        body_contypes = model.body_contype[model.geom_bodyid[first] :]
        self._arrays = *slots, body_contypes, data.mocap_pos, data.mocap_quat
        self._hit = np.zeros(1, np.int32)

    def follow(self, points: Floats, reaches: Floats, snapshot: Snapshot | None) -> None:
        """Put the geoms on what is within reach of each point. The first is the chest."""
        obstacles = snapshot.obstacles if snapshot else self._obstacles
        if obstacles is not self._obstacles or _strayed(points, self._queried_at):
            self._obstacles = obstacles
            self._queried_at = points
            self._nearby = self._colliders.near(points, REACH + QUERY_MARGIN, obstacles)
        colliders = self._nearby
        if snapshot is not None:
            colliders = np.concatenate(
                [colliders, npc_colliders(snapshot, points[0], self._origin, REACH)]
            )
        _fill_slots(colliders, points, reaches, *self._arrays)

    def place_floor(self, number: int, point: Floats) -> None:
        """Lay a plane along the ground under a point. The hands' is 0, and a prop has its own."""
        if self._ground.is_flat:
            return
        steps = np.array([(0, 0, 0), (0.05, 0, 0), (0, 0.05, 0)])
        here, east, north = self._ground.onto(point + self._origin + steps) - self._origin
        rise = np.array([east[2] - here[2], north[2] - here[2]]) / 0.05
        x, y = -rise if np.abs(rise).max() < 1 else (0.0, 0.0)  # a stair is no slope
        self._limbs.data.mocap_pos[POOL_SIZE + number] = here
        self._limbs.data.mocap_quat[POOL_SIZE + number] = shortest_arc(UP, (x, y, 1.0))

    def clear_along(self, points: Floats) -> bool:
        """Whether a line through the points met no collider, NPC or prop at the last substep."""
        limbs = self._limbs
        for start, segment in zip(points[:-1], np.diff(points, axis=0), strict=True):
            span = max(math.hypot(*segment), 1e-9)
            ray = start, segment / span, RAY_GROUPS, True, -1, self._hit
            if 0 <= limbs.mujoco.mj_ray(limbs.model, limbs.data, *ray) <= span:
                return False
        return True


@njit(cache=True)
def _strayed(points: Floats, before: Floats) -> bool:
    if len(points) != len(before):
        return True
    return bool(((points - before) ** 2).sum(1).max() > QUERY_MARGIN**2)


@njit(cache=True)
def _fill_slots(
    colliders: Floats,
    points: Floats,
    reaches: Floats,
    shapes: Ints,
    sizes: Floats,
    bounds: Floats,
    contypes: Ints,
    extents: Floats,
    body_contypes: Ints,
    positions: Floats,
    rotations: Floats,
) -> None:
    """Give each slot one of the nearest colliders, and switch off those that are left over."""
    gaps = np.full(len(colliders), np.inf)
    for k, collider in enumerate(colliders):
        shape, centre_x, centre_y, centre_z, depth, width, height, heading = collider
        cos, sin = math.cos(heading), math.sin(heading)
        for n in range(len(points)):
            x, y, z = points[n, 0] - centre_x, points[n, 1] - centre_y, points[n, 2] - centre_z
            x, y = abs(cos * x + sin * y) - depth, abs(cos * y - sin * x) - width
            z = abs(z) - height - (depth if shape == CAPSULE else 0.0)
            gap = math.sqrt(max(x, 0.0) ** 2 + max(y, 0.0) ** 2 + max(z, 0.0) ** 2)
            gaps[k] = min(gaps[k], gap / reaches[n])
    order = np.argsort(gaps)
    for slot in range(POOL_SIZE):
        if slot >= len(order) or gaps[order[slot]] > 1.0:
            contypes[slot] = body_contypes[slot] = 0
            positions[slot, 2] = -1e5
            bounds[slot] = 1e-3
            sizes[slot, 0] = sizes[slot, 1] = sizes[slot, 2] = 1e-3
            continue
        shape, x, y, z, depth, width, height, heading = colliders[order[slot]]
        shapes[slot] = int(shape)
        positions[slot, 0], positions[slot, 1], positions[slot, 2] = x, y, z
        contypes[slot] = body_contypes[slot] = NPC if shape == CAPSULE else FIXED
        sizes[slot, 0], sizes[slot, 2] = depth, height
        sizes[slot, 1] = width if shape == BOX else height
        if shape == CAPSULE:
            height += depth
        extents[slot, 3], extents[slot, 4], extents[slot, 5] = depth, width, height
        bounds[slot] = math.hypot(math.hypot(depth, width), height)
        rotations[slot, 0], rotations[slot, 3] = math.cos(heading / 2), math.sin(heading / 2)
