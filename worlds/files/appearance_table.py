"""The keys for a body's shape, face and clothes, which avatars and a world's people share."""

from typing import Annotated, Literal

from msgspec import Meta

from npc.body import styles
from worlds.files.toml_tables import Table

Share = Annotated[float, Meta(ge=0, le=1)]
Colour = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")]


class AppearanceTable(Table, frozen=True, kw_only=True):
    """The defaults are those of the standard avatar."""

    legs: Share = 0.5
    """The length of the legs, from 0 to 1. Only an avatar's can differ from the usual, 0.5."""
    belly: Share = 0.0
    """From 0, for none, to 1."""
    girth: Share = 0.2
    """From 0, for thin, to 1."""
    curves: Share = 0.3
    """From 0 to 1. Over 0.5, an NPC has a woman's voice."""
    age: Share = 0.1
    """From 0, for 20 years, to 1, for 80."""
    head_size: Share = 0.5
    """From 0, for small, to 1. The usual is 0.5."""
    head_length: Share = 0.5
    """From 0, for short, to 1. The usual is 0.5."""
    nose: Share = 0.5
    """From 0, for small, to 1. The usual is 0.5."""
    nose_width: Share = 0.5
    """From 0, for narrow, to 1. The usual is 0.5."""
    face_width: Share = 0.5
    """From 0, for narrow, to 1. The usual is 0.5."""
    jaw: Share = 0.5
    """From 0, for narrow, to 1. The usual is 0.5."""
    chin: Share = 0.5
    """From 0, for short, to 1. The usual is 0.5."""
    eye_size: Share = 0.5
    """From 0, for small, to 1. The usual is 0.5."""
    eye_gap: Share = 0.5
    """From 0, for close together, to 1. The usual is 0.5."""
    eye_slant: Share = 0.5
    """From 0, for down at the outer corners, to 1. The usual is 0.5."""
    brows: Share = 0.5
    """From 0, for thin, to 1. The usual is 0.5."""
    mouth_width: Share = 0.5
    """From 0, for narrow, to 1. The usual is 0.5."""
    lips: Share = 0.5
    """From 0, for thin, to 1. The usual is 0.5."""
    freckles: Share = 0.0
    """From 0, for none, to 1."""
    # A type checker cannot see into these tuples, and msgspec can.
    hair: Literal[styles.HAIR] = "crop"  # type: ignore[valid-type]
    """Its style. A headscarf has the accent's colour."""
    beard: Literal[styles.BEARDS] = "shaven"  # type: ignore[valid-type]
    """It has the hair's colour."""
    hat: Literal[styles.HATS] = "bareheaded"  # type: ignore[valid-type]
    """It has the accent's colour."""
    glasses: Literal[styles.GLASSES] = "unaided"  # type: ignore[valid-type]
    """Their frames, or "unaided" for none."""
    top: Literal[styles.TOPS] = "jumper"  # type: ignore[valid-type]
    """A blouse and a skirt of one colour make a dress."""
    pattern: Literal[styles.PATTERNS] = "plain"  # type: ignore[valid-type]
    """The top's pattern."""
    bottom: Literal[styles.BOTTOMS] = "trousers"  # type: ignore[valid-type]
    """A midi is a skirt that reaches the calf."""
    skin_colour: Colour = "#cb9468"
    """As "#rrggbb". A world also takes pale, fair, light, olive, tan, brown and dark."""
    hair_colour: Colour = "#33261f"
    """As "#rrggbb". A world also takes a name, such as "blond" or "grey"."""
    eye_colour: Colour = "#6a4022"
    """As "#rrggbb". A world also takes a name, such as "hazel"."""
    top_colour: Colour = "#3f8583"
    """As "#rrggbb". A world also takes a name, such as "red"."""
    bottom_colour: Colour = "#384058"
    """As "#rrggbb". A world also takes a name, such as "navy"."""
    shoe_colour: Colour = "#b04a38"
    """As "#rrggbb". A world also takes a name, such as "black"."""
    accent_colour: Colour = "#e8e2d2"
    """Of trim, patterns and hats, as "#rrggbb". A world also takes a name, such as "white"."""
