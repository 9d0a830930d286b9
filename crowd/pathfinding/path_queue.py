"""The agents that wait for the planner, first come, first served: a list linked through them."""

import numpy as np

from crowd.agents import NOBODY
from crowd.compiled import kernel
from passerby_base.arrays import Ints, Records

FIRST, LAST, LENGTH = range(3)


def empty_queue() -> Ints:
    return np.array([NOBODY, NOBODY, 0])


@kernel
def enqueue(agents: Records, queue: Ints, slot: int, request: int) -> None:
    agent = agents[slot]
    agent.request = max(agent.request, request)
    if not agent.queued:
        agent.queued, agent.next_in_queue = True, NOBODY
        if queue[LENGTH]:
            agents[queue[LAST]].next_in_queue = slot
        else:
            queue[FIRST] = slot
        queue[LAST] = slot
        queue[LENGTH] += 1


@kernel
def dequeue(agents: Records, queue: Ints) -> None:
    """Remove the first agent, which has been served."""
    agent = agents[queue[FIRST]]
    agent.queued = False
    queue[FIRST] = agent.next_in_queue
    queue[LENGTH] -= 1
