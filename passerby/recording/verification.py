"""Simulates a recording's inputs again, and compares."""

import json
from collections import defaultdict
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from passerby.codec.events import encode_event
from passerby.recording.errors import RecordingError
from passerby.recording.reader import Recording
from passerby.recording.snapshots import StoredSnapshot, checksum
from worlds import TICK, Event, Simulation, Snapshot, WorldError


class Verdict(NamedTuple):
    """How far a new run agreed with a recording."""

    seconds: float
    events: int
    snapshots: int
    difference: str | None
    """The first that was found."""


def verify(recording: Recording, *, run_scripts: bool = False) -> Verdict:
    """Run a recording's inputs again, and compare events, and positions to the last bit."""
    if recording.under_way:
        raise RecordingError(
            f"{recording.file}: it began {recording.under_way:.1f} s into a run, so it can be "
            "watched but not simulated again. To verify, record from a world's start."
        )
    if recording.scripts and not run_scripts:
        raise RecordingError(
            f"{recording.file}: verifying it would run {', '.join(recording.scripts)}. "
            "Scripts are code. If you trust them, pass run_scripts=True."
        )
    world = recording.world(run_scripts=run_scripts)
    simulation = Simulation(world, recording.seed)
    expected = defaultdict(list)
    for event in recording.events:
        # The first step also reports what a world opens with, such as who is in its queues.
        expected[max(round(event.time / TICK), 1)].append(event)
    stored, inputs = recording.stored_snapshots(), recording.inputs()
    due = next(stored, None)
    events = snapshots = tick = 0
    while True:
        if due and due.tick == tick:
            if difference := _compare_people(due, simulation.snapshot()):
                break
            due = next(stored, None)
            snapshots += 1
            continue
        if (step := next(inputs, None)) is None:
            return Verdict(tick * TICK, events, snapshots, None)
        tick += 1
        try:
            found = simulation.step(*step)
        except WorldError as cause:
            difference = f"a command that was obeyed is now refused: {cause}"
            break
        if difference := _compare_events(expected.pop(tick, []), found):
            break
        events += len(found)
    return Verdict(tick * TICK, events, snapshots, difference)


def _compare_events(stored: list[Event], found: list[Event]) -> str | None:
    for then, now in zip_longest(stored, found):
        if then is None or now is None or encode_event(then) != encode_event(now):
            return f"the recording has {_describe(then)}, and the simulation {_describe(now)}."
    return None


def _describe(event: Event | None) -> str:
    if event is None:
        return "no event"
    detail = json.dumps(json.loads(encode_event(event))["detail"], ensure_ascii=False)
    return f'"{event.kind}" (user {event.user}, npc {event.npc}, {detail})'


def _compare_people(stored: StoredSnapshot, found: Snapshot) -> str | None:
    if not np.array_equal(stored.ids, found.ids):
        return f"other people are there: {len(stored.ids)} then, and {len(found.ids)} now."
    then = stored.positions
    apart = np.linalg.norm(then - found.positions, axis=1)
    if apart.max(initial=0.0) > 0.001:
        row = int(apart.argmax())
        return (
            f"{found.names[row]} was at {then[row, :2].round(3).tolist()}, "
            f"and is now at {found.positions[row, :2].round(3).tolist()}."
        )
    if stored.record.checksum != checksum(found.positions):
        return "someone's position differs, by less than a millimetre."
    for move, prop in zip(stored.loose, found.loose, strict=False):
        if (move.position, move.rotation) != (prop.position, prop.rotation):
            return f"loose prop {move.index + 1}, a {prop.kind}, lies otherwise than it did."
    return None
