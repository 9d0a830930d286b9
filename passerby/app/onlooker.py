"""A guest with no window: the scripted visitor, or a spectator who follows the other users."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from passerby.app.headless import SECONDS, Moment, Photographer, appeal
from passerby.app.narration import is_notable, narrate
from passerby.app.options import Options
from passerby.app.outputs import VIDEO_RATE, Log, save_picture
from passerby.app.shared import SharedPlayback
from passerby.devices.visitor import Visitor
from passerby.devices.walker import Walker
from passerby.net.errors import Ended
from passerby.net.line import Line
from passerby.net.link import printable
from passerby.render.quality import QUALITIES
from worlds import Event, InputFrame, Pose, Snapshot, World

BESIDE, NEAREST = 0.9, 2.6
"""A spectator stands off from two people by this share of their distance, and these metres."""


class _Shot(NamedTuple):
    appeal: float
    world: World
    user: str
    moment: Moment
    head: Pose


def attend_unseen(line: Line, playback: SharedPlayback, options: Options, log: Log) -> None:
    """In real time, as everyone else is."""
    guest, best, counts = line.guest, None, Counter[str]()
    visitor, head, events = None, Walker(playback.world).head, list[Event]()
    ends = (last := time.perf_counter()) + (options.seconds or SECONDS)
    with suppress(Ended):
        while last < ends:
            time.sleep(max(last + 1 / VIDEO_RATE - time.perf_counter(), 0.0))
            ticks, last = playback.ticks_due((now := time.perf_counter()) - last), now
            if guest.spectating:
                score, head = _best_view(playback, head)
                events = playback.step([InputFrame(head)] * ticks)
            else:
                visitor = visitor or Visitor(playback.world, playback.user, options.seed)
                visitor.observe(playback.latest, events)
                events = playback.step(frames := [visitor.frame() for _ in range(ticks)])
                head = frames[-1].head if frames else head
                seen = playback.user in playback.latest.users
                score = appeal(playback.latest, playback.user) if seen else 0.0
            log(events)
            _tell(events, counts)
            if options.screenshot and (best is None or score >= best.appeal):
                company = playback.bodies, playback.tags
                moment = Moment(playback.latest, events, playback.feedback, *company)
                best = _Shot(score, playback.world, playback.user, moment, head)
            if playback.following:
                playback, visitor, events = SharedPlayback(line, playback.following), None, []
    print(
        f"Left {playback.world.name}. People: {len(playback.latest.ids):,}. "
        f"Gestures: {counts['gesture']}. Responses: {counts['response']}."
    )
    line.close()
    if options.screenshot and best:
        photographer = Photographer(best.world, quality=QUALITIES.get(options.quality))
        save_picture(photographer.picture(best.moment, best.head, best.user), options.screenshot)
        print(f"Saved {options.screenshot}")


def _tell(events: Sequence[Event], counts: Counter[str]) -> None:
    for event in filter(is_notable, events):
        counts[event.kind] += 1
        with suppress(LookupError, TypeError, ValueError, AttributeError):  # a later version's
            print(printable(narrate(event)), flush=True)


def _best_view(playback: SharedPlayback, head: Pose) -> tuple[float, Pose]:
    """Of whichever user has most to show, and how much that is."""
    views = (_view(playback.latest, it, playback.world) for it in playback.latest.users)
    return max(views, key=lambda it: it[0], default=(-1.0, head))


def _view(snapshot: Snapshot, user: str, world: World) -> tuple[float, Pose]:
    """From the side, of them and whomever they hold. Best is when both have a hand up."""
    state = snapshot.users[user]
    own = state.frame.head
    held = state.engaged and state.target is not None
    other = snapshot.eyes(snapshot.row(state.target or 0)) if held else own.position + own.forward
    middle, (dx, dy, _) = (own.position + other) / 2, other - own.position
    apart, views = max(math.hypot(dx, dy), 0.1), []
    for side in (-1, 1):
        away = side * np.array([-dy, dx]) / apart * max(BESIDE * apart, NEAREST)
        spot = world.mesh.slide(middle[:2], middle[:2] + away, 0.1)
        between = np.hypot(*(snapshot.positions[:, :2] - (middle[:2] + 0.75 * away)).T)
        flaws = (between < 0.5 * np.hypot(*away)).sum() + math.dist(spot, middle[:2] + away)
        views.append((-flaws, Pose.looking((*spot, middle[2]), middle - (0.0, 0.0, 0.4))))
    clear, view = max(views, key=lambda it: it[0])
    waving = bool(held and (state.frame.left or state.frame.right))
    return appeal(snapshot, user) + 4 * waving + float(clear), view
