"""Generated headset wearers, who speak the whole protocol and draw nothing."""

import asyncio
import math
from itertools import count
from time import perf_counter

import numpy as np
from bad_link import Proxy

from passerby.net.frames import FrameEncoder
from passerby.net.guest import Guest
from passerby.net.messages import Echo, News, Piece, Probe, Shout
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
        left, right = (Pose.facing(head.position + it @ head.axes, heading) for it in reaches)
        frame = InputFrame(
            head, left=Hand(left), right=Hand(right, waving, trigger=waving), gaze=head
        )
        frames.append(encoder.encode(frame))
    return frames


class Client:
    def __init__(self, number, frames):
        self.number, self._frames = number, frames
        self.round_trips, self.events, self.obstacles = [], [], {}
        """The last has when each change arrived, by the obstacle's name and height."""
        self.pieces, self.sent = None, []
        """The first is a list while they are to be kept. Each is kept with its time."""
        self._probes, self._scene, self.first_event = {}, None, None

    async def join(self, invitation, *, udp=True):
        self.proxy = Proxy(invitation, self.number)
        self.guest = Guest(await self.proxy.open(), f"load {self.number}", udp=udp)
        self.guest.watch = self._watch
        self._tasks = [asyncio.create_task(it) for it in (self.guest.run(), self._walk())]
        while self._scene is None or self.guest.link.uses_udp != udp:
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
        guest, rng = self.guest, np.random.default_rng(self.number)
        due = perf_counter() + rng.uniform(0, 2 * TICK)
        for turn in count():
            await asyncio.sleep(due - perf_counter())
            due = max(due + 2 * TICK, perf_counter() - 0.5)
            while guest.deliveries:
                news = guest.deliveries.popleft().news
                self.events += news.events
                if news.scene and self._scene is None:
                    self._scene, self.first_event = news.scene.number, news.told
            if guest.link and self._scene is not None:
                first = 2 * turn % LAP
                guest.send_frames(self._scene, frames := self._frames[first : first + 2])
                if self.pieces is not None:
                    self.sent.append((perf_counter(), frames[-1]))
                if turn % PROBE_EVERY == 0:  # at no particular point of the server's beat
                    asyncio.get_running_loop().call_later(rng.uniform(0, 0.08), self._probe, turn)
                if rng.random() < 2 * TICK / 20:
                    guest.send(Shout(0, 70.0, None))

    def _probe(self, stamp):
        if link := self.guest.link:
            self._probes[stamp + 1] = perf_counter()
            link.toss(Probe(stamp + 1))

    def _watch(self, message):
        if isinstance(message, Piece):
            if self.pieces is not None:
                self.pieces.append((perf_counter(), message))
        elif isinstance(message, Echo) and message.stamp in self._probes:
            self.round_trips.append(perf_counter() - self._probes.pop(message.stamp))
        elif isinstance(message, News):
            for name, it in (message.obstacles or {}).items():
                self.obstacles[name, it and it[1]] = perf_counter()
