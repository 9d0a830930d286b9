"""How much a file may hold, and what is raised when it cannot be used."""

from passerby_base.errors import PasserbyError

MAX_BYTES = 300_000_000
"""The size of one file."""
MAX_UNPACKED = 2_000_000_000
"""Bytes of all that a model refers to, once it is decompressed."""
MAX_TRIANGLES = 2_000_000
MAX_CHARACTER_TRIANGLES = 500_000
MAX_TEXTURE_SIDE = 8192
MAX_NODES = 100_000
MAX_BONES = 4096
MAX_NESTING = 256
MAX_FRAMES = 200_000
MAX_SECONDS = 600
"""The length of the part of a clip that is played."""


class ModelError(PasserbyError):
    """A character, clip or model that cannot be used. Whoever catches it names the file."""


def damaged(cause: str) -> ModelError:
    return ModelError(f"{cause}. Export it again.")


def at_most(count: float, limit: int, what: str, mend: str = "Simplify it.") -> None:
    """Refuse a count that is over its limit."""
    if count > limit:
        raise ModelError(f"{count:,.0f} {what} are over the limit of {limit:,}. {mend}")
