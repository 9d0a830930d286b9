"""NPCs' names and looks as a record, and back."""

from collections.abc import Mapping

import numpy as np

from npc.body.characters import look_of
from npc.body.looks import LOOK, Looks
from npc.body.styles import STYLES
from passerby.codec.records import PeopleRecord
from worlds import Snapshot, World

DEFAULT_LOOK = "ada"


def people_record(snapshot: Snapshot, personalities: Mapping[int, str]) -> PeopleRecord:
    """The record of some of a snapshot's rows, given the personality of each."""
    rows = list(personalities)
    looks = snapshot.looks[rows]
    return PeopleRecord(
        ids=snapshot.ids[rows].tolist(),
        names=[snapshot.names[row] for row in rows],
        personalities=list(personalities.values()),
        looks={name: looks[name].tolist() for name in looks.dtype.names or ()},
    )


def looks_in(record: PeopleRecord) -> Looks:
    """A record's looks, with the default for any feature that it lacks. Raises ValueError."""
    looks = look_of(DEFAULT_LOOK).repeat(len(record.ids))
    for name in record.looks.keys() & (LOOK.names or ()):
        values = np.array(record.looks[name])
        most = len(STYLES[name]) - 1 if name in STYLES else 2**24 if "colour" in name else 255
        if len(values) != len(looks) or not ((values >= 0) & (values <= most)).all():
            raise ValueError(f"someone's {name} is out of range")
        looks[name] = values
    return looks


def drop_unknown_characters(looks: Looks, world: World) -> None:
    """Give a generated body to any NPC whose imported character the world lacks."""
    looks["character"][looks["character"] > len(world.imports.names)] = 0
