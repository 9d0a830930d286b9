"""What NPCs feel and remember, and how one picks a rule and an answer."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from npc.behaviour.conditions import Situation, conditions_hold
from npc.behaviour.personality import Rule
from npc.behaviour.steps import Step
from npc.behaviour.triggers import FiredTrigger, Occurrence
from npc.interface import Pointed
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
        self.facts: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        """What rules and scripts remember of each user."""
        self.meetings: Counter[str] = Counter()
        """How many engagements it has had with each user."""
        self.pointed: dict[str, Pointed] = {}
        """What each user last pointed out to it."""
        self._fired_at: dict[tuple[str, int, bool, str], float] = {}
        self._last_drawn: dict[tuple[str, int, bool], int] = {}

    def choose(
        self, rules: Iterable[Rule], fired: FiredTrigger, now: Situation, time: float
    ) -> Rule | None:
        """The first rule that is not cooling down or used up, and whose conditions hold."""
        answers = (fired.occurrence or Occurrence()).answers
        for rule in rules:
            key = rule.file, rule.number, rule.shipped, fired.user
            is_cooling = time < self._fired_at.get(key, -math.inf) + rule.cooldown
            is_used_up = rule.at_most is not None and answers[rule.key] >= rule.at_most
            if is_cooling or is_used_up or not conditions_hold(rule.when, now):
                continue
            if rule.when.chance is None or self.random.random() < rule.when.chance:
                self._fired_at[key] = time
                if rule.at_most is not None:
                    answers[rule.key] += 1
                return rule
        return None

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
