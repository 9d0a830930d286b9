"""Runs a world's rehearsals one after another, and sums them up."""

import json
from collections.abc import Callable, Sequence

from passerby.authoring.rehearsal.names import WorldNames
from passerby.authoring.rehearsal.rehearser import Outcome, Rehearser
from passerby.authoring.rehearsal.rule_coverage import RuleCoverage
from passerby.authoring.rehearsal.script import Act, Rehearsal, parse_rehearsal, read_rehearsals
from passerby.terminal import printable
from passerby_base.errors import PasserbyError
from passerby_base.spelling import known_name
from worlds import World
from worlds.errors import located

MOST_UNFIRED = 10
"""Rules that are listed as never having fired, unless all are asked for."""
PASSED, FAILED, SCRIPT_FAILED = 0, 1, 2
"""Exit codes."""


def choose_rehearsals(
    world: World, file: str, wanted: Sequence[str], typed: Sequence[str]
) -> list[Rehearsal]:
    """The steps that were `typed`, or the file's rehearsals of the `wanted` names, or all."""
    if typed:
        with located("--do"):
            return [parse_rehearsal("", typed, WorldNames(world))]
    with located(file):
        written = {rehearsal.name: rehearsal for rehearsal in read_rehearsals(world)}
        if wanted and not written:
            raise PasserbyError("it has no [[rehearsal]]. Add one, or type its steps with --do.")
        return [written[known_name(name, written, "rehearsal")] for name in wanted or written]


def rehearse(
    world: World,
    rehearsals: Sequence[Rehearsal],
    seed: int,
    output: Callable[[str], None],
    *,
    tells_all: bool = False,
) -> int:
    """Print each rehearsal, the rules that none set off, and a summary. Returns the exit code."""
    coverage = RuleCoverage(world)
    outcomes = {}
    for rehearsal in rehearsals:
        if rehearsal.name:
            output(printable(f'Rehearsal "{rehearsal.name}"'))
        rehearser = Rehearser(world, seed, output, coverage, tells_all=tells_all)
        outcomes[rehearsal.name] = rehearser.run(rehearsal)
    _list_unfired(coverage, output, tells_all=tells_all)
    output(printable(_summary(outcomes)))
    if any(outcome.has_script_error for outcome in outcomes.values()):
        return SCRIPT_FAILED
    return FAILED if any(outcome.has_failed for outcome in outcomes.values()) else PASSED


def watch(
    world: World, seconds: float, seed: int, output: Callable[[str], None], *, tells_all: bool
) -> int:
    """Let time pass in a world that has no rehearsal, and say how to write one."""
    coverage = RuleCoverage(world)
    waiting = Rehearsal("", (Act(f"wait {seconds:g}", "wait", seconds=seconds),))
    outcome = Rehearser(world, seed, output, coverage, tells_all=tells_all).run(waiting)
    _list_unfired(coverage, output, tells_all=tells_all)
    name = world.npcs[0].name if world.npcs else "anyone"
    steps = [json.dumps(step, ensure_ascii=False) for step in (f"go to {name}", "gesture wave")]
    expectation = json.dumps(f"expect {name} answers gesture wave", ensure_ascii=False)
    for line in (
        "This world has no rehearsal, so the visitor only stood at the start. Add one to its file:",
        "  [[rehearsal]]",
        f"  do = [{', '.join(steps)}, {expectation}]",
        f"Or type its steps: --do {' --do '.join(steps)}",
    ):
        output(printable(line))
    return SCRIPT_FAILED if outcome.has_script_error else PASSED


def _list_unfired(
    coverage: RuleCoverage, output: Callable[[str], None], *, tells_all: bool
) -> None:
    if unfired := coverage.unfired():
        listed = unfired if tells_all else unfired[:MOST_UNFIRED]
        more = [f"and {len(unfired) - len(listed):,} more"] if listed != unfired else []
        output("\n  ".join(["Never fired:", *map(printable, listed), *more]))


def _summary(outcomes: dict[str, Outcome]) -> str:
    met = _counted(sum(outcome.met for outcome in outcomes.values()), "expectation")
    failed = [name for name, it in outcomes.items() if it.has_failed or it.has_script_error]
    if not failed:
        return f"{_counted(len(outcomes), 'rehearsal')} passed, with {met} met."
    names = ", ".join(f'"{name}"' for name in failed if name)
    cause = ", and a script was stopped" * any(it.has_script_error for it in outcomes.values())
    total = _counted(len(outcomes), "rehearsal")
    return f"{len(failed)} of {total} failed{cause}{f': {names}' if names else ''}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
