"""Asking in the terminal, and making other people's text safe to print there."""

import sys


def is_interactive() -> bool:
    """Whether a question would be seen, and could be answered."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def confirm(question: str) -> bool:
    """Ask a question. Anything but a plain yes is a no."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def printable(text: object, keep: str = "") -> str:
    """The text with a "?" for whatever could steer a terminal, other than those in `keep`."""
    return "".join(char if char.isprintable() or char in keep else "?" for char in str(text))
