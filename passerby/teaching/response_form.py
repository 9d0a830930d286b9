"""How people will answer a gesture: a few choices that add up to a rule's steps."""

from collections.abc import Callable
from functools import partial

from npc.animation.face import EXPRESSIONS
from npc.behaviour.steps import LONGEST_LINE
from npc.body.clips import UPPER_BODY_CLIPS
from passerby.ui.forms import BODY, BUTTON_HEIGHT, GAP, Button, FormBody, Row, spread
from passerby.ui.keyboard import Keyboard
from passerby.ui.shapes import Box

CHOICES = {
    "Face": {"Plain": "", **{name: f"express {name}" for name in EXPRESSIONS if name != "neutral"}},
    "Move": {"None": "", **{name: f"play {name}" for name in UPPER_BODY_CLIPS}},
    "Then": {"Stay": "", "Come over": "approach", "Look away": "look away"},
}


class ResponseForm:
    """The choices on the recorder's last page."""

    def __init__(self, has_one: bool) -> None:
        self._has_one = self.keeps = has_one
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
        rows = [Row("Answer", keeping)] if self._has_one else []
        if not self.keeps:
            move = next(button.label for button in self._buttons("Move") if button.chosen)
            rows += [
                Row("Face", self._buttons("Face")),
                Row("Move", [Button(f"{move}…", show_moves)]),
                Row("Then", self._buttons("Then")),
            ]
        return rows

    def moves(self, then: Callable[[], None]) -> FormBody:
        """The page of moves, which are too many for a row. `then` is called after a choice."""
        buttons = self._buttons("Move", then)
        groups = [buttons[:1], *(buttons[k : k + 3] for k in range(1, len(buttons), 3))]
        placed = []
        for line, group in enumerate(groups):
            top = BODY.top + line * (BUTTON_HEIGHT + GAP)
            placed += spread(group, Box(BODY.left, top, BODY.width, BUTTON_HEIGHT))
        return FormBody([], placed)

    def _buttons(self, part: str, then: Callable[[], None] = lambda: None) -> list[Button]:
        def choose(step: str) -> None:
            self._chosen[part] = step
            then()

        chosen = self._chosen[part]
        return [
            Button(label.replace("_", " ").capitalize(), partial(choose, step), step == chosen)
            for label, step in CHOICES[part].items()
        ]
