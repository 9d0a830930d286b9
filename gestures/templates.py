"""Template files: one JSON file per gesture, holding the raw points of each take."""

import math
import re
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from typing import Annotated, Any, Literal, Self, TypeAlias

import msgspec
import numpy as np

from gestures.gesture import Gesture, GestureError, HandStroke
from gestures.head_path import head_path
from gestures.matching.cloud import resample
from gestures.names import gesture_name
from gestures.preprocessing import trace
from gestures.whole_hand import WholeHand
from passerby_base.arrays import Floats

VERSION = 2
"""Version 1 had only paths. Its files are read as they are."""
MAX_BYTES = 20_000_000
MAX_REACH = 3.0


Curl: TypeAlias = Annotated[float, msgspec.Meta(ge=0, le=1)]
Kind: TypeAlias = Literal["stroke", "pose", "head"]


class Stroke(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What one hand, or the head, did between a press and a release."""

    points: tuple[tuple[float, float, float], ...]
    times: tuple[float, ...] = ()
    """Seconds from the start of the take, one per point, if they are known."""
    rotations: tuple[tuple[float, float, float, float], ...] = ()
    """Quaternions, w first, from the hand's or the head's own frame to the performer's."""
    curls: tuple[tuple[Curl | None, Curl, Curl, Curl, Curl], ...] = ()
    """The thumb's, which a controller may not know, and each finger's."""

    def __post_init__(self) -> None:
        for name in ("times", "rotations", "curls"):
            if (count := len(getattr(self, name))) and count != len(self.points):
                raise ValueError(f"{count} {name} for {len(self.points)} points")
        if not all(0.5 < math.hypot(*rotation) < 2 for rotation in self.rotations):
            raise ValueError("a rotation is no quaternion of length 1")

    @classmethod
    def of(
        cls,
        points: Floats,
        times: Floats | None = None,
        rotations: Floats | None = None,
        curls: Floats | None = None,
    ) -> Self:
        """A stroke of arrays with a row for each point, rounded to what tracking can tell."""
        known: list[Any] = [
            (None if math.isnan(thumb) else thumb, *rest) for thumb, *rest in _rows(curls, 2)
        ]
        seconds = () if times is None else tuple(times.round(3).tolist())
        return cls(_rows(points, 6), seconds, _rows(rotations, 3), tuple(known))


def _rows(values: Floats | None, digits: int) -> tuple[Any, ...]:
    if values is None:
        return ()
    return tuple(map(tuple, (values.round(digits) + 0.0).tolist()))  # -0.0 + 0.0 is 0.0


class Take(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One performance of a gesture: the strokes of each hand."""

    right: tuple[Stroke, ...] = ()
    left: tuple[Stroke, ...] = ()
    head: Stroke | None = None
    eyes: float | None = None
    """The eyes' height, if points are measured from under them and so say where the hand was."""

    @property
    def hands(self) -> str:
        return "both" if self.right and self.left else "left" if self.left else "right"

    @property
    def strokes(self) -> int:
        """How many the busier hand drew."""
        return max(len(self.right), len(self.left))

    def head_path(self) -> Gesture:
        return head_path(self.head.rotations if self.head else ())

    def gesture(self) -> Gesture:
        strokes = self.right + self.left
        right, left = ([_hand_stroke(s) for s in hand] for hand in (self.right, self.left))
        if right and left and all(stroke.times for stroke in strokes):
            # Two buttons are never pressed at quite the same moment, so the hands get one clock.
            moments = np.unique(np.concatenate([stroke.times for stroke in strokes]))
            right, left = [_resampled(moments, self.right)], [_resampled(moments, self.left)]
        return Gesture(right, left, eyes=self.eyes)


def _hand_stroke(stroke: Stroke) -> HandStroke:
    curls = np.array(stroke.curls, float) if stroke.curls else None  # None becomes NaN
    return HandStroke(stroke.points, stroke.rotations or None, curls)


def _resampled(moments: Floats, strokes: tuple[Stroke, ...]) -> HandStroke:
    """One hand's strokes as one, with the rotations and curls of the nearest samples."""
    track = Gesture(map(_hand_stroke, strokes)).tracks["right"]
    times = np.hstack([stroke.times for stroke in strokes])
    points = [np.interp(moments, times, axis) for axis in np.vstack(track.strokes).T]
    rows = np.interp(moments, times, range(len(times))).round().astype(int)
    rotations, curls = (None if known is None else known[rows] for known in track[1:])
    return HandStroke(np.column_stack(points), rotations, curls)


class Template(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A gesture's takes and how they are matched, as in its file."""

    version: int = VERSION
    name: str
    source: str = ""
    """Where the takes came from, such as "generated"."""
    mirror: bool = True
    directed: bool = True
    kind: Kind = "stroke"
    """What is matched: a hand's path, the pose that it holds, or the turning of the head."""
    palm: bool = False
    """Whether the way that the hand is turned counts."""
    fingers: bool = False
    place: bool = False
    """Whether it counts where a pose is held, or how high a stroke is made."""
    cautious: bool = False
    """Whether a stroke must be a closer and clearer match, because a mistake would be unkind."""
    hands_free: bool = False
    """Whether it is also spotted with no button held."""
    takes: Annotated[tuple[Take, ...], msgspec.Meta(min_length=1)]


class _Versioned(msgspec.Struct):
    version: int = 1


def read_template(content: str, file: str) -> Template:
    """Parse a template file's text. `file` names it in errors."""
    if len(content) > MAX_BYTES:
        raise GestureError(f"{file}: over the limit of {MAX_BYTES // 10**6} MB for a template.")
    try:
        version = msgspec.json.decode(content, type=_Versioned).version
        if not 1 <= version <= VERSION:
            cause = f"written in format {version}, and this Passerby reads up to {VERSION}"
            raise GestureError(f"{file}: {cause}. Upgrade it.")
        template = msgspec.json.decode(content, type=Template)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = re.sub(r"\(byte (\d+)\)", lambda at: _line_at(content, int(at[1])), str(error))
        raise GestureError(f"{file}: not a gesture template: {cause}.") from None
    for number, take in enumerate(template.takes, 1):
        try:
            check_take(take, template)
        except GestureError as cause:
            raise GestureError(f"{file}, take {number}: {cause}. Remove that take.") from None
    try:
        return msgspec.structs.replace(template, name=gesture_name(template.name))
    except GestureError as cause:
        raise GestureError(f"{file}: {cause}") from None


def check_take(take: Take, like: Template | None = None) -> None:
    """Raise the reason why a take cannot be one of that template's, or else a plain stroke."""
    strokes = take.right + take.left
    if like is None or like.kind == "stroke":
        whole_hand = like and (like.palm or like.fingers or like.place)
        resample(WholeHand.of(take.gesture()).trace if whole_hand else trace(take.gesture()))
    elif like.kind == "head":
        if take.head is None or not take.head.rotations:
            raise GestureError('a head gesture needs a "head" with "rotations"')
        try:
            resample(trace(take.head_path()))
        except GestureError as cause:
            raise GestureError(str(cause).replace("the hand", "the head")) from None
    elif take.eyes is None or not strokes or not all(stroke.rotations for stroke in strokes):
        raise GestureError('a pose needs "eyes", and a hand with "rotations"')
    elif (
        max(math.dist(at, (0, take.eyes, 0)) for each in strokes for at in each.points) > MAX_REACH
    ):
        raise GestureError(f'a pose must be held within {MAX_REACH:g} m of the "eyes"')


def write_template(template: Template) -> str:
    """The text of a template file, with a line per take."""
    fields = msgspec.to_builtins(template) | {"version": VERSION}
    takes = ",\n".join(f"    {_json(take)}" for take in fields.pop("takes"))
    head = "".join(f'  "{key}": {_json(value)},\n' for key, value in fields.items())
    return f'{{\n{head}  "takes": [\n{takes}\n  ]\n}}\n'


@cache
def shipped_templates() -> tuple[Template, ...]:
    files = sorted(resources.files("gesture_templates").iterdir(), key=_file_order)
    return tuple(
        read_template(file.read_text(encoding="utf-8"), file.name)
        for file in files
        if file.name.endswith(".json")
    )


def _file_order(file: Traversable) -> str:
    """Puts "wave.json" before "wave.2.json"."""
    return file.name.removesuffix(".json")


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _line_at(content: str, byte: int) -> str:
    number = content.encode()[:byte].count(b"\n") + 1
    return f"(line {number})"
