"""Does the slow things before the first frame, and says so when they are slow."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from rich.console import Console

from npc.body.pose import at_rest, pose
from npc.personality import Personality
from npc.settings import MODELS
from passerby.render.models import Models, load_models
from worlds import Hand, InputFrame, Pose, Simulation, World
from worlds.world import NamedNpc

SLOW = 2.0
"""Seconds after which a stage is announced. With a warm cache none takes that long."""


@contextmanager
def stage(doing: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner, or in a log a line, if the block is slow. Yields a way to add detail."""
    console, message = Console(stderr=True), f"{doing} (slow only the first time)"
    status = console.status(message)

    def announce() -> None:
        if console.is_terminal:
            status.start()
        else:
            print(f"{message} ...", file=sys.stderr, flush=True)

    timer = threading.Timer(SLOW, announce)
    timer.start()
    try:
        yield lambda detail: status.update(f"{message}: {detail}")
    finally:
        timer.cancel()
        timer.join()
        status.stop()


def compile_simulation(world: World) -> None:
    """Rehearse a meeting, so that nothing is left to compile in mid-run."""
    with stage("Compiling routes"):
        world.mesh.path(world.start, world.start)
        world.mesh.slide(world.start, world.start, 0.2)
    with stage("Compiling the crowd, attention and gestures"):
        partner = NamedNpc("partner", world.start, 0.0, Personality("", (), 0.0), world.start)
        rehearsal = Simulation(replace(world, count=0, npcs=(partner,), attention=MODELS["strict"]))
        eyes = rehearsal.snapshot().eyes(0)
        head = Pose.looking(eyes + (0.1, 0.0, 0.0), eyes)
        hands = [Hand(Pose(eyes + (0.0, 0.0, z)), gesturing=True) for z in (0.0, 0.3)]
        for hand in (*hands, None):
            rehearsal.step({"": InputFrame(head, right=hand)})


def prepare_models() -> Models:
    with stage("Building people and trees") as report:
        models = load_models(lambda done, total: report(f"{done} of {total}"))
    with stage("Compiling the animator"):
        pose(at_rest(1), np.arange(1))
    return models
