"""`passerby gear`: watch what a lab's trackers send."""

from pathlib import Path

import click

from passerby.cli.common import PATH, BadInput, Command


@click.command(cls=Command)
@click.argument("file", type=PATH)
@click.option("--seconds", type=float, metavar="S", help="Stop after so long, not at Ctrl+C.")
def gear(file: Path, seconds: float | None) -> None:
    """Show what a lab's trackers send, and how a gear file maps it.

    FILE is a gear file (.toml), or a VRPN log (.vrpn).
    """
    if seconds is not None and not seconds > 0:
        raise BadInput("--seconds must be above 0.")
    from passerby.cli.reports.gear_monitor import monitor

    monitor(file, seconds)
