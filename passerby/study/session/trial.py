"""A condition as it runs: a recorded simulation that follows a schedule and the operator."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from npc.perception.settings import Social
from passerby.recording.recorded_simulation import RecordedSimulation
from passerby.runner.options import USER
from passerby.study.design.study import FRIENDLINESS_POLES, SOCIAL_LEVELS, Condition
from passerby.study.design.study_file import ScheduleTable
from passerby.study.session.task import ReachAndStep
from worlds import TICK, Event, InputFrame, Simulation, Snapshot, World
from worlds.commands import ClearCrowd, Command, SetCrowd, SetMix, SetSocial
from worlds.loading.personalities import SHIPPED_PREFIX
from worlds.simulation.hidden_spawns import max_crowd_size

KEYS = {
    "F2": "heed less",
    "F3": "heed more",
    "F5": "fewer people",
    "F6": "more people",
    "F7": "less friendly",
    "F8": "more friendly",
    "F9": "end the trial",
    "F12": "clear the crowd",
}
"""Function keys, since on a desktop the participant has the rest."""
FRIENDLINESS_STEP = 0.5
RAMP_EVERY = 45
"""Ticks between the steps by which a crowd grows."""


class _TaskSimulation(Simulation):
    """A simulation whose snapshots show a task's target, so that it is drawn and recorded."""

    def __init__(self, world: World, seed: int, task: ReachAndStep) -> None:
        super().__init__(world, seed)
        self._task = task

    def snapshot(self) -> Snapshot:
        now = super().snapshot()
        target = self._task.target
        return replace(now, world_events=(*now.world_events, target)) if target else now


class TrialRun:
    """One trial. Step it while it has `ticks_left`, and then close its `writer`."""

    def __init__(
        self, condition: Condition, seed: int, file: Path, labels: dict[str, str], simulated: bool
    ) -> None:
        self.condition = condition
        self.seed = seed
        world = condition.world
        written = condition.written
        self.task = ReachAndStep(world, seed, written.latency / 1000) if written.task else None
        simulation = _TaskSimulation(world, seed, self.task) if self.task else None
        self.recorded = RecordedSimulation(world, seed, simulation)
        self.writer = self.recorded.start(
            file, labels=labels, simulated=simulated, live=not simulated
        )
        self.ended_early = False
        self._ticks = 0
        self._last_tick = round(condition.seconds / TICK)
        self._schedule = deque(written.schedule)
        self._ramp: tuple[int, ScheduleTable] | None = None
        self._waiting: list[Command] = []
        self._count = world.count
        self._friendliness = 0.0
        self._social = world.attention.social

    @property
    def time(self) -> float:
        return self.recorded.simulation.time

    @property
    def ticks_left(self) -> int:
        return 0 if self.ended_early else max(self._last_tick - self._ticks, 0)

    @property
    def has_commands(self) -> bool:
        return bool(self._waiting)

    def step(
        self, frames: Mapping[str, InputFrame], commands: Sequence[Command] = ()
    ) -> list[Event]:
        self._follow_schedule()
        waiting, self._waiting = self._waiting, []
        events = self.recorded.step(frames, [*waiting, *commands])
        self._ticks += 1
        if self.task and USER in frames and (done := self.task.step(frames[USER], self.time)):
            self.recorded.note(done.kind, USER, seconds=done.seconds, at=done.at)
        return events

    def snapshot(self) -> Snapshot:
        return self.recorded.snapshot()

    def operate(self, key: str, crowd_step: int) -> str:
        """Do what an operator's key asks, and return a line that tells them so."""
        action = KEYS[key]
        direction = 1 if "more" in action else -1
        if action == "end the trial":
            self.ended_early = True
        elif action == "clear the crowd":
            # Whoever needed the people gone must not have the schedule bring them back.
            self._schedule.clear()
            self._ramp = None
            self._count = 0
            self._waiting.append(ClearCrowd())
        elif action.endswith("people"):
            self._ramp = None
            self._set_count(self._crowd_size() + direction * crowd_step)
        elif action.endswith("friendly"):
            self._set_friendliness(self._friendliness + direction * FRIENDLINESS_STEP)
        else:
            level = SOCIAL_LEVELS.index(self._social) + direction
            self._set_social(SOCIAL_LEVELS[min(max(level, 0), len(SOCIAL_LEVELS) - 1)])
        count = self._crowd_size()
        state = {"count": count, "friendliness": self._friendliness, "social": self._social}
        self.recorded.note("operator", None, key=key, action=action, **state)
        return f"{self.time:.1f} s, {action}: " + ", ".join(f"{k} {v}" for k, v in state.items())

    def _crowd_size(self) -> int:
        """The size of the crowd, which entrances and exits change too."""
        if any(isinstance(command, SetCrowd | ClearCrowd) for command in self._waiting):
            return self._count
        return len(set(self.snapshot().names) - {npc.name for npc in self.condition.world.npcs})

    def _follow_schedule(self) -> None:
        while self._schedule and self._schedule[0].time < self.time + TICK / 2:
            change = self._schedule.popleft()
            if change.friendliness is not None:
                self._set_friendliness(change.friendliness)
            if change.social is not None:
                self._set_social(change.social)
            if change.count is not None:
                self._ramp = self._crowd_size(), change
        if self._ramp:
            start, change = self._ramp
            now = self.time + 1.5 * TICK
            share = min((now - change.time) / change.over, 1.0) if change.over else 1.0
            count = round(start + share * ((change.count or 0) - start))
            if share == 1.0:
                self._ramp = None
                self._set_count(count)
            elif self._ticks % RAMP_EVERY == 0 and count != self._count:
                self._set_count(count)

    def _set_count(self, count: int) -> None:
        self._count = min(max(count, 0), max_crowd_size(self.condition.world))
        self._waiting.append(SetCrowd(self._count))

    def _set_social(self, level: Social) -> None:
        self._social = level
        self._waiting.append(SetSocial(level))

    def _set_friendliness(self, friendliness: float) -> None:
        self._friendliness = float(np.clip(friendliness, -1, 1))
        share = abs(self._friendliness)
        mix = self.condition.world.personalities
        total = sum(weight for _, weight in mix)
        weights = defaultdict[str, float](float)
        for personality, weight in mix:
            weights[personality.source] += (1 - share) * weight / total
        weights[f"{SHIPPED_PREFIX}/{FRIENDLINESS_POLES[friendliness > 0]}.toml"] += share
        self._waiting.append(SetMix(dict(weights)))
