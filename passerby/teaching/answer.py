"""How people will answer a gesture: a few choices that add up to a rule's steps."""

from collections.abc import Callable
from functools import partial

from npc.body.clips import UPPER_BODY_CLIPS
from npc.face import EXPRESSIONS
from npc.steps import LONGEST_LINE
from passerby.panels.forms import BODY, BUTTON_HEIGHT, GAP, Body, Button, Row, spread
from passerby.panels.keyboard import Keyboard
from passerby.panels.shapes import Box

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

    def rows(self, show_moves: Callable[[], None]) -> list[Row]:
        keeping = [
            Button(label, partial(setattr, self, "keeps", keeps), keeps == self.keeps)
            for label, keeps in (("As before", True), ("Another", False))
        ]
        choices = [
            Row("Face", self._buttons("Face")),
            Row("Move", [Button(f"{self._label('Move')}…", show_moves)]),
            Row("Then", self._buttons("Then")),
        ]
        return [Row("Answer", keeping)] * self.has_one + choices * (not self.keeps)

    def moves(self, then: Callable[[], None]) -> Body:
        """They are too many for a row, so they have a page."""
        buttons, placed = self._buttons("Move", then), []
        for line, group in enumerate(
            [buttons[:1], *(buttons[k : k + 3] for k in range(1, len(buttons), 3))]
        ):
            top = BODY.top + line * (BUTTON_HEIGHT + GAP)
            placed += spread(group, Box(BODY.left, top, BODY.width, BUTTON_HEIGHT))
        return Body([], placed)

    def _buttons(self, part: str, then: Callable[[], None] = lambda: None) -> list[Button]:
        def choose(step: str) -> None:
            self._chosen[part] = step
            then()

        return [
            Button(
                it.replace("_", " ").capitalize(), partial(choose, step), self._chosen[part] == step
            )
            for it, step in CHOICES[part].items()
        ]

    def _label(self, part: str) -> str:
        return next(button.label for button in self._buttons(part) if button.chosen)
