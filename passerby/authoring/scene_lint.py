"""Names in a scene's rules that its world gives no meaning: variables, blanks and things."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches

from npc.behaviour.rules.conditions import Conditions, listed
from npc.behaviour.rules.personality import Personality, Rule
from npc.behaviour.rules.steps import Step
from npc.behaviour.rules.values import blanks_in, parse_assignment
from npc.behaviour.rules.who import ME, THEM, parse_who
from npc.body.items import ITEMS
from passerby.authoring.script_hints import texts_near
from passerby_base.spelling import Names, fold
from worlds import World

FILLED_VERBS = ("set", "remember", "give", "take")


def scene_warnings(world: World, rules: Sequence[Rule]) -> Iterator[str]:
    """Warnings about those of a world's rules that are not shipped."""
    variables = Names([*world.variables, *world.vocabulary.doors, *named(rules, ("set",), "set")])
    memories = named(rules, ("remember", "count"), "memory")
    blanks = Names([*variables, *memories, ME, THEM])
    things = Names([*world.things, *ITEMS, *named(rules, ("give",), "give")])
    for rule in (rule for rule in rules if not rule.shipped):
        for when in conditions_of(rule):
            for name, wanted in (when.world or {}).items():
                if name not in variables:
                    yield warning(rule, f'nothing sets "{name}".{did_you_mean(name, variables)}')
                elif name in world.vocabulary.doors and fold(str(wanted)) not in ("open", "closed"):
                    yield warning(rule, f'"{name}" is a door, and so "open" or "closed".')
        for name in (name for text in _texts(rule) for name in blanks_in(text)):
            if name not in blanks:
                cause = f'nothing sets or remembers "{name}", so its braces are shown as they are.'
                yield warning(rule, cause + did_you_mean(name, blanks))
        wanted_things = () if any(map(blanks_in, things)) else _things(rule)
        for thing in (
            one for one in wanted_things if one and not (one in things or blanks_in(one))
        ):
            yield warning(rule, f'nobody has or gives "{thing}".{did_you_mean(thing, things)}')
        for step in (step for step in steps_of([rule]) if step.verb == "say"):
            if aimed := re.match(r"to ([^:]{1,64}): ", step.argument):
                cause = f'nobody is called "{aimed[1]}", so all of "{aimed[0]}..." is spoken.'
                yield warning(rule, cause + did_you_mean(aimed[1], world.vocabulary.people))
            elif (aimed := re.match(r"to (\S+) ", step.argument)) and world.vocabulary.find_person(
                aimed[1]
            ):
                yield warning(rule, f"to say it to {aimed[1]}, put a colon after the name.")
        yield from (warning(rule, cause) for cause in _unstaffed(world, rule))


def _unstaffed(world: World, rule: Rule) -> Iterator[str]:
    """Warnings that follow from only the crowd staffing counters."""
    crowds = (personality.rules for personality, _ in world.personalities)
    if rule.on.kind in ("customer", "served") and not any(rule in rules for rules in crowds):
        yield f'it never fires: "{rule.on}" comes to a seller, and only the crowd staffs counters.'
    has_crowd = world.count or world.crowd_config.limit
    counters = {queue.name for queue in world.queues if queue.seller is not None}
    for step in steps_of([rule]):
        if step.verb == "queue" and step.argument in counters and not has_crowd:
            yield f"there is no crowd to serve at {step.argument}. A [[queue]] needs no seller."


def value_slips(rule: Rule) -> Iterator[str]:
    """Values that are taken as text, though they look like sums or comparisons."""
    changes = (parse_assignment(s.argument) for s in steps_of([rule]) if s.verb == "remember")
    yield from filter(None, (change.slip("remember") for change in changes))
    for when in conditions_of(rule):
        for name, wanted in (*(when.remembers or {}).items(), *(when.world or {}).items()):
            if isinstance(wanted, str) and re.fullmatch(r"[<>=! ]*-?[\d.]+", wanted):
                yield (
                    f'"{wanted}" is text, which no number matches. '
                    f"Write {name} = 3, or {name} = {{ at_least = 3 }}."
                )


def unasked_questions(personality: Personality) -> Iterator[str]:
    """Warnings about the questions of its own file. An inherited one may be meant for others."""
    asked = {name for rule in personality.rules for name in rule.questions}
    for name, question in personality.questions.items():
        if name not in asked and personality.source.endswith(question.file):
            yield f'{question.file}, question "{question.name}": no rule has the step "ask {name}".'


def conditions_of(rule: Rule) -> list[Conditions]:
    """A rule's own conditions, and those of its questions' answers."""
    return [rule.when, *(each.when for asked in rule.questions.values() for each in asked.answers)]


def steps_of(rules: Sequence[Rule]) -> Iterator[Step]:
    return (step for rule in rules for steps in rule.step_lists for step in steps)


def arguments(rules: Sequence[Rule], verbs: Collection[str]) -> set[str]:
    """The names that steps of some verbs have after them."""
    return {parse_assignment(step.argument).name for step in steps_of(rules) if step.verb in verbs}


def named(rules: Sequence[Rule], verbs: Collection[str], attribute: str) -> set[str]:
    """What these steps name, and what scripts that use the attribute may."""
    scripts = {rule.script for rule in rules if rule.script}
    return arguments(rules, verbs).union(*(texts_near(script, attribute) for script in scripts))


def did_you_mean(name: str, known: Collection[str]) -> str:
    close = get_close_matches(name, sorted(known), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def warning(rule: Rule, cause: str) -> str:
    return f"{rule.file}, rule {rule.number}: {cause}"


def _texts(rule: Rule) -> Iterator[str]:
    """Whatever of a rule's may have blanks."""
    yield from rule.all_lines
    yield from (step.argument for step in steps_of([rule]) if step.verb in FILLED_VERBS)
    yield from (each.reply or "" for asked in rule.questions.values() for each in asked.answers)


def _things(rule: Rule) -> Iterator[str]:
    """The things that a rule counts on somebody having."""
    people = [rule.on.who, *(step.target for step in steps_of([rule]))]
    for when in conditions_of(rule):
        people += listed(when.who)
        yield from listed(when.has)
    yield from (parse_who(words).thing for words in people)
    yield from (step.argument for step in steps_of([rule]) if step.verb == "take")
    yield rule.on.name if rule.on.kind in ("given", "robbed") else ""
