"""The time of a step of 1/90 s: uv run --group peers benchmarks/crowd_speed.py [--minutes M]

People cross a square with a pillar every 8 m, and draw a new goal on arrival. The peers are RVO2's
bare step, which finds no routes, and JuPedSim's collision-free speed model. All take turns, so that
a drifting machine affects each alike. Then a whole Simulation of 10,000 runs on for M minutes.
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import shapely

from crowd import Crowd, NavMesh
from worlds import TICK, InputFrame, Pose, Simulation, load_world
from worlds.loading.personalities import SHIPPED_NAMES
from worlds.model.placement import spread_groups

ROUNDS = 6


def square(count, density):
    side = (count / density) ** 0.5
    lines = np.arange(4, side - 3, 8)
    pillars = [shapely.box(x - 0.5, y - 0.5, x + 0.5, y + 0.5) for x in lines for y in lines]
    return shapely.box(0, 0, side, side) - shapely.union_all(pillars)


def trips(area, count):
    rng, inner = np.random.default_rng(0), NavMesh(area.buffer(-0.35, join_style="mitre"))
    return spread_groups(inner, (1,) * count, [], rng), inner.sample(rng, count)


def ours(area, count):
    mesh, rng = NavMesh(area), np.random.default_rng(1)
    crowd = Crowd(mesh)
    for start, goal in zip(*trips(area, count), strict=True):
        crowd.add(start, goal)

    def step():
        crowd.step(TICK)
        for agent in np.flatnonzero(crowd.arrived):
            crowd.set_goal(agent, mesh.sample(rng, 1, 0.3)[0])

    for _ in range(30 * 90):  # until they have mingled, and keep the planner busy
        step()
    return step


def rvo2(area, count):
    import pyrvo

    peer = pyrvo.RVOSimulator(TICK, 3.0, 10, 2.0, 1.0, 0.2, 1.3)
    for ring in shapely.get_rings(shapely.orient_polygons(area, exterior_cw=True)):
        peer.add_obstacle(ring.coords[:-1])
    peer.process_obstacles()
    for agent, (start, goal) in enumerate(zip(*trips(area, count), strict=True)):
        peer.add_agent(tuple(start))
        peer.set_agent_pref_velocity(agent, tuple(1.3 * (goal - start) / np.hypot(*(goal - start))))
    return peer.do_step


def jupedsim(area, count):
    import jupedsim as jps

    peer = jps.Simulation(model=jps.CollisionFreeSpeedModel(), geometry=area, dt=TICK)
    stage = peer.add_direct_steering_stage()
    way = {"stage_id": stage, "journey_id": peer.add_journey(jps.JourneyDescription([stage]))}
    for start, goal in zip(*trips(area, count), strict=True):
        agent = jps.CollisionFreeSpeedModelAgentParameters(
            position=tuple(start), desired_speed=1.3, **way
        )
        peer.agent(peer.add_agent(agent)).target = tuple(goal)
    return peer.iterate


def simulation(area, count):
    """A step of a Simulation with all the shipped personalities, and a user who looks round."""
    mix = ", ".join(f"{name} = 1" for name in SHIPPED_NAMES)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "square.toml")
        crowd = f"[crowd]\ngroup_sizes = [7, 2, 1]\npersonalities = {{ {mix} }}"
        file.write_text(f'[ground]\narea = "{area.wkt}"\n{crowd}')
        world = load_world(file, count=count)
    whole = Simulation(world)

    def step():
        whole.step({"me": InputFrame(Pose.facing((*world.start, 1.6), 0.1 * whole.time))})

    for _ in range(30 * 90):
        step()
    return step


def seconds(step, count):
    times = [time.perf_counter()]
    for _ in range(count):
        step()
        times.append(time.perf_counter())
    return np.diff(times)


def race(title, area, count, own, peers):
    steps = [make(area, count) for make in (own, *peers)]
    rounds = [
        [seconds(step, 10 if k else 180) for k, step in enumerate(steps)] for _ in range(ROUNDS)
    ]
    mine, *theirs = map(np.concatenate, zip(*rounds, strict=True))
    ratios = (
        f"{times.mean() / mine.mean():.1f} x {peer.__name__} ({1e3 * times.mean():.1f} ms)"
        for peer, times in zip(peers, theirs, strict=True)
    )
    late = np.percentile(mine, 99) / mine.mean()
    print(
        f"{title}: {1e3 * mine.mean():.2f} ms, 99th percentile {late:.1f} x that",
        *ratios,
        sep="; ",
        flush=True,
    )


def soak(minutes):
    """Print the step's time and the memory. It has its own process, apart from the peers'."""
    step, process = simulation(square(10_000, 0.3), 10_000), psutil.Process()
    for minute in range(1, minutes + 1):
        mean, memory = seconds(step, 60 * 90).mean(), process.memory_info().rss
        if minute in (1, minutes) or minute % 5 == 0:
            print(
                f"Minute {minute}: {1e3 * mean:.2f} ms, {memory / 1e6:.0f} MB",
                flush=True,
            )
    print(f"Peak: {peak_bytes(process) / 1e6:.0f} MB")


def peak_bytes(process):
    if sys.platform == "win32":
        return process.memory_info().peak_wset
    if sys.platform == "linux":  # the figure that `resource` gives is inherited from the parent
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=30)
    minutes = parser.parse_args().minutes
    for count, density in ((1000, 0.3), (1000, 1.0), (10_000, 0.3), (10_000, 1.0)):
        peers = (rvo2, jupedsim) if count == 1000 else (rvo2,)
        race(f"Crowd of {count:,} at {density}/m²", square(count, density), count, ours, peers)
    for density in (0.3, 1.0):
        race(
            f"Simulation of 10,000 at {density}/m²",
            square(10_000, density),
            10_000,
            simulation,
            [rvo2],
        )
    if minutes:
        alone = multiprocessing.get_context("spawn").Process(target=soak, args=[minutes])
        alone.start()
        alone.join()
