"""The grid that tracked joints are put on before they enter a simulation."""

import numpy as np

from passerby_base.arrays import Floats

PER_METRE = 4096
"""A power of two, so that most of each number's bits are 0. A recording keeps its input to the last
bit, and so stores a joint in a fraction of the bytes. No tracker is true to a quarter of a mm."""


def on_grid(joints: Floats) -> Floats:
    return np.rint(joints * PER_METRE) / PER_METRE
