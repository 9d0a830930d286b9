"""Runs a world's rehearsals one after another, and sums them up."""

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
    if unfired := coverage.unfired():
        listed = unfired if tells_all else unfired[:MOST_UNFIRED]
        more = [f"and {len(unfired) - len(listed):,} more"] if listed != unfired else []
        output(printable("\n  ".join(["Never fired:", *listed, *more]), keep="\n"))
    output(printable(_summary(outcomes)))
    if any(outcome.has_script_error for outcome in outcomes.values()):
        return SCRIPT_FAILED
    return FAILED if any(outcome.has_failed for outcome in outcomes.values()) else PASSED


def idle_rehearsal(seconds: float) -> Rehearsal:
    """What is run in a world that has none: the visitor stands at the start."""
    return Rehearsal("", (Act(f"wait {seconds:g}", "wait", seconds=seconds),))


def how_to_write_one(world: World) -> str:
    name = world.npcs[0].name if world.npcs else "nearest"
    subject = name if world.npcs else "anyone"
    steps = f"go to {name}", "gesture wave", f"expect {subject} answers gesture wave"
    quoted = ", ".join(f'"{step}"' for step in steps)
    return (
        "This world has no rehearsal, so the visitor only stands at the start. Type steps with\n"
        f'--do "{steps[0]}" --do "{steps[1]}", or add this to its file:\n'
        f'  [[rehearsal]]\n  name = "a wave"\n  do = [{quoted}]'
    )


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
