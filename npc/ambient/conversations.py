"""People who stand or sit together take turns to talk."""

from collections.abc import Sequence

from npc.blackboard import Blackboard


class Conversations:
    def __init__(self, board: Blackboard) -> None:
        self._board = board

    def begin(self, rows: Sequence[int]) -> None:
        """Have two to twelve people talk, each in place of any conversation that they are in."""

    def set_visitor(self, row: int, user: str | None, *, welcome: bool = False) -> None:
        """Tell a person's circle that a user has stepped in, or with None has gone."""

    def forget(self, row: int) -> None:
        """Take someone out of any conversation. It ends when one person is left."""

    def step(self, dt: float) -> None:
        pass
