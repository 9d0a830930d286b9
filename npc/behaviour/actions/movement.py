"""The ways an NPC moves in answer to someone: toward them, with them, and away."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from npc.behaviour.actions import speech
from npc.behaviour.controller import Look, NpcController
from npc.events import Unreachable
from npc.interface import Intent
from passerby_base.arrays import Floats

LONGEST_APPROACH, LONGEST_RETREAT = 30.0, 6.0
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
STEP_BACK = 0.8
FLEEING_PACE, TIRED_PACE = 2.4, 1.8
"""At first, and after LONGEST_RETREAT."""
POINTS_RIGHT = math.radians(50)
"""How far to the right of straight ahead the clip `point` points."""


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
            moved_at = controller.time if controller.speed > 0.1 else moved_at
            await controller.next_step()
    return controller.distance_to(goal) < NEAR_ENOUGH


async def go_to(controller: NpcController, goal: Floats) -> bool:
    """Go to a point instead of to any exit. Returns whether it got there."""
    if not controller.trigger.is_ambient:
        controller.known_engagement = controller.engagement
    if controller.row in controller.board.leaving:
        controller.board.departures.append((controller.row, None))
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
    controller.board.departures.append((controller.row, name))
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


async def point_at_subject(controller: NpcController) -> None:
    await controller.finish_clip()
    await point(controller, controller.subject_eyes[:2], straight=True, is_sign=True)


async def point(
    controller: NpcController, goal: Floats, *, straight: bool = False, is_sign: bool = False
) -> None:
    """Point straight at a goal, or else along the way to it. A sign is a gesture at the subject."""
    route = None if straight else controller.surroundings.route(controller.position, goal)
    ahead = [] if route is None else [bend for bend in route if controller.distance_to(bend) > 3]
    dx, dy = (ahead[0] if ahead else goal) - controller.position
    await controller.finish_clip()
    look = controller.look
    controller.stands = True
    controller.facing = math.atan2(dy, dx) + POINTS_RIGHT
    try:
        controller.look = controller.board.bodies.eyes(controller.row) + (dx, dy, 0.0)
        await controller.wait(0.6)
        await controller.play("point")
        if is_sign:
            await speech.sign(controller, "point")
        await controller.finish_clip()
    finally:
        controller.look = look
        controller.facing = None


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
        await controller.wait(began + stretch - controller.time)  # cornered, there is no way on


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


def _escape_point(controller: NpcController, danger: Floats, far: float) -> Floats:
    """The end of whichever of several ways off is farthest from the danger."""
    dx, dy = controller.position - danger[:2]
    ways = math.atan2(dy, dx) + np.radians([0, 35, -35, 70, -70, 105, -105])
    ends = controller.position + far * np.column_stack([np.cos(ways), np.sin(ways)])
    reached = (controller.surroundings.slide(controller.position, end) for end in ends)
    return max(reached, key=lambda end: math.dist(end, danger[:2]))
