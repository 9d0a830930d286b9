"""The steps that a personality's rules are written in, such as "play wave"."""

import math
import re
from collections.abc import Collection
from typing import NamedTuple

from npc.animation.face import EXPRESSIONS
from npc.body.clips import UPPER_BODY_CLIPS
from npc.errors import PersonalityError
from passerby_base.spelling import find_name, fold, known_name, no_such, number_in

BARE_VERBS = (
    *("approach", "flee", "leave", "mirror", "step back", "stop"),
    *("shake hands", "high five"),
)
"""The verbs that take nothing after them."""
VERBS = (
    *BARE_VERBS,
    *("go", "lead", "point", "count", "express", "follow", "forget", "look", "mood"),
    *("play", "raise", "remember", "say", "wait"),
)
LOOK_TARGETS = ("at user", "at event", "away", "ahead", "there")
THERE = "there"
"""In place of a goal's name: what the user last pointed at. A goal of that name comes first."""
LONGEST_WAIT = 600.0
LONGEST_LINE = 300
LONGEST_NAME = 64


class Vocabulary(NamedTuple):
    """What a world gives its personalities to name."""

    gestures: Collection[str]
    clips: Collection[str] = ()
    """Its own, beside the shipped ones."""
    places: Collection[str] | None = None
    """None, where there is no world to ask, allows any."""


class Step(NamedTuple):
    """One step of a rule, parsed."""

    verb: str
    argument: str = ""
    seconds: float | None = None
    """For how long a clip is played, if the step says."""

    def __str__(self) -> str:
        lasting = "" if self.seconds is None else f" for {self.seconds:g}"
        return f"{self.verb} {self.argument}{lasting}".strip()


def parse_step(text: str, vocabulary: Vocabulary) -> Step:
    if bare := find_name(text, BARE_VERBS):
        return Step(bare)
    first, *rest = text.split() or [""]
    is_two_words = fold(first) in ("step", "shake", "high")
    verb = known_name(text if is_two_words else first, VERBS, "step")
    argument = " ".join(rest)
    if verb in BARE_VERBS:
        raise PersonalityError(f'"{verb}" takes nothing after it. Remove "{argument[:100]}".')
    match verb:
        case "go" if not argument:
            raise PersonalityError('"go" takes the name of a goal, as in "go to fountain".')
        case "go" | "lead" | "point" if fold(argument) == THERE:
            argument = find_name(THERE, vocabulary.places or ()) or THERE
        case "go" | "lead" | "point" if argument and vocabulary.places is not None:
            argument = known_place(argument, vocabulary.places)
        case "play":
            return _parse_play(argument, {*UPPER_BODY_CLIPS, *vocabulary.clips})
        case "express":
            argument = known_name(argument, EXPRESSIONS, "expression")
        case "look":
            places = [f"at {place}" for place in vocabulary.places or ()]
            if vocabulary.places is not None or not fold(argument).startswith("at "):
                argument = known_name(argument, (*LOOK_TARGETS, *places), "way to look")
            argument = find_name(argument, LOOK_TARGETS) or argument
        case "wait" | "follow" if argument or verb == "wait":
            argument = f"{number_in(argument, 0, LONGEST_WAIT, verb, 'seconds', '0.5'):g}"
        case "say":
            argument = checked_line(argument)
        case "remember":
            name, value = parse_assignment(argument)
            argument = name if value is True else f"{name} = {argument.partition('=')[2].strip()}"
        case "count" | "forget" | "mood" | "raise":
            argument = checked_name(argument, verb)
    return Step(verb, argument)


def _parse_play(text: str, clips: Collection[str]) -> Step:
    """The step for "wave" or "wave for 20". A clip's own name may have a "for" in it."""
    timed = re.fullmatch(r"(?i)(.+) for(?: (.*))?", text)
    if not timed or find_name(text, clips):
        return Step("play", known_name(text, clips, "clip"))
    clip = known_name(timed[1], clips, "clip")
    seconds = number_in(timed[2] or "", 0, LONGEST_WAIT, f"play {clip} for", "seconds", "20")
    return Step("play", clip, seconds)


def checked_line(text: str) -> str:
    line = " ".join(text.split())
    if not 0 < len(line) <= LONGEST_LINE:
        raise PersonalityError(f'"say" takes from 1 to {LONGEST_LINE} characters to say.')
    return line


def checked_name(text: str, verb: str) -> str:
    if not 0 < len(text.strip()) <= LONGEST_NAME or "=" in text:
        raise PersonalityError(f'"{verb}" takes a name, of 1 to {LONGEST_NAME} characters.')
    return text.strip()


def parse_assignment(text: str) -> tuple[str, bool | float | str]:
    """The name and value in "greeted", "waves = 2" or "colour = red"."""
    name, equals, written = (part.strip() for part in text.partition("="))
    name = checked_name(name, "remember")
    if not equals or fold(written) in ("true", "false"):
        return name, fold(written) != "false"
    if not written:
        raise PersonalityError(f'"remember {name} =" needs a value, as in "remember {name} = 2".')
    if re.fullmatch(r"-?\d+,\d+", written):
        raise PersonalityError(f'write "{written}" with a decimal point.')
    try:
        number = float(written)
    except ValueError:
        return name, written.strip("\"'")
    return name, number if math.isfinite(number) else written


def known_place(text: str, places: Collection[str]) -> str:
    """The place that a text names. People write "to the fountain" as readily as "fountain"."""
    shorter = re.sub(r"(?i)^((to|at) )?(the )?", "", text)
    if name := find_name(text, places) or find_name(shorter, places):
        return name
    if not places:
        raise PersonalityError(
            f'no goal "{shorter[:100]}". Give a [[goal]] of the world that name.'
        )
    raise PersonalityError(no_such(shorter, places, "goal"))
