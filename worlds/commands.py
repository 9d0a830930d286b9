"""Orders that change a run from outside. They are plain data, so that a run can be repeated."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import TypeAlias, get_args

from crowd.inputs import as_area, within
from npc.body.turns import Quaternion, Vector
from npc.personality import Personality
from npc.settings import Social
from npc.spelling import known_name
from worlds.errors import WorldError, require
from worlds.loose import LooseProp
from worlds.props import Obstacle
from worlds.repertoire import Repertoire, as_repertoire


@dataclass(frozen=True)
class SendTo:
    """Have an NPC walk to a point and stay there."""

    npc: str
    goal: tuple[float, float]


@dataclass(frozen=True)
class SetGestures:
    """Replace the world's gesture folder by these files' contents, each under its name."""

    files: Mapping[str, str]


@dataclass(frozen=True)
class SetObstacle:
    """Add an obstacle, or move the one of that name. `area` is WKT, or None to remove it."""

    name: str
    area: str | None
    height: float = 1.0


@dataclass(frozen=True)
class SetPersonalities:
    """New contents for personalities and their scripts and sounds.

    Each is under its name in `Simulation.personality_files`: its path from the world's folder.
    """

    files: Mapping[str, bytes | str]


@dataclass(frozen=True)
class SetSocial:
    """Change how far everyone heeds users, or the share who stare. None leaves one as it is."""

    level: Social | None = None
    starers: float | None = None


@dataclass(frozen=True)
class RaiseEvent:
    """Begin one of the world's events, or one of any kind or name at a place."""

    name: str
    at: tuple[float, float] | None = None


@dataclass(frozen=True)
class SetCrowd:
    """Make the crowd this large, not counting named NPCs. Entrances then let in no more."""

    count: int


@dataclass(frozen=True)
class ClearCrowd:
    """Remove everyone at once, named NPCs too, and shut the entrances."""


@dataclass(frozen=True)
class SetMix:
    """New weights for the personalities of the world's crowd. Any that is left out gets 0."""

    weights: Mapping[str, float]


@dataclass(frozen=True)
class MoveProp:
    """Put a loose prop somewhere. They count from 0, and `rotation` is a quaternion, w first."""

    index: int
    position: tuple[float, float, float]
    rotation: tuple[float, float, float, float] = (1.0, 0.0, 0.0, 0.0)


Command: TypeAlias = (
    SendTo
    | SetGestures
    | SetObstacle
    | SetPersonalities
    | SetSocial
    | RaiseEvent
    | SetCrowd
    | ClearCrowd
    | SetMix
    | MoveProp
)


def checked_count(command: SetCrowd, most: int) -> int:
    require(command.count, Integral, "the count")
    if not 0 <= command.count <= most:
        raise WorldError(
            f"the count must be from 0 to {most:,}, not {command.count:,}. "
            "For more, raise the world's [crowd] limit, or enlarge its ground."
        )
    return int(command.count)


def checked_weights(command: SetMix, mix: Sequence[Personality]) -> list[float]:
    """One for each of `mix`. A personality goes by its name, or by its file's."""
    require(command.weights, Mapping, "the weights")
    weights, names = [0.0] * len(mix), [it.name for it in mix]
    sources = [it.source for it in mix]
    for name, weight in command.weights.items():
        require(name, str, "a personality's name")
        known = sources if name in sources else names
        found = name if name in known else known_name(name, known, "personality in the mix is")
        weights[known.index(found)] += within(weight, 0, 1e9, f"the weight of {name}")
    if not any(weights):
        raise WorldError("give one of them a weight above 0.")
    return weights


def checked_files(command: SetPersonalities) -> dict[str, bytes]:
    require(command.files, Mapping, "the files")
    for name, content in command.files.items():
        require(name, str, "a file's name")
        require(content, bytes if isinstance(content, bytes) else str, "a file's content")
    return {
        name: content.encode(errors="replace") if isinstance(content, str) else content
        for name, content in command.files.items()
    }


def checked_social(command: SetSocial) -> dict[str, str | float]:
    """The attention settings that it changes."""
    changes: dict[str, str | float] = {}
    if command.level is not None:
        changes["social"] = known_name(str(command.level), get_args(Social), "social level")
    if command.starers is not None:
        changes["starers"] = within(command.starers, 0, 1, "starers")
    return changes


def checked_repertoire(command: SetGestures) -> Repertoire:
    require(command.files, Mapping, "the files")
    for text in (*command.files, *command.files.values()):
        require(text, str, "a file's name or content")
    repertoire = as_repertoire(command.files)
    if repertoire.faults:
        raise WorldError(repertoire.faults[0])
    return repertoire


def checked_prop(command: MoveProp, props: Sequence[LooseProp]) -> LooseProp:
    require(command.index, Integral, "the index")
    if not 0 <= command.index < len(props):
        raise WorldError(
            f"there is no loose prop {command.index}. The world has {len(props)}, counted from 0."
        )
    position, rotation = checked_pose(command)
    return replace(props[command.index], position=position, rotation=rotation)


def checked_pose(command: MoveProp) -> tuple[Vector, Quaternion]:
    x, y, z = _numbers(command.position, 3, "the position")
    w, i, j, k = _numbers(command.rotation, 4, "the rotation")
    if (size := math.hypot(w, i, j, k)) < 1e-6:
        raise WorldError("the rotation is all zeros. For none, give (1, 0, 0, 0).")
    return (x, y, z), (w / size, i / size, j / size, k / size)


def _numbers(values: Iterable[float], count: int, what: str) -> list[float]:
    found = list(values) if isinstance(values, Iterable) else []
    if len(found) != count or not all(isinstance(it, Real) for it in found):
        raise WorldError(f"{what} must be {count} numbers, not {values!r}.")
    return [within(it, -2e9, 2e9, what) for it in found]


def checked_obstacle(command: SetObstacle) -> Obstacle | None:
    require(command.name, str, "the name")
    if command.area is None:
        return None
    require(command.area, str, "the area, which is WKT,")
    return Obstacle(as_area(command.area), within(command.height, 0, 1000, "height"), command.name)
