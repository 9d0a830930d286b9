"""Choosing the rule that answers a trigger, and saying why each of the others does not."""

from collections.abc import Sequence

from npc.behaviour.controller import ADDRESSES
from npc.behaviour.decisions import Decision, Verdict
from npc.behaviour.participants import Participants
from npc.behaviour.rules.conditions import Situation, words_for
from npc.behaviour.rules.personality import Rule
from npc.behaviour.rules.triggers import FiredTrigger
from npc.blackboard import Blackboard
from npc.perception.attention import Attention


def situation(people: Participants, attention: Attention) -> Situation:
    """What conditions are tested against. Another NPC who addresses them counts as engaging."""
    board, row, trigger = people.board, people.row, people.trigger
    subject, them = people.subject, people.them
    memory = board.memory(row)
    engaged = people.is_to_user and attention.holds(people.user, row)
    is_present_meeting = engaged or trigger.kind == "released"
    met = memory.meetings[str(people.user)] - is_present_meeting if people.is_to_user else 0
    return Situation(
        times_met=met,
        mood=memory.mood,
        distance=people.distance,
        engaged=engaged or bool(people.other_npc and trigger.kind in (*ADDRESSES, "called")),
        facts=memory.recall(subject),
        points_at=words_for(memory.pointed.get(subject), board.names[row]),
        seated=bool(board.support.is_seated(row)),
        them=them and board.directory.describe(them, row),
        things=board.directory.belongings.of(people.me),
        variables=board.variables,
    )


def choose_rule(
    board: Blackboard, fired: FiredTrigger, rules: Sequence[Rule], now: Situation, *, own_only: bool
) -> Rule | None:
    """The first rule that nothing hinders. `own_only` passes over the shipped ones."""
    memory = board.memory(fired.row)
    chosen = None
    causes = []
    for rule in rules:
        if chosen:
            causes.append(f"rule {chosen.number} of {chosen.file} came first")
        elif own_only and rule.shipped:
            causes.append("it is a shipped one, and they are busy with a rule of the world's own")
        else:
            causes.append(memory.hindrance(rule, fired, now, board.time) or "")
            chosen = None if causes[-1] else rule
    note_decision(board, fired, rules, causes)
    return chosen


def note_decision(
    board: Blackboard, fired: FiredTrigger, rules: Sequence[Rule], causes: Sequence[str]
) -> None:
    """Add to the trace what stopped each rule. One that fires has no cause."""
    trigger = fired.trigger
    verdicts = tuple(
        Verdict(rule.file, rule.number, rule.shipped, cause or None)
        for rule, cause in zip(rules, causes, strict=True)
    )
    by = trigger.by.name if trigger.by else None if trigger.is_ambient else fired.user
    decision = Decision(board.time, board.names[fired.row], str(trigger), by, verdicts)
    board.decisions.add(fired.row, decision)
