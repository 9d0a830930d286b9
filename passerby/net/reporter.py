"""Tells what has changed in a world, apart from how its people move."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from itertools import islice

import msgspec
import numpy as np
import zstandard

from npc.arrays import Ints
from passerby.net.limits import EVENTS_KEPT
from passerby.net.messages import LONGEST_WORDS, Member, News, Scene
from passerby.net.rows import rows_of
from passerby.recording.format import pack
from passerby.recording.people import people_record
from passerby.recording.plain import encode_event
from worlds import TICK, Event, Snapshot


class Reporter:
    """It outlasts any one world, and so does its count of events."""

    def __init__(self) -> None:
        self.told, self._backlog = 0, deque[bytes](maxlen=EVENTS_KEPT)
        self._untold: list[bytes] = []
        self._zstd = zstandard.ZstdCompressor(1)

    def begin(self, scene: Scene, snapshot: Snapshot) -> News:
        heard = self.told
        self._tell()
        self._scene, self._last, self._members = scene, snapshot, dict[int, Member]()
        self._everyone: tuple[tuple[str, ...], bytes] | None = None
        return self.whole(heard)

    def hear(self, events: Sequence[Event]) -> None:
        self._untold += map(encode_event, events)

    def whole(self, heard: int) -> News:
        """As things stood at the last report, so that the next one follows on from it."""
        last = self._last
        if not (self._everyone and self._everyone[0] is last.names):
            self._everyone = last.names, self._introduce(last, np.arange(len(last.ids)))
        news = self._since(replace(last, captions={}, obstacles=(), happenings=(), loose=()), last)
        news.scene, news.joined = self._scene, list(self._members.values())
        news.came, news.rows = self._everyone[1], rows_of(last, self._scene.world.origin).tobytes()
        missed = min(max(self.told - heard, 0), len(self._backlog))
        news.events = list(islice(reversed(self._backlog), missed))[::-1]
        return news

    def changes(self, snapshot: Snapshot, members: Mapping[int, Member]) -> News | None:
        (last, self._last), events = (self._last, snapshot), self._tell()
        news = self._since(last, snapshot)
        news.events = events
        if snapshot.names is not last.names:
            news.went = np.setdiff1d(last.ids, snapshot.ids, assume_unique=True).tolist() or None
            if len(rows := np.flatnonzero(snapshot.ids > last.ids.max(initial=-1))):
                news.came = self._introduce(snapshot, rows)
                news.rows = rows_of(snapshot, self._scene.world.origin)[rows].tobytes()
        known, self._members = self._members, dict(members)
        news.joined = [it for number, it in members.items() if it != known.get(number)] or None
        news.parted = [number for number in known if number not in members] or None
        fields = msgspec.structs.astuple(news)[3:]
        return news if events or any(it is not None for it in fields) else None

    def _tell(self) -> list[bytes]:
        events, self._untold = self._untold, []
        self._backlog += events
        self.told += len(events)
        return events

    def _introduce(self, snapshot: Snapshot, rows: Ints) -> bytes:
        """Without their personalities, which users are to find out by meeting them."""
        return pack(people_record(snapshot, dict.fromkeys(rows.tolist(), "")), self._zstd)

    def _since(self, last: Snapshot, now: Snapshot) -> News:
        news = News(round(now.time / TICK), self.told)
        if now.captions != last.captions:
            news.captions = dict.fromkeys(last.captions.keys() - now.captions.keys(), "")
            for key, words in now.captions.items() - last.captions.items():
                news.captions[key] = words[:LONGEST_WORDS].encode(errors="replace").decode()
        if now.obstacles is not last.obstacles:
            was = {it.name: it for it in last.obstacles if it.name is not None}
            named = {it.name: it for it in now.obstacles if it.name is not None}
            news.obstacles = dict.fromkeys(was.keys() - named.keys())
            for name, it in named.items():
                if it is not was.get(name):
                    news.obstacles[name] = it.area.wkt, it.height
        if now.happenings != last.happenings:
            news.happenings = [astuple(it) for it in now.happenings]
        if now.loose is not last.loose:
            moved = (k for k, it in enumerate(now.loose) if (it,) != last.loose[k : k + 1])
            news.loose = {k: (now.loose[k].position, now.loose[k].rotation) for k in moved}
        return news
