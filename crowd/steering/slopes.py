"""How much stairs and ramps slow an agent.

The speeds on stairs are those of Weidmann (1993), "Transporttechnik der Fussgänger", ETH Zürich,
which we have at second hand: 0.61 m/s up and 0.69 down, in plan, against 1.34 on the level. The
rest of the curve is our choice.
"""

from typing import TYPE_CHECKING

import numpy as np

from passerby_base.arrays import Floats, Records

if TYPE_CHECKING:
    from crowd.navmesh.height_field import HeightField

UP_STAIRS = 0.61 / 1.34
DOWN_STAIRS = 0.69 / 1.34
GRADIENTS, SHARES = np.transpose(
    [
        (-1.2, 0.3),
        (-0.65, DOWN_STAIRS),
        (-0.5, DOWN_STAIRS),
        (-0.2, 0.9),
        (-0.1, 1.0),
        (0.03, 1.0),
        (0.1, 0.92),
        (0.2, 0.75),
        (0.5, UP_STAIRS),
        (0.65, UP_STAIRS),
        (1.2, 0.25),
    ]
)
"""Metres risen in a metre walked, and the share of the level speed that is left there. Usual
stairs have gradients from 0.5 to 0.65."""
STRIDE = 0.6
"""Metres over which a gradient is measured: two treads."""
SAMPLE_OFFSETS = STRIDE * np.array([-1.0, 0.0, 1.0, 2.0])


def set_slope_paces(agents: Records, height_field: "HeightField", origin: Floats) -> None:
    """Set the share of its level speed that the ground ahead leaves each agent.

    The gradient is the median of three strides', so one kerb among them counts for nothing.
    """
    positions = np.column_stack([agents["x"], agents["y"]]) + origin
    directions = np.column_stack([agents["dir_x"], agents["dir_y"]])
    points = positions[:, None] + SAMPLE_OFFSETS[:, None] * directions[:, None]
    heights = height_field.heights(points.reshape(-1, 2)).reshape(-1, len(SAMPLE_OFFSETS))
    gradients = np.sort(np.diff(heights), axis=1)[:, 1] / STRIDE
    agents["slope_pace"] = np.interp(gradients, GRADIENTS, SHARES)
