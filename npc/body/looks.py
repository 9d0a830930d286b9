"""What each NPC looks like, and a generator of looks that differ from each other."""

from collections import deque
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from npc.body.clips import STANCES
from npc.body.skeleton import EYE_HEIGHT, HEAD_CENTRE
from npc.body.styles import BOTTOMS, HAIR, HATS, ODDS, STYLES, TOPS
from passerby_base.arrays import Bools, Floats, Ints

Looks: TypeAlias = NDArray[np.void]
Given: TypeAlias = Mapping[str, Floats]
"""Values that some fields of some looks must have. NaN leaves one to be drawn."""
BUILD = ("curves", "girth", "age", "youth")
"""From 0 to 1. Age runs from 20 years to 80, and youth makes a child."""
FEATURES = (
    "face_width", "jaw", "chin", "nose", "eye_size", "eye_gap", "eye_slant", "brows",
    "mouth_width", "lips", "freckles", "nose_width",
)  # fmt: skip
"""From 0 to 1, with the usual in the middle."""
PROPORTIONS = {"head_size": 0.5, "head_length": 0.5, "belly": 0.0}
"""From 0 to 1, with the usual, which everyone has unless they are given another."""
HEAD_SIZE, HEAD_LENGTH, BELLY = 0.2, 0.18, 0.11
"""At the ends of their ranges: two shares of the usual, and metres."""
COLOURS = ("skin", "hair", "eye", "top", "bottom", "shoe", "accent")
LOOK = np.dtype(
    [
        ("scale", "f8"),
        ("legs", "f8"),  # an imported character's, against the skeleton's
        *((name, "f4") for name in (*BUILD, *FEATURES, *PROPORTIONS)),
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

UNIQUE_WITHIN = 400
_CROWN, _SLACK = 1.7, 0.005
"""Metres: the top of the skull at rest, and how much lower it is in an easy stance."""
_FAIR_TONES, _FAIR_RED = 2.5, 0xD5
"""The darkest skin that is drawn with any hair and eyes: its place in SKINS, and its red."""
_FAIR_WARMTH = 0x48
"""By how much more red than blue a hair colour is ginger or blond."""


class LookGenerator:
    """Draws looks. No two of any `UNIQUE_WITHIN` in a row share hair, top and top colour."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._recent = deque[tuple[int, int, int]]()
        self._taken: set[tuple[int, int, int]] = set()

    def draw(self, feminine: Bools, child: Bools, given: Given | None = None) -> Looks:
        """New looks. What is `given` takes no random numbers from the rest, which so stays."""
        given = given or {}
        looks = np.zeros(len(feminine), LOOK)
        _draw_body(looks, feminine, child, self._rng)
        impose(looks, given, *BUILD, *FEATURES, *PROPORTIONS)
        _draw_styles(looks, feminine, child, given, self._rng)
        _draw_colours(looks, given, self._rng)
        firsts = self._rng.integers(len(TOP_COLOURS), size=len(looks))
        worn = zip(looks["hair"].tolist(), looks["top"].tolist(), firsts.tolist(), strict=True)
        looks["top_colour"] = [self._unused_colour(*outfit) for outfit in worn]
        dress = (looks["top"] == TOPS.index("blouse")) & (looks["bottom"] >= BOTTOMS.index("skirt"))
        dress &= firsts % 2 == 0
        impose(looks, given, "top_colour")
        looks["bottom_colour"][dress] = looks["top_colour"][dress]
        impose(looks, given, *(f"{part}_colour" for part in COLOURS))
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


def impose(looks: Looks, given: Given, *names: str) -> None:
    """Set these fields, wherever they are given."""
    for name in given.keys() & names:
        looks[name] = np.where(np.isnan(given[name]), looks[name], given[name])


def proportions_of(looks: Looks) -> Floats:
    """(n, 3): by what shares each head is larger and longer than usual, and metres of belly."""
    differences = np.column_stack([looks[name] - usual for name, usual in PROPORTIONS.items()])
    return differences * (2 * HEAD_SIZE, 2 * HEAD_LENGTH, BELLY)


def statures(looks: Looks) -> Floats:
    """Metres from the ground to the top of each generated skull, as people.vert shapes it."""
    above = _CROWN - HEAD_CENTRE[2]
    above += 0.17 * looks["youth"] * (above + 0.03)
    above += proportions_of(looks)[:, :2].sum(axis=1) * (above + 0.08)
    return looks["scale"] * (HEAD_CENTRE[2] + above - _SLACK)


def greyed(colours: Ints, ages: Floats, onset: Floats | float) -> Ints:
    """Hair at these ages. With an `onset` of 1.5 it turns from 50 years to 70."""
    return _mix_colours(colours, np.full(len(colours), GREY), (3 * ages - onset).clip(0, 1))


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
    for name, usual in PROPORTIONS.items():
        looks[name] = usual
    looks["freckles"] = np.maximum(rng.uniform(-4, 1, count), 0)
    looks["youth"] = child
    looks["age"] = ~child * rng.beta(0.9, 1.6, count)
    looks["curves"] = np.where(feminine, rng.uniform(0.75, 1, count), rng.uniform(0, 0.15, count))
    looks["girth"] = rng.beta(1.2 + looks["age"], 2.4) * np.where(child, 0.5, 1)
    adult = np.where(feminine, 0.975, 1.045) + 0.034 * rng.normal(size=count).clip(-2, 2)
    looks["scale"] = np.where(child, rng.uniform(0.68, 0.8, count), adult - 0.025 * looks["age"])


def _draw_styles(
    looks: Looks, feminine: Bools, child: Bools, given: Given, rng: np.random.Generator
) -> None:
    count, age = len(looks), looks["age"]
    for name, odds in ODDS.items():
        limits = np.cumsum(odds, axis=1) / np.sum(odds, axis=1, keepdims=True)
        looks[name] = (rng.random((count, 1)) > limits[feminine.astype(int)]).sum(axis=1)
    impose(looks, given, *STYLES)

    def having(name: str, *styles: str) -> Bools:
        return np.isin(looks[name], [STYLES[name].index(style) for style in styles])

    def give(name: str, style: str, whom: Bools) -> None:
        looks[name][whom & ~is_given(name)] = STYLES[name].index(style)

    def is_given(name: str) -> Bools:
        return _is_given(given, name, count)

    def asked(name: str, *styles: str) -> Bools:
        return is_given(name) & having(name, *styles)

    give("hair", "receding", ~feminine & (rng.random(count) < age - 0.4))
    give("glasses", "round_glasses", rng.random(count) < age - 0.55)
    give("beard", "shaven", child)
    hatless = ("afro", "headscarf", "bun", "ponytail")
    if given:  # what was asked for has to show, and the rules below would let it be covered
        young = looks["youth"] > 0
        give("hair", "crop", young & having("hair", "receding", "shaved"))
        give("top", "tee", young & having("top", "shirt", "jacket"))
        give("top", "hoodie", young & having("top", "coat"))
        give("bottom", "skirt", young & having("bottom", "midi"))
        give("bag", "backpack", young & having("bag", "satchel"))
        hidden = asked("hat", *HATS[1:]) & having("hair", *hatless)
        hidden |= is_given("hair_colour") & having("hair", "headscarf", "shaved")
        hidden |= asked("bottom", "shorts", "skirt") & having("hair", "headscarf")
        give("hair", "bob", hidden & feminine)
        give("hair", "crop", hidden & ~feminine)
        give("hat", "bareheaded", is_given("hair"))
        give("top", "tee", asked("bottom", *BOTTOMS[1:]) & having("top", "coat"))
        unpatterned = having("top", "coat", "jacket", "hoodie")
        give("top", "jumper", asked("pattern", "stripes", "band", "dots") & unpatterned)
        give("top", "shirt", asked("pattern", "checks"))
        give("top", "jacket", asked("pattern", "denim"))
    give("hat", "bareheaded", having("hair", *hatless))
    give("top", "jumper", having("top", "hoodie") & (age > 0.5))
    give("top", "jumper", having("hair", "headscarf") & having("top", "blouse", "tee", "hoodie"))
    covered = having("top", "coat", "jacket", "jumper") | having("hair", "headscarf")
    give("bottom", "trousers", having("top", "coat") | (covered & having("bottom", "shorts")))
    give("bottom", "midi", having("bottom", "skirt") & ((age > 0.5) | having("hair", "headscarf")))
    give("pattern", "plain", having("top", "coat", "jacket", "hoodie"))
    give("pattern", "plain", having("pattern", "checks") & ~having("top", "shirt"))
    give("pattern", "denim", having("top", "jacket") & (rng.random(count) < 0.2))
    give("pattern", "plain", having("pattern", "denim") & is_given("top_colour"))


def _draw_colours(looks: Looks, given: Given, rng: np.random.Generator) -> None:
    count = len(looks)
    tone = rng.uniform(0, len(SKINS) - 1, count)
    fair = (tone < _FAIR_TONES) & ~np.isin(
        looks["hair"], [HAIR.index("afro"), HAIR.index("braids")]
    )
    hair = rng.integers(np.where(fair, len(HAIRS), 3))
    eyes = rng.integers(np.where(fair, len(EYES), 3))
    impose(looks, given, "hair_colour")
    red, blue = (looks["hair_colour"].astype(int) >> shift & 255 for shift in (16, 0))
    tone[red - blue > _FAIR_WARMTH] %= _FAIR_TONES
    lighter, darker = (np.take(SKINS, tone.astype(int) + step) for step in (0, 1))
    looks["skin_colour"] = _mix_colours(lighter, darker, tone % 1.0)
    impose(looks, given, "skin_colour")
    dark = _is_given(given, "skin_colour", count) & (looks["skin_colour"] >> 16 < _FAIR_RED)
    hair[dark] %= 3
    eyes[dark] %= 3
    looks["hair_colour"] = greyed(np.take(HAIRS, hair), looks["age"], rng.uniform(1.2, 1.8, count))
    looks["eye_colour"] = np.take(EYES, eyes)
    for name, palette in (("bottom", BOTTOM_COLOURS), ("shoe", SHOE_COLOURS), ("accent", ACCENTS)):
        looks[f"{name}_colour"] = rng.choice(palette, count)


def _is_given(given: Given, name: str, count: int) -> Bools:
    return ~np.isnan(given[name]) if name in given else np.zeros(count, bool)


def _mix_colours(first: Ints, second: Ints, share: Floats) -> Ints:
    bit_shifts = np.array([16, 8, 0])
    a, b = (colour[:, None] >> bit_shifts & 255 for colour in (first, second))
    return (np.rint(a + share[:, None] * (b - a)).astype(int) << bit_shifts).sum(axis=1)
