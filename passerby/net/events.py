"""Reads the events that a server sends. Displays rely on the details of some kinds."""

from typing import Literal

import msgspec
from msgspec import Struct

from passerby.recording.plain import decode_event
from worlds import Event


class _Gesture(Struct):
    name: str | None
    nearest: str | None
    score: float
    reason: str | None
    hands: str

    def __post_init__(self) -> None:
        if self.name is None and self.reason is None:
            raise ValueError("a rejection has a reason")


class _Called(Struct):
    heard: int


class _Touched(Struct):
    by: Literal["body", "left", "right"]
    side: str


class _Said(Struct):
    text: str
    sound: str = ""


class _Response(Struct):
    gesture: str | None


DETAILS: dict[str, type[Struct]] = {
    "gesture": _Gesture,
    "called": _Called,
    "touched": _Touched,
    "said": _Said,
    "response": _Response,
}


def read_event(content: bytes) -> Event | None:
    """None if it is malformed."""
    try:
        event = decode_event(content)
        if event.kind in DETAILS:
            msgspec.convert(event.detail, DETAILS[event.kind])
    except (ValueError, OverflowError, RecursionError):
        return None
    return event
