"""The one rule for the files that commands write: none is replaced without --overwrite.

A command declares each with `output_option`, and takes `overwrite_option`, which checks them all
before the command begins.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from passerby.cli.common import BadInput, Decorator
from passerby.files import holds_data, never_replacing, unused_name


class OutputFile(click.Path):
    """The type of an option or argument that names a file to write."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, readable=False, writable=True, path_type=Path)


def output_option(name: str, suffixes: tuple[str, ...], text: str) -> Decorator:
    """An option that names a file to write. It is checked now, not after a long run."""

    def check(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in suffixes:
            raise BadInput(f"--{name} {path}: give it a name that ends in {' or '.join(suffixes)}.")
        if path and not (os.path.isdir(path.parent) and os.access(path.parent, os.W_OK)):  # noqa: PTH112
            raise BadInput(f"--{name} {path}: there is no folder {path.parent} to write in.")
        return path

    return click.option(f"--{name}", type=OutputFile(), callback=check, metavar="FILE", help=text)


events_option = output_option(
    "events", (".jsonl", ".ndjson", ".json", ".txt", ".log"), "Log events as JSON Lines."
)
record_option = output_option("record", (".mcap",), "Record it all, to replay or analyse.")


def overwrite_option(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --overwrite, and holds the command's outputs to the rule."""

    @wraps(command)
    def checked(**given: Any) -> None:
        outputs = {}
        inputs = []
        for parameter in click.get_current_context().command.params:
            value = given.get(parameter.name or "")
            if value and isinstance(parameter.type, OutputFile):
                is_option = isinstance(parameter, click.Option)
                outputs[f"{parameter.opts[0]} {value}" if is_option else str(value)] = value
            else:
                values = value if isinstance(value, tuple) else (value,)
                inputs += [Path(word) for word in values if isinstance(word, str | Path)]
        with guarded(outputs, inputs, overwrite=given["overwrite"]):
            command(**given)

    text = "Replace files that exist. An old one stays until the new one is whole."
    return click.option("--overwrite", is_flag=True, help=text)(checked)


@contextmanager
def guarded(
    outputs: Mapping[str, Path], inputs: Sequence[Path], *, overwrite: bool
) -> Iterator[None]:
    """Refuses outputs that would cost a file. The keys are what a message should call them."""
    for (label, path), (other_label, other) in combinations(outputs.items(), 2):
        if _is_same_file(path, other):
            raise BadInput(f"{label} and {other_label} are one file. Give each its own name.")
    existing = {label: path for label, path in outputs.items() if holds_data(path)}
    for label, path in outputs.items():
        if any(_is_same_file(path, other) for other in inputs):
            raise _input_error(label)
    for label, path in existing.items():
        if not overwrite:
            raise BadInput(
                f"{label}: it exists. Choose another name, such as {unused_name(path).name}, "
                "or add --overwrite."
            )
    if not existing:
        with never_replacing(() if overwrite else outputs.values()):
            yield
        return
    from worlds.files.reading import observing_reads  # slow to import

    def refuse_output(read: Path) -> None:
        # Files name others, such as a model its textures, so some inputs show only when read.
        for label, path in existing.items():
            if _is_same_file(path, read):
                raise _input_error(label)

    with observing_reads(refuse_output):
        yield


def _input_error(label: str) -> BadInput:
    return BadInput(f"{label}: this command reads that file itself. Choose another name.")


def _is_same_file(path: Path, other: Path) -> bool:
    """Whether they are one file, or would be once written where letter case is ignored."""
    try:
        return path.samefile(other)
    except FileNotFoundError:
        return os.path.realpath(path).casefold() == os.path.realpath(other).casefold()
    except (OSError, ValueError):  # a word that is no file's name
        return False
