"""One NPC, for the length of one response. Every await runs on simulation time."""

import math
import types
from collections.abc import Collection, Generator, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import TYPE_CHECKING

import numpy as np

from npc.behaviour.actions.dialogue_parts import DialogueParts
from npc.behaviour.listening import Listening
from npc.behaviour.participants import Participants
from npc.behaviour.rules.personality import Rule
from npc.behaviour.rules.triggers import FiredTrigger
from npc.blackboard import Blackboard
from npc.interface import Intent, Origin, PersonId
from npc.perception.attention import Attention, Lock
from passerby_base.arrays import Floats

if TYPE_CHECKING:
    from npc.behaviour.actions.dialogue import Dialogue

REFUSAL_SECONDS = 12.0
"""Seconds for which someone who has walked off cannot be stopped again by that user."""
FACED_WITHIN = math.radians(20)
SHORTEST_STOP, LONGEST_TURN = 2.0, 4.0
"""Seconds for which someone who is told to stop stands at least, and has to face the subject."""
TIMER_SLACK = 0.15
"""Seconds by which a timer may ring late, since timers are not looked at in every step."""
RUNNING_PACE = 1.8
ADDRESSES = ("gesture", "heard", "given", "robbed")
"""The kinds of trigger for which someone stops, when another NPC causes them."""


class Look(Enum):
    """Where a response has its NPC look, unless that is at a point or another NPC."""

    USER, AWAY, FREELY = range(3)


