"""The records that are both stored and sent, and how they are packed into bytes."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeAlias, TypeVar

import msgspec
import numpy as np
import zstandard
from msgspec import Meta, Struct

from worlds.files.value_types import Coordinate
from worlds.files.world_file import PropKind

TICKS_A_SECOND = 90
MAX_UNPACKED = 64_000_000
"""Bytes in one message. A snapshot of 50,000 people has about 4 million."""
Tick: TypeAlias = Annotated[int, Meta(ge=0, le=TICKS_A_SECOND * 86_400 * 31)]
Point: TypeAlias = tuple[Coordinate, Coordinate]
Record = TypeVar("Record")


class PropRecord(Struct, array_like=True):
    kind: PropKind
    position: Point
    heading: float
    scale: Annotated[float, Meta(gt=0, le=100)]
    text: str


class WorldRecord(Struct, kw_only=True):
    """What it takes to load a world again, besides its files."""

    name: str
    count: int
    changes: dict[str, Any]
    scripts: bool
    """Whether users' scripts were allowed to run."""
    start: Point
    start_heading: float
    origin: Point
    gestures: tuple[str, ...]
    """All that its personalities may name."""
    clips: tuple[str, ...]
    """What snapshots number them by."""
    props: tuple[PropRecord, ...]
    """Where they were scattered, which another version might do otherwise."""
    edition: int = 1
    """Of the rules that its files are read by: see `worlds.files.editions`."""


class PeopleRecord(Struct):
    """The NPCs who have come, or whose personality has changed."""

    ids: list[Annotated[int, Meta(ge=0)]]
    names: list[str]
    personalities: list[str]
    looks: dict[str, list[float]]


def pack(record: object, compressor: zstandard.ZstdCompressor) -> bytes:
    """A record as MessagePack, compressed."""
    return compressor.compress(msgspec.msgpack.encode(record))


def unpack(content: bytes, kind: type[Record]) -> Record:
    """The record that `pack` was given. Raises ValueError."""
    try:
        if not 0 <= zstandard.frame_content_size(content) <= MAX_UNPACKED:
            raise ValueError(f"a message is over the limit of {MAX_UNPACKED // 10**6} MB")
        return msgspec.msgpack.decode(zstandard.decompress(content), type=kind)
    except (zstandard.ZstdError, msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None


def as_builtin(value: Any) -> Any:
    """A numpy value or a mapping in Python's own types, for an encoder that knows only those."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a {type(value).__name__} cannot be recorded")


def encodable(text: str) -> str:
    """The text, with a question mark for each lone surrogate, which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()
