"""`passerby gear`."""

from pathlib import Path

import click

from passerby.cli.options import HELP_FLAGS, BadInput, plain_errors


@click.command(context_settings=HELP_FLAGS)
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--seconds", type=float, metavar="S", help="Stop after so long, not at Ctrl+C.")
def gear(file: Path, seconds: float | None) -> None:
    """Show what a lab's trackers send, and how a gear file maps it.

    FILE is a gear file (.toml), or a VRPN log (.vrpn).
    """
    if seconds is not None and not seconds > 0:
        raise BadInput("--seconds must be above 0.")
    with plain_errors():
        from passerby.cli.gear_monitor import monitor

        monitor(file, seconds)
