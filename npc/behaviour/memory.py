"""What NPCs feel and remember, and how one picks a rule and an answer."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from npc.behaviour.rules.conditions import Situation, misfit, unmet
from npc.behaviour.rules.personality import Rule
from npc.behaviour.rules.steps import Step
from npc.behaviour.rules.triggers import FiredTrigger, Occurrence
from npc.interface import PersonId, Pointed
from passerby_base.arrays import Bools, Floats


class LineHistory:
    """What the whole crowd has said, so that its answers are dealt like a shuffled pack."""

    def __init__(self) -> None:
        self._draws: dict[Hashable, Floats] = {}
        """By rule, how often each of its answers has been drawn."""
        self._turns: dict[str, int] = {}
        """By line, the latest turn in which it was drawn, from 1."""
        self._turn = 0

    def freshest(self, rule: Rule, allowed: Bools) -> Bools:
        """Those of a rule's allowed answers to draw from. A rule with no lines is left to chance.

        They are the ones that have not had more than their weight's share, less those of them
        that were heard most lately.
        """
        if not any(rule.lines):
            return allowed
        if (draws := self._draws.get(rule.key)) is not None:
            shares = np.array(rule.weights) / sum(rule.weights)
            due = allowed & (draws < shares * (draws.sum() + 1) - 1e-9)
            allowed = due if due.any() else allowed
        turns = np.array([max(map(self._last_turn, lines), default=0) for lines in rule.lines])
        middle = np.sort(turns[allowed])[(allowed.sum() - 1) // 2]
        return allowed & (turns <= middle)

    def note(self, rule: Rule, answer: int) -> None:
        self._turn += 1
        self._turns.update(dict.fromkeys(rule.lines[answer], self._turn))
        if len(rule.answers) > 1:
            self._draws.setdefault(rule.key, np.zeros(len(rule.answers)))[answer] += 1

    def _last_turn(self, line: str) -> int:
        return self._turns.get(line, 0)


class Memory:
    """One NPC's mood, and what it remembers. Only those to whom something happens have one."""

    def __init__(self, seed: tuple[int, int], mood: str) -> None:
        self.random = np.random.default_rng(seed)
        """Its own, so that what others draw never changes what it does."""
        self.mood = mood
        self._facts: dict[PersonId | None, dict[str, Any]] = {None: {}}
        """By whom they are about. Under None are those that hold of everyone."""
        self.meetings: Counter[str] = Counter()
        """How many engagements it has had with each user."""
        self.pointed: dict[PersonId | None, Pointed] = {}
        """What each person last pointed out to it."""
        self._fired_at: dict[tuple[Hashable, ...], float] = {}
        self._last_drawn: dict[tuple[str, int, bool], int] = {}

    def facts(self, person: PersonId | None) -> dict[str, Any]:
        """What rules and scripts remember of someone. At first it is what holds of everyone."""
        if person not in self._facts:
            self._facts[person] = dict(self._facts[None])
        return self._facts[person]

    def recall(self, person: PersonId | None) -> Mapping[str, Any]:
        """The same, to read. Nothing is kept for it, since strangers come and go without end."""
        return self._facts.get(person, self._facts[None])

    def affected(self, person: PersonId | None) -> list[dict[str, Any]]:
        """The facts that a step changes: one person's, or with nobody everyone's."""
        return list(self._facts.values()) if person is None else [self.facts(person)]

    def hindrance(self, rule: Rule, fired: FiredTrigger, now: Situation, time: float) -> str | None:
        """Why a rule does not fire. If there is no reason, it counts as having fired."""
        key = rule.file, rule.number, rule.shipped, fired.trigger.subject or fired.user
        answers = (fired.occurrence or Occurrence()).answers
        if rule.on.who and (cause := misfit((rule.on.who,), now.them)):
            return cause
        if rule.script and rule.script.takes_person and now.distance == math.inf:
            return "its script takes a user, and there is none"
        if (left := self._fired_at.get(key, -math.inf) + rule.cooldown - time) > 0:
            return f"its cooldown has {left:.1f} s to go"
        if rule.at_most is not None and answers[rule.key] >= rule.at_most:
            return f"at_most is {rule.at_most}, and so many have answered"
        if cause := unmet(rule.when, now) or self.bad_luck(rule.when.chance):
            return cause
        if rule.cooldown:
            self._fired_at[key] = time
        if rule.at_most is not None:
            answers[rule.key] += 1
        return None

    def bad_luck(self, chance: float | None) -> str | None:
        """The words for a draw that fails."""
        is_lucky = chance is None or self.random.random() < chance
        return None if is_lucky else f"the draw went against its chance of {chance:g}"

    def draw(self, rule: Rule, history: LineHistory) -> tuple[Step, ...]:
        """One of a rule's lists of steps: never the same twice running, nor lately heard."""
        drawn = 0
        if len(rule.answers) > 1:
            key = (rule.file, rule.number, rule.shipped)
            allowed = np.arange(len(rule.answers)) != self._last_drawn.get(key, -1)
            weights = np.array(rule.weights) * history.freshest(rule, allowed)
            drawn = int(self.random.choice(len(weights), p=weights / weights.sum()))
            self._last_drawn[key] = drawn
        history.note(rule, drawn)
        return rule.answers[drawn]
