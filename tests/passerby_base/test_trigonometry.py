"""The inline series, against the C library."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passerby_base.trigonometry import cos_sin


@given(st.floats(-50, 50))
def test_cosine_and_sine(angle):
    assert cos_sin(angle) == pytest.approx((math.cos(angle), math.sin(angle)), abs=1e-8)
