"""How far each finger is closed, from what a controller senses of them."""

from collections.abc import Sequence

from gestures.hand import Curls

RESTING, CLENCHED = 0.25, 0.85
"""The curl of a thumb or an index finger that lies on its sensor: in a loose hand, and in one that
squeezes the grip. So a controller that is only held is an open hand."""
CLOSES_IN = 0.08
"""Seconds that a finger takes from straight to closed. A touch sensor says only yes or no."""
STEPS = 256
"""Curls are whole numbers of these, which a recording stores in few bytes."""


def touch_curls(trigger: float, grip: float, *, thumb_down: bool, index_down: bool) -> Curls:
    """The curls of a hand whose controller senses the touch of thumb and index finger."""
    down = RESTING + (CLENCHED - RESTING) * grip
    index = down + (1 - down) * trigger if index_down else trigger
    return down if thumb_down else 0.0, index, grip, grip, grip


def eased(last: Sequence[float] | None, wanted: Curls, elapsed: float) -> Curls:
    """The curls that fingers reach in so many seconds, on their way to those wanted."""
    most = elapsed / CLOSES_IN
    pairs = zip(last or wanted, wanted, strict=True)
    thumb, index, middle, ring, little = (
        round(STEPS * min(max(end, start - most), start + most)) / STEPS for start, end in pairs
    )
    return thumb, index, middle, ring, little
