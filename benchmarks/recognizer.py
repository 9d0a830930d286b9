"""The time of one recognition: uv run --group peers benchmarks/recognizer.py

The peer is dollarpy. The gestures are generated: smooth shapes in the air, 16 takes of each, every
take stretched and bent at random. dollarpy is given their x and y.
"""

import time

import dollarpy
import numpy as np

from gestures import Gesture, Recognizer

TAKES, TESTS = 16, 200


def shapes(rng, count):
    """Each is a few harmonics along each axis, shallower in depth."""
    return rng.normal(size=(count, 5, 3)) * (1, 1, 0.3)


def perform(rng, shape):
    along = np.linspace(0, 1, rng.integers(60, 150)) ** rng.uniform(0.8, 1.25)
    waves = np.cos(np.outer(along, np.arange(1, 6)) * np.pi) / np.arange(1, 6) ** 0.5
    bent = shape + rng.normal(0, 0.15, shape.shape)
    return 0.1 * waves @ bent @ (np.eye(3) + rng.normal(0, 0.08, (3, 3)))


def ours(templates, **options):
    recognizer = Recognizer(**options)
    for name, stroke in templates:
        recognizer.add(name, Gesture([stroke]))
    return lambda stroke: recognizer.recognize(Gesture([stroke])).nearest


def peer(templates):
    def points(stroke):
        return [dollarpy.Point(x, y, 1) for x, y, _ in stroke.tolist()]

    recognizer = dollarpy.Recognizer([dollarpy.Template(n, points(s)) for n, s in templates])
    return lambda stroke: recognizer.recognize(points(stroke))[0]


def timed(recognize, tests):
    """Seconds each, and the share named rightly."""
    recognize(tests[0][1])
    began = time.perf_counter()
    right = [recognize(stroke) == name for name, stroke in tests]
    return (time.perf_counter() - began) / len(tests), np.mean(right)


def trial(size):
    rng = np.random.default_rng(size)
    kinds = shapes(rng, size // TAKES)
    templates = [(str(k), perform(rng, kind)) for k, kind in enumerate(kinds) for _ in range(TAKES)]
    tests = [(str(k), perform(rng, kinds[k])) for k in rng.integers(len(kinds), size=TESTS)]
    return templates, tests


if __name__ == "__main__":
    templates, tests = trial(160)
    theirs, right = timed(peer(templates), tests[:20])
    print(f"dollarpy,     160 templates: {1e3 * theirs:7.2f} ms, {right:4.0%} right")
    seconds, right = timed(ours(templates, classic=True), tests)
    print(
        f"classic $P,   160 templates: {1e3 * seconds:7.2f} ms, {right:4.0%} right, "
        f"{theirs / seconds:,.0f} x as fast as the peer"
    )
    for size in (160, 1008, 10_000):
        templates, tests = trial(size)
        seconds, right = timed(ours(templates), tests)
        versus = f"{theirs / seconds:,.0f} x as fast as the peer, " if size == 160 else ""
        print(
            f"Passerby, {size:7,} templates: {1e3 * seconds:7.2f} ms, {right:4.0%} right, "
            f"{versus}{1e6 * seconds / size:.2f} µs a template"
        )
