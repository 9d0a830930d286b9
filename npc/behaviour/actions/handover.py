"""Giving a thing to the subject, and taking one."""

from npc.behaviour.controller import NpcController


async def give(controller: NpcController, thing: str) -> bool:
    raise NotImplementedError


async def take(controller: NpcController, thing: str) -> bool:
    raise NotImplementedError
