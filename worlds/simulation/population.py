"""Who is in the world just now.

Each has a row of the NPCs' arrays for as long as they stay, and an id, which is their agent's in
the crowd. Rows are used again and ids never.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from npc.body.looks import LOOK
from passerby_base.arrays import Ints
from passerby_base.spelling import no_such
from worlds.errors import WorldError
from worlds.model.npc_profiles import NpcProfile


class Population:
    """The id, name and look in each row, and which rows are in use."""

    def __init__(self, capacity: int) -> None:
        self.rows: Ints = np.zeros(0, np.int64)
        """The rows in use, in the order of their ids, which is that of the crowd's arrays."""
        self.ids: Ints = np.full(capacity, -1)
        self.names = [""] * capacity
        self.looks = np.zeros(capacity, LOOK)
        self._row_of: dict[str, int] = {}
        self._free = list(range(capacity - 1, -1, -1))

    def __contains__(self, name: str) -> bool:
        return name in self._row_of

    @cached_property
    def listed(self) -> tuple[tuple[str, ...], NDArray[np.void]]:
        """Names and looks as a snapshot has them: the same objects until someone comes or goes."""
        looks = self.looks[self.rows]
        looks.flags.writeable = False
        return tuple(map(self.names.__getitem__, self.rows.tolist())), looks

    def row(self, name: str) -> int:
        if name not in self._row_of:
            raise WorldError(no_such(name, self.listed[0][:100], "NPC"))
        return self._row_of[name]

    def admit(self, profile: NpcProfile, ids: Sequence[int]) -> list[int]:
        rows = [self._free.pop() for _ in ids]
        for row, name in zip(rows, profile.names, strict=True):
            self.names[row] = name
            self._row_of[name] = row
        self.ids[rows] = ids
        self.looks[rows] = profile.looks
        self._set_rows(np.append(self.rows, np.array(rows, np.int64)))
        return rows

    def dismiss(self, row: int) -> None:
        del self._row_of[self.names[row]]
        self.ids[row] = -1
        self._free.append(row)
        self._set_rows(self.rows[self.rows != row])

    def _set_rows(self, rows: Ints) -> None:
        self.rows = rows
        vars(self).pop("listed", None)
