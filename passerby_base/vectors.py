"""Vectors in three dimensions: as tuples, which compiled code keeps in registers, and as arrays."""

import math
from typing import TypeAlias

import numpy as np

from passerby_base.arrays import Floats
from passerby_base.jit import njit

Vector: TypeAlias = tuple[float, float, float]
ZERO = (0.0, 0.0, 0.0)


@njit(cache=True)
def vector_at(vectors: Floats, row: int) -> Vector:
    return vectors[row, 0], vectors[row, 1], vectors[row, 2]


@njit(cache=True)
def add_scaled(a: Vector, scale: float, b: Vector) -> Vector:
    """a + scale * b."""
    return a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]


@njit(cache=True)
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@njit(cache=True)
def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@njit(cache=True)
def scaled(scale: float, vector: Vector) -> Vector:
    return add_scaled(ZERO, scale, vector)


@njit(cache=True)
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@njit(cache=True)
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@njit(cache=True)
def length(vector: Vector) -> float:
    return math.sqrt(dot(vector, vector))


@njit(cache=True)
def normalised(vector: Vector) -> Vector:
    """The vector scaled to a length of 1. Zero stays zero."""
    return scaled(1 / max(length(vector), 1e-9), vector)


def unit(vectors: Floats) -> Floats:
    """(..., n) vectors scaled to a length of 1. Zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def arc_lengths(path: Floats) -> Floats:
    """The distance along a path of (n, dimensions) points to each of them."""
    return np.append(0.0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())


def transform(matrices: Floats, vectors: Floats) -> Floats:
    """Each of (..., 3, 3) matrices times its vector."""
    return np.einsum("...ij,...j->...i", matrices, vectors)
