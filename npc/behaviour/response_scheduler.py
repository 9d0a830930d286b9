"""Decides which response each NPC gives: what fires, what waits, and what is interrupted.

One response runs at a time. Those that it has interrupted go on afterwards, the latest first.
"""

from collections.abc import Callable, Collection, Iterator, Sequence

from npc.behaviour.conditions import Situation, words_for
from npc.behaviour.controller import NpcController
from npc.behaviour.personality import Rule
from npc.behaviour.response import Response
from npc.behaviour.script_interpreter import Interpreter
from npc.behaviour.trigger_queue import TriggerQueue
from npc.behaviour.triggers import FiredTrigger, Occurrence, Trigger
from npc.blackboard import Blackboard
from npc.events import Cancelled, Continued, Interrupted
from npc.interface import SeenGesture
from npc.perception.attention import Attention

GIVES_UP_AFTER = 10.0
"""Seconds for which a user may be out of range before a response to them ends."""
MOST_INTERRUPTED = 8
"""For one NPC. Beyond that, triggers wait."""
MOST_EVENTS_ANSWERED = 32
"""In one step. The rest wait, or an alarm that thousands hear would freeze the picture."""


class ResponseScheduler:
    def __init__(self, board: Blackboard, attention: Attention) -> None:
        self._board = board
        self._attention = attention
        self._interpreter = Interpreter()
        self._queue = TriggerQueue(board)
        self._events_answered = 0
        self.running: dict[int, Response] = {}
        self.interrupted: dict[int, list[Response]] = {}
        """By row, with the latest last."""
        self.common_rules: Sequence[Rule] = ()
        """Rules that everyone has."""

    def claims(self) -> dict[int, str]:
        """The rows that a response keeps from other users, each with its own user."""
        running = self.running.items()
        return {row: response.controller.user for row, response in running if response.claims}

    def captions(self) -> dict[int, str]:
        running = self.running.items()
        return {row: line for row, response in running if (line := response.controller.caption)}

    def receive(self, triggers: Sequence[FiredTrigger]) -> None:
        """Take a step's triggers. Those of an occurrence wait for each NPC's reaction time."""
        prompt = self._queue.stagger(triggers, self._attention.holds)
        for fired in (*self._queue.pop_due(), *prompt):
            if fired.gesture:
                self._take_gesture(fired, fired.gesture)
            else:
                self.react(fired)

    def receive_gesture(self, rows: Sequence[int], user: str, gesture: SeenGesture) -> None:
        """Hand a gesture to those it reached: at once to the first, whom its event names."""
        if rows and gesture.name is None:
            self.react(FiredTrigger(rows[0], user, Trigger("unrecognised")))
        elif rows and gesture.name:
            trigger = Trigger("gesture", gesture.name)
            first = FiredTrigger(rows[0], user, trigger, None, gesture, Occurrence())
            self._take_gesture(first, gesture)
            self._queue.delay([first._replace(row=row) for row in rows[1:]])

    def _take_gesture(self, fired: FiredTrigger, gesture: SeenGesture) -> None:
        """Hand a gesture to a script that awaits one, or else to the rules."""
        row, user = fired.row, fired.user
        own = [old.controller for old in self.under_way(row) if old.controller.user == user]
        listener = next((controller for controller in own if controller.awaits(gesture)), None)
        running = self.running.get(row)
        if gesture.is_incidental and running and running.is_script and running.controller in own:
            listener = listener or running.controller  # it may be about to ask
        if gesture.sends_away:
            self._cancel(row, "sent away", lambda old: old is running or not old.is_background)
            self._queue.drop(row, "sent away", lambda fired: not fired.trigger.is_ambient)
        elif listener:
            listener.keep_gesture(gesture)
            return
        running = self.running.get(row)
        self.react(fired)
        scripts = [old for old in self.under_way(row) if old.is_script and old.controller in own]
        if scripts and running is self.running.get(row):  # no rule took it, and a script yet may
            scripts[-1].controller.keep_gesture(gesture)

    def react(self, fired: FiredTrigger) -> None:
        """Fire the first rule that matches, now or when the NPC is free to."""
        row, trigger = fired.row, fired.trigger
        if trigger.is_ambient:
            fired = fired._replace(user=self._attention.holder(row) or fired.user)
        if not (self._may_fire(fired) and any(self._rules(fired))):
            return
        # Other rules count on what `start` sets up, so nothing overtakes it.
        for start in self._queue.pop_delayed(row, lambda other: other.trigger.kind == "start"):
            self.react(start)
            if row in self.running:
                self._advance(row, self.running[row])
        if trigger.kind == "timer" and any(old.trigger == trigger for old in self.under_way(row)):
            self._queue.report_dropped(fired, "still answering it")
        elif self._is_free_for(fired):
            self._fire(fired)
        else:
            self._queue.add(fired)

    def cancel(self, row: int, reason: str) -> None:
        """End all that someone is doing, or has yet to do."""
        self._cancel(row, reason, lambda response: True)
        self._queue.forget(row, reason)

    def cancel_all(self, reason: str) -> None:
        for row in sorted({*self.busy_rows(), *self._queue.rows()}):
            self.cancel(row, reason)

    def forget_users(self, gone: Collection[str], successor: str | None) -> None:
        """Cancel what concerns users who have gone. Answers to timers and events pass on."""
        for row in self.busy_rows():
            for old in self.under_way(row):
                if successor is not None and old.is_background and old.controller.user in gone:
                    old.controller.user = successor
            self._cancel(row, "left", lambda response: response.controller.user in gone)
        self._queue.forget_users(gone, successor)

    def step(self) -> None:
        for row, response in sorted(self.running.items()):
            self._advance(row, response)
        for row in self._queue.rows():
            if self._events_answered >= MOST_EVENTS_ANSWERED:
                break
            self._fire_waiting(row)
        for row in sorted(self.interrupted.keys() - self.running.keys()):
            if not self.interrupted[row][-1].controller.is_detained:
                self._resume(row)
        self._events_answered = 0

    def _advance(self, row: int, response: Response) -> None:
        controller = response.controller
        if response.is_in_range:
            response.in_range_at = controller.time
        if controller.time > response.in_range_at + GIVES_UP_AFTER:
            self._cancel(row, "out of range", lambda other: other is response)
        elif not response.advance():
            del self.running[row]
            if response.trigger.kind == "event" and controller.has_gone_somewhere:
                # Or they would walk back to where an earlier event had sent them.
                self._cancel(row, "replaced", lambda old: old.trigger.kind == "event")
        elif controller.is_leaving:
            self.running.pop(row).close()
            self.cancel(row, "leaving")
        elif controller.is_detained:
            self._interrupt(row, "engaged")

    def _fire_waiting(self, row: int) -> None:
        for fired in self._queue.waiting(row):
            if reason := self._outdated(fired):
                self._queue.remove(fired, reason)
            elif self._is_free_for(fired):
                self._queue.remove(fired)
                if self._fire(fired):
                    self._advance(row, self.running[row])
                    return

    def _outdated(self, fired: FiredTrigger) -> str | None:
        """Why a trigger that has waited no longer calls for an answer."""
        kind = fired.trigger.kind
        engaged = self._attention.holds(fired.user, fired.row)
        if not self._may_fire(fired) or (kind in ("engaged", "stared") and not engaged):
            return "released"
        return "engaged again" if kind == "released" and engaged else None

    def _may_fire(self, fired: FiredTrigger) -> bool:
        settings = self._board.settings
        heeds = settings.bystanders or self._attention.holds(fired.user, fired.row)
        return settings.social == "interact" and heeds

    def _is_free_for(self, fired: FiredTrigger) -> bool:
        row, user, trigger, _, gesture, _ = fired
        holder = self._attention.holder(row)
        if holder not in (None, user) and not trigger.is_ambient:
            return False
        if gesture and gesture.is_incidental:
            return row not in self.running
        if self._is_addressed(fired):
            return True
        if trigger.kind == "event" and self._events_answered >= MOST_EVENTS_ANSWERED:
            return False
        responses = self.under_way(row)
        return len(responses) <= MOST_INTERRUPTED and all(
            response.yields_to(trigger) and not response.controller.caption
            for response in responses
        )

    def _is_addressed(self, fired: FiredTrigger) -> bool:
        """Whether it is a gesture that was meant for the NPC, and so is answered at once."""
        if fired.gesture and fired.gesture.hands_free:
            return not fired.gesture.is_incidental
        return fired.trigger.kind == "gesture" and self._attention.holds(fired.user, fired.row)

    def _fire(self, fired: FiredTrigger) -> bool:
        """Start the first rule whose conditions hold. Returns whether there was one."""
        row, user, trigger, _, gesture, _ = fired
        board = self._board
        engaged = self._attention.holds(user, row)
        self._events_answered += trigger.kind == "event"
        memory = board.memory(row)
        met = memory.meetings[user] - (engaged or trigger.kind == "released")
        pointed = words_for(memory.pointed.get(user), board.names[row])
        distance = board.distance(row, user)
        seated = bool(board.support.is_seated(row))
        now = Situation(met, memory.mood, distance, engaged, memory.facts[user], pointed, seated)
        rule = memory.choose(self._rules(fired), fired, now, board.time)
        if rule is None:
            return False
        if self._is_addressed(fired):
            self._cancel(row, "replaced", lambda old: not old.outlasts(rule, gesture))
            self._queue.drop(row, "replaced", lambda old: not old.trigger.is_ambient)
        self._cancel(row, "replaced", lambda old: old.is_brief)
        if row in self.running:
            self._interrupt(row, str(trigger))
        self._queue.note_fired(fired)
        controller = NpcController(board, self._attention, fired, rule)
        self.running[row] = Response(controller, rule, met, self._interpreter)
        return True

    def _rules(self, fired: FiredTrigger) -> Iterator[Rule]:
        personality = self._board.personalities[fired.row]
        by_head = fired.gesture is not None and fired.gesture.hands == "head"
        return personality.rules_for(fired.trigger, self.common_rules, by_head=by_head)

    def _interrupt(self, row: int, by: str) -> None:
        response = self.running.pop(row)
        self.interrupted.setdefault(row, []).append(response)
        controller = response.controller
        controller.pause()
        self._board.emit(Interrupted, controller.user, row, by=by, **controller.origin)

    def _resume(self, row: int) -> None:
        response = self.running[row] = self.interrupted[row].pop()
        if not self.interrupted[row]:
            del self.interrupted[row]
        response.controller.resume()
        self._board.emit(Continued, response.controller.user, row, **response.controller.origin)

    def _cancel(self, row: int, reason: str, which: Callable[[Response], bool]) -> None:
        for response in filter(which, reversed(self.under_way(row))):
            controller = response.controller
            self._board.emit(Cancelled, controller.user, row, reason=reason, **controller.origin)
            response.close()
            if response is self.running.get(row):
                del self.running[row]
                controller.stop_line_and_clip()
            elif len(self.interrupted[row]) > 1:
                self.interrupted[row].remove(response)
            else:
                del self.interrupted[row]

    def under_way(self, row: int) -> list[Response]:
        """An NPC's responses, with the running one last."""
        running = self.running.get(row)
        return [*self.interrupted.get(row, ()), *([running] if running else ())]

    def busy_rows(self) -> list[int]:
        return sorted({*self.running, *self.interrupted})
