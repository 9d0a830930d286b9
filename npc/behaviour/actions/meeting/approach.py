"""Brings two people within reach of each other, and keeps them there."""

import math

import numpy as np

from npc.behaviour.actions.meeting.partner import Partner
from npc.behaviour.actions.meeting.places import Places, Span, choose_places
from npc.behaviour.actions.movement import head_for
from passerby_base.arrays import Floats

MOVED_ON = 0.2
"""Metres that someone who was to stay moves, before the places are chosen again."""
PLANS_EVERY = 0.3
"""Seconds at least, since each choice costs some searches for a route."""
HAILS_WITHIN, REACHES_WITHIN = 2.6, 1.3
"""Metres at which the other is asked to stop, and at which a hand is raised to one who walks on."""
AT_HEEL = (-0.42, 0.42)
"""Where someone keeps up with a walker: metres ahead of them, and to either side."""
CATCHES_UP, MOST_GAIN = 1.5, 1.1
"""Metres a second that each metre of lag adds, and the most that lag adds."""
USUAL_SPEED, AIMS_AHEAD = 1.2, 1.5
"""Metres a second at a pace of 1, and metres ahead that it aims so as never to slow for arriving."""
STILL_BELOW = 0.15
"""Metres a second."""


class Approach:
    """The feet's part in a meeting. `first` has begun it, and has a controller."""

    def __init__(self, first: Partner, second: Partner, *, unseen: bool) -> None:
        self._first = first
        self._second = second
        self._unseen = unseen
        self._places: Places | None = None
        self._planned_for: tuple[object, ...] = ()
        self._stayers: Places = {}
        self._planned_at = -math.inf
        self.is_near = False
        """Whether it is time to raise the hands."""
        self.is_settled = False
        """Whether both stand, as near as they will get."""

    @property
    def apart(self) -> float:
        return math.dist(self._first.position, self._second.position)

    @property
    def needs_other(self) -> bool:
        """Whether it is time for the other to stop, or to come."""
        is_to_come = self._second in (self._places or ())
        return is_to_come or self.is_near or self.apart < HAILS_WITHIN

    def step(self, span: Span, turn: float) -> None:
        """Set the intents. Each ends up facing the other, but for `turn`."""
        first, second = self._first, self._second
        comes = second.stance and second in (self._places or ())
        if second.is_walking and not comes and (self._unseen or not first.is_placed):
            self._places = None
            self.is_near = self.apart < REACHES_WITHIN
            self.is_settled = False
            if second.stance:
                second.stance.stay(first.position, second.side, turn)
            self._catch_up()
            return
        places = self._plan(span)
        self.is_near = self.is_settled = True
        for partner, other in ((first, second), (second, first)):
            spot = places.get(partner)
            if not (stance := partner.stance):
                self.is_near &= spot is None or self.apart < HAILS_WITHIN
                self.is_settled &= spot is None
                continue
            if spot is None:
                stance.stay(other.position, partner.side, turn)
            else:
                fits = math.dist(partner.position, spot) < 0.1
                stance.stand_at(spot, other.position, partner.side, turn, fits=fits)
            self.is_near &= stance.is_near
            self.is_settled &= stance.is_in_place and math.hypot(*partner.velocity) < STILL_BELOW

    def _plan(self, span: Span) -> Places:
        first, second = self._first, self._second
        time = first.board.time
        state = second.is_willing, second.is_supported, self.apart < 2 * HAILS_WITHIN
        has_moved = any(math.dist(who.position, at) > MOVED_ON for who, at in self._stayers.items())
        is_stale = has_moved or state != self._planned_for
        if self._places is None or (is_stale and time >= self._planned_at + PLANS_EVERY):
            self._places = choose_places(first, second, span, unseen=self._unseen)
            self._stayers = {
                who: who.position for who in (first, second) if who not in self._places
            }
            self._planned_for = state
            self._planned_at = time
        return self._places

    def _catch_up(self) -> None:
        """Get to the other's heel, and keep their pace."""
        first, second = self._first, self._second
        controller = first.controller
        assert controller
        ahead = _unit(second.velocity)
        left = np.array([-ahead[1], ahead[0]])
        aside = math.copysign(AT_HEEL[1] + second.bulk, (first.position - second.position) @ left)
        spot = second.position + AT_HEEL[0] * ahead + aside * left
        lag = spot - first.position
        gain = min(CATCHES_UP * math.hypot(*lag), MOST_GAIN)
        velocity = second.velocity + gain * _unit(lag)
        goal = spot + second.velocity
        if math.hypot(*lag) < AIMS_AHEAD:
            goal = first.position + AIMS_AHEAD * _unit(velocity)
        pace = round(max(math.hypot(*velocity) / USUAL_SPEED, 0.4), 1)
        head_for(controller, controller.surroundings.slide(second.position, goal), 0.2, pace)
        controller.facing = None


def _unit(way: Floats) -> Floats:
    return way / max(math.hypot(*way), 1e-9)
