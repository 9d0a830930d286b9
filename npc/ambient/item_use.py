"""When people use what they have: spells on the phone, and sips from a cup.

The times and shares are our choice.
"""

import math
from typing import NamedTuple

from npc.body.items import CALL, CUP, NOTHING, PHONE, SIP
from npc.noise import noise
from passerby_base.arrays import Bools, Floats, Ints, Records
from passerby_base.jit import njit

READING, CALLING = (10.0, 40.0), (25.0, 75.0)
"""The ranges of a spell on the phone, in seconds."""
CALL_SHARE = 0.15
"""Of the spells."""
POCKETED = (20.0, 160.0)
"""The range of seconds between spells, for a walker whose `phones` is 1."""
STANDING_URGE, WAITING_URGE = 2.0, 4.0
"""How many times sooner it comes out."""
SIPPING, BETWEEN_SIPS = (1.6, 2.4), (8.0, 30.0)
"""Ranges of seconds. A sip begins with raising the cup."""
_ANY_SHARE = (0.0, 1.0)


class Uses(NamedTuple):
    """What each has, and is doing with it."""

    items: Ints
    in_use: Ints
    """What each wants in hand just now."""
    left: Floats
    """Seconds of a spell or a sip, or of the pause before the next. With NaN a pause is due."""
    draws: Ints
    """How many random numbers each has used."""
    has_changed: Bools


class Demands(NamedTuple):
    """What else people are doing."""

    is_busy: Bools
    is_eyed: Bools
    facing: Floats
    is_waiting: Bools
    is_conversing: Bools
    walking: Floats
    traits: Records


@njit(cache=True)
def start_uses(rows: Ints, uses: Uses, demands: Demands, seeds: Ints) -> None:
    """Put people at a random point of their spells and pauses."""
    calling, reading = CALL_SHARE * sum(CALLING) / 2, (1 - CALL_SHARE) * sum(READING) / 2
    for row in rows:
        use = uses.items[row]
        if use == PHONE:
            urge = demands.traits[row]["phones"] * (not demands.is_conversing[row])
            urge *= WAITING_URGE if demands.is_waiting[row] else 1.0
            on_call, on_phone = urge * calling, urge * (calling + reading)
            lot = _draw(uses.draws, seeds, row, (0.0, on_phone + sum(POCKETED) / 2))
            use = CALL if lot < on_call else PHONE if lot < on_phone else NOTHING
        uses.in_use[row] = use
        uses.left[row] = _draw(uses.draws, seeds, row, _span(use))
        uses.left[row] *= _draw(uses.draws, seeds, row, _ANY_SHARE)


@njit(cache=True)
def advance_uses(
    first: int, every: int, uses: Uses, demands: Demands, seeds: Ints, seconds: float
) -> None:
    """Let some seconds pass for one row in `every`."""
    items, in_use, left, draws, has_changed = uses
    is_busy, is_eyed, facing, is_waiting, is_conversing, walking, traits = demands
    for row in range(first, len(items), every):
        item, use = items[row], in_use[row]
        if item != PHONE and item != CUP:
            continue
        between = NOTHING if item == PHONE else CUP
        # Someone who is only looked at has not turned to the user.
        is_barred = is_busy[row] and not (is_eyed[row] and math.isnan(facing[row]))
        is_barred |= item == PHONE and is_conversing[row]
        urge = 1.0
        if use == between and (is_barred or is_busy[row]):
            urge = 0.0
        elif use == NOTHING:
            urge = 1.0 if walking[row] > 0.15 else STANDING_URGE
            urge = traits[row]["phones"] * (WAITING_URGE if is_waiting[row] else urge)
        left[row] -= urge * seconds
        if math.isnan(left[row]) or (use != between and (is_barred or left[row] < 0)):
            use = between
        elif left[row] >= 0:
            continue
        elif item == CUP:
            use = SIP
        else:
            use = CALL if _draw(draws, seeds, row, _ANY_SHARE) < CALL_SHARE else PHONE
        left[row] = _draw(draws, seeds, row, _span(use))
        in_use[row] = use
        has_changed[row] |= item == PHONE


@njit(cache=True)
def _span(use: int) -> tuple[float, float]:
    if use in (CUP, SIP):
        return SIPPING if use == SIP else BETWEEN_SIPS
    return CALLING if use == CALL else READING if use == PHONE else POCKETED


@njit(cache=True)
def _draw(draws: Ints, seeds: Ints, row: int, span: tuple[float, float]) -> float:
    """Someone's next random number, within a range."""
    draws[row] += 1
    return span[0] + (span[1] - span[0]) * noise(seeds[row] + 10, draws[row])
