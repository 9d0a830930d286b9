"""Where the sun stands at an hour of a summer's day, and the colours of the light."""

import math
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from passerby_base.arrays import Floats
from passerby_base.easing import ramp

Colour: TypeAlias = tuple[float, float, float]

LATITUDE, DECLINATION = math.radians(51), math.radians(17.5)
"""With +y as north, the sun then rises at about 4:30 and sets at 19:30."""
LOWEST = math.radians(13)
"""Light comes from no lower, or every shadow would cross the whole world."""
MOON, CEILING = np.array([0.45, -0.55, 0.7]), np.array([-0.42, -0.17, 0.89])


class Palette(NamedTuple):
    """The colours of one hour, in linear light. Shaders know each by its name in capitals."""

    sunlight: Colour
    """Or the moon's."""
    skylight: Colour
    groundlight: Colour
    haze: Colour
    zenith: Colour
    afterglow: Colour
    """Added to the sky on the sun's side."""
    cloud: Colour
    cloud_shade: Colour


PALETTES = {
    -10: Palette(
        (0.1, 0.14, 0.25), (0.07, 0.095, 0.18), (0.06, 0.06, 0.085), (0.028, 0.042, 0.095),
        (0.004, 0.009, 0.034), (0.0, 0.0, 0.0), (0.05, 0.065, 0.11), (0.016, 0.024, 0.052),
    ),
    -3: Palette(
        (0.0, 0.0, 0.0), (0.2, 0.22, 0.38), (0.15, 0.13, 0.16), (0.3, 0.23, 0.34),
        (0.035, 0.065, 0.24), (0.5, 0.15, 0.02), (0.5, 0.24, 0.27), (0.14, 0.12, 0.25),
    ),
    4: Palette(
        (1.3, 0.62, 0.27), (0.3, 0.3, 0.46), (0.27, 0.2, 0.18), (0.76, 0.48, 0.42),
        (0.1, 0.17, 0.46), (0.7, 0.28, 0.0), (1.0, 0.56, 0.36), (0.42, 0.29, 0.43),
    ),
    14: Palette(
        (1.35, 1.0, 0.6), (0.41, 0.46, 0.6), (0.37, 0.3, 0.22), (0.78, 0.75, 0.73),
        (0.16, 0.33, 0.7), (0.45, 0.26, 0.05), (1.05, 0.92, 0.76), (0.66, 0.63, 0.72),
    ),
    40: Palette(
        (1.1, 0.98, 0.81), (0.42, 0.5, 0.64), (0.36, 0.32, 0.24), (0.68, 0.78, 0.87),
        (0.14, 0.35, 0.78), (0.12, 0.1, 0.05), (1.1, 1.08, 1.04), (0.66, 0.73, 0.86),
    ),
}  # fmt: skip
"""By the sun's elevation, in degrees."""
MORNING = np.array([0.88, 1.06, 1.2])
"""Tints a low sun in the east, since a dawn is paler than a dusk."""
BOUNCE = 0.11
HALL = {"skylight": (0.66, 0.62, 0.58), "groundlight": (0.58, 0.5, 0.4)}
"""Indoors, lamps keep the light the same at every hour."""
ROOM = {
    "sunlight": (0.5, 0.46, 0.4),
    "skylight": (0.63, 0.64, 0.68),
    "groundlight": (0.76, 0.74, 0.71),
}


class Daylight(NamedTuple):
    """The light of one world, which does not change while it runs."""

    sun: Floats
    """The direction toward whatever casts the shadows."""
    palette: Palette
    lamps: float
    """From 0 when they are out to 1."""
    stars: float

    def constants(self) -> tuple[str, ...]:
        """The definitions that light.glsl needs."""
        colours = (
            f"{name.upper()} vec3({red:.4f}, {green:.4f}, {blue:.4f})"
            for name, (red, green, blue) in self.palette._asdict().items()
        )
        return (*colours, f"LAMPS {self.lamps:.3f}", f"STARS {self.stars:.3f}")


def daylight(hour: float, roof: str = "none", wall: str = "plaster") -> Daylight:
    hour_angle = math.radians(15 * (hour - 12))
    equator, pole = math.cos(DECLINATION) * math.cos(hour_angle), math.sin(DECLINATION)
    east = -math.cos(DECLINATION) * math.sin(hour_angle)
    north = pole * math.cos(LATITUDE) - equator * math.sin(LATITUDE)
    elevation = math.degrees(math.asin(pole * math.sin(LATITUDE) + equator * math.cos(LATITUDE)))
    keys = np.array(list(PALETTES.values()))
    colours = np.apply_along_axis(partial(np.interp, elevation, list(PALETTES)), 0, keys)
    if hour < 12:
        colours *= MORNING ** (ramp(elevation, -10, -3) * ramp(elevation, 25, 6))
    if wall in ("houses", "brick"):  # sunlit fronts warm the shade
        colours[1:3] += BOUNCE * colours[0]
        colours[0] *= 1 - BOUNCE
    palette = Palette(*map(tuple, colours.tolist()))
    up = math.hypot(east, north) * math.tan(max(math.radians(elevation), LOWEST))
    sun = np.array([east, north, up]) if elevation > -3 else MOON
    if roof == "glass":
        palette = palette._replace(sunlight=tuple((0.75 * colours[0]).tolist()), **HALL)
    if roof == "ceiling":
        sun, palette = CEILING, palette._replace(**ROOM)
    lamps, stars = ramp(elevation, 11, 3), ramp(elevation, -3, -10)
    return Daylight(sun / np.linalg.norm(sun), palette, lamps, stars)
