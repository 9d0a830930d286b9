"""The ground that someone takes up, with what they push or ride in."""

import math
from typing import NamedTuple

from npc.body.items import PRAM, WHEELCHAIR

WIDE_RADIUS = 0.35
"""Metres, for a pram or a wheelchair."""
BEHIND_PRAM = 0.17
"""Metres from the disc's middle back to whoever pushes. Any more, and others tread on them."""


class Footprint(NamedTuple):
    """The disc that the crowd moves someone by, in metres."""

    radius: float = 0.2
    ahead: float = 0.0
    """From their body to its middle."""
    aside: float = 0.0
    """Radians by which they turn from someone at arm's length, to have nothing between the two."""


ON_FOOT = Footprint()
FOOTPRINTS = {
    PRAM: Footprint(WIDE_RADIUS, BEHIND_PRAM, math.radians(55)),
    WHEELCHAIR: Footprint(WIDE_RADIUS),
}
"""By item, for those that differ from ON_FOOT."""
