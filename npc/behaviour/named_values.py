"""The memories and variables that a response's steps read into their text, and change."""

from numbers import Real

from npc.behaviour.controller import NpcController
from npc.behaviour.rules.values import LONGEST_LINE, Value, filled, key_in, parse_assignment
from npc.behaviour.rules.who import ME, THEM
from npc.scripting.knowing import remembered


def filled_in(controller: NpcController, text: str, longest: int = LONGEST_LINE) -> str:
    """A text with what is remembered, the world's variables, "them" and "me" in its braces."""
    if "{" not in text:
        return text
    board = controller.board
    people = {ME: controller.me, THEM: controller.them}
    labels = {word: board.directory.label(person) for word, person in people.items() if person}
    facts = board.memory(controller.row).recall(remembered(controller))
    return filled(text, facts, board.variables, labels, longest=longest).strip()


def assigned(controller: NpcController, argument: str) -> tuple[str, Value]:
    """The variable that a "set" names, and the value that it is to have."""
    change = parse_assignment(argument, "set")
    change = change._replace(written=filled_in(controller, change.written))
    variables = controller.board.variables
    return change.name, change.result(variables.get(key_in(variables, change.name)))


def change_memory(controller: NpcController, verb: str, argument: str) -> None:
    """Remember, count or forget."""
    change = parse_assignment(argument, verb)
    change = change._replace(written=filled_in(controller, change.written))
    for facts in controller.board.memory(controller.row).affected(remembered(controller)):
        key = key_in(facts, change.name)
        known = facts.get(key)
        if verb == "forget":
            facts.pop(key, None)
        elif verb == "count":
            facts[key] = 1 + (known if isinstance(known, Real) else 0)
        else:
            facts[key] = change.result(known)
