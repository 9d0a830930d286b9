"""What each NPC has in hand, and when they take it out or put it away."""

import math
from typing import NamedTuple

import numpy as np

from npc.animation.face import MOUTH
from npc.blackboard import Blackboard
from npc.body.items import CALL, CUP, ITEMS, NOTHING, PHONE, SIP
from npc.body.postures import Postures
from npc.noise import noise
from passerby_base.arrays import Bools, Floats, Ints, Records
from passerby_base.jit import njit

PACES = {"phone": 0.8, "call": 0.9, "cup": 0.95, "luggage": 0.95}
PACES |= {"stick": 0.6, "pram": 0.9, "wheelchair": 0.9}
"""The share of their speed that people keep. Texting slows a walk more than talking does (Lamberg
and Muratori 2012). The numbers are our choice."""
FASTEST_PACES = {"cup": 1.15, "luggage": 1.1, "stick": 0.75, "pram": 1.1, "wheelchair": 1.1}
"""The most that they can hurry, short of a run."""
TAKING_OUT = 1.0
"""Seconds, and as many to put something away."""
READING, CALLING = (10.0, 40.0), (25.0, 75.0)
"""The ranges of a spell on the phone, in seconds. These and the next are our choice."""
CALL_SHARE = 0.15
"""Of the spells."""
POCKETED = (20.0, 160.0)
"""The range of seconds between spells, for a walker whose `phones` is 1."""
STANDING_URGE, WAITING_URGE = 2.0, 4.0
"""How many times sooner it comes out."""
BETWEEN_SIPS = (8.0, 30.0)
SIP_SECONDS = 3.0
"""From raising a cup to having lowered it."""
LOOK_UP_EVERY, LOOK_UP = 6.0, 0.9
"""Seconds. A reader skips some of these looks."""
SCREEN = (0.2, 0.025, -0.24)
"""Where a phone is read, in eye heights ahead of the eyes, to their left, and above them."""

_PACES = np.array([PACES.get(name, 1.0) for name in ITEMS])
_FASTEST_PACES = np.array([FASTEST_PACES.get(name, math.inf) for name in ITEMS])


class _State(NamedTuple):
    items: Ints
    in_use: Ints
    """What each wants in hand just now. For a cup it is CUP, never SIP."""
    left: Floats
    """Seconds of a spell, or of the pause before the next spell or sip."""
    draws: Ints
    """How many random numbers each has used."""
    is_on_phone: Bools
    has_new_pace: Bools


class _Demands(NamedTuple):
    """What else people are doing."""

    is_busy: Bools
    is_eyed: Bools
    facing: Floats
    is_waiting: Bools
    is_conversing: Bools
    walking: Floats
    traits: Records


