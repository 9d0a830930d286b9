"""A simulation as it now is, looked up by name."""

from collections.abc import Mapping

from npc.behaviour.rules.who import Description
from passerby.authoring.staged_simulation import StagedSimulation
from passerby.runner.options import USER
from passerby_base.arrays import Floats
from worlds import Snapshot
from worlds.snapshot import NpcState, OpenQuestion, UserState


class SimulationView:
    """Shares one snapshot a tick among the visitor, the narrator and the expectations."""

    def __init__(self, simulation: StagedSimulation) -> None:
        self.simulation = simulation
        self._snapshot = simulation.snapshot()
        self._names: tuple[str, ...] = ()
        self._rows: dict[str, int] = {}
        self._descriptions: dict[str, Description] = {}

    @property
    def time(self) -> float:
        return self.simulation.time

    @property
    def snapshot(self) -> Snapshot:
        if self._snapshot.time != self.time:
            self._snapshot = self.simulation.snapshot()
        return self._snapshot

    @property
    def rows(self) -> Mapping[str, int]:
        """The row in the snapshot of everyone who is here, by name."""
        if self.snapshot.names is not self._names:
            self._names = self.snapshot.names
            self._rows = {name: row for row, name in enumerate(self._names)}
        return self._rows

    @property
    def user(self) -> UserState | None:
        """The visitor's state, if they were here in the last step."""
        return self.snapshot.users.get(USER)

    @property
    def question(self) -> OpenQuestion | None:
        """The question that waits for the visitor's answer."""
        return self.user.question if self.user else None

    @property
    def engaged(self) -> str | None:
        """Who has stopped for the visitor."""
        user = self.user
        if not user or not user.engaged or user.target is None:
            return None
        return self.name_of(user.target)

    def name_of(self, npc_id: int) -> str:
        return self.snapshot.names[self.snapshot.row(npc_id)]

    def npc(self, name: str) -> NpcState:
        return self.simulation.npc(name)

    def feet(self, name: str) -> Floats:
        return self.snapshot.positions[self.rows[name]]

    def activity(self, name: str | None) -> str | None:
        """What someone is doing in answer to a trigger. None if nothing, or if they have gone."""
        return self.npc(name).activity if name and name in self.rows else None

    def describe(self, name: str) -> Description | None:
        """Someone's words and things. Of one who has left, they are as they were last asked for."""
        if name in self.rows:
            self._descriptions[name] = self.simulation.describe(name)
        return self._descriptions.get(name)
