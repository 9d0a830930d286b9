"""The other users, each shown between two of their frames."""

import math
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from passerby.avatar import avatar_record
from passerby.net.client.connection import printable
from passerby.net.client.npc_interpolator import BROADCAST_SECONDS, clock_rate
from passerby.net.protocol.input_frames import UnpackedFrame
from passerby.net.protocol.limits import MOST_USERS
from passerby.net.protocol.messages import UserInfo, UserRow
from passerby.net.server.snapshot_packer import NEAR_USERS, USERS_PERIOD
from worlds import InputFrame

REMEMBERED = 24
FAR_EVERY = 4
"""Frames. All but the nearest users take turns at being moved, since each has a body to solve."""


class _Sample(NamedTuple):
    time: float
    frame: UnpackedFrame


class RemoteUser:
    """One user, as the server tells of them."""

    def __init__(self, user_info: UserInfo) -> None:
        self.number = user_info.number
        self.name = printable(user_info.name)[:40]
        self.avatar: avatar_record.AvatarRecord | None = None
        self.row: UserRow | None = None
        """The newest."""
        self.frame: InputFrame | None = None
        """The same object for as long as they have not been moved."""
        self.waited = 0.0
        """Seconds since they were last moved."""
        self._samples = deque[_Sample](maxlen=REMEMBERED)
        self._shown: _Sample | None = None

    def take(self, time: float, row: UserRow, origin: tuple[float, float]) -> None:
        if not self._samples or time > self._samples[-1].time:
            with suppress(ValueError):
                self._samples.append(_Sample(time, UnpackedFrame(row.frame, origin)))
                self.row = row

    def distance(self, eyes: tuple[float, ...]) -> float:
        return math.dist(self._samples[-1].frame.eyes, eyes) if self._samples else math.inf

    def move(self, now: float) -> None:
        """Bring `frame` up to date."""
        dt, self.waited = self.waited, 0.0
        samples = self._samples
        if not samples:
            return
        time, before = self._shown or samples[0]
        gaps = (b.time - a.time for a, b in pairwise(list(samples)[-4:]))
        period = min(min(gaps, default=BROADCAST_SECONDS), USERS_PERIOD * BROADCAST_SECONDS)
        time += dt * float(clock_rate(now - dt - time, period + BROADCAST_SECONDS))
        time = min(max(time, samples[0].time), samples[-1].time)
        index = max(k for k, sample in enumerate(samples) if sample.time <= time)
        earlier, later = samples[index], samples[min(index + 1, len(samples) - 1)]
        share = (time - earlier.time) / max(later.time - earlier.time, 1e-9)
        self.frame = earlier.frame.toward(later.frame, share, before)
        self._shown = _Sample(time, earlier.frame)


class RemoteUsers:
    """Every user of a shared world."""

    def __init__(self, origin: tuple[float, float]) -> None:
        self._origin = origin
        self._frames = 0
        self.by_number: dict[int, RemoteUser] = {}
        """By their numbers, with this machine's user."""

    def change(self, joined: Iterable[UserInfo], left: Iterable[int]) -> None:
        for number in left:
            self.by_number.pop(number, None)
        for user_info in joined:
            if user_info.number in self.by_number or len(self.by_number) < MOST_USERS:
                user = self.by_number.setdefault(user_info.number, RemoteUser(user_info))
                user.avatar = avatar_record.parse_avatar_record(user_info.avatar)

    def take(self, time: float, rows: Iterable[UserRow]) -> None:
        for row in rows:
            if user := self.by_number.get(row.number):
                user.take(time, row, self._origin)

    def attended_npcs(self, eyes: tuple[float, ...]) -> list[int]:
        """The ids of the NPCs whom the nearest users attend to. Every broadcast has those."""
        nearest = self._nearest_first(eyes)[:NEAR_USERS]
        rows = (user.row for user in nearest if user.row and user.row.dwell)
        return [row.target for row in rows if row.target is not None]

    def advance(self, now: float, dt: float, own: int, eyes: tuple[float, ...]) -> None:
        self._frames += 1
        others = (user for user in self._nearest_first(eyes) if user.number != own)
        for rank, user in enumerate(others):
            user.waited += dt
            has_turn = (self._frames + user.number) % FAR_EVERY == 0
            if rank < NEAR_USERS - 1 or has_turn or user.waited > BROADCAST_SECONDS:
                user.move(now)

    def _nearest_first(self, eyes: tuple[float, ...]) -> list[RemoteUser]:
        return sorted(self.by_number.values(), key=lambda user: user.distance(eyes))
