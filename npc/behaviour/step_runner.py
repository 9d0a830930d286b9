"""Carries out a rule's steps, by the methods that scripts use."""

from collections.abc import Sequence
from numbers import Real

from npc.behaviour.conditions import key_in
from npc.behaviour.controller import NpcController
from npc.behaviour.personality import Rule
from npc.behaviour.steps import THERE, Step, parse_assignment
from npc.scripting import Npc, User

LASTING_VERBS = ("follow", "lead", "go")
"""Steps that go on wherever the user looks, and that only a gesture interrupts."""


def takes_over(rule: Rule) -> bool:
    """Whether a rule's answer may send an NPC somewhere, and so ends whatever else it was about."""
    verbs = {step.verb for steps in rule.answers for step in steps}
    return bool(rule.script or verbs & {*LASTING_VERBS, "leave", "flee"})


async def run_steps(npc: Npc, user: User, controller: NpcController, steps: Sequence[Step]) -> None:
    trigger = controller.trigger
    for verb, argument in steps:
        match verb:
            case "wait":
                await npc.wait(float(argument))
            case "play" | "say" | "express":
                await getattr(npc, verb)(argument)
            case "shake hands" | "high five":
                if not await getattr(npc, verb.replace(" ", "_"))():
                    controller.board.trigger(controller.row, controller.user, "left hanging")
                    return
            case "go" | "lead" | "point" | "look" if argument == THERE and (
                verb == "look" or THERE not in npc.goals
            ):
                method = {"go": "go_to", "look": "look_at"}.get(verb, verb)
                if pointed := user.pointed:
                    await getattr(npc, method)(pointed)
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
