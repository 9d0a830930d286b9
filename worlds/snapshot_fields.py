"""The table of a snapshot's fields, which drives recording, the network and interpolation.

To add a field, declare it in `Snapshot` or `Postures`, compute it in the simulation, and give it a
row here. Older recordings then show its default. A field that is sent changes the size of an NPC's
row on the wire, and so the protocol's version.
"""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from npc.animation.face import EXPRESSIONS
from npc.body.legs import STANDING
from npc.body.looks import Looks, manners_of
from npc.body.pose import NO_CLIP, Postures
from npc.body.reach import REACH_CHANNELS
from npc.world_event import Kind, Marker, WorldEvent
from worlds.simulation.simulation import TICK
from worlds.snapshot import Snapshot

NpcArrays: TypeAlias = dict[str, NDArray[Any]]
"""Per-NPC fields by their names, each with a row for each NPC."""
ALL, NONE = slice(None), slice(0)


class Interpolation(Enum):
    """How a value gets from one snapshot to the next."""

    STEP = auto()
    """It takes the later value."""
    GRADUAL = auto()
    """It changes too slowly to need mixing, except over a client's long waits for a far NPC."""
    LINEAR = auto()
    ANGLE = auto()
    """Linearly, the shorter way round."""
    CLIP = auto()
    """Linearly, for as long as the same clip plays on."""
    PROPS = auto()
    """Each prop's position and rotation."""


class Stored(NamedTuple):
    """How a recording keeps a field: as whole numbers, each a difference from the one before."""

    unit: ArrayLike
    """What 1 stands for, in all of an NPC's numbers or in each."""
    steady: bool = False
    """Whether it changes at a steady rate, so that the difference is from going on as before."""
    column: str | None = None
    """Its name in files, if that is not the field's."""


class Sent(NamedTuple):
    """How a server sends a field, in each NPC's row of bytes."""

    dtype: str
    unit: float = 1.0
    far: slice = ALL
    """Which of an NPC's numbers every row has."""
    near: slice = NONE
    """Which more the nearest NPCs' rows have. For the others, these keep their defaults."""


