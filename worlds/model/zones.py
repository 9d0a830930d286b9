"""The named areas that rules can wait for someone to enter or leave."""

from collections.abc import Sequence
from dataclasses import dataclass

import shapely

from crowd.validation import as_area
from npc.behaviour.rules.values import checked_name
from passerby_base.spelling import fold
from worlds.errors import WorldError, located
from worlds.files.world_file import ZoneTable


@dataclass(frozen=True)
class Zone:
    name: str
    area: shapely.Geometry


def read_zones(tables: Sequence[ZoneTable], ground: shapely.Geometry) -> tuple[Zone, ...]:
    zones: dict[str, Zone] = {}
    for number, table in enumerate(tables, 1):
        with located(f"zone {number}"):
            name = checked_name(table.name, "name")
            if fold(name) in zones:
                raise WorldError(f'the name "{name}" is taken. Give every zone its own.')
            with located("area"):
                area = as_area(table.area)
            if not area.intersects(ground):
                raise WorldError("it lies off the ground, so nobody could enter it.")
        zones[fold(name)] = Zone(name, area)
    return tuple(zones.values())
