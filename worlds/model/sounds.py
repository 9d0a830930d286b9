"""The sound files that a world names. The application decodes and plays them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from worlds.errors import WorldError, located
from worlds.files.reading import read_bytes, resolve_path
from worlds.files.world_file import SoundTable

MAX_BYTES = 200_000_000
"""The limit for all of a world's sound files together."""
SIGNATURES = rb"(RIFF|RF64)....WAVE|fLaC|OggS.{20,40}vorbis|ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]"


@dataclass(frozen=True)
class Sound:
    file: str
    """The file, as the world names it."""
    content: bytes = field(repr=False)
    position: tuple[float, float, float] | None
    """Where it comes from. None is all around."""
    volume: float
    every: float | None
    """Seconds from one start to the next. None loops it without a gap."""


def read_sounds(tables: Sequence[SoundTable], folder: Path) -> tuple[Sound, ...]:
    contents: dict[str, bytes] = {}
    sounds = []
    for number, table in enumerate(tables, 1):
        with located(f"sound {number}: {table.file}"):
            if table.file not in contents:
                contents[table.file] = read_sound_file(resolve_path(folder, table.file))
            if sum(map(len, contents.values())) > MAX_BYTES:
                raise WorldError(f"the sounds together are over {MAX_BYTES // 10**6} MB.")
        position = (*table.at, table.height) if table.at else None
        sounds.append(Sound(table.file, contents[table.file], position, table.volume, table.every))
    return tuple(sounds)


def read_sound_file(path: Path) -> bytes:
    return check_sound(read_bytes(path, MAX_BYTES))


def check_sound(content: bytes) -> bytes:
    if not re.match(SIGNATURES, content, re.DOTALL):
        raise WorldError("this is not WAV, FLAC, MP3 or Ogg Vorbis. Convert it to one of those.")
    return content
