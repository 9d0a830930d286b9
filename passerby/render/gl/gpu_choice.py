"""Which GPU draws, on a computer that has two."""

import re
import sys
from pathlib import Path

INTEGRATED = re.compile(
    r"Intel(?!.*\b[AB]\d\d)"  # but for Arc's cards, such as the A770
    r"|Radeon(\(TM\))? ((RX )?Vega \d\d? )?Graphics"
    r"|Radeon(\(TM\))? \d{3,4}[MS]\b"
)


def is_integrated(renderer: str) -> bool:
    """Whether OpenGL's name for a GPU is that of one built into an Intel or AMD processor."""
    return bool(INTEGRATED.search(renderer))


def how_to_choose() -> str:
    """A sentence on giving Passerby the fast GPU."""
    if sys.platform == "win32":
        # A virtual environment's python.exe only starts this one.
        program = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
        return f"In Settings > System > Display > Graphics, give {program} High performance."
    return (
        "Start Passerby with DRI_PRIME=1, or for NVIDIA's with "
        "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia."
    )
