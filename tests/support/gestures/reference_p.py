"""$P as the pseudocode of Vatavu, Anthony and Wobbrock (2012) has it, with no thought of speed."""

import math
from itertools import pairwise

N = 32


def normalize(strokes):
    points = resample([[tuple(point) for point in stroke] for stroke in strokes])
    size = max(max(axis) - min(axis) for axis in zip(*points, strict=True))
    middle = [sum(axis) / N for axis in zip(*points, strict=True)]
    return [[(a - m) / size for a, m in zip(point, middle, strict=True)] for point in points]


def resample(strokes):
    interval = sum(math.dist(*pair) for stroke in strokes for pair in pairwise(stroke)) / (N - 1)
    even, passed = [strokes[0][0]], 0.0
    for last, *rest in strokes:
        for point in rest:
            while passed + (step := math.dist(last, point)) >= interval:
                share = (interval - passed) / step
                last = tuple(a + share * (b - a) for a, b in zip(last, point, strict=True))
                even.append(last)
                passed = 0.0
            passed, last = passed + step, point
    return (even + [strokes[-1][-1]])[:N]


def distance(a, b, power=1):
    starts = range(0, N, math.floor(N**0.5))
    return min(one_way(*pair, start, power) for start in starts for pair in ((a, b), (b, a)))


def one_way(points, partners, start, power):
    free, total = list(partners), 0.0
    for k in range(N):
        point = points[(start + k) % N]
        gap, index = min((math.dist(point, partner), j) for j, partner in enumerate(free))
        del free[index]
        total += (1 - k / N) * gap**power
    return total
