"""The physical body's figures: uv run benchmarks/physics.py [--tuning FILE] [CLIP.bvh...]

How closely the hands follow their pose, how far a punch sinks into a thin wall, what a frame costs
in CPU time, and whether ten minutes of broken tracking upset it.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from harness.reaching import PROPORTIONS, Reacher, fingertips, followed, reaches, soak, wall, yard
from passerby.avatar.capture import read_capture
from passerby.avatar.evaluation import lag
from passerby.avatar.ik.solver import Solver
from passerby.avatar.physics import PhysicalBody, Tuning, read_tuning
from passerby.avatar.targets import Targets
from worlds import TICK, Hand, Pose, Simulation, load_world


def following(name, motions, tuning):
    pairs = [followed(proportions, targets, tuning) for proportions, targets in motions]
    errors = 100 * np.vstack([np.linalg.norm(wanted - got, axis=2) for wanted, got in pairs])
    print(
        f"{name}: mean {errors.mean():.2f} cm, 99th percentile {np.percentile(errors, 99):.2f}, "
        f"worst {errors.max():.1f}, over 2 cm {(errors > 2).mean():.2%}, lag {lag(pairs)} ms"
    )


def punches(folder, tuning):
    for speed in (3, 6, 10):
        depths, through = [], 0
        for face in np.linspace(0.42, 0.55, 14):
            world = yard(folder, wall(face, -2, face + 0.02, 2))
            for rate in (60, 90, 144):
                user = Reacher(world, tuning, dt=1 / rate)
                user.move((0.65, -0.2, 1.35), speed, then=0.5)
                depths.append(1000 * (max(fingertips(pose)[0] for pose in user.poses) - face))
                through += fingertips(user.poses[-1])[0] > face + 0.02
        print(
            f"{len(depths)} punches at {speed} m/s: {through} end beyond the wall; "
            f"the median sinks {np.median(depths):.1f} mm, and the deepest {max(depths):.1f}"
        )


def cost(name, place, tuning, count=None):
    """Walking about `place`, with hands that sweep at a table's height."""
    world = load_world(name, count=count)
    sim, solver, body = (
        Simulation(world),
        Solver(PROPORTIONS),
        PhysicalBody(PROPORTIONS, world, tuning),
    )
    times = []
    for tick in range(1800):
        turn = tick * TICK
        eyes = np.array([*(place or world.start), 1.4]) + (np.sin(turn), 0.1 * np.cos(turn), 0)
        left, right = (
            Hand(Pose(eyes + (side + 0.2 * np.sin(3 * turn), 0.4, -0.6))) for side in (-0.2, 0.2)
        )
        targets = Targets(head=Pose.looking(eyes, eyes + (0, 1, -0.3)), left=left, right=right)
        pose, snapshot = solver.solve(targets, TICK), sim.snapshot()
        began = time.thread_time()
        body.step(pose, TICK, snapshot)
        moves = body.moves()
        times.append(1000 * (time.thread_time() - began))
        sim.step({}, moves)
    print(
        f"{name}, {len(snapshot.ids)} people: mean {np.mean(times[10:]):.2f} ms a frame, "
        f"99th percentile {np.percentile(times[10:], 99):.2f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("clips", nargs="*", type=Path)
    parser.add_argument("--tuning", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    asked = parser.parse_args()
    tuning = read_tuning(asked.tuning) if asked.tuning else Tuning()
    if asked.clips:
        following(
            "clips",
            [(capture.proportions, capture.targets) for capture in map(read_capture, asked.clips)],
            tuning,
        )
    following("reaches", [(PROPORTIONS, reaches(200))], tuning)
    with tempfile.TemporaryDirectory() as folder:
        punches(Path(folder), tuning)
    cost("park", None, tuning)
    cost("park", None, tuning, 1000)
    cost("lab", (-3, 2.5), tuning)
    found = soak(load_world("lab"), 60 * asked.minutes, tuning)
    print(
        "soak:", ", ".join(f"{key.replace('_', ' ')} {value:.5g}" for key, value in found.items())
    )
