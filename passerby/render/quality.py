"""How much drawing a machine can afford."""

from typing import NamedTuple

import moderngl

from passerby.render.context import is_software


class Quality(NamedTuple):
    samples: int
    shadow_size: int
    shadow_reach: float
    """Metres from the shadow map's centre to its edge."""
    detail: float
    """Scales the distances at which coarser meshes take over."""


FINE = Quality(samples=4, shadow_size=4096, shadow_reach=26.0, detail=1.0)
QUICK = Quality(samples=0, shadow_size=1536, shadow_reach=14.0, detail=0.5)
"""For moving pictures without a GPU."""


def affordable(gl: moderngl.Context) -> Quality:
    """For moving pictures."""
    return QUICK if is_software(gl) else FINE
