"""The part of entering a world that needs no display, and where a restart leaves the user."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from passerby.app.snapshot_source import starting_at
from passerby.app.soundtrack import load_soundscape
from passerby.audio.soundscape import Soundscape
from passerby.runner.locomotion import NEAREST
from passerby.runner.warm_up import compile_simulation
from worlds import Pose, Simulation, World
from worlds.model.placement import USER_RADIUS

SEARCHED = 3.0
"""Metres round the user in which a spot is sought that nobody starts on."""


class PreparedWorld(NamedTuple):
    """A world with its sounds decoded and its people placed."""

    world: World
    soundscape: Soundscape
    simulation: Simulation


def prepare_world(world: World, seed: int, running: World | None = None) -> PreparedWorld:
    """Prepare a world, on any thread. It may be a new version of one that is `running`."""
    soundscape = load_soundscape(world)
    # With nothing left to compile, the trial meeting is still most of a small scene's work.
    if running is None or running.ground.is_flat != world.ground.is_flat:
        compile_simulation(world)
    simulation = Simulation(world, seed)
    _ = simulation.snapshot().clips.frames  # or the first picture would have to sample them
    return PreparedWorld(world, soundscape, simulation)


def in_place_of(previous: World, world: World, head: Pose) -> World:
    """The world, started where the user stands in the previous one, or on the nearest free spot.

    A ground that has moved clear away, as to map coordinates, takes the user along.
    """
    if world.terrain.area.envelope.disjoint(previous.terrain.area.envelope):
        shift = np.subtract(world.origin, previous.origin)
        head = Pose(head.position + np.append(shift, 0.0), head.rotation)
    world = starting_at(world, head)
    return replace(world, start=_clear_of_npcs(world))


def _clear_of_npcs(world: World) -> tuple[float, float]:
    """The start, or the nearest spot to it that is not inside a named NPC."""
    taken = [npc.position for npc in world.npcs]
    if all(math.dist(world.start, position) >= NEAREST for position in taken):
        return world.start
    start = shapely.Point(world.start)
    near = world.mesh.area.intersection(start.buffer(SEARCHED)).buffer(-USER_RADIUS - 0.01)
    free = near.difference(shapely.MultiPoint(taken).buffer(NEAREST + 0.1))
    if free.is_empty:
        return world.start
    x, y = shapely.shortest_line(free, start).coords[0]
    return x, y
