"""All the NPCs of a world, stepped together."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from npc.actor import Stage
from npc.animator import Animator
from npc.arrays import Floats, Ints
from npc.attention import Attention
from npc.body.clips import Library
from npc.body.looks import Looks, manners_of
from npc.body.pose import at_rest
from npc.body.skeleton import EYE_HEIGHT
from npc.contract import Bodies, Event, Intent, Surroundings, User
from npc.face import Faces
from npc.gaze import Gaze
from npc.personality import Personality, Rule
from npc.responses import Responses
from npc.settings import AttentionSettings

NOWHERE = 1e10
"""Where the bodies of empty rows lie, out of everyone's sight and way."""
STEP_BACK = 0.4
"""Metres beyond its personal space to which a crowded NPC retreats."""


class People:
    """Arrays hold everyone's state. Python runs only for the few that a user is dealing with."""

    def __init__(
        self,
        names: Sequence[str],
        settings: AttentionSettings,
        surroundings: Surroundings,
        clips: Library,
        rng: np.random.Generator,
    ) -> None:
        """There is a row for each of `names`, which change as people come. All start empty."""
        count, self._rng = len(names), rng
        self._personalities: dict[int, Personality] = {}
        seeds: Ints = rng.integers(0, 2**62, count)
        self._scales, self._holds = np.ones(count), np.zeros(count)
        self.bodies = Bodies(
            np.full((count, 3), NOWHERE), np.zeros((count, 2)), *np.zeros((2, count))
        )
        self.postures = at_rest(count)
        self.animator = Animator(self.bodies, self.postures, self._scales, clips, rng)
        self._gaze = Gaze(self.bodies, self.postures, seeds)
        self._faces = Faces(seeds, self.postures.faces, self._gaze.is_told)
        self.attention = Attention(settings, self._holds, self.bodies, surroundings)
        self._stage = Stage(settings, surroundings, names, self.bodies, self.animator, self._faces)
        self._responses = Responses(self._stage)
        self._engagements: Counter[tuple[int, str]] = Counter()
        self.intents: dict[int, Intent] = {}
        """By row, for those who are not simply walking their own route."""

    def admit(
        self,
        rows: list[int],
        personalities: Sequence[Personality],
        positions: Floats,
        headings: Floats,
        looks: Looks,
    ) -> None:
        self._personalities.update(zip(rows, personalities, strict=True))
        bodies, usual = self.bodies, self._stage.settings.hold_to_engage
        holds = (own.hold_to_engage for own in personalities)
        self._holds[rows] = [usual if hold is None else hold for hold in holds]
        bodies.positions[rows], bodies.headings[rows] = positions, headings
        bodies.eye_heights[rows] = EYE_HEIGHT * looks["scale"]
        self._scales[rows] = np.where(looks["character"], looks["legs"], looks["scale"])
        self.postures.manners[rows] = manners_of(looks)
        self.animator.footwork.place(rows, positions, headings)

    def dismiss(self, row: int) -> None:
        """Someone who is not `involved`."""
        self.bodies.positions[row], self.bodies.velocities[row] = NOWHERE, 0.0
        self.attention.forget(row)
        for met in [met for met in self._engagements if met[0] == row]:
            del self._engagements[met]

    def involved(self) -> list[int]:
        """The rows that a user is dealing with."""
        held = (lock.row for lock in self.attention.locks.values() if lock.noticed)
        return [*self.intents, *held]

    def attend(self, users: Mapping[str, User], time: float, dt: float) -> list[Event]:
        stage, events = self._stage, []
        stage.time, stage.users = time, dict(users)
        for kind, user, row, detail in self.attention.step(users, dt):
            events.append(Event(time, kind, user, stage.names[row], detail))
            if kind == "engaged":
                self._engagements[row, user] += 1
            elif kind == "released" and not stage.settings.reply_finishes:
                self._responses.cancel(row)
        return events

    def engaged_with(self, user: str) -> int | None:
        lock = self.attention.locks.get(user)
        return lock.row if lock and lock.engaged else None

    def answer(self, row: int, user: str, gesture: str, common: Sequence[Rule]) -> list[Event]:
        """Start the NPC's response to a gesture, if its personality has one."""
        personality, stage = self._personalities[row], self._stage
        rule = personality.rule_for(gesture, self._engagements[row, user] - 1, common)
        if rule is None:
            return []
        steps = rule.answers[self._rng.integers(len(rule.answers))]
        self._responses.start(row, user, steps)
        detail = {
            "gesture": gesture,
            "personality": personality.name,
            "file": rule.file,
            "rule": rule.number,
            "steps": [str(step) for step in steps],
        }
        return [Event(stage.time, "response", user, stage.names[row], detail)]

    def respond(self) -> list[Event]:
        """Run the responses, and decide how everyone who is involved with a user will move."""
        self._responses.step()
        before, self.intents = self.intents, {}
        for row in before:
            self._gaze.targets[row] = self.animator.facing[row] = np.nan
        for user, lock in self.attention.locks.items():
            if lock.engaged:
                self._direct(lock.row, user, self._stand(lock.row, user, before.get(lock.row)))
            elif lock.noticed:
                self._direct(lock.row, user, Intent(pace=self._stage.settings.noticed_pace))
        for row, actor in self._responses.actors.items():
            standing = actor.intent.pinned
            intent = self._stand(row, actor.user, before.get(row)) if standing else actor.intent
            self._direct(row, actor.user, intent)
            if not actor.watches_user:
                self._avert_gaze(row)
        for row in before.keys() - self.intents.keys():
            self._faces.express(row, "neutral")
        events, self._stage.events = self._stage.events, []
        return events

    def animate(self, dt: float) -> None:
        self.animator.step(dt)
        self._gaze.step(self._stage.time, dt)
        self._faces.step(self._stage.time, dt)

    def captions(self) -> dict[int, str]:
        return {row: it.caption for row, it in self._responses.actors.items() if it.caption}

    def _stand(self, row: int, user: str, before: Intent | None) -> Intent:
        """Stay put, or back away from a user who has come too close."""
        eyes, space = self._stage.users[user].eyes[:2], self._stage.settings.personal_space
        away = self.bodies.positions[row, :2] - eyes
        apart = math.hypot(*away)
        retreating = isinstance(before, _Retreat) and apart < space + STEP_BACK / 2
        if apart >= space and not retreating:
            return Intent(pinned=True)
        x, y = (eyes + away * (space + STEP_BACK) / max(apart, 1e-9)).round(1).tolist()
        return _Retreat(goal=(x, y))

    def _direct(self, row: int, user: str, intent: Intent) -> None:
        eyes = self._stage.users[user].eyes
        dx, dy = eyes[:2] - self.bodies.positions[row, :2]
        turns = intent.pinned or isinstance(intent, _Retreat)
        self.animator.facing[row] = math.atan2(dy, dx) if turns else np.nan
        self._gaze.targets[row], self.intents[row] = eyes, intent

    def _avert_gaze(self, row: int) -> None:
        aside = self.bodies.headings[row] + (0.7 if row % 2 else -0.7)
        self._gaze.targets[row] = self.bodies.eyes(row)
        self._gaze.targets[row] += 3 * math.cos(aside), 3 * math.sin(aside), -0.8


class _Retreat(Intent):
    """Walking backwards, still facing the user."""
