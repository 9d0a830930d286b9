"""What one response awaits of whoever it is to, and what has come."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from npc.behaviour.rules.triggers import has_words
from npc.blackboard import Blackboard
from npc.interface import SeenGesture
from passerby_base.spelling import fold

EARLY_GESTURE = 3.0
"""Seconds before a response listens, within which a gesture still counts."""


@dataclass
class AskedQuestion:
    text: str
    replies: tuple[str, ...]
    time: float
    chosen: str | None = None

    def choose(self, words: str) -> bool:
        """Take the reply that some words are, if there is one. Punctuation need not agree."""
        alike = [reply for reply in self.replies if _letters(reply) == _letters(words)]
        self.chosen = self.chosen or (words if words in alike else next(iter(alike), None))
        return bool(alike)

    def hear(self, line: str) -> bool:
        """Take the longest reply that another NPC's line has in it, if there is one."""
        bare = {reply.strip(" .,!?"): reply for reply in self.replies}
        within = [bare[words] for words in bare if words and has_words(line, words)]
        return self.choose(line) or (bool(within) and self.choose(max(within, key=len)))


class Listening:
    def __init__(self, board: Blackboard, first: SeenGesture | None) -> None:
        self._board = board
        self.kept: tuple[SeenGesture, float] | None = None
        """The latest gesture that no rule has answered, and its time."""
        self.latest = first
        """The latest that it has taken up: its trigger, or one that it has since heeded."""
        self.is_open = False
        """Whether it is awaiting a gesture or a reply."""
        self.named: Collection[str] = ()
        """The folded names of the gestures that it awaits."""
        self.takes_any = False
        """Whether any other will do, but a pose."""
        self.question: AskedQuestion | None = None

    def expect(self, gestures: Collection[str], *, takes_any: bool) -> None:
        self.is_open = True
        self.named = {fold(name) for name in gestures}
        self.takes_any = takes_any

    def awaits(self, gesture: SeenGesture) -> bool:
        is_named = fold(gesture.name or "") in self.named
        return self.is_open and (is_named or (self.takes_any and not gesture.is_pose))

    def asks_for(self, gesture: SeenGesture) -> bool:
        """Whether a question names a gesture, which then does not even send the NPC away."""
        return self.question is not None and fold(gesture.name or "") in self.named

    def keep(self, gesture: SeenGesture) -> None:
        """Keep a gesture for later. A stray nod or pose does not replace one that was meant."""
        may_be_stray = gesture.is_incidental or gesture.is_pose
        if self.awaits(gesture) or not (may_be_stray and self.has_fresh_gesture):
            self.kept = gesture, self._board.time

    @property
    def has_fresh_gesture(self) -> bool:
        """Whether the gesture that is kept was made by hand, and lately enough to count."""
        if self.kept is None or self.kept[0].is_incidental:
            return False
        return self.kept[1] >= self._board.time - EARLY_GESTURE

    @property
    def gesture(self) -> SeenGesture | None:
        """The awaited gesture, once it has come."""
        return self.kept[0] if self.kept and self.awaits(self.kept[0]) else None

    @property
    def is_cut_short(self) -> bool:
        """Whether an answer has come that a question need not be finished for. A nod is none."""
        return bool(self.reply or (self.gesture and self.has_fresh_gesture))

    @property
    def reply(self) -> str | None:
        return self.question.chosen if self.question else None


def _letters(text: str) -> str:
    return re.sub(r"[\s.,!?¡¿…'\u2019\"-]", "", fold(text))