class NpcController(Participants):
    """What a response moves its NPC by, and the state that it keeps meanwhile."""

    def __init__(
        self,
        board: Blackboard,
        attention: Attention,
        fired: FiredTrigger,
        rule: Rule,
        parts: DialogueParts,
    ) -> None:
        super().__init__(board, fired)
        trigger, gesture = fired.trigger, fired.gesture
        self.surroundings = board.surroundings
        self.attention = attention
        self.rule = rule
        self.parts = parts
        self.place = fired.place
        self.origin = Origin(file=rule.file, rule=rule.number)
        self.known_engagement = None if trigger.is_timed else self.engagement
        """The engagement that it knows of, and may therefore walk away from."""
        is_hailed = gesture is not None and gesture.hands_free and not gesture.is_incidental
        is_hailed |= trigger.kind == "called" or (trigger.kind in ADDRESSES and bool(trigger.by))
        self.stands = bool(self.known_engagement) or is_hailed
        """Whether it stands when no step moves it. Otherwise it answers as it goes."""
        self.intent: Intent | None = None
        self.facing: float | None = None
        """A heading to keep. None faces the way it walks, or if it stands `faced`."""
        self.turned_to: PersonId | None = None
        """Whom a step has last named."""
        self.look: Look | Floats | PersonId = Look.FREELY
        if self.place:
            self.look = np.array(self.place)
        elif not trigger.is_timed and self.subject != self.me:
            self.look_at(self.subject)
        self._first_look = self.look
        self.distracted_from: Look | Floats | PersonId | None = None
        """Where it was looking when a user last engaged it. It looks up from a place."""
        self.caption: str | None = None
        self.listening = Listening(board, gesture)
        self.dialogue: Dialogue | None = None
        self.coming_greetings: Collection[str] = ()
        """Those that later steps of its rule will offer."""
        self.greets = False
        """Whether it is in a handshake or a high five with the user, or on the way to one."""
        self.is_greeting_dropped = False
        """Whether the user has turned out to mean something else than its latest greeting."""
        self.escorts = False
        """Whether it has begun to lead or follow the user."""
        self.is_going = False
        """Whether it is on its way somewhere, without the user."""
        self.has_gone_somewhere = False
        self.is_leaving = False
        """Whether it has set off for an exit, which ends the response."""
        self.gives_up = False
        """Whether the responses that it has interrupted are to end."""
        self.cancelled = False
        self.paused_at: float | None = None
        self._has_played = False
        self._played_once: str | None = None
        """Its latest clip, unless that was given a time."""
        self._stopped_at: float | None = None
        self._paused_for = 0.0

    @property
    def time(self) -> float:
        """Seconds on a clock that stands still while the response is interrupted."""
        return self.board.time - self._paused_for

    @property
    def engagement(self) -> Lock | None:
        """The lock by which its own user has engaged it, if they have."""
        is_engaged = self.attention.holds(self.user, self.row)
        return self.attention.locks[str(self.user)] if is_engaged else None

    @property
    def is_detained(self) -> bool:
        """Whether it would walk on from a user who has stopped it, and so has to wait."""
        if self.intent is None or (holder := self.attention.holder(self.row)) is None:
            return False
        is_new = self.engagement is not self.known_engagement
        return holder != self.user or (self.is_going and is_new)

    @property
    def is_running(self) -> bool:
        return self.intent is not None and self.intent.pace >= RUNNING_PACE

    @property
    def faced(self) -> PersonId | None:
        """Whom it faces as it stands."""
        return self.turned_to or self.subject

    @property
    def is_with_npc(self) -> bool:
        return self.faced is not None and not self.faced.is_user

    @property
    def cast(self) -> Collection["NpcController"]:
        """Itself, and any others of its dialogue."""
        return self.dialogue.members.values() if self.dialogue else (self,)

    def look_at(self, person: PersonId | None) -> None:
        self.look = Look.USER if person == self.user_id else person or Look.FREELY

    @contextmanager
    def about(self, person: PersonId) -> Iterator[None]:
        """A context in which someone is the subject. The NPC stays turned to them after it."""
        before = self.picked
        if person != self.subject:
            self.pick(person)
            self.look_at(person)
        self.turned_to = person
        try:
            yield
        finally:
            self.picked = before

    def pick(self, person: PersonId) -> None:
        self.picked = person
        self.turned_to = None
        if person.is_user:
            self.user = person.name

    @types.coroutine
    def next_step(self) -> Generator[None, None, None]:
        if self.cancelled:  # a script has caught its cancellation, and would wait for ever
            raise GeneratorExit
        yield

    async def wait(self, seconds: float) -> None:
        until = self.time + seconds
        while self.time < until - 1e-9:
            await self.next_step()

    def pause(self) -> None:
        for member in self.cast:
            member.paused_at = self.board.time
            if member.caption:
                member.stop_line_and_clip()

    def resume(self) -> None:
        for member in self.cast:
            if member.paused_at is not None:
                member._paused_for += self.board.time - member.paused_at
                member.paused_at = None

    def stop_line_and_clip(self) -> None:
        """Break off its line, and any clip."""
        if self._has_played or self.escorts:
            self.board.animator.stop(self.row)
        self.board.faces.speak(self.row, "", self.board.time)
        self.caption = None

    def stop(self) -> None:
        self.stands = True
        self._stopped_at = self.time
        if self.look is self._first_look:
            self.look_at(self.subject)

    async def turn(self, longest: float) -> None:
        """Stand, and wait until it faces whom it is to."""
        self.stands = True
        until = self.time + longest
        while self.time < until and not self._has_turned():
            await self.next_step()

    async def finish_turning(self) -> None:
        """After `stop`, wait until it can be seen to stand and face the subject."""
        if self._stopped_at is None or self.engagement:
            return
        stopped_for = self.time - self._stopped_at
        while self.stands and stopped_for < (SHORTEST_STOP if self._has_turned() else LONGEST_TURN):
            await self.next_step()
            stopped_for = self.time - self._stopped_at

    async def play(self, clip: str, seconds: float | None = None) -> None:
        """Start a clip and go on, so that it can accompany speech. A second waits for the first."""
        await self.finish_clip()
        self._has_played = True
        self._played_once = clip if seconds is None else None
        self.board.animator.play(self.row, clip, seconds)

    async def finish_clip(self) -> None:
        """Wait until its clip begins to fade out. A loop has no end to wait for."""
        if self._has_played and (left := self.board.animator.seconds_left(self.row)) < math.inf:
            await self.wait(left)
            self._play_until_timer()

    def walk_off(self, reason: str) -> None:
        """End any engagement from this side. A user who is walked out on is refused for a while."""
        self.stands = self.escorts = False
        if self.user is not None and (self.is_to_user or self.engagement):
            for change in self.attention.refuse(self.user, self.row, REFUSAL_SECONDS, reason):
                self.board.events.append(change.event)

    def _play_until_timer(self) -> None:
        """Keep an imported clip going, if a timer that is no longer than it will play it again."""
        animator = self.board.animator
        library = animator.library
        clip = animator.clip(self.row)
        if self.trigger.kind == "timer" and clip == self._played_once and clip in library.imported:
            timing = library.timings[library.numbers[clip]]
            if (period := float(self.trigger.name)) <= timing["end"] + TIMER_SLACK:
                animator.play(self.row, clip, period + TIMER_SLACK + timing["fade"])

    def _has_turned(self) -> bool:
        directory = self.board.directory
        if not directory.is_here(self.faced):
            return True
        dx, dy = self.board.toward(self.row, directory.eyes(self.faced))
        turn = math.atan2(dy, dx) - self.board.bodies.headings[self.row]
        return abs(math.remainder(turn, math.tau)) < FACED_WITHIN
