"""All the gear that a file names, running. Nothing here waits for any of it."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from passerby.devices.lab.gear_config import GearConfig, Origin
from passerby.devices.lab.link import Link
from passerby.devices.lab.mapping import Mapper, Sample
from passerby.devices.lab.space import Transform
from passerby.devices.lab.ubii.node import Node
from passerby.devices.lab.ubii.stages import Stages
from passerby.devices.lab.vrpn.client import VrpnClient
from passerby.devices.lab.vrpn.log import LogPlayer
from passerby.devices.lab.vrpn.source import Source
from passerby.ui.notices import Notice
from passerby_base.vectors import ZERO
from worlds import TICK, Pose, World

NOTICE_SECONDS = 15.0


class Gear:
    """The links of a gear file, and samples of what they track."""

    def __init__(self, config: GearConfig) -> None:
        self.config = config
        self._mapper = Mapper(config)
        self.sources = {
            name: _source(origin, config.devices_of(name))
            for name, origin in config.origins.items()
        }
        self.links: list[Link] = [*self.sources.values()]
        self.stages: Stages | None = None
        if config.ubii and config.master:
            node = Node(config.master, config.ubii, config.stale)
            self.stages = Stages(node, config.ubii)
            self.links.append(node)
        self._start = Pose(ZERO)
        self._noticed: dict[Link, tuple[str | None, float]] = {}
        # Compiled code loads now, not as the first pose comes.
        Transform().inverse.compose(Transform())

    def enter(self, world: World) -> None:
        """Start in a world, once that is there to be seen, or a log would play to nobody."""
        spot = *world.start, world.ground.height(world.start)
        self._start = Pose.facing(spot, world.start_heading)
        self.follow(self._start)
        self.start()

    def follow(self, room: Pose) -> None:
        """Tell the peers where the user's room now lies in the world."""
        if self.stages:
            self.stages.set_origin(self._start, room)

    def start(self) -> None:
        for link in self.links:
            link.start()

    def samples(self, ticks: int) -> list[Sample]:
        """A sample for each tick that is due, as things were then. The last is the newest."""
        now = time.perf_counter()
        return [self._sample(now - TICK * back, True) for back in reversed(range(ticks))]

    def sample(self) -> Sample:
        return self._sample(time.perf_counter(), True)

    def newest(self) -> Sample:
        """A sample for a picture with no tick. It leaves presses for the next one."""
        return self._sample(time.perf_counter(), False)

    def notice(self) -> Notice | None:
        """A recent fault, if any. It lapses, since the user may go on without that gear."""
        now = time.perf_counter()
        for link in self.links:
            fault = link.fault
            if self._noticed.get(link, (None,))[0] != fault:
                self._noticed[link] = fault, now
            if fault and now < self._noticed[link][1] + NOTICE_SECONDS:
                return Notice(link.title, fault[0].upper() + fault[1:])
        return None

    def _sample(self, time: float, consume: bool) -> Sample:
        moments = {name: source.readings.at(time) for name, source in self.sources.items()}
        sample = self._mapper.sample(moments, time, consume=consume)
        if self.stages:
            return sample._replace(transforms=self.stages.peer_targets(time) | sample.transforms)
        return sample


@contextmanager
def open_gear(config: GearConfig) -> Iterator[Gear]:
    gear = Gear(config)
    with ExitStack() as stack:
        for link in gear.links:
            stack.callback(link.close)
        yield gear


def _source(origin: Origin, devices: list[str]) -> Source:
    if isinstance(origin.location, Path):
        return LogPlayer(origin.location, devices, loops=origin.loops)
    return VrpnClient(origin.location, devices)
