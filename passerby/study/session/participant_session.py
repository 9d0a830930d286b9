"""One participant's way through a study, from wherever they had got to. It knows no display."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from passerby.study.data.append_log import AppendLog
from passerby.study.data.data_folder import DataFolder
from passerby.study.data.journal import Answered, Began, Ended, Entry, Opened, Progress
from passerby.study.design.study import Trial
from passerby.study.session import procedure
from passerby.study.session.procedure import Question, Step, TextPage, Walk, is_done
from passerby.study.session.trial import TrialRun
from passerby_base.errors import PasserbyError


class ParticipantSession:
    def __init__(
        self, data_folder: DataFolder, participant: int, journal: AppendLog[Entry]
    ) -> None:
        self.study = data_folder.study
        self.participant = participant
        self.progress = Progress(journal.entries)
        self._data_folder = data_folder
        self._journal = journal
        self.steps = procedure.steps_of(self.study, participant)
        self.order = [trial.condition.name for trial in self.study.trials(participant)]
        start = procedure.resume_at(self.steps, self.progress)
        self.index = len(self.steps) if start is None else start
        self.run: TrialRun | None = None

    @property
    def is_over(self) -> bool:
        return self.index == len(self.steps)

    @property
    def is_complete(self) -> bool:
        return procedure.resume_at(self.steps, self.progress) is None

    @property
    def step(self) -> Step:
        return self.steps[self.index]

    @property
    def may_go_back(self) -> bool:
        """Whether there is a page to go back to, which is never into a trial or past one."""
        before = self.steps[self.index - 1]
        return self.index > 0 and not isinstance(before, Walk) and before.trial == self.step.trial

    def open(self, display: str) -> None:
        self._data_folder.save_design()
        self._write(
            Opened(
                participant=self.participant,
                simulated=self._data_folder.simulated,
                design=self.study.fingerprint,
                order=self.order,
                display=display,
                passerby=version("passerby"),
            )
        )

    def go_on(self) -> None:
        """Go to the next step, and past a trial that is done: a changed study may ask before it."""
        if isinstance(self.step, TextPage) or is_done(self.step, self.progress):
            self.index += 1
        following = self.steps[self.index + 1 : self.index + 2]
        if following and isinstance(following[0], Walk) and is_done(following[0], self.progress):
            self.index += 2

    def go_back(self) -> None:
        self.index -= self.may_go_back

    def answer(self, question: Question, value: int | None) -> None:
        self._write(
            Answered(
                occasion=question.occasion,
                questionnaire=question.questionnaire.name,
                item=question.item.id,
                value=value,
                generated=self._data_folder.simulated,
            )
        )

    def begin(self, trial: Trial) -> TrialRun:
        condition = trial.condition
        last = self.progress.attempts.get(trial.position)
        first = last.attempt + 1 if last else 1
        opened = self.progress.sessions[-1]
        attempt, file = self._data_folder.recording(self.participant, trial, first)
        self._write(
            Began(
                position=trial.position,
                attempt=attempt,
                seed=trial.seed,
                recording=file.name,
                design=opened.design,
                display=opened.display,
            )
        )
        labels = {
            "study": self.study.file.stem,
            "design": opened.design,
            "participant": str(self.participant),
            "condition": condition.name,
            "position": str(trial.position),
            "attempt": str(attempt),
        }
        simulated = self._data_folder.simulated
        self.run = TrialRun(condition, trial.seed, file, labels, simulated)
        return self.run

    def end(self, run: TrialRun) -> None:
        """Close a trial, and go on. It counts only if all of it was recorded."""
        run.writer.close()
        self.run = None
        if fault := run.writer.fault:
            raise PasserbyError(f"{fault} Mend that, and run the same command to repeat it.")
        began = self.progress.attempts[self.step.trial.position]
        seconds = round(run.time, 3)
        self._write(
            Ended(
                position=began.position,
                attempt=began.attempt,
                seconds=seconds,
                early=run.ended_early,
            )
        )
        self.go_on()

    def _write(self, entry: Entry) -> None:
        self._journal.add(entry)
        self.progress.take(entry)


@contextmanager
def open_session(
    data_folder: DataFolder, participant: int, *, changed: bool = False
) -> Iterator[ParticipantSession]:
    """Open a participant's session. With `changed`, the study may differ from earlier data's."""
    if not changed:
        data_folder.require_unchanged()
    file = data_folder.journal(participant)
    with AppendLog[Entry](file, Entry, f"participant {participant}") as journal:
        session = ParticipantSession(data_folder, participant, journal)
        for last in session.progress.sessions[-1:]:
            if (last.participant, last.simulated) != (participant, data_folder.simulated):
                raise PasserbyError(f"{file}: it is someone else's. Was its folder renamed?")
            if last.order != session.order:
                raise PasserbyError(
                    f"{file}: participant {participant} began with {', '.join(last.order)}, and "
                    f"the study now gives them {', '.join(session.order)}. "
                    "Undo that, or use a new number."
                )
            if last.design != data_folder.study.fingerprint and not changed:
                raise PasserbyError(
                    f"{file}: participant {participant} began with design {last.design}, and the "
                    "study has changed since. Undo the change, or add --changed."
                )
        try:
            yield session
        finally:
            if session.run:
                session.run.writer.close()
