"""Walking alone: the worlds that a user goes through, their log, recordings and edits."""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from passerby.app.actions import GestureTaught, LoadWorld, Quit, SkipFirstMinute
from passerby.app.first_minute import FirstMinute, first_minute_changes
from passerby.app.frame_loop import FrameLoop
from passerby.app.hot_reload import HotReload
from passerby.app.menu.solo_menu import SoloMenu
from passerby.app.snapshot_source import LiveWorld, LocalWorld, starting_at
from passerby.app.soundtrack import load_soundscape
from passerby.recording import RecordingError
from passerby.runner.options import USER, Options
from passerby.runner.outputs import EventLog
from passerby.runner.simulation_factory import SimulationFactory
from passerby.runner.warm_up import compile_simulation
from passerby.trust import Trust, TrustRequest, Untrusted
from passerby.ui.notices import Notice
from worlds import Event, InputFrame, SetGestures, World, WorldError
from worlds.events import Restarted

FAULT_SECONDS = 15.0
"""For which a recording's fault is shown."""


class SoloSession:
    def __init__(
        self,
        loop: FrameLoop[LiveWorld],
        menu: SoloMenu,
        log: EventLog = lambda events: None,
        factory: SimulationFactory | None = None,
        trust: Trust | None = None,
    ) -> None:
        self._loop = loop
        self._menu = menu
        self._state = menu.state
        self._log = log
        self._factory = factory or SimulationFactory(Options())
        self._trust = replace(trust or Trust(), asks=False)  # the menu asks
        self._fault: Notice | None = None
        self._fault_until = 0.0
        self._entered_at = 0.0
        """When this world was entered. The log's clock runs on from one world to the next."""
        self._state.actions.on(LoadWorld, self._load_world)
        self._state.actions.on(GestureTaught, self._learn_gesture)
        self._state.actions.on(SkipFirstMinute, self._skip_first_minute)

    @property
    def time(self) -> float:
        return self._entered_at + self._source.latest.time

    def run(self, seconds: float = math.inf) -> None:
        self._seconds = seconds
        self._enter(self._state.world)
        try:
            self._loop.run(self._after_step)
        finally:
            self._hot_reload.watcher.close()

    def _enter(self, world: World) -> None:
        soundscape = load_soundscape(world)  # first, so that a fault in it begins no recording
        compile_simulation(world)
        self._source = LocalWorld(self._factory.begin(world))
        self._loop.enter(world, self._source, soundscape)
        self._first_minute = FirstMinute(world, self._source, self._state)
        self._hot_reload = HotReload(world, self._source, self._trust)
        self._hot_reload.watcher.start()

    def _after_step(self, frames: Sequence[InputFrame], events: Sequence[Event]) -> None:
        if recorder := self._menu.shown_recorder:
            recorder.watch(frames)
        self._log([replace(event, time=self._entered_at + event.time) for event in events])
        if fault := self._factory.new_fault():
            self._fault = Notice("No longer recording", fault)
            self._fault_until = self.time + FAULT_SECONDS
        if request := self._hot_reload.update(events):
            self._ask_trust(request, self._hot_reload.watcher.read_again)
        was_under_way = self._state.in_first_minute
        hint = self._first_minute.update()
        self._source.notice = self._source.notice or (None if self._menu.is_open else hint)
        if was_under_way != self._state.in_first_minute:
            self._menu.refresh()
        if self.time < self._fault_until:
            self._source.notice = self._fault
        if self.time >= self._seconds:
            self._state.actions.emit(Quit())

    def _load_world(self, action: LoadWorld) -> None:
        """Move to another world. One that will not load leaves the user where they are."""
        state = self._state
        time = self.time
        choice = action.choice or state.choice
        old_watcher = self._hot_reload.watcher
        try:
            is_due = action.first_minute or state.settings.first_minute
            changes = first_minute_changes(choice.world) if is_due else {}
            world = choice.load(self._trust, scripts=state.world.scripts, changes=changes)
            if choice.world == state.choice.world and not changes:  # only the crowd changes
                world = starting_at(world, self._loop.display.head)
            self._enter(world)
        except Untrusted as refusal:
            self._ask_trust(refusal.request, partial(self._menu.go, choice))
        except (WorldError, RecordingError) as error:
            print(error, file=sys.stderr)
            self._menu.warn(str(error))
        else:
            old_watcher.close()
            self._entered_at = time
            state.arrive(choice, world)
            self._menu.refresh()
            self._log([Restarted(time, USER, None, world=world.name, count=world.count)])

    def _skip_first_minute(self, _: SkipFirstMinute) -> None:
        self._first_minute.skip()
        self._menu.refresh()

    def _learn_gesture(self, taught: GestureTaught) -> None:
        folder = self._state.gesture_folder
        gestures = folder.read()
        self._source.submit(SetGestures(gestures.files))
        self._state.templates = gestures.templates
        self._hot_reload.watcher.learn(template.name for template in gestures.templates)
        self._source.announce(taught.name.replace("_", " "), "saved  ·  try it on someone")
        print(f"Saved {taught.name}, in {folder.path}", flush=True)

    def _ask_trust(self, request: TrustRequest, go_on: Callable[[], None]) -> None:
        def grant() -> None:
            self._trust.grant(request)
            go_on()

        print(f"{request}\nThe menu asks whether to allow that.", file=sys.stderr, flush=True)
        self._menu.ask_trust(request, grant)
