"""Pointing at someone, or the way to a place."""

import math

from npc.behaviour.actions import speech
from npc.behaviour.controller import NpcController
from passerby_base.arrays import Floats

POINTS_RIGHT = math.radians(50)
"""How far to the right of straight ahead the clip `point` points."""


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
