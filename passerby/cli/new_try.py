"""`passerby new` and `passerby try`: start a world, and see what a personality does."""

from pathlib import Path
from typing import Any

import click

from passerby.cli.common import BadInput, Command, integer_option, script_options

LONGEST_WAIT = 3600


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
@click.argument("file", metavar="PERSONALITY")
@click.option("--gesture", multiple=True, metavar="NAME", help="Hold their eye and make it.")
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
    help="The longest to watch any one answer. The default is 45.",
)
@script_options
def try_(file: str, world: str | None, scripts: bool, trust: bool, **given: Any) -> None:
    """Print what a personality does, with no window. It runs scripts that you trust.

    PERSONALITY is a file, or a shipped one such as shy. The acts, from --gesture to --again, can be
    repeated, and happen in the order given. The default is --gesture wave.

    For example: passerby try shy --gesture wave --again --gesture wave
    """
    from npc.events import ScriptFailed
    from passerby.authoring.personality_loader import load_test_world
    from passerby.authoring.personality_tester import Act, PersonalityTester

    seed = given.pop("seed")
    seconds = given.pop("seconds")
    seated = given.pop("seated")
    names = {kind: iter(value if isinstance(value, tuple) else ()) for kind, value in given.items()}
    typed = click.get_current_context().meta["typed"]
    acts = [Act(kind, str(next(names[kind], ""))) for kind in typed if kind in names]
    test_world = load_test_world(file, world, scripts=scripts, trusted=trust)
    tester = PersonalityTester(test_world, seed, click.echo, seated=seated)
    tester.run(acts or [Act("gesture", "wave")], seconds)
    raise SystemExit(2 if tester.events_since(0, ScriptFailed) else 0)


@click.command(cls=Command)
@click.argument("folder", type=Path)
def new(folder: Path) -> None:
    """Write a small world, with a personality and a script, to start from.

    No file that is already there is ever replaced.
    """
    from passerby.authoring.new_world import next_steps, write_starter

    click.echo(next_steps(folder, write_starter(folder)))
