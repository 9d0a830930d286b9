"""A study's tables: a row for each participant and condition, and a row for each answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from passerby.analysis.summary import summarise
from passerby.recording import Recording, RecordingError
from passerby.study.data.append_log import read_entries
from passerby.study.data.data_folder import DataFolder
from passerby.study.data.journal import Answered, Entry, Progress
from passerby.study.design.questionnaires import NOT_VALIDATED, Questionnaire
from passerby_base.errors import PasserbyError

Row = dict[str, object]


@dataclass
class Report:
    """The rows of the two tables, and what to tell whoever asked for them."""

    trials: list[Row] = field(default_factory=list)
    answers: list[Row] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def report_on(data: DataFolder) -> Report:
    study = data.study
    report = Report()
    journals = {file: read_entries(file, Entry) for file in data.journals()}
    progresses = {file: Progress(entries) for file, entries in journals.items()}
    begun = [file for file, progress in progresses.items() if progress.sessions]
    if not begun:
        mend = "dry-run, for this version of the study" if data.simulated else "run"
        other = "" if data.simulated else " For a dry run's, add --simulated."
        raise PasserbyError(
            f'{data.folder}: there is no data. It comes from "passerby study {mend}".{other}'
        )
    former_ids = cache(data.former_ids)
    measured = list[Row]()
    scored = list[Row]()
    asked_after = {condition.name: condition.questionnaires for condition in study.conditions}
    for file in sorted(begun, key=lambda file: progresses[file].sessions[0].participant):
        progress = progresses[file]
        opened = progress.sessions[-1]
        if file != data.journal(opened.participant) or opened.simulated != data.simulated:
            raise PasserbyError(f"{file}: it is a copy, or was renamed. Move it out of the data.")
        if others := {session.design for session in progress.sessions} - {study.fingerprint}:
            report.remarks.append(
                f"Participant {opened.participant} had design {', '.join(sorted(others))}. "
                f"The study is now {study.fingerprint}, and is scored as it is now."
            )
        report.answers += _answer_rows(journals[file], progress)
        for design in sorted(others):
            _rename_items(progress, former_ids(design))
        for position, name in enumerate(opened.order, 1):
            report.trials.append(_trial_row(progress, position))
            measured.append(_measures(file, progress, position, report.remarks))
            scored.append(
                _scores(progress, "before", study.before, "before.")
                | _scores(progress, str(position), asked_after.get(name, ()), "")
                | _scores(progress, "after", study.after, "after.")
            )
    for part in (measured, scored):  # so that columns keep their order whoever lacks some
        blank = dict.fromkeys(key for row in part for key in row)
        report.trials = [row | blank | more for row, more in zip(report.trials, part, strict=True)]
    if warning := data.upgrade_warning():
        report.remarks.append(warning)
    if any(questionnaire.is_ours for questionnaire in study.questionnaires):
        report.remarks.append(NOT_VALIDATED)
    return report


def _rename_items(progress: Progress, ids: Mapping[tuple[str, str], str]) -> None:
    for (_, questionnaire), answers in progress.answers.items():
        for item, value in list(answers.items()):
            answers.setdefault(ids.get((questionnaire, item), item), value)


def _trial_row(progress: Progress, position: int) -> Row:
    opened = progress.sessions[-1]
    began, ended = progress.attempts.get(position), progress.ended.get(position)
    unfinished = "interrupted" if began else "not begun"
    return {
        "participant": opened.participant,
        "simulated": opened.simulated,
        "condition": opened.order[position - 1],
        "position": position,
        "status": ("ended early" if ended.early else "complete") if ended else unfinished,
        "attempts": began.attempt if began else 0,
        "responses": "generated" if opened.simulated else "given",
        **{key: getattr(began, key, None) for key in ("seed", "design", "display", "recording")},
    }


def _measures(journal: Path, progress: Progress, position: int, remarks: list[str]) -> Row:
    """The measures of a trial that came to its end. A part would pass for a quiet whole."""
    if position not in progress.ended or position not in progress.attempts:
        return {}
    try:
        with Recording(journal.parent / progress.attempts[position].recording) as recording:
            if recording.damage:
                raise RecordingError(f"{recording.file}: {' '.join(recording.damage)}")
            operated = (note for note in recording.notes if note.kind == "operator")
            keys = [note.detail.get("action") for note in operated]
            return {
                "operator_keys": len(keys),
                "cleared": "clear the crowd" in keys,
                "pauses": sum(note.kind == "paused" for note in recording.notes),
                **summarise(recording),
            }
    except RecordingError as error:
        remarks.append(f"{error} Its measures are left empty.")
        return {}


def _scores(progress: Progress, occasion: str, asked: Sequence[Questionnaire], prefix: str) -> Row:
    row: Row = {}
    for questionnaire in asked:
        answers = progress.answers.get((occasion, questionnaire.name), {})
        stem = prefix + questionnaire.name
        row |= {f"{stem}.{name}": score for name, score in questionnaire.scored(answers).items()}
        row |= {f"{stem}.item.{item.id}": answers.get(item.id) for item in questionnaire.items}
    return row


def _answer_rows(entries: Sequence[Entry], progress: Progress) -> Iterator[Row]:
    opened = progress.sessions[-1]
    conditions = {str(position): name for position, name in enumerate(opened.order, 1)}
    given = (entry for entry in entries if isinstance(entry, Answered))
    last = {(answer.occasion, answer.questionnaire, answer.item): answer for answer in given}
    for answer in last.values():
        yield {
            "participant": opened.participant,
            "simulated": opened.simulated,
            "generated": answer.generated,
            "occasion": answer.occasion,
            "condition": conditions.get(answer.occasion),
            "questionnaire": answer.questionnaire,
            "item": answer.item,
            "value": answer.value,
            "at": answer.at,
        }
