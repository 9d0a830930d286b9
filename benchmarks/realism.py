"""The crowd beside real people, and RiMEA's scenes: uv run benchmarks/realism.py [PLOT]

The real figures are from experiments by Forschungszentrum Jülich and the University of Wuppertal,
measured with PedPy. Each of ours is the mean of three seeds. With PASSERBY_TEST_DATA, it also walks
the tracks filmed in three streets, which CONTRIBUTING.md credits.
"""

import os
import sys
from pathlib import Path

import numpy as np
import shapely
from matplotlib.figure import Figure

from crowd import Crowd, NavMesh
from harness import streets
from worlds.model.placement import spread_groups

ONE_WAY = [
    (0.50, 1.34),
    (0.55, 1.38),
    (0.67, 1.34),
    (1.14, 1.20),
    (1.56, 0.99),
    (1.68, 0.96),
    (2.06, 0.66),
    (2.46, 0.43),
    (3.06, 0.34),
]
"""People per m², and their mean speed, in a corridor 1.8 m wide."""
box = shapely.box


class Trial:
    def __init__(self, area, seed):
        self.crowd = Crowd(NavMesh(area), seed)
        self.rng = np.random.default_rng(seed)
        self.area = area

    def add(self, position, goal):
        return self.crowd.add(position, goal, np.clip(self.rng.normal(1.38, 0.12), 1.0, 1.8))

    def fill(self, room, count, goal_of):
        spots = spread_groups(NavMesh(room.buffer(-0.22)), (1,) * count, [], self.rng)
        return [self.add(spot, goal_of(spot)) for spot in spots]

    def empty(self, is_out, watched=None):
        """When each of those watched got out."""
        times, crowd, watched = [], self.crowd, set(watched or self.crowd.ids)
        for tenth in range(9000):
            crowd.step(0.1)
            for agent in crowd.ids[is_out(crowd.ids, *crowd.positions.T)]:
                crowd.remove(agent)
                if agent in watched:
                    times.append(tenth / 10)
            assert shapely.contains_xy(self.area, *crowd.positions.T).all(), "a wall was crossed"
            if len(times) == len(watched):
                return np.array(times)
        raise AssertionError("someone never got out")

    def speeds(self, within):
        before = self.crowd.positions
        self.crowd.step(0.5)
        after = self.crowd.positions
        return 2 * np.hypot(*(after - before).T)[within(after[:, 0])]


def flow(times):
    return (len(times) - 1) / np.ptp(times)


def one_way(seed, density):
    trial = Trial(box(-1, 0, 200, 1.8), seed)
    for k in range(round(90 * 1.8 * density)):
        y = 0.35 + 0.55 * (2 * k % 3) + trial.rng.uniform(-0.1, 0.1)
        trial.add((k / 1.8 / density, y), (199, y))
    trial.crowd.step(10)
    seen = [trial.speeds(lambda x: np.abs(x - 50) < 12) for _ in range(20)]
    return np.mean(list(map(len, seen))) / (24 * 1.8), np.concatenate(seen).mean()


def gate(seed):
    room = box(-2.8, 0, 2.8, 6.7)
    neck = shapely.Polygon(
        [(-0.4, 0), (0.4, 0), (0.25, -0.15), (0.25, -1.1), (-0.25, -1.1), (-0.25, -0.15)]
    )
    trial = Trial(room | neck | box(-2, -3, 2, -1.1), seed)
    trial.fill(room, 75, lambda spot: (0, -2.5))
    return flow(trial.empty(lambda ids, x, y: y < -1.2))


def counterflow(seed):
    """Two people a second enter at each end."""
    trial, speeds, way = Trial(box(-12, 0, 12, 4), seed), [], {}
    for half in range(220):
        for side in (1, -1):
            spots = np.column_stack([np.full(5, -6.0 * side), trial.rng.uniform(0.3, 3.7, 5)])
            clear = [at for at in spots if (np.hypot(*(trial.crowd.positions - at).T) > 0.45).all()]
            for spot in clear[:1]:
                way[trial.add(spot, (11 * side, spot[1]))] = side
        in_the_middle = trial.speeds(lambda x: np.abs(x) < 2)
        if half > 50:
            speeds.extend(in_the_middle)
        for agent, (x, _) in zip(trial.crowd.ids, trial.crowd.positions, strict=True):
            if x * way[agent] > 6.2:
                trial.crowd.remove(agent)
    return np.mean(speeds)


def corridor(seed):
    trial = Trial(box(-1, 0, 44, 2), seed)
    trial.crowd.add((0, 1), (43, 1), 1.33)
    return trial.empty(lambda ids, x, y: x > 40)[0]


def corner(seed):
    trial = Trial(box(0, 0, 12, 2) | box(10, 0, 12, 14), seed)
    trial.fill(box(0, 0, 6, 2), 20, lambda spot: (11, 13.5))
    return trial.empty(lambda ids, x, y: y > 12).max()


