"""What a personality is like when no rule is firing: how it attends, and how it walks."""

import math
from collections.abc import Mapping
from typing import Annotated, Literal, TypeAlias

import numpy as np
from msgspec import Meta, Struct

from npc.perception.settings import AttentionSettings, Metres, Seconds, Share

Lasting: TypeAlias = Annotated[float, Meta(ge=0.1, le=86_400)]
Liking: TypeAlias = Annotated[float, Meta(ge=0, le=100)]
Sign: TypeAlias = Literal["look", "glance", "nothing", "smile", "frown", "surprise", "nod"]


class AttentionTable(Struct, frozen=True, forbid_unknown_fields=True):
    """Whatever is left out comes from the personality extended, or else from the world."""

    hold_to_notice: Seconds | None = None
    """Seconds of your gaze before they notice it."""
    hold_to_engage: Seconds | None = None
    """Seconds of your gaze before they stop and turn."""
    range: Metres | None = None
    """Metres within which they can notice you."""
    patience: Lasting | None = None
    """Seconds that they stay while nothing happens. Without it, for as long as you look."""
    stare_limit: Lasting | None = None
    """Seconds of being looked at, once engaged, that count as being stared at."""
    eye_contact: Share | None = None
    """The share of the time that they hold your eye: 1 stares, and 0 never meets it."""
    shows_notice: Sign | None = None
    """How they show that they have noticed you."""
    curiosity: Share | None = None
    """How readily they look at you in passing, at calls and at events. Most people have 0.5."""
    takes_waves: Share | None = None
    """The chance that they take a wave in their direction as meant for them."""


class WalkingTable(Struct, frozen=True, forbid_unknown_fields=True):
    pace: Annotated[float, Meta(ge=0.2, le=3)] | None = None
    """Their speed, against what it would be. People in company keep to their party's."""
    personal_space: Annotated[float, Meta(ge=0, le=5)] | None = None
    """Metres within which you are too close, and they step away."""


class HabitsTable(Struct, frozen=True, forbid_unknown_fields=True):
    """How often they do each thing, against most people: 0 is never, and 2 twice as often."""

    sits: Liking | None = None
    """Takes a seat."""
    leans: Liking | None = None
    """Leans on a rail."""
    browses: Liking | None = None
    """Slows or stops to look at a window or a board."""
    buys: Liking | None = None
    """Queues at a counter."""
    phones: Liking | None = None
    """Takes out their phone, if they carry one."""
    fidgets: Liking | None = None
    """Checks the time, yawns or looks about, while they wait."""
    mingles: Share | None = None
    """From 0, the default, to 1: how readily they stop for an acquaintance. From 0.5, they make
    room when you step into their circle, where others fall silent."""


DEFAULTS = {
    "patience": math.inf,
    "stare_limit": 6.0,
    # 3.3 s of contact, which people like best (Binetti and others 2016), to 0.45 s away.
    "eye_contact": 0.88,
    "curiosity": 0.5,
    "takes_waves": 0.0,
    "pace": 1.0,
    **dict.fromkeys(("sits", "leans", "browses", "buys", "phones", "fidgets"), 1.0),
    "mingles": 0.0,
}
WORLD_SETTINGS = {
    "hold_to_notice": "hold_to_notice",
    "hold_to_engage": "hold_to_engage",
    "range": "engage_range",
    "personal_space": "personal_space",
}
TRAITS = np.dtype([(name, float) for name in (*DEFAULTS, *WORLD_SETTINGS)])


def trait_values(own: Mapping[str, float | str], settings: AttentionSettings) -> tuple[float, ...]:
    """A personality's record of TRAITS, with defaults for those that it leaves out."""
    defaults = DEFAULTS | {name: getattr(settings, key) for name, key in WORLD_SETTINGS.items()}
    return tuple(float(own.get(name, value)) for name, value in defaults.items())
