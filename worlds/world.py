"""A world, with everything that its files name resolved."""

from dataclasses import dataclass
from pathlib import Path

import shapely

from crowd import NavMesh
from npc.personality import Personality
from npc.settings import AttentionSettings
from worlds.props import Obstacle, Prop
from worlds.repertoire import Repertoire
from worlds.sounds import Sound

USER_RADIUS = 0.25


@dataclass(frozen=True)
class Ground:
    area: shapely.Geometry
    surface: str
    wall: str
    """What its outline is made of."""
    wall_height: float
    paths: shapely.Geometry
    """The paved part, which may be empty."""


@dataclass(frozen=True)
class NamedNpc:
    name: str
    position: tuple[float, float]
    heading: float
    personality: Personality
    goal: tuple[float, float] | None


@dataclass(frozen=True, kw_only=True)
class World:
    """What `load_world` returns and a `Simulation` runs. It needs no file."""

    name: str
    origin: tuple[float, float]
    """A point near the middle. Offsets from it fit in 32 bits, as map coordinates do not."""
    ground: Ground
    obstacles: tuple[Obstacle, ...]
    props: tuple[Prop, ...]
    sounds: tuple[Sound, ...]
    mesh: NavMesh
    """The ground without the obstacles and props."""
    paths: NavMesh | None
    """The part of that which the crowd keeps to. None lets it walk anywhere."""
    haunts: NavMesh
    """Where the crowd starts, and where goals are drawn if there are none."""
    start: tuple[float, float]
    start_heading: float
    attention: AttentionSettings
    gestures: Repertoire
    gesture_folder: Path | None
    """Where those came from, for an application that adds to them."""
    hands_free: bool
    goals: tuple[tuple[float, float], ...]
    count: int
    """The size of the crowd, not counting named NPCs."""
    personalities: tuple[tuple[Personality, float], ...]
    """With their weights in the crowd."""
    npcs: tuple[NamedNpc, ...]
