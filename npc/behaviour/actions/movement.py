"""The ways an NPC moves toward someone, with them, and to a place."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from npc.behaviour.actions import speech
from npc.behaviour.controller import Look, NpcController
from npc.events import Unreachable
from npc.interface import Intent
from passerby_base.arrays import Floats

LONGEST_APPROACH = 30.0
"""Seconds."""
STUCK_AFTER = 3.0
"""Seconds without moving, after which there is no way on."""
ARRIVED = 0.6
"""Metres from a goal that count as having reached it."""
NEAR_ENOUGH = 4 * ARRIVED
"""The same for someone who can get no nearer: others may be standing on it."""
LAGGING, CAUGHT_UP = 4.5, 2.8
"""Metres from the user at which a leader waits, and goes on."""
BECKON_EVERY = 6.0


async def approach(controller: NpcController) -> bool:
    """Walk up to the subject, or as near as there is a way. Returns whether it got there."""
    board, subject = controller.board, controller.subject
    assert subject
    near = _comfortable_distance(controller)
    began = moved_at = controller.time
    with moving(controller):
        controller.is_going = not subject.is_user
        while controller.time < min(began + LONGEST_APPROACH, moved_at + STUCK_AFTER):
            goal, seen = _beside_subject(controller, near)
            if (seen and controller.distance <= near + 0.15) or not controller.has_subject:
                break
            velocity = np.zeros(2) if subject.row is None else board.bodies.velocities[subject.row]
            # Someone who is walking away has to be caught up with.
            receding = max(float(velocity @ (goal - controller.position)), 0.0) / (
                controller.distance + 1e-9
            )
            pace = round(1.0 + min(math.hypot(*velocity), 5 * receding) / 1.6, 1)
            head_for(controller, goal + velocity, 0.1 + 0.3 * math.hypot(*velocity), pace)
            moved_at = controller.time if controller.speed > 0.1 else moved_at
            await controller.next_step()
    controller.stands = True
    has_come = controller.distance <= near + 0.5
    if has_come and subject.row is not None:
        controller.look_at(subject)
        speech.be_noticed(controller, subject)
        if controller.distance < board.traits["personal_space"][subject.row]:
            board.trigger_by(controller.row, subject.row, "too close")
    return has_come


async def follow(controller: NpcController, seconds: float) -> None:
    """Keep near the subject, who is a user."""
    near = _comfortable_distance(controller) + 0.2
    until = controller.time + seconds
    controller.stands = controller.escorts = True
    with moving(controller):
        while controller.time < until:
            goal, seen = _beside_subject(controller, near)
            # Setting off takes a wider gap than going on, or it would shuffle at every sway.
            if seen and controller.distance < near + (0.15 if controller.intent else 0.7):
                controller.intent = None
            else:
                pace = round(min(0.6 + 0.25 * controller.distance, 2.2), 1)
                head_for(controller, goal, 0.3, pace)
            await controller.next_step()


async def go(
    controller: NpcController, goal: Floats, pace: float = 1.0, longest: float = math.inf
) -> bool:
    """Walk to a point, for `longest` seconds at most. Returns whether it got there."""
    began = moved_at = controller.time
    with moving(controller):
        controller.is_going = controller.has_gone_somewhere = True
        head_for(controller, goal, 0.0, pace)
        while controller.time < min(began + longest, moved_at + STUCK_AFTER):
            if controller.distance_to(goal) < ARRIVED:
                return True
            is_held = controller.parts.get(controller.row, controller) is not controller
            moved_at = controller.time if is_held or controller.speed > 0.1 else moved_at
            await controller.next_step()
    return controller.distance_to(goal) < NEAR_ENOUGH


async def go_to(controller: NpcController, goal: Floats) -> bool:
    """Go to a point instead of to any exit. Returns whether it got there."""
    if not controller.trigger.is_ambient:
        controller.known_engagement = controller.engagement
    if controller.row in controller.board.leaving:
        controller.board.requests.departures.append((controller.row, None))
    arrived = await go(controller, goal)
    if not arrived:
        controller.board.emit(Unreachable, None, controller.row, goal=goal.tolist())
    return arrived


async def go_out(controller: NpcController, name: str) -> bool:
    """Leave the world by an exit. It returns only if there is no way, or to another's dialogue.

    The walk is left to the crowd, so that thousands can be on their way out at once.
    """
    goal = np.array(controller.surroundings.places[name])
    if controller.surroundings.route(controller.position, goal) is None:
        return await go_to(controller, goal)
    await controller.finish_clip()
    may_walk_off = controller.known_engagement or not controller.trigger.is_ambient
    if controller.engagement and may_walk_off:
        controller.walk_off("walked off")
    controller.board.requests.departures.append((controller.row, name))
    if controller.dialogue and controller.dialogue.lead is not controller:
        controller.dialogue.release(controller.row)
        return True
    controller.is_leaving = True
    while True:
        await controller.next_step()


async def lead(controller: NpcController, goal: Floats) -> bool:
    """Go to a point, and wait whenever the subject lags. Returns whether it got there."""
    controller.stands = True
    controller.escorts = controller.is_to_user
    if controller.surroundings.route(controller.position, goal) is None:
        return False
    moved_at = controller.time
    with moving(controller):
        while controller.distance_to(goal) > ARRIVED:
            if controller.time >= moved_at + 3 * STUCK_AFTER:
                break
            if controller.distance > LAGGING and not _subject_is_ahead(controller, goal):
                if not await _wait_for_subject(controller, goal):
                    return controller.fail("they do not come along")
                moved_at = controller.time
            head_for(controller, goal, 0.0)
            controller.look = Look.FREELY
            moved_at = controller.time if controller.speed > 0.1 else moved_at
            if controller.time > moved_at + 1.0 and controller.distance_to(goal) < NEAR_ENOUGH:
                break
            await controller.next_step()
    controller.look_at(controller.subject)
    return controller.distance_to(goal) < NEAR_ENOUGH


def edge_of(controller: NpcController, middle: Floats) -> Floats:
    """Where to stand for something that has its middle at a point: there, or at its near side."""
    way = controller.position - middle
    apart = max(math.hypot(*way), 1e-9)
    points = middle + np.outer(np.arange(0.0, min(apart, 12.0), 0.25), way / apart)
    return next(filter(controller.surroundings.can_stand, points), middle)


def default_place(controller: NpcController) -> Floats:
    """The nearest named goal that is worth the walk, or else a spot about 15 m off."""
    surroundings = controller.surroundings
    if far := [at for at in surroundings.places.values() if controller.distance_to(at) > 6.0]:
        return np.array(min(far, key=controller.distance_to))
    drawn = surroundings.spots(controller.board.memory(controller.row).random, 24)
    spots = sorted(drawn, key=lambda spot: abs(controller.distance_to(spot) - 15))
    here = controller.position
    return next((spot for spot in spots if surroundings.route(here, spot) is not None), spots[0])


@contextmanager
def moving(controller: NpcController) -> Iterator[None]:
    """A context for setting intents, after which the NPC has none, however it ends."""
    try:
        yield
    finally:
        controller.intent = controller.facing = None
        controller.is_going = False


def head_for(controller: NpcController, goal: Floats, slack: float, pace: float = 1.0) -> None:
    """Set a goal, unless the last is within `slack`: each new one costs a search for a route."""
    before = controller.intent.goal if controller.intent else None
    x, y = before if before and math.dist(before, goal) <= slack else goal.tolist()
    controller.intent = Intent(goal=(x, y), pace=pace)


def _comfortable_distance(controller: NpcController) -> float:
    space = float(controller.board.traits["personal_space"][controller.row])
    return max(controller.board.settings.approach_to, space + 0.3)


def _beside_subject(controller: NpcController, near: float) -> tuple[Floats, bool]:
    """The point to make for, and whether the subject is in sight. If not, it is where they are."""
    eyes = controller.subject_eyes
    own = controller.board.bodies.eyes(controller.row)
    if not controller.surroundings.can_see(own, eyes):
        return eyes[:2], False
    return (eyes + (own - eyes) * (near - 0.1) / max(controller.distance, 1e-9))[:2], True


def _subject_is_ahead(controller: NpcController, goal: Floats) -> bool:
    return math.dist(controller.subject_eyes[:2], goal) < controller.distance_to(goal) - 2.0


async def _wait_for_subject(controller: NpcController, goal: Floats) -> bool:
    """Stand and beckon. Returns whether they come: a user is waited for while they are in range."""
    controller.intent = None
    controller.look_at(controller.subject)
    until = controller.time + (math.inf if controller.is_to_user else LONGEST_APPROACH)
    beckons_at = controller.time + 1.0
    while controller.distance > CAUGHT_UP and not _subject_is_ahead(controller, goal):
        if controller.time >= until or not controller.has_subject:
            return False
        if controller.time >= beckons_at:
            beckons_at += BECKON_EVERY
            controller.board.animator.play(controller.row, "beckon")
        await controller.next_step()
    return True
