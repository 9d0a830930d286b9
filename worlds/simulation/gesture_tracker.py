"""Follows every user's hands and head, and reads what they say."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gestures import Match
from gestures.prefixes import Prefixes
from gestures.spotting.spotter import Spotter
from gestures.templates import Take
from npc.events import GREETINGS
from passerby_base.arrays import Floats
from passerby_base.vectors import unit
from worlds.inputs import Hand, InputFrame
from worlds.model.gesture_set import GestureSet
from worlds.simulation.free_motion import FreeMotion
from worlds.simulation.strokes import LONGEST_GESTURE, Attempt, Strokes

ADULT_EYES = 1.62
"""Metres above the ground, for the body that the shipped poses fit."""
SMALLEST, LARGEST = 0.65, 1.15
"""A performer's size against that, which is judged by the highest that their eyes have been."""
FINGERTIP = 0.1
"""Metres along the hand from the palm."""
SIGHTED, UNSIGHTED = np.cos(np.radians([25.0, 45.0]))
"""Cosines of the angle between a finger and the line of sight over its tip. Within the first it is
being sighted along, and beyond the second it is pointing from the hip."""


class GestureReading(NamedTuple):
    """A gesture that has ended: what it matched, and the row of whom it was made to."""

    match: Match
    addressee: int | None
    hands: str
    """What made it: "left", "right", "both" or "head"."""
    hands_free: bool = False
    ray: tuple[Floats, Floats] | None = None
    """For `point`: where the line starts, and its unit direction, in world space."""


class Situation(NamedTuple):
    """What the world knows of a user, that their frame does not say."""

    addressee: int | None = None
    """The row of whom they are attending to."""
    toward: float | None = None
    """The heading toward that person."""
    eye_height: float = ADULT_EYES
    """Metres above the ground."""


class _Performer:
    """What is kept about one user."""

    def __init__(self, strokes: Strokes) -> None:
        self.strokes = strokes
        self.motion = FreeMotion()
        self.spotter = Spotter()
        self.spotter.size = SMALLEST
        self.seconds = 0.0
        self.offer: GestureReading | None = None
        """The last hand that was held out with no button, and to whom."""

    def renewed_offer(self, addressee: int | None) -> GestureReading | None:
        """The offer again, if the hand is still out and someone else has come to attend."""
        offer = self.offer
        if offer is None or addressee in (None, offer.addressee):
            return None
        if not self.spotter.is_holding(str(offer.match.name), self.seconds):
            return None
        self.offer = offer._replace(addressee=addressee)
        return self.offer


class GestureTracker:
    """Gathers each user's strokes and free motion, and reads the gestures in them.

    With `hands_free`, nobody needs a button, whatever their frames say.
    """

    def __init__(self, gesture_set: GestureSet, hands_free: bool) -> None:
        self._hands_free = hands_free
        self._performers: dict[str, _Performer] = {}
        self.learn(gesture_set)

    def learn(self, gesture_set: GestureSet) -> None:
        own = gesture_set.own.values()
        self._reader = gesture_set.reader()
        self._prefixes = Prefixes(own)
        self._has_free_moves = any(each.hands_free and each.kind != "pose" for each in own)

    def attempt(self, user: str) -> Attempt | None:
        return self._performers[user].strokes.attempt

    def step(
        self,
        frames: Mapping[str, InputFrame],
        situations: Mapping[str, Situation],
        dt: float,
        *,
        allows_hands_free: bool = True,
    ) -> dict[str, GestureReading]:
        """Follow every user for a step. Returns the gestures that have been made, by user."""
        readings = {}
        before, self._performers = self._performers, {}
        for user, frame in frames.items():
            performer = before.get(user) or _Performer(Strokes(frame, self._may_go_on))
            self._performers[user] = performer
            is_free = self._hands_free or (frame.hands_free and allows_hands_free)
            if reading := self._follow(performer, frame, situations[user], is_free, dt):
                hand = frame.left if reading.hands == "left" else frame.right
                if reading.match.name == "point" and hand:
                    reading = reading._replace(ray=pointing_ray(frame.head.position, hand))
                readings[user] = reading
        return readings

    def _follow(
        self,
        performer: _Performer,
        frame: InputFrame,
        situation: Situation,
        is_free: bool,
        dt: float,
    ) -> GestureReading | None:
        performer.seconds += dt
        strokes = performer.strokes
        spotter = performer.spotter
        spotter.size = min(max(spotter.size, situation.eye_height / ADULT_EYES), LARGEST)
        if attempt := strokes.step(frame, situation.toward, dt):
            reading = self._read(attempt, spotter.size)
            if reading.match.name:
                spotter.note(reading.match.name, reading.hands, performer.seconds)
            return reading
        if strokes.attempt and strokes.attempt.addressee is None:
            strokes.attempt.addressee = situation.addressee
        if strokes.attempt or not is_free or frame.paused or frame.teleported or frame.cancelled:
            performer.motion.forget()
        elif performer.motion.step(frame, performer.seconds):
            tracks = performer.motion.tracks(strokes.heading)
            if spotted := spotter.look(self._reader, tracks, self._has_free_moves):
                match, part = spotted
                reading = GestureReading(match, situation.addressee, part, hands_free=True)
                performer.offer = reading if match.name in GREETINGS else performer.offer
                return reading
            return performer.renewed_offer(situation.addressee)
        return None

    def _may_go_on(self, take: Take) -> bool:
        """Whether to wait for another stroke.

        A wave is answered at once, unless some gesture of several strokes begins like one.
        """
        return self._prefixes.allow_more_strokes(take) and (
            self._prefixes.match(take) or self._reader.read(take)[0].name is None
        )

    def _read(self, attempt: Attempt, size: float) -> GestureReading:
        take = attempt.take()
        if attempt.seconds > LONGEST_GESTURE:
            match = Match(None, None, 0.0, f"it went on for over {LONGEST_GESTURE:g} seconds")
            return GestureReading(match, attempt.addressee, take.hands)
        match, part = self._reader.read(take, size)
        return GestureReading(match, attempt.addressee, part)


def pointing_ray(eyes: Floats, hand: Hand) -> tuple[Floats, Floats]:
    """The start and direction of the line that a hand points along.

    People who raise the arm put the fingertip between their eye and the target (Herbort and Kunde
    2016, "Spatial (mis-)interpretation of pointing gestures to distal referents").
    """
    along = hand.pose.forward
    tip = hand.pose.position + FINGERTIP * along
    sight = unit(tip - eyes)
    sighted = np.interp(sight @ along, (UNSIGHTED, SIGHTED), (0.0, 1.0))
    return tip, unit(sighted * sight + (1 - sighted) * along)
