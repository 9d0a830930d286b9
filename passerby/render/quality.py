"""How much drawing a machine can afford."""

from typing import NamedTuple

import moderngl

from passerby.render.context import is_software


class Quality(NamedTuple):
    samples: int
    shadow_size: int
    shadow_reach: float
    """Metres from the centre to the edge of the map of people's shadows."""
    detail: float
    """Scales the distances at which coarser meshes take over."""
    fixed_shadow_size: int = 4096
    smooth: bool = True
    """Whether shadows are softened, and textures blend from one size to the next."""

    @property
    def filter(self) -> tuple[int, int]:
        shrinking = (
            moderngl.LINEAR_MIPMAP_LINEAR if self.smooth else moderngl.NEAREST_MIPMAP_NEAREST
        )
        return shrinking, moderngl.LINEAR if self.smooth else moderngl.NEAREST


FINE = Quality(samples=4, shadow_size=3072, shadow_reach=20.0, detail=1.0)
QUICK = Quality(0, 1024, 10.0, 0.5, fixed_shadow_size=2048, smooth=False)
"""For moving pictures without a GPU."""
QUALITIES: dict[str | None, Quality] = {"low": QUICK, "high": FINE}
"""By the names that `--quality` takes."""


def affordable(gl: moderngl.Context) -> Quality:
    """For moving pictures."""
    return QUICK if is_software(gl) else FINE
