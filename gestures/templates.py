"""Template files: one JSON file per gesture, holding the raw points of each take."""

import re
from functools import cache
from importlib import resources
from typing import Annotated, Self

import msgspec
import numpy as np

from gestures.cloud import resample
from gestures.gesture import Gesture, GestureError
from gestures.names import gesture_name
from gestures.preprocessing import trace
from passerby_base.arrays import Floats

VERSION = 1
MAX_BYTES = 20_000_000


class Stroke(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What one hand drew between a press and a release."""

    points: tuple[tuple[float, float, float], ...]
    times: tuple[float, ...] = ()
    """Seconds from the start of the take, one per point, if they are known."""

    def __post_init__(self) -> None:
        if self.times and len(self.times) != len(self.points):
            raise ValueError(f"{len(self.times)} times for {len(self.points)} points")

    @classmethod
    def of(cls, points: Floats, times: Floats | None = None) -> Self:
        """A stroke of (n, 3) points, rounded to the micrometre and the millisecond."""
        rows = (points.round(6) + 0.0).tolist()  # adding zero turns -0.0 into 0.0
        return cls(tuple(map(tuple, rows)), () if times is None else tuple(times.round(3).tolist()))


class Take(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One performance of a gesture: the strokes of each hand."""

    right: tuple[Stroke, ...] = ()
    left: tuple[Stroke, ...] = ()

    @property
    def hands(self) -> str:
        return "both" if self.right and self.left else "left" if self.left else "right"

    @property
    def strokes(self) -> int:
        """How many the busier hand drew."""
        return max(len(self.right), len(self.left))

    def gesture(self) -> Gesture:
        strokes = self.right + self.left
        if not (self.right and self.left and all(stroke.times for stroke in strokes)):
            return Gesture([s.points for s in self.right], [s.points for s in self.left])
        # Two buttons are never pressed at quite the same moment, so the hands get one clock.
        moments = np.unique(np.concatenate([stroke.times for stroke in strokes]))
        return Gesture([_resampled(moments, self.right)], [_resampled(moments, self.left)])


def _resampled(moments: Floats, strokes: tuple[Stroke, ...]) -> Floats:
    times, points = np.hstack([s.times for s in strokes]), np.vstack([s.points for s in strokes])
    return np.column_stack([np.interp(moments, times, axis) for axis in points.T])


class Template(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A gesture's takes and how they are matched, as in its file."""

    version: int = VERSION
    name: str
    source: str = ""
    """Where the takes came from, such as "generated"."""
    mirror: bool = True
    directed: bool = True
    takes: Annotated[tuple[Take, ...], msgspec.Meta(min_length=1)]


class _Versioned(msgspec.Struct):
    version: int = 1


def read_template(content: str, file: str) -> Template:
    """Parse a template file's text. `file` names it in errors."""
    if len(content) > MAX_BYTES:
        raise GestureError(f"{file}: over the limit of {MAX_BYTES // 10**6} MB for a template.")
    try:
        version = msgspec.json.decode(content, type=_Versioned).version
        if version != VERSION:
            cause = f"written in format {version}, and this Passerby reads {VERSION}"
            raise GestureError(f"{file}: {cause}. Upgrade it.")
        template = msgspec.json.decode(content, type=Template)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = re.sub(r"\(byte (\d+)\)", lambda at: _line_at(content, int(at[1])), str(error))
        raise GestureError(f"{file}: not a gesture template: {cause}.") from None
    for number, take in enumerate(template.takes, 1):
        try:
            check_take(take)
        except GestureError as cause:
            raise GestureError(f"{file}, take {number}: {cause}. Remove that take.") from None
    try:
        return msgspec.structs.replace(template, name=gesture_name(template.name))
    except GestureError as cause:
        raise GestureError(f"{file}: {cause}") from None


def check_take(take: Take) -> None:
    """Raise the reason why a take is no gesture, if it is none."""
    resample(trace(take.gesture()))


def write_template(template: Template) -> str:
    """The text of a template file, with a line per take."""
    fields = msgspec.to_builtins(template)
    takes = ",\n".join(f"    {_json(take)}" for take in fields.pop("takes"))
    head = "".join(f'  "{key}": {_json(value)},\n' for key, value in fields.items())
    return f'{{\n{head}  "takes": [\n{takes}\n  ]\n}}\n'


@cache
def shipped_templates() -> tuple[Template, ...]:
    files = sorted(resources.files("gesture_templates").iterdir(), key=lambda file: file.name)
    return tuple(
        read_template(file.read_text(encoding="utf-8"), file.name)
        for file in files
        if file.name.endswith(".json")
    )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _line_at(content: str, byte: int) -> str:
    number = content.encode()[:byte].count(b"\n") + 1
    return f"(line {number})"
