"""Two people step in, hold out a hand each, and close the gap between the palms."""

import math
from typing import NamedTuple

import numpy as np

from npc.animation.reaching import FLIPS, Aim
from npc.behaviour.actions.greetings.hands import SPARE_HEIGHT, STYLES, UP, hand_axes, level
from npc.behaviour.actions.meeting.approach import Approach
from npc.behaviour.actions.meeting.partner import Partner
from npc.behaviour.actions.meeting.places import Span
from npc.body.reach import UPRIGHT
from npc.events import Greeting
from passerby_base.arrays import Floats
from passerby_base.easing import smoothstep

LONGEST_MEETING = 40.0
"""Seconds, with the walk to it."""
TURNS_WITHIN, STRAINS_FOR = 1.2, 4.0
"""Seconds of standing: in which people have turned and stretched, and after which they give up."""
CLOSING_SECONDS = {"handshake": 0.3, "high_five": 0.15, None: 0.25}
TOUCHING, BRUSHING = 0.005, 0.12
"""Metres by which a hand may miss another, or a pocket."""
PUSHED_ACROSS = 0.8
"""Metres between two outstretched hands, over which a thing is still passed, as on a counter."""
USER_RANGE = 4.0
"""Metres over which a thing passes to or from a user, whom nothing can make come nearer."""
PASSING_HEIGHT, POCKET_HEIGHT = 0.7, 0.62
"""Shares of the height of the eyes."""
POCKET_ASIDE, THING_ASIDE = 0.17, 0.03
"""Metres from a body's axis to a pocket, and from the middle of a thing to a palm on it."""
ABOVE_COUNTER = 0.08


class Motion(NamedTuple):
    """What hands do once they have met, in metres."""

    rise: float = 0.0
    back: float = 0.0
    lag: float = 0.0
    """In seconds."""