@dataclass(frozen=True, eq=False)
class NpcField:
    """An array of `Snapshot` or of `Postures`, with a row for each NPC."""

    name: str
    default: ArrayLike
    """One NPC's value, which also gives the field's shape and type."""
    interpolation: Interpolation = Interpolation.STEP
    stored: Stored | None = None
    sent: Sent | None = None
    from_looks: Callable[[Looks], NDArray[Any]] | None = None
    """Derives it, wherever it was not stored or sent."""
    from_footwork: bool = False
    """Whether each client works it out from how the NPC moves, so that it need not be sent."""
    from_support: bool = False
    """Whether `npc.animation.support.eyes_of` gives it, so that it is neither stored nor sent."""

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return np.shape(self.default)

    @cached_property
    def size(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.asarray(self.default).dtype

    def defaults(self, count: int) -> NDArray[Any]:
        return np.full((count, *self.shape), self.default)

    def shaped(self, numbers: NDArray[Any]) -> NDArray[Any]:
        """A copy of (n, size) numbers, in the field's own shape and type."""
        return numbers.astype(self.dtype, "C").reshape(len(numbers), *self.shape)


class Plain(NamedTuple):
    """How a world-level field is stored and sent whole, as plain data.

    `SnapshotRecord` and `StateUpdate` each have a field of its name, whose type checks that data.
    """

    default: Any
    encode: Callable[[Any], Any] = lambda value: value
    decode: Callable[[Any], Any] = lambda data: data


class WorldField(NamedTuple):
    """Any other field of `Snapshot`. One that is not `plain` has code of its own in each codec."""

    name: str
    interpolation: Interpolation = Interpolation.STEP
    plain: Plain | None = None


def _encode_world_events(events: tuple[WorldEvent, ...]) -> list[tuple[Any, ...]]:
    return [astuple(event) for event in events]


def _decode_world_events(rows: list[tuple[Any, ...]]) -> tuple[WorldEvent, ...]:
    """A kind that only a later version knows becomes a signal."""
    known = (*get_args(Kind), *get_args(Marker))
    return tuple(
        WorldEvent(name, kind if kind in known else "signal", *rest) for name, kind, *rest in rows
    )


STEP, GRADUAL, LINEAR, ANGLE, CLIP, PROPS = Interpolation
_LAYERS = slice(1, 2), slice(1)
"""Every row has the clip on top. Only near ones have the clip that is giving way under it."""

NPC_FIELDS = (
    # Stored and sent from the world's origin. What is sent is the spot where the feet stand, from
    # which a client works out z, and how far back or forward a seat or a rail takes the body.
    NpcField("positions", np.zeros(3), LINEAR,
             Stored(0.001, steady=True), Sent("<f4", far=slice(2))),
    NpcField("cycles", np.zeros(2), LINEAR,
             Stored((1 / 512, 1 / 256), steady=True), from_footwork=True),
    NpcField("headings", 0.0, ANGLE, Stored(0.004), Sent("<i2", math.pi / 2**15)),
    NpcField("eye_heights", 0.0, LINEAR, from_support=True),
    NpcField("manners", np.zeros(6), from_looks=manners_of),
    NpcField("walking", 0.0, GRADUAL, Stored(1 / 48), from_footwork=True),
    NpcField("running", 0.0, GRADUAL, Stored(1 / 48), from_footwork=True),
    NpcField("settled", 0.0, GRADUAL, Stored(1 / 48), Sent("u1", 1 / 255)),
    NpcField("feet", STANDING, LINEAR,
             Stored((0.002, 0.002, 0.02, 0.002, 0.03)), from_footwork=True),
    NpcField("head_turns", np.zeros(3), LINEAR,
             Stored(0.008), Sent("i1", 1 / 64, far=slice(1), near=slice(1, 3))),
    NpcField("clips", (NO_CLIP, NO_CLIP), STEP, Stored(1.0), Sent("<i2", 1.0, *_LAYERS)),
    NpcField("clip_times", np.zeros(2), CLIP, Stored(TICK), Sent("<u2", TICK, *_LAYERS)),
    NpcField("clip_weights", np.zeros(2), CLIP, Stored(1 / 48), Sent("u1", 1 / 255, *_LAYERS)),
    # Stored as a heading, a pitch and a distance from the eyes. Sent as an offset from the feet.
    NpcField("gaze_points", np.zeros(3), LINEAR,
             Stored((0.004, 0.004, 0.05), column="gaze"), Sent("<f2", far=NONE, near=ALL)),
    NpcField("faces", EXPRESSIONS["neutral"], GRADUAL,
             Stored(1 / 48), Sent("i1", 1 / 64, far=NONE, near=ALL)),
    NpcField("reaches", np.zeros(REACH_CHANNELS), LINEAR,
             Stored(0.002), Sent("i1", 1 / 127, far=NONE, near=ALL)),
    NpcField("support", np.zeros(3), LINEAR, Stored(0.001), Sent("u1", 1 / 200)),
    NpcField("held", 0, STEP, Stored(1.0), Sent("u1")),
    NpcField("held_weights", 0.0, GRADUAL, Stored(1 / 48), Sent("u1", 1 / 255)),
)  # fmt: skip
"""In the order of a row on the wire, so a new one goes last."""

WORLD_FIELDS = (
    WorldField("time", LINEAR),
    # Told once, as each NPC comes.
    WorldField("ids"),
    WorldField("names"),
    WorldField("looks"),
    # Derived from the world, and the last from the obstacles too.
    WorldField("named"),
    WorldField("clips"),
    WorldField("props"),
    WorldField("ground"),
    # Sent as changes.
    WorldField("captions"),
    WorldField("users"),
    WorldField("obstacles"),
    WorldField("loose", PROPS),
    WorldField("world_events", plain=Plain((), _encode_world_events, _decode_world_events)),
)

NPC_FIELD = {field.name: field for field in NPC_FIELDS}
STORED = {field: field.stored for field in NPC_FIELDS if field.stored}
SENT = {field: field.sent for field in NPC_FIELDS if field.sent}
PLAIN = {field.name: field.plain for field in WORLD_FIELDS if field.plain}
_OUTSIDE_POSTURES = [name for name in NPC_FIELD if name not in Postures._fields]


def npc_arrays(snapshot: Snapshot) -> NpcArrays:
    """All of a snapshot's per-NPC fields, with those of its postures."""
    own = {name: getattr(snapshot, name) for name in _OUTSIDE_POSTURES}
    return own | snapshot.postures._asdict()


def snapshot_arguments(arrays: NpcArrays) -> dict[str, Any]:
    """The keywords that give a `Snapshot` these per-NPC fields. It undoes `npc_arrays`."""
    own = {name: arrays[name] for name in _OUTSIDE_POSTURES}
    return {**own, "postures": Postures._make(arrays[name] for name in Postures._fields)}


def plain_fields_in(record: object) -> dict[str, Any]:
    """The values of the plain fields that a stored or sent record has. None means absent."""
    found = {name: getattr(record, name) for name in PLAIN}
    return {name: PLAIN[name].decode(data) for name, data in found.items() if data is not None}
