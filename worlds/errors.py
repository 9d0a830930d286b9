"""What loading and running a world raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from passerby_base.errors import PasserbyError


class WorldError(PasserbyError):
    """A file, input or command that cannot be used. The message names the place and the mend."""


def require_type(value: object, kind: type, what: str) -> None:
    """Refuse a wrong type on entry, where it cannot yet leave a step half done."""
    if not isinstance(value, kind):
        raise WorldError(f"{what} must be of type {kind.__name__}, not {type(value).__name__}.")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file's name, or a place in it, in front of any complaint from within."""
    try:
        yield
    except PasserbyError as cause:
        raise WorldError(f"{place}: {cause}") from None
