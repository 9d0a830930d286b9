"""A client with no window: the scripted visitor, or a spectator who follows the other users."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from passerby.app.headless import SECONDS, OffscreenCamera, Shot, appeal
from passerby.app.remote.remote_world import RemoteWorld
from passerby.net.client.client_thread import ClientThread
from passerby.net.protocol.errors import Ended
from passerby.render.quality import QUALITIES
from passerby.runner.locomotion import Walker
from passerby.runner.narration import EventReport
from passerby.runner.options import Options
from passerby.runner.outputs import VIDEO_RATE, EventLog, save_picture
from passerby.runner.scripted_run import Moment
from passerby.runner.visitor import Visitor
from worlds import Event, InputFrame, Pose, Snapshot, World

BESIDE, NEAREST = 0.9, 2.6
"""A spectator stands off from two people by this share of their distance, and these metres."""


def join_headless(
    thread: ClientThread, source: RemoteWorld, options: Options, log: EventLog
) -> None:
    """Take part in real time, as everyone else does, and perhaps save the best moment."""
    report = EventReport(log)
    head = Walker(source.world).head
    visitor = None
    best: Shot | None = None
    events: list[Event] = []
    with suppress(Ended):
        for elapsed in _paced(options.seconds or SECONDS):
            ticks = source.ticks_due(elapsed)
            world = source.world
            if thread.client.spectating:
                views = (_view(source.latest, user, world) for user in source.latest.users)
                score, head = max(views, key=lambda view: view[0], default=(-1.0, head))
                events = source.step([InputFrame(head)] * ticks)
            else:
                visitor = visitor or Visitor(world, source.user, options.seed)
                visitor.observe(source.latest, events)
                events = source.step(frames := [visitor.frame() for _ in range(ticks)])
                head = frames[-1].head if frames else head
                seen = source.user in source.latest.users
                score = appeal(source.latest, source.user) if seen else 0.0
            report.add(events)
            if best is None or score >= best.appeal:
                moment = Moment(source.latest, events, source.feedback)
                best = Shot(world, moment, source.user, head, score, source.avatars, source.tags)
            if source.has_ended:
                source = source.next_world()
                visitor = None
                events = []
    print(
        f"Left {source.world.name}. People: {len(source.latest.ids):,}. "
        f"Gestures: {report.counts['gesture']}. Responses: {report.counts['response']}."
    )
    thread.close()
    if options.screenshot and best:
        camera = OffscreenCamera(best.world, quality=QUALITIES.get(options.quality))
        save_picture(camera.picture(best), options.screenshot)
        print(f"Saved {options.screenshot}")


def _paced(seconds: float) -> Iterator[float]:
    """The time since the last moment, VIDEO_RATE times a second for that long."""
    last = time.perf_counter()
    end = last + seconds
    while last < end:
        time.sleep(max(last + 1 / VIDEO_RATE - time.perf_counter(), 0.0))
        before, last = last, time.perf_counter()
        yield last - before


def _view(snapshot: Snapshot, user: str, world: World) -> tuple[float, Pose]:
    """A side view of a user and whomever they hold, with its appeal. Best is two raised hands."""
    state = snapshot.users[user]
    own = state.frame.head
    held = state.engaged and state.target is not None
    other = snapshot.eyes(snapshot.row(state.target or 0)) if held else own.position + own.forward
    middle = (own.position + other) / 2
    dx, dy, _ = other - own.position
    apart = max(math.hypot(dx, dy), 0.1)
    views = []
    for side in (-1, 1):
        away = side * np.array([-dy, dx]) / apart * max(BESIDE * apart, NEAREST)
        spot = world.ground.slide(middle[:2], middle[:2] + away, 0.1)
        between = np.hypot(*(snapshot.positions[:, :2] - (middle[:2] + 0.75 * away)).T)
        flaws = (between < 0.5 * np.hypot(*away)).sum() + math.dist(spot, middle[:2] + away)
        views.append((-flaws, Pose.looking((*spot, middle[2]), middle - (0.0, 0.0, 0.4))))
    clear, view = max(views, key=lambda view: view[0])
    waving = bool(held and (state.frame.left or state.frame.right))
    return appeal(snapshot, user) + 4 * waving + float(clear), view
