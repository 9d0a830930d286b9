"""What the user chooses in the menu, and the file that remembers it."""

import os
import sys
from typing import Annotated, Any, Literal

import msgspec
import tomli_w
from msgspec import Meta

from passerby.errors import PasserbyError
from passerby.files import data_folder, whole_or_not_at_all, writing
from worlds import WorldError
from worlds.errors import located
from worlds.reading import read_text
from worlds.tables import as_table, parse_toml
from worlds.world_file import MAX_PEOPLE, Table

FILE_NAME = "settings.toml"


class Settings(Table, frozen=True):
    """docs/running.md says what each key means."""

    version: int = 1
    world: str = "park"
    count: Annotated[int, Meta(ge=0, le=MAX_PEOPLE)] | None = None
    recent_worlds: Annotated[tuple[str, ...], Meta(max_length=100)] = ()
    volume: Annotated[float, Meta(ge=0, le=1)] = 0.6
    speed: Annotated[float, Meta(ge=0.1, le=10)] = 1.5
    travel: Literal["stick", "teleport"] = "stick"
    snap_turn: Annotated[float, Meta(ge=1, le=180)] = 30.0
    vignette: Literal["off", "light", "strong"] = "light"
    seated: bool = False
    main_hand: Literal["left", "right"] = "right"
    eye_tracking: bool = False


class SavedSettings:
    """Each change is written at once, so that no crash loses it."""

    def __init__(self) -> None:
        self.file, self._complained = data_folder() / FILE_NAME, False
        self.current = self._read()

    def override(self, **changes: Any) -> None:
        """For this run only."""
        self.current = msgspec.structs.replace(self.current, **changes)

    def change(self, **changes: Any) -> None:
        self.override(**changes)
        try:
            # Read again, or an edit by hand or from a second Passerby would be overwritten.
            self._write(msgspec.structs.replace(self._read(), **changes))
        except PasserbyError as error:  # no reason to end the walk
            if not self._complained:
                print(f"Settings will not be remembered. {error}", file=sys.stderr)
            self._complained = True

    def _read(self) -> Settings:
        try:
            with located(str(self.file)):
                if not os.path.exists(self.file):  # noqa: PTH110 (Path.exists can raise)
                    return Settings()
                return read_settings(read_text(self.file))
        except WorldError as error:
            raise PasserbyError(f"{error} Or delete the file, for the defaults.") from None

    def _write(self, settings: Settings) -> None:
        keys = msgspec.structs.asdict(settings)
        text = tomli_w.dumps({key: value for key, value in keys.items() if value is not None})
        with writing(self.file):
            self.file.parent.mkdir(parents=True, exist_ok=True)
        with whole_or_not_at_all(self.file) as draft, writing(self.file):
            draft.write_text(text, encoding="utf-8", errors="replace")


def read_settings(text: str) -> Settings:
    return as_table(parse_toml(text), Settings)
