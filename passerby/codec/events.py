"""Events as JSON, for recordings and clients, and so with no absolute paths."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec

from passerby.codec.records import as_builtin
from passerby.codec.redaction import redacted_event
from worlds import Event
from worlds.events import parse_event


class _EventRecord(msgspec.Struct):
    time: float
    kind: str
    user: str | None
    npc: str | None
    detail: dict[str, Any]


def encode_event(event: Event) -> bytes:
    fields = vars(redacted_event(event))
    return json.dumps(fields, default=as_builtin, separators=(",", ":")).encode()


def decode_event(content: bytes) -> Event:
    """The event, typed if this version understands it. Raises ValueError."""
    try:
        record = msgspec.convert(json.loads(content), _EventRecord)
    except (OverflowError, RecursionError):
        raise ValueError("an event is too large or too deeply nested") from None
    return parse_event(*msgspec.structs.astuple(record))


def readable_events(contents: Iterable[bytes]) -> list[Event]:
    """The events that a server has sent, less any that are malformed."""
    events = []
    for content in contents:
        with suppress(ValueError):
            events.append(decode_event(content))
    return events
