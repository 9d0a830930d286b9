"""Reads the XML files of the $1 and $N recognizers and of the PDollar asset for Unity."""

import math
import re
from typing import Literal, NamedTuple, TypeAlias
from xml.parsers import expat

import numpy as np

from gestures.gesture import Gesture, GestureError
from gestures.names import LONGEST_NAME, gesture_name, is_name_character
from gestures.preprocessing import MAX_POINTS, cleaned, span
from gestures.templates import Stroke, Take, Template, check_take
from passerby_base.arrays import Floats

YDirection: TypeAlias = Literal["up", "down"]
MAX_DEPTH = 16
NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,3})?")


class XmlGesture(NamedTuple):
    """A gesture from an XML file, and how the file was read."""

    template: Template
    dialect: str
    y: YDirection
    """Which way y was taken to point."""
    guessed: bool
    called: str
    """Its name as the file has it."""


def read_xml(content: str, file: str, y: YDirection | None = None) -> XmlGesture:
    """One take of one gesture. `file` names it in errors."""
    try:
        header, strokes, in_strokes = _Parser().read(content)
        dialect = "$1" if not in_strokes else "$N" if "numpts" in header else "Unity"
        points = np.vstack(strokes)
        # Unity's screen has y up, and the asset's demo turns that over by negating it.
        usual: YDirection = "up" if dialect == "Unity" and np.median(points[:, 1]) > 0 else "down"
        take = _in_metres(strokes, y or usual)
        check_take(take)
        called = _unnumbered(header.get("name", ""), dialect == "$1" and "numpts" in header)
        name = _name(called)
    except GestureError as cause:
        raise GestureError(f"{file}: {str(cause).rstrip('.')}.") from None
    # These are symbols. Only $1 cares how one is drawn.
    template = Template(
        name=name, source="imported", mirror=False, directed=dialect == "$1", takes=(take,)
    )
    return XmlGesture(template, dialect, y or usual, dialect == "Unity" and y is None, called)


class _Parser:
    def __init__(self) -> None:
        self._expat = expat.ParserCreate()
        self._expat.StartElementHandler, self._expat.EndElementHandler = self._open, self._close
        self._expat.StartDoctypeDeclHandler = self._refuse_doctype
        self._header: dict[str, str] = {}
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
        return self._header, [np.array(s) for s in self._strokes if s], len(self._strokes) > 1

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        self._line = self._expat.CurrentLineNumber
        self._depth += 1
        given = {key.lower(): value.strip() for key, value in attributes.items()}
        if self._depth > MAX_DEPTH:
            raise GestureError(f"elements nest more than {MAX_DEPTH} deep")
        if (self._depth == 1) != (tag.lower() == "gesture"):
            raise GestureError(f"found <{tag[:40]}>, but a file must be one <Gesture>")
        if self._depth == 1:
            self._header = given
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
    """A point's attribute. C# writes no separators of thousands, so a comma is a decimal one."""
    if key not in attributes:
        raise GestureError(f"a <Point> needs {key.upper()}")
    text = attributes[key].replace("\N{MINUS SIGN}", "-")
    value = float(text.replace(",", ".")) if len(text) < 40 and NUMBER.fullmatch(text) else math.inf
    if abs(value) > 1e19:
        raise GestureError(f'{key.upper()} is "{text[:40]}". Expected a number like 1.5 or 1,5')
    return value


def _in_metres(strokes: list[Floats], y: YDirection) -> Take:
    """The strokes as a take, scaled by a power of ten so that the file's digits can be seen."""
    clean = cleaned(Gesture(stroke[:, :3] for stroke in strokes).right)
    times = np.vstack(strokes)[:, 3]
    unit = 10.0 ** math.ceil(math.log10(max(span(np.vstack(clean)) if clean else 0, 1e-30)))
    axes = np.array([1, 1 if y == "up" else -1, -1]) / unit
    start = times.min()
    seconds = [(stroke[:, 3] - start) / 1000 if np.ptp(times) else None for stroke in strokes]
    return Take(tuple(map(Stroke.of, (stroke[:, :3] * axes for stroke in strokes), seconds)))


def _unnumbered(written: str, from_corpus: bool) -> str:
    """A name without its take's number: "arrow01" in $1's corpus, and "D~01" in $N's."""
    name = written.rpartition("~")[0] or written
    return re.sub(r"(?<=\D)\d\d$", "", name) if from_corpus else name


def _name(written: str) -> str:
    plain = "".join(c if is_name_character(c) else " " for c in written).strip(" -_")
    if not plain:
        raise GestureError(f'its Name is "{written[:40]}". Give it one with a letter or digit')
    return gesture_name(plain[:LONGEST_NAME])