class Holding:
    """Everyone's item. A phone is taken out in spells, and a cup is sipped now and then."""

    def __init__(self, board: Blackboard) -> None:
        count = len(board.names)
        self._board = board
        self.items: Ints = np.zeros(count, np.int64)
        """What each has with them, in hand or not. For a phone it is PHONE, never CALL."""
        self.is_on_phone: Bools = board.is_on_phone
        in_use, draws = np.zeros((2, count), np.int64)
        flags = board.is_on_phone, np.zeros(count, bool)
        self._state = _State(self.items, in_use, np.zeros(count), draws, *flags)
        self._rows = np.zeros(0, np.int64)
        """Those who have or hold something."""
        self._is_stale = False
        self._unstarted: list[Ints] = []
        self._advance(self._rows, 0.0)  # compiled now, since the first item may come in mid-run

    def give(self, rows: Ints, items: Ints, *, at_once: bool = False) -> None:
        """Give people an item in place of what they have. With `at_once` they have long had it."""
        rows = np.array(rows, np.int64)
        self._state.left[rows] = np.where(self.items[rows] == items, self._state.left[rows], np.nan)
        self.items[rows] = items
        self._is_stale = True
        if at_once:
            # A phone's spell is drawn in the next step, once the world has said who is waiting.
            self._unstarted.append(rows)
            in_hand = np.where(self.items[rows] == PHONE, NOTHING, self.items[rows])
            self._state.in_use[rows] = self._board.postures.held[rows] = in_hand
            self._board.postures.held_weights[rows] = in_hand != NOTHING
            self._state.has_new_pace[rows] = True

    def paces(self, rows: Ints) -> Floats:
        """The share of their speed that each keeps just now."""
        return _PACES[self._state.in_use[rows]]

    def fastest_paces(self, rows: Ints) -> Floats:
        """The share of their speed that each can hurry at. It is infinite for those who can run."""
        return _FASTEST_PACES[self.items[rows]]

    def pop_changed(self) -> Ints:
        """The rows whose pace may have changed since the last call."""
        rows = self._state.has_new_pace.nonzero()[0]
        self._state.has_new_pace[rows] = False
        return rows

    def forget(self, row: int) -> None:
        for array in (*self._state, self._board.postures.held, self._board.postures.held_weights):
            array[row] = 0

    def step(self, dt: float) -> None:
        if self._is_stale:
            self._rows = np.flatnonzero(self.items | self._board.postures.held)
            self._is_stale = False
        if len(self._rows):
            self._advance(self._rows, dt)

    def _advance(self, rows: Ints, dt: float) -> None:
        board = self._board
        postures, bodies = board.postures, board.bodies
        doing = board.is_waiting, board.is_conversing, postures.walking, board.traits
        demands = _Demands(board.is_busy, board.is_eyed, board.animator.facing, *doing)
        if self._unstarted or not len(rows):
            unstarted = np.concatenate([rows[:0], *self._unstarted])
            _start(unstarted, self._state, demands, board.seeds, postures)
            self._unstarted = []
        _use(rows, self._state, demands, board.seeds, postures.held, postures.held_weights, dt)
        where = bodies.positions, bodies.headings, bodies.eye_heights
        outputs = board.gaze.targets, postures.faces
        _attend(rows, self.is_on_phone, postures.held, board.seeds, *where, *outputs, board.time)


@njit(cache=True)
def _start(rows: Ints, state: _State, demands: _Demands, seeds: Ints, postures: Postures) -> None:
    """Put those who have a phone at a random point of their spells and pauses."""
    for row in rows:
        if state.items[row] != PHONE:
            continue
        calling, reading = CALL_SHARE * sum(CALLING) / 2, (1 - CALL_SHARE) * sum(READING) / 2
        urge = demands.traits[row]["phones"] * (WAITING_URGE if demands.is_waiting[row] else 1.0)
        lot = _draw(state, seeds, row, (0.0, sum(POCKETED) / 2 + urge * (calling + reading)))
        use = CALL if lot < urge * calling else PHONE if lot < urge * (calling + reading) else 0
        use = NOTHING if demands.is_conversing[row] else use
        state.in_use[row] = postures.held[row] = use
        postures.held_weights[row] = use != NOTHING
        state.left[row] = _draw(state, seeds, row, _span(use)) * _draw(
            state, seeds, row, (0.0, 1.0)
        )


