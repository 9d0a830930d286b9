"""What this package is told about the world, and what it hands back."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal, NamedTuple, Protocol, TypeAlias, TypedDict

import numpy as np

from npc.behaviour.rules.vocabulary import Vocabulary
from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.jit import njit
from passerby_base.spelling import fold

Side: TypeAlias = Literal["left", "right"]
PointedKind: TypeAlias = Literal["person", "goal", "exit", "prop", "spot", "nothing"]
Activity: TypeAlias = Literal["answering", "escorting", "listening", "offering", "leaving"]
ErrandKind: TypeAlias = Literal["hold ground", "give way", "stay", "sit", "stand", "queue"]
NOWHERE = 1e10
"""Where the bodies of empty rows lie, out of everyone's sight and way."""
OUTSTRETCHED, POINTING_DROP = 0.35, 0.45
"""Metres from the eyes: how far out the hand of someone who points is, and how far down at most."""


class Surroundings(Protocol):
    """What NPCs may ask about their world."""

    def can_see(self, eyes: Floats, target: Floats) -> bool:
        """Whether no wall or obstacle lies between two points."""

    def clear_between(self, starts: Floats, ends: Floats) -> Bools:
        """Whether each of (n, 3) pairs of points can see each other."""

    @property
    def places(self) -> Mapping[str, tuple[float, float]]:
        """The goals and exits that have names."""

    @property
    def exits(self) -> Collection[str]:
        """The names of the places that are exits."""

    @property
    def vocabulary(self) -> Vocabulary:
        """The names that scripts may use."""

    def landmark(self, name: str, near: Floats) -> Floats:
        """(2,): the middle of the nearest landmark of a name."""

    def can_stand(self, point: Floats) -> bool:
        """Whether there is room for someone at a point."""

    def route(self, start: Floats, goal: Floats) -> Floats | None:
        """The (n, 2) waypoints to a goal, or None if there is no way."""

    def slide(self, start: Floats, end: Floats) -> Floats:
        """The point that someone reaches who walks straight for another, sliding along walls."""

    def spots(self, rng: np.random.Generator, count: int) -> Floats:
        """(count, 2): places where people walk."""


class PersonId(NamedTuple):
    """A user or an NPC. The name tells an NPC from whoever has their row later."""

    name: str
    row: int | None = None
    """A user has none."""

    @property
    def is_user(self) -> bool:
        return self.row is None


class PerceivedUser(NamedTuple):
    """What NPCs can tell about a user during one step."""

    eyes: Floats
    forward: Floats
    """The way the head points, as a unit vector."""
    gaze: Floats | None = None
    """The way the eyes point, if they are tracked."""
    gesturing: bool = False
    paused: bool = False
    hands: Mapping[Side, tuple[float, ...]] = MappingProxyType({})
    """The position and then the quaternion of each tracked one, by side."""
    call: tuple[float, str | None] | None = None
    """A call made in this step: its decibels at a metre, and the name called."""
    hands_free: bool = False
    """Whether their gestures need no button."""
    reply: str | None = None
    """What they have chosen in this step, in answer to a question."""

    @property
    def may_be_pointing(self) -> bool:
        """Whether an arm is outstretched, in what could be a gesture that needs no button."""
        x, y, z = self.eyes.tolist()
        return self.hands_free and any(
            math.hypot(hand[0] - x, hand[1] - y) > OUTSTRETCHED and z - hand[2] < POINTING_DROP
            for hand in self.hands.values()
        )


class Pointed(NamedTuple):
    """What a user has pointed at."""

    kind: PointedKind
    name: str | None
    """A person's, goal's or exit's name, or the kind of prop."""
    position: tuple[float, float, float]
    """The point to look at."""
    spot: tuple[float, float] | None
    """Where someone who is sent there stands. Nothing has none."""


class SeenGesture(NamedTuple):
    """A user's gesture, as NPCs are told of it."""

    name: str | None
    """None if it was not recognised."""
    hands: str = "right"
    """What made it: "left", "right", "both" or "head"."""
    hands_free: bool = False
    pointed: Pointed | None = None

    @property
    def is_incidental(self) -> bool:
        """Whether it is of the kind that people make without meaning to, as they listen."""
        return self.hands_free and self.hands == "head"

    @property
    def is_pose(self) -> bool:
        """Whether it is a hand held still with no button, as one is before it begins to draw."""
        return self.hands_free and self.name in ("handshake", "high_five", "point", "thumbs_up")

    @property
    def sends_away(self) -> bool:
        return fold(self.name or "") == fold("go_away")


class Origin(TypedDict):
    """The rule that a response comes from, as events name it."""

    file: str
    rule: int


class Greeter(NamedTuple):
    """How far an NPC's handshake or high five had got, in its latest tick."""

    user: str
    greeting: str
    time: float
    is_near: bool
    """Whether the NPC is near enough to have a hand out."""
    is_answered: bool
    """Whether the user has."""
    is_closing: bool
    """Whether the palms are about to meet."""
    has_met: bool
    origin: Origin


class Focus(NamedTuple):
    """Whom a user's gaze is on, and how far that has got."""

    row: int | None
    ruled_out: str | None
    """Why that NPC is not stopping."""
    dwell: float
    """How much of it is done, from 0 to 1."""
    engaged: bool


class NpcStatus(NamedTuple):
    """What an NPC is doing and feeling."""

    clip: str
    mood: str
    expression: str
    posture: Literal["stand", "sit"]
    activity: Activity | None
    has: tuple[str, ...]


@dataclass
class NpcBodies:
    """Where everyone is: a row per NPC."""

    positions: Floats
    velocities: Floats
    headings: Floats
    eye_heights: Floats

    def move(self, rows: Ints, positions: Floats, velocities: Floats) -> None:
        _move(self.positions, self.velocities, rows, positions, velocities)

    def eyes(self, row: int) -> Floats:
        eyes = self.positions[row].copy()
        eyes[2] += self.eye_heights[row]
        return eyes


@dataclass(frozen=True)
class Intent:
    """How an NPC wants to move, in place of simply walking its own route."""

    goal: tuple[float, float] | None = None
    pace: float = 1.0
    pinned: bool = False


ON_ERRAND = Intent()
"""The intent of someone whom the world walks to a seat or along a queue. Compare it with `is`."""


@dataclass(eq=False)
class Errand:
    """What an NPC asks the world to do with it. The world writes the outcome in."""

    row: int
    kind: ErrandKind
    near: Floats | None = None
    """Where a seat is wanted."""
    name: str | None = None
    """Which queue."""
    state: Literal["open", "done", "failed", "put off", "withdrawn"] = "open"
    """Only the NPC withdraws one. One that is put off is to be asked for again."""
    reason: str = ""
    """Why it has failed."""
    after: "Errand | None" = None
    """The one for which it is put off."""


@njit(cache=True)
def _move(
    positions: Floats, velocities: Floats, rows: Ints, new_positions: Floats, new_velocities: Floats
) -> None:
    for k, row in enumerate(rows):
        for axis in range(2):
            positions[row, axis] = new_positions[k, axis]
            velocities[row, axis] = new_velocities[k, axis]
