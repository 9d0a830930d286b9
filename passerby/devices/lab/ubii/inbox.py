"""What peers have lately published for one stage."""

from collections import deque
from typing import NamedTuple

from passerby.devices.lab.ubii.wire import Object3D

KEPT = 128


class Delivery(NamedTuple):
    """One record from a peer, and when it arrived."""

    time: float
    topic: str
    objects: list[Object3D]


class Inbox:
    """One stage's recent deliveries, from the first peer to speak until that falls silent."""

    def __init__(self, stale: float) -> None:
        self._stale = stale
        self._deliveries = deque[Delivery](maxlen=KEPT)
        self.topics: list[str] = []
        self._heard: set[str] = set()
        self.count = 0

    def listen_to(self, topics: list[str]) -> None:
        self.topics = topics
        self._heard = self._heard.intersection(topics)

    def expect_old_values(self) -> None:
        """Skip each topic's next value. Call it before subscribing again to the same topics."""
        self._heard = set()

    def has_news(self, since: float) -> bool:
        return bool(self._deliveries) and self._deliveries[-1].time > since

    def put(self, delivery: Delivery) -> None:
        if delivery.topic not in self.topics:
            return
        if delivery.topic not in self._heard:  # the master begins with the last value, however old
            self._heard.add(delivery.topic)
            return
        last = self.at(delivery.time)
        if delivery.objects and (last is None or last.topic == delivery.topic):
            self._deliveries.append(delivery)
            self.count += 1

    def at(self, time: float) -> Delivery | None:
        kept = self._deliveries.copy()
        earlier = (delivery for delivery in reversed(kept) if delivery.time <= time)
        found = next(earlier, kept[0] if kept else None)
        return found if found and time - found.time <= self._stale else None
