"""The quick ways to rule people out of a gaze must never rule out someone whom it falls on."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from npc.perception.gaze_target import in_cone, miss_angle
from worlds import Pose


@given(
    st.integers(0, 2**32),
    st.floats(-np.pi, np.pi),
    st.floats(-np.pi / 2, np.pi / 2),
    st.floats(0.5, 180),
    st.floats(0.0, 1.0),
)
def test_a_cone_holds_all_whom_the_exact_angle_puts_in_it(seed, heading, pitch, cone, radius):
    rng, eyes = np.random.default_rng(seed), np.array([0.0, 0.0, 1.6])
    feet = rng.normal(0, (1, 1, 0.1), (400, 3)) * rng.choice([0.2, 2, 15], (400, 1))
    heights, gaze = rng.uniform(1.0, 1.9, 400), Pose.facing(eyes, heading, pitch).forward
    exact = [
        row
        for row, at in enumerate(feet)
        if np.hypot(*at[:2]) <= 20 and miss_angle(at, heights[row], eyes, gaze, radius)[0] <= cone
    ]
    assert sorted(in_cone(feet, heights, eyes, gaze, radius, cone, 20.0, -1, 0.0)) == exact
