"""A handshake or a high five: stepping in, offering a hand, meeting the user's, and letting go."""

import math

import numpy as np

from npc.animation.reaching import FLIPS, Aim
from npc.behaviour.controller import Look, NpcController
from npc.behaviour.meeting_hands import (
    STYLES,
    UP,
    HandFinder,
    UserHand,
    hand_axes,
    level,
    offer_point,
)
from npc.behaviour.movement import head_for, moving
from npc.body.reach import HIGHEST, LOWEST, level_reach
from npc.events import Greeting, HandsMet, LeftHanging
from npc.interface import Greeter, Intent, SeenGesture, Side
from passerby_base.arrays import Floats
from passerby_base.easing import smoothstep

OFFER_SECONDS = 4.0
"""Seconds for which a hand is held out to nobody, before it is left hanging."""
LONGEST_GREETING = 20.0
"""Seconds, for a user who keeps backing away."""
STUCK_AFTER = 1.5
"""Seconds without moving, after which the NPC makes do with where it is."""
CLOSEST = 0.62
"""Metres between the two bodies' axes. Any less would soon be a bump."""
EASY_REACH = 0.43
"""Metres from a body's axis at which a hand is met with a bent elbow, for the skeleton's size."""
IN_PLACE, OVERSHOOT = 0.1, 0.14
"""Metres from its spot that will do, and by which it aims beyond, since walkers stop short."""
RAISES_WITHIN, FACES_WITHIN = 0.7, 1.5
"""Metres from its spot."""
STEADY_FOR, AT_HAND = 0.25, 0.1
"""Seconds that a hand is out before the NPC's closes in, unless it comes within these metres."""
SHAKE_SECONDS, PUMP, PUMPS_A_SECOND = 1.7, 0.01, 2.5
"""A handshake's length, and the metres by which the NPC pumps, whatever the user's hand does."""
SLIPS_AT = 0.05
"""Metres beyond the NPC's reach at which a hand has slipped from its grip."""
SLAP_SECONDS, REBOUND_SECONDS, REBOUND = 0.05, 0.3, 0.13
HOP_SECONDS = 0.22
"""The least time that a hop takes to its top."""


async def greet(controller: NpcController, greeting: Greeting) -> bool:
    """Meet the user's hand, offering one if theirs is not out. Returns whether the hands met."""
    controller.stands = controller.greets = True
    controller.look = Look.USER
    try:
        with moving(controller):
            met = await _Greeting(controller, greeting).run()
    finally:
        controller.greets = False
    if not met:
        controller.board.emit(LeftHanging, controller.user, controller.row, greeting=greeting)
    return met


