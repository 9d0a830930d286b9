"""The system's default microphone, listened to on a thread of its own."""

import threading
from collections import deque
from collections.abc import Collection, Generator, Sequence
from dataclasses import replace
from importlib.util import find_spec

import miniaudio
import numpy as np

from passerby.audio.speakers import BLOCK_MILLISECONDS, Speakers, open_device
from passerby_base.errors import PasserbyError
from worlds import Call, InputFrame

INSTALL = 'Add "--extra voice" to uv run, or: pip install "passerby[voice]"'
NO_DEVICE = (
    "no microphone can be opened. Connect one, and let Python use it in the privacy settings"
)
BACKLOG = 3000 // BLOCK_MILLISECONDS
REST = 0.003
"""Seconds for which the recogniser leaves the GIL to the frame, after each block."""


def has_recogniser() -> bool:
    return find_spec("pocketsphinx") is not None


class Microphone:
    """Adds the calls that it hears to input frames."""

    def __init__(self, speakers: Speakers, gain: float = 0.0) -> None:
        if not has_recogniser():
            raise PasserbyError(f'the microphone needs the extra "voice". {INSTALL}')
        # Not at the top: they are slow to import, and need the extra.
        from passerby.devices.microphone.call_detector import CallDetector
        from passerby.devices.microphone.utterances import RATE

        self._detector = CallDetector(gain, REST)
        self._speakers = speakers
        self._blocks: deque[tuple[bytes, float]] = deque(maxlen=BACKLOG)
        self._calls: deque[Call] = deque(maxlen=1)
        self._closed = threading.Event()
        self._device = open_device(miniaudio.CaptureDevice, sample_rate=RATE, nchannels=1)
        if self._device is None:
            raise PasserbyError(f"{NO_DEVICE}.")
        self.backend: str = self._device.backend
        self._thread = threading.Thread(target=self._listen, name="microphone", daemon=True)
        blocks = self._receive()
        next(blocks)
        try:
            self._device.start(blocks)
        except miniaudio.MiniaudioError:
            self._device.close()
            raise PasserbyError(f"{NO_DEVICE}.") from None
        self._thread.start()

    def expect(self, names: Sequence[str], first_names: Collection[str] = ()) -> None:
        """Listen for the names of a new world. A call made in the old one is forgotten."""
        self._detector.expect(names, first_names)
        self._calls.clear()

    def meet(self, first_name: str) -> None:
        """Listen for one of the expected first names too, now that the user has read it."""
        self._detector.meet(first_name)

    def add_call(self, frames: list[InputFrame]) -> list[InputFrame]:
        """The frames, with any call heard on the last. Talk during a pause is not for the crowd."""
        if not (frames and self._calls):
            return frames
        call = self._calls.popleft()
        last = frames[-1]
        return frames if last.paused else [*frames[:-1], replace(last, call=call)]

    def close(self) -> None:
        self._closed.set()
        self._device.close()
        self._thread.join()

    def _receive(self) -> Generator[None, bytes, None]:
        while True:
            block = yield
            self._blocks.append((bytes(block), self._speakers.power))

    def _listen(self) -> None:
        while not self._closed.wait(BLOCK_MILLISECONDS / 1000):
            while self._blocks:
                block, played_power = self._blocks.popleft()
                self._calls += self._detector.hear(np.frombuffer(block, np.int16), played_power)
