"""A recorded user, who walks a shared world again. Its people answer them anew."""

from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from passerby.avatar import avatar_record
from passerby.net.protocol.input_frames import FrameEncoder
from passerby.net.server.jitter_buffer import JitterBuffer
from passerby.recording import Recording
from passerby_base.errors import PasserbyError
from passerby_base.spelling import known_name


class ReplayBot:
    def __init__(self, file: Path, user: str | None, origin: tuple[float, float]) -> None:
        """Open a recording. Without a `user`, the bot is its first."""
        self._recording = recording = Recording(file)
        try:
            if not recording.users:
                raise PasserbyError(f"{file.name}: nobody is in it.")
            self.user = known_name(user or recording.users[0], recording.users, "user in it is")
            frames = (step.get(self.user) for step, _ in recording.inputs())
            if (first := next(filter(None, frames), None)) is None:
                raise PasserbyError(f"{file.name}: it is damaged before {self.user} comes.")
        except ValueError:
            recording.close()
            raise
        self._ahead = chain([first], frames)
        self._last = first
        notes = (note for note in recording.notes if note.kind == avatar_record.KIND)
        self.avatar = next((dict(note.detail) for note in notes if note.user == self.user), None)
        self.world_name = recording.world_name
        self.file = file
        self._encoder = FrameEncoder(origin)
        self._count = 0
        self.is_paused = False

    def feed(self, jitter_buffer: JitterBuffer) -> bool:
        """Put this tick's frame in the buffer. Returns False once the recording has ended."""
        if self.is_paused:
            still = replace(self._last, paused=True, teleported=False, cancelled=False)
            frame = replace(still, call=None, reply=None)
        elif (following := list(islice(self._ahead, 1))) and following[0]:
            frame = self._last = following[0]
        else:  # they may be away for a while, and come back
            return bool(following)
        self._count += 1
        jitter_buffer.call = frame.call
        jitter_buffer.reply = frame.reply
        jitter_buffer.put(self._count, [self._encoder.encode(frame)])
        return True

    def close(self) -> None:
        self._recording.close()
