"""The people of a world's [[npc]] tables."""

import math
import unicodedata
from collections.abc import Sequence

import numpy as np

from crowd import NavMesh
from crowd.crowd import RADIUS
from npc.behaviour.rules.personality import Personality, PersonalityFile
from npc.body.characters import CHARACTERS
from passerby_base.spelling import known_name
from worlds.errors import WorldError, located
from worlds.files.people_tables import NpcTable
from worlds.files.world_file import WorldFile
from worlds.loading.personalities import Personalities
from worlds.model.imports import Imports
from worlds.model.placement import check_spot
from worlds.model.spots import Spot
from worlds.model.world import NamedNpc

SEAT_WITHIN = 1.5
"""Metres from a sitter's `at`."""
HIPS_BACK = 0.35
"""Metres from the feet to the middle of a seat."""


def read_named_npcs(
    written: WorldFile,
    mesh: NavMesh,
    spots: Sequence[Spot],
    library: Personalities,
    imports: Imports,
) -> tuple[NamedNpc, ...]:
    seats = _Seats(spots)
    npcs: dict[str, NamedNpc] = {}
    for number, table in enumerate(written.npc, 1):
        name = unicodedata.normalize("NFC", table.name.strip())
        if not name or any(unicodedata.category(c) in ("Cc", "Zl", "Zp") for c in name):
            raise WorldError(f"npc {number}: give it a name of visible characters, on one line.")
        with located(f'npc {number} ("{name}")'):
            if name in npcs:
                raise WorldError("that name is taken. Give every NPC its own.")
            seat = seats.take(table) if table.posture == "sit" else None
            position = check_spot(mesh, table.at if seat is None else spots[seat].entry, RADIUS)
            if table.goal:
                with located("goal"):
                    check_spot(mesh, table.goal, RADIUS)
            personality = _personality(name, table, library)
            character = table.character
            if character is not None:
                character = known_name(character, (*imports.names, *CHARACTERS), "character")
        heading = math.radians(table.facing) if seat is None else spots[seat].heading
        npcs[name] = NamedNpc(
            name,
            position,
            heading,
            personality,
            table.goal,
            character,
            seat,
            table.carrying,
            table,
        )
    return tuple(npcs.values())


def _personality(name: str, table: NpcTable, library: Personalities) -> Personality:
    """Theirs by name, with whatever traits and rules their own table adds."""
    keys = set(PersonalityFile.__struct_fields__) & set(NpcTable.__struct_fields__)
    own = PersonalityFile(extends=table.personality, **{key: getattr(table, key) for key in keys})
    if own == PersonalityFile(extends=table.personality):
        return library.find(table.personality)
    return library.declare(name, own)


class _Seats:
    """Gives each sitter the nearest seat that is left."""

    def __init__(self, spots: Sequence[Spot]) -> None:
        self._numbers = [number for number, spot in enumerate(spots) if spot.kind == "seat"]
        stands = np.reshape([spots[number].stand for number in self._numbers], (-1, 2))
        headings = np.array([spots[number].heading for number in self._numbers])
        self._middles = stands - HIPS_BACK * np.column_stack([np.cos(headings), np.sin(headings)])
        self._is_taken = np.zeros(len(stands), bool)

    def take(self, table: NpcTable) -> int:
        if table.goal:
            raise WorldError('someone who sits takes no goal. A rule can have them "go to" one.')
        if table.carrying in ("luggage", "pram", "wheelchair"):
            raise WorldError(f'nobody with "{table.carrying}" takes a seat. Leave one of them out.')
        mend = 'Put a "chair" there, with room in front of it, or a [[spot]] of kind "seat".'
        if self._is_taken.all():
            raise WorldError(f"posture: the world has no free seat. {mend}")
        apart = np.where(self._is_taken, np.inf, np.hypot(*(self._middles - table.at).T))
        nearest = int(apart.argmin())
        if apart[nearest] > SEAT_WITHIN:
            x, y = self._middles[nearest]
            raise WorldError(
                f"posture: there is no free seat here. The nearest is at [{x:.2f}, {y:.2f}]. {mend}"
            )
        self._is_taken[nearest] = True
        return self._numbers[nearest]
