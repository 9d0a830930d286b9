"""What each person looks like: a head, an outfit, a height and some colours."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from npc.arrays import Bools
from npc.body.styles import HEADS, OUTFITS, Head, Outfit

LOOK = np.dtype(
    [
        ("character", "u1"),  # 0 if generated, else which of the world's imported ones, from 1
        ("head", "u1"),
        ("outfit", "u1"),
        ("pattern", "u1"),  # on the top: 0 plain, 1 stripes, 2 open over a shirt, 3 a band
        ("scale", "f8"),
        *((part, "u4") for part in ("skin", "hair", "eyes", "top", "bottom", "shoes")),  # 0xRRGGBB
    ]
)

SKINS = (0xF0C4A6, 0xE3AE8A, 0xE0B48E, 0xC68C64, 0xA8704A, 0x8A573A, 0x6E432C)
FAIR = 3
"""How many of the skins may come with any hair and eyes. The rest get the first three of each."""
HAIRS = (0x201C22, 0x33261F, 0x2A1D18, 0x54351F, 0x8E3E22, 0xC79A52, 0x7A5630, 0xA9A6A2)
EYES = (0x6A4022, 0x54331C, 0x7A5428, 0x467E8A, 0x5C7C48, 0x5078A8)
TOPS = (
    *(0x3F8583, 0xE0A83E, 0xCE624A, 0x73824E, 0x8E6690, 0x35588A, 0xB8423E),
    *(0xD98E9B, 0x6FA3C7, 0x2F6B4F, 0xE07F3C, 0x4A4E5C, 0xD9D2C0, 0x7C3A4A),
)
BOTTOMS = (0x384058, 0x3D5A78, 0xE0D2B8, 0x54463C, 0x30343F, 0xB8996A, 0x5B7596, 0x596048)
SHOES = (0xC4573F, 0x5A3A2C, 0x34343C, 0x6E4528, 0xE0D8CC, 0xD99A35)


def draw_looks(feminine: Bools, rng: np.random.Generator) -> NDArray[np.void]:
    count = len(feminine)
    looks = np.zeros(count, LOOK)
    looks["head"] = _draw_styles(HEADS, feminine, rng)
    looks["outfit"] = _draw_styles(OUTFITS, feminine, rng)
    looks["pattern"] = rng.choice(4, count, p=(0.45, 0.17, 0.26, 0.12))
    looks["scale"] = np.where(feminine, 0.99, 1.05) + rng.uniform(-0.035, 0.035, count)
    skin = rng.integers(len(SKINS), size=count)
    looks["skin"] = np.take(SKINS, skin)
    for part, colours in (("hair", HAIRS), ("eyes", EYES)):
        looks[part] = np.take(colours, rng.integers(np.where(skin < FAIR, len(colours), 3)))
    for part, palette in (("top", TOPS), ("bottom", BOTTOMS), ("shoes", SHOES)):
        looks[part] = rng.choice(palette, count)
    return looks


def _draw_styles(
    styles: Sequence[Head | Outfit], feminine: Bools, rng: np.random.Generator
) -> NDArray[np.int64]:
    women, men = (
        rng.choice([k for k, style in enumerate(styles) if style.feminine == kind], len(feminine))
        for kind in (True, False)
    )
    return np.where(feminine, women, men)
