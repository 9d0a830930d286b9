"""The system's sound output, or silence where there is none."""

import os
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import miniaudio
import numpy as np

from passerby.audio.mixer import RATE, Mixer

BLOCK_MILLISECONDS = 20
"""Long enough to ride out a wait for the GIL, short enough to follow a turning head."""


class Speakers:
    """Plays whichever mixer it has been given."""

    def __init__(self) -> None:
        self.mixer: Mixer | None = None
        self.power = 0.0
        """The mean square of what is being played, as a share of full scale."""
        self._device = open_device(miniaudio.PlaybackDevice, sample_rate=RATE)
        self.backend: str | None = self._device.backend if self._device else None

    def start(self) -> None:
        if self._device:
            blocks = self._blocks()
            next(blocks)
            with suppress(miniaudio.MiniaudioError):
                self._device.start(blocks)

    def close(self) -> None:
        if self._device:
            self._device.close()

    def _blocks(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            mixer = self.mixer
            block = mixer.mix(frames) if mixer else np.zeros((frames, 2), np.int16)
            self.power = float(np.square(block / 32768).mean())
            frames = yield block.tobytes()


def open_device(kind: Any, **settings: int) -> Any:
    """The system's default for playback or for capture, or None."""
    real = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "CUSTOM")]
    with _stderr_silenced(), suppress(miniaudio.MiniaudioError):
        return kind(
            buffersize_msec=BLOCK_MILLISECONDS, backends=real, app_name="Passerby", **settings
        )
    return None


@contextmanager
def _stderr_silenced() -> Iterator[None]:
    """Hides the page of complaints that ALSA and JACK print on a machine with no sound card."""
    if not sys.platform.startswith("linux"):
        yield
        return
    kept = os.dup(2)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)
