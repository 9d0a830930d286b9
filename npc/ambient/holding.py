"""What each NPC has in hand, and when they take it out or put it away."""

import math

import numpy as np

from npc.ambient.item_use import Demands, Uses, advance_uses, start_uses
from npc.animation.face import MOUTH
from npc.behaviour.rules.triggers import FiredTrigger, Trigger
from npc.blackboard import Blackboard
from npc.body.items import CALL, CUP, ITEMS, NOTHING, PHONE, SIP
from npc.noise import noise
from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.jit import njit

PACES = {"phone": 0.8, "call": 0.9, "cup": 0.95, "sip": 0.95, "luggage": 0.95}
PACES |= {"stick": 0.6, "pram": 0.9, "wheelchair": 0.9}
"""The share of their speed that people keep. Texting disturbs a walk more than talking does
(Lamberg and Muratori 2012). The numbers are our choice."""
FASTEST_PACES = {"cup": 1.15, "luggage": 1.1, "stick": 0.75, "pram": 1.1, "wheelchair": 1.1}
"""The most that they can hurry, short of a run."""
TAKING_OUT = 1.0
"""Seconds, and as many to put something away, or to raise a cup."""
DECIDES_EVERY = 0.1
"""Seconds. People take turns at it, so that a large crowd costs little."""
LOOK_UP_EVERY, LOOK_UP = 6.0, 0.9
"""Seconds. A reader skips some of these looks."""
SCREEN = (0.3, 0.04, -0.38)
"""Where a phone is read, in metres ahead of the eyes, to their left, and above them."""

_PACES = np.array([PACES.get(name, 1.0) for name in ITEMS])
_FASTEST_PACES = np.array([FASTEST_PACES.get(name, math.inf) for name in ITEMS])


class Holding:
    """Everyone's item. A phone is taken out in spells, and a cup is sipped now and then."""

    def __init__(self, board: Blackboard) -> None:
        count = len(board.names)
        self._board = board
        self._belongings = board.directory.belongings
        self._held_out: dict[int, int] = {}
        self.items = self._belongings.items
        """What each has with them, in hand or not. It is never CALL or SIP."""
        self.is_on_phone: Bools = board.is_on_phone
        in_use, draws = np.zeros((2, count), np.int64)
        self._uses = Uses(self.items, in_use, np.zeros(count), draws, np.zeros(count, bool))
        doing = board.is_waiting, board.is_conversing, board.postures.walking, board.traits
        self._demands = Demands(board.is_busy, board.is_eyed, board.animator.facing, *doing)
        self._ticks = 0
        self._unstarted = [np.zeros(0, np.int64)]
        self._is_needed = True
        self.step(0.0)  # compiled now, since the first item may come in mid-run
        self._is_needed = False

    def give(self, rows: Ints, items: Ints, *, at_once: bool = False) -> None:
        """Give people an item in place of what they have. With `at_once` they have long had it."""
        rows = np.array(rows, np.int64)
        changed = rows[self.items[rows] != items]
        self.items[rows] = items
        self._start_afresh(changed)
        if not at_once:
            self._unstarted = [np.setdiff1d(others, changed) for others in self._unstarted]
        elif self._is_needed:
            self._show(rows)
            # Their spells are drawn in the next step, once the world has said who is waiting.
            self._unstarted.append(rows)

    def paces(self, rows: Ints) -> Floats:
        """The share of their speed that each keeps just now."""
        return _PACES[self._uses.in_use[rows]]

    def fastest_paces(self, rows: Ints) -> Floats:
        """The share of their speed that each can hurry at. It is infinite for those who can run."""
        return _FASTEST_PACES[self.items[rows]]

    def pop_changed(self) -> Ints:
        """The rows whose pace may have changed since the last call."""
        rows = self._uses.has_changed.nonzero()[0]
        self._uses.has_changed[rows] = False
        return rows

    def forget(self, row: int) -> None:
        postures = self._board.postures
        self._held_out.pop(row, None)
        for array in (*self._uses, self.is_on_phone, postures.held, postures.held_weights):
            array[row] = 0

    def step(self, dt: float) -> None:
        self._follow_handovers()
        if not self._is_needed:
            return
        board, uses = self._board, self._uses
        postures, bodies = board.postures, board.bodies
        if self._unstarted:
            rows = np.concatenate(self._unstarted)
            self._unstarted = []
            start_uses(rows, uses, self._demands, board.seeds)
            uses.has_changed[rows] |= self.items[rows] == PHONE
            self._show(rows)
        turns = max(round(DECIDES_EVERY / dt), 1) if dt else 1
        self._ticks += 1
        advance_uses(self._ticks % turns, turns, uses, self._demands, board.seeds, turns * dt)
        for row, item in self._held_out.items():
            uses.in_use[row] = item
        _move_hands(uses.in_use, postures.held, postures.held_weights, self.is_on_phone, dt)
        where = bodies.positions, bodies.headings, bodies.eye_heights
        rows = self.is_on_phone.nonzero()[0]
        outputs = board.gaze.targets, postures.faces
        _attend(rows, postures.held, board.seeds, *where, *outputs, board.time)

    def _follow_handovers(self) -> None:
        """Show what is held out or has changed hands, and let people miss what was stolen."""
        board, belongings = self._board, self._belongings
        for victim, thing, thief in belongings.pop_missed(board.time):
            user = board.directory.nearest_user(victim)
            board.triggers.append(FiredTrigger(victim, user, Trigger("robbed", thing, by=thief)))
        held_out, belongings.held_out = belongings.held_out, {}
        changed, belongings.changed = belongings.changed, set()
        for row in changed | (self._held_out.keys() - held_out.keys()):
            self._start_afresh(np.array([row]))
        for row in changed:
            board.postures.held[row] = item = held_out.get(row, self._uses.in_use[row])
            board.postures.held_weights[row] = item != NOTHING
            self.is_on_phone[row] = False
        self._held_out = held_out
        self._is_needed |= bool(held_out)

    def _start_afresh(self, rows: Ints) -> None:
        """Have people want their items in hand, except that a phone begins with a pause."""
        uses = self._uses
        uses.in_use[rows] = np.where(self.items[rows] == PHONE, NOTHING, self.items[rows])
        uses.left[rows] = np.nan
        uses.has_changed[rows] = True
        self._is_needed |= len(rows) > 0

    def _show(self, rows: Ints) -> None:
        """Have what people want be in their hands at once."""
        postures = self._board.postures
        postures.held[rows] = held = self._uses.in_use[rows]
        postures.held_weights[rows] = held != NOTHING
        self.is_on_phone[rows] = (held == PHONE) | (held == CALL)


