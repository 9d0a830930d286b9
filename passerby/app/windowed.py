"""Runs a world in a window, in real time, with keyboard and mouse."""

import math
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from passerby.app.controls import HELP, Controls
from passerby.app.options import USER, Options
from passerby.app.outputs import event_log, save_picture, unused_picture_name
from passerby.app.startup import compile_simulation, prepare_models
from passerby.devices.desktop import Desktop
from passerby.errors import PasserbyError
from passerby.render.camera import Camera
from passerby.render.context import is_software, open_window
from passerby.render.feedback import Feedback
from passerby.render.hud import Diagnostics, Hud, Overlays
from passerby.render.quality import FINE, QUICK
from passerby.render.renderer import Renderer
from worlds import TICK, Event, Simulation, World
from worlds.snapshot import between

SIZE = (1280, 720)
LONGEST_FRAME = 0.5
"""Seconds. After a longer stall the world falls behind the clock, rather than stall again."""
SHORTEST_FRAME = 1 / 250
"""Where the display does not pace frames, this keeps the loop from spinning."""
ROUTES_SHOWN = 100


def run_windowed(world: World, options: Options) -> None:
    window, gl = open_window(SIZE)
    try:
        renderer = Renderer(gl, world, prepare_models(), QUICK if is_software(gl) else FINE)
        compile_simulation(world)
        with event_log(options.events) as log:
            Session(window, renderer, world, options.seed, log).run(options.seconds or math.inf)
    finally:
        window.close()


class Session:
    def __init__(
        self,
        window: Any,
        renderer: Renderer,
        world: World,
        seed: int,
        log: Callable[[Sequence[Event]], None],
    ) -> None:
        self._window, self._renderer, self._log = window, renderer, log
        self._simulation, self._desktop = Simulation(world, seed), Desktop(world)
        self._controls, self._hud = Controls(window, self._desktop), Hud(renderer, world, USER)
        self._earlier = self._later = self._simulation.snapshot()
        self._feedback = Feedback()
        self._owed = 0.0
        """Seconds on the clock that the simulation has yet to step through."""
        self._frame_times: list[float] = []
        self._frame_time = 0.0
        window.set_caption(f"Passerby: {world.name}")

    def run(self, seconds: float) -> None:
        self._draw()  # drivers finish compiling shaders as they first draw with them
        self._window.set_visible()
        self._controls.capture(True)
        last = time.perf_counter()
        while not self._controls.quit and self._simulation.time < seconds:
            time.sleep(max(last + SHORTEST_FRAME - time.perf_counter(), 0.0))
            self._window.dispatch_events()
            now = time.perf_counter()
            elapsed, last = now - last, now
            self._note_frame_time(elapsed)
            self._advance(min(elapsed, LONGEST_FRAME))
            self._draw()
            self._window.flip()

    def _advance(self, elapsed: float) -> None:
        ticks, self._owed = divmod(self._owed + elapsed, TICK)
        self._desktop.observe(self._later)
        frames, events = self._desktop.frames(elapsed, int(ticks)), []
        if not frames:
            return
        for frame in frames[:-1]:
            events += self._simulation.step({USER: frame})
        self._earlier = self._simulation.snapshot() if len(frames) > 1 else self._later
        events += self._simulation.step({USER: frames[-1]})
        self._later = self._simulation.snapshot()
        self._feedback = self._feedback.after(self._later, events, USER)
        self._log(events)

    def _draw(self) -> None:
        controls, size = self._controls, self._window.get_framebuffer_size()
        if min(size) < 1:  # minimised
            return
        snapshot = between(self._earlier, self._later, self._owed / TICK)
        camera = Camera.for_screen(self._desktop.head, size)
        overlays = Overlays(
            feedback=self._feedback,
            help=HELP if controls.shows_help else (),
            hint="" if controls.captured else "Click to look around",
            crosshair=not self._desktop.drawing,
            diagnostics=self._diagnose() if controls.shows_overlay else None,
        )
        self._renderer.draw(snapshot, camera, size)
        self._hud.draw(snapshot, camera, size, overlays)
        self._renderer.show()
        if controls.wants_picture:
            controls.wants_picture = False
            self._save_picture()

    def _note_frame_time(self, elapsed: float) -> None:
        """Averaged over half a second, or the figure would be a blur."""
        self._frame_times.append(elapsed)
        if sum(self._frame_times) >= 0.5:
            self._frame_time, self._frame_times = float(np.mean(self._frame_times)), []

    def _diagnose(self) -> Diagnostics:
        snapshot = self._later
        distances = np.linalg.norm(snapshot.positions - self._desktop.head.position, axis=1)
        names = [snapshot.names[row] for row in np.argsort(distances)[:ROUTES_SHOWN]]
        return Diagnostics(self._frame_time, [self._simulation.route(name) for name in names])

    def _save_picture(self) -> None:
        try:
            path = unused_picture_name()
            save_picture(self._renderer.picture(), path)
            print(f"Saved {path}", flush=True)
        except PasserbyError as error:  # no reason to end the walk
            print(error, file=sys.stderr)
