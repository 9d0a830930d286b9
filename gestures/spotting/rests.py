"""Rests: where a hand or the head keeps still. Poses are held in them, and moves lie between."""

import math

import numpy as np

from gestures.tracks import Track
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import njit

HOLD = 0.5
"""Seconds for which a pose is held. A hand that is raised to wave pauses for less."""
PAUSE = 0.3
"""Seconds of rest that end a move. The corner of a letter is shorter."""
STILL = 0.035
"""Metres that a resting hand may stray."""
PER_RADIAN, PER_CURL = 0.14, 0.1
"""The metres of straying that turning and curling count as."""
HEAD_PER_RADIAN = 0.7
ARRIVAL, ARRIVAL_SECONDS = 0.1, 1.5
"""A hand must have changed by that many metres so shortly before a hold. One that merely lies
somewhere says nothing."""
LONGEST_REST = 300
"""Rows that are looked back over, so that a long take costs no more for each."""


def hand_states(hand: Track) -> Floats:
    """A row for each moment, in which distance measures how much a hand has changed."""
    turns = PER_RADIAN / np.sqrt(2) * hand.axes.reshape(-1, 9)
    return np.hstack([hand.points, turns, PER_CURL * np.fmax(hand.curls, 0.0)])


def head_states(head: Track) -> Floats:
    return HEAD_PER_RADIAN * head.angles()


def held(hand: Track) -> Track | None:
    """The hold with which a hand's track ends, if it has come to one."""
    start = hand.times[-1] - HOLD
    last = hand.since(start)
    if hand.times[0] > start or math.dist(last.points[0], last.points[-1]) > STILL:
        return None
    return None if _rest_starts(hand_states(last))[-1] else hand.since(start + HOLD / 2)


def has_arrived(hand: Track, watched_since: float) -> bool:
    """Whether the hand has lately come to where and how it now is, or come into sight there."""
    start = hand.times[-1] - HOLD - ARRIVAL_SECONDS
    if hand.times[0] > max(start, watched_since + PAUSE):
        return True
    states = hand_states(hand.since(start))
    return bool(np.linalg.norm(states - states[-1], axis=1).max() >= ARRIVAL)


def highest_rest(hand: Track, seconds: float) -> Track | None:
    """Of the rests that last so long, the one that is furthest from where a hand hangs."""
    firsts = _rest_starts(hand_states(hand))
    lasts = np.flatnonzero(hand.times - hand.times[firsts] >= seconds)
    if not len(lasts):
        return None
    last = lasts[(hand.points[lasts] @ (0.0, 1.0, -1.0)).argmax()]
    return hand.rows(slice((firsts[last] + last) // 2, last + 1))


def last_move(times: Floats, states: Floats, since: float) -> slice | None:
    """The rows from one rest to the next, if the second became a pause after the time `since`."""
    firsts = _rest_starts(states)
    resting = times - times[firsts] >= PAUSE
    changes = np.flatnonzero(resting[1:] != resting[:-1])
    if not resting[-1] or len(changes) < 2 or times[changes[-1] + 1] <= since:
        return None
    start, end = changes[-2], firsts[changes[-1] + 1]
    return _padded(times, start, end) if end > start else None


def moving_rows(times: Floats, states: Floats) -> slice | None:
    """The rows between the first rest and the last, if there was any move."""
    left = np.flatnonzero(np.linalg.norm(states - states[0], axis=1) > STILL)
    if not len(left):
        return None
    return _padded(times, left[0], max(_rest_starts(states)[-1], left[0]))


def _padded(times: Floats, first: int, last: int) -> slice:
    """A little more than those rows, since a move has begun before it has strayed."""
    return slice(times.searchsorted(times[first] - 0.12), times.searchsorted(times[last] + 0.12))


@njit(cache=True)
def _rest_starts(states: Floats) -> Ints:
    """For each row, the first of the unbroken run before it that stays within STILL of it."""
    firsts = np.zeros(len(states), np.int64)
    for row in range(len(states)):
        first = row
        while first > max(row - LONGEST_REST, 0):
            square = 0.0
            for axis in range(states.shape[1]):
                square += (states[first - 1, axis] - states[row, axis]) ** 2
            if square > STILL**2:
                break
            first -= 1
        firsts[row] = first
    return firsts
