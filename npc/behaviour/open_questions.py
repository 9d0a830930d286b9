"""Which question each user is being shown, and handing it the reply that they choose."""

from npc.behaviour.listening import AskedQuestion
from npc.behaviour.responses_under_way import ResponsesUnderWay
from npc.blackboard import Blackboard
from npc.perception.attention import Attention

LOOKS_BACK = 1.5
"""Seconds that a user is given to look back from the replies to the asker."""


class OpenQuestions:
    def __init__(
        self, board: Blackboard, attention: Attention, responses: ResponsesUnderWay
    ) -> None:
        self._board = board
        self._attention = attention
        self._responses = responses
        self.shown: dict[str, tuple[int, AskedQuestion]] = {}
        """By user, with the asker's row."""
        self._held: dict[str, tuple[int, float]] = {}

    def take_replies(self) -> None:
        for name, (_, question) in self.shown.items():
            if (user := self._board.users.get(name)) and user.reply:
                question.choose(user.reply)

    def step(self) -> None:
        """Show each user the question of whomever they have engaged, or else the latest."""
        if not (self._responses.running or self._held):
            return
        asked = [
            (
                self._attention.holds(controller.user, row),
                question.time,
                row,
                controller.user,
                question,
            )
            for row, response in self._responses.running.items()
            if (question := (controller := response.controller).listening.question)
            and controller.is_to_user
        ]
        self.shown = {str(user): (row, question) for _, _, row, user, question in sorted(asked)}
        time = self._board.time
        self._held = {user: last for user, last in self._held.items() if time < last[1]}
        self._held |= {user: (row, time + LOOKS_BACK) for user, (row, _) in self.shown.items()}
        self._board.asking = {user: row for user, (row, _) in self._held.items()}
