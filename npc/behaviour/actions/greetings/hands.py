"""The geometry of a greeting: whether a user's hand is out, where to meet it, and how to turn."""

import math
from typing import NamedTuple

import numpy as np

from npc.animation.reaching import FLIPS
from npc.events import Greeting
from npc.interface import PerceivedUser, Side
from passerby_base.arrays import Floats
from passerby_base.rotations import to_matrix
from passerby_base.vectors import unit

UP = np.array([0.0, 0.0, 1.0])
OFFER_SECONDS = 4.0
"""Seconds for which a hand is held out to nobody, before it is left hanging."""
SHAKE_SECONDS, PUMPS_A_SECOND = 1.7, 2.5
SLAP_SECONDS, REBOUND_SECONDS, REBOUND = 0.05, 0.3, 0.13
SPARE_HEIGHT = 0.06
"""Metres by which an offered hand stays within its reach, since the other only comes near it."""
AT_THE_OFFER = 0.22
"""Metres from where a hand is offered, within which a user's has come to it."""
HELD_OUT, BELOW_THE_OFFER = 0.35, 0.08
"""Metres ahead of the eyes beyond which a hand is not just hanging, and how far below a low offer
it then still counts."""
MOST_TILT = math.radians(40)
"""How far a palm turns from its own way, to lie flat on the user's."""
CROSSING, SHAKING_PITCH = math.radians(25), np.radians([-48, -24])
"""How far a shaking hand points below its forearm, and its least and most pitch. So its fingers
close round the edge of the other."""


class Bounds(NamedTuple):
    """Where a hand is when it is out, in metres from the user's eyes."""

    ahead: float
    """At least this far."""
    highest: float
    lowest: float


class Style(NamedTuple):
    """What sets one greeting apart from the other. The numbers are our choices."""

    plain: Bounds
    """For a hand that is out for all to see."""
    known: Bounds
    """For one whose gesture was recognised, or that was plainly out a moment ago."""
    offer_ahead: float
    offer_height: float
    """Where a hand is offered: metres from the user, and a share of the two eye heights' mean."""
    offer_span: tuple[float, float]
    """The least and most metres above the user's eyes, so that they can reach it."""
    poised: float
    """Metres short of the user's hand at which the NPC's waits, until it closes in."""
    speed: float
    """Metres a second at which it does."""
    shoulder_forward: float
    """Radians by which the body turns, to bring the shoulder toward the hands."""


STYLES: dict[Greeting, Style] = {
    "handshake": Style(
        plain=Bounds(0.4, -0.15, -0.68),
        known=Bounds(0.26, 0.0, -0.82),
        offer_ahead=0.47,
        offer_height=0.68,
        offer_span=(-0.6, -0.3),
        poised=0.12,
        speed=0.5,
        shoulder_forward=0.0,
    ),
    "high_five": Style(
        plain=Bounds(0.15, 0.6, -0.15),
        known=Bounds(0.0, 0.7, -0.45),
        offer_ahead=0.42,
        offer_height=1.02,
        offer_span=(-0.15, 0.15),
        poised=0.16,
        speed=1.2,
        shoulder_forward=0.3,
    ),
}


class UserHand(NamedTuple):
    """A user's hand that is out for a greeting."""

    side: Side
    palm: Floats
    normal: Floats
    """The way that the palm faces."""


class HandFinder:
    """Tells, tick by tick, which of a user's hands is out for one greeting."""

    def __init__(self, style: Style) -> None:
        self._style = style
        self._known: Side | None = None
        self._furthest = 0.0

    def expect(self, side: Side) -> None:
        """Take note of a hand whose gesture was recognised."""
        self._known = side
        self._furthest = 0.0

    def find(self, user: PerceivedUser, toward: Floats, offer: Floats) -> UserHand | None:
        """The hand that is out, given the direction to the NPC, and where it offers its own."""
        for side in sorted(user.hands, key=lambda side: (side != self._known, side == "left")):
            numbers = user.hands[side]
            palm = np.array(numbers[:3])
            offset = palm - user.eyes
            is_known = side == self._known
            bounds = self._style.known if is_known else self._style.plain
            # An NPC who has to walk round is not where a hand that they know of is held out.
            ahead = math.hypot(*offset[:2]) if is_known else float(toward @ offset)
            # A seated user's lap is ahead of them too, so a hand that has come far back is gone.
            least = max(bounds.ahead, 0.6 * self._furthest if bounds.ahead and is_known else 0.0)
            lowest = bounds.lowest
            if is_known and ahead > HELD_OUT:  # it may have come down to someone seated
                lowest = min(lowest, offer[2] - user.eyes[2] - BELOW_THE_OFFER)
            is_out = ahead >= least and lowest <= offset[2] <= bounds.highest
            if is_out or math.dist(palm, offer) < AT_THE_OFFER:
                self._furthest = max(self._furthest, ahead) if is_known else ahead
                self._known = side
                left = np.array(to_matrix(numbers[3:]))[:, 1]
                return UserHand(side, palm, -FLIPS[side] * left)
        return None


def offer_point(style: Style, user_eyes: Floats, own_eyes: Floats, ground: float) -> Floats:
    """Where an NPC holds out its hand for a user to take."""
    height = ground + style.offer_height * ((user_eyes[2] + own_eyes[2]) / 2 - ground)
    rise = np.clip(height - user_eyes[2], *style.offer_span)
    return user_eyes + style.offer_ahead * level(own_eyes - user_eyes) + rise * UP


def hand_axes(greeting: Greeting, side: Side, arm: Floats, other: UserHand | None) -> Floats:
    """(3, 3): the frame of an NPC's hand, flat on the other's if any. `arm` is from the elbow."""
    flip = FLIPS[side]
    ahead = level(arm)
    if greeting == "high_five":
        normal, fingers = ahead, UP
    else:
        pitch = np.clip(math.asin(unit(arm)[2]) - CROSSING, *SHAKING_PITCH)
        normal, fingers = flip * np.cross(ahead, UP), math.cos(pitch) * ahead + math.sin(pitch) * UP
    if other:
        normal = _tilted(normal, -other.normal)
    fingers = unit(fingers - (fingers @ normal) * normal)
    return np.array([fingers, -flip * normal, np.cross(fingers, -flip * normal)])


def level(vector: Floats) -> Floats:
    """The direction of a vector's level part, or +x if it has none."""
    heading = math.atan2(vector[1], vector[0])
    return np.array([math.cos(heading), math.sin(heading), 0.0])


def _tilted(normal: Floats, wanted: Floats) -> Floats:
    """A direction turned toward another, by MOST_TILT at most, and not at all to its opposite."""
    angle = math.acos(np.clip(normal @ wanted, -1.0, 1.0))
    tilt = min(angle, MOST_TILT, math.pi - angle)
    across = wanted - (wanted @ normal) * normal
    return math.cos(tilt) * normal + math.sin(tilt) * across / max(math.hypot(*across), 1e-9)
