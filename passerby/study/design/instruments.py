"""The scoring keys of published questionnaires. Their wording is not ours to ship."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Score(NamedTuple):
    """A weighted sum of answers. Reversing an item, or taking a mean, is one too."""

    weights: Mapping[str, float]
    offset: float = 0.0

    def of(self, answers: Mapping[str, int | None]) -> float | None:
        """The score, or None unless all of its items were answered."""
        total = self.offset
        for item, weight in self.weights.items():
            if (value := answers.get(item)) is None:
                return None
            total += weight * value
        return round(total, 4) + 0.0  # which leaves no -0.0


class Instrument(NamedTuple):
    """A published questionnaire's ids, scale and scores."""

    items: tuple[str, ...]
    least: int
    most: int
    scores: Mapping[str, Score]
    unscored: tuple[str, ...] = ()
    """The original's other items, which may be asked too."""
    topics: Mapping[str, str] = {}
    """What an item is about, where its id does not say."""


def summed(items: Iterable[str], times: float, ends: Mapping[str, int] | None = None) -> Score:
    """The sum of the items, times a factor. `ends` has least plus most for each reversed item."""
    ends = ends or {}
    weights = {item: -times if item in ends else times for item in items}
    return Score(weights, times * sum(ends.get(item, 0) for item in weights))


def _numbered(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{n}" for n in range(1, count + 1))


def _ipq() -> Instrument:
    parts = {
        "general": ("G1",),
        "spatial": _numbered("SP", 5),
        "involvement": _numbered("INV", 4),
        "realism": _numbered("REAL", 4),
    }
    ends = dict.fromkeys(("SP2", "INV3", "REAL1"), 6)
    scores = {name: summed(items, 1 / len(items), ends) for name, items in parts.items()}
    return Instrument(sum(parts.values(), ()), 0, 6, scores)


def _ssq() -> Instrument:
    counts_toward = {
        "discomfort": "NO",
        "fatigue": "O",
        "headache": "O",
        "eyestrain": "O",
        "focusing": "OD",
        "salivation": "N",
        "sweating": "N",
        "nausea": "ND",
        "concentrating": "NO",
        "fullness": "D",
        "blur": "OD",
        "dizzy_open": "D",
        "dizzy_closed": "D",
        "vertigo": "D",
        "stomach": "N",
        "burping": "N",
    }
    factors = {"nausea": 9.54, "oculomotor": 7.58, "disorientation": 13.92}
    scores = {}
    for name, factor in factors.items():
        items = (item for item, own in counts_toward.items() if name[0].upper() in own)
        scores[name] = summed(items, factor)
    total = Score({item: 3.74 * len(own) for item, own in counts_toward.items()})
    return Instrument(tuple(counts_toward), 0, 3, scores | {"total": total})


def _embodiment(location: tuple[str, str, str]) -> Instrument:
    parts = {
        "ownership": {"Q1": 1, "Q2": -1, "Q3": -1, "Q4": 1, "Q5": -1},
        "agency": {"Q6": 1, "Q7": 1, "Q8": 1, "Q9": -1},
        "location": dict(zip(location, (1, -1, 1), strict=True)),
    }
    overall = {
        item: 2 * sign / len(own) / 9 for own in parts.values() for item, sign in own.items()
    }
    scores = {name: Score(signs) for name, signs in parts.items()} | {"overall": Score(overall)}
    topics = {
        item: f"{name}: agreeing counts {'for' if sign > 0 else 'against'} it"
        for name, signs in parts.items()
        for item, sign in signs.items()
    }
    unscored = tuple(item for item in _numbered("Q", 25) if item not in overall)
    return Instrument(tuple(overall), -3, 3, scores, unscored, topics)


INSTRUMENTS = {"ipq": _ipq(), "ssq": _ssq(), "embodiment": _embodiment(("Q14", "Q15", "Q16"))}
"""The embodiment items have the numbers of Gonzalez-Franco and Peck (2018)."""
KARAS_EMBODIMENT = _embodiment(("Q10", "Q11", "Q12"))
"""As Karas (2020) numbers them, and stored studies may. The original's Q10 to Q13 are on touch."""


def blank_form(name: str) -> str:
    """TOML for a study file, with a place for each item's wording."""
    instrument = INSTRUMENTS[name]
    lines = [
        "[[questionnaire]]",
        f'name = "{name}"',
        f'instrument = "{name}"  # {instrument.least} to {instrument.most}',
        'instructions = ""',
        'labels = ["", ""]  # of the two ends, or of every choice; an item may have its own',
        "item = [",
    ]
    for item in instrument.items:
        topic = f"  # {instrument.topics[item]}" if item in instrument.topics else ""
        lines.append(f'    {{ id = "{item}", text = "" }},{topic}')
    return "\n".join([*lines, "]"])
