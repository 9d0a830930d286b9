"""What VRPN's records mean. One that is malformed or not finite is dropped, and counted."""

import struct
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from passerby.devices.lab.gear_file import MOST_BUTTONS, MOST_CHANNELS
from passerby.devices.lab.vrpn.framing import SENDER_DESCRIPTION, TYPE_DESCRIPTION, Record
from passerby_base.arrays import Floats

POSE, PING, PONG = "vrpn_Tracker Pos_Quat", "vrpn_Base ping_message", "vrpn_Base pong_message"
CHANGE, STATES, CHANNELS = "vrpn_Button Change", "vrpn_Button States", "vrpn_Analog Channel"
MOST_NAMES, LONGEST_NAME = 2000, 100
"""Limits on the names of devices, and of types. Both are VRPN's own."""
LARGEST = 1e9
POSE_BODY = np.dtype([("sensor", ">i4"), ("filler", "V4"), ("numbers", ">f8", 7)])
POSE_SIZE = POSE_BODY.itemsize


class Poses(NamedTuple):
    """A device's poses, in the order sent. Together they cost far less than singly."""

    device: str
    sensors: list[int]
    numbers: Floats
    """(pose, 7): a position, and a quaternion with w last."""


class Motion(NamedTuple):
    device: str
    kind: str
    sensor: int
    numbers: tuple[float, ...]
    """A velocity or acceleration, a quaternion, and the seconds in which it turns by that."""


class Button(NamedTuple):
    device: str
    number: int
    down: bool


class Buttons(NamedTuple):
    device: str
    down: tuple[bool, ...]


class Channels(NamedTuple):
    device: str
    values: tuple[float, ...]


class Text(NamedTuple):
    device: str
    severity: int
    level: int
    text: str


class Other(NamedTuple):
    """A message whose body is not read, such as a pong."""

    device: str
    kind: str


Message: TypeAlias = Poses | Motion | Button | Buttons | Channels | Text | Other


class Decoder:
    """Turns one connection's records into messages. Devices and types have the sender's numbers."""

    def __init__(self) -> None:
        self.devices: dict[int, str] = {}
        self.types: dict[int, str] = {}
        self.dropped = 0

    def decode(self, records: Iterable[Record]) -> list[Message]:
        messages: list[Message] = []
        poses: dict[str, list[bytes]] = {}
        devices, types = self.devices, self.types
        for number, sender, _, body, _ in records:
            try:
                if number < 0:
                    self._learn(number, sender, body)
                elif (kind := types[number]) == POSE and len(body) == POSE_SIZE:
                    poses.setdefault(devices[sender], []).append(body)
                else:
                    messages.append(READERS.get(kind, _other)(devices[sender], kind, body))
            except (KeyError, ValueError, struct.error):
                self.dropped += 1
        for device, bodies in poses.items():
            rows = np.frombuffer(b"".join(bodies), POSE_BODY)
            sizes = np.abs(numbers := rows["numbers"].astype(float))
            valid = (sizes < LARGEST).all(axis=1) & (rows["sensor"] >= 0)
            valid &= (sizes[:, 3:] > 0.1).any(axis=1)  # some servers send zeros for a lost body
            sensors = rows["sensor"][valid].tolist()
            self.dropped += len(rows) - len(sensors)
            if sensors:
                messages.append(Poses(device, sensors, numbers[valid]))
        return messages

    def _learn(self, kind: int, number: int, body: bytes) -> None:
        """Learn a device's or a type's name. Offers of UDP and requests to log are ignored."""
        if kind in (SENDER_DESCRIPTION, TYPE_DESCRIPTION):
            (size,) = struct.unpack_from(">I", body)
            _require(0 <= number < MOST_NAMES and 1 < size <= min(len(body) - 4, LONGEST_NAME + 1))
            names = self.devices if kind == SENDER_DESCRIPTION else self.types
            names[number] = _text(body[4 : 4 + size])


def _require(valid: bool) -> None:
    if not valid:
        raise ValueError


def _finite(numbers: Iterable[float]) -> tuple[float, ...]:
    values = tuple(numbers)
    _require(all(abs(number) < LARGEST for number in values))
    return values


def _text(body: bytes) -> str:
    """A C string with only what is printable, so that it cannot steer a terminal."""
    text = body.partition(b"\0")[0].decode(errors="replace")
    return "".join(character if character.isprintable() else " " for character in text)


def _motion(device: str, kind: str, body: bytes) -> Motion:
    sensor, *numbers = struct.unpack(">i4x8d", body)
    return Motion(device, kind, sensor, _finite(numbers))


def _button(device: str, kind: str, body: bytes) -> Button:
    number, state = struct.unpack(">ii", body)
    _require(0 <= number < MOST_BUTTONS)
    return Button(device, number, bool(state))


def _buttons(device: str, kind: str, body: bytes) -> Buttons:
    (count,) = struct.unpack_from(">i", body)
    _require(0 <= count <= MOST_BUTTONS)
    return Buttons(device, tuple(map(bool, struct.unpack_from(f">{count}i", body, 4))))


def _channels(device: str, kind: str, body: bytes) -> Channels:
    (count,) = struct.unpack_from(">d", body)
    _require(0 <= count <= MOST_CHANNELS and count.is_integer())
    return Channels(device, _finite(struct.unpack_from(f">{int(count)}d", body, 8)))


def _text_message(device: str, kind: str, body: bytes) -> Text:
    severity, level = struct.unpack_from(">II", body)
    return Text(device, severity, level, _text(body[8:1032]))


def _other(device: str, kind: str, body: bytes) -> Other:
    _require(kind != POSE)
    return Other(device, kind)


READERS: dict[str, Callable[[str, str, bytes], Message]] = {
    "vrpn_Tracker Velocity": _motion,
    "vrpn_Tracker Acceleration": _motion,
    CHANGE: _button,
    STATES: _buttons,
    CHANNELS: _channels,
    "vrpn_Base text_message": _text_message,
}
