"""The upright capsules that stand for the NPCs nearest a user, as they stand, sit or lean."""

import math

import numpy as np

from npc.body.items import WHEELCHAIR
from npc.body.pose import LEANING, SCALE, SITTING, placement_of
from npc.body.skeleton import EYE_HEIGHT, HEAD_CENTRE
from passerby.avatar.physics.colliders import CAPSULE, COLUMNS
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import njit
from worlds import Snapshot

MOST_NPCS = 4
STANDING = np.array(
    [
        (0, 0.05, 0.72, 0.13, 0.52),
        (0, -0.05, 0.72, 0.13, 0.52),
        (*HEAD_CENTRE - (0, 0, 0.02), 0.11, 0.03),
    ]
)
"""An NPC who faces +x: two capsules side by side, and a head. Each has its centre, its radius, and
half the length of its axis."""
SHOULDERS_BELOW_EYES = 0.19
"""Metres, to the top of the capsules of the trunk."""
LEGS_RADIUS, KNEES_AHEAD = 0.16, 0.29
"""Metres: of the one capsule for both legs of someone supported, and how far before a sitter's hips
it stands."""


def npc_colliders(snapshot: Snapshot, chest: Floats, origin: Floats, reach: float) -> Floats:
    """The colliders of the few NPCs who are nearest to the chest, measured from `origin`."""
    near = _nearest(snapshot.positions, chest + origin, reach + 0.5)
    postures = snapshot.postures
    bodies = postures.support[near], postures.held[near], postures.manners[near]
    return _colliders(snapshot.positions[near] - origin, snapshot.headings[near], *bodies)


@njit(cache=True)
def _nearest(positions: Floats, point: Floats, within: float) -> Ints:
    gaps = (positions[:, 0] - point[0]) ** 2 + (positions[:, 1] - point[1]) ** 2
    near = np.flatnonzero(gaps < within**2)
    return near[np.argsort(gaps[near])[:MOST_NPCS]]


@njit(cache=True)
def _colliders(
    positions: Floats, headings: Floats, support: Floats, held: Ints, manners: Floats
) -> Floats:
    rows = np.zeros((len(positions) * len(STANDING), COLUMNS))
    for npc in range(len(positions)):
        cos, sin = math.cos(headings[npc]), math.sin(headings[npc])
        for k, (x, y, z, radius, half) in enumerate(_shape(support[npc], held[npc], manners[npc])):
            row = rows[npc * len(STANDING) + k]
            row[0], row[4], row[5], row[6] = CAPSULE, radius, radius, half
            row[1] = positions[npc, 0] + cos * x - sin * y
            row[2] = positions[npc, 1] + sin * x + cos * y
            row[3] = positions[npc, 2] + z
    return rows


@njit(cache=True)
def _shape(support: Floats, held: int, manners: Floats) -> Floats:
    """Like STANDING, in metres. Someone who is supported has a trunk, legs and a head."""
    scale = manners[SCALE]
    shape = scale * STANDING
    if not (support[SITTING] > 0 or support[LEANING] > 0 or held == WHEELCHAIR):
        return shape
    place = placement_of(support, held, manners)
    hips = place.hips_ahead - place.eyes_ahead
    radius = LEGS_RADIUS * scale
    shoulders = place.eyes_height - SHOULDERS_BELOW_EYES * scale
    _upright(shape[0], 0.4 * hips, place.hips_height - 0.08 * scale, shoulders, radius)
    knees = hips + KNEES_AHEAD * scale * place.slouch
    _upright(shape[1], knees, 0.0, place.hips_height + 0.06 * scale, radius)
    shape[2, 2] += place.eyes_height - EYE_HEIGHT * scale
    return shape


@njit(cache=True)
def _upright(capsule: Floats, ahead: float, bottom: float, top: float, radius: float) -> None:
    capsule[0], capsule[1], capsule[2] = ahead, 0.0, (bottom + top) / 2
    capsule[3], capsule[4] = radius, max((top - bottom) / 2 - radius, 0.01)