@njit(cache=True)
def _move_hands(in_use: Ints, held: Ints, weights: Floats, is_on_phone: Bools, dt: float) -> None:
    """Put away what is no longer wanted, and then take out what is."""
    change = dt / TAKING_OUT
    for row in range(len(held)):
        use, now, weight = in_use[row], held[row], weights[row]
        if (use == now) & (weight == ((now != NOTHING) & (now != SIP))):
            continue
        if use == now:
            weight += -change if now == SIP else change
        elif now == SIP or (now == CUP and use == SIP):
            weight += change
            now = now if weight < 1 else CUP if now == SIP else SIP
        else:
            weight -= change
            now = now if weight > 0 else CUP if use == SIP else use
        held[row] = now
        weights[row] = min(max(weight, 0.0), 1.0)
        is_on_phone[row] = use == now and use in (PHONE, CALL)


@njit(cache=True)
def _attend(
    rows: Ints,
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
        if not math.isnan(targets[row, 0]):
            continue
        turns = time / LOOK_UP_EVERY + seeds[row] % 1000 / 1000
        lot, share = noise(seeds[row] + 11, int(turns)), turns - int(turns)
        ahead, aside, above = SCREEN
        if held[row] == CALL:
            ahead, aside, above = 5.0, 3 * lot - 1.5, -0.6
            if int(100 * lot) % 5 < 3 and share < 0.7:  # for the rest they listen
                faces[row, MOUTH] = 0.55 * abs(math.sin(70 * share) * math.sin(23 * share + lot))
        elif lot < 0.7 and 0 < (share - lot) * LOOK_UP_EVERY < LOOK_UP:
            continue
        cos, sin = math.cos(headings[row]), math.sin(headings[row])
        targets[row, 0] = positions[row, 0] + cos * ahead - sin * aside
        targets[row, 1] = positions[row, 1] + sin * ahead + cos * aside
        targets[row, 2] = positions[row, 2] + eye_heights[row] + above
