"""What recording costs in time and disk: uv run --group peers benchmarks/recording.py

The user is a generated user in a headset, with two hands and tracked eyes that never rest, since
noise is what cannot be compressed. Time is that of the processor, measured within the recorder.
"""

import math
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from crowd_speed import rvo2, square

from passerby.recording import Recorder, Recording
from worlds import TICK, Hand, InputFrame, Pose, Simulation, load_world

ROUNDS, TICKS = 10, 540


def headset_user(world):
    rng, (x, y), now = np.random.default_rng(0), world.start, 0.0

    def unsteady(place, heading):
        pose = Pose.facing(place, heading)
        return Pose(pose.position + rng.normal(0, 1e-3, 3), pose.rotation + rng.normal(0, 2e-3, 4))

    while True:
        now += TICK
        eyes, heading = (
            np.array([x + math.sin(now / 9), y + math.cos(now / 7), 1.6]),
            math.sin(now / 5),
        )
        sway = 0.15 * math.sin(12 * now) * (waving := now % 10 < 1.3)
        left = Hand(unsteady(eyes + (0.1, 0.2, -0.7), heading), grip=rng.random())
        right = Hand(
            unsteady(eyes + (0.4, sway - 0.2, -0.3), heading), waving, trigger=rng.random()
        )
        gaze = unsteady(eyes, heading + 0.1)
        yield {"me": InputFrame(unsteady(eyes, heading), left=left, right=right, gaze=gaze)}


class Stopwatch(Simulation):
    """Put under the recorder, it times the simulation's own share of each step."""

    spent = 0.0

    def step(self, frames, commands=()):
        began = time.thread_time()
        events = super().step(frames, commands)
        self.spent += time.thread_time() - began
        return events


class Timed(Recorder, Stopwatch):
    pass


def cost(folder, count=1000):
    area = square(count, 0.3)
    (file := folder / "square.toml").write_text(f'[ground]\narea = "{area.wkt}"')
    world, peer = load_world(file, count=count), rvo2(area, count)
    for live, title in ((True, "On the stepping thread"), (False, "With encoding and writing")):
        frames, added, theirs = headset_user(world), [], []
        with Timed(world, file=folder / f"{live}.mcap", live=live) as recorder:
            for _ in range(ROUNDS + 1):
                block, recorder.spent = [next(frames) for _ in range(TICKS)], 0.0
                began = time.thread_time()
                for frame in block:
                    recorder.step(frame)
                added.append((time.thread_time() - began - recorder.spent) / TICKS)
                began = time.thread_time()
                for _ in range(60):
                    peer()
                theirs.append((time.thread_time() - began) / 60)
        own, step = np.mean(added[1:]), np.mean(theirs[1:])
        print(
            f"{title}: {1e3 * own:.3f} ms a step, 1/{step / own:.0f} of RVO2's {1e3 * step:.2f} ms"
        )


def size(folder, count=100, minutes=10):
    world = load_world("park", count=count)
    frames = headset_user(world)
    with Recorder(world, file=folder / "park.mcap", live=False) as recorder:
        while recorder.time < 60 * minutes:
            recorder.step(next(frames))
    began = time.perf_counter()
    with Recording(recorder.file) as recording:
        opened, _ = time.perf_counter() - began, recording.snapshot(0)
        began = time.perf_counter()
        for at in np.random.default_rng(0).uniform(0, 60 * minutes, 50):
            recording.snapshot(at)
    print(
        f"{minutes} minutes of {count} people: {recorder.file.stat().st_size / 1e6:.1f} MB. "
        f"It opens in {opened:.2f} s, and seeks in {20 * (time.perf_counter() - began):.1f} ms."
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        cost(Path(scratch))
        if "--time-only" not in sys.argv:
            size(Path(scratch))
