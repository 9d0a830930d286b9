"""Steps a simulation to keep up with a display, whatever its rate."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from npc.arrays import Floats
from passerby.app.options import USER
from passerby.avatar import notes
from passerby.panels.notices import Notice
from passerby.recording import Recorder
from passerby.render.bodies import Body
from passerby.render.feedback import Feedback, Tag
from worlds import TICK, Event, InputFrame, Simulation, Snapshot
from worlds.commands import Command
from worlds.snapshot import between

LONGEST_FRAME = 0.5
"""Seconds. After a longer stall the world falls behind the clock, rather than stall again."""


class Live(ABC):
    """A world under way, as a display has it. It may run here, or on a server."""

    latest: Snapshot

    def __init__(self) -> None:
        self.user, self.feedback = USER, Feedback()
        self.notice: Notice | None = None
        self.bodies: Sequence[Body] = ()
        self.tags: Sequence[Tag] = ()
        """Both are the other users'."""
        # Starting halfway keeps a 90 Hz display's jitter from giving ticks of none and two.
        self._owed = TICK / 2
        """Seconds on the clock that the simulation has yet to step through."""

    def ticks_due(self, elapsed: float) -> int:
        ticks, self._owed = divmod(self._owed + min(elapsed, LONGEST_FRAME), TICK)
        return int(ticks)

    def routes(self, names: Sequence[str]) -> list[Floats]:
        """If they are known here."""
        return []

    @abstractmethod
    def now(self) -> Snapshot:
        """What to draw."""

    @abstractmethod
    def order(self, command: Command) -> None:
        """For the next tick."""

    @abstractmethod
    def wear(self, worn: notes.Worn) -> None:
        """Say what the user's body is, as often as you like."""


class Playback(Live):
    def __init__(self, simulation: Simulation) -> None:
        super().__init__()
        self.simulation = simulation
        self._earlier = self.latest = self.simulation.snapshot()
        self._commands: list[Command] = []
        self._worn: notes.Worn | None = None

    @property
    def personality_files(self) -> Mapping[str, bytes]:
        return self.simulation.personality_files

    def step(self, frames: Sequence[InputFrame]) -> list[Event]:
        if not frames:
            return []
        events = [event for frame in frames[:-1] for event in self._tick(frame)]
        self._earlier = self.simulation.snapshot() if len(frames) > 1 else self.latest
        events += self._tick(frames[-1])
        self.latest = self.simulation.snapshot()
        self.feedback = self.feedback.after(self.latest, events, USER)
        return events

    def order(self, command: Command) -> None:
        self._commands.append(command)

    def wear(self, worn: notes.Worn) -> None:
        if isinstance(self.simulation, Recorder) and worn != self._worn:
            self._worn = worn
            self.simulation.note(notes.KIND, USER, **worn.detail())

    def routes(self, names: Sequence[str]) -> list[Floats]:
        return [self.simulation.route(name) for name in names]

    def announce(self, title: str, note: str) -> None:
        self.feedback = Feedback(title=title, note=note, read_at=self.latest.time)

    def _tick(self, frame: InputFrame) -> list[Event]:
        commands, self._commands = self._commands, []
        return self.simulation.step({USER: frame}, commands)

    def now(self) -> Snapshot:
        return between(self._earlier, self.latest, self._owed / TICK)
