"""Generated headset users, who speak the whole protocol and draw nothing."""

import asyncio
import math
from itertools import count
from time import perf_counter

import numpy as np

from harness.lossy_proxy import Proxy
from passerby.net.client.client import Client
from passerby.net.protocol.input_frames import FrameEncoder
from passerby.net.protocol.messages import CallOut, Echo, Probe, SnapshotPart, StateUpdate
from worlds import TICK, Hand, InputFrame, Pose

LAP, RADIUS = 1800, 3.0
"""Ticks for one walk round a circle, and its metres."""
PROBE_EVERY = 4
"""Sets of two frames."""


def lap(middle, origin, rng):
    """Encoded beforehand. It has a head, two hands and tracked eyes, and waves three times."""
    encoder, frames, start = FrameEncoder(origin), [], rng.uniform(0, math.tau)
    for tick in range(LAP):
        angle, seconds = start + math.tau * tick / LAP, tick * TICK + start
        eyes = (middle[0] + RADIUS * math.cos(angle), middle[1] + RADIUS * math.sin(angle), 1.6)
        head = Pose.facing(eyes, heading := angle + math.pi / 2)
        waving = seconds % (LAP * TICK / 3) < 1.3
        reaches = (0.1, 0.2, -0.7), (0.4, 0.15 * math.sin(12 * seconds) * waving - 0.2, -0.3)
        left, right = (Pose.facing(head.position + reach @ head.axes, heading) for reach in reaches)
        frame = InputFrame(
            head, left=Hand(left), right=Hand(right, waving, trigger=waving), gaze=head
        )
        frames.append(encoder.encode(frame))
    return frames


class LoadClient:
    def __init__(self, number, frames):
        self.number, self._frames = number, frames
        self.round_trips, self.events, self.obstacles = [], [], {}
        """The last has when each change arrived, by the obstacle's name and height."""
        self.parts, self.sent = None, []
        """The first is a list while they are to be kept. Each is kept with its time."""
        self._probes, self._world_number, self.first_event = {}, None, None

    async def join(self, invitation, *, udp=True):
        self.proxy = Proxy(invitation, self.number)
        self.client = Client(await self.proxy.open(), f"load {self.number}", udp=udp)
        self.client.watch = self._watch
        self._tasks = [asyncio.create_task(job) for job in (self.client.run(), self._walk())]
        while self._world_number is None or self.client.connection.uses_udp != udp:
            if self._tasks[0].done():
                self._tasks[0].result()
            await asyncio.sleep(0.02)
        return self

    async def leave(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self.proxy.close()

    async def _walk(self):
        client, rng = self.client, np.random.default_rng(self.number)
        due = perf_counter() + rng.uniform(0, 2 * TICK)
        for turn in count():
            await asyncio.sleep(due - perf_counter())
            due = max(due + 2 * TICK, perf_counter() - 0.5)
            while client.deliveries:
                update = client.deliveries.popleft().update
                self.events += update.events
                if update.manifest and self._world_number is None:
                    self._world_number, self.first_event = (
                        update.manifest.number,
                        update.event_count,
                    )
            if client.connection and self._world_number is not None:
                first = 2 * turn % LAP
                client.send_frames(self._world_number, frames := self._frames[first : first + 2])
                if self.parts is not None:
                    self.sent.append((perf_counter(), frames[-1]))
                if turn % PROBE_EVERY == 0:  # at no particular point of the server's broadcast
                    asyncio.get_running_loop().call_later(rng.uniform(0, 0.08), self._probe, turn)
                if rng.random() < 2 * TICK / 20:
                    client.send(CallOut(0, 70.0, None))

    def _probe(self, stamp):
        if connection := self.client.connection:
            self._probes[stamp + 1] = perf_counter()
            connection.send_unreliable(Probe(stamp + 1))

    def _watch(self, message):
        if isinstance(message, SnapshotPart):
            if self.parts is not None:
                self.parts.append((perf_counter(), message))
        elif isinstance(message, Echo) and message.stamp in self._probes:
            self.round_trips.append(perf_counter() - self._probes.pop(message.stamp))
        elif isinstance(message, StateUpdate):
            for name, obstacle in (message.obstacles or {}).items():
                self.obstacles[name, obstacle and obstacle[1]] = perf_counter()
