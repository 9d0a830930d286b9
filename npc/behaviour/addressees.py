"""Whom a user's gesture is meant for."""

from enum import IntEnum

from npc.behaviour.controller import Look
from npc.behaviour.response import Response
from npc.behaviour.response_scheduler import ResponseScheduler
from npc.blackboard import Blackboard
from npc.events import GREETINGS, GestureHeeded
from npc.interface import Greeter, PersonId, SeenGesture
from npc.perception.attention import Attention

A_MOMENT = 3.0
"""Seconds for which someone still attends to a user, after the reason for it has passed."""
AFTER_MEETING = 1.5
"""Seconds after a greeting in which a hand that comes away from it says nothing new."""


class Tie(IntEnum):
    """Why an NPC who is not engaged attends to a user. The strongest comes first."""

    WAS_ENGAGED, ADDRESSING, WAS_LOOKED_AT = range(3)


class Addressees:
    """Keeps track of who attends to each user, and so whom their gestures reach."""

    def __init__(
        self, board: Blackboard, attention: Attention, responses: ResponseScheduler
    ) -> None:
        self._board = board
        self._attention = attention
        self._responses = responses
        self._ties: dict[tuple[str, int, Tie], float] = {}
        """When each last held, by user and row."""

    def step(self) -> None:
        time = self._board.time
        self._ties = {key: at for key, at in self._ties.items() if time < at + A_MOMENT}
        for user, lock in self._attention.locks.items():
            if lock.noticed:
                self._ties[
                    user, lock.row, Tie.WAS_ENGAGED if lock.engaged else Tie.WAS_LOOKED_AT
                ] = time
        for row, response in self._responses.running.items():
            controller = response.controller
            speaks_first = controller.caption and controller.trigger.is_timed
            is_turned = controller.faced == controller.user_id and (
                controller.stands or speaks_first
            )
            if controller.user is not None and (controller.look is Look.USER or is_turned):
                self._ties[controller.user, row, Tie.ADDRESSING] = time

    def forget(self, row: int) -> None:
        self._ties = {key: at for key, at in self._ties.items() if key[1] != row}

    def reached_by(self, user: str, gesture: SeenGesture, addressee: int | None) -> list[int]:
        """The rows that a gesture reaches. `addressee` had noticed the user as it was made."""
        lock = self._attention.locks.get(user)
        if lock and lock.engaged and (gesture.hands_free or addressee == lock.row):
            return [lock.row]
        if gesture.name is None:
            return []
        if heeding := self._heeding(user, gesture):
            return heeding
        settings = self._board.settings
        if not (gesture.hands_free and settings.bystanders and settings.social == "interact"):
            return []
        ties = sorted(
            (tie, -at, row) for (name, row, tie), at in self._ties.items() if name == user
        )
        rows = [row for _, _, row in ties]
        # Someone who points looks at what they point at, and not at whom they are telling.
        if lock and lock.noticed and gesture.name != "point":
            rows.insert(0, lock.row)
        return [row for row in rows if self._can_answer(user, row)][:1]

    def joins_greeting(self, row: int, user: str, gesture: SeenGesture) -> bool:
        """Hand a gesture to a greeting, if it is part of one. Returns whether it was.

        A hand that pumps or slaps another can look like any gesture, so none is then answered.
        Before that, a gesture that is plainly something else ends the greeting.
        """
        greeter = self._board.greeter(row, user, within=AFTER_MEETING)
        response = self._responses.running.get(row)
        controller = response.controller if response and response.controller.user == user else None
        if controller and greeter and controller.greets:
            if _changes_subject(gesture, greeter):
                controller.is_greeting_dropped = True
                return False
            declines = _is_no(gesture) and not greeter.is_answered
            if declines or gesture.name == greeter.greeting:
                controller.listening.latest = gesture
            name = gesture.name or greeter.greeting
            origin = controller.origin
        elif controller and gesture.name and gesture.name in controller.coming_greetings:
            controller.listening.latest = gesture  # they have seen it coming
            name = gesture.name
            origin = controller.origin
        elif greeter and greeter.has_met and gesture.hands != "head":
            name = gesture.name or greeter.greeting
            origin = greeter.origin
        else:
            return False
        self._board.emit(GestureHeeded, user, row, gesture=name, by="greeting", **origin)
        return True

    def _heeding(self, user: str, gesture: SeenGesture) -> list[int]:
        """The rows that heed a gesture unaddressed: those who greet, listen, lead or follow."""

        def heeds(response: Response) -> bool:
            controller = response.controller
            can_be_dismissed = response.claims or not response.trigger.is_ambient
            return controller.subject == PersonId(user) and (
                controller.greets
                or gesture.name in controller.coming_greetings
                or controller.listening.awaits(gesture)
                or (response.lasting and can_be_dismissed and gesture.sends_away)
            )

        return [
            row
            for row in self._responses.under_way.rows()
            if any(map(heeds, self._responses.under_way.of(row))) and self._is_in_range(user, row)
        ]

    def _can_answer(self, user: str, row: int) -> bool:
        board = self._board
        return (
            self._is_in_range(user, row)
            and not self._attention.refuses(user, row)
            and bool(board.is_approachable(row))
            and row not in board.leaving
            and self._attention.holder(row) is None
            and self._responses.under_way.claims().get(row, user) == user
            and board.surroundings.can_see(board.bodies.eyes(row), board.users[user].eyes)
        )

    def _is_in_range(self, user: str, row: int) -> bool:
        return self._board.distance(row, user) <= self._attention.release_range(row)


def _changes_subject(gesture: SeenGesture, greeter: Greeter) -> bool:
    """Whether a gesture shows that the user is not, or no longer, holding out a hand."""
    is_part = gesture.name in (greeter.greeting, None) or _is_no(gesture)
    if is_part or greeter.is_closing or greeter.has_met:
        return False
    if gesture.name in GREETINGS:  # a hand on its way to the one passes through the other
        return not (gesture.hands_free and greeter.is_answered)
    return not gesture.hands_free or gesture.sends_away or gesture.name in ("wave", "come_here")


def _is_no(gesture: SeenGesture) -> bool:
    return gesture.name == "shake" and gesture.hands == "head"
