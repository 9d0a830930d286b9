"""One NPC, for the length of one response to one user. Every await runs on simulation time."""

import math
import types
from collections.abc import Collection, Generator
from enum import Enum

import numpy as np

from npc.animation.face import LETTER_SECONDS
from npc.behaviour.personality import Rule
from npc.behaviour.triggers import FiredTrigger
from npc.blackboard import Blackboard
from npc.events import Said
from npc.interface import Intent, Origin, SeenGesture
from npc.perception.attention import Attention, Lock
from passerby_base.arrays import Floats
from passerby_base.spelling import fold

REFUSAL_SECONDS = 12.0
"""Seconds for which someone who has walked off cannot be stopped again by that user."""
FACED_WITHIN = math.radians(20)
SHORTEST_STOP, LONGEST_TURN = 2.0, 4.0
"""Seconds for which someone who is told to stop stands at least, and has to face the user."""
CAPTION_SECONDS = 1.3
"""How long a line is shown, beyond the time that its letters take."""
EARLY_GESTURE = 3.0
"""Seconds before a script listens, within which a gesture still counts."""
TIMER_SLACK = 0.15
"""Seconds by which a timer may ring late, since timers are not looked at in every step."""


class Look(Enum):
    """Where a response has its NPC look, unless that is at a point."""

    USER, AWAY, FREELY = range(3)


class NpcController:
    """What a response moves its NPC by, and the state that it keeps meanwhile."""

    def __init__(
        self, board: Blackboard, attention: Attention, fired: FiredTrigger, rule: Rule
    ) -> None:
        self.board = board
        self.surroundings = board.surroundings
        self.attention = attention
        self.row, self.user, self.trigger, self.place, gesture, _ = fired
        self.origin = Origin(file=rule.file, rule=rule.number)
        is_timed = self.trigger.is_timed
        self.known_engagement = None if is_timed else self.engagement
        """The engagement that it knows of, and may therefore walk away from."""
        is_hailed = gesture is not None and gesture.hands_free and not gesture.is_incidental
        self.stands = bool(self.known_engagement) or self.trigger.kind == "called" or is_hailed
        """Whether it stands when no step moves it. Otherwise it answers as it goes."""
        self.intent: Intent | None = None
        self.facing: float | None = None
        """A heading to keep. None faces the way it walks, or the user if it stands."""
        self.look: Look | Floats = Look.FREELY if is_timed else Look.USER
        if self.place:
            self.look = np.array(self.place)
        self._first_look = self.look
        self.distracted_from: Look | Floats | None = None
        """Where it was looking when a user last engaged it. It looks up from a place."""
        self.caption: str | None = None
        self.gesture: tuple[SeenGesture, float] | None = None
        """The user's latest that no rule has answered, and its time."""
        self.latest_gesture = gesture
        """The latest that it has taken up: its trigger, or one that it has since heeded."""
        self.coming_greetings: Collection[str] = ()
        """Those that later steps of its rule will offer."""
        self.greets = False
        """Whether it is in a handshake or a high five, or on the way to one."""
        self.is_greeting_dropped = False
        """Whether the user has turned out to mean something else than its latest greeting."""
        self.escorts = False
        """Whether it has begun to lead or follow the user."""
        self.is_going = False
        """Whether it is on its way to a place, without the user."""
        self.has_gone_somewhere = False
        self.is_leaving = False
        """Whether it has set off for an exit, which ends the response."""
        self.listens = False
        """Whether a script is awaiting a gesture."""
        self.awaited: Collection[str] | None = None
        """The folded names of those that it awaits, or None for any but a pose."""
        self.cancelled = False
        self._has_played = False
        self._played_once: str | None = None
        """Its latest clip, unless that was given a time."""
        self._stopped_at: float | None = None
        self._paused_at = 0.0
        self._paused_for = 0.0

    @property
    def time(self) -> float:
        """Seconds on a clock that stands still while the response is interrupted."""
        return self.board.time - self._paused_for

    @property
    def engagement(self) -> Lock | None:
        """The lock by which its own user has engaged it, if they have."""
        is_engaged = self.attention.holds(self.user, self.row)
        return self.attention.locks[self.user] if is_engaged else None

    @property
    def is_detained(self) -> bool:
        """Whether it would walk on from a user who has stopped it, and so has to wait."""
        if self.intent is None or (holder := self.attention.holder(self.row)) is None:
            return False
        is_new = self.engagement is not self.known_engagement
        return holder != self.user or (self.is_going and is_new)

    @property
    def position(self) -> Floats:
        return self.board.bodies.positions[self.row, :2]

    @property
    def speed(self) -> float:
        return math.hypot(*self.board.bodies.velocities[self.row])

    @property
    def user_eyes(self) -> Floats:
        return self.board.users[self.user].eyes

    @property
    def distance(self) -> float:
        return self.board.distance(self.row, self.user)

    def distance_to(self, point: Floats | tuple[float, float]) -> float:
        return math.dist(self.position, point)

    def awaits(self, gesture: SeenGesture) -> bool:
        if self.awaited is None:
            return self.listens and not gesture.is_pose
        return self.listens and fold(gesture.name or "") in self.awaited

    def keep_gesture(self, gesture: SeenGesture) -> None:
        """Keep a gesture for a script. A stray nod or pose does not replace one that was meant."""
        may_be_stray = gesture.is_incidental or gesture.is_pose
        if self.awaits(gesture) or not (may_be_stray and self.has_fresh_gesture):
            self.gesture = gesture, self.board.time

    @property
    def has_fresh_gesture(self) -> bool:
        """Whether the gesture that is kept was made by hand, and lately enough to count."""
        if self.gesture is None or self.gesture[0].is_incidental:
            return False
        return self.gesture[1] >= self.board.time - EARLY_GESTURE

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
        self._paused_at = self.board.time
        if self.caption:
            self.stop_line_and_clip()

    def resume(self) -> None:
        self._paused_for += self.board.time - self._paused_at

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
            self.look = Look.USER

    async def finish_turning(self) -> None:
        """After `stop`, wait until it can be seen to stand and face the user."""
        if self._stopped_at is None or self.engagement:
            return
        stopped_for = self.time - self._stopped_at
        while self.stands and stopped_for < (SHORTEST_STOP if self._faces_user() else LONGEST_TURN):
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

    async def say(self, text: str) -> None:
        board = self.board
        sound = board.personalities[self.row].speech.get(text)
        board.emit(Said, self.user, self.row, text=text, sound=sound or None)
        board.faces.speak(self.row, text, board.time)
        board.speakers.append(self.row)
        self.caption = text
        until = self.time + CAPTION_SECONDS + LETTER_SECONDS * len(text)
        while self.caption and self.time < until - 1e-9:
            await self.next_step()
        self.caption = None

    def walk_off(self, reason: str) -> None:
        """End the engagement from this side."""
        self.stands = self.escorts = False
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

    def _faces_user(self) -> bool:
        dx, dy = self.board.toward(self.row, self.user_eyes)
        turn = math.atan2(dy, dx) - self.board.bodies.headings[self.row]
        return abs(math.remainder(turn, math.tau)) < FACED_WITHIN
