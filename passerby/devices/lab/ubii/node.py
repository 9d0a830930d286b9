"""Our client of a master node. Threads of its own look for peers, receive and send."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from passerby.devices.lab.gear_config import Address
from passerby.devices.lab.gear_file import Stage, UbiiTable
from passerby.devices.lab.link import Link
from passerby.devices.lab.ubii import wire
from passerby.devices.lab.ubii.inbox import Delivery, Inbox
from passerby.devices.lab.ubii.services import TIMEOUT, TOPICS, Component, MasterError, Services

LONGEST_MESSAGE = 2**18
MOST_MESSAGES, MOST_BYTES = 1000, 4_000_000
"""The most that is read in a second."""
MOST_PEERS = 16
"""For each stage."""
SEARCH_EVERY, POLL, GRACE = 1.0, 0.1, 3.0
"""Seconds. After the last, a peer that has not turned up is reported."""
RENEW_EVERY = 2.0
"""Seconds between fresh subscriptions to a stage that is silent."""
VELOCITY_LIFETIME = 0.25
"""Seconds for which a velocity holds at most. An old one would carry the body away."""
FAULTS = (OSError, HTTPException, WebSocketException, MasterError)


class Node(Link):
    """A link to the master: it publishes what is posted, and fills an inbox for each stage."""

    def __init__(self, master: Address, table: UbiiTable, stale: float) -> None:
        super().__init__(f"The Ubi-Interact master at {master}")
        self._master = master
        self._table = table
        heard = set(table.take)
        if "velocities" in table.publish and "pose" not in table.publish:
            heard.add("pose")  # velocities lead from wherever the peer's body has got to
        self.inboxes = {
            stage: Inbox(min(stale, VELOCITY_LIFETIME) if stage == "velocities" else stale)
            for stage in TOPICS
            if stage in heard
        }
        self.published_topics: dict[Stage, str] = {}
        """The topic on which each stage is published."""
        self._outbox: dict[Stage, Callable[[], list[wire.Object3D]]] = {}
        self._posted = threading.Event()
        self._lost = threading.Event()

    def post(self, stage: Stage, objects: Callable[[], list[wire.Object3D]]) -> None:
        """Send a stage. Only the newest goes: `objects` runs on the sending thread, or never."""
        if self.connected:
            self._outbox[stage] = objects
            self._posted.set()

    def _run(self) -> None:
        while not self._closing.is_set():
            services = Services(self._master)
            try:
                with connect(
                    services.join(),
                    proxy=None,
                    compression=None,
                    open_timeout=TIMEOUT,
                    close_timeout=0.5,
                    max_size=LONGEST_MESSAGE,
                ) as socket:
                    self._serve(services, socket)
            except FAULTS as error:
                self._report_failure(error)
            self.connected = False
            self._lost.set()
            with suppress(*FAULTS):
                services.leave()
            self._wait_to_retry()

    def _serve(self, services: Services, socket: ClientConnection) -> None:
        table = self._table
        own = {stage: self._topic(stage, services.client) for stage in TOPICS}
        offered = [Component(stage, own[stage], True) for stage in dict.fromkeys(table.publish)]
        offered += [Component(stage, own[stage], False) for stage in dict.fromkeys(table.take)]
        services.register_components(offered)
        self.published_topics = {stage: own[stage] for stage in table.publish}
        self._outbox = {}
        for inbox in self.inboxes.values():
            inbox.listen_to([])
        lost = self._lost = threading.Event()
        for work in (self._receive, self._send):
            threading.Thread(target=work, args=(socket, lost), name=self.title, daemon=True).start()
        begun = searched = renewed = time.perf_counter()
        self._search(services, own)
        self.connected = True
        self._report(None)
        while not self._closing.is_set():
            if lost.wait(POLL):
                raise ConnectionError("its data socket has closed")
            if (now := time.perf_counter()) > searched + SEARCH_EVERY:
                self._search(services, own)
                searched = now
                silent = [stage for stage in table.take if not self.inboxes[stage].at(now)]
                if now > begun + GRACE:
                    self._report(f"no peer is sending the {silent[0]}." if silent else None)
            if now > renewed + RENEW_EVERY:
                self._renew(services, silent_since=renewed)
                renewed = now

    def _topic(self, stage: Stage, client: str) -> str:
        return (getattr(self._table.topics, stage) or f"/{client}{TOPICS[stage]}").strip()

    def _search(self, services: Services, own: dict[Stage, str]) -> None:
        """Subscribe to the present peers. They come and go, and the master does not say so."""
        for stage, inbox in self.inboxes.items():
            topics = [own[stage]]
            if not getattr(self._table.topics, stage):
                peers = [peer.topic for peer in services.find(stage) if peer.publishes]
                topics = list(dict.fromkeys([own[stage], TOPICS[stage], *peers[-MOST_PEERS:]]))
            if (before := inbox.topics) != topics:
                inbox.listen_to(topics)
                new = [topic for topic in topics if topic not in before]
                services.subscribe(new, [topic for topic in before if topic not in topics])
        if "velocities" in self.published_topics and not self._table.topics.velocities:
            subscribers = [peer.topic for peer in services.find("velocities") if not peer.publishes]
            topic = self._velocity_topic(subscribers)
            self.published_topics["velocities"] = topic or own["velocities"]

    def _renew(self, services: Services, silent_since: float) -> None:
        """Subscribe afresh to the topics of each silent stage.

        Ten seconds after a publisher dies, the master deletes its topic and our subscription,
        unannounced. It still counts us as subscribed, so we have to unsubscribe first.
        """
        for inbox in self.inboxes.values():
            if not inbox.has_news(silent_since):
                topics = inbox.topics
                services.subscribe([], topics)
                inbox.expect_old_values()
                services.subscribe(topics, [])

    def _velocity_topic(self, topics: list[str]) -> str | None:
        """The topic on which the peer whose pose we have listens for velocities."""
        pose = self.inboxes["pose"].at(time.perf_counter()) if "pose" in self.inboxes else None
        peer = pose.topic.rpartition("/avatar/")[0] if pose else None
        return next((topic for topic in topics if topic.rpartition("/avatar/")[0] == peer), None)

    def _receive(self, socket: ClientConnection, lost: threading.Event) -> None:
        second = count = size = 0
        with suppress(*FAULTS):
            for message in socket:
                if message == "PING":
                    socket.send("PONG")
                elif isinstance(message, bytes):
                    if int(now := time.perf_counter()) != second:
                        second = int(now)
                        count = size = 0
                    count += 1
                    size += len(message)
                    flooded = count > MOST_MESSAGES or size > MOST_BYTES
                    if flooded or not self._deliver(message, now):
                        self._dropped += 1
        lost.set()

    def _deliver(self, message: bytes, now: float) -> bool:
        try:
            records = wire.decode(message)
        except wire.MalformedMessage:
            return False
        for topic, objects in records:
            for inbox in self.inboxes.values():
                inbox.put(Delivery(now, topic, objects))
        return True

    def _send(self, socket: ClientConnection, lost: threading.Event) -> None:
        due = 0.0
        period = 1 / self._table.rate
        with suppress(*FAULTS):
            while not lost.is_set():
                if not self._posted.wait(POLL):
                    continue
                self._posted.clear()
                due = max(due + period, time.perf_counter() + period / 2)
                for stage in TOPICS:
                    if objects := self._outbox.pop(stage, None):
                        socket.send(wire.encode(self.published_topics[stage], objects()))
                time.sleep(max(due - time.perf_counter(), 0.0))
        lost.set()
