"""Asks a written question, and finds the steps of its answer."""

from collections.abc import Mapping

from npc.behaviour.actions.asking import Reply, ask
from npc.behaviour.controller import NpcController
from npc.behaviour.decisions import Decision, Verdict
from npc.behaviour.named_values import filled_in
from npc.behaviour.rules.conditions import unmet
from npc.behaviour.rules.questions import (
    ANY_GESTURE,
    LONGEST_REPLY,
    MOST_REPLIES,
    SILENCE,
    Answer,
    Question,
)
from npc.behaviour.rules.steps import Step
from npc.behaviour.situation import situation


async def run_question(controller: NpcController, question: Question) -> tuple[Step, ...] | None:
    """The steps that follow from its answer. None if there was nobody to give one."""
    now = situation(controller, controller.attention)
    possible = [answer for answer in question.answers if not unmet(answer.when, now)]
    written = (answer.reply for answer in possible if answer.reply)
    shown = {text: filled_in(controller, text, LONGEST_REPLY) or text for text in written}
    cues = {cue for answer in possible for cue in answer.on}
    reply = await ask(
        controller,
        filled_in(controller, question.line) or question.line,
        replies=list(dict.fromkeys(shown.values()))[:MOST_REPLIES],
        gestures=cues - {ANY_GESTURE, SILENCE},
        seconds=question.wait,
        takes_any=ANY_GESTURE in cues,
    )
    return None if reply is None else _choose(controller, question, reply, shown)


def _choose(
    controller: NpcController, question: Question, reply: Reply, shown: Mapping[str, str]
) -> tuple[Step, ...]:
    """The steps of the first answer that covers a reply and holds. The trace is told why."""
    board = controller.board
    now = situation(controller, controller.attention)
    memory = board.memory(controller.row)
    steps: tuple[Step, ...] = ()
    verdicts = []
    for number, answer in enumerate(question.answers, 1):
        if _covers(answer, reply, shown):
            cause = unmet(answer.when, now) or memory.bad_luck(answer.when.chance)
            verdicts.append(Verdict(f"question {question.name}", number, False, cause, "answer"))
            if cause is None:
                steps = answer.steps
                break
    trigger = f"reply {reply.words}" if reply.words else reply.gesture or SILENCE
    by = controller.subject and controller.subject.name
    decision = Decision(board.time, controller.me.name, trigger, by, tuple(verdicts))
    board.decisions.add(controller.row, decision)
    return steps


def _covers(answer: Answer, reply: Reply, shown: Mapping[str, str]) -> bool:
    if reply.words:
        return shown.get(answer.reply or "") == reply.words
    if reply.gesture:
        return reply.gesture in answer.on or ANY_GESTURE in answer.on
    return SILENCE in answer.on
