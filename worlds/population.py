"""Who is in the world just now.

Each has a row of the NPCs' arrays for as long as they stay, and an id, which is their agent's in
the crowd. Rows are used again and ids never.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crowd.arrays import Ints
from npc.body.looks import LOOK
from npc.personality import Personality
from npc.spelling import no_such
from worlds.cast import Cast
from worlds.errors import WorldError


class Population:
    def __init__(self, capacity: int) -> None:
        self.rows: Ints = np.zeros(0, np.int64)
        """Those in use, in the order of their ids, which is that of the crowd's arrays."""
        self.ids: Ints = np.full(capacity, -1)
        self.names = [""] * capacity
        self.personalities: dict[int, Personality] = {}
        self.looks = np.zeros(capacity, LOOK)
        self._row_of: dict[str, int] = {}
        self._free = list(range(capacity - 1, -1, -1))

    @property
    def room(self) -> int:
        return len(self._free)

    @cached_property
    def listed(self) -> tuple[tuple[str, ...], NDArray[np.void]]:
        """Names and looks as a snapshot has them. They are the same objects until someone moves."""
        looks = self.looks[self.rows]
        looks.flags.writeable = False
        return tuple(map(self.names.__getitem__, self.rows.tolist())), looks

    def row(self, name: str) -> int:
        if name not in self._row_of:
            raise WorldError(no_such(name, self.listed[0][:100], "NPC"))
        return self._row_of[name]

    def admit(self, cast: Cast, ids: Sequence[int]) -> list[int]:
        rows = [self._free.pop() for _ in ids]
        for row, name, personality in zip(rows, cast.names, cast.personalities, strict=True):
            self.names[row], self.personalities[row], self._row_of[name] = name, personality, row
        self.ids[rows], self.looks[rows] = ids, cast.looks
        self._list(np.append(self.rows, np.array(rows, np.int64)))
        return rows

    def dismiss(self, row: int) -> None:
        del self._row_of[self.names[row]]
        self.ids[row] = -1
        self._free.append(row)
        self._list(self.rows[self.rows != row])

    def _list(self, rows: Ints) -> None:
        self.rows = rows
        vars(self).pop("listed", None)
