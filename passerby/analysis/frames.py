"""A recording one frame at a time, since ten minutes of a large crowd are millions of rows."""

from collections.abc import Iterator
from typing import NamedTuple

from passerby.codec.records import TICKS_A_SECOND
from passerby.recording import Recording
from passerby.recording.format import SNAPSHOT_EVERY
from passerby.recording.tables import regular
from passerby_base.arrays import Floats, Ints

FRAME_RATE = TICKS_A_SECOND // SNAPSHOT_EVERY


class Frame(NamedTuple):
    """What analysis uses of one snapshot. Arrays have a row for each NPC."""

    number: int
    ids: Ints
    positions: Floats
    gazes: Floats
    """(n, 3): the heading and pitch of the eyes, and the distance of what they are on."""
    held: dict[str, int]
    """The id of whomever each user's gaze holds. A user who holds nobody is left out."""


def frames_of(recording: Recording) -> Iterator[Frame]:
    """The frames that can be read. A last snapshot that came early is left out."""
    for stored in regular(recording.stored_snapshots()):
        held = {
            name: user.target
            for name, user in stored.record.users.items()
            if user.target is not None and user.ruled_out is None
        }
        yield Frame(stored.tick // SNAPSHOT_EVERY, stored.ids, stored.positions, stored.gazes, held)
