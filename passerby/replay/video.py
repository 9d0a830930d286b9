"""A replay as a video or a picture. It needs no display."""

import math
import sys
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from rich.console import Console
from rich.progress import track

from npc.events import Engaged
from passerby.app.headless import SIZE
from passerby.replay.flat_view import FlatView, bar_width
from passerby.replay.player import Player
from passerby.replay.timeline import Timeline
from passerby.runner.outputs import VIDEO_RATE, save_picture, video_file
from worlds.events import Gestured

ANSWERED = 1.2
"""Seconds after a gesture by which its answer can be seen."""


def save_screenshot(player: Player, flat_view: FlatView, file: Path) -> None:
    save_picture(_picture(flat_view, Timeline(player)), file)
    print(f"Saved {file}: the moment at {player.time:.1f} s.")


def save_video(player: Player, flat_view: FlatView, file: Path, end: float) -> None:
    start = player.time
    timeline = Timeline(player)
    count = max(math.ceil((end - start) / player.speed * VIDEO_RATE - 1e-6), 1)
    with video_file(file, SIZE) as add:
        for _ in _with_progress(count):
            add(_picture(flat_view, timeline))
            player.advance(1 / VIDEO_RATE)
    print(f"Saved {file}: {start:.1f} to {end:.1f} s, in {count:,} frames.")


def best_moment(player: Player, end: float) -> float:
    """The time for a picture if none was chosen: the user's first answered gesture, or hold."""
    own = [event for event in player.event_index.events(0.0, end) if event.user == player.user]
    gestures = (event for event in own if isinstance(event, Gestured) and event.npc)
    holds = (event for event in own if isinstance(event, Engaged))
    first = next(gestures, None) or next(holds, None)
    return min(first.time + ANSWERED, end) if first else end / 2


def _picture(flat_view: FlatView, timeline: Timeline) -> Image.Image:
    timeline.lay_out(bar_width(SIZE), None)
    flat_view.draw(SIZE, timeline.layers())
    return flat_view.renderer.picture()


def _with_progress(count: int) -> Iterator[int]:
    """The frames' numbers. A log is told of them in lines: a bar would show only at the end."""
    console = Console(stderr=True)
    if console.is_terminal:
        yield from track(range(count), "Filming", console=console, transient=True)
        return
    for frame in range(count):
        if frame % max(count // 10, VIDEO_RATE) == 0:
            print(f"Filming frame {frame + 1:,} of {count:,} ...", file=sys.stderr, flush=True)
        yield frame
