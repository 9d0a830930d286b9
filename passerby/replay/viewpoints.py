"""The cameras that are nobody's eyes: one that flies, and one that looks straight down."""

import math
from dataclasses import replace

import numpy as np

from passerby.runner.locomotion import MAX_PITCH
from passerby.ui.camera import FAR, Camera
from passerby_base.arrays import Floats
from worlds import Pose, World
from worlds.model.sight import Sight

BEHIND, ASIDE, ABOVE = 2.8, 1.7, 0.9
"""Metres from a followed head."""
LOOKS_AHEAD = 1.6
SWING_SECONDS = 0.9
FLYING_SPEED = 4.0
LOWEST, HIGHEST = 0.2, 150.0
FURTHEST = 200.0
TOP_DEGREES = 40.0
NEAREST_SPAN, FOLLOWING_SPAN = 5.0, 24.0
"""Metres of ground from the bottom of the picture to the top."""
HEADROOM = 2.8
"""Metres above the ground that the top view keeps in a room. What is higher is cut away."""


class FreeCamera:
    """A camera that follows a user, over their shoulder, until it is flown."""

    def __init__(self, world: World, sight: Sight) -> None:
        self._ground = world.ground
        self._sight = sight
        self.pose = Pose((0.0, 0.0, 0.0))
        self.following = True
        self._heading = 0.0
        self._share = 1.0

    def follow(self, head: Pose, seconds: float) -> None:
        """Swing round, late so that no glance shakes the view. Infinite `seconds` are a cut."""
        if not self.following:
            return
        ease = 1 - math.exp(-seconds / SWING_SECONDS)
        self._heading += ease * math.remainder(head.heading - self._heading, math.tau)
        eyes = head.position
        axes = Pose.facing(eyes, self._heading).axes
        offset = np.array([-BEHIND, -ASIDE, ABOVE]) @ axes
        shares = np.linspace(1, 0, 21)
        free = (part for part in shares if self._sight.can_see(eyes, eyes + (part + 0.1) * offset))
        room = float(next(free, shares[-1]))
        self._share = min(room, self._share + ease * (room - self._share))
        place = eyes + self._share * offset
        if self._ground.terrain.roof != "none":
            place[2] = min(place[2], max(self._ground.terrain.wall_height - 0.2, eyes[2]))
        self.pose = Pose.looking(place, eyes + LOOKS_AHEAD * axes[0] - (0, 0, 0.55))

    def turn(self, left: float, up: float) -> None:
        pitch = np.clip(math.asin(self.pose.forward[2]) + up, -MAX_PITCH, MAX_PITCH)
        self.pose = Pose.facing(self.pose.position, self.pose.heading + left, float(pitch))
        self.following = False

    def fly(self, ahead: float, left: float, up: float) -> None:
        """Fly for those seconds. The higher it is the faster it goes, and no wall stops it."""
        place = self.pose.position
        forward, leftward, _ = self.pose.axes
        pace = FLYING_SPEED * max(1.0, (place[2] - self._ground.height(place)) / 6)
        place = place + pace * (ahead * forward + left * leftward + (0, 0, up))
        low, high = np.reshape(self._ground.terrain.area.bounds, (2, 2))
        spot = place[:2].clip(low - FURTHEST, high + FURTHEST)
        floor = self._ground.height(spot)
        height = min(max(place[2], floor + LOWEST), floor + HIGHEST)
        self.pose = Pose((*spot, height), self.pose.rotation)
        self.following = False


class TopView:
    """A camera that looks down, with north up. It keeps a user in view until it is panned."""

    def __init__(self, world: World) -> None:
        ground = self._ground = world.ground
        self._low, self._high = np.reshape(ground.terrain.area.bounds, (2, 2))
        self.centre: Floats = (self._low + self._high) / 2
        self.following = True
        self.wanted_span = FOLLOWING_SPAN
        self._top = float(ground.heights(world.mesh.triangles).max())
        self._cut = math.inf if ground.terrain.scene is None else HEADROOM
        if ground.terrain.roof != "none":  # under its beams and lamps
            ceiling = ground.terrain.wall_height
            self._cut = max(ceiling - 1.1, min(ceiling - 0.1, HEADROOM))

    def span(self, size: tuple[int, int]) -> float:
        return min(self.wanted_span, max(self._whole(size), NEAREST_SPAN))

    def follow(self, head: Pose, size: tuple[int, int]) -> None:
        """Centre on a head, but show no more than need be of what is beyond the walls."""
        if self.following:
            half = 0.42 * self.span(size) * np.array([size[0] / size[1], 0.9])
            middle = (self._low + self._high) / 2
            play = np.maximum((self._high - self._low) / 2 - half, 0.0)
            self.centre = head.position[:2].clip(middle - play, middle + play)

    def pan(self, right: float, up: float, size: tuple[int, int]) -> None:
        """Move by that many heights of the picture."""
        moved = self.centre + self.span(size) * np.array([right, up])
        self.centre = moved.clip(self._low, self._high)
        self.following = False

    def zoom(self, factor: float, size: tuple[int, int], about: tuple[float, float]) -> None:
        """Zoom `about` a point: heights of the picture right of its middle, and above."""
        before = self.span(size)
        self.wanted_span = max(before / factor, NEAREST_SPAN)
        if not self.following:
            share = before / self.span(size) - 1
            self.pan(share * about[0], share * about[1], size)

    def show_all(self) -> None:
        self.centre = (self._low + self._high) / 2
        self.wanted_span = math.inf
        self.following = True

    def camera(self, size: tuple[int, int]) -> tuple[Camera, float]:
        """The camera, and its height above the ground."""
        span = self.span(size)
        floor = self._ground.height(self.centre)
        height = min(span / 2 / math.tan(math.radians(TOP_DEGREES) / 2), 0.8 * FAR)
        height = max(height, self._top - floor + 2 * HEADROOM)
        pose = Pose.facing((*self.centre, floor + height), math.pi / 2, -math.pi / 2)
        camera = Camera.for_screen(pose, size, 2 * math.degrees(math.atan(span / 2 / height)))
        # Out of doors the cut comes down with the camera, and so takes off the trees' crowns.
        above = floor + height - self._top
        return replace(camera, near=above - min(self._cut, above / 2)), height

    def _whole(self, size: tuple[int, int]) -> float:
        """The span of it all, with room for the walls, which lean outward, and the timeline."""
        width, depth = self._high - self._low
        return 1.35 * max(depth, width * size[1] / size[0]) + 1.0
