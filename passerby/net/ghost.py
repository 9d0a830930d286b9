"""A recorded user, who walks a shared world again. Its people answer them anew."""

from dataclasses import replace
from itertools import chain, dropwhile, islice
from pathlib import Path

from npc.spelling import known_name
from passerby.avatar import notes
from passerby.errors import PasserbyError
from passerby.net.frames import FrameEncoder
from passerby.net.inbox import Inbox
from passerby.recording import Recording


class Ghost:
    def __init__(self, file: Path, user: str | None, origin: tuple[float, float]) -> None:
        """Without a `user`, it is the recording's first."""
        self._recording = recording = Recording(file)
        try:
            if not recording.users:
                raise PasserbyError(f"{file.name}: nobody is in it.")
            self.user = known_name(user or recording.users[0], recording.users, "user in it is")
            frames = (it.get(self.user) for it, _ in recording.inputs())
            self._frames = dropwhile(lambda it: it is None, frames)
            if (first := next(self._frames, None)) is None:
                raise PasserbyError(f"{file.name}: it is damaged before {self.user} comes.")
        except ValueError:
            recording.close()
            raise
        self._ahead, self._last = chain([first], self._frames), first
        worn = (it for it in recording.notes if (it.kind, it.user) == (notes.KIND, self.user))
        self.worn = next((dict(it.detail) for it in worn), None)
        self.world_name, self.file = recording.world_name, file
        self._encoder, self._count = FrameEncoder(origin), 0
        self.is_paused = False

    def feed(self, inbox: Inbox) -> bool:
        """Once for each tick. False once it has ended."""
        if self.is_paused:
            frame = replace(self._last, paused=True, call=None, teleported=False, cancelled=False)
        elif (following := list(islice(self._ahead, 1))) and following[0]:
            frame = self._last = following[0]
        else:  # they may be away for a while, and come back
            return bool(following)
        self._count, inbox.call = self._count + 1, frame.call
        inbox.put(self._count, [self._encoder.encode(frame)])
        return True

    def close(self) -> None:
        self._recording.close()
