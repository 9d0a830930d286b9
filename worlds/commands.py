"""Orders that change a run from outside. They are plain data, so that a run can be repeated."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from crowd.inputs import as_area, within
from worlds.errors import WorldError, require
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


Command: TypeAlias = SendTo | SetGestures | SetObstacle


def checked_repertoire(command: SetGestures) -> Repertoire:
    require(command.files, Mapping, "the files")
    for text in (*command.files, *command.files.values()):
        require(text, str, "a file's name or content")
    repertoire = as_repertoire(command.files)
    if repertoire.faults:
        raise WorldError(repertoire.faults[0])
    return repertoire


def checked_obstacle(command: SetObstacle) -> Obstacle | None:
    require(command.name, str, "the name")
    if command.area is None:
        return None
    require(command.area, str, "the area, which is WKT,")
    return Obstacle(as_area(command.area), within(command.height, 0, 1000, "height"), command.name)
