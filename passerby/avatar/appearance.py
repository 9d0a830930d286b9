"""What a user has chosen to look like. It is plain data, which a file or a recording can hold."""

from functools import lru_cache
from typing import Annotated

import numpy as np
from msgspec import Meta

from npc.body import styles
from npc.body.looks import COLOURS, FEATURES, LOOK, PROPORTIONS, Looks
from npc.body.skeleton import EYE_HEIGHT
from passerby.avatar.proportions import STATURE, Proportions
from worlds.files.appearance_table import AppearanceTable

SHORTEST, TALLEST = 1.2, 2.1
LEGS = 0.1
"""The share by which legs can be longer or shorter than usual."""
USERS_COLOURS = (0x3C9BF0, 0xE8589C, 0x2EC4A0, 0xA078F0, 0xF08030, 0xB0D040)


class Appearance(AppearanceTable, frozen=True):
    """A body's shape, face and clothes. docs/appearance.md says what each key means."""

    version: int = 1
    height: Annotated[float, Meta(ge=SHORTEST, le=TALLEST)] | None = None
    """Metres. None is the user's own."""
    character: Annotated[str, Meta(min_length=1, max_length=4096)] | None = None
    """A rigged model's file, which takes the place of all but `height` and `legs`."""

    def eye_height(self, own: float) -> float:
        """The height of this body's eyes, for a user whose own are at `own`."""
        return own if self.height is None else self.height * EYE_HEIGHT / STATURE

    def proportions(self, eye_height: float, arm_span: float | None = None) -> Proportions:
        return Proportions.of(eye_height, arm_span, 1 + LEGS * (2 * self.legs - 1))


@lru_cache(256)
def look_of(appearance: Appearance) -> Looks:
    """The appearance as an NPC's looks, at the skeleton's own size."""
    look = np.zeros(1, LOOK)
    look["scale"] = 1.0
    for name in ("curves", "girth", "age", *FEATURES, *PROPORTIONS):
        look[name] = getattr(appearance, name)
    for part in COLOURS:
        look[f"{part}_colour"] = int(getattr(appearance, f"{part}_colour")[1:], 16)
    for kind in styles.STYLES.keys() - {"bag"}:
        look[kind] = styles.STYLES[kind].index(getattr(appearance, kind))
    look.setflags(write=False)
    return look


def default_top_colour(number: int) -> str:
    """The colour of the top of a user who has chosen none."""
    return hex_colour(USERS_COLOURS[number % len(USERS_COLOURS)])


def hex_colour(number: int) -> str:
    return f"#{number:06x}"
