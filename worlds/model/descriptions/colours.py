"""Colours by name: everyday words in the crowd's own shades, and all those of CSS."""

import difflib
import re

from PIL import ImageColor

from npc.body.looks import GREY, SKINS
from passerby_base.spelling import fold
from worlds.errors import WorldError

_SKIN = dict(zip(("pale", "fair", "light", "olive", "tan", "brown", "dark"), SKINS, strict=True))
_HAIR = {
    "black": 0x211C20, "dark": 0x2A1D18, "darkbrown": 0x33261F, "brown": 0x54351F,
    "lightbrown": 0x7A5630, "auburn": 0x7A341E, "red": 0x9A4524, "ginger": 0xBC6428,
    "fair": 0xC79A52, "blond": 0xDDBE7E, "blonde": 0xDDBE7E, "grey": GREY, "white": 0xECEAE6,
}  # fmt: skip
_EYE = {
    "brown": 0x6A4022, "dark": 0x54331C, "hazel": 0x7A5428, "green": 0x5C7C48, "blue": 0x5078A8,
    "grey": 0x7C8890,
}  # fmt: skip
_CLOTH = {
    "red": 0xC23A34, "orange": 0xE07F3C, "yellow": 0xEBC648, "green": 0x3A8050, "blue": 0x3563A8,
    "navy": 0x2C3550, "purple": 0x74489A, "pink": 0xE496AC, "brown": 0x6E4A32, "black": 0x26262B,
    "grey": 0x8A8F98, "white": 0xEEEBE4, "cream": 0xE8E2D2,
}  # fmt: skip
"""CSS has these as no cloth is: its red glares, and its brown is a red."""
_OWN_NAMES = {
    "skin_colour": _SKIN | {"white": _SKIN["fair"], "black": _SKIN["dark"]},
    "hair_colour": _HAIR,
    "eye_colour": _EYE,
}


def read_colour(text: str, key: str) -> int:
    """A colour as 0xRRGGBB. `key` says what it is of, since red hair is not a red coat's red."""
    own = _OWN_NAMES.get(key, _CLOTH)
    name = re.sub("[ -]", "", fold(text)).replace("gray", "grey")
    if name in own:
        return own[name]
    if name in ImageColor.colormap or re.fullmatch("#([0-9a-f]{3}){1,2}", name):
        return int.from_bytes(ImageColor.getrgb(name))
    if re.fullmatch("[0-9a-f]{6}", name):
        close = [f"#{name}"]
    else:
        close = difflib.get_close_matches(name, own, 1, 0.7)
        close = close or difflib.get_close_matches(name, ImageColor.colormap, 1, 0.8)
    guess = f' Did you mean "{close[0]}"?' if close else ""
    raise WorldError(
        f'no colour "{text}".{guess} Give "#rrggbb", a name from CSS, or one of: {", ".join(own)}.'
    )


def is_colour(text: str, key: str) -> bool:
    try:
        read_colour(text, key)
    except WorldError:
        return False
    return True
