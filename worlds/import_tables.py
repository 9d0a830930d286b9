"""The tables by which a world file brings in characters, clips and models."""

from msgspec import Struct


class CharacterTable(Struct, frozen=True, forbid_unknown_fields=True):
    file: str


class ClipTable(Struct, frozen=True, forbid_unknown_fields=True):
    file: str


class ModelTable(Struct, frozen=True, forbid_unknown_fields=True):
    file: str
