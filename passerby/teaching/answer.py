"""How people will answer a gesture: a few choices that add up to a rule's steps."""

from functools import partial

from npc.body.clips import UPPER_BODY_CLIPS
from npc.face import EXPRESSIONS
from npc.steps import LONGEST_LINE
from passerby.panels.forms import Button, Row
from passerby.panels.keyboard import Keyboard

CHOICES = {
    "Face": {"Plain": "", **{it: f"express {it}" for it in EXPRESSIONS if it != "neutral"}},
    "Move": {"None": "", **{it: f"play {it}" for it in UPPER_BODY_CLIPS}},
    "Then": {"Stay": "", "Come over": "approach", "Look away": "look away"},
}


class Answer:
    def __init__(self, has_one: bool) -> None:
        self.has_one = self.keeps = has_one
        """Whether the gesture has an answer already, and whether that is to stay."""
        self._chosen = {"Face": "express smile", "Move": "play nod", "Then": ""}
        self.words = Keyboard(LONGEST_LINE, str.isprintable, sentences=True)

    @property
    def steps(self) -> list[str] | None:
        face, move, then = self._chosen.values()
        say = f"say {' '.join(self.words.text.split())}" if self.words.text else ""
        steps = (face, move, then, say) if then == "approach" else (face, move, say, then)
        return None if self.keeps else list(filter(None, steps))

    def rows(self) -> list[Row]:
        keeping = [
            Button(label, partial(setattr, self, "keeps", keeps), keeps == self.keeps)
            for label, keeps in (("As before", True), ("Another", False))
        ]
        choices = [Row(part, [self._button(part, it) for it in CHOICES[part]]) for part in CHOICES]
        return [Row("Answer", keeping)] * self.has_one + choices * (not self.keeps)

    def _button(self, part: str, option: str) -> Button:
        step, label = CHOICES[part][option], option.replace("_", " ").capitalize()
        return Button(label, partial(self._chosen.update, {part: step}), self._chosen[part] == step)
