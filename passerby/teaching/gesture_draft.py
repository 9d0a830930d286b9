"""One gesture as it is being taught: its takes, and what is doubtful about them."""

from dataclasses import replace
from typing import Any

import msgspec

from gestures import GestureError, Recognizer
from gestures.names import gesture_name
from gestures.recognizer import teach
from gestures.templates import Take, Template, check_take
from passerby.teaching.folder import GestureFolder, restyled
from passerby_base.spelling import fold

MOST_TAKES = 12
"""In one recording session."""
CLOSE = 0.05
"""Scores no further apart than this leave a sloppy performance to chance."""


class GestureDraft:
    """The takes so far. Each is saved at once, and recording that name again resumes them."""

    def __init__(self, folder: GestureFolder, name: str) -> None:
        self._folder = folder
        self._known = folder.read()
        name = gesture_name(name)
        templates = self._known.templates
        self.earlier = [template for template in templates if fold(template.name) == fold(name)]
        like = self.earlier[-1] if self.earlier else Template(name=name, takes=())
        fresh = msgspec.structs.replace(like, source="recorded", takes=())
        self.template = msgspec.structs.replace(folder.draft(name) or fresh, name=like.name)
        self.removed: Take | None = None
        self._rivals = self._known.recognizer()
        self._find_doubts()

    @property
    def name(self) -> str:
        return self.template.name

    @property
    def takes(self) -> tuple[Take, ...]:
        return self.template.takes

    @property
    def has_response(self) -> bool:
        return any(fold(rule.on.name) == fold(self.name) for rule in self._known.responses)

    @property
    def is_shipped(self) -> bool:
        return any(template.name == self.name for template in self._known.shipped)

    def add(self, take: Take) -> None:
        if len(self.takes) >= MOST_TAKES:
            raise GestureError(f"{MOST_TAKES} takes are plenty. Save them, or remove one.")
        try:
            check_take(take)
        except GestureError as cause:
            raise GestureError(f"That was no take: {cause}.") from None
        self.removed = None
        self.change(takes=(*self.takes, take))

    def switch(self, **setting: bool) -> None:
        """Sets `mirror` or `directed`."""
        if self.is_shipped and len(self.earlier) == 1 and not self.takes:
            raise GestureError("The shipped takes keep their settings. Make a take of your own.")
        self.change(**setting)

    def put_back(self) -> None:
        """Undoes the last removal."""
        removed, self.removed = self.removed, None
        if removed:
            self.add(removed)

    def remove(self, index: int) -> None:
        self.removed = self.takes[index]
        self.change(takes=self.takes[:index] + self.takes[index + 1 :])

    def change(self, **changes: Any) -> None:
        self.template = msgspec.structs.replace(self.template, **changes)
        self._find_doubts()
        self._folder.save_draft(self.template)

    def recognizer(self) -> Recognizer:
        """The recognizer as it will be once this is saved."""
        own = {
            file: restyled(template, self.template) if template.name == self.name else template
            for file, template in self._known.own.items()
        }
        return teach(replace(self._known, own=own).recognizer(), [self.template])

    def save(self, steps: list[str] | None) -> None:
        """Saves the takes, and any `steps` as the answer. The draft goes once those are safe."""
        if steps is not None:
            self._folder.set_response(self.name, steps)
        self._folder.restyle(self.template)
        if self.takes:
            self._folder.add([self.template])
        self._folder.save_draft(msgspec.structs.replace(self.template, takes=()))

    def _find_doubts(self) -> None:
        self.doubts = [self._doubt(index) for index in range(len(self.takes))]

    def _doubt(self, index: int) -> str:
        """What is doubtful about a take, or nothing."""
        gesture = self.takes[index].gesture()
        threshold = self._known.threshold
        # Of only two takes that differ, the later is the odd one.
        later = self.takes[index + 1 :] if len(self.takes) > 2 else ()
        others = msgspec.structs.replace(self.template, takes=self.takes[:index] + later)
        scores = self._rivals.scores(gesture)
        among_takes = teach(Recognizer(), [others]).recognize(gesture).score
        own = max(scores.pop(self.name, 0.0), among_takes)
        judged = bool(others.takes or self.earlier)
        for rival, score in list(scores.items())[:1]:
            if score >= threshold + CLOSE or (judged and score >= max(threshold, own - CLOSE)):
                return f"is too like {rival.replace('_', ' ')} ({score:.2f})"
        return f"is unlike the others ({own:.2f})" if judged and own < threshold else ""
