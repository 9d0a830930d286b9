"""`passerby doctor`: say what works on this machine."""

import click

from passerby.cli.common import Command


@click.command(cls=Command)
def doctor() -> None:
    """Say what works on this machine, and what to do about the rest.

    If there is a headset, wear it: it shows the park for a few seconds, to time the frames.
    """
    from passerby.cli.doctor.report import examine

    faults = 0
    for finding in examine():  # each as it comes: a runtime can take the process down with it
        click.echo(finding)
        faults += finding.verdict == "FAULT"
    raise SystemExit(2 if faults else 0)
