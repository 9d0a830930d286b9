"""Runs a world for a long time, and reports on its seats, its queues and whoever is stuck.

    uv run benchmarks/life.py station plaza --minutes 30

It exits with 1 if anyone is stuck, a seat is held twice, or a queue stops or serves out of order.
"""

import argparse
import sys

from harness.life_watch import LifeWatch
from worlds import Simulation, load_world


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", default=["station", "plaza"])
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    faults = []
    for name in options.worlds:
        watch = LifeWatch(Simulation(load_world(name), options.seed))
        watch.run(60 * options.minutes)
        print(f"{name}: {watch.summary()}", *watch.faults, sep="\n  ", flush=True)
        faults += watch.faults
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
