"""Reads the steps of a rehearsal. Every name is checked here, before anything runs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from npc.behaviour.rules.steps import LONGEST_WAIT
from passerby.authoring.npc_observer import NEAR
from passerby.authoring.rehearsal.expectation_parser import parse_expectation
from passerby.authoring.rehearsal.expectations import Expectation
from passerby.authoring.rehearsal.names import Place, Who, WorldNames, known_among
from passerby_base.errors import PasserbyError
from passerby_base.spelling import find_name, fold, known_name, no_such, number_in
from worlds import World
from worlds.errors import located

VERBS = (
    *(
        "go to",
        "follow",
        "queue at",
        "look at",
        "look away",
        "gesture",
        "point at",
        "reply",
        "call",
    ),
    *("touch", "wait", "raise", "leave", "arrive", "expect"),
)
NEED_NO_VISITOR = ("wait", "raise", "arrive")
LONGEST_STEP = 400
"""Characters: room for the longest line that anyone can say."""
MOST_STEPS = 1000
LONGEST_REHEARSAL = 3600.0
"""Simulated seconds."""


class Act(NamedTuple):
    """One thing for the visitor to do."""

    text: str
    verb: str
    target: Who | Place | None = None
    argument: str = ""
    """A gesture's or an event's name, or a reply."""
    seconds: float | None = None


class Rehearsal(NamedTuple):
    name: str
    steps: tuple[Act | Expectation, ...]


def read_rehearsals(world: World) -> list[Rehearsal]:
    """The rehearsals in a world's file. One that has no name is called by its number."""
    names = WorldNames(world)
    rehearsals: list[Rehearsal] = []
    for number, table in enumerate(world.rehearsals, 1):
        name = " ".join(table.name.split())
        with located(f'rehearsal "{name}"' if name else f"rehearsal {number}"):
            if find_name(name or str(number), [other.name for other in rehearsals]):
                raise PasserbyError("that name is taken. Give every rehearsal its own.")
            rehearsals.append(parse_rehearsal(name or str(number), table.do, names))
    return rehearsals


def parse_rehearsal(name: str, texts: Sequence[str], names: WorldNames) -> Rehearsal:
    if not 0 < len(texts) <= MOST_STEPS:
        raise PasserbyError(f'give it from 1 to {MOST_STEPS:,} steps, as in do = ["wait 10"].')
    steps = []
    is_here = True
    for number, text in enumerate(texts, 1):
        with located(f"step {number}"):
            step = parse_step(text, names)
            if isinstance(step, Act):
                is_here = _presence_after(step, is_here=is_here, is_first=number == 1)
            steps.append(step)
    if sum(step.seconds or 0 for step in steps if isinstance(step, Act)) > LONGEST_REHEARSAL:
        raise PasserbyError(f"it would last over {LONGEST_REHEARSAL:,g} s. Split it in two.")
    return Rehearsal(name, tuple(steps))


def _presence_after(act: Act, *, is_here: bool, is_first: bool) -> bool:
    if act.verb == "arrive" and is_here and not is_first:
        raise PasserbyError('the visitor is already here. Put "leave" before this step.')
    if not is_here and act.verb not in NEED_NO_VISITOR:
        raise PasserbyError('the visitor has left. Put "arrive" before this step.')
    return act.verb == "arrive" or (is_here and act.verb != "leave")


def parse_step(written: str, names: WorldNames) -> Act | Expectation:
    if len(written) > LONGEST_STEP:
        raise PasserbyError(f"a step has at most {LONGEST_STEP} characters. Shorten this one.")
    text = " ".join(written.split())
    verb, rest = _split_verb(text, names)
    match verb:
        case "expect":
            return parse_expectation(text, rest, names)
        case "look away" | "leave" if rest:
            raise PasserbyError(f'"{verb}" takes nothing after it. Remove "{rest}".')
        case "look away" | "leave" | "call" | "arrive" if not rest:
            return Act(text, verb)
        case "wait":
            return Act(text, verb, seconds=number_in(rest, 0, LONGEST_WAIT, verb, "seconds", "5"))
        case "reply" if not rest:
            raise PasserbyError('"reply" takes the words of a reply, as in "reply Deal."')
        case "reply":
            return Act(text, verb, argument=rest)
        case "gesture":
            name, whom = _split_at(rest, names.gestures, "gesture")
            return Act(text, verb, _npc(whom, names) if whom else None, name)
        case "raise":
            name, where = _split_at(rest, names.events, "event")
            return Act(text, verb, names.target(where) if where else None, name)
        case "follow":
            return _parse_follow(text, rest, names)
        case "queue at":
            return Act(text, verb, names.queues[known_among(rest, names.queues, "queue")])
        case "call" | "touch":
            return Act(text, verb, _npc(rest, names))
    target = names.target(re.sub(r"(?i)^at ", "", rest) if verb == "arrive" else rest)
    _check_target(verb, target, names)
    return Act(text, verb, target)


def _split_verb(text: str, names: WorldNames) -> tuple[str, str]:
    words = text.split(" ")
    for count in (2, 1):
        if verb := find_name(" ".join(words[:count]), VERBS):
            return verb, " ".join(words[count:])
    if gesture := find_name(text, names.gestures):
        raise PasserbyError(f'no step "{text}". Write it as "gesture {gesture}".')
    count = 2 if fold(words[0]) in ("go", "look", "point", "queue") else 1
    raise PasserbyError(no_such(" ".join(words[:count]), VERBS, "step"))


def _split_at(text: str, known: Sequence[str], what: str) -> tuple[str, str]:
    """The name, and what follows "at", in "wave" or "wave at rosa"."""
    parts = re.fullmatch(r"(?i)(.+) at (.+)", text)
    if not parts or find_name(text, known):
        return known_name(text, known, what), ""
    return known_name(parts[1], known, what), parts[2]


def _parse_follow(text: str, rest: str, names: WorldNames) -> Act:
    timed = re.fullmatch(r"(?i)(.+) for (.*)", rest)
    if not timed or names.find_who(rest):
        return Act(text, "follow", _npc(rest, names))
    seconds = number_in(timed[2], 0, LONGEST_WAIT, f"follow {timed[1]} for", "seconds", "20")
    return Act(text, "follow", _npc(timed[1], names), seconds=seconds)


def _npc(text: str, names: WorldNames) -> Who:
    who = names.who(text)
    _check_target("", who, names)
    return who


def _check_target(verb: str, target: Who | Place, names: WorldNames) -> None:
    if target.kind == "user":
        raise PasserbyError("it is the visitor who does this. Name someone else.")
    if isinstance(target, Who) and verb == "arrive":
        raise PasserbyError('"arrive at" takes a place, or x and y. Then "go to" the person.')
    if isinstance(target, Place) and verb in ("go to", "arrive"):
        gap = names.world.bare_mesh.area.distance(target.shape)
        if gap > NEAR:
            raise PasserbyError(f"{target.name} is not on the ground. Name a place that is.")
    if verb == "point at" and "point" not in names.gestures:
        raise PasserbyError('this world\'s gesture folder leaves out "point". Put it back.')
