"""All that one participant goes through, in order."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from passerby.study.data.journal import Progress
from passerby.study.design.questionnaires import Item, Questionnaire
from passerby.study.design.study import Study, Trial


class TextPage(NamedTuple):
    """A text to read, with the button that leads on."""

    trial: Trial
    """In whose world it is shown."""
    text: str
    button: Literal["next", "start", "finish"] = "next"


class Question(NamedTuple):
    """One item to answer."""

    trial: Trial
    occasion: str
    questionnaire: Questionnaire
    item: Item


class Walk(NamedTuple):
    """The trial itself."""

    trial: Trial


Step: TypeAlias = TextPage | Question | Walk


def steps_of(study: Study, participant: int) -> list[Step]:
    trials = study.trials(participant)
    words = study.written.words
    steps: list[Step] = []
    if study.written.instructions.strip():
        steps.append(TextPage(trials[0], study.written.instructions))
    steps += _question_steps(trials[0], "before", study.before)
    for trial in trials:
        instructions = trial.condition.written.instructions.strip() or words.ready
        steps += [TextPage(trial, instructions, "start"), Walk(trial)]
        steps += _question_steps(trial, str(trial.position), trial.condition.questionnaires)
    steps += _question_steps(trials[-1], "after", study.after)
    steps.append(TextPage(trials[-1], words.thanks, "finish"))
    # A page of questions that sprang up in mid-walk would be answered by a stray click.
    for k in reversed(range(1, len(steps))):
        if isinstance(steps[k], Question) and isinstance(steps[k - 1], Walk):
            steps.insert(k, TextPage(steps[k].trial, words.questions))
    return steps


def is_done(step: Question | Walk, progress: Progress) -> bool:
    if isinstance(step, Walk):
        return step.trial.position in progress.ended
    return step.item.id in progress.answers.get((step.occasion, step.questionnaire.name), ())


def resume_at(steps: Sequence[Step], progress: Progress) -> int | None:
    """The first step that is not done, or the pages that lead up to it. None if all are."""
    start = 0
    for k, step in enumerate(steps):
        if not isinstance(step, TextPage):
            if not is_done(step, progress):
                return start
            start = k + 1
    return None


def _question_steps(trial: Trial, occasion: str, asked: Sequence[Questionnaire]) -> Iterator[Step]:
    for questionnaire in asked:
        if questionnaire.instructions.strip():
            yield TextPage(trial, questionnaire.instructions)
        yield from (Question(trial, occasion, questionnaire, item) for item in questionnaire.items)
