"""A handshake or a high five between two NPCs. One offers it, and the other's rules may take it."""

import math
from contextlib import ExitStack

from npc.behaviour.actions.greetings.hands import (
    OFFER_SECONDS,
    PUMPS_A_SECOND,
    REBOUND,
    REBOUND_SECONDS,
    SHAKE_SECONDS,
    SLAP_SECONDS,
)
from npc.behaviour.actions.meeting.hand_meeting import HandMeeting, Motion
from npc.behaviour.actions.meeting.holding_still import are_in_dialogue, held
from npc.behaviour.actions.meeting.partner import Partner
from npc.behaviour.actions.movement import moving
from npc.behaviour.controller import NpcController
from npc.events import Greeting, HandsMet, LeftHanging
from npc.interface import SeenGesture
from npc.scene_events import Signed

PUMP = 0.025
"""Metres up and down."""
STOPS_FOR = 2.5
"""Seconds for which someone stops for an offered hand, whatever their rules then make of it."""


async def greet_npc(controller: NpcController, greeting: Greeting) -> bool:
    """Take the subject's hand if it is on offer, or else offer one. Returns whether they met."""
    subject, trigger = controller.subject, controller.trigger
    assert subject and subject.row is not None
    offers = controller.board.reaching.offers
    controller.stands = True
    controller.look_at(subject)
    offer = offers.get(subject.row)
    with moving(controller):
        if offer and offer.is_open_to(controller, greeting):
            return await offer.accept(controller)
        if (trigger.kind, trigger.name, trigger.by) == ("gesture", greeting, subject):
            # An offer in return would be answered as late, and so on for ever.
            return _drop(controller, "their hand is no longer out")
        offers[controller.row] = offer = NpcGreeting(controller, greeting)
        try:
            controller.is_going = True
            return await offer.run()
        finally:
            if offers.get(controller.row) is offer:
                del offers[controller.row]


class NpcGreeting:
    """The response of whoever offers it moves both people. The other's waits for its end."""

    def __init__(self, controller: NpcController, greeting: Greeting) -> None:
        assert controller.subject and controller.subject.row is not None
        self._controller = controller
        self._board = board = controller.board
        self._greeting = greeting
        self._own = Partner(board, controller.me)
        self._own.control(controller)
        self._own.reaches = True
        self._other = Partner(board, controller.subject)
        self._other_row = controller.subject.row
        self._meeting = HandMeeting(self._own, self._other, greeting)
        self._taker: NpcController | None = None
        """The other's own controller, while their rule takes the hand."""
        self._offered_at: float | None = None
        self._is_over = False

    def is_open_to(self, controller: NpcController, greeting: Greeting) -> bool:
        is_free = not (self._meeting.has_met or self._controller.paused_at is not None)
        return is_free and (self._other.person, self._greeting) == (controller.me, greeting)

    async def accept(self, controller: NpcController) -> bool:
        """Be the other's part in it. Returns whether the hands met."""
        self._taker = controller
        try:
            while not (self._is_over or self._controller.paused_at is not None):
                await controller.next_step()
        finally:
            self._taker = None
        return self._meeting.has_met or _drop(controller, "their hand is no longer out")

    async def run(self) -> bool:
        controller = self._controller
        try:
            with ExitStack() as stack:
                is_agreed = are_in_dialogue(controller, self._other_row)
                if is_agreed:
                    self._other.control(stack.enter_context(held(controller, self._other_row)))
                    self._other.is_willing = self._other.controller is not None
                    self._other.reaches = True
                stack.callback(self._other.control, None)
                if not await self._meet(is_agreed=is_agreed):
                    return False
                name = self._other.person.name
                controller.emit(HandsMet, greeting=self._greeting, hand="right", to=name)
                await self._follow_through()
                return True
        finally:
            self._is_over = True

    async def _meet(self, *, is_agreed: bool) -> bool:
        controller, meeting = self._controller, self._meeting
        while not meeting.has_met:
            if hindrance := meeting.hindrance:
                return _drop(controller, hindrance)
            if not (is_agreed or self._keep_offering()):
                controller.emit(LeftHanging, greeting=self._greeting, to=self._other.person.name)
                return False
            meeting.step()
            await controller.next_step()
        return True

    def _keep_offering(self) -> bool:
        """Put the offer to the other's rules, and heed what they do. Returns whether it stands."""
        controller, board = self._controller, self._board
        taker = self._taker if self._taker and self._taker.paused_at is None else None
        self._other.control(taker)
        self._other.reaches = taker is not None
        if self._meeting.was_broken_off:
            self._offered_at = None
        if taker:
            self._offered_at = controller.time
        elif self._offered_at is None and self._meeting.approach.needs_other:
            self._offered_at = controller.time
            controller.emit(Signed, gesture=self._greeting, to=self._other.person.name)
            board.addressed.append((self._other_row, self._own.eyes, STOPS_FOR, True))
            seen = SeenGesture(self._greeting)
            board.trigger_by(controller.row, self._other_row, "gesture", self._greeting, seen)
        return self._offered_at is None or controller.time < self._offered_at + OFFER_SECONDS

    async def _follow_through(self) -> None:
        """Shake, or slap and rebound."""
        controller, meeting = self._controller, self._meeting
        shakes = self._greeting == "handshake"
        lasts = SHAKE_SECONDS if shakes else SLAP_SECONDS + REBOUND_SECONDS
        began = controller.time
        taker = self._taker
        while (seconds := controller.time - began) < lasts:
            has_left = taker and (self._taker is None or taker.paused_at is not None)
            if has_left or meeting.was_broken_off or not controller.has_subject:
                return
            motion = Motion(back=REBOUND, lag=0.08) if seconds > SLAP_SECONDS else Motion()
            if shakes:
                swell = math.sin(math.pi * seconds / lasts)
                motion = Motion(rise=PUMP * swell * math.sin(math.tau * PUMPS_A_SECOND * seconds))
                self._own.grip = self._other.grip = float(seconds < lasts - 0.15)
            meeting.step(motion=motion)
            await controller.next_step()


def _drop(controller: NpcController, reason: str) -> bool:
    """Fail for a reason that is no snub, and so fires no `left hanging`."""
    controller.is_greeting_dropped = True
    return controller.fail(reason)
