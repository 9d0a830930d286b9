"""How often a five-minute walk hears a line twice: uv run benchmarks/repeated_lines.py"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from npc.events import Said
from passerby.runner.locomotion import EYE_HEIGHT
from passerby.runner.scripted_run import visit
from worlds import TICK, Call, Event, InputFrame, Pose, Simulation, World, load_world

SECONDS = 300
SEEDS = (1, 2)
SPEED = 1.4
CALL_EVERY = 30
"""Seconds."""


def sociable_walk(world: World, seed: int) -> Iterator[Event]:
    """The scripted visitor, who stops one person after another, and waves and gestures to each."""
    for moment in visit(world, seed, SECONDS):
        yield from moment.events


def clumsy_walk(world: World, seed: int) -> Iterator[Event]:
    """Someone who walks straight at one person after another for up to 8 s, and calls out."""
    simulation = Simulation(world, seed)
    rng = np.random.default_rng(seed)
    here = np.array(world.start)
    heading = world.start_heading
    for tick in range(round(SECONDS / TICK)):
        if tick % round(8 / TICK) == 0:
            snapshot = simulation.snapshot()
            nearest = np.linalg.norm(snapshot.positions[:, :2] - here, axis=1).argsort()
            dx, dy = snapshot.positions[rng.choice(nearest[1:6]), :2] - here
            heading = math.atan2(dy, dx)
        stride = SPEED * TICK * np.array([math.cos(heading), math.sin(heading)])
        here = world.ground.slide(here, here + stride, 0.2)
        frame = InputFrame(Pose.facing((*here, world.ground.height(here) + EYE_HEIGHT), heading))
        calls = tick % round(CALL_EVERY / TICK) == 0
        yield from simulation.step({"me": replace(frame, call=Call()) if calls else frame})


def main() -> None:
    print("World  Walk      Lines  Repeats  Commonest in one walk")
    for name in ("park", "plaza"):
        world = load_world(name)
        for label, walk in (("sociable", sociable_walk), ("clumsy", clumsy_walk)):
            said = (
                [event.text for event in walk(world, seed) if isinstance(event, Said)]
                for seed in SEEDS
            )
            walks = [Counter(lines) for lines in said]
            lines = sum(heard.total() for heard in walks)
            repeats = lines - sum(map(len, walks))
            tops = sorted(
                (top for heard in walks for top in heard.items()), key=lambda top: -top[1]
            )
            print(f"{name:6} {label:9} {lines:5} {repeats:8}  {tops[:3]}", flush=True)


if __name__ == "__main__":
    main()
