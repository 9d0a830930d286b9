"""One gesture as it is being taught: its takes, and what is doubtful about them."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from gestures import GestureError
from gestures.names import gesture_name
from gestures.reader import Reader
from gestures.templates import VERSION, Kind, Take, Template, check_take
from gestures.tracks import hand_tracks
from passerby.teaching.folder import WHOLE_HAND, GestureFolder, restyled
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
        own = [template for template in self.earlier if template not in self._known.shipped]
        self._has_own = bool(own)
        like = next(iter([*own[-1:], *self.earlier]), Template(name=name, takes=()))
        fresh = msgspec.structs.replace(like, version=VERSION, source="recorded", takes=())
        self.template = msgspec.structs.replace(folder.draft(name) or fresh, name=like.name)
        self.removed: Take | None = None
        self._rivals = self._known.reader()
        self._find_doubts()

    @property
    def name(self) -> str:
        return self.template.name

    @property
    def kind(self) -> Kind:
        return self.template.kind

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
            check_take(take, self.template)
        except GestureError as cause:
            raise GestureError(f"That was no take: {cause}.") from None
        self.removed = None
        if self.kind == "pose" and not (self.takes or self.earlier) and _has_a_shape(take):
            self.template = msgspec.structs.replace(self.template, place=False)
        if self.kind != "head":
            take = msgspec.structs.replace(take, head=None)
        self.change(takes=(*self.takes, take))

    def set_kind(self, kind: Kind) -> None:
        if kind == self.kind:
            return
        if self.takes:
            raise GestureError("These takes are of another kind. Remove them, or save them first.")
        same = [template for template in self.earlier if template.kind == kind]
        is_pose = kind == "pose"
        usual = Template(name=self.name, takes=(), kind=kind, hands_free=kind != "stroke")
        usual = msgspec.structs.replace(usual, palm=is_pose, fingers=is_pose, place=is_pose)
        self.removed = None
        self.template = same[-1] if same else usual
        self.change(version=VERSION, source="recorded", takes=())

    def switch(self, **setting: bool) -> None:
        """Sets one of the template's switches, such as `mirror`."""
        if self.is_shipped and not (self._has_own or self.takes):
            raise GestureError("The shipped takes keep their settings. Make a take of your own.")
        for take in self.takes:
            try:
                check_take(take, msgspec.structs.replace(self.template, **setting))
            except GestureError as cause:
                raise GestureError(f"Then a take would be no gesture: {cause}.") from None
        self.change(**setting)

    def take_over(self, other: "GestureDraft") -> None:
        """Moves another draft's takes here, as when it is renamed."""
        self.set_kind(other.kind)
        if not self.earlier:
            self.template = msgspec.structs.replace(other.template, name=self.name)
        whole_hand = {key: getattr(other.template, key) for key in WHOLE_HAND}
        self.change(takes=other.takes, **whole_hand)
        other.change(takes=())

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

    def reader(self) -> Reader:
        """The reader as it will be once this is saved."""
        own = {
            file: restyled(template, self.template) if template.name == self.name else template
            for file, template in self._known.own.items()
        }
        return replace(self._known, own={**own, "": self.template}).reader()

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
        take = self.takes[index]
        threshold = self._known.threshold
        # Of only two takes that differ, the later is the odd one.
        later = self.takes[index + 1 :] if len(self.takes) > 2 else ()
        others = msgspec.structs.replace(self.template, takes=self.takes[:index] + later)
        scores = self._rivals.scores(take, self.kind)
        among_takes = Reader.of([others], threshold).scores(take, self.kind).get(self.name, 0.0)
        own = max(scores.pop(self.name, 0.0), among_takes)
        judged = bool(others.takes) or any(template.kind == self.kind for template in self.earlier)
        for rival, score in list(scores.items())[:1]:
            if score >= threshold + CLOSE or (judged and score >= max(threshold, own - CLOSE)):
                return f"is too like {rival.replace('_', ' ')} ({score:.2f})"
        return f"is unlike the others ({own:.2f})" if judged and own < threshold else ""


def _has_a_shape(take: Take) -> bool:
    """Whether some fingers are out and some are in. Such a sign means the same anywhere."""
    return any(np.ptp(hand.curls[-1, 1:]) > 0.4 for hand in hand_tracks(take).values())
