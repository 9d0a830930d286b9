"""Looks that have what was given, and whose other traits fit that.

The values that are given are a description's samples, with NaN for anyone who lacks a key.
"""

import numpy as np

from npc.body.characters import look_of
from npc.body.looks import HAIRS, LOOK, Given, LookGenerator, Looks, greyed, impose, statures
from npc.body.styles import BOTTOMS, HAIR
from passerby_base.arrays import Bools, Floats
from worlds.files.description_tables import BUILDS, SEXES
from worlds.model.descriptions.growth import (
    BEARDLESS_UNDER,
    GROWN_UP,
    age_of,
    grown_share,
    youth_of,
)

GIRTH_AND_BELLY = {
    "thin": (0.0, 0.0),
    "slim": (0.12, 0.0),
    "average": (0.35, 0.0),
    "stocky": (0.7, 0.1),
    "heavy": (1.0, 0.55),
}
CHILD_GIRTH = 0.5
"""The share of their adult girth that a child has."""
CHARACTER_GREYS = 1.5
CURVES = {"female": 0.9, "male": 0.05}
ADULT_SCALE = 1.045
"""The size to which a shipped child grows."""


def feminine_by(given: Given, otherwise: Bools, is_known: bool = False) -> Bools:
    """Who is a woman or a girl. Hair and clothes decide only if `otherwise` is a mere draw."""
    sex, curves, beard, bottom, hair = (
        _column(given, key, len(otherwise)) for key in ("sex", "curves", "beard", "bottom", "hair")
    )
    womanly = (bottom >= BOTTOMS.index("skirt")) | (hair == HAIR.index("headscarf"))
    guessed = otherwise if is_known else (otherwise | womanly) & (hair != HAIR.index("receding"))
    return np.select(
        [~np.isnan(sex), beard > 0, ~np.isnan(curves)],
        [sex == SEXES.index("female"), False, curves > 0.5],
        guessed,
    )


def drawn_looks(generator: LookGenerator, feminine: Bools, given: Given) -> Looks:
    """Generated people. Each is drawn as an adult, so that another age is still the same person."""
    looks = generator.draw(feminine, np.zeros(len(feminine), bool), _traits(given, len(feminine)))
    _grow(looks, feminine, given)
    return looks


def character_look(character: str, given: Given) -> Looks:
    """A shipped character, with the keys that are given, and the body of that age and sex."""
    look = look_of(character)
    if not given:
        return look
    was = look.copy()
    feminine = look["curves"] > 0.5
    if "sex" in given and feminine[0] != (given["sex"][0] == SEXES.index("female")):
        feminine = ~feminine
        look["curves"] = CURVES[SEXES[int(given["sex"][0])]]
        look["beard"] = 0
    traits = _traits(given, 1)
    if "age" in given:
        if was["youth"][0]:
            look["scale"] = ADULT_SCALE
        was_grey = was["age"] > 0.6
        if not (was_grey & (traits["age"] > 0.6))[0]:
            natural = np.where(was_grey, HAIRS[1], look["hair_colour"])
            look["hair_colour"] = greyed(natural, traits["age"], CHARACTER_GREYS)
        if traits["youth"][0] and look["hair"][0] == HAIR.index("receding"):
            look["hair"] = HAIR.index("crop")
    impose(look, traits, *traits)
    _grow(look, feminine, given)
    return look


def _traits(given: Given, count: int) -> dict[str, Floats]:
    """The fields of a look that follow from what is given."""
    traits = {key: given[key] for key in given if key in (LOOK.names or ()) and key != "legs"}

    def imply(key: str, values: Floats) -> None:
        own = _column(traits, key, count)
        traits[key] = np.where(np.isnan(own), values, own)

    if "build" in given:
        girths, bellies = np.transpose([GIRTH_AND_BELLY[build] for build in BUILDS])
        imply("girth", np.interp(given["build"], range(len(BUILDS)), girths))
        imply("belly", np.interp(given["build"], range(len(BUILDS)), bellies))
    if "age" in given:
        traits["age"] = age_of(given["age"])
        traits["youth"] = youth_of(given["age"])
        imply("beard", np.where(given["age"] < BEARDLESS_UNDER, 0.0, np.nan))
    return traits


def _grow(looks: Looks, feminine: Bools, given: Given) -> None:
    """Bring adults' bodies to the size of their years, or to the height that is given."""
    years, height, girth, build = (
        _column(given, key, len(looks)) for key in ("age", "height", "girth", "build")
    )
    looks["girth"][(years < GROWN_UP) & np.isnan(girth) & np.isnan(build)] *= CHILD_GIRTH
    looks["scale"] *= np.where(np.isnan(years), 1.0, grown_share(years, feminine))
    looks["scale"] *= np.where(np.isnan(height), 1.0, height / statures(looks))


def _column(given: Given, key: str, count: int) -> Floats:
    return given.get(key, np.full(count, np.nan))
