"""Gives a recording's input to a simulation again: its own, to verify it, or another."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from passerby.recording import Recording
from passerby.recording.recorded_simulation import RecordedSimulation
from passerby.recording.verification import verify
from passerby.recording.writer import this_platform
from passerby.runner.narration import EventReport, timed
from passerby.runner.options import Options
from passerby.runner.outputs import event_log
from passerby.runner.progress import progress
from passerby.runner.simulation_factory import SimulationFactory
from passerby.runner.world_choice import WorldChoice
from passerby.terminal import confirm, is_interactive, printable
from passerby.trust import SCRIPTS_RISK, Trust
from passerby_base.errors import PasserbyError
from worlds import Event, InputFrame, SetGestures, SetPersonalities, WorldError
from worlds.commands import Command


def open_recording(file: Path) -> Recording:
    """Open a recording, and say on the terminal what is missing from a damaged one."""
    recording = Recording(file)
    if damage := " ".join(recording.damage):
        print(f"{file}: {damage} The rest is used.", file=sys.stderr, flush=True)
    return recording


def report_verdict(recording: Recording, *, trusted: bool) -> bool:
    """Verify a recording, print the verdict, and return whether it repeats.

    Its scripts are its own, so no trusted folder vouches for them.
    """
    run_scripts = trusted
    if recording.scripts and not trusted:
        names = ", ".join(map(printable, recording.scripts))
        risk = f"{recording.file}: verifying it would run {names}. {SCRIPTS_RISK}"
        run_scripts = is_interactive() and confirm(f"{risk}\nAllow that, this once?")
        if not run_scripts:
            raise PasserbyError(f"{risk} To allow that, add --trust (or --run-scripts).")
    with progress("Compiling the simulation"):
        verdict = verify(recording, run_scripts=run_scripts)
    snapshots = f"everyone's position in {verdict.snapshots:,} snapshots"
    agreed = f"{verdict.events:,} events, and {snapshots}"
    if verdict.difference:
        print(f"{recording.file}: it differs at {verdict.seconds:.3f} s: {verdict.difference}")
        print(f"The same until then: {agreed}.")
        if recording.made_with != (here := f"Passerby {version('passerby')}, {this_platform()}"):
            print(f"A run repeats only where it was made: {recording.made_with}. This is {here}.")
        return False
    if verdict.seconds < recording.duration - 1e-6:
        print(
            f"{recording.file}: the same up to {verdict.seconds:.1f} s ({agreed}), but the input "
            "after that is damaged, so the rest cannot be verified."
        )
        return False
    print(f"{recording.file}: verified. All {verdict.seconds:.1f} s are the same: {agreed}.")
    return True


def rerun_in_world(recording: Recording, name: str, seed: int, options: Options) -> None:
    """Give a recording's input to a world, whose scripts run if trusted. Its own never do."""
    trust = Trust(everything=options.trust, shares=bool(options.record))
    world = WorldChoice(name).load(trust, scripts=options.scripts)
    labels = {"input from": recording.file.name}
    factory = SimulationFactory(
        replace(options, seed=seed), live=False, simulated=recording.simulated, labels=labels
    )
    with (
        factory,
        event_log(options.events, overwrite=options.overwrite) as log,
        progress("Compiling the simulation"),
    ):
        recorded = factory.begin(world)
        report = EventReport(log)
        for frames, commands in recording.inputs():
            report.add(_step(recorded, frames, commands))
        before = Counter(event.kind for event in recording.events)
        kinds = {"Stopped": "engaged", "Gestures": "gesture", "Responses": "response"}
        now = report.counts
        tallies = (f"{label}: {now[kind]} (was {before[kind]})." for label, kind in kinds.items())
        print(f"{recorded.simulation.time:.0f} s in {world.name}.", *tallies)
    factory.raise_fault()


def _step(
    recorded: RecordedSimulation, frames: dict[str, InputFrame], commands: Sequence[Command]
) -> list[Event]:
    """Step, leaving out any command that makes no sense in this world."""
    edits = SetPersonalities, SetGestures  # they would undo the very changes that are being tried
    commands = [command for command in commands if not isinstance(command, edits)]
    while True:
        try:
            return recorded.step(frames, commands)
        except WorldError as cause:
            kind = str(cause).partition(":")[0]
            kept = [command for command in commands if type(command).__name__ != kind]
            if len(kept) == len(commands):
                raise
            print(timed(recorded.simulation.time, f"left out: {cause}"), file=sys.stderr)
            commands = kept
