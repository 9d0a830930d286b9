"""From a sound file's bytes to samples."""

from collections.abc import Sequence

import miniaudio
import numpy as np

from passerby.audio.mixer import RATE, Samples
from worlds import WorldError
from worlds.errors import located
from worlds.sounds import Sound

MAX_MINUTES = 30
"""For all of a world's sounds together. They are held in memory, at 11.5 MB a minute."""


def decode_all(sounds: Sequence[Sound]) -> dict[str, Samples]:
    """By the name of the file."""
    decoded: dict[str, Samples] = {}
    for number, sound in enumerate(sounds, 1):
        if sound.file not in decoded:
            with located(f"sound {number}: {sound.file}"):
                decoded[sound.file] = decode(sound.content, sum(map(len, decoded.values())))
    return decoded


def decode(content: bytes, already: int = 0) -> Samples:
    """(frames, 2), at the mixer's rate. `already` is how many frames count toward the limit."""
    chunks = []
    try:
        for chunk in miniaudio.stream_memory(content, sample_rate=RATE, frames_to_read=16_384):
            chunks.append(np.frombuffer(chunk, np.int16))
            if (already := already + len(chunk) // 2) > MAX_MINUTES * 60 * RATE:
                raise WorldError(f"a world may have {MAX_MINUTES} minutes of sound. Shorten it.")
    except miniaudio.MiniaudioError:
        chunks = []
    if not chunks:
        raise WorldError("no sound can be read from it. Save it again, as 16-bit WAV for instance.")
    return np.concatenate(chunks).reshape(-1, 2)
