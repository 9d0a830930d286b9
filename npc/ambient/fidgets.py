"""What people do while they wait: check the time, yawn, look about."""

from npc.blackboard import Blackboard


class Fidgets:
    def __init__(self, board: Blackboard) -> None:
        self._board = board

    def forget(self, row: int) -> None:
        self._board.is_waiting[row] = False

    def step(self, dt: float) -> None:
        pass
