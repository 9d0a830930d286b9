"""How well a set of gestures can be told apart, by cross-validation."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np
from sklearn.metrics import confusion_matrix, roc_curve
from sklearn.model_selection import StratifiedKFold

from gestures.reader import Reader
from gestures.recognizer import THRESHOLD
from gestures.templates import Take, Template
from passerby.teaching.gesture_draft import CLOSE
from passerby_base.arrays import Floats, Ints
from passerby_base.errors import PasserbyError
from worlds.model.gesture_set import GestureSet

FOLDS = 5
FEWEST = 10
"""The fewest takes that a suggested threshold may rest on."""
LEAST_PASSED = 0.8
"""The share of them that it must pass."""
NEARLY_AS_GOOD = 0.01
REJECTED = "(rejected)"


class Example(NamedTuple):
    """One take, with the template that it is from."""

    template: Template
    take: Take


class Trial(NamedTuple):
    """One take, against a recognizer that has not seen it."""

    name: str
    answer: str
    own: float
    """Its score as its own gesture."""
    rival: str | None
    """The most similar other gesture."""
    rival_score: float


@dataclass(frozen=True)
class Evaluation:
    """The trials of a cross-validation, and the figures that follow from them."""

    trials: Sequence[Trial]
    untested: Sequence[Trial]
    """Gestures with one take, which leaves none to compare it with. They can still clash."""
    threshold: float
    folds: int

    @property
    def accuracy(self) -> float:
        return sum(trial.answer == trial.name for trial in self.trials) / len(self.trials)

    @property
    def rejected(self) -> int:
        return sum(trial.answer == REJECTED for trial in self.trials)

    @property
    def misread(self) -> int:
        return sum(trial.answer not in (trial.name, REJECTED) for trial in self.trials)

    def confusion(self) -> tuple[list[str], list[str], Ints]:
        """The names of the rows and of the columns, and the counts."""
        names = [trial.name for trial in self.trials]
        answers = [trial.answer for trial in self.trials]
        rows = sorted(set(names), key=str.casefold)
        columns = [*rows, *sorted(set(answers) - {*rows, REJECTED}), REJECTED]
        return rows, columns, confusion_matrix(names, answers, labels=columns)[: len(rows)]

    def clashes(self) -> list[tuple[tuple[str, ...], int]]:
        """Pairs, worst first, with how many takes of either might be accepted as the other."""
        close = [trial for trial in self.trials if trial.rival_score >= trial.own - CLOSE]
        close = [trial for trial in close if trial.rival_score >= self.threshold]
        close += [trial for trial in self.untested if trial.rival_score >= self.threshold + CLOSE]
        pairs = (tuple(sorted((trial.name, trial.rival))) for trial in close if trial.rival)
        return Counter(pairs).most_common()

    def rates(self, threshold: float) -> tuple[float, float]:
        """The share of takes that would pass, and of those that would if theirs were unknown."""
        own, rival = self._scores()
        return float(np.mean(own >= threshold)), float(np.mean(rival >= threshold))

    def suggested_threshold(self) -> float | None:
        """The threshold that best tells known gestures from unknown, by Youden's J.

        Of those that are nearly as good, it is the nearest to the default.
        """
        own, rival = self._scores()
        if len(own) < FEWEST:
            return None
        is_own = np.repeat([1, 0], len(own))
        false, true, cuts = roc_curve(is_own, np.append(own, rival), drop_intermediate=False)
        steps = np.arange(30, 96) / 100
        merit = (true - false)[np.searchsorted(-cuts, -steps, "right") - 1]
        merit[steps > max(np.quantile(own, 1 - LEAST_PASSED), steps[0])] = -1.0
        good = steps[merit >= merit.max() - NEARLY_AS_GOOD]
        return float(good[np.abs(good - THRESHOLD).argmin()])

    def _scores(self) -> tuple[Floats, Floats]:
        own, rival = np.array([(trial.own, trial.rival_score) for trial in self.trials]).T
        return own, rival


def evaluate(known: GestureSet) -> Evaluation:
    """Cross-validates the user's takes, with the shipped as rivals, or else the shipped strokes."""
    # The takes of a shipped pose are spread out to cover it, so none predicts another.
    strokes = [template for template in known.shipped if template.kind == "stroke"]
    tested, rivals = (known.own.values(), known.shipped) if known.own else (strokes, ())
    examples = [Example(template, take) for template in tested for take in template.takes]
    names = [example.template.name for example in examples]
    counts = Counter(names) + Counter(rival.name for rival in rivals)
    untested = {name for name in names if counts[name] < 2}
    if untested == set(names):
        raise PasserbyError("no gesture has two takes to compare. Record or import more of each.")
    folds = _folds(names)
    trials = []
    for held_out in folds:
        kept = (examples[row] for row in np.setdiff1d(range(len(examples)), held_out))
        singles = (msgspec.structs.replace(like, takes=(take,)) for like, take in kept)
        reader = Reader.of([*rivals, *singles], known.threshold)
        testable = [row for row in held_out if names[row] not in untested]
        trials += [_trial(reader, examples[row]) for row in testable]
    whole = known.reader()
    lone = [_trial(whole, example) for example in examples if example.template.name in untested]
    return Evaluation(trials, lone, known.threshold, len(folds))


def _folds(names: list[str]) -> list[Ints]:
    count = min(FOLDS, max(Counter(names).values()))
    if count < 2:  # single takes, each of a shipped gesture or else untested
        return [np.array([row]) for row in range(len(names))]
    with warnings.catch_warnings(action="ignore"):  # some gestures have fewer takes than folds
        splits = StratifiedKFold(count, shuffle=True, random_state=0).split(names, names)
        return [held_out for _, held_out in splits]


def _trial(reader: Reader, example: Example) -> Trial:
    name = example.template.name
    scores = reader.scores(example.take, example.template.kind)
    own = scores.pop(name, 0.0)
    answer = reader.recognize(example.take, example.template.kind).name
    return Trial(name, answer or REJECTED, own, *next(iter(scores.items()), (None, 0.0)))
