"""How people will answer a gesture: a list of steps, each chosen from what a rule can do."""

from collections.abc import Sequence
from functools import partial

from npc.animation.face import EXPRESSIONS
from npc.behaviour.rules.steps import LOOK_TARGETS, parse_step
from npc.behaviour.rules.values import LONGEST_LINE, LONGEST_NAME
from npc.behaviour.rules.vocabulary import Vocabulary
from npc.body.clips import UPPER_BODY_CLIPS
from passerby.ui.forms import BODY, BUTTON_HEIGHT, GAP, TEXT_SIZE, Button, FormBody, spread
from passerby.ui.keyboard import Keyboard
from passerby.ui.shapes import GREY, Box, text

CHOICES: dict[str, Sequence[str]] = {
    "play": tuple(UPPER_BODY_CLIPS),
    "express": tuple(EXPRESSIONS),
    "look": LOOK_TARGETS,
    "wait": ("0.5", "1", "2", "5"),
    "follow": ("", "10", "30", "60"),
    "lead": ("", "there"),
    "point": ("", "there"),
    "go": ("there",),
}
"""What may follow each verb. A gesture folder serves any world, so none names a goal."""
QUESTIONS = {
    "say": "What do they say?",
    "mood": "What mood does it put them in?",
    "remember": "What do they remember?",
    "count": "What do they count?",
    "forget": "What do they forget?",
    "raise": "Which event do they raise?",
}
"""The verbs that are followed by typed words."""
ALONE = ("approach", "flee", "leave", "step back", "stop", "shake hands", "high five")
"""The verbs that need nothing after them."""
OFFERED = tuple(
    dict.fromkeys(
        ("say", "play", "express", "mirror", *ALONE, *CHOICES, *QUESTIONS, "sit", "stand")
    )
)
"""What makes sense in any world. The steps that stage a scene are written in its file."""
MOST_STEPS = 10
STEP = BUTTON_HEIGHT + GAP


class ResponseForm:
    """The recorder's last page, and those on which a step is picked."""

    def __init__(self, has_one: bool) -> None:
        self._has_one = has_one
        self._keeps = has_one
        """Whether the answer that the gesture has already is to stay."""
        self._steps = ["express smile", "play nod"]
        self._picking: str | None = None
        """The verb whose argument is being asked for, or "" while a verb is."""
        self.keyboard: Keyboard | None = None

    @property
    def steps(self) -> list[str] | None:
        return None if self._keeps else list(self._steps)

    @property
    def is_picking(self) -> bool:
        return self._picking is not None

    def accept(self) -> None:
        """Adds the step that has been typed, if any, and goes back to the list."""
        if self.keyboard and self.keyboard.text.strip():
            self._add(f"{self._picking} {self.keyboard.text}")
        self.back()

    def back(self) -> None:
        self._picking = None
        self.keyboard = None

    def body(self) -> FormBody:
        verb = self._picking
        if verb is None:
            return self._list()
        if self.keyboard:
            return self.keyboard.body(QUESTIONS[verb])
        if verb:
            steps = [f"{verb} {argument}".strip() for argument in CHOICES[verb]]
            return _grid([Button(_label(step), partial(self._add, step)) for step in steps], 4)
        dots = {
            verb: "…" for verb in OFFERED if verb in QUESTIONS or len(CHOICES.get(verb, ())) > 1
        }
        labels = {verb: f"{verb}…" if verb in dots else _only_step(verb) for verb in OFFERED}
        return _grid(
            [Button(_label(labels[verb]), partial(self._pick, verb)) for verb in OFFERED], 4
        )

    def _list(self) -> FormBody:
        body = FormBody([], [])
        line = Box(BODY.left, BODY.top, BODY.width, BUTTON_HEIGHT)
        if self._has_one:
            keeping = [
                Button(label, partial(setattr, self, "_keeps", keeps), keeps == self._keeps)
                for label, keeps in (("As before", True), ("Another answer", False))
            ]
            body.buttons.extend(spread(keeping, line))
        else:
            words = "They do these in order. Press one to remove it."
            body.shapes.append(text(words, line.left, line.top + line.height / 2, TEXT_SIZE, GREY))
        if self._keeps:
            return body
        buttons = [
            Button(f"{k + 1}. {_label(step)}  ✕", partial(self._remove, k))
            for k, step in enumerate(self._steps)
        ]
        if len(buttons) < MOST_STEPS:
            buttons.append(Button("Add a step…", partial(setattr, self, "_picking", ""), True))
        width = (BODY.width + GAP) / 2
        for k, button in enumerate(buttons):
            column, row = divmod(k, MOST_STEPS // 2)
            left, top = BODY.left + column * width, BODY.top + (row + 1) * STEP
            body.buttons.append((Box(left, top, width - GAP, BUTTON_HEIGHT), button))
        return body

    def _pick(self, verb: str) -> None:
        self._picking = verb
        if verb in QUESTIONS:
            longest = LONGEST_LINE if verb == "say" else LONGEST_NAME
            self.keyboard = Keyboard(longest, str.isprintable, sentences=verb == "say")
        elif len(CHOICES.get(verb, ())) <= 1:
            self._add(_only_step(verb))

    def _add(self, step: str) -> None:
        self._steps.append(str(parse_step(step, Vocabulary((), places=()))))
        self.back()

    def _remove(self, index: int) -> None:
        del self._steps[index]


def _only_step(verb: str) -> str:
    return " ".join((verb, *CHOICES.get(verb, ())))


def _label(step: str) -> str:
    words = step if step.startswith("say ") else step.replace("_", " ")
    return words[0].upper() + words[1:]


def _grid(buttons: Sequence[Button], across: int) -> FormBody:
    width = (BODY.width + GAP) / across
    placed = []
    for k, button in enumerate(buttons):
        row, column = divmod(k, across)
        box = Box(BODY.left + column * width, BODY.top + row * STEP, width - GAP, BUTTON_HEIGHT)
        placed.append((box, button))
    return FormBody([], placed)
