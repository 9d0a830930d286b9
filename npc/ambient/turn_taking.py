"""Who speaks in each conversation, when they all laugh, and when they fall silent.

The times are our own choice.
"""

import math

import numpy as np

from npc.noise import noise
from passerby_base.arrays import Bools, Records
from passerby_base.jit import njit

MOST_MEMBERS = 12
NOBODY = -1
NO_VISITOR, WELCOME, UNWELCOME = range(3)
TURN_SECONDS = (1.2, 10.0)
"""The shortest and the longest. Most are short."""
GAP_SECONDS = (0.15, 0.8)
TRAILS_OFF = 0.3
"""Seconds for which a speaker goes on when something stops the conversation."""
RESUMES_AFTER = (0.8, 1.8)
"""Seconds after the last of them is free again."""
HUSH_SECONDS = (2.5, 5.0)
"""After an unwelcome visitor has gone."""
LAUGH_CHANCE, LAUGH_SECONDS = 0.14, 2.8
"""At the end of a turn, and how long the next then waits."""
JOINS_LAUGH = 0.85
LAUGH_SPREAD = 0.9
"""Seconds within which one after another begins to laugh."""
REACTION = (0.15, 0.7)
"""Seconds that each takes to look round when something changes."""

CIRCLE = np.dtype(
    [
        ("size", np.int64),  # 0 in a slot that is free
        ("speaker", np.int64),
        ("watched", np.int64),  # a member who is busy, for whom the others wait
        ("visitor", np.int64),
        ("known_visitor", np.int64),  # as `visitor` was in the step before
        ("began", float),  # when the turn did
        ("until", float),  # when the turn or the silence ends
        ("uneasy_until", float),
        ("last_speaker", np.int64),
        ("turn", np.int64),
        ("seed", np.int64),
        ("visitor_eyes", float, 3),
        ("members", np.int64, MOST_MEMBERS),
    ]
)
TALKER = np.dtype(
    [
        ("seed", np.int64),
        ("draws", np.int64),  # how many random numbers they have used
        ("spoke_at", float),
        ("laughs_at", float),
        ("moves_at", float),  # when they next gesture or nod
        ("looks_until", float),
        ("looks_at", np.int64),
        ("seen_visitor", np.int64),  # as `visitor` was when they last looked round
        ("aside", float),  # radians to the left, when they look at nobody
        ("warmth", float),  # from -1, uneasy, to 1, smiling
    ]
)


@njit(cache=True)
def draw(talker: Records, least: float = 0.0, most: float = 1.0) -> float:
    """Someone's next random number."""
    talker.draws += 1
    return float(least + (most - least) * noise(talker.seed + 11, talker.draws))


@njit(cache=True)
def take_turns(circles: Records, talkers: Records, is_busy: Bools, time: float) -> None:
    for circle in circles:
        if not circle.size:
            continue
        watched = NOBODY
        for k in range(circle.size):
            if is_busy[circle.members[k]]:
                watched = circle.members[k]
        if watched != circle.watched or circle.visitor != circle.known_visitor:
            circle.watched = watched
            circle.known_visitor = circle.visitor
            _look_round(circle, talkers, time)
        if circle.visitor == UNWELCOME:
            circle.uneasy_until = time + _between(HUSH_SECONDS, noise(circle.seed, 0))
        if watched != NOBODY or time < circle.uneasy_until:
            _keep_silent(circle, is_busy, time)
        elif time >= circle.until:
            circle.turn += 1
            if circle.speaker == NOBODY:
                _begin_turn(circle, talkers, time)
            else:
                _end_turn(circle, talkers, time)


@njit(cache=True)
def _keep_silent(circle: Records, is_busy: Bools, time: float) -> None:
    if circle.speaker != NOBODY:
        circle.until = min(circle.until, time + TRAILS_OFF)
        if time < circle.until and not is_busy[circle.speaker]:
            return
        circle.last_speaker = circle.speaker
        circle.speaker = NOBODY
    if circle.watched != NOBODY:
        circle.until = time + _between(RESUMES_AFTER, noise(circle.seed, 1))


@njit(cache=True)
def _begin_turn(circle: Records, talkers: Records, time: float) -> None:
    """Give the turn to someone new. The longer they have listened, the likelier it is theirs."""
    keenest = -1.0
    for k in range(circle.size):
        row = circle.members[k]
        talker = talkers[row]
        keenness = (time - talker.spoke_at + 1.0) * draw(talker, 0.1, 1.0)
        if row != circle.last_speaker and keenness > keenest:
            keenest = keenness
            circle.speaker = row
    speaker = talkers[circle.speaker]
    talkativeness = 0.5 + 0.5 * noise(speaker.seed + 12, 0)
    circle.began = time
    circle.until = time + _between(TURN_SECONDS, talkativeness * draw(speaker) ** 1.5)
    speaker.spoke_at = circle.until
    speaker.moves_at = time + draw(speaker, 0.0, 0.5)
    _look_round(circle, talkers, time)
    speaker.looks_until = time


@njit(cache=True)
def _end_turn(circle: Records, talkers: Records, time: float) -> None:
    circle.last_speaker = circle.speaker
    circle.speaker = NOBODY
    circle.until = time + _between(GAP_SECONDS, noise(circle.seed + 1, circle.turn) ** 2)
    if noise(circle.seed + 2, circle.turn) < LAUGH_CHANCE:
        circle.until += LAUGH_SECONDS
        first = int(circle.size * noise(circle.seed + 3, circle.turn))
        for k in range(circle.size):
            talker = talkers[circle.members[(first + k) % circle.size]]
            delay = LAUGH_SPREAD * (k + draw(talker, 0.1, 0.8)) / circle.size
            talker.laughs_at = time + delay if k == 0 or draw(talker) < JOINS_LAUGH else math.inf


@njit(cache=True)
def _look_round(circle: Records, talkers: Records, time: float) -> None:
    """Have each choose afresh whom to look at, after a delay of their own."""
    for k in range(circle.size):
        talker = talkers[circle.members[k]]
        talker.looks_until = min(talker.looks_until, time + draw(talker, *REACTION))


@njit(cache=True)
def _between(limits: tuple[float, float], share: float) -> float:
    return limits[0] + (limits[1] - limits[0]) * share
