"""The sun's shadow maps: a wide one of what never moves, drawn once, and a near one of the rest."""

from itertools import product

import moderngl
import numpy as np

from passerby.render.gl.programs import TEXTURE_UNITS
from passerby.ui.camera import View
from passerby_base.arrays import Floats
from worlds.model.terrain import Terrain

DEPTH = 80.0
FIXED_REACH, FIXED_STRIDE = 65.0, 20.0
"""Metres that the wide map spans each way at most, and that it moves by in a larger world."""


class _ShadowMap:
    def __init__(self, gl: moderngl.Context, name: str, size: int, sun: Floats) -> None:
        self._unit = TEXTURE_UNITS[name]
        self._size = size
        self._map = gl.depth_texture((size, size))
        self._map.compare_func = "<="
        self._map.repeat_x = self._map.repeat_y = False
        self._target = gl.framebuffer(depth_attachment=self._map)
        across = np.cross((0.0, 0.0, 1.0), sun)
        across /= np.linalg.norm(across)
        self._axes = np.array([across, np.cross(sun, across), -sun])
        self.volumes = np.zeros((1, 4, 4))
        """What the map covers, in the form that `culling.within` takes."""
        self.volumes[0, :, :3] = np.vstack([self._axes[:2], -self._axes[:2]])
        self.matrix = np.eye(4)
        """From offsets from the world's origin to the map."""

    def begin(self) -> None:
        self._target.use()
        self._target.clear()

    def bind(self) -> None:
        self._map.use(self._unit)


class Shadows(_ShadowMap):
    """The map for people and whatever else moves. It follows the camera."""

    def __init__(self, gl: moderngl.Context, size: int, reach: float, sun: Floats) -> None:
        super().__init__(gl, "shadow_map", size, sun)
        self._reach = reach
        self.texel = 2 * reach / size
        self.matrix[:3, :3] = self._axes / [[reach], [reach], [DEPTH]]

    def follow(self, view: View, origin: Floats, altitude: float) -> Floats:
        """Aim the map ahead of the camera, and return its matrix."""
        reach, texel = self._reach, self.texel
        x, y, z = view.pose.position.tolist()
        east, north, _ = view.pose.forward.tolist()
        ahead = x + 0.6 * reach * east, y + 0.6 * reach * north, z - altitude - 1.6
        offsets = (self._axes @ (ahead - origin)).tolist()
        # Moving by whole texels keeps the shadows' edges from crawling.
        across, up, away = (round(offset / texel) * texel for offset in offsets)
        self.matrix[:3, 3] = -across / reach, -up / reach, -away / DEPTH
        u, v, _ = (self._axes @ origin).tolist()
        u, v = u + across, v + up
        self.volumes[0, :, 3] = reach - u, reach - v, reach + u, reach + v
        return self.matrix


class FixedShadows(_ShadowMap):
    """The map for scenery. It covers the whole terrain, or what is near the camera."""

    def __init__(self, gl: moderngl.Context, size: int, sun: Floats, terrain: Terrain) -> None:
        super().__init__(gl, "fixed_shadow_map", size, sun)
        low, high = _bounds(terrain)
        self._middle, self._half = (low + high) / 2, (high - low) / 2
        self._slack = np.maximum(self._half[:2] - FIXED_REACH, 0.0)
        self._half[:2] -= self._slack
        self._can_move = bool(self._slack.any())
        self._centre = np.full(3, np.inf)
        self.texel = 0.0

    def moves_for(self, view: View, origin: Floats) -> bool:
        """Aim it afresh if the camera has gone far, and return whether it has to be drawn."""
        if self.texel and not self._can_move:
            return False
        shift = np.clip((view.pose.position - self._middle)[:2], -self._slack, self._slack)
        centre = self._middle + np.append(shift, 0.0)
        if np.abs(centre - self._centre).max() < FIXED_STRIDE:
            return False
        self._centre = centre
        corners = np.array(list(product((-1, 1), repeat=3))) * self._half
        half = (corners @ self._axes.T).max(axis=0) + (0, 0, DEPTH)
        self.texel = 2 * half[:2].max() / self._size
        self.matrix[:3, :3] = self._axes / half[:, None]
        self.matrix[:3, 3] = self._axes @ (origin - centre) / half
        self.volumes[0, :, 3] = np.tile(half[:2], 2) - self.volumes[0, :, :3] @ centre
        return True


def _bounds(terrain: Terrain) -> tuple[Floats, Floats]:
    """The corners of a box round everything that a shadow might be seen on."""
    low, high = np.reshape(terrain.area.bounds, (2, 2))
    heights = np.zeros(1) if terrain.scene is None else terrain.scene[..., 2]
    top = heights.max() + terrain.wall_height + 8
    margin = 5 if terrain.wall_height > 2 else 14
    return np.append(low - margin, heights.min() - 1), np.append(high + margin, top)
