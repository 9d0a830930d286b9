"""The other users, each shown between two of their frames."""

import math
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from passerby.avatar import notes
from passerby.net.frames import Unpacked
from passerby.net.gliding import BEAT, pace
from passerby.net.limits import MOST_USERS
from passerby.net.link import printable
from passerby.net.messages import Member, UserRow
from passerby.net.pieces import NEAR_USERS, USERS_PERIOD
from worlds import InputFrame

REMEMBERED = 24
FAR_EVERY = 4
"""Frames. All but the nearest users take turns at being moved, since each has a body to solve."""


class _Sample(NamedTuple):
    time: float
    frame: Unpacked


class Companion:
    def __init__(self, member: Member) -> None:
        self.number, self.name = member.number, printable(member.name)[:40]
        self.worn: notes.Worn | None = None
        self.row: UserRow | None = None
        """The newest."""
        self.frame: InputFrame | None = None
        """It is the same object for as long as they have not been moved."""
        self._samples = deque[_Sample](maxlen=REMEMBERED)
        self._shown: _Sample | None = None

    def take(self, time: float, row: UserRow, origin: tuple[float, float]) -> None:
        if not self._samples or time > self._samples[-1].time:
            with suppress(ValueError):
                self._samples.append(_Sample(time, Unpacked(row.frame, origin)))
                self.row = row

    def distance(self, eyes: tuple[float, ...]) -> float:
        return math.dist(self._samples[-1].frame.eyes, eyes) if self._samples else math.inf

    def move(self, now: float, dt: float) -> None:
        """`dt` is the seconds since they were last moved."""
        samples = self._samples
        if not samples:
            return
        time, before = self._shown or samples[0]
        gaps = (b.time - a.time for a, b in pairwise(list(samples)[-4:]))
        wanted = min(min(gaps, default=BEAT), USERS_PERIOD * BEAT) + BEAT
        time += dt * float(pace(now - dt - time, wanted))
        time = min(max(time, samples[0].time), samples[-1].time)
        index = max(k for k, it in enumerate(samples) if it.time <= time)
        earlier, later = samples[index], samples[min(index + 1, len(samples) - 1)]
        share = (time - earlier.time) / max(later.time - earlier.time, 1e-9)
        self.frame = earlier.frame.toward(later.frame, share, before)
        self._shown = _Sample(time, earlier.frame)


class Company:
    def __init__(self, origin: tuple[float, float]) -> None:
        self._origin, self._frames = origin, 0
        self.members: dict[int, Companion] = {}
        """By their numbers. It has this user too."""
        self._waited: dict[int, float] = {}

    def change(self, joined: Iterable[Member], parted: Iterable[int]) -> None:
        for number in parted:
            self.members.pop(number, None)
        for member in joined:
            if member.number in self.members or len(self.members) < MOST_USERS:
                companion = self.members.setdefault(member.number, Companion(member))
                companion.worn = notes.worn_in(member.worn)

    def take(self, time: float, rows: Iterable[UserRow]) -> None:
        for row in rows:
            if companion := self.members.get(row.number):
                companion.take(time, row, self._origin)

    def held(self, eyes: tuple[float, ...]) -> list[int]:
        """The people whom the nearest users attend to, of whom every beat has word."""
        nearest = sorted(self.members.values(), key=lambda it: it.distance(eyes))[:NEAR_USERS]
        rows = (it.row for it in nearest if it.row and it.row.dwell)
        return [it.target for it in rows if it.target is not None]

    def advance(self, now: float, dt: float, own: int, eyes: tuple[float, ...]) -> None:
        others = (it for it in self.members.values() if it.number != own)
        self._frames, waited, self._waited = self._frames + 1, self._waited, {}
        for rank, it in enumerate(sorted(others, key=lambda it: it.distance(eyes))):
            seconds = waited.get(it.number, 0.0) + dt
            if (
                rank < NEAR_USERS - 1
                or (self._frames + it.number) % FAR_EVERY == 0
                or seconds > BEAT
            ):
                it.move(now, seconds)
            else:
                self._waited[it.number] = seconds
