"""What a user has chosen to look like. It is plain data, which a file or a recording can hold."""

from functools import lru_cache
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from npc.body import styles
from npc.body.looks import COLOURS, FEATURES, LOOK, Looks
from npc.body.skeleton import EYE_HEIGHT
from passerby.avatar.proportions import STATURE, Proportions
from worlds.files.toml_tables import Table

SHORTEST, TALLEST = 1.2, 2.1
LEGS = 0.1
"""The share by which legs can be longer or shorter than usual."""
USERS_COLOURS = (0x3C9BF0, 0xE8589C, 0x2EC4A0, 0xA078F0, 0xF08030, 0xB0D040)
Share = Annotated[float, Meta(ge=0, le=1)]
Colour = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")]


class Appearance(Table, frozen=True):
    """A body's shape, face and clothes. docs/appearance.md says what each key means."""

    version: int = 1
    height: Annotated[float, Meta(ge=SHORTEST, le=TALLEST)] | None = None
    """Metres. None is the user's own."""
    character: Annotated[str, Meta(min_length=1, max_length=4096)] | None = None
    """A rigged model's file, which takes the place of all that follows but `legs`."""
    legs: Share = 0.5
    belly: Share = 0.0
    girth: Share = 0.2
    curves: Share = 0.3
    age: Share = 0.1
    head_size: Share = 0.5
    head_length: Share = 0.5
    nose: Share = 0.5
    nose_width: Share = 0.5
    face_width: Share = 0.5
    jaw: Share = 0.5
    chin: Share = 0.5
    eye_size: Share = 0.5
    eye_gap: Share = 0.5
    eye_slant: Share = 0.5
    brows: Share = 0.5
    mouth_width: Share = 0.5
    lips: Share = 0.5
    freckles: Share = 0.0
    # A type checker cannot see into these tuples, and msgspec can.
    hair: Literal[styles.HAIR] = "crop"  # type: ignore[valid-type]
    beard: Literal[styles.BEARDS] = "shaven"  # type: ignore[valid-type]
    hat: Literal[styles.HATS] = "bareheaded"  # type: ignore[valid-type]
    glasses: Literal[styles.GLASSES] = "unaided"  # type: ignore[valid-type]
    top: Literal[styles.TOPS] = "jumper"  # type: ignore[valid-type]
    pattern: Literal[styles.PATTERNS] = "plain"  # type: ignore[valid-type]
    bottom: Literal[styles.BOTTOMS] = "trousers"  # type: ignore[valid-type]
    skin_colour: Colour = "#cb9468"
    hair_colour: Colour = "#33261f"
    eye_colour: Colour = "#6a4022"
    top_colour: Colour = "#3f8583"
    bottom_colour: Colour = "#384058"
    shoe_colour: Colour = "#b04a38"
    accent_colour: Colour = "#e8e2d2"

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
    for name in ("curves", "girth", "age", *FEATURES):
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
