"""A .vrpn log, played as if it were live. It is read as it goes, so it may be of any size."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from passerby.devices.lab.link import cause_of
from passerby.devices.lab.vrpn.framing import GREETING, TYPE_DESCRIPTION, Framer, Record
from passerby.devices.lab.vrpn.messages import CHANGE, CHANNELS, MOST_NAMES, POSE, Decoder
from passerby.devices.lab.vrpn.source import ANNOUNCE_WITHIN, SLICE, Source
from worlds import WorldError
from worlds.files.reading import read_bytes

CHUNK = 2**16
LONGEST_GAP = 10.0
"""Seconds. A device whose clock leaps further either way has had it set, or has one of its own."""
MOST_AT_ONCE = 1400
"""Records in one slice, which keeps a log to the rate that a server is allowed."""
SHORTEST_LOOP = 0.1


def check_log(path: Path) -> None:
    """Raise WorldError, unless the file begins as a log does."""
    try:
        with path.open("rb") as file:
            greeting = file.read(len(GREETING))
    except (OSError, ValueError):
        greeting = read_bytes(path, len(GREETING))  # which explains why it cannot be read
    Framer(log=True).feed(greeting.ljust(len(GREETING)))


def slices(path: Path) -> Iterator[tuple[float, list[Record]]]:
    """Records, with the seconds at which they are due. Raises WorldError where it is damaged."""
    framer = Framer(log=True)
    clock = _Clock()
    begun = 0.0
    pending = list[Record]()
    with path.open("rb") as file:
        while not framer.fault and (data := file.read(CHUNK)):
            for record in framer.feed(data):
                before = clock.now
                if clock.read(record) - begun >= SLICE or len(pending) >= MOST_AT_ONCE:
                    yield before, pending
                    begun = clock.now
                    pending = []
                pending.append(record)
    yield clock.now, pending
    if framer.fault:
        raise WorldError(f"{framer.fault} The rest cannot be read.")
    if framer.unfinished is not None:
        raise WorldError(f"it is cut short, in the message at byte {framer.unfinished:,}.")


class _Clock:
    """A log's time, from reports alone: descriptions bear the logger's time, not the device's."""

    def __init__(self) -> None:
        self.now = 0.0
        self._names = Decoder()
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
        elif kind == TYPE_DESCRIPTION:
            self._names.decode([record])
            if self._names.types.get(sender) in (POSE, CHANGE, CHANNELS):
                self._timed.add(sender)
        return self.now


class LogPlayer(Source):
    def __init__(self, path: Path, wanted: Sequence[str] = (), *, loops: bool = False) -> None:
        super().__init__(f"The VRPN log {path.name}", wanted)
        self._path = path
        self._loops = loops

    def _run(self) -> None:
        self.connected = True
        while not self._closing.is_set():
            begun = time.perf_counter()
            damage = None
            try:
                self._play(begun)
            except WorldError as error:
                damage = str(error)
            except OSError as error:
                damage = f"it cannot be read: {cause_of(error)}."
            self.readings.release_controls(time.perf_counter() + SLICE)
            ended = None if self._loops else "it has ended. Add loop = true to play it again."
            self._report(damage or self._missing_device() or ended)
            if ended:
                break
            self._closing.wait(max(begun + SHORTEST_LOOP - time.perf_counter(), 0.0))
        self.connected = False

    def _play(self, begun: float) -> None:
        self._reset_decoder()
        due = begun
        devices_checked = False
        for seconds, records in slices(self._path):
            due = max(begun + seconds, due + SLICE * len(records) / MOST_AT_ONCE)
            while (early := due - time.perf_counter()) > 0 and not self._closing.is_set():
                time.sleep(min(early, 0.1))  # on Windows, an event's wait is too coarse
            if self._closing.is_set():
                return
            self._ingest(records, due)
            if seconds > ANNOUNCE_WITHIN and not devices_checked:
                devices_checked = True
                self._report(self._missing_device() or self.fault)
