"""A personality: traits and rules, as written in a file and as checked for use."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import asdict

from npc.behaviour.rules.conditions import Conditions, check_people
from npc.behaviour.rules.questions import Question, QuestionTable, Steps, parse_steps, reachable
from npc.behaviour.rules.script_interpreter import Script
from npc.behaviour.rules.steps import Step
from npc.behaviour.rules.traits import AttentionTable, HabitsTable, WalkingTable
from npc.behaviour.rules.triggers import CROSSINGS, Trigger, parse_trigger
from npc.behaviour.rules.vocabulary import Vocabulary
from npc.errors import PersonalityError
from passerby_base.errors import PasserbyError
from passerby_base.spelling import fold

DEFAULT_MOOD = "calm"
_AT_MOST_HINTS = {"expected": "expected how many people may answer, from 1 up, as in at_most = 2"}


class RuleTable(Struct, frozen=True, forbid_unknown_fields=True):
    on: str
    """The trigger, such as "gesture wave" or "engaged"."""
    when: Conditions = Conditions()
    """What must hold for the rule to fire."""
    cooldown: Annotated[float, Meta(ge=0, le=86_400)] = 0.0
    """Seconds for which the rule is passed over, once it has fired for this person and user."""
    at_most: Annotated[Annotated[int, Meta(ge=1)] | None, Meta(extra={"hints": _AT_MOST_HINTS})] = (
        None
    )
    """How many may answer one event, call, gesture, start or timer by this rule: the first to
    react. The rest go on to their later rules."""
    do: Steps | None = None
    """Steps, in order."""
    one_of: Annotated[tuple[Steps, ...], Meta(min_length=1, max_length=1000)] | None = None
    """Several lists of steps. One is drawn, avoiding lines that anyone has lately said."""
    weights: tuple[Annotated[float, Meta(ge=1e-9, le=1e9)], ...] | None = None
    """How likely each of one_of is."""
    script: str | None = None
    """A Python file and an async function in it, as in "shy.py:coax". It is code."""


Mood: TypeAlias = Annotated[str, Meta(min_length=1, max_length=64)] | None
Speech: TypeAlias = dict[str, str] | None
Rules: TypeAlias = Annotated[tuple[RuleTable, ...], Meta(max_length=1000)]
Questions: TypeAlias = Annotated[tuple[QuestionTable, ...], Meta(max_length=1000)]


class PersonalityFile(Struct, frozen=True, forbid_unknown_fields=True):
    version: int = 1
    """The file's format."""
    extends: str | None = None
    """A shipped personality or another file, whose rules are tried after this file's."""
    mood: Mood = None
    """The mood that they start in: any word. The default is "calm"."""
    attention: AttentionTable = AttentionTable()
    walking: WalkingTable = WalkingTable()
    habits: HabitsTable = HabitsTable()
    """What they do of their own accord, in a place that offers it."""
    speech: Speech = None
    """A sound file for each line that has one, as in "Hello!" = "hello.wav"."""
    rule: Rules = ()
    """The first that matches fires."""
    question: Questions = ()
    """What the step "ask" can ask."""


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A rule as checked for use, with the file and number that it comes from."""

    on: Trigger
    when: Conditions
    cooldown: float
    at_most: int | None
    answers: tuple[tuple[Step, ...], ...]
    """One of these is drawn each time the rule fires. A rule with a script has none."""
    weights: tuple[float, ...]
    script: Script | None
    file: str
    number: int
    shipped: bool
    questions: Mapping[str, Question]
    """Those that it may come to ask, by their folded names."""

    @cached_property
    def step_lists(self) -> tuple[tuple[Step, ...], ...]:
        """Its answers, and those of its questions."""
        branches = (each.steps for asked in self.questions.values() for each in asked.answers)
        return *self.answers, *branches

    @cached_property
    def verbs(self) -> frozenset[str]:
        return frozenset(step.verb for steps in self.step_lists for step in steps)

    @cached_property
    def key(self) -> Hashable:
        """What it is known by in every personality that inherits it. Files may share a name."""
        return self.file, self.number, self.shipped, self.on, str(self.script), str(self.answers)

    @cached_property
    def all_lines(self) -> tuple[str, ...]:
        """Whatever may be said by it, its questions included."""
        said = (step.argument for steps in self.step_lists for step in steps if step.verb == "say")
        return *said, *(question.line for question in self.questions.values())

    @cached_property
    def lines(self) -> tuple[tuple[str, ...], ...]:
        """What is said in each of its answers."""
        return tuple(
            tuple(step.argument for step in steps if step.verb == "say") for steps in self.answers
        )


@dataclass(frozen=True)
class Personality:
    """Traits and rules, with those of every personality that it extends."""

    name: str
    rules: tuple[Rule, ...] = ()
    traits: Mapping[str, float | str] = field(default_factory=dict)
    """Only those that its files give."""
    speech: Mapping[str, str] = field(default_factory=dict)
    """The name of a sound file, by the line that it speaks."""
    source: str = ""
    """The name of its own file among the world's."""
    questions: Mapping[str, Question] = field(default_factory=dict)
    """By their folded names."""

    @property
    def mood(self) -> str:
        return str(self.traits.get("mood", DEFAULT_MOOD))

    def has_rule_for(self, trigger: Trigger) -> bool:
        """Whether any of its own rules is on a trigger. It is quick enough to ask of thousands."""
        names = self._names_by_kind.get(trigger.kind)
        return names is not None and ("" in names or fold(trigger.name) in names)

    @cached_property
    def _names_by_kind(self) -> dict[str, set[str]]:
        names: dict[str, set[str]] = {}
        for rule in self.rules:
            names.setdefault(rule.on.kind, set()).add(fold(rule.on.name))
        return names

    @cached_property
    def timers(self) -> tuple[Trigger, ...]:
        return tuple(dict.fromkeys(rule.on for rule in self.rules if rule.on.kind == "timer"))

    @cached_property
    def starts_with_user(self) -> bool:
        """Whether a script that takes a user may answer `start`."""
        scripts = (rule.script for rule in self.rules if rule.on.kind == "start")
        return any(script and script.takes_person for script in scripts)

    @cached_property
    def starts_with_show(self) -> bool:
        """Whether a line or a clip may answer `start`."""
        return any(rule.verbs & {"say", "play"} for rule in self.rules if rule.on.kind == "start")

    @cached_property
    def crossings(self) -> tuple[Trigger, ...]:
        """The zones' triggers that it has rules on."""
        return tuple(dict.fromkeys(rule.on for rule in self.rules if rule.on.kind in CROSSINGS))

    def rules_for(
        self, trigger: Trigger, common: Sequence[Rule] = (), *, by_head: bool = False
    ) -> Iterator[Rule]:
        """The rules that a trigger may fire, in the order that they are tried.

        `common` rules are everyone's. They yield to a user's own file, not to a shipped one.
        """
        own = (rule for rule in self.rules if not rule.shipped)
        shipped = (rule for rule in self.rules if rule.shipped)
        rules = (*own, *common, *shipped)
        return (rule for rule in rules if rule.on.covers(trigger, by_head=by_head))


