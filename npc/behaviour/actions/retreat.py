"""The ways an NPC moves away from someone."""

import math

import numpy as np

from npc.behaviour.actions.movement import go, head_for, moving
from npc.behaviour.controller import Look, NpcController
from passerby_base.arrays import Floats

LONGEST_RETREAT = 6.0
"""Seconds."""
STEP_BACK = 0.8
FLEEING_PACE, TIRED_PACE = 2.4, 1.8
"""At first, and after LONGEST_RETREAT."""


async def step_back(controller: NpcController) -> None:
    dx, dy = toward = controller.subject_eyes[:2] - controller.position
    behind = controller.position - toward * STEP_BACK / max(controller.distance, 1e-9)
    with moving(controller):
        controller.facing = math.atan2(dy, dx)
        head_for(controller, controller.surroundings.slide(controller.position, behind), 0.0, 0.7)
        await controller.wait(1.4)
    controller.stands = True


async def leave(controller: NpcController) -> None:
    """Go on its own way. With none to go on, walk some way off."""
    if controller.board.settings.may_walk_off:
        controller.walk_off("walked off")
        controller.look = Look.FREELY
        await controller.wait(0.6)
        if controller.speed < 0.2:
            heading = controller.board.bodies.headings[controller.row]
            ahead = controller.position + (math.cos(heading), math.sin(heading))
            other = controller.subject_eyes if controller.has_subject else ahead
            goal = _escape_point(controller, other, 6.0)
            await go(controller, goal, longest=LONGEST_RETREAT)


async def flee(controller: NpcController, place: Floats | None, seconds: float | None) -> None:
    """Run from a place, or else from the subject. Given a time, it keeps away for all of it."""
    if not controller.board.settings.may_walk_off:
        return
    controller.walk_off("fled")
    controller.look = Look.FREELY
    tires_at = controller.time + LONGEST_RETREAT
    until = controller.time + (LONGEST_RETREAT if seconds is None else seconds)
    while controller.time < until:
        goal = _escape_point(controller, controller.subject_eyes if place is None else place, 12.0)
        stretch = LONGEST_RETREAT if seconds is None else min(until - controller.time, 1.5)
        began = controller.time
        await go(controller, goal, FLEEING_PACE if began < tires_at else TIRED_PACE, stretch)
        if seconds is None:
            return
        await controller.next_step()
        await controller.wait(began + stretch - controller.time)  # cornered, there is no way on


def _escape_point(controller: NpcController, danger: Floats, far: float) -> Floats:
    """The end of whichever of several ways off is farthest from the danger."""
    dx, dy = controller.position - danger[:2]
    ways = math.atan2(dy, dx) + np.radians([0, 35, -35, 70, -70, 105, -105])
    ends = controller.position + far * np.column_stack([np.cos(ways), np.sin(ways)])
    reached = (controller.surroundings.slide(controller.position, end) for end in ends)
    return max(reached, key=lambda end: math.dist(end, danger[:2]))
