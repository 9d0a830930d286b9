"""What a recording keeps of a user's body, from which a replay solves it again."""

from contextlib import suppress
from pathlib import PureWindowsPath
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from npc.body.imported.character import Character
from passerby.avatar.appearance import Appearance
from passerby.avatar.build import Build
from passerby.avatar.saved import character_of, load, saved_names
from passerby.errors import PasserbyError
from worlds import WorldError

KIND = "avatar"


class Worn(Struct, frozen=True):
    appearance: Appearance
    eye_height: Annotated[float, Meta(ge=0.5, le=2.5)]
    """The body's, which is the wearer's own unless the appearance has a height."""
    arm_span: Annotated[float, Meta(ge=0.5, le=3.0)] | None = None
    mode: Annotated[str, Meta(max_length=20)] = "body"
    latency: Annotated[float, Meta(ge=0, le=60_000)] = 0.0
    """Milliseconds."""

    def build(self) -> Build:
        return self.appearance.build(self.eye_height, self.arm_span)

    def detail(self) -> dict[str, Any]:
        """A character goes by its file's name alone: its folder may say who the user is."""
        found: dict[str, Any] = msgspec.to_builtins(self)
        found["appearance"]["character"] = _file_name(self.appearance)
        return found


def worn_in(detail: Any) -> Worn | None:
    """None for a note that this version cannot use."""
    try:
        return msgspec.convert(detail, Worn)
    except msgspec.ValidationError:
        return None


def own_copy(noted: Appearance) -> Character | None:
    """Its character, if a saved avatar has a file of that name. A recording chooses no path."""
    for name in saved_names() if noted.character else ():
        with suppress(PasserbyError, WorldError):
            if _file_name(saved := load(name)) == noted.character:
                return character_of(saved)
    return None


def _file_name(appearance: Appearance) -> str | None:
    return appearance.character and PureWindowsPath(appearance.character).name  # either slash
