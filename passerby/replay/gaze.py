"""Where a recorded gaze comes to rest. It is for drawing: attention is judged by a wider cone."""

import numpy as np

from passerby_base.arrays import Floats
from worlds import InputFrame, Snapshot
from worlds.model.ground import Ground
from worlds.model.sight import Sight

REACH = 20.0
"""Metres after which a gaze that meets nothing is no longer followed."""
BODY_RADIUS = 0.22
ABOVE_EYES = 0.14
SAMPLES = np.linspace(0.0, 1.0, 201)


def gaze_of(frame: InputFrame) -> tuple[Floats, Floats]:
    """The gaze's origin and direction. Tracked eyes are used if there were any."""
    return frame.head.position, (frame.gaze or frame.head).forward


def landing(
    frame: InputFrame, snapshot: Snapshot, ground: Ground, sight: Sight
) -> tuple[Floats, bool]:
    """The end of the gaze, and whether it met a person, a wall, the ground or a ceiling."""
    eyes, direction = gaze_of(frame)
    reach = min(REACH, _distance_to_npcs(eyes, direction, snapshot))
    points = eyes + np.outer(reach * SAMPLES, direction)
    outside = points[:, 2] < ground.heights(points)
    if ground.terrain.roof == "ceiling":
        outside |= points[:, 2] > ground.terrain.wall_height
    if outside.any():
        reach *= SAMPLES[max(int(outside.argmax()) - 1, 0)]
    sight.follow(snapshot.obstacles)
    if not sight.can_see(eyes, eyes + reach * direction):
        seen, hidden = 0.0, reach
        for _ in range(10):
            middle = (seen + hidden) / 2
            clear = sight.can_see(eyes, eyes + middle * direction)
            seen, hidden = (middle, hidden) if clear else (seen, middle)
        reach = seen
    return eyes + reach * direction, bool(reach < REACH)


def _distance_to_npcs(eyes: Floats, direction: Floats, snapshot: Snapshot) -> float:
    """Metres to the first NPC on a ray, each taken for an upright cylinder."""
    offsets = snapshot.positions - eyes
    level = max(float(np.hypot(*direction[:2])), 1e-6)
    along = offsets[:, :2] @ direction[:2] / level
    inside = BODY_RADIUS**2 - ((offsets[:, :2] ** 2).sum(axis=1) - along**2)
    distances = (along - np.sqrt(np.maximum(inside, 0.0))) / level
    heights = distances * direction[2] - offsets[:, 2]
    met = (inside > 0) & (distances > 0) & (heights > 0)
    return float(distances[met & (heights < snapshot.eye_heights + ABOVE_EYES)].min(initial=np.inf))
