"""Which rules a world's files are read by. A recording keeps the ground that it was walked on.

Edition 1 ignored `scale` on plans, coordinate systems, map tags, roofs, and glTF's instances,
hidden nodes, node weights and glass. Only a world that was stored then is still read so.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from worlds.errors import WorldError

FIRST = 1
LATEST = 2
EDITION: ContextVar[int] = ContextVar("edition", default=LATEST)


def is_first_edition() -> bool:
    return EDITION.get() == FIRST


@contextmanager
def using_edition(edition: int) -> Iterator[None]:
    """Read files by that edition's rules within the block."""
    if not FIRST <= edition <= LATEST:
        raise WorldError("it was stored by a later Passerby. Upgrade this one.")
    token = EDITION.set(edition)
    try:
        yield
    finally:
        EDITION.reset(token)
