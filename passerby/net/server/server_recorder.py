"""Starts and stops a server's recordings, of which each holds one world."""

import threading
from collections.abc import Callable
from pathlib import Path

from passerby.files import unused_name
from passerby.net.server.hosted_world import HostedWorld
from passerby.recording import RecordingError
from passerby.recording.writer import RecordingWriter


class ServerRecorder:
    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._closing: list[threading.Thread] = []
        self.cut_short: list[Path] = []

    def start(self, hosted_world: HostedWorld, file: Path, *, overwrite: bool = False) -> None:
        """Begin recording a world. Raises RecordingError."""
        self._begin(hosted_world, file, overwrite)
        self._first = file

    def stop(self, hosted_world: HostedWorld, *, failed: bool = False) -> None:
        """End any recording. Another thread waits for the disk, and `wait` waits for that."""
        if writer := hosted_world.recorded.stop():
            self._closing = [thread for thread in self._closing if thread.is_alive()]
            self._closing.append(threading.Thread(target=self._close, args=(writer, failed)))
            self._closing[-1].start()

    def stop_if_failed(self, hosted_world: HostedWorld) -> None:
        if (writer := hosted_world.recorded.writer) and writer.fault:
            self.stop(hosted_world)

    def follow(self, old: HostedWorld, new: HostedWorld) -> None:
        """Go on recording in another world, as walk-2.mcap and so on."""
        if old.recorded.writer:
            self.stop(old)
            try:
                self._begin(new, next_file := unused_name(self._first), False)
            except RecordingError as error:
                self.cut_short.append(next_file)
                self._tell(str(error))

    def wait(self) -> None:
        for thread in self._closing:
            thread.join()

    def _begin(self, hosted_world: HostedWorld, file: Path, overwrite: bool) -> None:
        hosted_world.record(file, overwrite=overwrite)
        self._tell(f"Recording to {file}")

    def _close(self, writer: RecordingWriter, failed: bool) -> None:
        writer.close(failed=failed)
        if writer.fault:
            self.cut_short.append(writer.file)
        self._tell(writer.fault or writer.whereabouts or f"Saved {writer.file}")
