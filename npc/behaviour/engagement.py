"""Where those who are dealing with someone walk, face and look."""

import math

import numpy as np

from npc.animation.face import EXPRESSIONS
from npc.behaviour.controller import REFUSAL_SECONDS, Look, NpcController
from npc.behaviour.response_scheduler import ResponseScheduler
from npc.behaviour.rules.triggers import FiredTrigger, Trigger
from npc.blackboard import Blackboard
from npc.events import Engaged, Noticed, Released
from npc.interface import ON_ERRAND, Intent, PersonId
from npc.perception.attention import Attention, Change, Lock
from npc.perception.glances import STANDING, Glances

STEP_BACK = 0.4
"""Metres beyond its personal space to which a crowded NPC retreats."""
GLANCE_SECONDS = 0.5
"""Seconds for which someone who only glances returns a gaze."""
OVER_SHOULDER = math.radians(60)
"""How far someone looks aside at what is pointed at, before their body turns too."""


class Retreat(Intent):
    """Walking backwards, still facing the user."""


class EngagementController:
    """Acts on engagements as they begin and end, and turns them and responses into intents."""

    def __init__(
        self,
        board: Blackboard,
        attention: Attention,
        responses: ResponseScheduler,
        glances: Glances,
    ) -> None:
        self._board = board
        self._attention = attention
        self._responses = responses
        self._glances = glances
        self.rows: set[int] = set()
        """Who has noticed a user, or is responding to one."""
        self.intents: dict[int, Intent] = {}

    def apply(self, changes: list[Change]) -> None:
        """Log each change of attention, act on it, and trigger the rules that wait for it."""
        board = self._board
        for user, row, event in changes:
            board.events.append(event)
            match event:
                case Noticed() if board.settings.social == "interact":
                    self._show_notice(row)
                case Engaged():
                    board.memory(row).meetings[user] += 1
                    if controller := self._responses.under_way.controllers().get(row):
                        controller.distracted_from = controller.look
                case Released() if not board.settings.reply_finishes:
                    self._responses.cancel(row, "released")
            is_impatient = isinstance(event, Released) and event.reason == "impatient"
            if user in board.users and not is_impatient:  # that has a trigger of its own
                board.trigger(row, user, event.kind)

    def lose_patience(self, user: str, row: int) -> None:
        self._responses.react(FiredTrigger(row, user, Trigger("impatient")))
        self.apply(self._attention.refuse(user, row, REFUSAL_SECONDS, "impatient"))

    def end(self, row: int, reason: str) -> None:
        """End every user's hold on an NPC, and whatever it intends."""
        for user in [user for user, lock in self._attention.locks.items() if lock.row == row]:
            self.apply(self._attention.refuse(user, row, 0.0, reason))
        self.intents.pop(row, None)
        self.rows.discard(row)

    def step(self) -> None:
        """Set everyone's intent and gaze afresh: by their reflexes, unless a user comes first."""
        settings = self._board.settings
        controllers = self._responses.under_way.controllers()
        interrupted = self._responses.under_way.interrupted
        intents = self._glances.step()
        locks = self._attention.locks.items()
        held = {lock.row: (user, lock) for user, lock in locks if lock.noticed}
        rows = {*held, *controllers}
        board = self._board
        board.following = {row: at for row, at in board.following.items() if board.time < at[1]}
        for row in sorted(rows):
            controller = controllers.get(row)
            user, lock = held[row] if row in held else (controllers[row].user, None)
            if controller and controller.user != user and lock and lock.engaged:
                controller = None
            self._aim_eyes(row, user, lock, controller)
            intent = self._intent(row, user, lock, controller)
            if intent is None and row in interrupted:  # it answers as it walks
                intent = interrupted[row][-1].controller.intent
            if intent:
                intents[row] = intent
                self._glances.forget(row, startles=False)
            elif lock and settings.social == "interact":
                intents.setdefault(row, Intent(pace=settings.noticed_pace))
                self._glances.keep(row, 0.5)
        for row in self.rows - rows:
            self._board.faces.express(row, "neutral")
        board.is_busy[:] = False
        board.is_busy[[*rows, *intents]] = True
        self.rows = rows
        self.intents = intents
        self._defer_to_errands()

    def _defer_to_errands(self) -> None:
        """Let the world turn those on errands, and no reflex walk those who hold their ground."""
        board, under_way = self._board, self._responses.under_way
        for row, intent in self.intents.items():
            if intent is ON_ERRAND:
                board.is_busy[row] = False
            elif intent.goal and board.holds_ground[row]:
                own = [response.controller for response in under_way.of(row)]
                if not any(each.intent is intent for each in (*own, *under_way.parts.all_of(row))):
                    self.intents[row] = STANDING

    def _show_notice(self, row: int) -> None:
        sign = str(self._board.personalities[row].traits.get("shows_notice"))
        if sign in EXPRESSIONS:
            self._board.faces.express(row, sign)
        elif sign == "nod" and self._board.animator.seconds_left(row) <= 0:
            self._board.animator.play(row, "nod")

    def _intent(
        self, row: int, user: str | None, lock: Lock | None, controller: NpcController | None
    ) -> Intent | None:
        """Turn an NPC's body, and return its next intent. None leaves its walking as it is."""
        intent, facing = (controller.intent, controller.facing) if controller else (None, None)
        faced = controller.faced if controller else None
        is_engaged = bool(lock and lock.engaged)
        if controller and controller.paused_at is not None:  # one of a dialogue, who waits
            intent = None
        if is_engaged and (controller is None or _is_distracted(controller)):
            faced = PersonId(str(user))
            facing = None if controller and controller.dialogue else facing
        if intent is None and (is_engaged or (controller and controller.stands)):
            is_with_user = is_engaged or (faced is not None and faced == PersonId(str(user)))
            intent = self._stand(row, user) if user and is_with_user else STANDING
            if facing is None and self._board.directory.is_here(faced):
                dx, dy = self._board.toward(row, self._board.directory.eyes(faced))
                facing = self._toward_pointed(row, math.atan2(dy, dx))
        if intent:
            self._board.animator.facing[row] = math.nan if facing is None else facing
        return intent

    def _toward_pointed(self, row: int, facing: float) -> float:
        """A heading, turned as far as it takes to see what has been pointed at, if anything."""
        if row not in self._board.following:
            return facing
        dx, dy = self._board.toward(row, self._board.following[row][0])
        aside = math.remainder(math.atan2(dy, dx) - facing, math.tau)
        return facing + math.copysign(max(abs(aside) - OVER_SHOULDER, 0.0), aside)

    def _aim_eyes(
        self, row: int, user: str | None, lock: Lock | None, controller: NpcController | None
    ) -> None:
        board = self._board
        look = controller.look if controller else Look.FREELY
        is_distracted = controller and _is_distracted(controller)
        if controller and controller.paused_at is not None and controller.dialogue:
            look = controller.dialogue.interrupter() or look
        if is_distracted and not isinstance(look, Look) and lock and lock.engaged:
            look = Look.USER
        if row in board.following:
            look = board.following[row][0]
        if look is Look.FREELY and lock and not (controller and controller.intent):
            look = Look.USER if lock.engaged else self._first_look(row, lock)
        if look is Look.USER:
            look = Look.FREELY if user is None else PersonId(user)
        if look is Look.FREELY or (
            isinstance(look, PersonId) and not board.directory.is_here(look)
        ):
            return
        contact = 1.0
        if isinstance(look, PersonId):
            target = board.directory.eyes(look)
            contact = board.traits["eye_contact"][row]
        elif look is Look.AWAY:
            aside = board.bodies.headings[row] + (0.7 if row % 2 else -0.7)
            target = board.bodies.eyes(row) + (3 * math.cos(aside), 3 * math.sin(aside), -0.8)
        else:
            target = np.asarray(look)
        board.gaze.targets[row] = target
        board.gaze.contact[row] = contact

    def _first_look(self, row: int, lock: Lock) -> Look:
        sign = self._board.personalities[row].traits.get("shows_notice")
        glance_ends = self._board.traits["hold_to_notice"][row] + GLANCE_SECONDS
        if sign == "glance" and lock.dwell > glance_ends:
            return Look.AWAY
        return Look.FREELY if sign == "nothing" else Look.USER

    def _stand(self, row: int, user: str) -> Intent:
        """Stay put, or back away from a user who has come too close."""
        eyes = self._board.users[user].eyes[:2]
        space = self._board.traits["personal_space"][row]
        away = self._board.bodies.positions[row, :2] - eyes
        apart = math.hypot(*away)
        retreating = isinstance(self.intents.get(row), Retreat) and apart < space + STEP_BACK / 2
        if (
            (apart >= space and not retreating)
            or self._board.is_placed[row]
            or self._board.holds_ground[row]
        ):
            return Intent(pinned=True)
        x, y = (eyes + away * (space + STEP_BACK) / max(apart, 1e-9)).round(1).tolist()
        return Retreat(goal=(x, y))


def _is_distracted(controller: NpcController) -> bool:
    """Whether it has been engaged since it last chose where to look, or waits in a dialogue."""
    return controller.look is controller.distracted_from or controller.paused_at is not None
