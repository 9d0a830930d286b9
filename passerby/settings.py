"""What the user chooses in the menu, and the file that remembers it."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import tomlkit
from msgspec import Meta

from passerby.files import data_folder, write_text
from passerby_base.errors import PasserbyError
from worlds import WorldError
from worlds.files.toml_tables import Table, read_table
from worlds.files.world_file import MAX_PEOPLE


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
    hands_free: bool = False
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
            if self._file:  # read again, or an edit by hand since the start would be overwritten
                _write(msgspec.structs.replace(read_settings(self._file), **changes), self._file)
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


def _write(settings: Settings, file: Path) -> None:
    keys = msgspec.structs.asdict(settings)
    text = tomlkit.dumps({key: value for key, value in keys.items() if value is not None})
    write_text(file, text)
