"""Where `passerby try` meets a personality: alone, with stand-ins for seats and queues."""

import math
from dataclasses import replace

import msgspec
import numpy as np

from npc.behaviour.rules.personality import Personality
from npc.behaviour.rules.who import Description
from passerby_base.arrays import Floats
from worlds import Simulation, World
from worlds.model.world import NamedNpc

NPC = "ada"
SEAT_HEIGHT = 0.45
"""Metres."""
DISTANCE = 3.0
"""Metres from an NPC at which the visitor stands."""


def open_spot(world: World, centre: Floats, heading: float) -> Floats:
    """A free spot DISTANCE from a point, along the heading or as near to it as fits."""
    turns = np.radians([0, 30, -30, 60, -60, 90, -90, 135, -135, 180])
    ends = centre + DISTANCE * np.column_stack([np.cos(heading + turns), np.sin(heading + turns)])
    reached = [world.ground.slide(centre, end, 0.35) for end in ends]
    return reached[int(np.linalg.norm(reached - ends, axis=1).round(2).argmin())]


def alone_in(world: World, personality: Personality) -> World:
    """The world with one NPC, who faces the user, and nothing that happens unasked."""
    x, y = open_spot(world, np.array(world.start), world.start_heading).tolist()
    facing = math.atan2(world.start[1] - y, world.start[0] - x)
    return replace(
        world,
        count=0,
        crowd_config=replace(world.crowd_config, entrances=()),
        npcs=(NamedNpc(NPC, (x, y), facing, personality, None),),
        events=tuple(msgspec.structs.replace(event, time=None, npc=None) for event in world.events),
    )


class StagedSimulation(Simulation):
    """Lets things happen to an NPC with no cause in the world. No recording could repeat them."""

    def describe(self, name: str) -> Description:
        """Someone as the rules of others see them."""
        directory = self._people.directory
        return directory.describe(directory.npc(self._population.row(name)), asker=-1)

    def seat(self, name: str) -> None:
        """Have someone be sitting where they are."""
        rows = np.array([self._population.row(name)])
        self._people.support.sit(rows, np.array([SEAT_HEIGHT]), at_once=True)

    def trigger(self, name: str, user: str, kind: str) -> None:
        """Have a trigger come to someone in the next step, from a user who is in that step."""
        self._people.trigger(self._population.row(name), user, kind)
