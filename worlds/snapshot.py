"""The state of a simulation at one moment: enough to draw it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from crowd import NavMesh
from npc.body.clips import ClipLibrary
from npc.body.pose import Postures
from npc.interface import Activity
from npc.labels import label_of
from npc.world_event import WorldEvent
from passerby_base.arrays import Floats, Ints
from worlds.inputs import InputFrame
from worlds.model.ground import Ground
from worlds.model.loose_props import LooseProp
from worlds.model.props import Obstacle, Prop


@dataclass(frozen=True)
class OpenQuestion:
    """A question that waits for a user's answer."""

    npc: int
    """The id of whoever asks."""
    text: str
    replies: tuple[str, ...]
    """What the user may choose from: six at most, of up to 80 characters, and perhaps none."""


@dataclass(frozen=True)
class UserState:
    """One user's input, and how the NPC whom they look at takes it."""

    frame: InputFrame
    target: int | None
    """The id of the NPC whom the user holds, or else of the one that their gaze falls on."""
    ruled_out: str | None
    """Why that NPC is not stopping: "facing away", "too far", "hidden", "with someone else" or
    "ignoring you"."""
    dwell: float
    """From 0 to 1."""
    engaged: bool
    trails: tuple[Floats, ...]
    """The strokes of a gesture under way, (n, 3) each."""
    question: OpenQuestion | None = None
    has: tuple[str, ...] = ()
    """The things that they have with them."""


@dataclass(frozen=True)
class NpcState:
    """One NPC in more detail than a snapshot has, as `Simulation.npc` returns it."""

    name: str
    personality: str
    position: Floats
    heading: float
    clip: str
    """The upper-body clip while one plays, else "idle", "walk" or "run"."""
    mood: str
    expression: str
    posture: Literal["stand", "sit"]
    """Someone in a wheelchair sits."""
    activity: Activity | None
    """While a response runs. To escort is to lead or follow, to listen is to await a gesture, and
    to offer is to hold out a hand and wait for the user's."""
    has: tuple[str, ...]
    """The things that they have with them."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Snapshot:
    """An immutable copy of the state. Arrays have a row per NPC.

    Each field needs a row in `snapshot_fields`, which says how it is stored, sent and interpolated.
    """

    time: float
    ids: Ints
    """Ascending, and never reused."""
    names: tuple[str, ...]
    """Each is unique. See `label` for what users read."""
    named: frozenset[str]
    """The names that the world's file gives. Everyone else is a stranger."""
    positions: Floats
    """(n, 3): under the eyes, at the height of the ground between the feet."""
    headings: Floats
    eye_heights: Floats
    """Metres above the positions. They are lower on a seat or at a rail."""
    looks: NDArray[np.void]
    postures: Postures
    clips: ClipLibrary
    """What the postures' clips are numbered by."""
    captions: Mapping[int, str]
    """What is being said, by the speaker's id."""
    users: Mapping[str, UserState]
    obstacles: tuple[Obstacle, ...]
    props: tuple[Prop, ...]
    ground: Ground
    """With the obstacles where they now are."""
    world_events: tuple[WorldEvent, ...] = ()
    """The world events that are under way."""
    loose: tuple[LooseProp, ...] = ()
    """The props that can be pushed, where they now are."""

    @property
    def mesh(self) -> NavMesh:
        """What can be walked on now."""
        return self.ground.mesh

    def row(self, npc_id: int) -> int:
        """The row of the NPC who has that id. Raises KeyError."""
        row = int(np.searchsorted(self.ids, npc_id))
        if row == len(self.ids) or self.ids[row] != npc_id:
            raise KeyError(npc_id)
        return row

    def label(self, name: str) -> str:
        """What a user reads of an NPC's name: "Rafa" for the stranger rafa17."""
        return label_of(name, is_named=name in self.named)

    def eyes(self, row: int) -> Floats:
        return self.positions[row] + (0.0, 0.0, self.eye_heights[row])
