"""Runs one rehearsal in a fresh simulation, and judges its expectations."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from npc.events import Said, ScriptFailed
from passerby.authoring.line_folder import INDENT
from passerby.authoring.narrated_run import NarratedRun
from passerby.authoring.narrator import Line
from passerby.authoring.rehearsal.acting import Acting, StepFailed
from passerby.authoring.rehearsal.expectations import Expectation, Says, State, Told
from passerby.authoring.rehearsal.rule_coverage import RuleCoverage
from passerby.authoring.rehearsal.script import LONGEST_REHEARSAL, Act, Rehearsal
from passerby.authoring.scripted_user import Frames
from passerby.runner.narration import timed
from passerby.terminal import printable
from worlds import TICK, InputFrame, World

LONGEST_ENDING = 15.0
"""Seconds for which the answer to a last act is watched."""
QUIET = 1.5
"""Seconds without an answer under way that end it: the slowest people react in as long."""
MOST_QUOTED = 4
"""Lines that a failure gives, of what happened instead."""


class Outcome(NamedTuple):
    met: int
    """How many expectations were."""
    has_failed: bool
    has_script_error: bool


class Rehearser:
    """Does a rehearsal's steps in order, as far as the first that fails."""

    def __init__(
        self,
        world: World,
        seed: int,
        output: Callable[[str], None],
        coverage: RuleCoverage,
        *,
        tells_all: bool = False,
    ) -> None:
        self._run = NarratedRun(world, seed, output, is_scene=True, tells_all=tells_all)
        self._output = output
        self._coverage = coverage
        self._acting = Acting(self._run)
        self._lines = self._run.narrator.lines
        self._first = 0
        """The number of the first line that an expectation may match."""
        self._matched: set[int] = set()
        self._met = 0

    def run(self, rehearsal: Rehearsal) -> Outcome:
        has_failed = False
        previous = None
        for number, step in enumerate(rehearsal.steps, 1):
            try:
                if isinstance(step, Act):
                    self._act(step, previous, is_last=number == len(rehearsal.steps))
                else:
                    self._expect(step)
            except StepFailed as failure:
                self._run.narrator.end_passage(is_last=True)
                self._report(f"FAILED at step {number}, {step.text}", str(failure).splitlines())
                has_failed = True
                break
            previous = step
        self._run.narrator.end_passage(is_last=True)
        return Outcome(self._met, has_failed, bool(self._run.events_since(0, ScriptFailed)))

    def _act(self, act: Act, previous: Act | Expectation | None, *, is_last: bool) -> None:
        is_timed = isinstance(previous, Act) and previous.verb == "wait"
        self._play(self._acting.await_turn(act, is_timed=is_timed))
        self._report(f"> {act.text}")
        if act.verb != "wait":
            self._first = len(self._lines)
        self._play(self._acting.do(act))
        if is_last and act.verb != "wait":
            self._play(self._watch_ending())

    def _watch_ending(self) -> Frames:
        view, visitor = self._run.view, self._run.visitor
        names = [*(npc.name for npc in self._run.world.npcs), visitor.partner]
        busy_at = view.time
        for frame in visitor.wait(LONGEST_ENDING):
            yield frame
            if any(view.activity(name) == "answering" for name in names) and not view.question:
                busy_at = view.time
            elif view.time > busy_at + QUIET:
                return

    def _expect(self, expectation: Expectation) -> None:
        if self._run.view.time == 0:  # the visitor comes into the world with its first step
            self._play(self._run.visitor.wait(TICK))
        if isinstance(expectation.claim, Says | Told):
            self._expect_line(expectation, expectation.claim)
        elif expectation.is_negated:
            self._expect_absence(expectation.claim, expectation.within)
        else:
            self._expect_state(expectation.claim, expectation.within)
        self._met += 1
        self._report(f"ok: {expectation.text}")

    def _expect_line(self, expectation: Expectation, claim: Says | Told) -> None:
        view = self._run.view
        number = self._first

        def is_found() -> bool:
            nonlocal number
            while number < len(self._lines):
                if number not in self._matched and claim.matches(self._lines[number], view):
                    return True
                number += 1
            return False

        self._play(self._run.visitor.wait(expectation.within, is_found))
        if not is_found():
            if not expectation.is_negated:
                raise StepFailed(self._instead(claim, expectation.within))
            return
        line = self._lines[number]
        if expectation.is_negated:
            raise StepFailed(f"It happened at {line.time:.1f} s: {line.words}")
        if not line.is_shown:
            self._output(printable(timed(line.time, line.words)))
        # What comes in one tick has no order that an author could know.
        self._matched.add(number)
        while number > self._first and self._lines[number - 1].time == line.time:
            number -= 1
        self._first = number

    def _expect_state(self, state: State, within: float) -> None:
        self._play(self._run.visitor.wait(within, lambda: state.read(self._run).holds))
        if not (reading := state.read(self._run)).holds:
            raise StepFailed(f"After {within:g} s, {reading.words}.")

    def _expect_absence(self, state: State, within: float) -> None:
        """A state may hold at first, but must then end, and not come about again."""
        reading = state.read(self._run)
        for frame in self._run.visitor.wait(within):
            self._step(frame)
            before, reading = reading, state.read(self._run)
            if reading.holds and not before.holds:
                raise StepFailed(f"Now {reading.words}.")
        if reading.holds:
            raise StepFailed(f"After {within:g} s, {reading.words}.")

    def _instead(self, claim: Says | Told, within: float) -> str:
        """What happened in place of an expected line."""
        view = self._run.view
        missed = f"It did not happen within {within:g} s."
        earlier = [line for line in self._lines[: self._first] if claim.matches(line, view)]
        if earlier:
            missed += f" It did at {earlier[-1].time:.1f} s, before the last act or expectation."
        recent = self._lines[self._first :]
        who = claim.who
        if who and who.kind != "user":
            own = [line for line in recent if who.includes(line.npc, view)]
        else:
            own = [line for line in recent if (who.name in line.words if who else line.is_shown)]
        spoken = [line for line in own if isinstance(line.event, Said)]
        shown = [line for line in own if line.is_shown]
        quoted = (spoken if isinstance(claim, Says) else []) or shown or own
        if not quoted:
            return f"{missed} Nothing{f' was told of {who.name}' if who else ' else did'}."
        return "\n".join([f"{missed} Instead:", *_last_distinct(quoted)])

    def _play(self, frames: Frames) -> None:
        for frame in frames:
            self._step(frame)

    def _step(self, frame: InputFrame | None) -> None:
        if self._run.view.time > LONGEST_REHEARSAL:
            raise StepFailed(f"A rehearsal may last {LONGEST_REHEARSAL:,g} s. Split this one.")
        self._run.step(frame)
        self._coverage.add(self._run.view.simulation.trace())

    def _report(self, words: str, details: Sequence[str] = ()) -> None:
        """Print something of the script's own. It is no line that could be expected."""
        self._run.narrator.end_passage()
        self._output(printable(timed(self._run.view.time, words)))
        for detail in details:
            self._output(printable(f"{INDENT}  {detail}"))


def _last_distinct(lines: Sequence[Line]) -> list[str]:
    latest = sorted({line.words: line for line in lines}.values(), key=lambda line: line.time)
    return [timed(line.time, line.words) for line in latest[-MOST_QUOTED:]]
