"""The steps that a personality's rules are written in, such as "play wave"."""

import math
from collections.abc import Collection
from typing import NamedTuple

from npc.actor import Actor
from npc.body.clips import UPPER_BODY_CLIPS
from npc.face import EXPRESSIONS
from npc.spelling import PersonalityError, known_name

VERBS = ("approach", "express", "look", "play", "say", "wait")
LONGEST_WAIT = 600.0
LONGEST_LINE = 300


class Step(NamedTuple):
    verb: str
    argument: str = ""

    def __str__(self) -> str:
        return f"{self.verb} {self.argument}".strip()


def parse_step(text: str, clips: Collection[str] = ()) -> Step:
    """`clips` are those that a world adds to the shipped ones."""
    first, *rest = text.split() or [""]
    verb, argument = known_name(first, VERBS, "step"), " ".join(rest)
    choices: dict[str, tuple[Collection[str], str]] = {
        "play": ({*UPPER_BODY_CLIPS, *clips}, "clip"),
        "express": (EXPRESSIONS, "expression"),
        "look": (("at user", "away"), "way to look"),
    }
    if verb in choices:
        return Step(verb, known_name(argument, *choices[verb]))
    if verb == "wait":
        return Step(verb, f"{_seconds(argument):g}")
    if verb == "say" and not 0 < len(argument) <= LONGEST_LINE:
        raise PersonalityError(f'"say" takes from 1 to {LONGEST_LINE} characters to say.')
    if verb == "approach" and argument:
        raise PersonalityError(f'"approach" takes nothing after it. Remove "{argument}".')
    return Step(verb, argument)


async def perform(actor: Actor, steps: tuple[Step, ...]) -> None:
    has_played = False
    for verb, argument in steps:
        match verb:
            case "play":
                if has_played:
                    await actor.finish_clip()
                has_played = True
                await actor.play(argument)
            case "say":
                await actor.say(argument)
            case "wait":
                await actor.wait(float(argument))
            case "express":
                await actor.express(argument)
            case "look":
                await (actor.look_away() if argument == "away" else actor.look_at_user())
            case "approach":
                await actor.approach()
    await actor.finish_clip()


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0.0 <= seconds <= LONGEST_WAIT:
        raise PersonalityError(
            f'"wait" takes seconds from 0 to {LONGEST_WAIT:g}, with a decimal point as in '
            f'"wait 0.5", not "{text}".'
        )
    return seconds
