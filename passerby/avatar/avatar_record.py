"""What a recording keeps of a user's body, from which a replay solves it again."""

from contextlib import suppress
from pathlib import PureWindowsPath
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from passerby.avatar.appearance import Appearance
from passerby.avatar.proportions import Proportions
from passerby.avatar.saved_appearances import character_of, load, saved_names
from passerby_base.errors import PasserbyError
from worlds.assets.character import Character

KIND = "avatar"


class AvatarRecord(Struct, frozen=True):
    """A user's avatar as they have chosen and calibrated it."""

    appearance: Appearance
    eye_height: Annotated[float, Meta(ge=0.5, le=2.5)]
    """The body's, which is the user's own unless the appearance has a height."""
    arm_span: Annotated[float, Meta(ge=0.5, le=3.0)] | None = None
    mode: Annotated[str, Meta(max_length=20)] = "body"
    latency: Annotated[float, Meta(ge=0, le=60_000)] = 0.0
    """Milliseconds."""

    def proportions(self) -> Proportions:
        return self.appearance.proportions(self.eye_height, self.arm_span)

    def detail(self) -> dict[str, Any]:
        """The record as plain data, less a character's folder, which may say who the user is."""
        detail: dict[str, Any] = msgspec.to_builtins(self)
        detail["appearance"]["character"] = _file_name(self.appearance)
        return detail


def parse_avatar_record(detail: Any) -> AvatarRecord | None:
    """The record that `detail()` gave, or None if this version cannot use it."""
    try:
        return msgspec.convert(detail, AvatarRecord)
    except msgspec.ValidationError:
        return None


def local_character(recorded: Appearance) -> Character | None:
    """A saved avatar's character, if its file has the recorded name. A recording picks no path."""
    for name in saved_names() if recorded.character else ():
        with suppress(PasserbyError):
            if _file_name(saved := load(name)) == recorded.character:
                return character_of(saved)
    return None


def _file_name(appearance: Appearance) -> str | None:
    return appearance.character and PureWindowsPath(appearance.character).name  # either slash
