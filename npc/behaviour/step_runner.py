"""Carries out a rule's steps, by the methods that scripts use."""

from collections.abc import Sequence
from numbers import Real

from npc.behaviour.conditions import key_in
from npc.behaviour.controller import NpcController
from npc.behaviour.personality import Rule
from npc.behaviour.steps import THERE, Step, parse_assignment
from npc.behaviour.triggers import Trigger
from npc.scripting import Npc, User

LASTING_VERBS = ("follow", "lead", "go")
"""Steps that go on wherever the user looks, and that only a gesture interrupts."""
GREETING_VERBS = {"shake hands": "handshake", "high five": "high_five"}


def takes_over(rule: Rule) -> bool:
    """Whether a rule's answer may send an NPC somewhere, and so ends whatever else it was about."""
    verbs = {step.verb for steps in rule.answers for step in steps}
    return bool(rule.script or verbs & {*LASTING_VERBS, "leave", "flee"})


async def run_steps(npc: Npc, user: User, controller: NpcController, steps: Sequence[Step]) -> None:
    trigger = controller.trigger
    greeting_at = {GREETING_VERBS[v]: k for k, (v, *_) in enumerate(steps) if v in GREETING_VERBS}
    for number, (verb, argument, seconds) in enumerate(steps):
        controller.coming_greetings = [name for name, k in greeting_at.items() if k > number]
        match verb:
            case "wait":
                await npc.wait(float(argument))
            case "play":
                await npc.play(argument, seconds)
            case "say" | "express":
                await getattr(npc, verb)(argument)
            case "shake hands" | "high five" | "mirror":
                if not await _answer_in_kind(npc, verb, trigger):
                    # The rest of the rule was written for hands that have met.
                    if not controller.is_greeting_dropped:
                        controller.board.trigger(controller.row, controller.user, "left hanging")
                    return
            case "look" if argument == THERE:
                if user.pointed:
                    await npc.look_at(user.pointed)
            case "go" | "lead" | "point" if argument == THERE and THERE not in npc.goals:
                if user.pointed:
                    await getattr(npc, "go_to" if verb == "go" else verb)(user.pointed)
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


async def _answer_in_kind(npc: Npc, verb: str, trigger: Trigger) -> bool:
    """Greet the user or copy their gesture. Returns False if that is left hanging."""
    if verb == "mirror":
        return await npc.mirror(trigger.name if trigger.kind == "gesture" else "")
    return await (npc.shake_hands() if verb == "shake hands" else npc.high_five())
