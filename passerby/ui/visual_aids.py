"""The aids that a display adds to the world. A study's participants get only those it asks for."""

from typing import Literal, TypeAlias, get_args

Overlay: TypeAlias = Literal[
    "captions",
    "crosshair",
    "dwell ring",
    "gesture score",
    "gesture trail",
    "keys",
    "name tag",
    "pulses",
    "things",
    "touch mark",
]
ALL_OVERLAYS: frozenset[Overlay] = frozenset(get_args(Overlay))