class _Greeting:
    """One greeting. `_look` begins each of its ticks, and `_hold` ends it."""

    def __init__(self, controller: NpcController, greeting: Greeting) -> None:
        self._controller = controller
        self._board = controller.board
        self._row = controller.row
        self._arms = controller.board.reaching
        self._greeting = greeting
        self._style = STYLES[greeting]
        self._hops = greeting == "high_five"
        self._finder = HandFinder(self._style)
        self._side: Side = "right"
        self._hand: UserHand | None = None
        self._heeded: SeenGesture | None = None
        self._front: Floats | None = None
        """The way that the user faced as they held out their hand."""
        self._offer = self._spot = np.zeros(3)
        self._found_at = self._moved_at = controller.time
        self._is_in_place = False
        self._has_met = False

    async def run(self) -> bool:
        controller = self._controller
        began = controller.time
        waited = 0.0
        earlier = controller.latest_gesture
        while waited < OFFER_SECONDS and controller.time < began + LONGEST_GREETING:
            before = controller.time
            self._look()
            latest = controller.latest_gesture
            if latest is not earlier and latest and latest.name == "shake":
                return False
            if self._is_ready() and await self._close_in():
                await (self._slap() if self._hops else self._shake())
                return True
            await self._hold(self._poised(), lag=0.08)
            waited += (controller.time - before) * self._is_in_place
        return False

    def _look(self) -> UserHand | None:
        """Find the user's hand, and step to where it can be met."""
        controller = self._controller
        user = self._board.users[controller.user]
        latest = controller.latest_gesture
        if latest and latest is not self._heeded and latest.name == self._greeting:
            self._heeded = latest
            self._finder.expect("left" if latest.hands == "left" else "right")
        own_eyes = self._board.bodies.eyes(self._row)
        self._offer = offer_point(self._style, user.eyes, own_eyes, self._feet[2])
        self._hand = self._finder.find(user, level(own_eyes - user.eyes), self._offer)
        if self._hand is None or self._hand.side != self._side:
            self._found_at = controller.time
        if self._hand and not self._has_met:
            self._side = self._hand.side
        self._place_feet(user.eyes, level(user.forward))
        return self._hand if self._hand and self._hand.side == self._side else None

    def _place_feet(self, eyes: Floats, forward: Floats) -> None:
        controller = self._controller
        point = self._hand.palm if self._hand else self._offer
        offset = (point - eyes) * (1, 1, 0)
        if self._hand and (self._front is None or level(offset) @ self._front < 0.25):
            self._front = forward
        # On the line from the user through their hand, drawn toward the front of their body.
        way = level(offset + 0.35 * self._front if self._hand else offset)
        scale = self._arms.scale(self._row)
        ahead, radius = level_reach(np.clip((point[2] - self._feet[2]) / scale, LOWEST, HIGHEST))
        beyond = max(scale * min(EASY_REACH + ahead, ahead + 0.75 * radius), 0.0)
        beyond = max(beyond, CLOSEST - offset @ way)
        self._spot = (point + beyond * way)[:2]
        to_go = controller.distance_to(self._spot)
        is_crowded = controller.distance < CLOSEST - IN_PLACE
        can_stay = not is_crowded and self._miss(point, margin=0.04) < 1e-6
        if controller.speed > 0.1 or (self._is_in_place and (can_stay or to_go < 2 * IN_PLACE)):
            self._moved_at = controller.time
        is_stuck = controller.time > self._moved_at + STUCK_AFTER
        has_arrived = to_go < (2 * IN_PLACE if can_stay else IN_PLACE / 2)
        self._is_in_place = has_arrived or is_stuck or (self._is_in_place and can_stay)
        if self._is_in_place and not is_stuck:
            controller.intent = Intent(pinned=True)
        else:
            goal = self._spot + OVERSHOOT * (self._spot - controller.position) / max(to_go, 1e-9)
            head_for(controller, goal, IN_PLACE / 2, 1.1 if to_go > FACES_WITHIN else 0.7)
        dx, dy = (eyes[:2] + point[:2]) / 2 - controller.position
        controller.facing = math.atan2(dy, dx) if to_go < FACES_WITHIN or is_stuck else None

    def _is_ready(self) -> bool:
        """Whether the NPC's hand can now close in on the user's."""
        if not self._hand or self._arms.raised(self._row, self._side) < 1.0:
            return False
        is_steady = self._is_in_place and self._controller.time >= self._found_at + STEADY_FOR
        is_at_hand = math.dist(self._arms.palm(self._row), self._hand.palm) < AT_HAND
        own_eyes = self._board.bodies.eyes(self._row)
        return (
            (is_steady or is_at_hand)
            and self._miss(self._hand.palm) < 1e-6
            and self._board.surroundings.can_see(own_eyes, self._hand.palm)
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
            await self._hold(hand.palm + gap * (1 - (share**2 if self._hops else smoothstep(share))))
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
        if self._hand is None:
            return self._offer
        return self._hand.palm + self._style.poised * level(self._feet - self._hand.palm)

    async def _hold(self, palm: Floats, *, grip: float = 0.0, lag: float = 0.0) -> None:
        """Aim the hand, if the NPC is near enough to raise it, and let the tick end."""
        controller = self._controller
        is_near = self._is_in_place or controller.distance_to(self._spot) < RAISES_WITHIN
        if is_near:
            hopping = self._hops and not lag
            palm = self._arms.nearest(self._row, self._side, palm, hopping=hopping)
            scale = self._arms.scale(self._row)
            heading = self._board.bodies.headings[self._row]
            left = np.array([-math.sin(heading), math.cos(heading), 0.0])
            elbow = self._feet + scale * (0.12 * FLIPS[self._side] * left + 1.05 * UP)
            axes = hand_axes(self._greeting, self._side, palm - elbow, self._hand)
            self._arms.aim(self._row, Aim(self._side, palm, axes, grip, lag, hopping))
        self._board.greeters[self._row] = Greeter(
            user=controller.user,
            greeting=self._greeting,
            time=self._board.time,
            is_near=is_near,
            is_answered=self._hand is not None,
            has_met=self._has_met,
        )
        await controller.next_step()

    def _miss(self, point: Floats, margin: float = 0.0) -> float:
        """Metres by which the palm would miss a point, or one up to `margin` nearer or further."""
        shift = margin * level(point - self._feet)
        return max(
            math.dist(self._arms.nearest(self._row, self._side, each, hopping=self._hops), each)
            for each in ((point - shift, point + shift) if margin else (point,))
        )

    @property
    def _feet(self) -> Floats:
        return self._board.bodies.positions[self._row]
