"""The scripted visitor's walk at full speed, and the pictures of a run with no window."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
from PIL import Image

from npc.animation.face import BLINK
from passerby.avatar.posed_avatar import PosedAvatar
from passerby.render.gl.context import open_window
from passerby.render.overlay.hud import Hud, HudContent
from passerby.render.plan import draw_plan
from passerby.render.quality import HIGH_QUALITY, QUALITIES, Quality, default_quality
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.runner.narration import EventReport
from passerby.runner.options import USER, Options
from passerby.runner.outputs import VIDEO_RATE, event_log, save_picture, video_file
from passerby.runner.scripted_run import Moment, visit
from passerby.runner.simulation_factory import SimulationFactory
from passerby.runner.warm_up import compile_simulation
from passerby.ui.camera import Camera
from passerby.ui.feedback import Tag
from passerby_base.arrays import Floats
from worlds import Pose, Snapshot, World

SIZE = (1280, 720)
SECONDS = 30.0


class Shot(NamedTuple):
    """All that it takes to draw a moment, and how good a screenshot that would make."""

    world: World
    moment: Moment
    user: str
    head: Pose
    appeal: float
    avatars: Sequence[PosedAvatar] = ()
    tags: Sequence[Tag] = ()


class OffscreenCamera:
    """Draws shots with no window in view."""

    def __init__(self, world: World, *, many: bool = False, quality: Quality | None = None) -> None:
        self._window, gl = open_window()
        quality = quality or (default_quality(gl) if many else HIGH_QUALITY)
        self._renderer = Renderer(gl, world, prepare_meshes(), quality)
        self._hud = Hud(self._renderer, world, USER)

    def picture(self, shot: Shot) -> Image.Image:
        snapshot = shot.moment.snapshot
        camera = Camera.for_screen(shot.head, SIZE)
        self._hud.user = shot.user
        self._renderer.draw(snapshot, camera, SIZE, avatars=shot.avatars)
        self._hud.draw(snapshot, camera, SIZE, HudContent(shot.moment.feedback, tags=shot.tags))
        return self._renderer.picture()


def run_headless(world: World, options: Options, *, plan_only: bool = False) -> None:
    """Walk the visitor through a world. With `plan_only`, the screenshot needs no OpenGL."""
    draws = (options.screenshot or options.video) and not plan_only
    quality = QUALITIES.get(options.quality)
    camera = OffscreenCamera(world, many=bool(options.video), quality=quality) if draws else None
    compile_simulation(world)
    walk: list[Floats] = []
    best = None
    with ExitStack() as files:
        log = files.enter_context(event_log(options.events, overwrite=options.overwrite))
        add_frame = files.enter_context(video_file(options.video, SIZE)) if options.video else None
        if add_frame:
            print(f"Filming {VIDEO_RATE} frames for each second. Without a GPU that is slow.")
        factory = files.enter_context(SimulationFactory(options, live=False, simulated=True))
        report = EventReport(log)
        for moment in visit(world, options.seed, options.seconds or SECONDS, factory.begin(world)):
            factory.new_fault()
            report.add(moment.events)
            last = moment.snapshot
            head = last.users[USER].frame.head
            shot = Shot(world, moment, USER, head, appeal(last) if options.screenshot else 0.0)
            if best is None or shot.appeal >= best.appeal:
                best = shot
            if add_frame and camera:
                add_frame(camera.picture(shot))
            if plan_only:
                walk.append(head.position[:2])
    counts = report.counts
    summary = (
        f"{last.time:.0f} s in {world.name}. People: {len(last.ids):,}. "
        f"Stopped: {counts['engaged']}. Gestures: {counts['gesture']}. "
        f"Responses: {counts['response']}."
    )
    if world.crowd_config.exits or world.crowd_config.entrances:
        summary += f" Came: {counts['entered']:,}. Went: {counts['left']:,}."
    print(summary)
    if options.screenshot and best:
        picture = camera.picture(best) if camera else draw_plan(world, last, walk, SIZE)
        save_picture(picture, options.screenshot)
    for path in filter(None, (options.events, options.video, options.screenshot)):
        print(f"Saved {path}")
    factory.raise_fault()


def appeal(snapshot: Snapshot, user: str = USER) -> float:
    """How good a screenshot the moment makes. Best is someone who waves and speaks, unhidden."""
    state = snapshot.users[user]
    if state.target is None or not state.engaged:
        return 0.0
    row = snapshot.row(state.target)
    head = state.frame.head
    postures = snapshot.postures
    waving = snapshot.clips.names[postures.clips[row, 1]] == "wave"
    playing = postures.clip_weights[row, 1] * (1 + waving)
    offsets = (snapshot.positions - head.position) * (1, 1, 0)
    distances = np.linalg.norm(offsets, axis=1)
    in_the_way = (distances < distances[row] + 0.5) & (offsets @ head.forward > 0.5 * distances)
    flaws = (in_the_way.sum() - 1) + 2 * postures.faces[row, BLINK] + 0.1 * distances[row]
    flaws += (np.linalg.norm(offsets - offsets[row], axis=1) < 1.0).sum() - 1
    flaws += 0.3 * abs(postures.clip_times[row, 1] - 1.0)
    return 1.0 + 4 * playing + 2 * (state.target in snapshot.captions) - 0.8 * min(flaws, 4.9)
