"""How far a planted foot slides in a step: uv run benchmarks/footfalls.py

First for one walker at each speed, from a standing start to a stop, as a child and as a short and a
tall adult. Then for sixty people of the plaza, who turn, dodge and are jostled.
"""

import numpy as np

from harness.treadmill import Treadmill
from npc.body.pose import pose
from npc.body.skeleton import SIDES
from worlds import Simulation, load_world


def report(name, walkers):
    slides = 100 * np.concatenate(
        [walker.footfalls(side).reshape(-1, 2)[:, 1] for walker in walkers for side in SIDES]
    )
    print(
        f"{name:<10}{len(slides):>5} steps, median {np.median(slides):.1f} cm, "
        f"99th percentile {np.percentile(slides, 99):.1f}, worst {slides.max():.1f}"
    )


def plaza(count=60, seconds=30):
    simulation = Simulation(load_world("plaza"))
    ids = simulation.snapshot().ids[-count:]
    walkers = [Treadmill(scale) for scale in simulation.snapshot().looks["scale"][-count:]]
    while simulation.time < seconds:
        simulation.step({})
        now = simulation.snapshot()
        present = np.flatnonzero(np.isin(ids, now.ids))
        rows = now.ids.searchsorted(ids[present])
        for k, row, matrices in zip(present, rows, pose(now.postures, rows), strict=True):
            walkers[k].frames.append((matrices, now.positions[row], now.headings[row]))
    return walkers


if __name__ == "__main__":
    for speed in (0.4, 0.8, 1.3, 1.8, 3.0):
        report(
            f"{speed} m/s",
            [Treadmill(scale).go(20, (speed, 0)).go(3) for scale in (0.72, 0.92, 1.11)],
        )
    report("plaza", plaza())
