"""Milgram, Bickman and Berkowitz's experiment: some people stand and look up for a minute."""

import numpy as np

from worlds import Simulation, load_world

PAVEMENT = """
[ground]
area = "POLYGON ((-30 0, 30 0, 30 {width}, -30 {width}, -30 0))"
[crowd]
count = {count}
[[entrance]]
area = "POLYGON ((-29 0, -27 0, -27 {width}, -29 {width}, -29 0))"
per_minute = {flow}
[[entrance]]
area = "POLYGON ((29 0, 27 0, 27 {width}, 29 {width}, 29 0))"
per_minute = {flow}
[[exit]]
area = "POLYGON ((-30 0, -29 0, -29 {width}, -30 {width}, -30 0))"
[[exit]]
area = "POLYGON ((30 0, 29 0, 29 {width}, 30 {width}, 30 0))"
[[event]]
kind = "lookers"
at = [0, 1.5]
facing = 90
time = 0
lasts = 85
lookers = {lookers}
"""
HALF = 7.6
"""They watched 50 feet of pavement."""


def passers_by(folder, lookers, seed, per_minute=48, width=6):
    """(n, 2): whether each who came into the stretch during the minute looked, and stopped."""
    text = PAVEMENT.format(width=width, flow=per_minute / 2, lookers=lookers, count=lookers + 20)
    (file := folder / "pavement.toml").write_text(text)
    simulation = Simulation(load_world(file), seed)
    events = []
    there = {}
    while simulation.time < 85:  # the lookers have 20 s to get there
        for _ in range(45):
            events += simulation.step({})
        now = simulation.snapshot()
        for name, x in zip(now.names, now.positions[:, 0], strict=True):
            if abs(x) < HALF:
                there.setdefault(name, now.time)
    came = {event.npc for event in events if event.kind == "entered"}
    looks = [event for event in events if event.kind == "looked"]
    looked = {look.npc for look in looks}
    stopped = {look.npc for look in looks if look.detail["stopped"]}
    names = [name for name, time in there.items() if 20 <= time < 80 and name in came]
    return np.array([(name in looked, name in stopped) for name in names])
