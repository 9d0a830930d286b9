"""Where a picture is taken from."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from npc.arrays import Bools, Floats
from worlds import Pose

NEAR, FAR = 0.06, 1500.0
FIELD_OF_VIEW = 55.0
"""Degrees from the bottom of a screen to the top."""


@dataclass(frozen=True)
class Camera:
    pose: Pose
    tangents: tuple[float, float, float, float]
    """The left, right, bottom and top of the view, one metre ahead. It may be lopsided."""

    @classmethod
    def for_screen(cls, pose: Pose, size: tuple[int, int], degrees: float = FIELD_OF_VIEW) -> Self:
        top = math.tan(math.radians(degrees) / 2)
        right = top * size[0] / size[1]
        return cls(pose, (-right, right, -top, top))

    @property
    def eyes(self) -> tuple["Camera"]:
        return (self,)

    def clip_from(self, origin: Floats) -> Floats:
        """The matrix from offsets from an origin to GL's clip space."""
        left, right, bottom, top = self.tangents
        width, height = right - left, top - bottom
        projection = np.array(
            [
                [2 / width, 0, (right + left) / width, 0],
                [0, 2 / height, (top + bottom) / height, 0],
                [0, 0, (NEAR + FAR) / (NEAR - FAR), 2 * NEAR * FAR / (NEAR - FAR)],
                [0, 0, -1, 0],
            ]
        )
        view = np.eye(4)
        view[:3, :3], view[:3, 3] = self._axes, self._axes @ (origin - self.pose.position)
        return projection @ view

    def sees(self, centres: Floats, radii: Floats | float) -> Bools:
        """Which spheres reach into the view."""
        return (self._inward @ (centres - self.pose.position).T).min(axis=0) > -radii

    def on_screen(self, point: Floats, size: tuple[int, int]) -> tuple[float, float] | None:
        """Pixels from the top left, or None for a point behind the camera."""
        x, y, back = self._axes @ (point - self.pose.position)
        if back > -NEAR:
            return None
        left, right, bottom, top = self.tangents
        return (
            size[0] * (x / -back - left) / (right - left),
            size[1] * (top - y / -back) / (top - bottom),
        )

    @cached_property
    def _axes(self) -> Floats:
        """Right, up and back, as GL has them."""
        forward, left, up = self.pose.axes
        return np.array([-left, up, -forward])

    @cached_property
    def _inward(self) -> Floats:
        """The normals of the view's four sides."""
        left, right, bottom, top = self.tangents
        sides = (1, 0, left), (-1, 0, -right), (0, 1, bottom), (0, -1, -top)
        return np.array([[v / math.hypot(*side) for v in side] for side in sides]) @ self._axes


@dataclass(frozen=True)
class Stereo:
    pose: Pose
    """The head's."""
    eyes: tuple[Camera, Camera]
    """Left, then right. They may point different ways."""

    def sees(self, centres: Floats, radii: Floats | float) -> Bools:
        return self.eyes[0].sees(centres, radii) | self.eyes[1].sees(centres, radii)


View: TypeAlias = Camera | Stereo
