"""Generated run-ups and returns, which put a stroke inside a whole take from rest to rest."""

import numpy as np
from scipy.ndimage import gaussian_filter1d


def reach(start, end, samples, bulge):
    """An aimed movement of least jerk (Flash and Hogan 1985), bowed out by `bulge`."""
    t = np.linspace(0, 1, samples, endpoint=False)[:, None]
    done = 10 * t**3 - 15 * t**4 + 6 * t**5
    return start + done * (end - start) + np.sin(np.pi * done) * bulge


def whole_take(stroke, rng, rate=90, run_up=True, back=True):
    """The hand hangs or is held at the waist, and may pause at each join or run through it."""
    drop = rng.uniform(0.2, 0.65)
    middle = (stroke.min(axis=0) + stroke.max(axis=0)) / 2
    rest = np.array([middle[0] + rng.uniform(-0.1, 0.25), stroke[:, 1].min() - drop, middle[2]])
    rest[2] = stroke[:, 2].max() + rng.uniform(0.0, 0.3)

    def from_rest(end):
        start = rest + rng.normal(0, 0.03, 3)
        bulge = drop * rng.uniform((-0.05, 0, -0.25), (0.25, 0, 0))
        rising = reach(start, end, round(rate * rng.uniform(0.4, 0.9)), bulge)
        waits = (rate * rng.uniform(0, 0.3, 2)).astype(int)
        if rng.random() < 0.5:
            rising, waits[1] = rising[: -len(rising) // 8], 0
        return np.vstack([np.tile(start, (waits[0], 1)), rising, np.tile(end, (waits[1], 1))])

    parts = [from_rest(stroke[0])] * run_up + [stroke] + [from_rest(stroke[-1])[::-1]] * back
    take = gaussian_filter1d(np.vstack(parts), 0.025 * rate, axis=0, mode="nearest")
    return take + rng.normal(0, 0.0003, take.shape)
