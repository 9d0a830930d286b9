"""All the gear that a file names, running. Nothing here waits for any of it."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from passerby.devices.lab.layout import Layout, Origin
from passerby.devices.lab.link import Link
from passerby.devices.lab.mapping import Mapper, Sample
from passerby.devices.lab.space import NOWHERE, Place
from passerby.devices.lab.ubii.node import Node
from passerby.devices.lab.ubii.stages import Stages
from passerby.devices.lab.vrpn.log import Log
from passerby.devices.lab.vrpn.server import Server
from passerby.devices.lab.vrpn.source import Source
from passerby.panels.notices import Notice
from worlds import TICK, Pose, World

NOTICE_SHOWN = 15.0


class Gear:
    def __init__(self, layout: Layout) -> None:
        self.layout, self._mapper = layout, Mapper(layout)
        self.sources = {
            name: _source(origin, layout.devices_of(name))
            for name, origin in layout.origins.items()
        }
        self.links: list[Link] = [*self.sources.values()]
        self.stages: Stages | None = None
        if layout.ubii and layout.master:
            node = Node(layout.master, layout.ubii, layout.stale)
            self.stages = Stages(node, layout.ubii)
            self.links.append(node)
        self._started, self._start = False, Pose(NOWHERE)
        self._noticed: dict[Link, tuple[str | None, float]] = {}
        Place().inverse.carry(Place())  # compiled code loads now, not as the first pose comes

    def enter(self, world: World) -> None:
        """Once it is there to be seen, or a log would play to nobody."""
        self._start = Pose.facing(
            (*world.start, world.ground.height(world.start)), world.start_heading
        )
        self.follow(self._start)
        self.start()

    def follow(self, room: Pose) -> None:
        """`room` is where the user's own now lies in the world."""
        if self.stages:
            self.stages.lay(self._start, room)

    def start(self) -> None:
        if not self._started:
            self._started = True
            for link in self.links:
                link.start()

    def samples(self, ticks: int) -> list[Sample]:
        """One for each tick that is due, as things were then. The last is the newest."""
        now = time.perf_counter()
        return [self._sample(now - TICK * back, True) for back in reversed(range(ticks))]

    def sample(self) -> Sample:
        return self._sample(time.perf_counter(), True)

    def newest(self) -> Sample:
        """For a picture with no tick. It leaves presses for the next sample."""
        return self._sample(time.perf_counter(), False)

    def notice(self) -> Notice | None:
        """Each fault, for a while. The user may have decided to go on without that gear."""
        now = time.perf_counter()
        for link in self.links:
            fault = link.fault
            if self._noticed.get(link, (None,))[0] != fault:
                self._noticed[link] = fault, now
            if fault and now < self._noticed[link][1] + NOTICE_SHOWN:
                return Notice(link.title, fault[0].upper() + fault[1:])
        return None

    def _sample(self, time: float, spend: bool) -> Sample:
        moments = {name: it.readings.at(time) for name, it in self.sources.items()}
        sample = self._mapper.sample(moments, time, spend=spend)
        if self.stages:
            return sample._replace(places=self.stages.taken_targets(time) | sample.places)
        return sample


@contextmanager
def open_gear(layout: Layout) -> Iterator[Gear]:
    gear = Gear(layout)
    with ExitStack() as stack:
        for link in gear.links:
            stack.enter_context(closing(link))
        yield gear


def _source(origin: Origin, devices: list[str]) -> Source:
    if isinstance(origin.place, Path):
        return Log(origin.place, devices, loops=origin.loops)
    return Server(origin.place, devices)
