"""Works out what has changed in a world, apart from how its NPCs move."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import zstandard

from passerby.codec.events import encode_event
from passerby.codec.people import people_record
from passerby.codec.records import encodable, pack
from passerby.codec.snapshot_builder import named_obstacles
from passerby.net.protocol.limits import EVENTS_KEPT
from passerby.net.protocol.messages import LONGEST_WORDS, StateUpdate, UserInfo, WorldManifest
from passerby.net.protocol.npc_rows import rows_of
from passerby_base.arrays import Ints
from worlds import TICK, Event, Snapshot
from worlds.snapshot_fields import PLAIN


class DeltaEncoder:
    """Makes a server's state updates. It outlasts any one world, as its count of events does."""

    def __init__(self) -> None:
        self.event_count = 0
        self._backlog = deque[bytes](maxlen=EVENTS_KEPT)
        self._unsent: list[bytes] = []
        self._zstd = zstandard.ZstdCompressor(1)

    def begin(self, manifest: WorldManifest, snapshot: Snapshot) -> StateUpdate:
        """Start on a world, and return its whole state."""
        events_seen = self.event_count
        self._take_unsent()
        self._manifest = manifest
        self._last = snapshot
        self._users: dict[int, UserInfo] = {}
        self._all_npcs: tuple[tuple[str, ...], bytes] | None = None
        return self.whole(events_seen)

    def add_events(self, events: Sequence[Event]) -> None:
        self._unsent += map(encode_event, events)

    def whole(self, events_seen: int) -> StateUpdate:
        """The whole state as of the last update, so that the next one follows on from it."""
        last = self._last
        if not (self._all_npcs and self._all_npcs[0] is last.names):
            self._all_npcs = last.names, self._describe_npcs(last, np.arange(len(last.ids)))
        defaults = {name: field.default for name, field in PLAIN.items()}
        empty = replace(last, captions={}, obstacles=(), loose=(), **defaults)
        update = self._difference(empty, last)
        update.manifest = self._manifest
        update.joined = list(self._users.values())
        update.new_npcs = self._all_npcs[1]
        update.new_rows = rows_of(last, self._manifest.world.origin).tobytes()
        missed = min(max(self.event_count - events_seen, 0), len(self._backlog))
        update.events = list(islice(reversed(self._backlog), missed))[::-1]
        return update

    def changes(self, snapshot: Snapshot, users: Mapping[int, UserInfo]) -> StateUpdate | None:
        """What has changed since the last update, if anything has."""
        last, self._last = self._last, snapshot
        events = self._take_unsent()
        update = self._difference(last, snapshot)
        update.events = events
        if snapshot.names is not last.names:
            gone = np.setdiff1d(last.ids, snapshot.ids, assume_unique=True)
            update.removed_npcs = gone.tolist() or None
            if len(rows := np.flatnonzero(snapshot.ids > last.ids.max(initial=-1))):
                update.new_npcs = self._describe_npcs(snapshot, rows)
                update.new_rows = rows_of(snapshot, self._manifest.world.origin)[rows].tobytes()
        known, self._users = self._users, dict(users)
        update.joined = [user for user in users.values() if user != known.get(user.number)] or None
        update.left = [number for number in known if number not in users] or None
        return None if update == StateUpdate(update.tick, update.event_count) else update

    def _take_unsent(self) -> list[bytes]:
        events, self._unsent = self._unsent, []
        self._backlog += events
        self.event_count += len(events)
        return events

    def _describe_npcs(self, snapshot: Snapshot, rows: Ints) -> bytes:
        """These NPCs' names and looks. Users are to learn their personalities by meeting them."""
        return pack(people_record(snapshot, dict.fromkeys(rows.tolist(), "")), self._zstd)

    def _difference(self, last: Snapshot, now: Snapshot) -> StateUpdate:
        update = StateUpdate(round(now.time / TICK), self.event_count)
        if now.captions != last.captions:
            update.captions = dict.fromkeys(last.captions.keys() - now.captions.keys(), "")
            for npc_id, words in now.captions.items() - last.captions.items():
                update.captions[npc_id] = encodable(words[:LONGEST_WORDS])
        if now.obstacles is not last.obstacles:
            before, after = named_obstacles(last.obstacles), named_obstacles(now.obstacles)
            update.obstacles = dict.fromkeys(before.keys() - after.keys())
            for name, obstacle in after.items():
                if obstacle is not before.get(name):
                    update.obstacles[name] = obstacle.area.wkt, obstacle.height
        if now.loose is not last.loose:
            update.loose = {
                index: (prop.position, prop.rotation)
                for index, prop in enumerate(now.loose)
                if (prop,) != last.loose[index : index + 1]
            }
        for name, field in PLAIN.items():
            if getattr(now, name) != getattr(last, name):
                setattr(update, name, field.encode(getattr(now, name)))
        return update
