"""What is written down about one participant, a line at a time, as it happens."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct, field


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="milliseconds")


class _Entry(Struct, tag_field="kind", kw_only=True):
    at: str = field(default_factory=_now)


class Opened(_Entry, tag="opened", kw_only=True):
    """The start of one session with the participant."""

    version: Literal[1] = 1
    participant: int
    simulated: bool
    design: str
    """The study's fingerprint."""
    order: list[str]
    display: str
    passerby: str


class Began(_Entry, tag="began", kw_only=True):
    """The start of one attempt at a trial."""

    position: int
    attempt: int
    seed: int
    recording: str
    design: str
    display: str


class Ended(_Entry, tag="ended", kw_only=True):
    """The end of a trial that was recorded whole."""

    position: int
    attempt: int
    seconds: float
    early: bool


class Answered(_Entry, tag="answered", kw_only=True):
    """An answer to one item. Of several for the same item, the last counts."""

    occasion: str
    """`before`, `after`, or a trial's position."""
    questionnaire: str
    item: str
    value: int | None
    """None is a refusal to answer."""
    generated: bool


Entry: TypeAlias = Opened | Began | Ended | Answered


class Progress:
    """What a journal amounts to."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.sessions: list[Opened] = []
        self.attempts: dict[int, Began] = {}
        """The last attempt at each trial, by its position."""
        self.ended: dict[int, Ended] = {}
        self.answers: dict[tuple[str, str], dict[str, int | None]] = {}
        """By occasion and questionnaire, and then by item."""
        for entry in entries:
            self.take(entry)

    def take(self, entry: Entry) -> None:
        if isinstance(entry, Opened):
            self.sessions.append(entry)
        elif isinstance(entry, Began):
            self.attempts[entry.position] = entry
        elif isinstance(entry, Ended):
            self.ended[entry.position] = entry
        else:
            own = self.answers.setdefault((entry.occasion, entry.questionnaire), {})
            own[entry.item] = entry.value
