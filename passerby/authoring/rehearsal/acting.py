"""Carries out the acts of a rehearsal. Each yields the visitor's frames, one for each tick."""

import math
from collections.abc import Callable

import numpy as np

from npc.perception.calls import CALL_GAP
from npc.perception.contact import ARM_REACH
from passerby.authoring.narrated_run import NarratedRun
from passerby.authoring.rehearsal.expectations import absence
from passerby.authoring.rehearsal.names import VISITOR, Place, Who
from passerby.authoring.rehearsal.script import Act
from passerby.authoring.rehearsal.walking import TALKING_DISTANCE, Walking
from passerby.authoring.scripted_user import RADIUS, Frames
from passerby.runner.performance import POINT, performable
from passerby_base.arrays import Floats
from passerby_base.spelling import fold
from worlds import TICK, Call, RaiseEvent
from worlds.events import Gestured

LONGEST_LOOK = 20.0
"""Seconds for which someone who could stop is given the chance."""
RULED_OUT_FOR = 3.0
"""Seconds after which the visitor gives up on someone who cannot: time enough to turn round."""
LONGEST_TURN = 15.0
"""Seconds for which the visitor lets someone finish, before making a sign to them."""
READ_WITHIN = 2.0
"""Seconds from the end of a gesture to its event, at most."""
SIGNS = ("gesture", "point at", "call", "touch")


class StepFailed(Exception):
    """An expectation is not met, or an act cannot be done. The message says what happened."""