class HandMeeting:
    """It is for a greeting, or with None to pass a thing. Call `step` in every tick.

    `first` has begun it. If `unseen`, their hand goes to the other's pocket instead.
    """

    def __init__(
        self, first: Partner, second: Partner, greeting: Greeting | None, *, unseen: bool = False
    ) -> None:
        assert first.controller and first.row is not None
        self.first = first
        self.second = second
        self.approach = Approach(first, second, unseen=unseen)
        self.has_met = False
        self._clock = first.controller
        self._row = first.row
        self._board = first.board
        self._greeting = greeting
        self._style = STYLES[greeting or "handshake"]
        self._unseen = unseen
        self._began = self._unsettled_at = self._unready_at = self._clock.time
        self._stepped_at = self._board.time
        self._leaning = False

    @property
    def hindrance(self) -> str | None:
        """Why the hands will never meet."""
        time = self._clock.time
        if not self._board.directory.is_here(self.second.person):
            return "they have gone"
        if time > self._began + LONGEST_MEETING:
            return "there is no getting to them"
        is_answered = self.second.reaches or not self._greeting
        is_strained = is_answered and time > self._unsettled_at + STRAINS_FOR
        return "they are out of reach" if is_strained else None

    @property
    def is_held_out(self) -> bool:
        """Whether every NPC who reaches has their arm fully out."""
        raised = self._board.reaching.raised
        return all(raised(row, partner.side) >= 1.0 for partner, row in self._reachers())

    @property
    def was_broken_off(self) -> bool:
        """Whether its response has been interrupted since the last step."""
        return self._board.time > self._stepped_at + 0.1

    def step(self, *, may_meet: bool = True, motion: Motion | None = None) -> None:
        """Move the feet and aim the hands, for one tick."""
        time = self._clock.time
        if self.was_broken_off:
            self._unsettled_at = self._unready_at = time
        self._stepped_at = self._board.time
        height = self._height()
        if not (self.has_met and self.approach.is_settled):
            turn = -FLIPS[self.first.side] * self._style.shoulder_forward
            self.approach.step(self._span(height), turn)
        if not self.approach.is_settled or (self._greeting and not self.second.reaches):
            self._unsettled_at = time
        if not (self.approach.is_near or self.has_met):
            self._unready_at = time
            return
        point, gap = self._meeting_point(height)
        if not (may_meet and self.is_held_out and self._is_bridged(gap)):
            self._unready_at = time
        closed = min((time - self._unready_at) / CLOSING_SECONDS[self._greeting], 1.0)
        self.has_met |= closed >= 1.0
        if not self.has_met:
            # A slap lands at its fastest, and anything else gently.
            share = closed**2 if self._greeting == "high_five" else smoothstep(closed)
            motion = Motion(back=self._style.poised * (1 - share), lag=0.12 * (1 - closed))
        for partner, row in self._reachers():
            self._aim(partner, row, point, motion or Motion())

    def _reachers(self) -> list[tuple[Partner, int]]:
        partners = self.first, self.second
        return [(one, one.row) for one in partners if one.reaches and one.row is not None]

    def _is_bridged(self, gap: float) -> bool:
        """Whether the hands get near enough to each other."""
        approach = self.approach
        if self._unseen and gap < BRUSHING:
            return True
        if self.second.row is None:
            return approach.is_settled and approach.apart <= USER_RANGE
        if not (self.second.reaches or self._unseen):
            return False
        if gap < TOUCHING and (approach.is_settled or self.second.is_walking):
            return True
        has_stretched = self._clock.time > self._unsettled_at + TURNS_WITHIN
        return has_stretched and gap < self._slack

    @property
    def _slack(self) -> float:
        """Metres between the hands that will do, when they can get no nearer."""
        if self._greeting:
            return TOUCHING
        return 3 * BRUSHING if self._unseen else PUSHED_ACROSS

    def _span(self, height: float) -> Span:
        first, second = self.first, self.second
        if self._unseen:
            return Span(first.reach(height)[0] + POCKET_ASIDE, first.leaning_reach(height) + 0.3)
        easy = first.reach(height)[0] + second.reach(height)[0]
        most = first.leaning_reach(height) + second.leaning_reach(height) + self._slack - 0.1
        return Span(easy, USER_RANGE if second.row is None else most)

    def _height(self) -> float:
        """Where the hands are to meet: as suits both, and above whatever is between them."""
        first, second = self.first, self.second
        arms = self._board.reaching
        ground = float(self._board.bodies.positions[self._row, 2])
        if self._unseen:
            height = ground + POCKET_HEIGHT * (second.eyes[2] - ground)
        else:
            share = self._style.offer_height if self._greeting else PASSING_HEIGHT
            height = ground + share * ((first.eyes[2] + second.eyes[2]) / 2 - ground)
        rows = [self._row] if self._unseen or second.row is None else [self._row, second.row]
        lows, highs = zip(*map(arms.heights, rows), strict=True)
        if not self._unseen:  # someone seated is met at their chest, and not at their knees
            lows = (
                *lows,
                *(low + 0.2 for low, row in zip(lows, rows, strict=True) if arms.drop(row)),
            )
        highest = min(highs) - SPARE_HEIGHT
        height = min(max(height, max(lows) + SPARE_HEIGHT), highest)
        if self.approach.is_near and not self._unseen:
            can_see = self._board.surroundings.can_see
            for top in np.arange(height - ABOVE_COUNTER, min(highest, height + 0.4), 0.04):
                if can_see(np.append(first.position, top), np.append(second.position, top)):
                    return min(float(top) + ABOVE_COUNTER, highest)
        return height

    def _meeting_point(self, height: float) -> tuple[Floats, float]:
        """Where the hands meet, and the metres by which they would fail to."""
        first, second = self.first, self.second
        way = level(second.eyes - first.eyes)
        apart = self.approach.apart
        own, other = first.reach(height)[1], second.reach(height)[1]
        other = POCKET_ASIDE if self._unseen else other
        self._leaning = self.approach.is_settled and apart > own + other + 0.1
        if self._leaning:
            own = first.leaning_reach(height)
            other = other if self._unseen else second.leaning_reach(height)
        along = apart - other if self._unseen else apart * own / (own + other)
        point = np.append(first.position, height) + along * way
        reachers = [partner for partner, _ in self._reachers()]
        palms = [partner.nearest(point, leaning=self._leaning) for partner in reachers]
        if len(reachers) < 2:
            return point, math.dist(palms[0], point)
        # Those who sit side by side find a point in front of both, by turns.
        for _ in range(6):
            if math.dist(*palms) < TOUCHING / 5:
                break
            palms[0] = first.nearest(palms[1], leaning=self._leaning)
            palms[1] = second.nearest(palms[0], leaning=self._leaning)
        return (palms[0] + palms[1]) / 2, math.dist(*palms)

    def _aim(self, partner: Partner, row: int, point: Floats, motion: Motion) -> None:
        arms = self._board.reaching
        other = self.second if partner is self.first else self.first
        way = level(other.eyes - partner.eyes)
        ground, scale = self._board.bodies.positions[row, 2], arms.scale(row)
        palm = point + motion.rise * UP - motion.back * way
        if partner.is_walking and not self._unseen:  # nobody walks stooping
            palm[2] = max(palm[2], ground + scale * (UPRIGHT - arms.drop(row)))
        if self._greeting:
            above_elbow = palm[2] - ground - scale * (1.05 - arms.drop(row))
            axes = hand_axes(self._greeting, partner.side, 0.35 * way + above_elbow * UP, None)
        else:  # upright, so that a cup is not spilt
            left = np.cross(UP, way)
            axes = np.array([way, left, UP])
            palm += THING_ASIDE * (FLIPS[partner.side] * left - way)
        arms.aim(
            row, Aim(partner.side, palm, axes, partner.grip, motion.lag, leaning=self._leaning)
        )
