"""Which of an appearance's keys each page of the Editor sets, and with what."""

from collections.abc import Callable
from functools import partial
from typing import Any

from npc.body import looks
from npc.body.styles import STYLES
from passerby.avatar.appearance import SHORTEST, TALLEST, Appearance, hex_colour
from passerby.ui.forms import Button
from passerby.ui.value_rows import ValueRows

PAGES = {
    "Body": {
        "height": "Height", "legs": "Legs", "skin_colour": "Skin", "belly": "Belly",
        "girth": "Girth", "curves": "Curves",
    },
    "Head": {
        "head_size": "Head size", "head_length": "Head length", "nose": "Nose",
        "nose_width": "Nose width", "face_width": "Face width", "jaw": "Jaw", "chin": "Chin",
    },
    "Face": {
        "eye_colour": "Eyes", "eye_size": "Eye size", "eye_gap": "Eye gap",
        "eye_slant": "Eye slant", "brows": "Brows", "mouth_width": "Mouth", "lips": "Lips",
    },
    "Hair": {
        "hair": "Hair", "hair_colour": "Colour", "beard": "Beard", "hat": "Hat",
        "glasses": "Glasses", "age": "Age", "freckles": "Freckles",
    },
    "Clothes": {
        "top": "Top", "top_colour": "Colour", "pattern": "Pattern", "bottom": "Trousers",
        "bottom_colour": "Colour", "shoe_colour": "Shoes", "accent_colour": "Trim and hat",
    },
}  # fmt: skip
HEAD_PAGES = ("Head", "Face", "Hair")
CHARACTER_KEYS = ("height", "legs")
PALETTES = {
    "skin_colour": looks.SKINS,
    "hair_colour": (*looks.HAIRS, looks.GREY),
    "eye_colour": looks.EYES,
    "top_colour": (*looks.TOP_COLOURS[:10], 0xE2DCCC, 0x33343A),
    "bottom_colour": looks.BOTTOM_COLOURS,
    "shoe_colour": looks.SHOE_COLOURS,
    "accent_colour": tuple(dict.fromkeys(looks.ACCENTS)),
}
HEIGHT_STEP = 0.05


def value_rows_for(
    page: str, appearance: Appearance, own_height: float, change: Callable[..., None]
) -> ValueRows:
    """A page's controls. They call `change` with the keys that are to differ."""

    def choose(key: str, value: Any) -> None:
        change(**{key: value})

    def restyle(key: str, direction: int) -> None:
        styles = STYLES[key]
        choose(key, styles[(styles.index(getattr(appearance, key)) + direction) % len(styles)])

    def grow(direction: int) -> None:
        stepped = HEIGHT_STEP * (round((appearance.height or own_height) / HEIGHT_STEP) + direction)
        choose("height", round(min(max(stepped, SHORTEST), TALLEST), 2))

    rows = ValueRows()
    for key, label in PAGES[page].items():
        current = getattr(appearance, key)
        if appearance.character and key not in CHARACTER_KEYS:
            continue
        if key == "height":
            own = Button("My own", partial(choose, key, None), current is None)
            rows.stepper(label, f"{current or own_height:.2f} m", grow, own)
        elif key in PALETTES:
            colours = list(map(hex_colour, PALETTES[key]))
            rows.swatches(label, colours, current, partial(choose, key))
        elif key in STYLES:
            rows.stepper(label, current.replace("_", " ").capitalize(), partial(restyle, key))
        else:
            rows.slider(label, current, partial(choose, key))
    return rows