@njit(cache=True)
def _use(
    rows: Ints,
    state: _State,
    demands: _Demands,
    seeds: Ints,
    held: Ints,
    weights: Floats,
    dt: float,
) -> None:
    """Decide what each wants in hand, and move it out or away."""
    items, in_use, left, _, is_on_phone, has_new_pace = state
    is_busy, is_eyed, facing, is_waiting, is_conversing, walking, traits = demands
    for row in rows:
        use = items[row]
        # Someone who is only looked at has not turned to the user.
        is_occupied = is_busy[row] and not (is_eyed[row] and math.isnan(facing[row]))
        if use == PHONE:
            use = in_use[row] if in_use[row] <= CALL else NOTHING
            is_barred = is_occupied or is_conversing[row]
            if use != NOTHING:
                left[row] -= dt
            elif not (is_barred or is_busy[row]):
                urge = (
                    WAITING_URGE
                    if is_waiting[row]
                    else 1.0
                    if walking[row] > 0.15
                    else STANDING_URGE
                )
                left[row] -= dt * urge * traits[row]["phones"]
            if math.isnan(left[row]) or (use != NOTHING and (is_barred or left[row] < 0)):
                use = NOTHING
                left[row] = _draw(state, seeds, row, POCKETED)
            elif left[row] < 0:
                use = CALL if _draw(state, seeds, row, (0.0, 1.0)) < CALL_SHARE else PHONE
                left[row] = _draw(state, seeds, row, _span(use))
        if use != in_use[row]:
            in_use[row] = use
            has_new_pace[row] = True
        is_on_phone[row] = use == held[row] and PHONE <= use <= CALL

        if held[row] == SIP:
            left[row] = left[row] - dt if left[row] <= 0 and use == CUP else left[row]
            at_lips = use == CUP and TAKING_OUT - SIP_SECONDS < left[row] <= 0
            weights[row] = min(max(weights[row] + (-dt if at_lips else dt) / TAKING_OUT, 0.0), 1.0)
            if weights[row] == 1 and not at_lips:
                held[row], left[row] = CUP, math.nan
        elif held[row] != use:
            weights[row] = max(weights[row] - dt / TAKING_OUT, 0.0)
            held[row] = use if weights[row] == 0 else held[row]
        elif use != NOTHING and weights[row] < 1:
            weights[row] = min(weights[row] + dt / TAKING_OUT, 1.0)
        elif use == CUP and math.isnan(left[row]):
            left[row] = _draw(state, seeds, row, BETWEEN_SIPS)
        elif use == CUP and not is_occupied:
            left[row] -= dt
            held[row] = SIP if left[row] <= 0 else CUP


@njit(cache=True)
def _attend(
    rows: Ints,
    is_on_phone: Bools,
    held: Ints,
    seeds: Ints,
    positions: Floats,
    headings: Floats,
    eye_heights: Floats,
    targets: Floats,
    faces: Floats,
    time: float,
) -> None:
    """Have readers look at their screens, and callers talk and look ahead."""
    for row in rows:
        if not (is_on_phone[row] and math.isnan(targets[row, 0])):
            continue
        turns = time / LOOK_UP_EVERY + seeds[row] % 1000 / 1000
        lot = noise(seeds[row] + 11, int(turns))
        ahead, aside, above = SCREEN
        if held[row] == CALL:
            ahead, aside, above = 3.0, 2 * lot - 1, -0.4
            if lot * 100 % 1.0 < 0.6 and turns % 1.0 < 0.7:  # for the rest they listen
                faces[row, MOUTH] = 0.55 * abs(math.sin(70 * turns) * math.sin(23 * turns))
        elif lot < 0.7 and 0 < (turns % 1.0 - lot) * LOOK_UP_EVERY < LOOK_UP:
            continue
        cos, sin = math.cos(headings[row]), math.sin(headings[row])
        targets[row, 0] = positions[row, 0] + eye_heights[row] * (cos * ahead - sin * aside)
        targets[row, 1] = positions[row, 1] + eye_heights[row] * (sin * ahead + cos * aside)
        targets[row, 2] = positions[row, 2] + eye_heights[row] * (1 + above)


@njit(cache=True)
def _span(use: int) -> tuple[float, float]:
    return CALLING if use == CALL else READING if use == PHONE else POCKETED


@njit(cache=True)
def _draw(state: _State, seeds: Ints, row: int, span: tuple[float, float]) -> float:
    """Someone's next random number, within a range."""
    state.draws[row] += 1
    return span[0] + (span[1] - span[0]) * noise(seeds[row] + 10, state.draws[row])
