"""What people do while they wait: check the time, yawn, look about."""

import math

import numpy as np

from npc.ambient.free_hands import free_hands
from npc.animation.clip_layers import STANDS_BELOW, ClipLayers, end_ambient, start_ambient
from npc.blackboard import Blackboard
from npc.body.pose import SITTING
from npc.noise import noise
from passerby_base.arrays import Bools, Floats, Ints, Records
from passerby_base.jit import njit

FIDGETS = {
    "check_time": (3.0, 1, 0.0),
    "look_about": (3.0, 0, 0.0),
    "bored": (1.5, 2, 14.0),
    "yawn": (1.5, 1, 0.0),
    "scratch_head": (1.2, 1, 0.0),
    "rub_neck": (1.2, 1, 0.0),
    "stretch": (0.7, 2, 0.0),
}
"""By clip: how common it is, the hands that it needs, and the most seconds it is drawn out by."""
_WEIGHTS, _HANDS, _DRAWN_OUT = np.array(list(FIDGETS.values())).T.copy()
PAUSE = (10.0, 70.0)
"""Seconds from the end of one to the next, for most people. Shorter ones cost frames, since whoever
plays a clip is posed bone by bone."""
FIDGETER = np.dtype(
    [
        ("rest", float),  # seconds of waiting until the next, at a `fidgets` of 1
        ("count", np.int64),  # how many pauses they have begun
        ("last", np.int64),
        ("is_playing", bool),
    ],
    align=True,
)


class Fidgets:
    def __init__(self, board: Blackboard) -> None:
        self._board = board
        self._fidgeters = np.zeros(len(board.names), FIDGETER)
        self._clips = np.array([board.animator.library.numbers[name] for name in FIDGETS])
        self._was_waiting = np.zeros(len(board.names), bool)

    def forget(self, row: int) -> None:
        self._board.is_waiting[row] = False
        self._fidgeters[row] = 0

    def step(self, dt: float) -> None:
        board = self._board
        _fidget(
            self._fidgeters,
            self._was_waiting,
            board.is_waiting,
            board.is_busy,
            board.is_conversing,
            board.is_on_phone,
            board.traits,
            board.seeds,
            board.bodies.velocities,
            board.postures.held,
            board.postures.support,
            board.animator.layers,
            self._clips,
            board.animator.library.timings,
            dt,
        )


@njit(cache=True)
def _fidget(
    fidgeters: Records,
    was_waiting: Bools,
    is_waiting: Bools,
    is_busy: Bools,
    is_conversing: Bools,
    is_on_phone: Bools,
    traits: Records,
    seeds: Ints,
    velocities: Floats,
    held: Ints,
    support: Floats,
    layers: ClipLayers,
    clips: Ints,
    timings: Records,
    dt: float,
) -> None:
    for row in range(len(seeds)):
        if not (is_waiting[row] or was_waiting[row]):
            continue
        was_waiting[row] = is_waiting[row]
        fidgeter = fidgeters[row]
        is_free = is_waiting[row] and not (is_busy[row] or is_conversing[row] or is_on_phone[row])
        is_free &= not 0.0 < support[row, SITTING] < 1.0
        if fidgeter.is_playing:
            if not is_free or free_hands(held, support, row) < _HANDS[fidgeter.last]:
                end_ambient(layers, row)
            fidgeter.is_playing = layers.is_ambient[row] and layers.left[row] > 0.0
            continue
        if not is_free:
            continue
        seed = seeds[row] + 13
        if not fidgeter.count:  # they are anywhere in a pause, as if they had long been here
            fidgeter.count = 1
            fidgeter.rest = PAUSE[1] * (1.0 - math.sqrt(noise(seed, 0)))
            fidgeter.last = -1
        fidgeter.rest -= traits[row].fidgets * dt
        if (
            fidgeter.rest >= 0.0
            or math.hypot(velocities[row, 0], velocities[row, 1]) > STANDS_BELOW
        ):
            continue
        fidgeter.count += 1
        fidgeter.rest = PAUSE[0] + (PAUSE[1] - PAUSE[0]) * noise(seed, fidgeter.count)
        hands = free_hands(held, support, row)
        choice = _choose(hands, fidgeter.last, noise(seed + 1, fidgeter.count))
        if choice < 0:
            fidgeter.last = -1
            continue
        more = _DRAWN_OUT[choice] * (0.3 + 0.7 * noise(seed + 2, fidgeter.count))
        if start_ambient(layers, row, clips[choice], timings[clips[choice]].end + more):
            fidgeter.is_playing = True
            fidgeter.last = choice


@njit(cache=True)
def _choose(hands: int, last: int, chance: float) -> int:
    """The index of a fidget that there are hands for and that is not the last, or else -1."""
    total = 0.0
    for k in range(len(_WEIGHTS)):
        total += _WEIGHTS[k] * (_HANDS[k] <= hands and k != last)
    left = chance * total
    for k in range(len(_WEIGHTS)):
        left -= _WEIGHTS[k] * (_HANDS[k] <= hands and k != last)
        if left < 0.0:
            return k
    return -1
