"""What the commands share: common options, and plain errors."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from passerby.app.options import RUNTIMES, Options
from passerby.errors import PasserbyError

HELP_FLAGS = {"help_option_names": ["-h", "--help"]}
PICTURES = (".png", ".jpg", ".jpeg")


class BadInput(click.ClickException):
    exit_code = 2


@contextmanager
def plain_errors() -> Iterator[None]:
    """What the user can mend becomes one message. Our own faults keep their traceback."""
    from crowd import CrowdError
    from gestures import GestureError
    from worlds import WorldError

    try:
        yield
    except (CrowdError, GestureError, WorldError, PasserbyError) as error:
        raise BadInput(str(error)) from None


def output_option(name: str, suffixes: tuple[str, ...], text: str) -> Callable[..., Any]:
    """A file to write. It is checked now, not after a long run."""

    def check(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in suffixes:
            raise BadInput(f"--{name} {path}: give it a name that ends in {' or '.join(suffixes)}.")
        if path and not os.access(path.parent, os.W_OK):
            raise BadInput(f"--{name} {path}: there is no folder {path.parent} to write in.")
        return path

    kind = click.Path(dir_okay=False, writable=True, path_type=Path)
    return click.option(f"--{name}", type=kind, callback=check, metavar="FILE", help=text)


runtime_option = click.option(
    "--runtime",
    type=click.Choice(RUNTIMES, case_sensitive=False),
    help="Use this one, not the first that works. Implies --vr.",
)
gear_option = click.option(
    "--gear",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Use a lab's trackers, over VRPN or Ubi-Interact, as this file maps them.",
)
scripts_option = click.option(
    "--no-scripts",
    "scripts",
    flag_value=False,
    default=True,
    help="Run no Python but the shipped personalities' own.",
)
events_option = output_option(
    "events", (".jsonl", ".ndjson", ".json", ".txt", ".log"), "Log events as JSON Lines."
)
record_option = output_option("record", (".mcap",), "Record it all, to replay or analyse.")
overwrite_option = click.option("--overwrite", is_flag=True, help="Let --record replace a file.")


def check_record(options: Options) -> None:
    if options.overwrite and not options.record:
        raise BadInput("--overwrite is for --record. Add that, or leave it out.")
    if options.record and os.path.lexists(options.record) and not options.overwrite:
        raise BadInput(
            f"--record {options.record}: it exists. Choose another name, or add --overwrite."
        )
