"""A handshake or a high five: stepping in, offering a hand, meeting the user's, and letting go."""

import math

import numpy as np

from npc.animation.reaching import FLIPS, Aim
from npc.behaviour.actions.greetings.hands import (
    OFFER_SECONDS,
    PUMPS_A_SECOND,
    REBOUND,
    REBOUND_SECONDS,
    SHAKE_SECONDS,
    SLAP_SECONDS,
    SPARE_HEIGHT,
    STYLES,
    UP,
    HandFinder,
    UserHand,
    hand_axes,
    level,
    offer_point,
)
from npc.behaviour.actions.greetings.npc_greeting import greet_npc
from npc.behaviour.actions.greetings.stance import Stance
from npc.behaviour.actions.movement import moving
from npc.behaviour.controller import Look, NpcController
from npc.body.reach import UPRIGHT
from npc.events import Greeting, HandsMet, LeftHanging, OutOfReach
from npc.interface import Greeter, SeenGesture, Side
from passerby_base.arrays import Floats
from passerby_base.easing import smoothstep

LONGEST_GREETING = 20.0
"""Seconds, for a user who keeps backing away."""
STEADY_FOR, AT_HAND = 0.25, 0.1
"""Seconds that a hand is out before the NPC's closes in, unless it comes within these metres."""
STEADY_WITHIN = 0.06
"""Metres that it may stray meanwhile. A hand that waves or draws goes further."""
PUMP = 0.007
"""Metres by which the NPC pumps, whatever the user's hand does."""
SETTLES_BY = 0.012
"""Metres by which a hand slides down as it grips, so that its fingers go under the other."""
SLIPS_AT = 0.05
"""Metres beyond the NPC's reach at which a hand has slipped from its grip."""
HOP_SECONDS = 0.22
"""The least time that a hop takes to its top."""


async def greet(controller: NpcController, greeting: Greeting) -> bool:
    """Meet the subject's hand, offering one if theirs is not out. Returns whether they met."""
    controller.is_greeting_dropped = False
    if controller.other_npc:
        return await greet_npc(controller, greeting)
    controller.stands = controller.greets = True
    controller.look = Look.USER
    try:
        with moving(controller):
            met = await _Greeting(controller, greeting).run()
    finally:
        controller.greets = False
    if not (met or controller.is_greeting_dropped):
        controller.board.emit(LeftHanging, controller.user, controller.row, greeting=greeting)
    return met


