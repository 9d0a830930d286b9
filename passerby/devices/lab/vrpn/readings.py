"""What a source has lately said: written by its own thread, and read by the frame's."""

import threading
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from passerby.devices.lab.vrpn.messages import Button, Buttons, Channels, Message, Poses, Text
from passerby_base.spelling import fold

MOST_SENSORS, MOST_DEVICES = 1024, 256
KEPT = 400
"""Moments. They are at least 2 ms apart, so these outlast the longest frame."""
Key: TypeAlias = tuple[str, int]
"""A device's name, folded, and a number on it."""


class Moment(NamedTuple):
    """Every sensor, button and analog at one time. Once handed out, it never changes."""

    time: float
    poses: dict[Key, tuple[float, list[float]]]
    """When each arrived, and its seven numbers."""
    down: dict[Key, bool]
    presses: dict[Key, int]
    """Counts, so that a press which is over before anyone looks is still seen."""
    channels: dict[str, tuple[float, ...]]


class Readings:
    """A source's recent moments, and what it has sent in all."""

    def __init__(self) -> None:
        self._moments = deque([Moment(0.0, {}, {}, {}, {})], KEPT)
        self._lock = threading.Lock()
        self.names: dict[str, str] = {}
        """The devices' names, as the server spells them."""
        self.counts = Counter[Key]()
        """How many poses each sensor has sent."""
        self.said: dict[str, str] = {}
        self.refused = 0
        """Messages from sensors or devices past the limits."""

    @property
    def newest(self) -> Moment:
        return self._moments[-1]

    def at(self, time: float) -> Moment:
        with self._lock:
            after = bisect_right(self._moments, time, key=lambda moment: moment.time)
            return self._moments[max(after - 1, 0)]

    def add(self, messages: Iterable[Message], time: float) -> None:
        last = self.newest
        tables = last.poses.copy(), last.down.copy(), last.presses.copy(), last.channels.copy()
        now = Moment(max(time, last.time), *tables)
        for message in messages:
            if isinstance(message, Poses | Button | Buttons | Channels | Text):
                self._apply(message, now)
        with self._lock:
            self._moments.append(now)

    def release_controls(self, time: float) -> None:
        """Release buttons and analogs. They send only changes, so an ended log's would stick."""
        last = self.newest
        with self._lock:
            self._moments.append(last._replace(time=max(time, last.time), down={}, channels={}))

    def disconnect(self, time: float) -> None:
        """Lose the poses with the buttons, so that a stroke that is cut short is never read."""
        last = self.newest
        with self._lock:
            self._moments.append(Moment(max(time, last.time), {}, {}, last.presses, {}))

    def _apply(self, message: Poses | Button | Buttons | Channels | Text, now: Moment) -> None:
        device = fold(message.device)
        if device not in self.names and len(self.names) >= MOST_DEVICES:
            self.refused += 1
            return
        self.names[device] = message.device
        match message:
            case Poses(_, sensors, numbers):
                newest = {sensor: k for k, sensor in enumerate(sensors)}
                rows = numbers[list(newest.values())].tolist()
                counts = Counter(sensors)
                for sensor, row in zip(newest, rows, strict=True):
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
                now.down.update(((device, number), state) for number, state in enumerate(states))
            case Channels(_, values):
                now.channels[device] = values
            case Text(text=text):
                self.said[device] = text
