"""A .vrpn log, played as if it were live. It is read as it goes, so it may be of any size."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from passerby.devices.lab.link import cause_of
from passerby.devices.lab.vrpn.framing import GREETING, NAMES_TYPE, Framer, Record
from passerby.devices.lab.vrpn.messages import CHANGE, CHANNELS, MOST_NAMES, POSE, Decoder
from passerby.devices.lab.vrpn.source import INTRODUCTIONS, SLICE, Source
from worlds import WorldError
from worlds.reading import read_bytes

CHUNK = 2**16
LONGEST_GAP = 10.0
"""Seconds. A device whose clock leaps further either way has had it set, or has one of its own."""
MOST_AT_ONCE = 1400
"""Records in one slice, which keeps a log to the rate that a server is allowed."""
SHORTEST_LOOP = 0.1


def check_log(path: Path) -> None:
    """Raises WorldError, unless it begins as a log does."""
    try:
        with path.open("rb") as file:
            greeting = file.read(len(GREETING))
    except (OSError, ValueError):
        greeting = read_bytes(path, len(GREETING))  # which explains why it cannot be read
    Framer(log=True).feed(greeting.ljust(len(GREETING)))


def slices(path: Path) -> Iterator[tuple[float, list[Record]]]:
    """Records, with the seconds at which they are due. Raises WorldError where it is damaged."""
    framer, clock, begun, pending = Framer(log=True), _Clock(), 0.0, list[Record]()
    with path.open("rb") as file:
        while not framer.fault and (data := file.read(CHUNK)):
            for record in framer.feed(data):
                before = clock.now
                if clock.read(record) - begun >= SLICE or len(pending) >= MOST_AT_ONCE:
                    yield before, pending
                    begun, pending = clock.now, []
                pending.append(record)
    yield clock.now, pending
    if framer.fault:
        raise WorldError(f"{framer.fault} The rest cannot be read.")
    if framer.unfinished is not None:
        raise WorldError(f"it is cut short, in the message at byte {framer.unfinished:,}.")


class _Clock:
    """Only reports count: announcements bear the time of the logger, not that of the device."""

    def __init__(self) -> None:
        self.now, self._names = 0.0, Decoder()
        self._timed: set[int] = set()
        self._shifts: dict[int, float] = {}

    def read(self, record: Record) -> float:
        kind, sender, stamp, _, _ = record
        if kind in self._timed and 0 <= sender < MOST_NAMES:
            shifts = self._shifts
            if sender not in shifts:
                shifts[sender] = next(iter(shifts.values()), -stamp)
            ahead = stamp + shifts[sender] - self.now
            if not -LONGEST_GAP <= ahead <= LONGEST_GAP:
                shifts[sender] = self.now - stamp
            elif ahead > 0:
                self.now += ahead
        elif kind == NAMES_TYPE:
            self._names.decode([record])
            if self._names.types.get(sender) in (POSE, CHANGE, CHANNELS):
                self._timed.add(sender)
        return self.now


class Log(Source):
    def __init__(self, path: Path, wanted: Sequence[str] = (), *, loops: bool = False) -> None:
        super().__init__(f"The VRPN log {path.name}", wanted)
        self._path, self._loops = path, loops

    def _run(self) -> None:
        self.connected = True
        while not self._closing.is_set():
            begun, damage = time.perf_counter(), None
            try:
                self._play(begun)
            except WorldError as error:
                damage = str(error)
            except OSError as error:
                damage = f"it cannot be read: {cause_of(error)}."
            self.readings.let_go(time.perf_counter() + SLICE)
            ended = None if self._loops else "it has ended. Add loop = true to play it again."
            self._report(damage or self._missing_device() or ended)
            if ended:
                break
            self._closing.wait(max(begun + SHORTEST_LOOP - time.perf_counter(), 0.0))
        self.connected = False

    def _play(self, begun: float) -> None:
        self._begin_afresh()
        due, introduced = begun, False
        for seconds, records in slices(self._path):
            due = max(begun + seconds, due + SLICE * len(records) / MOST_AT_ONCE)
            while (early := due - time.perf_counter()) > 0 and not self._closing.is_set():
                time.sleep(min(early, 0.1))  # on Windows, an event's wait is too coarse
            if self._closing.is_set():
                return
            self._take(records, due)
            if seconds > INTRODUCTIONS and not introduced:
                introduced = True
                self._report(self._missing_device() or self.fault)
