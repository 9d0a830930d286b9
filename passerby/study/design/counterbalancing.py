"""The orders in which participants meet the conditions."""


def balanced_orders(count: int) -> list[list[int]]:
    """A Williams design: each condition is in each place, and after each other, equally often.

    One Latin square does that for an even count. An odd count needs its mirror image too.
    """
    first = [(k + 1) // 2 if k % 2 else -(k // 2) % count for k in range(count)]
    square = [[(index + shift) % count for index in first] for shift in range(count)]
    return square + [row[::-1] for row in square] if count % 2 and count > 1 else square


def orders(kind: str, count: int) -> list[list[int]]:
    """Rows of conditions' indices. Participant 1 has the first, and the rows then repeat."""
    if kind == "balanced":
        return balanced_orders(count)
    return [list(range(count))] if kind == "fixed" else [[k] for k in range(count)]
