"""How a body changes with its years."""

import numpy as np

from passerby_base.arrays import Bools, Floats

YOUNGEST, OLDEST = 3, 110
"""Years. Anyone younger would not walk about."""
GROWN_UP = 16
"""Years from which nobody counts as a child."""
BEARDLESS_UNDER = 18
AGE_SPAN = (20.0, 80.0)
"""The years at which a look's `age` is 0 and 1."""
_YEARS = (3, 5, 7, 10, 12, 14, 16, 18)
_GIRLS = (0.57, 0.65, 0.73, 0.83, 0.91, 0.97, 0.99, 1.0)
_BOYS = (0.54, 0.615, 0.685, 0.78, 0.84, 0.92, 0.975, 1.0)
"""Shares of the adult height. They are round figures: 0.95 m at 3, 1.2 at 7 and 1.5 at 12."""
_ADULT_HEIGHT = 1.72


def age_of(years: Floats) -> Floats:
    return np.interp(years, AGE_SPAN, (0.0, 1.0))


def youth_of(years: Floats) -> Floats:
    """A look's `youth`. It is one half, where a voice breaks, at 13."""
    return np.interp(years, (10, GROWN_UP), (1.0, 0.0))


def grown_share(years: Floats, feminine: Bools) -> Floats:
    """The share of their adult height that each has reached."""
    return np.where(feminine, np.interp(years, _YEARS, _GIRLS), np.interp(years, _YEARS, _BOYS))


def years_at_height(height: float) -> float:
    """The age at which a child is commonly so many metres tall."""
    return float(np.interp(height / _ADULT_HEIGHT, np.mean([_GIRLS, _BOYS], axis=0), _YEARS))
