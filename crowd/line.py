"""The line of agents who wait for the planner. First come, first served."""

import numpy as np

from crowd.agents import NOBODY
from crowd.arrays import Ints, Records
from crowd.compiled import kernel

FIRST, LAST, LENGTH = range(3)


def empty_line() -> Ints:
    return np.array([NOBODY, NOBODY, 0])


@kernel
def ask(agents: Records, line: Ints, slot: int, need: int) -> None:
    agent = agents[slot]
    agent.need = max(agent.need, need)
    if not agent.in_line:
        agent.in_line, agent.next_in_line = True, NOBODY
        if line[LENGTH]:
            agents[line[LAST]].next_in_line = slot
        else:
            line[FIRST] = slot
        line[LAST] = slot
        line[LENGTH] += 1


@kernel
def leave(agents: Records, line: Ints) -> None:
    """The first has been served."""
    agent = agents[line[FIRST]]
    agent.in_line, line[FIRST] = False, agent.next_in_line
    line[LENGTH] -= 1
