"""What an NPC can do in answer to a user. Every await runs on simulation time."""

import math
import types
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field

from npc.animator import Animator
from npc.contract import Bodies, Event, Intent, Surroundings, User
from npc.face import LETTER_SECONDS, Faces
from npc.settings import AttentionSettings

LOOK_AWAY_SECONDS = 1.5
LONGEST_APPROACH = 30.0


@dataclass
class Stage:
    """What all actors share."""

    settings: AttentionSettings
    surroundings: Surroundings
    names: Sequence[str]
    bodies: Bodies
    animator: Animator
    faces: Faces
    time: float = 0.0
    users: dict[str, User] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)


@types.coroutine
def next_step() -> Generator[None, None, None]:
    yield


class Actor:
    """One NPC, for the length of one response to one user."""

    def __init__(self, stage: Stage, row: int, user: str) -> None:
        self._stage, self.row, self.user = stage, row, user
        self.intent = Intent(pinned=True)
        self.watches_user = True
        self.caption: str | None = None

    async def wait(self, seconds: float) -> None:
        until = self._stage.time + seconds
        while self._stage.time < until - 1e-9:
            await next_step()

    async def play(self, clip: str) -> None:
        """Start a clip and go on, so that it can accompany speech."""
        self._stage.animator.play(self.row, clip)

    async def finish_clip(self) -> None:
        await self.wait(self._stage.animator.seconds_left(self.row))

    async def say(self, text: str) -> None:
        stage, speaking = self._stage, 0.3 + LETTER_SECONDS * len(text)
        stage.events.append(
            Event(stage.time, "said", self.user, stage.names[self.row], {"text": text})
        )
        stage.faces.speak(self.row, text, stage.time)
        self.caption = text
        await self.wait(speaking + 1.0)
        self.caption = None

    async def express(self, expression: str) -> None:
        self._stage.faces.express(self.row, expression)

    async def look_away(self) -> None:
        self.watches_user = False
        await self.wait(LOOK_AWAY_SECONDS)

    async def look_at_user(self) -> None:
        self.watches_user = True

    async def approach(self) -> None:
        """Walk up to the user, or as near as there is a way."""
        stage, near = self._stage, self._stage.settings.approach_to
        began = moved_at = stage.time
        while stage.time < min(began + LONGEST_APPROACH, moved_at + 3.0):
            eyes, own = stage.users[self.user].eyes, stage.bodies.eyes(self.row)
            apart, seen = math.dist(own[:2], eyes[:2]), stage.surroundings.can_see(own, eyes)
            if (seen and apart <= near + 0.15) or apart > 2 * stage.settings.release_range:
                break
            x, y = (eyes + seen * (own - eyes) * (near - 0.1) / max(apart, 1e-9))[:2].tolist()
            if self.intent.goal is None or math.dist(self.intent.goal, (x, y)) > 0.1:
                self.intent = Intent(goal=(x, y))
            if math.hypot(*stage.bodies.velocities[self.row]) > 0.1:
                moved_at = stage.time
            await next_step()
        self.intent = Intent(pinned=True)
