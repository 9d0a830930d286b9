"""`passerby replay`: watch a recording, verify it, or let it drive another world."""

import math
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from passerby.cli import common
from passerby.cli.common import PATH, PICTURES, BadInput, Command
from passerby.cli.outputs import events_option, output_option, overwrite_option, record_option
from passerby.replay.options import VIEWS, ReplayOptions
from passerby.runner.options import Options


def _number_option(names: str, metavar: str, low: float, high: float | None, text: str) -> Any:
    def check(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
        if value is not None and not math.isfinite(value):  # a range lets "nan" through
            raise BadInput(f"{option.opts[0]} {value}: give it a number.")
        return value

    kind = click.FloatRange(low, high)
    return click.option(*names.split(), type=kind, callback=check, metavar=metavar, help=text)


@click.command(cls=Command)
@click.argument("file", type=PATH)
@common.choice_option(
    "--view", VIEWS, "Through the user's eyes, from a camera behind them, or from above."
)
@click.option("--user", metavar="NAME", help="Whom to watch, if there were several.")
@_number_option("--from start", "SECONDS", 0, None, "Where to begin, or to take the screenshot.")
@_number_option("--to end", "SECONDS", 0, None, "Where to stop.")
@_number_option("--speed", "TIMES", 0.01, 1000, "There is sound only at 1, the default.")
@_number_option("--span", "METRES", 5, None, "How much ground the top view's height takes in.")
@click.option("--bare", is_flag=True, help="Show no timeline and no events.")
@output_option("video", (".mp4",), "Film it, with no window.")
@output_option("screenshot", PICTURES, "Save one moment, with no window.")
@common.quality_option
@common.vr_options("Stand in it, with a headset.")
@click.option("--verify", is_flag=True, help="Simulate its input again, and compare.")
@click.option("--world", metavar="WORLD", help="Let its input drive this world, with no window.")
@common.integer_option("--seed", 0, None, "For --world, not its own.")
@record_option
@overwrite_option
@events_option
@common.scripts_option
@click.option(
    "--trust",
    "--run-scripts",
    is_flag=True,
    help="Without asking, run the scripts of --world, or with --verify the recording's own.",
)
def replay(file: Path, verify: bool, world: str | None, seed: int | None, **given: Any) -> None:
    """Watch a recording. It plays from what was stored, and runs no script."""
    names = (field.name for field in fields(ReplayOptions))
    watching = ReplayOptions(**{name: given.pop(name) for name in names})
    options = Options(**given)
    _check_watching(watching, options, simulates=verify or bool(world))
    if verify and world:
        raise BadInput("--verify simulates the recording's own world. Leave out it or --world.")
    if options.trust and not (verify or world):
        raise BadInput("--trust is for --verify and --world. Watching runs no script.")
    if verify and not options.scripts:
        raise BadInput("--verify has to run whatever scripts the recording ran. Leave out one.")
    if not world and (options.record or options.events or seed is not None):
        raise BadInput("--record, --events and --seed are for a new run. Add --world.")
    from passerby.runner.rerun import open_recording, report_verdict, rerun_in_world

    with open_recording(file) as recording:
        if verify:
            raise SystemExit(0 if report_verdict(recording, trusted=options.trust) else 1)
        if world:
            rerun_in_world(recording, world, recording.seed if seed is None else seed, options)
        else:
            from passerby.render.mesh_cache import prebuilding_meshes
            from passerby.replay.launch import show

            with prebuilding_meshes():
                show(recording, watching, options)


def _check_watching(watching: ReplayOptions, options: Options, *, simulates: bool) -> None:
    exports = options.video or options.screenshot
    if simulates and (watching != ReplayOptions() or exports or options.vr or options.quality):
        raise BadInput("--verify and --world show nothing. Leave out the options for watching.")
    if options.vr and exports:
        raise BadInput("--video and --screenshot need no headset. Leave out them or --vr.")
    if options.vr and (watching.view or watching.bare or watching.span):
        raise BadInput("In a headset the view is your own. Leave out --view, --span and --bare.")
    if watching.span and watching.view != "top" and exports:
        raise BadInput("--span is for the top view. Add --view top.")
    if watching.end is not None and watching.end <= (watching.start or 0.0):
        raise BadInput(f"--to {watching.end:g} must be later than --from {watching.start or 0:g}.")
