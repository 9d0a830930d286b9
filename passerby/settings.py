"""What the user chooses in the menu, and the file that remembers it."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import tomlkit
from msgspec import Meta

from passerby.files import data_folder, write_text
from passerby_base.errors import PasserbyError
from passerby_base.spelling import find_name
from worlds import WorldError
from worlds.files.reading import read_text
from worlds.files.toml_tables import Table, read_table
from worlds.files.value_types import MAX_PEOPLE


class Settings(Table, frozen=True):
    """The keys of settings.toml. docs/running.md says what each means."""

    version: int = 1
    world: str = "park"
    count: Annotated[int, Meta(ge=0, le=MAX_PEOPLE)] | None = None
    recent_worlds: Annotated[tuple[str, ...], Meta(max_length=100)] = ()
    volume: Annotated[float, Meta(ge=0, le=1)] = 0.6
    speech: bool = True
    microphone: bool = False
    microphone_gain: Annotated[float, Meta(ge=-40, le=40)] = 0.0
    speed: Annotated[float, Meta(ge=0.1, le=10)] = 1.5
    travel: Literal["stick", "teleport"] = "stick"
    snap_turn: Annotated[float, Meta(ge=1, le=180)] = 30.0
    vignette: Literal["off", "light", "strong"] = "light"
    seated: bool = False
    main_hand: Literal["left", "right"] = "right"
    eye_tracking: bool = False
    hands_free: bool = True
    first_minute: bool = True
    avatar: Literal["hands", "body", "physical"] = "body"
    appearance: str | None = None
    eye_height: Annotated[float, Meta(ge=0.8, le=2.3)] | None = None
    arm_span: Annotated[float, Meta(ge=0.5, le=3.0)] | None = None


class SavedSettings:
    """The settings in use. Each change is written at once, so that no crash loses it."""

    def __init__(self, file: Path | None) -> None:
        """With no file, the defaults hold and nothing is remembered."""
        self._file = file
        self._complained = False
        self.current = read_settings(file) if file else Settings()

    def override(self, **changes: Any) -> None:
        """Change settings for this run only."""
        self.current = msgspec.structs.replace(self.current, **changes)

    def change(self, **changes: Any) -> None:
        """Change settings, and remember them."""
        self.override(**changes)
        try:
            if self._file:
                _write(changes, self._file)
        except PasserbyError as error:  # no reason to end the walk
            if not self._complained:
                print(f"Settings will not be remembered. {error}", file=sys.stderr)
            self._complained = True


def settings_file() -> Path:
    return data_folder() / "settings.toml"


def read_settings(file: Path) -> Settings:
    if not os.path.exists(file):  # noqa: PTH110 (Path.exists raises in a folder that is closed to us)
        return Settings()
    try:
        return read_table(file, Settings)
    except WorldError as error:
        raise PasserbyError(f"{error} Or delete the file, for the defaults.") from None


def _write(changes: Mapping[str, Any], file: Path) -> None:
    """Change those keys in the file. The rest stay unwritten, so that later defaults reach them."""
    read_settings(file)  # a file that has been spoilt by hand is left for its author to mend
    exists = os.path.exists(file)  # noqa: PTH110
    document = tomlkit.parse(read_text(file) if exists else f"version = {Settings().version}\n")
    for name, value in changes.items():
        key = find_name(name, list(document)) or name
        if value is None:
            document.pop(key, None)
        else:
            document[key] = value
    write_text(file, tomlkit.dumps(document))
