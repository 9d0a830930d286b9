"""A question and its answers, as written in a file and as checked for use."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Annotated, NamedTuple, TypeAlias

from msgspec import Meta, Struct

from npc.behaviour.rules.conditions import Conditions, check_people, listed
from npc.behaviour.rules.steps import LONGEST_WAIT, Step, parse_step
from npc.behaviour.rules.values import checked_line, checked_name
from npc.behaviour.rules.vocabulary import Vocabulary
from npc.errors import PersonalityError
from passerby_base.errors import PasserbyError
from passerby_base.spelling import find_name, fold, known_name, no_such

MOST_REPLIES, LONGEST_REPLY = 6, 80
"""On show at once, and the characters in each."""
SILENCE, ANY_GESTURE = "silence", "gesture"
USUAL_WAIT = 12.0
Steps: TypeAlias = Annotated[tuple[str, ...], Meta(max_length=1000)]


class AnswerTable(Struct, frozen=True, forbid_unknown_fields=True):
    on: str | tuple[str, ...] = ()
    """A gesture such as "nod" or "shake", "gesture" for any, or "silence". Or a list of those."""
    reply: str | None = None
    """Words that are offered to choose."""
    when: Conditions = Conditions()
    """What must hold for it to be offered or taken."""
    do: Steps = ()
    """Steps, in order. Those after the "ask" follow."""


class QuestionTable(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    """What a step asks it by, as in "ask offer"."""
    say: str
    """The question."""
    answer: Annotated[tuple[AnswerTable, ...], Meta(min_length=1, max_length=100)]
    """The first that matches is taken."""
    wait: Annotated[float, Meta(ge=0, le=LONGEST_WAIT)] = USUAL_WAIT
    """Seconds after the question that count as silence."""


class Answer(NamedTuple):
    on: tuple[str, ...]
    """Gestures' names, ANY_GESTURE and SILENCE."""
    reply: str | None
    when: Conditions
    steps: tuple[Step, ...]


class Question(NamedTuple):
    name: str
    line: str
    wait: float
    answers: tuple[Answer, ...]
    file: str


def check_questions(
    tables: Sequence[QuestionTable],
    file: str,
    vocabulary: Vocabulary,
    inherited: Mapping[str, Question],
) -> dict[str, Question]:
    """A file's questions and those that it inherits, by their folded names."""
    own: dict[str, Question] = {}
    names = {*inherited, *(fold(table.name) for table in tables)}
    for number, table in enumerate(tables, 1):
        place = f'question {number} ("{table.name[:64]}")'
        try:
            name = checked_name(table.name, "ask")
            if fold(name) in own:
                raise PersonalityError("that name is taken. Give every question its own.")
            line = checked_line(table.say)
        except PasserbyError as cause:
            raise PersonalityError(f"{place}: {cause}") from None
        answers = []
        for count, answer in enumerate(table.answer, 1):
            try:
                answers.append(_check_answer(answer, vocabulary, names))
            except PasserbyError as cause:
                raise PersonalityError(f"{place}, answer {count}: {cause}") from None
        always = {fold(each.reply) for each in answers if each.reply and each.when == Conditions()}
        if len(always) > MOST_REPLIES:
            raise PersonalityError(f"{place}: {MOST_REPLIES} replies at most can be shown at once.")
        own[fold(name)] = Question(name, line, table.wait, tuple(answers), file)
    return {**inherited, **own}


def parse_steps(
    texts: Iterable[str], vocabulary: Vocabulary, questions: Collection[str]
) -> tuple[Step, ...]:
    """Steps that ask only the questions that there are, whose names are folded."""
    steps = tuple(parse_step(text, vocabulary) for text in texts)
    for step in steps:
        if step.verb == "ask" and fold(step.argument) not in questions:
            missing = no_such(step.argument, list(questions) or ["none"], "question")
            raise PersonalityError(f'{missing} "ask" takes the name of a [[question]].')
    return steps


def reachable(
    step_lists: Iterable[Sequence[Step]], questions: Mapping[str, Question]
) -> dict[str, Question]:
    """The questions that some steps ask, and those that their answers do in turn."""
    found: dict[str, Question] = {}
    unread = list(step_lists)
    while unread:
        for name in (fold(step.argument) for step in unread.pop() if step.verb == "ask"):
            if name not in found:
                found[name] = questions[name]
                unread += [answer.steps for answer in found[name].answers]
    return found


def checked_reply(text: str) -> str:
    reply = " ".join(text.split())
    if not 0 < len(reply) <= LONGEST_REPLY:
        raise PersonalityError(f"a reply has from 1 to {LONGEST_REPLY} characters.")
    return reply


def _check_answer(table: AnswerTable, vocabulary: Vocabulary, questions: Collection[str]) -> Answer:
    if not table.on and table.reply is None:
        raise PersonalityError('give it "on", "reply" or both, as in on = "nod", reply = "Yes.".')
    check_people(table.when, vocabulary)
    return Answer(
        on=tuple(_cue(text, vocabulary.gestures) for text in listed(table.on)),
        reply=None if table.reply is None else checked_reply(table.reply),
        when=table.when,
        steps=parse_steps(table.do, vocabulary, questions),
    )


def _cue(text: str, gestures: Collection[str]) -> str:
    """One of `Answer.on`. A gesture may be written as in a trigger."""
    known = (SILENCE, ANY_GESTURE, *gestures)
    return find_name(text, known) or known_name(
        fold(text).removeprefix("gesture "), known, "gesture"
    )
