"""Cuts a snapshot into parts for one connection: the nearest NPCs first, and most often.

Who is due follows from their id, the broadcast's number, and how many are nearer. So nothing is
remembered for a connection, and the users of one relay are all due the same far NPCs, who cross to
it only once.
"""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from passerby.net.protocol.limits import BROADCAST_EVERY, PART_BYTES
from passerby.net.protocol.messages import SnapshotPart, UserRow, encode
from passerby.net.protocol.npc_rows import FAR, NEAR, as_bytes, rows_of
from passerby_base.arrays import Ints
from worlds import Snapshot

RANKS, PERIODS = np.array([36, 60, 108, 236, 1004, 4076]), np.array([1, 2, 4, 16, 32, 128, 512])
"""The nearest so many are sent once in so many broadcasts."""
DETAILED = 20
"""The nearest so many have their faces sent too, as have those whom a near user attends to."""
NEAR_USERS, USERS_PERIOD = 6, 4
USER_OVERHEAD = 30
"""The most bytes that a user's row adds to their frame, unless an NPC is ruling them out."""


def periods_of(ranks: ArrayLike) -> Ints:
    """The broadcasts from one row of an NPC to the next, given how many NPCs are nearer."""
    return PERIODS.take(RANKS.searchsorted(np.asarray(ranks), "right"))


class SnapshotPacker:
    """One snapshot, encoded once for everyone."""

    def __init__(
        self,
        world_number: int,
        tick: int,
        snapshot: Snapshot,
        origin: tuple[float, float],
        users: Mapping[str, UserRow],
    ) -> None:
        self._part = partial(SnapshotPart, world_number, tick)
        self._broadcast = tick // BROADCAST_EVERY
        self._rows = as_bytes(rows_of(snapshot, origin))
        phases = snapshot.ids + self._broadcast
        self._far_rows = np.ascontiguousarray(self._rows[:, : FAR.itemsize])
        self._xs, self._ys = (snapshot.positions[:, :2] - origin).T.astype(np.float32, "C")
        self._origin = origin
        self._users = list(users.values())
        self._heads = [snapshot.users[name].frame.head.numbers[:2] for name in users]
        self._attended = {
            k: snapshot.row(user.target)
            for k, user in enumerate(self._users)
            if user.target is not None and user.dwell
        }
        turns = (phases[:, None] % PERIODS[1:] == 0).sum(axis=1)
        self._last_ranks = np.minimum([*RANKS, len(phases)], len(phases))[turns] - 1
        """Each NPC is due for those to whom they rank no farther than this."""

    def parts(self, viewpoints: Sequence[tuple[float, ...]]) -> list[bytes]:
        """The encoded parts that are due to one connection, whose users are at these points."""
        near, far, users = dict[int, None](), dict[int, None](), dict[int, None]()
        for x, y, *_ in viewpoints:
            dx, dy = self._xs - (x - self._origin[0]), self._ys - (y - self._origin[1])
            apart = dx * dx + dy * dy
            # Sorting values is several times quicker than ranking everyone.
            (rows,) = (apart <= np.sort(apart).take(self._last_ranks)).nonzero()
            due = rows.take(apart.take(rows).argsort()).tolist()
            users_due = self._users_due(x, y)
            users |= dict.fromkeys(users_due)
            attended = (self._attended[k] for k in users_due[:NEAR_USERS] if k in self._attended)
            near |= dict.fromkeys([*due[:DETAILED], *attended])
            far |= dict.fromkeys(due[DETAILED:])
        parts = self._npc_parts(list(near), [row for row in far if row not in near])
        return [encode(part) for part in (*parts[:1], *self._user_parts(list(users)), *parts[1:])]

    def _users_due(self, x: float, y: float) -> list[int]:
        apart = [math.dist(head, (x, y)) for head in self._heads]
        nearest_first = sorted(range(len(apart)), key=apart.__getitem__)
        far = nearest_first[NEAR_USERS:]
        due = [k for k in far if (self._users[k].number + self._broadcast) % USERS_PERIOD == 0]
        return nearest_first[:NEAR_USERS] + due

    def _npc_parts(self, near: list[int], far: list[int]) -> list[SnapshotPart]:
        """Parts with these rows. There is one even for an empty world, since it tells the time."""
        close, distant = self._rows.take(near, 0).tobytes(), self._far_rows.take(far, 0).tobytes()
        parts: list[SnapshotPart] = []
        while close or distant or not parts:
            first = min(PART_BYTES // NEAR.itemsize * NEAR.itemsize, len(close))
            room = PART_BYTES - first if first == len(close) else 0  # the nearer go first
            second = room // FAR.itemsize * FAR.itemsize
            parts.append(self._part(close[:first], distant[:second]))
            close, distant = close[first:], distant[second:]
        return parts

    def _user_parts(self, due: list[int]) -> list[SnapshotPart]:
        parts: list[SnapshotPart] = []
        room = 0
        for row in (self._users[user] for user in due):
            if (size := len(row.frame) + USER_OVERHEAD) > room:
                parts.append(self._part())
                room = PART_BYTES
            parts[-1].users.append(row)
            room -= size
        return parts
