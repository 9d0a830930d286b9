"""What people keep an eye on, such as a board or a shop window."""

from npc.blackboard import Blackboard


class Interests:
    def __init__(self, board: Blackboard) -> None:
        self._board = board

    def forget(self, row: int) -> None:
        pass

    def step(self, dt: float) -> None:
        pass
