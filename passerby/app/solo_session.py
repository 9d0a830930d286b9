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
from passerby.app.prepared_world import PreparedWorld, in_place_of, prepare_world
from passerby.app.snapshot_source import LiveWorld, LocalWorld
from passerby.app.world_watcher import WorldWatcher
from passerby.recording import RecordingError
from passerby.runner.options import USER, Options
from passerby.runner.outputs import EventLog
from passerby.runner.simulation_factory import SimulationFactory
from passerby.runner.world_choice import WorldChoice
from passerby.trust import Trust, TrustRequest, Untrusted
from passerby.ui.notices import Notice
from worlds import TICK, Event, InputFrame, SetGestures, World, WorldError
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
        world = self._state.world
        self._enter(self._state.choice, prepare_world(world, self._factory.seed), world)
        try:
            self._loop.run(self._after_step)
        finally:
            self._hot_reload.watcher.close()

    def _enter(self, choice: WorldChoice, prepared: PreparedWorld, world: World) -> None:
        """Run a prepared world. The display gets `world`, which may have the user elsewhere."""
        self._source = LocalWorld(self._factory.begin(prepared.world, prepared.simulation))
        self._loop.enter(world, self._source, prepared.soundscape)
        self._first_minute = FirstMinute(world, self._source, self._state)
        watcher = WorldWatcher(choice, world, self._trust, partial(self._prepare_saved, world))
        self._hot_reload = HotReload(world, self._source, watcher)
        watcher.start()

    def _move_to(self, choice: WorldChoice, prepared: PreparedWorld, world: World) -> None:
        """Leave the running world for another, and note that in the log."""
        time = self.time
        old_watcher = self._hot_reload.watcher
        self._enter(choice, prepared, world)
        old_watcher.close()
        self._entered_at = time
        self._log([Restarted(time, USER, None, world=world.name, count=world.count)])

    def _prepare_saved(self, running: World, saved: World) -> PreparedWorld:
        """Prepare a new version of a world, on the watcher's thread, with room for the user."""
        world = in_place_of(running, saved, self._loop.display.head)
        return prepare_world(world, self._factory.seed, running)

    def _after_step(self, frames: Sequence[InputFrame], events: Sequence[Event]) -> None:
        if recorder := self._menu.shown_recorder:
            recorder.watch(frames)
        self._log([replace(event, time=self._entered_at + event.time) for event in events])
        if fault := self._factory.new_fault():
            self._fault = Notice("No longer recording", fault)
            self._fault_until = self.time + FAULT_SECONDS
        if not self._state.in_headset:  # there a longer frame is worse than a longer wait
            self._hot_reload.watcher.give_way(len(frames) * TICK)
        if request := self._hot_reload.update(events):
            self._ask_trust(request, self._hot_reload.watcher.read_again)
        if self._hot_reload.restart and not self._state.actions.pending(LoadWorld):
            self._state.actions.emit(LoadWorld(as_saved=True))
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
        if action.as_saved:
            self._restart()
            return
        state = self._state
        choice = action.choice or state.choice
        try:
            is_due = action.first_minute or state.settings.first_minute
            changes = first_minute_changes(choice.world) if is_due else {}
            world = choice.load(self._trust, scripts=state.world.scripts, changes=changes)
            if choice.world == state.choice.world and not changes:  # only the crowd changes
                world = in_place_of(state.world, world, self._loop.display.head)
            self._move_to(choice, prepare_world(world, self._factory.seed), world)
        except Untrusted as refusal:
            self._ask_trust(refusal.request, partial(self._menu.go, choice))
        except (WorldError, RecordingError) as error:
            print(error, file=sys.stderr)
            self._menu.warn(str(error))
        else:
            state.arrive(choice, world)
            self._menu.refresh()

    def _restart(self) -> None:
        """Start the scene afresh as it was saved, with the user where they have got to by now."""
        assert self._hot_reload.restart
        choice, prepared, files = self._hot_reload.restart
        world = in_place_of(self._state.world, prepared.world, self._loop.display.head)
        try:
            self._move_to(choice, prepared, world)
        except (WorldError, RecordingError) as error:
            self._hot_reload.refuse(str(error))
        else:
            self._state.restart(choice, world)
            self._hot_reload.announce(files)
            self._menu.refresh()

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
