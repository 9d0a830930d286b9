"""How the crowd's hot loops are compiled."""

from numba import njit

compiled = njit(cache=True, error_model="numpy")
kernel = njit(cache=True, error_model="numpy", _nrt=False)
"""For code that allocates nothing. Without this, numba counts references to every array on every
call, which costs more than the geometry does."""
