"""Template files: one JSON file per gesture, holding the raw points of each take."""

import re
from functools import cache
from importlib import resources
from typing import Annotated

import msgspec

from gestures.cloud import make_cloud, trace
from gestures.gesture import Gesture, GestureError

VERSION = 1
MAX_BYTES = 20_000_000


class Stroke(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    points: tuple[tuple[float, float, float], ...]
    times: tuple[float, ...] = ()
    """Seconds from the start of the take, one per point, if they are known."""

    def __post_init__(self) -> None:
        if self.times and len(self.times) != len(self.points):
            raise ValueError(f"{len(self.times)} times for {len(self.points)} points")


class Take(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    right: tuple[Stroke, ...] = ()
    left: tuple[Stroke, ...] = ()

    def gesture(self) -> Gesture:
        return Gesture([s.points for s in self.right], [s.points for s in self.left])


class Template(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    version: int = VERSION
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=64)]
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
        template = msgspec.json.decode(content, type=Template) if version == VERSION else None
    except (msgspec.DecodeError, RecursionError) as error:
        cause = re.sub(r"\(byte (\d+)\)", lambda at: _line(content, int(at[1])), str(error))
        raise GestureError(f"{file}: not a gesture template: {cause}.") from None
    if template is None:
        raise GestureError(
            f"{file}: written in format {version}, and this Passerby reads {VERSION}. Upgrade it."
        )
    for number, take in enumerate(template.takes, 1):
        try:
            make_cloud(trace(take.gesture()), template.directed)
        except GestureError as cause:
            raise GestureError(f"{file}, take {number}: {cause}. Remove that take.") from None
    return template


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


def _line(content: str, byte: int) -> str:
    number = content.encode()[:byte].count(b"\n") + 1
    return f"(line {number})"
