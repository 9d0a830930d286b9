"""What one NPC feels and remembers, and how it picks a rule and an answer."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from npc.behaviour.conditions import Situation, conditions_hold
from npc.behaviour.personality import Rule
from npc.behaviour.steps import Step
from npc.interface import Pointed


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

    def choose(self, rules: Iterable[Rule], user: str, now: Situation, time: float) -> Rule | None:
        """The first rule that is not cooling down and whose conditions hold."""
        for rule in rules:
            key = rule.file, rule.number, rule.shipped, user
            is_cooling = time < self._fired_at.get(key, -math.inf) + rule.cooldown
            if is_cooling or not conditions_hold(rule.when, now):
                continue
            if rule.when.chance is None or self.random.random() < rule.when.chance:
                self._fired_at[key] = time
                return rule
        return None

    def draw(self, rule: Rule) -> tuple[Step, ...]:
        """One of a rule's lists of steps, and never the same twice running."""
        if len(rule.answers) == 1:
            return rule.answers[0]
        key = (rule.file, rule.number, rule.shipped)
        weights = np.array(rule.weights)
        weights[np.arange(len(weights)) == self._last_drawn.get(key, -1)] = 0.0
        self._last_drawn[key] = int(self.random.choice(len(weights), p=weights / weights.sum()))
        return rule.answers[self._last_drawn[key]]