class Acting:
    """The visitor's part in a rehearsal."""

    def __init__(self, run: NarratedRun) -> None:
        self._run = run
        self._view = run.view
        self._visitor = run.visitor
        self._note = run.narrator.note
        self._walking = Walking(run)
        self._templates = performable(run.world.gestures.templates)
        self._called_at = -math.inf
        self._is_timed = False

    def await_turn(self, act: Act, *, is_timed: bool = False) -> Frames:
        """Wait for a reply's question. Before a sign that is not timed, let the other finish."""

        def may_go_on() -> bool:
            listener = self._view.engaged or self._visitor.partner
            return bool(self._view.question) or self._view.activity(listener) != "answering"

        self._is_timed = is_timed
        if act.verb == "reply":
            yield from self._run.await_question(act.argument)
        elif act.verb in SIGNS and not is_timed:
            yield from self._visitor.wait(LONGEST_TURN, may_go_on)

    def do(self, act: Act) -> Frames:
        method: Callable[[Act], Frames] = getattr(self, "_" + act.verb.replace(" ", "_"))
        return method(act)

    def _go_to(self, act: Act) -> Frames:
        if isinstance(act.target, Place):
            return self._walking.to_place(act.target)
        return self._walking.to_person(self._person(act), TALKING_DISTANCE)

    def _follow(self, act: Act) -> Frames:
        return self._walking.behind(self._person(act), act.seconds)

    def _queue_at(self, act: Act) -> Frames:
        assert isinstance(act.target, Place)
        return self._walking.up_queue(act.target)

    def _look_at(self, act: Act) -> Frames:
        if isinstance(act.target, Place):
            self._visitor.face(act.target.middle(self._visitor.position))
            yield self._visitor.frame()
            return
        name = self._person(act)
        self._visitor.look_at(name)
        hopeful_at = self._view.time
        for frame in self._visitor.wait(LONGEST_LOOK, lambda: self._view.engaged == name):
            yield frame
            if not self._hindrance(name):
                hopeful_at = self._view.time
            elif self._view.time > hopeful_at + RULED_OUT_FOR:
                break
        if self._view.engaged != name:
            reason = self._hindrance(name) or f"not within {LONGEST_LOOK:g} s"
            self._note(f"{name} does not stop: {reason}")

    def _hindrance(self, name: str) -> str | None:
        """Why looking at someone is not stopping them."""
        user = self._view.user
        if name not in self._view.rows:
            return "they have gone"
        apart = f"{self._visitor.distance:.1f} m away"
        if user is None or user.target is None:
            return f"out of sight, {apart}"
        if (seen := self._view.name_of(user.target)) != name:
            return f"{seen} is in the way"
        return user.ruled_out and f"{user.ruled_out}, {apart}"

    def _look_away(self, _: Act) -> Frames:
        self._visitor.look_away()
        yield self._visitor.frame()
        yield from self._visitor.wait(RULED_OUT_FOR, lambda: not self._view.engaged)

    def _gesture(self, act: Act) -> Frames:
        if act.target:
            yield from self._look_at(act)
            yield from self.await_turn(act, is_timed=self._is_timed)
        yield from self._perform(act.argument)

    def _point_at(self, act: Act) -> Frames:
        if isinstance(act.target, Place):
            return self._perform(
                POINT, self._view.snapshot.ground.onto(act.target.middle(self._visitor.position))[0]
            )
        chest = self._view.snapshot.eyes(self._view.rows[self._person(act)]) - (0.0, 0.0, 0.3)
        return self._perform(POINT, chest)

    def _perform(self, name: str, target: Floats | None = None) -> Frames:
        since = len(self._run.events)
        yield from self._visitor.perform(self._templates[name], target)
        yield from self._visitor.wait(READ_WITHIN, lambda: self._run.events_since(since, Gestured))
        made = self._run.events_since(since, Gestured)
        if not made:
            self._note(f"{VISITOR}'s {name} is not read as a gesture")
        elif made[-1].npc is None:
            self._note(f"{VISITOR}'s {name} reaches nobody. Look at someone first.")

    def _reply(self, act: Act) -> Frames:
        if not (reply := self._run.offered(act.argument)):
            raise StepFailed(self._run.why_not_offered())
        yield self._visitor.frame_with(reply=reply)

    def _call(self, act: Act) -> Frames:
        # Sooner, it would count as part of the call before.
        yield from self._visitor.wait(max(self._called_at + CALL_GAP + TICK - self._view.time, 0))
        yield self._visitor.frame_with(call=Call(name=self._person(act) if act.target else None))
        self._called_at = self._view.time

    def _touch(self, act: Act) -> Frames:
        yield from self._walking.to_person(self._person(act), ARM_REACH - 0.05)
        if self._visitor.distance <= ARM_REACH:
            yield from self._visitor.reach_out()

    def _wait(self, act: Act) -> Frames:
        return self._visitor.wait(act.seconds or 0.0)

    def _raise(self, act: Act) -> Frames:
        own = [event for event in self._run.world.events if fold(event.name) == fold(act.argument)]
        has_place = own and all(event.at or event.npc for event in own)
        if isinstance(act.target, Place):
            x, y = act.target.middle(self._visitor.position).tolist()
        elif act.target and act.target.kind != "user":
            x, y, _ = self._view.feet(self._person(act)).tolist()
        else:
            x, y = self._visitor.position.tolist()
        at = None if has_place and not act.target else (x, y)
        self._run.commands.append(RaiseEvent(act.argument, at))
        yield self._visitor.frame()

    def _leave(self, _: Act) -> Frames:
        self._visitor.is_here = False
        self._visitor.partner = None
        yield None

    def _arrive(self, act: Act) -> Frames:
        world = self._run.world
        at = (
            act.target.middle(self._visitor.position)
            if isinstance(act.target, Place)
            else np.array(world.start)
        )
        self._visitor.position = self._view.snapshot.ground.standing_spot(at, RADIUS)
        self._visitor.heading = world.start_heading
        self._visitor.is_here = True
        yield self._visitor.frame()

    def _person(self, act: Act) -> str:
        """The name of whom an act is done to: of several with a tag, the nearest."""
        assert isinstance(act.target, Who)
        if name := act.target.nearest(self._view, self._visitor.position):
            return name
        raise StepFailed(absence(act.target))
