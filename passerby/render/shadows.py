"""The sun's shadow map, which follows the camera."""

import moderngl
import numpy as np

from npc.arrays import Floats
from passerby.render.camera import View
from passerby.render.programs import TEXTURE_UNITS

SUN = np.array([-0.55, -0.42, 0.72]) / np.linalg.norm([-0.55, -0.42, 0.72])
"""The direction toward it: an afternoon sun in the south-west."""
DEPTH = 80.0


class Shadows:
    def __init__(self, gl: moderngl.Context, size: int, reach: float) -> None:
        self._reach = reach
        self._map = gl.depth_texture((size, size))
        self._map.compare_func = "<="
        self._map.repeat_x = self._map.repeat_y = False
        self._target = gl.framebuffer(depth_attachment=self._map)
        self.texel = 2 * self._reach / size
        across = np.cross((0.0, 0.0, 1.0), SUN)
        across /= np.linalg.norm(across)
        self._axes = np.array([across, np.cross(SUN, across), -SUN])
        self.volumes = np.zeros((1, 4, 4))
        """What the map covers, in the form that `culling.within` takes."""
        self.volumes[0, :, :3] = self._sides = np.vstack([self._axes[:2], -self._axes[:2]])
        self._scale, self._matrix = 1 / np.array([reach, reach, DEPTH]), np.eye(4)
        self._matrix[:3, :3] = self._axes * self._scale[:, None]

    def follow(self, view: View, origin: Floats) -> Floats:
        """Aim the map ahead of the camera, and return its matrix for offsets from the origin."""
        ahead = view.pose.position + 0.6 * self._reach * view.pose.forward * (1, 1, 0) - (0, 0, 1.6)
        # Moving by whole texels keeps the shadows' edges from crawling.
        seen = np.rint(self._axes @ (ahead - origin) / self.texel) * self.texel
        self.volumes[0, :, 3] = self._reach - self._sides @ (origin + seen @ self._axes)
        self._matrix[:3, 3] = -seen * self._scale
        return self._matrix

    def begin(self) -> None:
        self._target.use()
        self._target.clear()

    def bind(self) -> None:
        self._map.use(TEXTURE_UNITS["shadow_map"])
