"""What a rehearsal can expect: a line of the narration, or a state of the world."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import shapely

from npc.behaviour.rules.values import Value, as_words, key_in
from npc.events import Said
from passerby.authoring.narrated_run import NarratedRun
from passerby.authoring.narrator import Line
from passerby.authoring.npc_observer import NEAR, coordinates
from passerby.authoring.rehearsal.names import VISITOR, Place, Who
from passerby.authoring.simulation_view import SimulationView
from passerby_base.arrays import Floats
from passerby_base.spelling import find_name, fold

MOST_DESCRIBED = 3
"""Of those who share a tag."""


class Reading(NamedTuple):
    """Whether a state holds, and how things are."""

    holds: bool
    words: str


class State(Protocol):
    def read(self, run: NarratedRun) -> Reading: ...


@dataclass(frozen=True)
class Says:
    """A line that someone speaks has these words in it."""

    who: Who
    text: str

    def matches(self, line: Line, view: SimulationView) -> bool:
        if not isinstance(line.event, Said) or not self.who.includes(line.npc, view):
            return False
        return bool(re.search(_bounded(fold(self.text)), fold(line.event.text)))


@dataclass(frozen=True)
class Told:
    """A line of the narration has these words in it."""

    who: Who | None
    """Whom it is about, if that is known."""
    pattern: re.Pattern[str]
    groups: tuple[Who, ...] = ()
    """Who must be named by each of the pattern's groups."""

    def matches(self, line: Line, view: SimulationView) -> bool:
        found = self.pattern.search(fold(line.words))
        if not found:
            return False
        named = zip(self.groups, found.groups(), strict=True)
        return all(_is_meant(who, word, line, view) for who, word in named)


@dataclass(frozen=True)
class Compares:
    """A variable or a door has a value."""

    name: str
    operator: str
    value: Value

    def read(self, run: NarratedRun) -> Reading:
        variables = run.view.simulation.variables
        key = key_in(variables, self.name)
        now = variables.get(key, type(self.value)())  # as in a rule: false, 0 or no text
        words = f"{self.name} is {as_words(now) if key in variables else 'not set'}"
        if isinstance(now, str) or isinstance(self.value, str):
            is_same = fold(as_words(now)) == fold(as_words(self.value))
            return Reading(self.operator == "=" and is_same, words)
        gap = round(now - self.value, 9)
        holds = {"=": gap == 0, ">=": gap >= 0, "<=": gap <= 0, ">": gap > 0, "<": gap < 0}
        return Reading(holds[self.operator], words)


@dataclass(frozen=True)
class Has:
    who: Who
    thing: str

    def read(self, run: NarratedRun) -> Reading:
        view = run.view
        if self.who.kind == "user":
            held = {VISITOR: view.user.has} if view.user else {}
        else:
            held = {name: view.npc(name).has for name in self.who.present(view)}
        readings = [
            Reading(bool(find_name(self.thing, has)), f"{name} has {', '.join(has) or 'nothing'}")
            for name, has in held.items()
        ]
        return _any_of(readings, self.who)


@dataclass(frozen=True)
class Inside:
    who: Who
    zone: Place

    def read(self, run: NarratedRun) -> Reading:
        readings = [
            Reading(
                bool(shapely.intersects_xy(self.zone.shape, *at)), f"{name} is at {coordinates(at)}"
            )
            for name, at in _positions(self.who, run).items()
        ]
        return _any_of(readings, self.who)


@dataclass(frozen=True)
class Near:
    who: Who
    target: Who | Place

    def read(self, run: NarratedRun) -> Reading:
        if isinstance(self.target, Place):
            shapes = {self.target.name: self.target.shape}
        else:
            shapes = {name: shapely.Point(at) for name, at in _positions(self.target, run).items()}
            if not shapes:
                return _any_of([], self.target)
        others, outlines = list(shapes), np.array(list(shapes.values()))
        gaps = []
        for name, at in _positions(self.who, run).items():
            metres = shapely.distance(shapely.Point(at), outlines)
            gaps += [(gap, name, other) for gap, other in zip(metres, others, strict=True)]
        nearest = sorted(gap for gap in gaps if gap[1] != gap[2])[:1]
        readings = [Reading(gap <= NEAR, f"{a} is {gap:.1f} m from {b}") for gap, a, b in nearest]
        return _any_of(readings, self.who)


class Expectation(NamedTuple):
    """A step that waits for something, or watches that it does not happen."""

    text: str
    claim: Says | Told | State
    is_negated: bool
    within: float
    """Seconds."""


def _bounded(words: str) -> str:
    """A pattern for some words, in which "8 coins" is no part of "18 coins"."""
    start = r"(?<!\d)" if words[:1].isdigit() else ""
    end = r"(?!\d)" if words[-1:].isdigit() else ""
    return start + re.escape(words) + end


def _is_meant(who: Who, word: str, line: Line, view: SimulationView) -> bool:
    name = line.npc if line.npc and fold(line.npc) == word else find_name(word, view.rows)
    return word == fold(who.name) or who.includes(name, view)


def _positions(who: Who, run: NarratedRun) -> dict[str, Floats]:
    if who.kind == "user":
        return {VISITOR: run.visitor.position} if run.visitor.is_here else {}
    return {name: run.view.feet(name)[:2] for name in who.present(run.view)}


def _any_of(readings: list[Reading], who: Who) -> Reading:
    if not readings:
        return Reading(False, absence(who))
    described = "; ".join(reading.words for reading in readings[:MOST_DESCRIBED])
    return next((reading for reading in readings if reading.holds), Reading(False, described))


def absence(who: Who) -> str:
    return f'nobody here fits "{who.name}"' if who.kind == "words" else f"{who.name} is not here"
