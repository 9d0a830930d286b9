"""The named characters. What one leaves out is in the middle, or is the first style."""

import numpy as np

from npc.body.looks import FEATURES, LOOK, PROPORTIONS, Looks
from npc.body.styles import STYLES

CHARACTERS: dict[str, dict[str, float | str]] = {
    "ada": {
        "scale": 1.0, "curves": 0.9, "girth": 0.2, "age": 0.15, "hair": "bob",
        "jaw": 0.3, "chin": 0.41, "nose": 0.3, "eye_size": 0.75, "freckles": 0.9, "lips": 0.6,
        "top": "jacket", "bag": "satchel", "top_colour": 0x3F8583, "accent_colour": 0xF0E6CC,
        "skin_colour": 0xF2C6AA, "hair_colour": 0xA24622, "eye_colour": 0x4F8458,
        "bottom_colour": 0x384058, "shoe_colour": 0x7E5230,
    },
    "kofi": {
        "scale": 1.09, "girth": 0.25, "age": 0.12, "hair": "curls", "beard": "stubble",
        "jaw": 0.75, "chin": 0.71, "nose_width": 0.9, "lips": 0.95, "mouth_width": 0.85,
        "top": "hoodie", "bag": "backpack", "top_colour": 0xE0A83E, "accent_colour": 0x2E3A56,
        "skin_colour": 0x7C4E34, "hair_colour": 0x211C20, "eye_colour": 0x54331C,
        "bottom_colour": 0x3D5A78, "shoe_colour": 0xE0D8CC,
    },
    "mei": {
        "scale": 0.94, "curves": 0.8, "girth": 0.05, "age": 0.1, "hair": "ponytail",
        "face_width": 0.7, "jaw": 0.35, "chin": 0.21, "nose": 0.15, "eye_slant": 0.95,
        "eye_size": 0.35, "brows": 0.3, "mouth_width": 0.3, "glasses": "round_glasses",
        "top": "blouse", "bottom": "skirt", "pattern": "dots", "accent_colour": 0xF0E6CC,
        "skin_colour": 0xEBC29C, "hair_colour": 0x211C20, "eye_colour": 0x54331C,
        "top_colour": 0xC4483E, "bottom_colour": 0xC4483E, "shoe_colour": 0x34343C,
    },
    "hugo": {
        "scale": 1.01, "girth": 0.95, "age": 0.85, "hair": "receding", "beard": "moustache",
        "face_width": 0.75, "jaw": 0.8, "nose": 0.95, "nose_width": 0.75, "brows": 0.95,
        "eye_size": 0.25, "eye_slant": 0.15, "lips": 0.2, "glasses": "square_glasses",
        "top": "shirt", "pattern": "checks", "top_colour": 0x6FA3C7, "accent_colour": 0x2E3A56,
        "skin_colour": 0xEBB496, "hair_colour": 0xC9C6C2, "eye_colour": 0x5078A8,
        "bottom_colour": 0x6A5644, "shoe_colour": 0x5A3A2C,
    },
    "priya": {
        "scale": 0.98, "curves": 1.0, "girth": 0.45, "age": 0.3, "hair": "waves",
        "face_width": 0.35, "chin": 0.6, "nose": 0.6, "nose_width": 0.3, "eye_size": 0.9,
        "brows": 0.75, "lips": 0.8, "top": "coat", "accent_colour": 0xD9B65A,
        "skin_colour": 0xB67E54, "hair_colour": 0x2A1D18, "eye_colour": 0x6A4022,
        "top_colour": 0x7C3A5A, "bottom_colour": 0x30343F, "shoe_colour": 0xA87A48,
    },
    "omar": {
        "scale": 1.05, "girth": 0.55, "age": 0.35, "hair": "crop", "beard": "beard",
        "nose": 0.8, "brows": 0.85, "eye_gap": 0.3, "chin": 0.65, "hat": "beanie",
        "top": "jumper", "pattern": "band", "top_colour": 0x4F6F48, "accent_colour": 0xC8673E,
        "skin_colour": 0xCB9468, "hair_colour": 0x33261F, "eye_colour": 0x7A5428,
        "bottom_colour": 0xB8996A, "shoe_colour": 0x5A3A2C,
    },
    "rosa": {
        "scale": 0.92, "curves": 0.9, "girth": 0.65, "age": 1.0, "hair": "bun",
        "chin": 0.33, "eye_size": 0.4, "eye_slant": 0.3, "lips": 0.35, "nose_width": 0.7,
        "top": "jumper", "bottom": "midi", "top_colour": 0xA890C4, "accent_colour": 0xE8E2D2,
        "skin_colour": 0x96623F, "hair_colour": 0xD8D5D2, "eye_colour": 0x54331C,
        "bottom_colour": 0x384058, "shoe_colour": 0x34343C,
    },
    "felix": {
        "scale": 0.73, "girth": 0.25, "youth": 1.0, "hair": "pixie", "hat": "cap",
        "freckles": 0.6, "top": "tee", "bottom": "shorts", "pattern": "stripes",
        "skin_colour": 0xF4CDB4, "hair_colour": 0xD2A858, "eye_colour": 0x5078A8,
        "top_colour": 0xE8E2D2, "bottom_colour": 0x5B7596, "shoe_colour": 0xB04A38,
        "accent_colour": 0x35588A,
    },
}  # fmt: skip


def look_of(character: str) -> Looks:
    look = np.zeros(1, LOOK)
    defaults = dict.fromkeys(FEATURES, 0.5) | PROPORTIONS | {"freckles": 0}
    for name, value in (defaults | CHARACTERS[character]).items():
        look[name] = STYLES[name].index(value) if isinstance(value, str) else value
    return look
