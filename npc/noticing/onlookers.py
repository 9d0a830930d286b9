"""All that the crowd notices of its own accord, in the order that it is asked."""

from collections.abc import Collection

from npc.gaze import Gaze
from npc.noticing.bystanders import Bystanders
from npc.noticing.calls import Calls
from npc.noticing.contact import Contact
from npc.noticing.glances import Glances
from npc.noticing.spectacles import Spectacles
from npc.stage import Stage

LOOK_EVERY = 18
"""Ticks between looks round, which is about the time that eyes take to react."""


class Onlookers:
    def __init__(self, stage: Stage, gaze: Gaze) -> None:
        self._stage, self.glances = stage, Glances(stage, gaze)
        self._calls, self._contact = Calls(stage, self.glances), Contact(stage, self.glances)
        self._bystanders = Bystanders(stage, self.glances)
        self.spectacles = Spectacles(stage, self.glances)
        self.unaware: set[int] = set()
        """Those who will not make way for a user."""
        self._present: set[str] = set()
        self._ticks = 0

    def forget(self, row: int) -> None:
        self.glances.forget(row)
        self.unaware = self.unaware - {row}
        for spectacle in self.spectacles.under_way:
            spectacle.forget(row)

    def sense(self, busy: Collection[int], dt: float) -> None:
        """`busy` are those who are dealing with a user."""
        users, self._ticks = self._stage.users, self._ticks + 1
        for name in sorted(self._present - users.keys()):
            self.glances.end(("user", name))
        self._present = set(users)
        self._contact.step(dt)
        self._calls.step()
        # On different ticks, so that neither adds to the other's cost.
        self.spectacles.step(busy, spreads=self._ticks % LOOK_EVERY == 0)
        if self._ticks % LOOK_EVERY == LOOK_EVERY // 2:
            self._bystanders.look_at_users()
            self.unaware = self._contact.backs_turned()
        self.glances.move({("user", name): user.eyes for name, user in users.items()})

    def see_gesture(self, user: str, gesture: str | None, party: Collection[int]) -> None:
        self._bystanders.overhear(self._stage.users[user].eyes, party)
        if gesture == "wave":
            self._bystanders.take_wave(user, party)

    def hear_speech(self, party: Collection[int]) -> None:
        spoken, self._stage.speakers = self._stage.speakers, []
        for row in spoken:
            self._bystanders.overhear(self._stage.bodies.eyes(row), [row, *party])
