"""Where the user's room lies in the world. It moves only when the user asks it to."""

import math

import numpy as np

from passerby.devices.vr.poses import compose
from passerby.runner.locomotion import EYE_HEIGHT, eased_floor
from passerby_base.arrays import Floats
from passerby_base.easing import ramp
from worlds import Pose, Snapshot, World
from worlds.model.placement import USER_RADIUS
from worlds.model.sight import Sight

WALL_FADE = (0.2, 0.1)
"""Metres from a wall at which the view starts to fade, and is black: before an eye is through."""
NPC_FADE = (0.28, 0.18)
STRAY_FADE = (1.5, 2.0)
"""Metres beyond the walkable ground, over a low wall or a bench."""


class Playspace:
    """The room's pose in the world. `head` is always a pose in the playspace."""

    def __init__(self, world: World) -> None:
        self.ground = world.ground
        self.sight = Sight(world)
        self.floor = world.ground.height(world.start)
        """The height of the ground underfoot, eased on stairs."""
        self._raised = 0.0
        self.feet: Floats = np.array(world.start)
        """The (x, y) under the head, or as near to that as the walls allow."""
        self._forward = world.start_heading
        """The heading that recentring returns to."""
        self.pose = Pose.facing((*world.start, self.floor), world.start_heading)

    @property
    def ground_height(self) -> float:
        """The `floor`, without easing."""
        return self.ground.height((*self.feet, self.floor))

    def lift(self, raised: float) -> None:
        """Keep the room so many metres higher, for someone whose body is taller than they are."""
        if rise := raised - self._raised:
            self._raised = raised
            self.pose = Pose(self.pose.position + (0.0, 0.0, rise), self.pose.rotation)

    def to_world(self, pose: Pose) -> Pose:
        return compose(self.pose, pose)

    def points_to_world(self, points: Floats) -> Floats:
        return self.pose.position + points @ self.pose.axes

    def recentre(self, head: Pose) -> None:
        self.place_head(head, self.feet, self._forward)

    def set_height(self, head: Pose, *, seated: bool) -> None:
        """Set the room's height. Someone who sits is raised to meet people's eyes."""
        lift = self._raised + (EYE_HEIGHT - head.position[2] if seated else 0.0)
        self.pose = Pose((*self.pose.position[:2], self.floor + lift), self.pose.rotation)

    def place_head(self, head: Pose, spot: Floats, heading: float) -> None:
        """Lay the playspace so that the head is over a spot, and has a heading."""
        turned = Pose.facing((0.0, 0.0, 0.0), heading - head.heading)
        x, y = spot - (head.position @ turned.axes)[:2]
        self.pose = Pose((x, y, self.pose.position[2]), turned.rotation)
        self.feet = self.ground.slide(spot, spot, USER_RADIUS)
        self.climb(math.inf)

    def climb(self, dt: float) -> None:
        """Keep the room's floor to the ground under the user's feet."""
        if rise := eased_floor(self.floor, self.ground_height, dt) - self.floor:
            self.floor += rise
            self.pose = Pose(self.pose.position + (0.0, 0.0, rise), self.pose.rotation)

    def turn(self, head: Pose, left: float) -> None:
        """Turn the room about the head: about its own middle, it would swing the user sideways."""
        before = self.to_world(head)
        feet = self.feet
        self.place_head(head, before.position[:2], before.heading + left)
        self.feet = feet
        self._forward += left

    def walk(self, step: Floats) -> float:
        """Move the room by a step, as far as the walls allow. Returns how far that was."""
        moved = self.ground.slide(self.feet, self.feet + step, USER_RADIUS) - self.feet
        self.feet += moved
        if (length := math.hypot(*moved)) > math.hypot(*step):  # a wall may stop, but never push
            moved *= math.hypot(*step) / length
        self.pose = Pose(self.pose.position + np.append(moved, 0.0), self.pose.rotation)
        return math.hypot(*moved)

    def follow(self, eyes: Floats, snapshot: Snapshot) -> float:
        """Keep up with real steps, which no wall can stop. Returns how far to fade the view."""
        self.sight.follow(snapshot.obstacles)
        if snapshot.mesh is not self.ground.mesh:
            self.ground = snapshot.ground
            self.feet = self.ground.standing_spot(self.feet, USER_RADIUS)
        self.feet = self.ground.slide(self.feet, eyes, USER_RADIUS)
        fade = _fade_near_npcs(eyes, snapshot)
        if (strayed := math.dist(self.feet, eyes[:2])) < 1e-3:
            return fade
        if not self.sight.can_see(np.append(self.feet, eyes[2]), eyes):
            return 1.0
        if self.ground.contains(eyes):  # across a bench, say, and on the ground again
            self.feet = self.ground.nearest(eyes, USER_RADIUS)
        return max(fade, ramp(self.sight.clearance(eyes), *WALL_FADE), ramp(strayed, *STRAY_FADE))


def _fade_near_npcs(eyes: Floats, snapshot: Snapshot) -> float:
    if not len(snapshot.ids):
        return 0.0
    offsets = snapshot.positions - eyes
    row = np.hypot(offsets[:, 0], offsets[:, 1]).argmin()
    x, y, z = offsets[row]
    return ramp(math.hypot(x, y, min(z + snapshot.eye_heights[row], 0.0)), *NPC_FADE)
