"""The `passerby` command. Heavy imports wait until a command runs, so that --help is instant."""

import io
import sys
from collections.abc import Sequence

from passerby.cli.commands import SUBCOMMANDS, run


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs the command. It exits with 0, or with 2 and one message if the input is at fault."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot encode every name
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments and arguments[0] in SUBCOMMANDS:
        SUBCOMMANDS[arguments[0]].main(arguments[1:], f"passerby {arguments[0]}")
    else:
        run.main(arguments, "passerby")
