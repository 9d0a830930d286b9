"""From a sound file's bytes to samples."""

from collections.abc import Iterable, Mapping, Sequence

import miniaudio
import numpy as np

from npc.behaviour.rules.personality import Personality
from passerby.audio.mixer import BLANK_SECONDS, RATE, Samples
from worlds import WorldError
from worlds.errors import located
from worlds.model.sounds import Sound

MAX_MINUTES = 30
"""For all of a world's sounds together. They are held in memory, at 11.5 MB a minute."""


def decode_all(sounds: Sequence[Sound]) -> dict[str, Samples]:
    """The samples of each of a world's sounds, by the name of its file."""
    decoded: dict[str, Samples] = {}
    for number, sound in enumerate(sounds, 1):
        if sound.file not in decoded:
            with located(f"sound {number}: {sound.file}"):
                decoded[sound.file] = decode(sound.content, sum(map(len, decoded.values())))
    return decoded


def decode(content: bytes, already: int = 0) -> Samples:
    """(frames, 2), at the mixer's rate. `already` is how many frames count toward the limit."""
    too_long = f"a world may have {MAX_MINUTES} minutes of sound. Shorten it."
    return _decode(content, 2, MAX_MINUTES * 60 * RATE - already, too_long).reshape(-1, 2)


def duration(content: bytes) -> float:
    """The seconds that a sound file lasts."""
    return len(decode(content)) / RATE


def speech_durations(
    personalities: Iterable[Personality], contents: Mapping[str, bytes]
) -> dict[str, float]:
    """The seconds that each of their speech files lasts, by its name."""
    seconds = {}
    for file in dict.fromkeys(file for own in personalities for file in own.speech.values()):
        with located(f"speech: {file}"):
            seconds[file] = duration(contents[file])
    return seconds


def decode_line(content: bytes) -> Samples:
    """What one person says, in one channel."""
    too_long = f"a line may last {BLANK_SECONDS} seconds. Shorten it."
    return _decode(content, 1, BLANK_SECONDS * RATE, too_long)


def _decode(content: bytes, channels: int, room: int, too_long: str) -> Samples:
    chunks = []
    try:
        for chunk in miniaudio.stream_memory(
            content, nchannels=channels, sample_rate=RATE, frames_to_read=16_384
        ):
            chunks.append(np.frombuffer(chunk, np.int16))
            if (room := room - len(chunk) // channels) < 0:
                raise WorldError(too_long)
    except miniaudio.MiniaudioError:
        chunks = []
    if not chunks:
        raise WorldError("no sound can be read from it. Save it again, as 16-bit WAV for instance.")
    return np.concatenate(chunks)
