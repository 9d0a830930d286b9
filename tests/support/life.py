"""Small worlds with things to do, and who is doing what in them."""

import numpy as np

from npc.body.pose import SITTING
from worlds import TICK

YARD = (
    '[ground]\narea = "POLYGON ((-12 -10, 12 -10, 12 10, -12 10, -12 -10))"\n[user]\nat = [-11, -9]'
)


def table(name, /, **keys):
    def written(value):
        return f'"{value}"' if isinstance(value, str) else value

    return "\n".join([f"[[{name}]]", *(f"{key} = {written(value)}" for key, value in keys.items())])


def play(sim, seconds, commands=()):
    """The events of so many seconds with no user."""
    events = sim.step({}, commands)
    return events + [event for _ in range(round(seconds / TICK) - 1) for event in sim.step({})]


def film(sim, seconds, every=0.5):
    """Snapshots at even steps, with no user."""
    for _ in range(round(seconds / every)):
        play(sim, every)
        yield sim.snapshot()


def seated(snapshot):
    """The places of those who sit, by name."""
    rows = np.flatnonzero(snapshot.postures.support[:, SITTING] > 0.99)
    return {snapshot.names[row]: snapshot.positions[row, :2] for row in rows}


def facing_error(sim, name, point):
    """Degrees by which someone's body misses a point."""
    state = sim.npc(name)
    dx, dy = np.subtract(point[:2], state.position[:2])
    return abs(np.degrees(np.angle(np.exp(1j * (np.arctan2(dy, dx) - state.heading)))))
