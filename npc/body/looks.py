"""What each NPC looks like, and a generator of looks that differ from each other."""

from collections import deque
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from npc.body.clips import STANCES
from npc.body.skeleton import EYE_HEIGHT
from npc.body.styles import BOTTOMS, HAIR, STYLES, TOPS
from passerby_base.arrays import Bools, Floats, Ints

Looks: TypeAlias = NDArray[np.void]
BUILD = ("curves", "girth", "age", "youth")
"""From 0 to 1. Age runs from 20 years to 80, and youth makes a child."""
FEATURES = (
    "face_width", "jaw", "chin", "nose", "eye_size", "eye_gap", "eye_slant", "brows",
    "mouth_width", "lips", "freckles", "nose_width",
)  # fmt: skip
"""From 0 to 1, with the usual in the middle."""
COLOURS = ("skin", "hair", "eye", "top", "bottom", "shoe", "accent")
LOOK = np.dtype(
    [
        ("scale", "f8"),
        ("legs", "f8"),  # an imported character's, against the skeleton's
        *((name, "f4") for name in (*BUILD, *FEATURES)),
        *((f"{name}_colour", "u4") for name in COLOURS),  # 0xRRGGBB
        *((name, "u1") for name in STYLES),
        ("character", "u1"),  # 0 if generated, else which of the world's imported ones, from 1
    ]
)

SKINS = (0xF4CDB4, 0xEBB897, 0xE0B08A, 0xCB9468, 0xAE7650, 0x8F5C3C, 0x6E452E)
HAIRS = (0x211C20, 0x33261F, 0x2A1D18, 0x54351F, 0x7A5630, 0x9A4524, 0xC79A52, 0xDDBE7E)
EYES = (0x6A4022, 0x54331C, 0x7A5428, 0x467E8A, 0x5C7C48, 0x5078A8)
"""The first three of each go with any skin."""
GREY = 0xC9C6C2
TOP_COLOURS = (
    0x3F8583, 0xE0A83E, 0xCE624A, 0x73824E, 0x8E6690, 0x35588A, 0xB8423E, 0xD98E9B,
    0x6FA3C7, 0x2F6B4F, 0xE07F3C, 0x4A4E5C, 0xE2DCCC, 0x7C3A4A, 0xB98F5E, 0x2C3550,
    0x9DB89A, 0xB9A9D0, 0x8A8F98, 0x33343A, 0x7A5540, 0xF0D27A,
)  # fmt: skip
BOTTOM_COLOURS = (0x384058, 0x3D5A78, 0xD8CBB2, 0x54463C, 0x30343F, 0xB8996A, 0x5B7596, 0x596048)
SHOE_COLOURS = (0xB04A38, 0x5A3A2C, 0x34343C, 0x7E5230, 0xE0D8CC, 0x3A4A6A, 0xA87A48)
ACCENTS = (0xE8E2D2, 0xE8E2D2, 0xD9B65A, 0x2E3A56, 0xB5503E, 0x4F7F78, 0xC9D6E4, 0x74506C)

_ODDS: dict[str, tuple[tuple[float, ...], tuple[float, ...]]] = {
    "hair": ((2, 0, 5, 5, 3, 2, 0.5, 0, 0, 0, 0, 1, 0, 0.6),
             (0, 0, 0, 0, 1, 2, 4, 4, 4, 4, 4, 2, 1.5, 2)),
    "top": ((0, 4, 4, 3, 3, 3, 2), (5, 3, 2, 3, 2, 3, 2)),
    "bottom": ((5, 1, 0, 0), (6, 1, 2, 2)),
    "pattern": ((10, 2, 1, 3, 0, 0), (10, 2, 1, 1, 2, 0)),
    "beard": ((10, 4, 1, 4), (1, 0, 0, 0)),
    "hat": ((15, 2, 1.5, 0.7), (18, 1, 1.3, 1.3)),
    "glasses": ((8, 1, 1), (8, 1.2, 0.8)),
    "bag": ((7, 2, 1), (6, 1.5, 3)),
}  # fmt: skip
"""The odds of each style, among men and among women."""
UNIQUE_WITHIN = 400


class LookGenerator:
    """Draws looks. No two of any `UNIQUE_WITHIN` in a row share hair, top and top colour."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._recent = deque[tuple[int, int, int]]()
        self._taken: set[tuple[int, int, int]] = set()

    def draw(self, feminine: Bools, child: Bools) -> Looks:
        looks = np.zeros(len(feminine), LOOK)
        _draw_body(looks, feminine, child, self._rng)
        _draw_styles(looks, feminine, child, self._rng)
        _draw_colours(looks, self._rng)
        firsts = self._rng.integers(len(TOP_COLOURS), size=len(looks))
        worn = zip(looks["hair"].tolist(), looks["top"].tolist(), firsts.tolist(), strict=True)
        looks["top_colour"] = [self._unused_colour(*outfit) for outfit in worn]
        dress = (looks["top"] == TOPS.index("blouse")) & (looks["bottom"] >= BOTTOMS.index("skirt"))
        dress &= firsts % 2 == 0
        looks["bottom_colour"][dress] = looks["top_colour"][dress]
        return looks

    def _unused_colour(self, hair: int, top: int, first: int) -> int:
        outfits = ((hair, top, colour) for colour in TOP_COLOURS[first:] + TOP_COLOURS[:first])
        unused = (outfit for outfit in outfits if outfit not in self._taken)
        choice = next(unused, (hair, top, TOP_COLOURS[first]))
        self._taken.add(choice)
        self._recent.append(choice)
        if len(self._recent) > UNIQUE_WITHIN:
            self._taken.discard(self._recent.popleft())
        return choice[2]


def eye_heights(looks: Looks) -> Floats:
    """Metres from the ground to each one's eyes, as they stand."""
    return EYE_HEIGHT * looks["scale"].astype(np.float64)