def door(seed):
    trial = Trial(box(0, 0, 8, 5) | box(8, 2, 8.2, 3) | box(8.2, 0, 12, 5), seed)
    trial.fill(box(0, 0, 8, 5), 100, lambda spot: (11, 2.5))
    return flow(trial.empty(lambda ids, x, y: x > 8.6))


def two_rooms(seed, against):
    trial = Trial(box(0, 0, 10, 10) | box(10, 4, 20, 6) | box(20, 0, 30, 10), seed)
    going = trial.fill(box(0, 0, 5, 10), 100, lambda spot: (29, spot[1]))
    trial.fill(box(25, 0, 30, 10), against, lambda spot: (1, spot[1]))
    return trial.empty(lambda ids, x, y: np.where(ids < 100, x > 23, x < 7), going).max()


def hall(seed, exits):
    doors = np.array([(7.5, -2), (22.5, -2), (7.5, 22), (22.5, 22)])[:exits]
    trial = Trial(
        shapely.union_all(
            [box(0, 0, 30, 20), *(box(x - 0.5, y - 2, x + 0.5, y + 2) for x, y in doors)]
        ),
        seed,
    )
    trial.fill(box(0, 0, 30, 20), 1000, lambda spot: doors[np.hypot(*(doors - spot).T).argmin()])
    return trial.empty(lambda ids, x, y: np.abs(y - 10) > 10.5).max()


def overtaking(seed, abreast):
    """Seconds that someone at 1.4 m/s loses over 40 m, to people at 0.9 who walk abreast."""
    times = []
    for others in ((0.0, -0.65, 0.65)[:abreast], ()):
        trial = Trial(box(-1, -2, 60, 2), seed)
        fast = trial.crowd.add((0, trial.rng.uniform(-0.3, 0.3)), (59, 0), 1.4)
        trial.crowd.group([trial.crowd.add((4, y), (59, 0), 0.9) for y in others])
        times.append(trial.empty(lambda ids, x, y: x > 40, [fast])[0])
    return times[0] - times[1]


def street(file):
    real = streets.steady_walkers(file)
    walked = streets.simulate(real)
    ours, theirs = streets.passes(walked), streets.passes(real)
    print(
        f"{file.stem}, {len(real)} walkers: {ours.count} passes, people {theirs.count};",
        f"median {ours.median:.2f} m, people {theirs.median:.2f};",
        f"closest tenth {ours.closest_tenth:.2f} m, people {theirs.closest_tenth:.2f};",
        f"{streets.path_error(walked, real):.2f} m from the real path,",
        f"a straight line {streets.path_error(streets.straightened(real), real):.2f}",
    )


def mean(scene, *more):
    return np.mean([scene(seed, *more) for seed in range(3)], axis=0)


def plot(curve, file):
    figure = Figure((6.4, 3.8), dpi=130, layout="constrained")
    axes = figure.add_subplot(
        xlabel="People per m²", ylabel="Mean speed, m/s", xlim=(0, 3.4), ylim=(0, 1.7)
    )
    real = np.array(ONE_WAY).T
    axes.fill_between(
        real[0], 0.8 * real[1], 1.2 * real[1], color="#e4e9ef", label="Within 20% of them"
    )
    axes.plot(*real, "o", color="#2f4a6b", label="Real people, at Jülich")
    axes.plot(*np.transpose(curve), color="#d9831a", lw=2, label="Passerby")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(file)


if __name__ == "__main__":
    if folder := os.environ.get("PASSERBY_TEST_DATA"):
        for name in streets.NAMES:
            street(Path(folder) / "open_air" / f"{name}.txt")
    else:
        print("The streets are left out: set PASSERBY_TEST_DATA to the folder that has open_air.")
    print(
        "Lost to one, two and three slower:", *(f"{mean(overtaking, n):.1f} s" for n in (1, 2, 3))
    )
    curve = [mean(one_way, density) for density in np.arange(0.25, 3.3, 0.25)]
    for density, real in ONE_WAY:
        speed = np.interp(density, *np.transpose(curve))
        print(f"One way at {density}/m²: {speed:.2f} m/s; people {real}")
    print(f"75 through a 0.5 m gate: {mean(gate):.2f} a second; people 1.15")
    print(f"Counterflow in a 4 m corridor: {mean(counterflow):.2f} m/s; people 1.02")
    print(f"One along 40 m: {mean(corridor):.1f} s")
    print(f"20 round a corner: {mean(corner):.1f} s")
    print(f"100 through a 1 m door: {mean(door):.2f} a second")
    print(
        "100 against 0, 10, 50 and 100:", *(f"{mean(two_rooms, n):.0f} s" for n in (0, 10, 50, 100))
    )
    print("1,000 by four exits, and by two:", *(f"{mean(hall, n):.0f} s" for n in (4, 2)))
    for file in sys.argv[1:]:
        plot(curve, file)
