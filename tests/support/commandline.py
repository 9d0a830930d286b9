"""The command, run in the test's own process."""

import io
from contextlib import redirect_stderr, redirect_stdout

import click
import pytest

from passerby.cli import main
from passerby.cli.commands import SUBCOMMANDS, run


def passerby(*arguments):
    """The exit code, and both streams as a terminal would show them."""
    shown = io.StringIO()
    with redirect_stdout(shown), redirect_stderr(shown), pytest.raises(SystemExit) as ending:
        main([str(argument) for argument in arguments])
    lines = shown.getvalue().splitlines(keepends=True)
    return ending.value.code, "".join(line for line in lines if "(only the first time)" not in line)


def every_command():
    """Each with the words that lead to it."""
    for name, command in {"": run, **SUBCOMMANDS}.items():
        if isinstance(command, click.Group):
            yield from ((f"{name} {word}", inner) for word, inner in command.commands.items())
        else:
            yield name, command
