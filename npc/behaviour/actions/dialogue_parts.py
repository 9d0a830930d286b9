"""Who is in which dialogue."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from npc.behaviour.rules.steps import Step

if TYPE_CHECKING:
    from npc.behaviour.controller import NpcController


class DialogueParts(Mapping[int, "NpcController"]):
    """By row, the controller of each one's latest part. An earlier one's dialogue is put off."""

    def __init__(self) -> None:
        self._stacks: dict[int, list[NpcController]] = {}
        self.cues: list[tuple[NpcController, Step]] = []
        """Steps that members are to take up as responses of their own, which outlast a dialogue."""

    def __getitem__(self, row: int) -> "NpcController":
        return self._stacks[row][-1]

    def __contains__(self, row: object) -> bool:
        return row in self._stacks

    def __iter__(self) -> Iterator[int]:
        return iter(self._stacks)

    def __len__(self) -> int:
        return len(self._stacks)

    def all_of(self, row: int) -> Sequence["NpcController"]:
        return tuple(self._stacks.get(row, ()))

    def add(self, part: "NpcController") -> None:
        self._stacks.setdefault(part.row, []).append(part)

    def remove(self, part: "NpcController") -> None:
        self._stacks[part.row].remove(part)
        if not self._stacks[part.row]:
            del self._stacks[part.row]
