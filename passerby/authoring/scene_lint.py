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


def scene_warnings(world: World, rules: Sequence[Rule]) -> Iterator[str]:
    """Warnings about those of a world's rules that are not shipped."""
    variables = Names([*world.variables, *world.vocabulary.doors, *named(rules, ("set",), "set")])
    memories = named(rules, ("remember", "count"), "memory")
    blanks = Names([*variables, *memories, ME, THEM])
    owned = [*world.user_has, *(thing for npc in world.npcs for thing in npc.has), *ITEMS]
    things = Names([*owned, *named(rules, ("give",), "give")])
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
        for thing in (thing for thing in _things(rule) if thing and thing not in things):
            yield warning(rule, f'nobody has or gives "{thing}".{did_you_mean(thing, things)}')
        for step in (step for step in steps_of([rule]) if step.verb == "say"):
            if aimed := re.match(r"to ([^:]{1,64}): ", step.argument):
                cause = f'nobody is called "{aimed[1]}", so all of "{aimed[0]}..." is spoken.'
                yield warning(rule, cause + did_you_mean(aimed[1], world.vocabulary.people))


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
    yield from (step.argument for step in steps_of([rule]) if step.verb in ("set", "remember"))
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
