"""Takes a participant through a study in real time, on the desktop or in a headset."""

import sys
from collections.abc import Sequence

import pyglet  # not pyglet.window, whose import settles whether it uses a display

from npc.events import ScriptFailed
from passerby.app.actions import Action, LoadWorld
from passerby.app.devices import Devices, open_devices
from passerby.app.soundtrack import load_soundscape
from passerby.app.state import load_settings
from passerby.runner.options import Options
from passerby.runner.warm_up import compile_simulation
from passerby.study.design.study import Condition, Study
from passerby.study.session.participant_menu import ParticipantMenu, StudyState
from passerby.study.session.participant_session import ParticipantSession
from passerby.study.session.procedure import Walk
from passerby.study.session.study_world import StudyWorld
from passerby.study.session.trial import KEYS, TrialRun
from passerby_base.errors import PasserbyError
from worlds import Event, InputFrame
from worlds.loading.personalities import spoken_lines


class BeginTrial(Action):
    """Start the trial that the participant has come to."""


class LiveStudy:
    """Loads, begins and ends trials as the participant goes on, and takes the operator's keys."""

    def __init__(self, devices: Devices, menu: ParticipantMenu) -> None:
        self._loop = devices.loop
        self._menu = menu
        self._state = menu.state
        self._session = menu.state.session
        self._script_faults: set[str] = set()
        self._state.actions.on(LoadWorld, lambda _: self._load_world())
        self._state.actions.on(BeginTrial, lambda _: self._begin_trial())
        self._load_world()
        devices.window.push_handlers(self)

    def run(self) -> None:
        try:
            self._loop.run(self._after_step)
        finally:
            if self._session.run:  # before a runtime has its chance to hang
                self._session.run.writer.close()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        """Handle the operator's keys, in the desktop's window or the headset's companion."""
        if (name := pyglet.window.key.symbol_string(symbol)) in KEYS:
            run = self._session.run
            step = self._session.study.written.crowd_step
            print(run.operate(name, step) if run else f"{name}: no trial is running.", flush=True)

    def _after_step(self, frames: Sequence[InputFrame], events: Sequence[Event]) -> None:
        session = self._session
        if (run := session.run) and (run.writer.fault or not run.ticks_left):
            self._end_trial(run)
        for fault in (event.fault for event in events if isinstance(event, ScriptFailed)):
            if fault not in self._script_faults:
                self._script_faults.add(fault)
                print(f"A script was stopped. {fault}", file=sys.stderr, flush=True)
        if session.step.trial != self._trial:
            self._state.actions.emit(LoadWorld())
        elif isinstance(session.step, Walk) and not session.run:
            self._state.actions.emit(BeginTrial())

    def _load_world(self) -> None:
        self._trial = self._session.step.trial
        world = self._trial.condition.world
        self._soundscape = load_soundscape(world)
        compile_simulation(world)
        self._source = StudyWorld(world, self._menu)
        self._state.avatar.ask(_avatar_options(self._trial.condition))
        self._loop.enter(world, self._source, self._soundscape)
        self._source.clear()

    def _begin_trial(self) -> None:
        trial = self._trial
        condition = trial.condition
        self._source.play(self._session.begin(trial))
        # Only now are there people, whose voices can be prepared.
        self._loop.soundtrack.enter(self._soundscape, self._source, spoken_lines(condition.world))
        number = f"{trial.position} of {len(self._session.order)}"
        print(f"Trial {number}: {condition.name}, for {condition.seconds:g} s.", flush=True)

    def _end_trial(self, run: TrialRun) -> None:
        self._session.end(run)
        self._source.clear()
        self._menu.refresh()
        print(f"Saved {run.writer.file}", flush=True)


def run_study(session: ParticipantSession, options: Options) -> None:
    """Run the study until the participant has finished, or someone quits."""
    study = session.study
    state = StudyState(load_settings(options), session)
    menu = ParticipantMenu(state)
    for condition in study.conditions:  # a missing extra must not show only halfway
        state.avatar.ask(_avatar_options(condition))
    with open_devices(menu, options) as devices:
        if study.written.eye_tracking and not state.tracks_eyes:
            raise PasserbyError(
                f"{study.file}: it has eye_tracking = true, but the eyes are not tracked "
                "here. Use a headset with an eye tracker through OpenXR, and allow it there."
            )
        if not devices.loop.soundtrack.can_speak(state.settings):
            _warn_of_silence(study)
        live = LiveStudy(devices, menu)
        session.open(devices.name)
        print("Operator's keys: " + "; ".join(map(" ".join, KEYS.items())) + ".", flush=True)
        live.run()


def _avatar_options(condition: Condition) -> Options:
    return Options(avatar=condition.written.avatar, latency=condition.written.latency)


def _warn_of_silence(study: Study) -> None:
    uncaptioned = (own.world for own in study.conditions if "captions" not in own.overlays)
    if any(map(spoken_lines, uncaptioned)):
        print(
            "Warning: what people say will be neither heard nor shown. See what passerby doctor "
            'says of sound and speech, or give the study overlays = ["captions"].',
            file=sys.stderr,
            flush=True,
        )
