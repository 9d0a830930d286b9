"""Cosine and sine for loops over a whole crowd, where calls to the C library cost too much."""

from passerby_base.jit import njit
from passerby_base.rotations import wrap_angle


@njit(cache=True, inline="always")
def cos_sin(angle: float) -> tuple[float, float]:
    """The cosine and the sine, to within 1e-8, by Taylor series for a quarter of the angle."""
    x = 0.25 * wrap_angle(angle)
    xx = x * x
    sin = x * (1 + xx * (-1 / 6 + xx * (1 / 120 + xx * (-1 / 5040 + xx * (1 / 362_880)))))
    cos = 1 + xx * (-1 / 2 + xx * (1 / 24 + xx * (-1 / 720 + xx * (1 / 40_320 - xx / 3_628_800))))
    cos, sin = cos * cos - sin * sin, 2 * sin * cos
    return cos * cos - sin * sin, 2 * sin * cos
