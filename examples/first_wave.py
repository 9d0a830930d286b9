"""Hold someone's eye and wave, with no window: uv run examples/first_wave.py"""

import math
from pathlib import Path

from worlds import TICK, Hand, InputFrame, Pose, Simulation, load_world

sim = Simulation(load_world(Path(__file__).with_name("courtyard.toml")), seed=0)
eyes = (4.0, 6.0, 1.65)

for _ in range(round(6 / TICK)):
    head = Pose.looking(eyes, sim.npc("ada").position + (0, 0, 1.5))
    hand = Pose((4.4, 5.8 + 0.15 * math.sin(10 * sim.time), 1.5))
    frame = InputFrame(head=head, right=Hand(hand, gesturing=2 < sim.time < 3.5))
    for event in sim.step({"me": frame}):
        print(f"{event.time:.1f} s", event.kind, event.npc, event.detail)