class _Greeting:
    """One greeting. `_look` begins each of its ticks, and `_hold` ends it."""

    def __init__(self, controller: NpcController, greeting: Greeting) -> None:
        self._controller = controller
        self._board = controller.board
        self._row = controller.row
        self._user = str(controller.user)
        self._arms = controller.board.reaching
        self._greeting = greeting
        self._style = STYLES[greeting]
        self._hops = greeting == "high_five"
        self._finder = HandFinder(self._style)
        self._side: Side = "right"
        self._hand: UserHand | None = None
        self._heeded: SeenGesture | None = None
        self._stance = Stance(controller)
        self._offer = np.zeros(3)
        self._steady_at = np.zeros(3)
        self._steady_since = controller.time
        self._is_closing = False
        self._has_told = False
        self._has_met = False

    async def run(self) -> bool:
        controller = self._controller
        began = controller.time
        waited = 0.0
        earlier = controller.listening.latest
        while waited < OFFER_SECONDS and controller.time < began + LONGEST_GREETING:
            before = controller.time
            self._look()
            latest = controller.listening.latest
            is_declined = latest is not earlier and latest and latest.name == "shake"
            if is_declined or controller.is_greeting_dropped:
                return False
            self._is_closing = self._is_ready()
            if self._is_closing and await self._close_in():
                await (self._slap() if self._hops else self._shake())
                return True
            self._tell_if_out_of_reach()
            await self._hold(self._poised(), lag=0.12)
            if self._stance.is_in_place and not self._board.users[self._user].gesturing:
                waited += controller.time - before
        return False

    def _look(self) -> UserHand | None:
        """Find the user's hand, and step to where it can be met."""
        controller = self._controller
        user = self._board.users[self._user]
        latest = controller.listening.latest
        if latest and latest is not self._heeded and latest.name == self._greeting:
            self._heeded = latest
            self._finder.expect("left" if latest.hands == "left" else "right")
        own_eyes = self._board.bodies.eyes(self._row)
        self._offer = offer_point(self._style, user.eyes, own_eyes, self._feet[2])
        lowest, highest = self._arms.heights(self._row, hopping=self._hops)
        self._offer[2] = np.clip(self._offer[2], lowest + SPARE_HEIGHT, highest - SPARE_HEIGHT)
        self._hand = self._finder.find(user, level(own_eyes - user.eyes), self._offer)
        palm = self._hand.palm if self._hand else self._offer
        is_out = self._hand is not None and self._hand.side == self._side
        if not is_out or math.dist(palm, self._steady_at) > STEADY_WITHIN:
            self._steady_at = palm
            self._steady_since = controller.time
        if self._hand and not self._has_met:
            self._side = self._hand.side
        turn = -FLIPS[self._side] * self._style.shoulder_forward
        meets_at = self._within_heights(palm)
        if not self._stance.stay_seated(is_in_reach=self._has_met or self._miss(meets_at) < 1e-6):
            self._stance.step(meets_at, bool(self._hand), self._side, turn)
        return self._hand if self._hand and self._hand.side == self._side else None

    def _is_ready(self) -> bool:
        """Whether the NPC's hand can now close in on the user's."""
        if not self._hand or self._arms.raised(self._row, self._side) < 1.0:
            return False
        is_at_hand = math.dist(self._arms.palm(self._row), self._hand.palm) < AT_HAND
        own_eyes = self._board.bodies.eyes(self._row)
        return (
            (self._is_steady or is_at_hand)
            and self._miss(self._hand.palm) < 1e-6
            and self._board.surroundings.can_see(own_eyes, self._hand.palm)
        )

    def _tell_if_out_of_reach(self) -> None:
        """Say, once, how far a hand that no step would bring within reach has to come."""
        if self._hand and self._is_steady and not self._has_told:
            rise = float(self._within_heights(self._hand.palm)[2] - self._hand.palm[2])
            if rise:
                self._has_told = True
                user = self._controller.user
                greeting = self._greeting
                self._board.emit(
                    OutOfReach, user, self._row, greeting=greeting, rise=round(rise, 2)
                )

    async def _close_in(self) -> bool:
        """Close the gap between the palms, wherever the user's goes. Returns whether they met."""
        hand = self._hand
        assert hand
        gap = self._arms.palm(self._row) - hand.palm
        seconds = max(math.hypot(*gap) / self._style.speed, 0.02)
        if math.dist(self._arms.nearest(self._row, hand.side, hand.palm), hand.palm) > AT_HAND:
            seconds = max(seconds, HOP_SECONDS)
        began = self._controller.time
        side = hand.side
        while hand and hand.side == side and self._miss(hand.palm) < 0.005:
            share = (self._controller.time - began) / seconds
            if share >= 1.0:
                self._has_met = True
                user = self._controller.user
                self._board.emit(HandsMet, user, self._row, greeting=self._greeting, hand=side)
                return True
            # A slap lands at its fastest, and a handshake gently.
            await self._hold(
                hand.palm + gap * (1 - (share**2 if self._hops else smoothstep(share)))
            )
            hand = self._look()
        return False

    async def _shake(self) -> None:
        began = self._controller.time
        hand = self._hand
        while hand and self._miss(hand.palm) < SLIPS_AT:
            seconds = self._controller.time - began
            if seconds > SHAKE_SECONDS:
                return
            pump = PUMP * math.sin(math.tau * PUMPS_A_SECOND * seconds)
            pump -= SETTLES_BY * min(seconds / 0.15, 1.0)
            await self._hold(hand.palm + pump * UP, grip=float(seconds < SHAKE_SECONDS - 0.15))
            hand = self._look()

    async def _slap(self) -> None:
        assert self._hand
        began = self._controller.time
        palm = self._hand.palm
        while self._controller.time < began + SLAP_SECONDS:
            await self._hold(palm)
        back = palm + REBOUND * level(self._feet - palm)
        while self._controller.time < began + SLAP_SECONDS + REBOUND_SECONDS:
            await self._hold(back, lag=0.08)

    def _poised(self) -> Floats:
        """Where the hand waits: short of the user's, or else where it is offered."""
        point = self._offer.copy()
        if self._hand:
            point = self._within_heights(self._hand.palm)
            point += self._style.poised * level(self._feet - point)
        if not self._stance.is_in_place:  # nobody walks stooping
            point[2] = max(point[2], self._feet[2] + UPRIGHT * self._arms.scale(self._row))
        return point

    def _within_heights(self, point: Floats) -> Floats:
        """A copy of a point. If that is too high or too low to reach, it is brought well within."""
        lowest, highest = self._arms.heights(self._row, hopping=self._hops)
        height = point[2]
        if not lowest <= height <= highest:
            height = np.clip(height, lowest + SPARE_HEIGHT, highest - SPARE_HEIGHT)
        return np.append(point[:2], height)

    async def _hold(self, palm: Floats, *, grip: float = 0.0, lag: float = 0.0) -> None:
        """Aim the hand, if the NPC is near enough to raise it, and let the tick end."""
        controller = self._controller
        is_near = self._stance.is_near
        if is_near:
            hopping = self._hops and not lag
            palm = self._arms.nearest(self._row, self._side, palm, hopping=hopping)
            scale = self._arms.scale(self._row)
            heading = self._board.bodies.headings[self._row]
            left = np.array([-math.sin(heading), math.cos(heading), 0.0])
            height = 1.05 - self._arms.drop(self._row)
            elbow = self._feet + scale * (0.12 * FLIPS[self._side] * left + height * UP)
            axes = hand_axes(self._greeting, self._side, palm - elbow, self._hand)
            self._arms.aim(self._row, Aim(self._side, palm, axes, grip, lag, hopping))
        self._board.greeters[self._row] = Greeter(
            user=self._user,
            greeting=self._greeting,
            time=self._board.time,
            is_near=is_near,
            is_answered=self._hand is not None,
            is_closing=self._is_closing,
            has_met=self._has_met,
            origin=controller.origin,
        )
        await controller.next_step()

    def _miss(self, point: Floats) -> float:
        """Metres by which the palm would miss a point."""
        return math.dist(
            self._arms.nearest(self._row, self._side, point, hopping=self._hops), point
        )

    @property
    def _is_steady(self) -> bool:
        """Whether the NPC has stopped, and the user's hand has been still for a moment."""
        is_still = self._stance.is_in_place and self._controller.speed < 0.3
        return is_still and self._controller.time >= self._steady_since + STEADY_FOR

    @property
    def _feet(self) -> Floats:
        return self._board.bodies.positions[self._row]
