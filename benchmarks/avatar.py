"""What a body costs each frame: uv run --group peers --extra physics benchmarks/avatar.py

A generated user walks through the park's crowd, swinging their arms and now and then waving. Time
is that of the processor. The peer is RVO2's bare step for 1,000 people, in turn with ours.
"""

import math
import time

import numpy as np
from crowd_speed import rvo2, square

from passerby.avatar.ik.solver import Solver
from passerby.avatar.physics import PhysicalBody
from passerby.avatar.proportions import Proportions
from passerby.avatar.tracking import Tracker
from worlds import TICK, Hand, InputFrame, Pose, Simulation, load_world

ROUNDS, TICKS = 10, 360


def walker(time):
    angle = 0.2 * time
    head = Pose.facing((5 * math.cos(angle), 5 * math.sin(angle), 1.6), angle + math.pi / 2)
    swing, waving = 0.2 * math.sin(5 * time), max(math.sin(0.8 * time), 0.0) ** 2
    places = (
        (swing, 0.25, -0.75),
        (0.3 * waving - swing, -0.3 + waving * swing, 0.7 * waving - 0.75),
    )
    left, right = (
        Hand(Pose.facing(head.position + place @ head.axes, head.heading, 2.5 * place[2] + 0.7))
        for place in places
    )
    return InputFrame(head, left=left, right=right)


if __name__ == "__main__":
    world, proportions, peer = (
        load_world("park"),
        Proportions.of(1.62),
        rvo2(square(1000, 0.3), 1000),
    )
    simulation, tracker = Simulation(world), Tracker()
    solver, body = Solver(proportions), PhysicalBody(proportions, world)
    spent, theirs = np.zeros((ROUNDS + 1, 3)), np.zeros(ROUNDS + 1)
    for k in range(ROUNDS + 1):
        for _ in range(TICKS):
            simulation.step({"me": (frame := walker(simulation.time))})
            snapshot, marks = simulation.snapshot(), [time.thread_time()]
            targets = tracker.targets(frame, 0.0)
            marks.append(time.thread_time())
            pose = solver.solve(targets, TICK)
            marks.append(time.thread_time())
            body.step(pose, TICK, snapshot)
            spent[k] += np.diff([*marks, time.thread_time()]) / TICKS
        began = time.thread_time()
        for _ in range(60):
            peer()
        theirs[k] = (time.thread_time() - began) / 60
    stages, step = 1e3 * spent[1:].mean(axis=0), 1e3 * theirs[1:].mean()
    print("Targets {:.2f} ms, pose {:.2f} ms, physical body {:.2f} ms.".format(*stages))
    print(f"Together {stages.sum():.2f} ms: {stages.sum() / step:.2f} of RVO2's {step:.2f} ms.")