def stride_scales(looks: Looks) -> Floats:
    """The length of each one's legs against the skeleton's, which sizes their strides."""
    return np.where(looks["character"], looks["legs"], looks["scale"])


def manners_of(looks: Looks) -> Floats:
    """The `Postures.manners` of each look. Two of its features serve as random numbers."""
    stoop = 0.25 * np.maximum(looks["age"] - 0.5, 0.0) + 0.05 * (looks["brows"] - 0.5)
    swing = 0.7 + 0.6 * (37 * looks["nose"] % 1.0) - 0.25 * looks["age"]
    stance = np.maximum(np.floor((STANCES + 3) * (41 * looks["chin"] % 1.0)) - 2, 0)
    manners = np.column_stack([looks["girth"], stoop, swing, stance])
    # An imported body may be of any shape, so its arms keep well clear.
    manners = np.where(looks["character"][:, None], (0.6, 0.0, 1.0, 0.0), manners)
    return np.column_stack([manners, looks["scale"], stride_scales(looks)])


def _draw_body(looks: Looks, feminine: Bools, child: Bools, rng: np.random.Generator) -> None:
    count = len(looks)
    for feature in FEATURES:
        looks[feature] = rng.beta(1.6, 1.6, count)
    looks["freckles"] = np.maximum(rng.uniform(-4, 1, count), 0)
    looks["youth"] = child
    looks["age"] = ~child * rng.beta(0.9, 1.6, count)
    looks["curves"] = np.where(feminine, rng.uniform(0.75, 1, count), rng.uniform(0, 0.15, count))
    looks["girth"] = rng.beta(1.2 + looks["age"], 2.4) * np.where(child, 0.5, 1)
    adult = np.where(feminine, 0.975, 1.045) + 0.034 * rng.normal(size=count).clip(-2, 2)
    looks["scale"] = np.where(child, rng.uniform(0.68, 0.8, count), adult - 0.025 * looks["age"])


def _draw_styles(looks: Looks, feminine: Bools, child: Bools, rng: np.random.Generator) -> None:
    count, age = len(looks), looks["age"]
    for name, odds in _ODDS.items():
        limits = np.cumsum(odds, axis=1) / np.sum(odds, axis=1, keepdims=True)
        looks[name] = (rng.random((count, 1)) > limits[feminine.astype(int)]).sum(axis=1)

    def having(name: str, *styles: str) -> Bools:
        return np.isin(looks[name], [STYLES[name].index(style) for style in styles])

    def give(name: str, style: str, whom: Bools) -> None:
        looks[name][whom] = STYLES[name].index(style)

    give("hair", "receding", ~feminine & (rng.random(count) < age - 0.4))
    give("glasses", "round_glasses", rng.random(count) < age - 0.55)
    give("beard", "shaven", child)
    give("hat", "bareheaded", having("hair", "afro", "headscarf", "bun", "ponytail"))
    give("top", "jumper", having("top", "hoodie") & (age > 0.5))
    give("top", "jumper", having("hair", "headscarf") & having("top", "blouse", "tee", "hoodie"))
    covered = having("top", "coat", "jacket", "jumper") | having("hair", "headscarf")
    give("bottom", "trousers", having("top", "coat") | (covered & having("bottom", "shorts")))
    give("bottom", "midi", having("bottom", "skirt") & ((age > 0.5) | having("hair", "headscarf")))
    give("pattern", "plain", having("top", "coat", "jacket", "hoodie"))
    give("pattern", "plain", having("pattern", "checks") & ~having("top", "shirt"))
    give("pattern", "denim", having("top", "jacket") & (rng.random(count) < 0.2))


def _draw_colours(looks: Looks, rng: np.random.Generator) -> None:
    count = len(looks)
    tone = rng.uniform(0, len(SKINS) - 1, count)
    lighter, darker = (np.take(SKINS, tone.astype(int) + step) for step in (0, 1))
    looks["skin_colour"] = _mix_colours(lighter, darker, tone % 1.0)
    fair = (tone < 2.5) & ~np.isin(looks["hair"], [HAIR.index("afro"), HAIR.index("braids")])
    hair = np.take(HAIRS, rng.integers(np.where(fair, len(HAIRS), 3)))
    eyes = np.take(EYES, rng.integers(np.where(fair, len(EYES), 3)))
    greyed = (3 * looks["age"] - rng.uniform(1.2, 1.8, count)).clip(0, 1)
    looks["hair_colour"] = _mix_colours(hair, np.full(count, GREY), greyed)
    looks["eye_colour"] = eyes
    for name, palette in (("bottom", BOTTOM_COLOURS), ("shoe", SHOE_COLOURS), ("accent", ACCENTS)):
        looks[f"{name}_colour"] = rng.choice(palette, count)


def _mix_colours(first: Ints, second: Ints, share: Floats) -> Ints:
    bit_shifts = np.array([16, 8, 0])
    a, b = (colour[:, None] >> bit_shifts & 255 for colour in (first, second))
    return (np.rint(a + share[:, None] * (b - a)).astype(int) << bit_shifts).sum(axis=1)
