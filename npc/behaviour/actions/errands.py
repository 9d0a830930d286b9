"""What an NPC asks of the world's own places: a seat, a place in a queue, or a spot to keep."""

from npc.behaviour.controller import NpcController
from passerby_base.arrays import Floats


def hold_ground(controller: NpcController, *, holds: bool) -> None:
    raise NotImplementedError


async def stay(controller: NpcController) -> None:
    raise NotImplementedError


async def sit(controller: NpcController, near: Floats) -> bool:
    raise NotImplementedError


async def stand(controller: NpcController) -> None:
    raise NotImplementedError


async def queue(controller: NpcController, name: str | None) -> bool:
    raise NotImplementedError
