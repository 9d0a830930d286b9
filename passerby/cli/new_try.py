"""`passerby new` and `passerby try`: start a world, and see what its people do."""

from pathlib import Path
from typing import Any

import click

from passerby.cli.common import BadInput, Command, integer_option, script_options

LONGEST_WAIT = 3600
FOR_WORLDS = ("rehearsal", "do")
FOR_BOTH = ("tells_all", "seed", "seconds", "scripts", "trust")
"""Of `try`'s parameters. The rest are for a personality."""


class OrderedCommand(Command):
    """A command that notes the order in which options were typed: click groups them by name."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, typed = self.make_parser(ctx).parse_args(list(args))
        ctx.meta["typed"] = [option.name for option in typed]
        return super().parse_args(ctx, args)


def _check_seconds(context: click.Context, option: click.Parameter, given: Any) -> Any:
    if not all(0 < seconds <= LONGEST_WAIT for seconds in (given if option.multiple else [given])):
        raise BadInput(f"--{option.name} takes seconds, above 0 and at most {LONGEST_WAIT:,}.")
    return given


@click.command("try", cls=OrderedCommand)
@click.argument("file", metavar="WORLD|PERSONALITY")
@click.option("--rehearsal", multiple=True, metavar="NAME", help="Run only this one of a world's.")
@click.option("--do", multiple=True, metavar="STEP", help="Rehearse these steps in a world.")
@click.option("--all", "tells_all", is_flag=True, help="Tell of everyone, and of every rule.")
@click.option("--gesture", multiple=True, metavar="NAME", help="Hold their eye and make it.")
@click.option("--reply", multiple=True, metavar="TEXT", help="Answer their question.")
@click.option("--scribble", count=True, help="Make a gesture that nobody knows.")
@click.option("--stare", count=True, help="Keep looking.")
@click.option("--call", count=True, help="Call out.")
@click.option("--call-name", count=True, help="Call them by name.")
@click.option("--close", count=True, help="Come too close.")
@click.option("--touch", count=True, help="Put a hand on them.")
@click.option("--event", multiple=True, metavar="NAME", help="Raise a world event beside them.")
@click.option(
    "--wait", multiple=True, type=float, callback=_check_seconds, metavar="S", help="Let time pass."
)
@click.option("--join", count=True, help="Step into their conversation.")
@click.option("--push-in", count=True, help="Push into a queue ahead of them.")
@click.option("--buy", count=True, help="Be their customer, and be served.")
@click.option("--again", count=True, help="Look away, and meet them again.")
@click.option("--seated", is_flag=True, help="Have them start on a seat.")
@click.option("--world", metavar="WORLD", help="Meet there, with its goals, clips and gestures.")
@integer_option("--seed", 0, None, "For other draws.", default=0)
@click.option(
    "--seconds",
    default=45.0,
    callback=_check_seconds,
    metavar="S",
    help="The longest to watch one answer of a personality, or a world that has no rehearsal. "
    "The default is 45.",
)
@script_options
def try_(file: str, **given: Any) -> None:
    """Print what a world's cast or one personality does, and why, with no window.

    WORLD is a file, or a shipped one such as park. Its rehearsals are run, and the exit code is 1
    if one fails. Scripts that you trust are run too.

    For example: passerby try town/world.toml --do "go to ada" --do "gesture wave"

    PERSONALITY is a file, or a shipped one such as shy. The acts, from --gesture to --again, can be
    repeated, and happen in the order given. The default is --gesture wave.

    For example: passerby try shy --gesture wave --again --gesture wave
    """
    from passerby.authoring.file_kinds import is_world

    typed = [name for name in click.get_current_context().meta["typed"] if name in given]
    if is_world(file):
        if stray := [name for name in typed if name not in (*FOR_WORLDS, *FOR_BOTH)]:
            option = stray[0].replace("_", "-")
            raise BadInput(
                f"{file}: this is a world, and --{option} is for a personality. "
                'Give the visitor steps, as in --do "look at ada" --do "gesture wave".'
            )
        raise SystemExit(_try_world(file, **{key: given[key] for key in (*FOR_WORLDS, *FOR_BOTH)}))
    if stray := [name for name in typed if name in FOR_WORLDS]:
        raise BadInput(
            f"{file}: --{stray[0]} is for a world. Give a personality acts, as in --gesture wave."
        )
    raise SystemExit(_try_personality(file, typed, given))


def _try_world(
    file: str,
    *,
    rehearsal: tuple[str, ...],
    do: tuple[str, ...],
    tells_all: bool,
    seed: int,
    seconds: float,
    scripts: bool,
    trust: bool,
) -> int:
    from passerby.authoring.rehearsal import report
    from passerby.runner.warm_up import compile_simulation
    from passerby.runner.world_choice import WorldChoice
    from passerby.trust import Trust

    if do and rehearsal:
        raise BadInput("--do is a rehearsal of its own. Leave out it or --rehearsal.")
    world = WorldChoice(file).load(Trust(everything=trust), scripts=scripts)
    chosen = report.choose_rehearsals(world, file, rehearsal, do)
    compile_simulation(world)
    if not chosen:
        return report.watch(world, seconds, seed, click.echo, tells_all=tells_all)
    return report.rehearse(world, chosen, seed, click.echo, tells_all=tells_all)


def _try_personality(file: str, typed: list[str], given: dict[str, Any]) -> int:
    from npc.events import ScriptFailed
    from passerby.authoring.personality_loader import load_test_world
    from passerby.authoring.personality_tester import Act, PersonalityTester

    kinds = [kind for kind in typed if kind not in (*FOR_BOTH, "world", "seated")]
    values = {kind: iter(given[kind] if isinstance(given[kind], tuple) else ()) for kind in kinds}
    acts = [Act(kind, str(next(values[kind], ""))) for kind in kinds]
    world = load_test_world(file, given["world"], scripts=given["scripts"], trusted=given["trust"])
    tester = PersonalityTester(
        world, given["seed"], click.echo, seated=given["seated"], tells_all=given["tells_all"]
    )
    tester.run(acts or [Act("gesture", "wave")], given["seconds"])
    return 2 if tester.events_since(0, ScriptFailed) else 0


@click.command(cls=Command)
@click.argument("folder", type=Path)
def new(folder: Path) -> None:
    """Write a small world, with a personality and a script, to start from.

    No file that is already there is ever replaced.
    """
    from passerby.authoring.new_world import next_steps, write_starter

    click.echo(next_steps(folder, write_starter(folder)))
