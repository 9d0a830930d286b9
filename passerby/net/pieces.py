"""Cuts a snapshot into pieces for one link: the nearest people first, and most often.

Who is due follows from their id, the beat, and how many are nearer. So nothing is remembered for a
link, and the users of one relay are all due the same far people, who cross to it only once.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from npc.arrays import Ints
from passerby.net.limits import BEAT_EVERY, PIECE
from passerby.net.messages import Piece, UserRow, encode
from passerby.net.rows import FAR, NEAR, as_bytes, rows_of
from worlds import Snapshot

RANKS, PERIODS = np.array([36, 60, 108, 236, 1004, 4076]), np.array([1, 2, 4, 16, 32, 128, 512])
"""The nearest so many are sent once in so many beats."""
DETAILED = 20
"""The nearest so many have their faces sent too, as have those whom a near user attends to."""
NEAR_USERS, USERS_PERIOD = 6, 4
USER_OVERHEAD = 30
"""The most bytes that a user's row adds to their frame, unless an NPC is ruling them out."""


def periods_of(ranks: ArrayLike) -> Ints:
    return PERIODS.take(RANKS.searchsorted(np.asarray(ranks), "right"))


class Beat:
    """One snapshot, encoded once for everyone."""

    def __init__(
        self,
        scene: int,
        tick: int,
        snapshot: Snapshot,
        origin: tuple[float, float],
        users: Mapping[str, UserRow],
    ) -> None:
        self._scene, self._tick, self._count = scene, tick, tick // BEAT_EVERY
        self._rows, phases = as_bytes(rows_of(snapshot, origin)), snapshot.ids + self._count
        self._brief = np.ascontiguousarray(self._rows[:, : FAR.itemsize])
        self._xs, self._ys = (snapshot.positions[:, :2] - origin).T.astype(np.float32, "C")
        self._origin = origin
        self._users = list(users.values())
        self._heads = [snapshot.users[name].frame.head.numbers[:2] for name in users]
        self._held = {
            k: snapshot.row(it.target)
            for k, it in enumerate(self._users)
            if it.target is not None and it.dwell
        }
        turns = (phases[:, None] % PERIODS[1:] == 0).sum(axis=1)
        self._last_ranks = np.minimum([*RANKS, len(phases)], len(phases))[turns] - 1
        """Each person is due for those to whom they rank no farther than this."""

    def pieces(self, viewpoints: Sequence[tuple[float, ...]]) -> list[bytes]:
        near, far, users = dict[int, None](), dict[int, None](), dict[int, None]()
        for x, y, *_ in viewpoints:
            dx, dy = self._xs - (x - self._origin[0]), self._ys - (y - self._origin[1])
            apart = dx * dx + dy * dy
            # Sorting values is several times quicker than ranking everyone.
            (rows,) = (apart <= np.sort(apart).take(self._last_ranks)).nonzero()
            due = rows.take(apart.take(rows).argsort()).tolist()
            users |= dict.fromkeys(company := self._users_due(x, y))
            held = (self._held[it] for it in company[:NEAR_USERS] if it in self._held)
            near |= dict.fromkeys([*due[:DETAILED], *held])
            far |= dict.fromkeys(due[DETAILED:])
        pieces = self._of_people(list(near), [it for it in far if it not in near])
        return [encode(it) for it in (*pieces[:1], *self._of_users(list(users)), *pieces[1:])]

    def _users_due(self, x: float, y: float) -> list[int]:
        apart = [math.dist(it, (x, y)) for it in self._heads]
        order = sorted(range(len(apart)), key=apart.__getitem__)
        turns = ((it, self._users[it].number + self._count) for it in order[NEAR_USERS:])
        return order[:NEAR_USERS] + [it for it, turn in turns if turn % USERS_PERIOD == 0]

    def _of_people(self, near: list[int], far: list[int]) -> list[Piece]:
        """There is one even for an empty world, since it tells the time."""
        close, distant = self._rows.take(near, 0).tobytes(), self._brief.take(far, 0).tobytes()
        pieces: list[Piece] = []
        while close or distant or not pieces:
            first = min(PIECE // NEAR.itemsize * NEAR.itemsize, len(close))
            second = (PIECE - first) // FAR.itemsize * FAR.itemsize
            pieces.append(Piece(self._scene, self._tick, close[:first], distant[:second]))
            close, distant = close[first:], distant[second:]
        return pieces

    def _of_users(self, due: list[int]) -> list[Piece]:
        pieces, room = list[Piece](), 0
        for row in (self._users[it] for it in due):
            if (size := len(row.frame) + USER_OVERHEAD) > room:
                pieces.append(Piece(self._scene, self._tick))
                room = PIECE
            pieces[-1].users.append(row)
            room -= size
        return pieces
