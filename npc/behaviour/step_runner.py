"""Carries out a rule's steps, by the methods that scripts use."""

from collections.abc import Sequence
from numbers import Real

from npc.behaviour.conditions import key_in
from npc.behaviour.controller import NpcController
from npc.behaviour.steps import Step, parse_assignment
from npc.scripting import Npc, User

LASTING_VERBS = ("follow", "lead", "go")
"""Steps that go on wherever the user looks, and that only a gesture interrupts."""


async def run_steps(npc: Npc, user: User, controller: NpcController, steps: Sequence[Step]) -> None:
    trigger = controller.trigger
    for verb, argument in steps:
        match verb:
            case "wait":
                await npc.wait(float(argument))
            case "play" | "say" | "express":
                await getattr(npc, verb)(argument)
            case "lead" | "point":
                await getattr(npc, verb)(argument or None)
            case "approach" | "flee" | "leave" | "step back" | "stop":
                await getattr(npc, verb.replace(" ", "_"))()
            case "look" if argument in ("away", "ahead"):
                await getattr(npc, f"look_{argument}")()
            case "look" if argument == "at event":
                await npc.look_at(controller.place or user)
            case "look":
                await npc.look_at(user if argument == "at user" else argument)
            case "mirror":
                await npc.mirror(trigger.name if trigger.kind == "gesture" else "")
            case "follow":
                await npc.follow(float(argument) if argument else None)
            case "go":
                await npc.go_to(argument)
            case "raise":
                await npc.raise_event(argument)
            case "mood":
                npc.mood = argument
            case "remember":
                name, value = parse_assignment(argument)
                npc.memory[key_in(npc.memory, name)] = value
            case "count":
                key = key_in(npc.memory, argument)
                known = npc.memory.get(key)
                npc.memory[key] = 1 + (known if isinstance(known, Real) else 0)
            case "forget":
                npc.memory.pop(key_in(npc.memory, argument), None)
            case _:
                raise NotImplementedError(f'the step "{verb}" is parsed, and never run')