def traits_of(written: PersonalityFile) -> dict[str, float | str]:
    given = asdict(written.attention) | asdict(written.walking) | asdict(written.habits)
    given["mood"] = written.mood
    return {name: value for name, value in given.items() if value is not None}


def check_rules(
    written: PersonalityFile,
    file: str,
    vocabulary: Vocabulary,
    find_script: Callable[[str], Script | None],
    shipped: bool = False,
    questions: Mapping[str, Question] | None = None,
) -> tuple[Rule, ...]:
    """A file's rules, parsed. One is left out if `find_script` withholds its script."""
    rules = []
    questions = questions or {}
    for number, table in enumerate(written.rule, 1):
        try:
            on = parse_trigger(table.on, vocabulary)
            check_people(table.when, vocabulary)
            answers = _answers(table, vocabulary, questions)
            script = None if table.script is None else find_script(table.script)
        except PasserbyError as cause:
            raise PersonalityError(f"rule {number}: {cause}") from None
        if answers or script:
            rule = Rule(
                on=on,
                when=table.when,
                cooldown=table.cooldown,
                at_most=table.at_most,
                answers=answers,
                weights=table.weights or (1.0,) * len(answers),
                script=script,
                file=file,
                number=number,
                shipped=shipped,
                questions=reachable(answers, questions),
            )
            rules.append(rule)
    return tuple(rules)


def _answers(
    table: RuleTable, vocabulary: Vocabulary, questions: Mapping[str, Question]
) -> tuple[tuple[Step, ...], ...]:
    if sum(given is not None for given in (table.do, table.one_of, table.script)) != 1:
        raise PersonalityError(
            'give it either "do", "one_of" or "script", as in do = ["play wave"].'
        )
    if table.weights is not None and len(table.weights) != len(table.one_of or ()):
        raise PersonalityError(
            f"it has {len(table.weights)} weights, for {len(table.one_of or ())} lists in "
            '"one_of". Give one for each.'
        )
    answers = table.one_of or ([] if table.do is None else [table.do])
    return tuple(parse_steps(steps, vocabulary, questions) for steps in answers)
