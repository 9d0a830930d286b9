"""How well a set of gestures can be told apart, by cross-validation."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.metrics import accuracy_score, confusion_matrix, roc_curve
from sklearn.model_selection import StratifiedKFold

from gestures import Gesture, Recognizer
from gestures.recognizer import THRESHOLD, teach
from gestures.templates import Template
from npc.arrays import Floats, Ints
from passerby.errors import PasserbyError
from passerby.teaching.lesson import CLOSE
from worlds.repertoire import Repertoire

FOLDS = 5
FEWEST, LEAST_PASSED = 10, 0.8
"""The takes that a suggested threshold rests on, and the share of them that it must pass."""
NEARLY_AS_GOOD = 0.01
REJECTED = "(rejected)"


class Example(NamedTuple):
    template: Template
    gesture: Gesture


class Trial(NamedTuple):
    """One take, against a recognizer that has not seen it."""

    name: str
    answer: str
    own: float
    rival: str | None
    """The likest other gesture."""
    rival_score: float


@dataclass(frozen=True)
class Evaluation:
    trials: Sequence[Trial]
    untested: Sequence[Trial]
    """Gestures with one take, which leaves none to compare it with. They can still clash."""
    threshold: float
    folds: int

    @property
    def accuracy(self) -> float:
        return accuracy_score([t.name for t in self.trials], [t.answer for t in self.trials])

    def confusion(self) -> tuple[list[str], list[str], Ints]:
        """The names of the rows and of the columns, and the counts."""
        names, answers = [t.name for t in self.trials], [t.answer for t in self.trials]
        rows = sorted(set(names), key=str.casefold)
        columns = [*rows, *sorted(set(answers) - {*rows, REJECTED}), REJECTED]
        return rows, columns, confusion_matrix(names, answers, labels=columns)[: len(rows)]

    def clashes(self) -> list[tuple[tuple[str, ...], int]]:
        """Pairs, worst first, with how many takes of either might be accepted as the other."""
        close = [t for t in self.trials if t.rival_score >= max(self.threshold, t.own - CLOSE)]
        close += [t for t in self.untested if t.rival_score >= self.threshold + CLOSE]
        return Counter(tuple(sorted((t.name, t.rival))) for t in close if t.rival).most_common()

    def rates(self, threshold: float) -> tuple[float, float]:
        """The share of takes that would pass, and of those that would if theirs were unknown."""
        own, rival = self._scores()
        return float(np.mean(own >= threshold)), float(np.mean(rival >= threshold))

    def suggested_threshold(self) -> float | None:
        """It best tells known gestures from unknown (Youden's J). Of equals, the most usual."""
        own, rival = self._scores()
        if len(own) < FEWEST:
            return None
        false, true, cuts = roc_curve(
            np.repeat([1, 0], len(own)), np.append(own, rival), drop_intermediate=False
        )
        steps = np.arange(30, 96) / 100
        merit = (true - false)[np.searchsorted(-cuts, -steps, "right") - 1]
        merit[steps > max(np.quantile(own, 1 - LEAST_PASSED), steps[0])] = -1.0
        good = steps[merit >= merit.max() - NEARLY_AS_GOOD]
        return float(good[np.abs(good - THRESHOLD).argmin()])

    def _scores(self) -> tuple[Floats, Floats]:
        own, rival = np.array([(t.own, t.rival_score) for t in self.trials]).T
        return own, rival


def evaluate(known: Repertoire) -> Evaluation:
    """The user's own takes, with the shipped ones as rivals. With none, the shipped ones."""
    tested, rivals = (known.own.values(), known.shipped) if known.own else (known.shipped, ())
    examples = [Example(it, take.gesture()) for it in tested for take in it.takes]
    names = [example.template.name for example in examples]
    counts = Counter(names) + Counter(it.name for it in rivals)
    untested = {name for name in names if counts[name] < 2}
    if untested == set(names):
        raise PasserbyError("no gesture has two takes to compare. Record or import more of each.")
    folds, trials = _folds(names), []
    for held_out in folds:
        recognizer = teach(Recognizer(threshold=known.threshold), rivals)
        for row in np.setdiff1d(range(len(examples)), held_out):
            like, gesture = examples[row]
            recognizer.add(like.name, gesture, mirror=like.mirror, directed=like.directed)
        trials += [
            _try(recognizer, examples[row]) for row in held_out if names[row] not in untested
        ]
    whole = known.recognizer()
    lone = [_try(whole, example) for example in examples if example.template.name in untested]
    return Evaluation(trials, lone, known.threshold, len(folds))


def _folds(names: list[str]) -> list[Ints]:
    count = min(FOLDS, max(Counter(names).values()))
    if count < 2:  # single takes, each of a shipped gesture or else untested
        return [np.array([row]) for row in range(len(names))]
    with warnings.catch_warnings(action="ignore"):  # some gestures have fewer takes than folds
        splits = StratifiedKFold(count, shuffle=True, random_state=0).split(names, names)
        return [held_out for _, held_out in splits]


def _try(recognizer: Recognizer, example: Example) -> Trial:
    name, scores = example.template.name, recognizer.scores(example.gesture)
    own, answer = scores.pop(name, 0.0), recognizer.recognize(example.gesture).name
    return Trial(name, answer or REJECTED, own, *next(iter(scores.items()), (None, 0.0)))
