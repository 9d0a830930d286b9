"""When things are taken out and put away, and what a phone does to attention."""

import numpy as np
import pytest

from npc.animation.face import MOUTH
from npc.body.items import CALL, CUP, LUGGAGE, NOTHING, PHONE, PRAM, SHOPPING, SIP, STICK
from tests.support.meetings import ASIDE, npc
from worlds import TICK, Hand, Pose

FIRST = np.array([0])
COUNT = 200


def people_of(meeting):
    return meeting.sim._people


def on_phone(meeting, use=PHONE):
    """Has the first NPC be at the start of a long spell."""
    people = people_of(meeting)
    for _ in range(1000):
        people.holding.give(FIRST, np.array([PHONE]), at_once=True)
        people.animate(0.0)
        if people.postures(FIRST).held[0] == use and people.holding._uses.left[0] > 20:
            return meeting
    pytest.fail("they never start on the phone")


@pytest.fixture
def crowd(meet):
    """Standing people who have long had an item. Only `holding` is stepped."""

    def crowd(item, seed=0, phones=1.0, waiting=False):
        tables = (npc(f"n{k}", (k % 20 - 10, k // 20 + 3)) for k in range(COUNT))
        people = people_of(meet(*tables, seed=seed))
        people._board.traits["phones"] = phones
        people._board.is_waiting[:] = waiting
        people.holding.give(np.arange(COUNT), np.full(COUNT, item), at_once=True)
        people.animate(0.0)
        return people

    return crowd


def history(people, seconds, dt=0.1):
    """(step, row): what is held, and its weight."""
    postures, steps = people._board.postures, []
    for _ in range(round(seconds / dt)):
        people.holding.step(dt)
        steps.append((postures.held[:COUNT].copy(), postures.held_weights[:COUNT].copy()))
    return map(np.array, zip(*steps, strict=True))


def test_a_swap_puts_the_old_thing_away_first(meet):
    meeting = meet(npc())
    holding = people_of(meeting).holding
    holding.give(FIRST, np.array([SHOPPING]), at_once=True)
    assert meeting.sim.snapshot().postures.held_weights[0] == 1
    holding.give(FIRST, np.array([CUP]))
    shown = [meeting.look(ASIDE, TICK).sim.snapshot().postures for _ in range(270)]
    held = np.array([postures.held[0] for postures in shown])
    weights = np.array([postures.held_weights[0] for postures in shown])
    [change] = np.flatnonzero(np.diff(held))
    assert (held[0], held[-1], weights[-1]) == (SHOPPING, CUP, 1)
    assert weights[change + 1] == 0
    assert np.abs(np.diff(weights)).max() < 0.02


def test_phones_come_out_by_liking_and_more_in_a_wait(crowd):
    def share(**how):
        held, _ = history(crowd(PHONE, **how), 300, dt=0.5)
        return (held != NOTHING).mean()

    assert share(phones=0) == 0
    assert 0.1 < share(phones=0.5) < share() < share(waiting=True) < 0.7


def test_a_place_opens_with_phones_out_as_later_and_few_are_calls(crowd):
    held, _ = history(crowd(PHONE, waiting=True), 300, dt=0.5)
    assert (held[0] != NOTHING).mean() == pytest.approx((held != NOTHING).mean(), abs=0.1)
    assert 0.05 < (held == CALL).sum() / (held != NOTHING).sum() < 0.4
    assert (np.diff(held, axis=0) != 0).sum(axis=1).max() < COUNT / 10


def test_nobody_phones_in_a_conversation(crowd):
    people = crowd(PHONE, waiting=True)
    people._board.is_conversing[:] = True
    held, _ = history(people, 60)
    assert held[0].any()
    assert not held[15:].any()


def test_cups_are_sipped_without_a_jump_and_not_in_chorus(crowd):
    held, weights = history(crowd(CUP), 60)
    assert set(held.flat) == {CUP, SIP}
    assert (weights.min(axis=0) == 0).all()
    assert (held[:30] == SIP).any()
    assert (weights[held == CUP] == 1).all()
    assert np.abs(np.diff(weights, axis=0)).max() < 0.11
    assert (held == SIP).mean(axis=1).max() < 0.35


def test_a_cup_can_be_taken_away_in_mid_sip(crowd):
    people = crowd(CUP)
    held, _ = history(people, 20)
    assert (held[-1] == SIP).any()
    people.holding.give(np.arange(COUNT), np.full(COUNT, NOTHING))
    held, weights = history(people, 2.5)
    assert not held[-1].any()
    assert np.abs(np.diff(weights, axis=0)).max() < 0.11


def test_spells_repeat_with_the_seed(crowd):
    first, again, other = (next(history(crowd(PHONE, seed), 60)) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_every_change_of_pace_is_reported(crowd):
    people, rows = crowd(PHONE), np.arange(COUNT)
    holding, applied = people.holding, np.ones(COUNT)
    holding.give(rows[:3], np.array([STICK, PRAM, LUGGAGE]))
    for _ in range(600):
        holding.step(0.1)
        changed = holding.pop_changed()
        applied[changed] = holding.paces(changed)
        assert (applied == holding.paces(rows)).all()
    assert not len(holding.pop_changed())
    assert applied[:3].tolist() == [0.6, 0.9, 0.95]
    assert (applied[holding.is_on_phone[:COUNT]] < 1).all()
    assert np.isfinite(holding.fastest_paces(rows[:4])).tolist() == [True, True, True, False]


def test_a_row_that_is_used_again_starts_empty_handed(crowd):
    people = crowd(PRAM)
    people.roster.dismiss(0)
    held, weights = history(people, 1)
    assert not held[:, 0].any()
    assert not weights[:, 0].any()


def test_a_reader_looks_down_but_now_and_then_up(meet):
    meeting = on_phone(meet(npc()))
    ups = [meeting.look(ASIDE, 0.2).sim.snapshot().postures.head_turns[0, 1] for _ in range(95)]
    assert np.median(ups) < -0.5
    assert max(ups[5:]) > -0.25


def test_a_caller_talks_and_listens(meet):
    meeting = on_phone(meet(npc()), CALL)
    mouths = [meeting.look(ASIDE, 0.1).sim.snapshot().postures.faces[0, MOUTH] for _ in range(190)]
    assert max(mouths) > 0.3
    assert np.median(mouths) < 0.15


def test_someone_on_a_phone_takes_longer_to_stop_and_only_then_lowers_it(meet):
    free, reader = meet(npc()).look("ada", 2), on_phone(meet(npc())).look("ada", 2.9)
    assert reader.sim.snapshot().postures.held_weights[0] == 1
    reader.look("ada", 1.5)
    for kind in ("noticed", "engaged"):
        assert reader.times(kind)[0] == pytest.approx(2.5 * free.times(kind)[0], abs=2 * TICK)
    assert reader.sim.snapshot().postures.held[0] == NOTHING


def test_a_call_gets_through_to_a_reader(meet):
    free, reader = (each.call().look("ada", 2) for each in (meet(npc()), on_phone(meet(npc()))))
    assert reader.times("engaged") == free.times("engaged") != []


def test_a_touch_has_a_reader_lower_the_phone(meet):
    meeting = on_phone(meet(npc(at=(0.9, 0))))
    meeting.look("ada", 0.3).look("ada", 0.8, right=Hand(Pose((0.8, 0, 1.3))))
    assert meeting.of("touched")
    assert not people_of(meeting).holding.is_on_phone[0]


def test_fewer_glance_at_a_user_from_a_phone(meet):
    def glances(on_phones):
        angles = np.linspace(0, 360, 40, endpoint=False)
        places = 4 * np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
        tables = (npc(f"n{k}", places[k].tolist(), angles[k] - 180) for k in range(40))
        meeting = meet(*tables)
        people_of(meeting).holding.is_on_phone[:] = on_phones
        meeting.look((0.1, 0, 9), 0.3)
        return people_of(meeting)._reflexes.glances.drawn_to(("user", "me")).sum()

    assert 0 < glances(True) < 0.6 * glances(False)
