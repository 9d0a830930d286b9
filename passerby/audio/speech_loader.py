"""Gets the sound of a line, from its file or the speech engine, on threads of its own."""

import hashlib
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from passerby.audio.decoding import decode_line
from passerby.audio.engines import Engine, EngineHung, Voice
from passerby.audio.mixer import Samples
from passerby_base.cache import Cache
from passerby_base.errors import PasserbyError
from worlds import WorldError

MOST_PREPARED = 200
STRENGTH = 0.13
"""The root mean square that every engine's speech is brought to, as a share of full scale."""


class SoundFile(NamedTuple):
    """A recording of a line, not yet decoded."""

    name: str
    content: bytes


class SpokenLine(NamedTuple):
    """The sound of a line, from the engine or from a recording."""

    samples: Samples
    synthetic: bool


class SpeechLoader:
    """Loads lines. No method but `close` waits. A fault is reported once, and gives silence."""

    def __init__(self, engine: Engine | None) -> None:
        self._engine = engine
        self._cache = Cache("speech")
        # Apart, so that a line that is due never queues behind the engine's other work.
        self._ahead, self._due, self._files = (ThreadPoolExecutor(1, "lines") for _ in range(3))
        self._prepared: list[Future[SpokenLine | None]] = []
        self._reported: set[object] = set()

    def prepare(self, texts: Sequence[str], voices: Iterable[Voice]) -> None:
        """Fill the cache, in place of whatever was being prepared."""
        for future in self._prepared:
            future.cancel()
        wanted = [(text, voice) for voice in voices for text in texts[:MOST_PREPARED]]
        self._prepared = [self._ahead.submit(self._fill_cache, *line) for line in wanted]

    def fetch(
        self, text: str, voice: Voice, file: SoundFile | None = None
    ) -> Future[SpokenLine | None]:
        if file:
            return self._files.submit(lambda: self._read(file) or self._speak(text, voice))
        return self._due.submit(self._speak, text, voice)

    def close(self) -> None:
        engine, self._engine = self._engine, None
        if engine:
            engine.stop()
        for threads in (self._ahead, self._due, self._files):
            threads.shutdown(cancel_futures=True)

    def _read(self, file: SoundFile) -> SpokenLine | None:
        try:
            return SpokenLine(decode_line(file.content), synthetic=False)
        except WorldError as error:
            self._report(file, f"{file.name}: {error}")
            return None

    def _fill_cache(self, text: str, voice: Voice) -> None:
        engine = self._engine
        usable = engine not in self._reported
        if engine and usable and not self._cache.read(_cache_key(engine, text, voice)):
            self._speak(text, voice)

    def _speak(self, text: str, voice: Voice) -> SpokenLine | None:
        engine = self._engine
        if engine is None or not any(map(str.isalnum, text)):
            return None
        key = _cache_key(engine, text, voice)
        if spoken := _normalised(self._cache.read(key)):
            return spoken
        try:
            if not (spoken := _normalised(content := engine.speak(text, voice))):
                raise PasserbyError(f"{engine.name} made a file with no sound in it.")
        except PasserbyError as error:
            if self._engine:  # or else we stopped it ourselves
                self._report(engine, f"People may be silent. {error} Try: passerby doctor")
            if isinstance(error, EngineHung):
                self._engine = None
                engine.stop()
            return None
        self._cache.write(key, content)
        return spoken

    def _report(self, culprit: object, message: str) -> None:
        if culprit not in self._reported:
            self._reported.add(culprit)
            print(message, file=sys.stderr, flush=True)


def _cache_key(engine: Engine, text: str, voice: Voice) -> str:
    return hashlib.sha256(engine.recipe(text, voice).encode()).hexdigest()[:32]


def _normalised(content: bytes | None) -> SpokenLine | None:
    try:
        sound = decode_line(content or b"").astype(np.float32)
    except WorldError:
        return None
    gain = min(32767 * STRENGTH / (sound.std() + 1), 32767 / (np.abs(sound).max() + 1))
    return SpokenLine((gain * sound).astype(np.int16), synthetic=True)
