"""The lists, tables and warnings that descriptions are made of."""

from collections.abc import Iterable


def listed(items: Iterable[str], between: str = ", ", most: int = 10) -> str:
    """The first `most` items and a count of the rest, or "none"."""
    found = list(items)
    rest = f" and {len(found) - most:,} more" if len(found) > most else ""
    return between.join(found[:most]) + rest or "none"


def table(title: str, rows: Iterable[tuple[str, object]], key_width: int = 10) -> str:
    return "\n".join([title, *(f"  {key:<{key_width}} {value}" for key, value in rows)])


def with_warnings(text: str, warnings: Iterable[str]) -> str:
    return "\n".join([text, *(f"Warning: {warning}" for warning in warnings)])
