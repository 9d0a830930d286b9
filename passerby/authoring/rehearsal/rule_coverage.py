"""Which of an author's own rules no rehearsal has set off, and why."""

from collections.abc import Iterable

from npc.behaviour.decisions import Decision
from worlds import World
from worlds.loading.personalities import personalities_of

UNTRIGGERED = "its trigger never came"


class RuleCoverage:
    """Follows the trace of one run or of several."""

    def __init__(self, world: World) -> None:
        rules = (rule for kind in personalities_of(world).values() for rule in kind.rules)
        self._triggers = {(rule.file, rule.number): rule.on for rule in rules if not rule.shipped}
        self._obstacles = dict.fromkeys(self._triggers, UNTRIGGERED)
        """What last stopped each rule that has yet to fire."""

    def add(self, decisions: Iterable[Decision]) -> None:
        for decision in decisions:
            for verdict in decision.verdicts:
                key = verdict.file, verdict.rule
                if verdict.shipped or verdict.kind != "rule" or key not in self._obstacles:
                    continue
                if verdict.obstacle is None:
                    del self._obstacles[key]
                else:
                    self._obstacles[key] = verdict.obstacle

    def unfired(self) -> list[str]:
        """Each in words. Those that were stopped come before those that had no trigger."""
        ordered = sorted(self._obstacles.items(), key=lambda item: item[1] == UNTRIGGERED)
        return [
            f"rule {number} of {file}, on {self._triggers[file, number]}: {obstacle}"
            for (file, number), obstacle in ordered
        ]
