"""The appearances that a user has saved: a TOML file for each name, in their data folder."""

import os
from functools import lru_cache
from pathlib import Path

import msgspec
import tomlkit

from gestures import GestureError
from gestures.names import LONGEST_NAME, file_stem, gesture_name
from passerby.avatar.appearance import Appearance
from passerby.files import data_folder, write_text
from passerby_base.errors import PasserbyError
from passerby_base.spelling import no_such
from worlds.assets.character import Character
from worlds.errors import located
from worlds.files.reading import read_text
from worlds.files.toml_tables import as_table, parse_toml


def avatars_folder() -> Path:
    return data_folder() / "avatars"


def saved_names() -> list[str]:
    stems = (file.stem for file in avatars_folder().glob("*.toml") if not file.name.startswith("."))
    return sorted(stems, key=str.casefold)


def file_of(name: str) -> Path:
    """The file for a name. Names that differ only in case are one, as on Windows."""
    known = {saved.casefold(): saved for saved in saved_names()}
    if name.casefold() in known:
        return avatars_folder() / f"{known[name.casefold()]}.toml"
    try:
        stem = file_stem(gesture_name(name))
    except GestureError:
        raise PasserbyError(
            f"{name[:80]!r} cannot name an avatar. Use up to {LONGEST_NAME} letters, digits, "
            "spaces and hyphens, and begin with a letter or digit."
        ) from None
    return avatars_folder() / f"{known.get(stem.casefold(), stem)}.toml"


def is_saved(name: str) -> bool:
    return os.path.lexists(file_of(name))


def load(name: str) -> Appearance:
    if not is_saved(name):
        unknown = no_such(name, saved_names(), "avatar")
        raise PasserbyError(f"{unknown} Make one with: passerby avatar edit NAME")
    return read_appearance(file_of(name))


def save(name: str, appearance: Appearance, *, overwrite: bool = False) -> Path:
    file = file_of(name)
    keys = msgspec.structs.asdict(appearance)
    if is_saved(name) and not overwrite:
        raise PasserbyError(f"{file}: it exists. Choose another name.")
    given = {key: value for key, value in keys.items() if value is not None}
    write_text(file, tomlkit.dumps(given))
    return file


def read_appearance(file: Path) -> Appearance:
    """Read a file. A character's path is relative to that, and comes back absolute."""
    with located(str(file)):
        appearance = as_table(parse_toml(read_text(file)), Appearance)
    if appearance.character is None:
        return appearance
    character = str(file.parent.absolute() / appearance.character)
    return msgspec.structs.replace(appearance, character=character)


def character_of(appearance: Appearance) -> Character | None:
    return _read_character(appearance.character) if appearance.character else None


@lru_cache(8)
def _read_character(file: str) -> Character:
    # scipy is slow to import, and seldom needed.
    from worlds.assets.gltf.characters import read_character
    from worlds.assets.readers import open_gltf, reading_asset

    with reading_asset(f"character: {file}"):
        return read_character(open_gltf(Path(file), "character"), {})
