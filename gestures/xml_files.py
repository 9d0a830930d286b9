"""Reads the XML files of the $1 and $N recognizers and of the PDollar asset for Unity."""

import math
import re
from typing import Literal, NamedTuple, TypeAlias
from xml.parsers import expat

import numpy as np

from gestures.gesture import Floats, Gesture, GestureError
from gestures.names import LONGEST_NAME, gesture_name, is_name_character
from gestures.templates import Stroke, Take, Template, check_take
from gestures.tracing import MAX_POINTS, cleaned, span

Upright: TypeAlias = Literal["up", "down"]
MAX_DEPTH = 16
NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,3})?")


class Imported(NamedTuple):
    template: Template
    dialect: str
    y: Upright
    """Which way y was taken to point."""
    guessed: bool
    called: str
    """Its name as the file has it."""


def read_xml(content: str, file: str, y: Upright | None = None) -> Imported:
    """One take of one gesture. `file` names it in errors."""
    try:
        about, strokes, in_strokes = _Parser().read(content)
        dialect = "$1" if not in_strokes else "$N" if "numpts" in about else "Unity"
        points = np.vstack(strokes)
        # Unity's screen has y up, and the asset's demo turns that over by negating it.
        usual: Upright = "up" if dialect == "Unity" and np.median(points[:, 1]) > 0 else "down"
        take = _in_metres(strokes, y or usual)
        check_take(take)
        called = _unnumbered(about.get("name", ""), dialect == "$1" and "numpts" in about)
        name = _name(called)
    except GestureError as cause:
        raise GestureError(f"{file}: {str(cause).rstrip('.')}.") from None
    # These are symbols. Only $1 cares how one is drawn.
    template = Template(
        name=name, source="imported", mirror=False, directed=dialect == "$1", takes=(take,)
    )
    return Imported(template, dialect, y or usual, dialect == "Unity" and y is None, called)


class _Parser:
    def __init__(self) -> None:
        self._expat = expat.ParserCreate()
        self._expat.StartElementHandler, self._expat.EndElementHandler = self._open, self._close
        self._expat.StartDoctypeDeclHandler = self._refuse_doctype
        self._about: dict[str, str] = {}
        self._strokes: list[list[list[float]]] = [[]]
        self._depth = self._count = 0

    def read(self, content: str) -> tuple[dict[str, str], list[Floats], bool]:
        """The root's attributes, strokes of x, y, z and time, and whether it has <Stroke>s."""
        text = content.lstrip()
        skipped = content[: len(content) - len(text)].count("\n")
        try:
            self._expat.Parse(text, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise GestureError(f"line {error.lineno + skipped}: not valid XML ({cause})") from None
        except GestureError as cause:
            raise GestureError(f"line {self._line + skipped}: {cause}") from None
        if not self._count:
            raise GestureError("it has no <Point>s")
        return self._about, [np.array(s) for s in self._strokes if s], len(self._strokes) > 1

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        self._line, self._depth = self._expat.CurrentLineNumber, self._depth + 1
        given = {key.lower(): value.strip() for key, value in attributes.items()}
        if self._depth > MAX_DEPTH:
            raise GestureError(f"elements nest more than {MAX_DEPTH} deep")
        if (self._depth == 1) != (tag.lower() == "gesture"):
            raise GestureError(f"found <{tag[:40]}>, but a file must be one <Gesture>")
        if self._depth == 1:
            self._about = given
        elif tag.lower() == "stroke":
            self._strokes.append([])
        elif tag.lower() == "point":
            self._count += 1
            self._strokes[-1].append([_number({"z": "0", "t": "0"} | given, key) for key in "xyzt"])
        if self._count > MAX_POINTS:
            raise GestureError(f"it has more than {MAX_POINTS:,} points")

    def _close(self, tag: str) -> None:
        self._depth -= 1

    def _refuse_doctype(self, *details: object) -> None:
        self._line = self._expat.CurrentLineNumber
        raise GestureError("a gesture file has no <!DOCTYPE>. Remove it")


def _number(attributes: dict[str, str], key: str) -> float:
    """C# writes no separators of thousands, so a comma is a decimal one."""
    if key not in attributes:
        raise GestureError(f"a <Point> needs {key.upper()}")
    text = attributes[key].replace("\N{MINUS SIGN}", "-")
    value = float(text.replace(",", ".")) if len(text) < 40 and NUMBER.fullmatch(text) else math.inf
    if abs(value) > 1e19:
        raise GestureError(f'{key.upper()} is "{text[:40]}". Expected a number like 1.5 or 1,5')
    return value


def _in_metres(strokes: list[Floats], y: Upright) -> Take:
    """Scaled by a power of ten, so that the file's own digits can still be seen."""
    sound, times = cleaned(Gesture(it[:, :3] for it in strokes).right), np.vstack(strokes)[:, 3]
    unit = 10.0 ** math.ceil(math.log10(max(span(np.vstack(sound)) if sound else 0, 1e-30)))
    axes, start = np.array([1, 1 if y == "up" else -1, -1]) / unit, times.min()
    return Take(
        tuple(
            Stroke.of(it[:, :3] * axes, (it[:, 3] - start) / 1000 if np.ptp(times) else None)
            for it in strokes
        )
    )


def _unnumbered(written: str, from_corpus: bool) -> str:
    """$1's corpus numbers its takes as in "arrow01", and $N's as in "D~01"."""
    name = written.rpartition("~")[0] or written
    return re.sub(r"(?<=\D)\d\d$", "", name) if from_corpus else name


def _name(written: str) -> str:
    plain = "".join(c if is_name_character(c) else " " for c in written).strip(" -_")
    if not plain:
        raise GestureError(f'its Name is "{written[:40]}". Give it one with a letter or digit')
    return gesture_name(plain[:LONGEST_NAME])
