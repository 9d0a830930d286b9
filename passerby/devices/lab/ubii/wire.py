"""The few protobuf messages that an avatar needs: TopicData that holds lists of Object3D."""

import math
import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from npc.body.turns import Quaternion, Vector

MOST_THINGS, MOST_RECORDS, LARGEST = 256, 64, 1e6
VARINT, DOUBLE, SIZED, FLOAT = 0, 1, 2, 5
"""Protobuf's wire types."""
RECORD, RECORD_LIST, TOPIC, THINGS = 2, 3, 1, 22
_THREE, _FOUR = struct.Struct("<BdBdBd"), struct.Struct("<BdBdBdBd")
_WHOLE = {bytes([9, 17, 25]): _THREE, bytes([9, 17, 25, 33]): _FOUR}
"""By the keys of their fields: doubles numbered from 1."""


class Malformed(ValueError):
    pass


class Thing(NamedTuple):
    """An Object3D, in the peers' axes. For a velocity, `position` is linear and `euler` angular."""

    id: str
    position: Vector = (0.0, 0.0, 0.0)
    quaternion: Quaternion | None = None
    """With w last."""
    euler: Vector | None = None


def encode(topic: str, things: Iterable[Thing]) -> bytes:
    listed = b"".join(_sized(1, _pack(it)) for it in things)
    return _sized(RECORD, _sized(TOPIC, topic.encode()) + _sized(THINGS, listed))


def decode(data: bytes) -> list[tuple[str, list[Thing]]]:
    """Each record's topic and things. Those of another format have none. Raises Malformed."""
    records: list[bytes] = []
    for number, body in _fields(data, SIZED):
        if number == RECORD:
            records.append(body)
        elif number == RECORD_LIST:
            records += _elements(body, MOST_RECORDS - len(records))
    if len(records) > MOST_RECORDS:
        raise Malformed("too many records")
    return [
        (_text(it.get(TOPIC, b"")), [*map(_unpack, _elements(it.get(THINGS, b""), MOST_THINGS))])
        for it in (dict(_fields(record, SIZED)) for record in records)
    ]


def _pack(thing: Thing) -> bytes:
    x, y, z = thing.position
    pose = _sized(1, _THREE.pack(9, x, 17, y, 25, z))
    if thing.quaternion:
        x, y, z, w = thing.quaternion
        pose += _sized(2, _FOUR.pack(9, x, 17, y, 25, z, 33, w))
    elif thing.euler:
        x, y, z = thing.euler
        pose += _sized(3, _THREE.pack(9, x, 17, y, 25, z))
    return _sized(1, thing.id.encode()) + _sized(2, pose)


def _unpack(data: bytes) -> Thing:
    fields = dict(_fields(data, SIZED))
    pose = dict(_fields(fields.get(2, b""), SIZED))
    quaternion = _doubles(pose[2]) if 2 in pose else None
    if quaternion and max(map(abs, quaternion)) < 0.1:  # a peer that has set none of its numbers
        quaternion = None
    euler = _doubles(pose[3])[:3] if 3 in pose else None
    return Thing(_text(fields.get(1, b"")), _doubles(pose.get(1, b""))[:3], quaternion, euler)


def _doubles(data: bytes) -> Quaternion:
    """Zeros may be left out."""
    if (whole := _WHOLE.get(data[::9])) and whole.size == len(data):  # as most are, and far faster
        found = [*whole.unpack(data)[1::2], 0.0]
    else:
        found = [0.0] * 4
        for number, body in _fields(data, DOUBLE):
            if number <= 4:
                (found[number - 1],) = struct.unpack("<d", body)
    if not math.hypot(*found) < LARGEST:
        raise Malformed("a number is not finite, or is too large")
    return found[0], found[1], found[2], found[3]


def _text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise Malformed("a name is not UTF-8") from None


def _elements(data: bytes, most: int) -> list[bytes]:
    elements = [body for number, body in _fields(data, SIZED) if number == 1]
    if len(elements) > most:
        raise Malformed("a list is too long")
    return elements


def _fields(data: bytes, wanted: int) -> Iterator[tuple[int, bytes]]:
    """Those of one wire type. The rest are skipped, as protobuf skips what it does not know."""
    at, end = 0, len(data)
    while at < end:
        key, at = _varint(data, at)
        if (kind := key & 7) == SIZED:
            size, at = _varint(data, at)
        elif kind == VARINT:
            size = _varint(data, at)[1] - at
        elif kind in (DOUBLE, FLOAT):
            size = 8 if kind == DOUBLE else 4
        else:
            raise Malformed("a field is of no known type")
        if key < 8 or at + size > end:
            raise Malformed("a field has no number, or is cut short")
        if kind == wanted:
            yield key >> 3, data[at : at + size]
        at += size


def _varint(data: bytes, at: int) -> tuple[int, int]:
    if at < len(data) and data[at] < 0x80:
        return data[at], at + 1
    value = 0
    for k, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * k
        if byte < 0x80:
            return value, at + k + 1
    raise Malformed("a number is cut short")


def _sized(number: int, body: bytes) -> bytes:
    head = bytearray()
    for value in (number << 3 | SIZED, len(body)):
        while value >= 0x80:
            head.append(value & 0x7F | 0x80)
            value >>= 7
        head.append(value)
    return bytes(head) + body
