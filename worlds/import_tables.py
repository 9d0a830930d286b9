"""The tables by which a world file brings in characters, clips and models.

docs/importing.md says what each key means.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

Name: TypeAlias = Annotated[str, Meta(max_length=64)]
Metres: TypeAlias = Annotated[float, Meta(ge=-1e9, le=1e9)]
Seconds: TypeAlias = Annotated[float, Meta(ge=0, le=1e6)]


class FileTable(Struct, frozen=True, forbid_unknown_fields=True):
    file: str


class RiggedTable(FileTable, frozen=True):
    name: Name | None = None
    bones: dict[str, str] = {}


class CharacterTable(RiggedTable, frozen=True):
    height: Annotated[float, Meta(ge=0.3, le=4)] | None = None
    holding: tuple[str, ...] = ()


class ClipTable(RiggedTable, frozen=True):
    animation: str | None = None
    start: Seconds = 0.0
    end: Seconds | None = None
    upper_body: bool = False
    up: Literal["y", "z"] | None = None


class ModelTable(FileTable, frozen=True):
    at: tuple[Metres, Metres] = (0.0, 0.0)
    facing: float = 270.0
    """glTF's front is +z, which becomes our -y. So this leaves a model as its file has it."""
    scale: Annotated[float, Meta(ge=1e-6, le=1e6)] = 1.0
    up: Literal["y", "z"] | None = None
    lift: Annotated[float, Meta(ge=-1e4, le=1e4)] = 0.0
    solid: bool = True
