"""A personality: rules for answering, as written in a file and as checked for use."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta, Struct

from npc.settings import Seconds
from npc.spelling import PersonalityError, fold, known_name
from npc.steps import Step, parse_step


class Conditions(Struct, frozen=True, forbid_unknown_fields=True):
    times_met: Annotated[int, Meta(ge=0)] | None = None
    """How many engagements with this user came before the present one."""


class RuleTable(Struct, frozen=True, forbid_unknown_fields=True):
    on: str
    when: Conditions = Conditions()
    do: tuple[str, ...] | None = None
    one_of: Annotated[tuple[tuple[str, ...], ...], Meta(min_length=1)] | None = None


class AttentionTable(Struct, frozen=True, forbid_unknown_fields=True):
    hold_to_engage: Seconds | None = None


class PersonalityFile(Struct, frozen=True, forbid_unknown_fields=True):
    version: int = 1
    extends: str | None = None
    attention: AttentionTable = AttentionTable()
    rule: Annotated[tuple[RuleTable, ...], Meta(max_length=1000)] = ()


@dataclass(frozen=True)
class Rule:
    gesture: str
    when: Conditions
    answers: tuple[tuple[Step, ...], ...]
    """One of these is drawn each time the rule fires."""
    file: str
    number: int
    shipped: bool = False


@dataclass(frozen=True)
class Personality:
    name: str
    rules: tuple[Rule, ...]
    hold_to_engage: float | None
    """None leaves it to the world."""

    def rule_for(self, gesture: str, times_met: int, common: Sequence[Rule] = ()) -> Rule | None:
        """`common` rules are everyone's. They yield to a user's own file, not to a shipped one."""
        own = (rule for rule in self.rules if not rule.shipped)
        for rule in (*own, *common, *self.rules):
            if fold(rule.gesture) == fold(gesture) and rule.when.times_met in (None, times_met):
                return rule
        return None


def check_personality(
    written: PersonalityFile,
    file: str,
    parent: Personality | None,
    gestures: Collection[str],
    shipped: bool = False,
    clips: Collection[str] = (),
) -> Personality:
    """A file's own rules, followed by those of the personality that it extends."""
    rules = []
    for number, table in enumerate(written.rule, 1):
        try:
            gesture = _trigger(table, gestures)
            rules.append(Rule(gesture, table.when, _answers(table, clips), file, number, shipped))
        except PersonalityError as cause:
            raise PersonalityError(f"rule {number}: {cause}") from None
    hold = written.attention.hold_to_engage
    if parent:
        rules += parent.rules
        hold = parent.hold_to_engage if hold is None else hold
    return Personality(file.rpartition(".")[0] or file, tuple(rules), hold)


def _trigger(table: RuleTable, gestures: Collection[str]) -> str:
    kind, *name = table.on.split() or [""]
    if kind.lower() != "gesture":
        raise PersonalityError(f'no trigger "{table.on}". Write it like on = "gesture wave".')
    return known_name(" ".join(name), gestures, "gesture")


def _answers(table: RuleTable, clips: Collection[str]) -> tuple[tuple[Step, ...], ...]:
    if (table.do is None) == (table.one_of is None):
        raise PersonalityError('give it either "do" or "one_of", as in do = ["play wave"].')
    answers = table.one_of or [table.do or ()]
    return tuple(tuple(parse_step(step, clips) for step in steps) for steps in answers)
