"""The few protobuf messages that an avatar needs: TopicData that holds lists of Object3D."""

import math
import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from passerby_base.errors import PasserbyError
from passerby_base.rotations import Quaternion
from passerby_base.vectors import Vector

MOST_OBJECTS, MOST_RECORDS, LARGEST = 256, 64, 1e6
"""Limits on what is read: objects in a list, records in a message, and the size of a vector."""
VARINT, DOUBLE, SIZED, FLOAT = 0, 1, 2, 5
"""Protobuf's wire types."""
RECORD, RECORD_LIST, TOPIC, OBJECTS = 2, 3, 1, 22
"""Field numbers: two of TopicData, and two of TopicDataRecord."""
_THREE, _FOUR = struct.Struct("<BdBdBd"), struct.Struct("<BdBdBdBd")
_WHOLE = {bytes([9, 17, 25]): _THREE, bytes([9, 17, 25, 33]): _FOUR}
"""By the keys of their fields: doubles numbered from 1."""


class MalformedMessage(PasserbyError):
    """A message that is not sound protobuf, or is past a limit."""


class Object3D(NamedTuple):
    """A named pose in the peers' axes. In a velocity, `position` is linear and `euler` angular."""

    id: str
    position: Vector = (0.0, 0.0, 0.0)
    quaternion: Quaternion | None = None
    """With w last."""
    euler: Vector | None = None


def encode(topic: str, objects: Iterable[Object3D]) -> bytes:
    listed = b"".join(_sized(1, _pack(part)) for part in objects)
    return _sized(RECORD, _sized(TOPIC, topic.encode()) + _sized(OBJECTS, listed))


def decode(data: bytes) -> list[tuple[str, list[Object3D]]]:
    """Each record's topic and objects, or none if of another format. Raises MalformedMessage."""
    records: list[bytes] = []
    for number, body in _fields(data, SIZED):
        if number == RECORD:
            records.append(body)
        elif number == RECORD_LIST:
            records += _elements(body, MOST_RECORDS - len(records))
    if len(records) > MOST_RECORDS:
        raise MalformedMessage("too many records")
    return list(map(_record, records))


def _record(data: bytes) -> tuple[str, list[Object3D]]:
    fields = dict(_fields(data, SIZED))
    elements = _elements(fields.get(OBJECTS, b""), MOST_OBJECTS)
    return _text(fields.get(TOPIC, b"")), list(map(_unpack, elements))


def _pack(part: Object3D) -> bytes:
    x, y, z = part.position
    pose = _sized(1, _THREE.pack(9, x, 17, y, 25, z))
    if part.quaternion:
        x, y, z, w = part.quaternion
        pose += _sized(2, _FOUR.pack(9, x, 17, y, 25, z, 33, w))
    elif part.euler:
        x, y, z = part.euler
        pose += _sized(3, _THREE.pack(9, x, 17, y, 25, z))
    return _sized(1, part.id.encode()) + _sized(2, pose)


def _unpack(data: bytes) -> Object3D:
    fields = dict(_fields(data, SIZED))
    pose = dict(_fields(fields.get(2, b""), SIZED))
    quaternion = _doubles(pose[2]) if 2 in pose else None
    if quaternion and max(map(abs, quaternion)) < 0.1:  # a peer that has set none of its numbers
        quaternion = None
    euler = _doubles(pose[3])[:3] if 3 in pose else None
    return Object3D(_text(fields.get(1, b"")), _doubles(pose.get(1, b""))[:3], quaternion, euler)


def _doubles(data: bytes) -> Quaternion:
    """The four numbers of a vector or quaternion, whose zeros may be left out."""
    if (whole := _WHOLE.get(data[::9])) and whole.size == len(data):  # as most are, and far faster
        numbers = [*whole.unpack(data)[1::2], 0.0]
    else:
        numbers = [0.0] * 4
        for number, body in _fields(data, DOUBLE):
            if number <= 4:
                (numbers[number - 1],) = struct.unpack("<d", body)
    if not math.hypot(*numbers) < LARGEST:
        raise MalformedMessage("a number is not finite, or is too large")
    return numbers[0], numbers[1], numbers[2], numbers[3]


def _text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise MalformedMessage("a name is not UTF-8") from None


def _elements(data: bytes, most: int) -> list[bytes]:
    elements = [body for number, body in _fields(data, SIZED) if number == 1]
    if len(elements) > most:
        raise MalformedMessage("a list is too long")
    return elements


def _fields(data: bytes, wanted: int) -> Iterator[tuple[int, bytes]]:
    """The fields of one wire type. Others are skipped, as protobuf skips what it does not know."""
    offset = 0
    end = len(data)
    while offset < end:
        key, offset = _varint(data, offset)
        if (kind := key & 7) == SIZED:
            size, offset = _varint(data, offset)
        elif kind == VARINT:
            size = _varint(data, offset)[1] - offset
        elif kind in (DOUBLE, FLOAT):
            size = 8 if kind == DOUBLE else 4
        else:
            raise MalformedMessage("a field is of no known type")
        if key < 8 or offset + size > end:
            raise MalformedMessage("a field has no number, or is cut short")
        if kind == wanted:
            yield key >> 3, data[offset : offset + size]
        offset += size


def _varint(data: bytes, offset: int) -> tuple[int, int]:
    if offset < len(data) and data[offset] < 0x80:
        return data[offset], offset + 1
    value = 0
    for k, byte in enumerate(data[offset : offset + 10]):
        value |= (byte & 0x7F) << 7 * k
        if byte < 0x80:
            return value, offset + k + 1
    raise MalformedMessage("a number is cut short")


def _sized(number: int, body: bytes) -> bytes:
    head = bytearray()
    for value in (number << 3 | SIZED, len(body)):
        while value >= 0x80:
            head.append(value & 0x7F | 0x80)
            value >>= 7
        head.append(value)
    return bytes(head) + body
