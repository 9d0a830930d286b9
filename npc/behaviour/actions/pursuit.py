"""The ways an NPC moves with another who is moving too: keeping beside, chasing and hiding."""

import math
from collections.abc import Callable

import numpy as np

from npc.behaviour.actions.movement import STUCK_AFTER, head_for, moving
from npc.behaviour.controller import Look, NpcController
from passerby_base.arrays import Floats

BESIDE, SETS_OFF = 0.75, 1.3
"""Metres from a companion: as they walk, and beyond which someone who stands by them moves up."""
WALKS_ABOVE = 0.25
"""Metres a second."""
LEAD_SECONDS = 1.2
"""How far ahead of a walker their companion aims, so as never to slow down for arriving."""
CATCHES_UP = 1.4
"""The pace that each metre of lag adds."""
CHASING_PACE, CAUGHT, LONGEST_CHASE = 3.5, 0.85, 30.0
"""It outruns anyone who has tired of fleeing. Then metres, and seconds."""
HIDING_SECONDS, HIDING_PACE, BEHIND = 6.0, 1.7, 0.55
PEEKS = 0.27
"""Metres to one side, from where someone who hides can just see round their cover."""


async def accompany(controller: NpcController, seconds: float) -> None:
    """Keep beside the subject, who is an NPC, for as long as they are in the world."""
    assert controller.subject and controller.subject.row is not None
    velocities = controller.board.bodies.velocities
    row = controller.subject.row
    until = controller.time + seconds
    controller.stands = True
    controller.look = Look.FREELY
    with moving(controller):
        controller.is_going = True
        while controller.time < until and controller.has_subject:
            there, velocity = controller.subject_eyes[:2], velocities[row]
            if math.hypot(*velocity) > WALKS_ABOVE:
                _walk_beside(controller, there, velocity)
            elif controller.distance > (SETS_OFF - 0.3 if controller.intent else SETS_OFF):
                side = there + BESIDE * _unit(controller.position - there)
                pace = round(min(0.6 + 0.25 * controller.distance, 2.2), 1)
                head_for(controller, controller.surroundings.slide(there, side), 0.3, pace)
            else:
                controller.intent = None
            await controller.next_step()


async def chase(controller: NpcController, seconds: float | None) -> bool:
    """Run after the subject. Returns whether it caught them, which another NPC feels as a touch."""
    board, subject = controller.board, controller.subject
    assert subject
    moved_at = controller.time
    until = controller.time + (LONGEST_CHASE if seconds is None else seconds)
    controller.look_at(subject)
    with moving(controller):
        controller.is_going = not subject.is_user
        while controller.distance > CAUGHT or not _sees_subject(controller):
            if not controller.has_subject or controller.time >= min(until, moved_at + STUCK_AFTER):
                return controller.fail("they have got away")
            velocity = np.zeros(2) if subject.row is None else board.bodies.velocities[subject.row]
            there = controller.subject_eyes[:2]
            ahead = controller.surroundings.slide(there, there + 0.7 * velocity)
            pace = round(min(CHASING_PACE, controller.distance + math.hypot(*velocity)), 1)
            head_for(controller, ahead, 0.5, pace)
            moved_at = controller.time if controller.speed > 0.1 else moved_at
            await controller.next_step()
    controller.stands = True
    if subject.row is not None:
        board.trigger_by(controller.row, subject.row, "touched")
    return True


async def hide(
    controller: NpcController, cover: Callable[[], Floats | None], seconds: float | None
) -> None:
    """Keep something between itself and the subject. `cover` gives its place, while it is there."""
    until = controller.time + (HIDING_SECONDS if seconds is None else seconds)
    controller.stands = True
    controller.look_at(controller.subject)
    planned_for = np.full(4, np.inf)
    goal = controller.position
    with moving(controller):
        while controller.time < until and controller.has_subject and (at := cover()) is not None:
            both = np.append(at, controller.subject_eyes[:2])
            if np.abs(both - planned_for).max() > 0.15:
                planned_for = both
                goal = _behind(controller, at, _unit(at - both[2:]))
            if controller.distance_to(goal) > (0.12 if controller.intent else 0.3):
                head_for(controller, goal, 0.1, HIDING_PACE)
            else:
                controller.intent = None
            await controller.next_step()


def _walk_beside(controller: NpcController, there: Floats, velocity: Floats) -> None:
    ahead = _unit(velocity)
    left = np.array([-ahead[1], ahead[0]])
    offset = controller.position - there
    aim = there + LEAD_SECONDS * velocity + math.copysign(BESIDE, offset @ left) * left
    lag = max(-float(offset @ ahead), controller.distance - 2 * BESIDE)
    if offset @ ahead > 0 and controller.distance < 3 * BESIDE:
        lag = -float(offset @ ahead)
    pace = min(max(math.hypot(*velocity) / 1.2 + CATCHES_UP * lag, 0.3), CHASING_PACE)
    head_for(controller, controller.surroundings.slide(there, aim), 0.4, round(pace, 1))


def _behind(controller: NpcController, cover: Floats, away: Floats) -> Floats:
    """The first place with room to stand, on the far side of something."""
    left = np.array([-away[1], away[0]])
    aside = math.copysign(PEEKS, (controller.position - cover) @ left) * left
    points = cover + aside + np.outer(np.arange(BEHIND, 6.0, 0.25), away)
    return next(filter(controller.surroundings.can_stand, points), points[0])


def _sees_subject(controller: NpcController) -> bool:
    eyes = controller.board.bodies.eyes(controller.row)
    return controller.surroundings.can_see(eyes, controller.subject_eyes)


def _unit(way: Floats) -> Floats:
    return way / max(math.hypot(*way), 1e-9)
