"""What a source has lately said: written by its own thread, and read by the frame's."""

import threading
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from npc.spelling import fold
from passerby.devices.lab.vrpn.messages import Button, Buttons, Channels, Message, Poses, Text

MOST_SENSORS, MOST_DEVICES = 1024, 256
KEPT = 400
"""Moments. They are at least 2 ms apart, so these outlast the longest frame."""
Key: TypeAlias = tuple[str, int]
"""A device's name, folded, and a number on it."""


class Moment(NamedTuple):
    """Nothing in it changes once it has been handed out."""

    time: float
    poses: dict[Key, tuple[float, list[float]]]
    """When each arrived, and its seven numbers."""
    down: dict[Key, bool]
    presses: dict[Key, int]
    """Counted, so that one which is over before anyone looks is still seen."""
    channels: dict[str, tuple[float, ...]]


class Readings:
    def __init__(self) -> None:
        self._moments = deque([Moment(0.0, {}, {}, {}, {})], KEPT)
        self._lock = threading.Lock()
        self.names: dict[str, str] = {}
        """As the server spells them."""
        self.counts = Counter[Key]()
        """Of poses."""
        self.said: dict[str, str] = {}
        self.refused = 0
        """Messages from sensors or devices past the limits."""

    @property
    def newest(self) -> Moment:
        return self._moments[-1]

    def at(self, time: float) -> Moment:
        with self._lock:
            after = bisect_right(self._moments, time, key=lambda it: it.time)
            return self._moments[max(after - 1, 0)]

    def take(self, messages: Iterable[Message], time: float) -> None:
        last = self.newest
        now = Moment(
            max(time, last.time),
            last.poses.copy(),
            last.down.copy(),
            last.presses.copy(),
            last.channels.copy(),
        )
        for message in messages:
            if isinstance(message, Poses | Button | Buttons | Channels | Text):
                self._note(message, now)
        with self._lock:
            self._moments.append(now)

    def let_go(self, time: float) -> None:
        """Buttons and analogs speak only of changes, so those of an ended log would stick."""
        last = self.newest
        with self._lock:
            self._moments.append(last._replace(time=max(time, last.time), down={}, channels={}))

    def lose(self, time: float) -> None:
        """With hands that go as their buttons do, a stroke that is cut short is never read."""
        last = self.newest
        with self._lock:
            self._moments.append(Moment(max(time, last.time), {}, {}, last.presses, {}))

    def _note(self, message: Poses | Button | Buttons | Channels | Text, now: Moment) -> None:
        device = fold(message.device)
        if device not in self.names and len(self.names) >= MOST_DEVICES:
            self.refused += 1
            return
        self.names[device] = message.device
        match message:
            case Poses(_, sensors, numbers):
                newest, counts = (
                    dict(zip(sensors, range(len(sensors)), strict=True)),
                    Counter(sensors),
                )
                for sensor, row in zip(
                    newest, numbers[list(newest.values())].tolist(), strict=True
                ):
                    if (key := (device, sensor)) in now.poses or len(now.poses) < MOST_SENSORS:
                        now.poses[key] = now.time, row
                        self.counts[key] += counts[sensor]
                    else:
                        self.refused += counts[sensor]
            case Button(_, number, down):
                if down and not now.down.get(key := (device, number)):
                    now.presses[key] = now.presses.get(key, 0) + 1
                now.down[device, number] = down
            case Buttons(_, states):
                now.down.update(((device, number), it) for number, it in enumerate(states))
            case Channels(_, values):
                now.channels[device] = values
            case Text(text=text):
                self.said[device] = text
