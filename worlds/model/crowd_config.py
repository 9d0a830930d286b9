"""How a world's crowd comes, goes and spends its time, as its file says."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import shapely

from crowd import NavMesh
from crowd.crowd import RADIUS
from crowd.goals import Goal, Place
from crowd.navmesh.mesh import shrink
from crowd.validation import as_area
from passerby_base.spelling import find_name, fold, no_such
from worlds.errors import WorldError, located
from worlds.files.people_tables import Item
from worlds.files.value_types import MAX_PEOPLE, Span
from worlds.files.world_file import EntranceTable, PlaceTable, WorldFile
from worlds.model.descriptions.description import read_description
from worlds.model.descriptions.mix import CrowdMix
from worlds.model.placement import MAX_DENSITY, check_spot

SPARE_PLACES = 500
"""How many more than its first count a crowd may grow by, unless the file sets a limit."""
MIN_EXIT_DISTANCE = 3.0
"""Metres. Nobody makes for an exit this near to where they came in, unless there is no other."""


@dataclass(frozen=True)
class Exit:
    name: str
    place: Place
    weight: float
    rate: float | None
    """People a second, at most."""


@dataclass(frozen=True)
class Entrance:
    name: str
    place: Place
    rate: float
    """People a second, on average."""
    exits: tuple[int, ...]
    visits: tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class CrowdConfig:
    goals: tuple[Goal, ...]
    """Where people go. With none, goals are drawn from the world's wander_mesh."""
    places: Mapping[str, tuple[float, float]]
    """The goals and exits that have names, for personalities to lead and point to."""
    named_exits: Mapping[str, int]
    """The number of each of those that is an exit."""
    entrances: tuple[Entrance, ...]
    exits: tuple[Exit, ...]
    nearest_exit: bool
    visits: tuple[int, int]
    """The least and most goals that someone of the first crowd visits before they leave."""
    limit: int
    """The most that the crowd may number."""
    speed: float
    speed_spread: float
    group_sizes: tuple[float, ...]
    """How common groups of one, two, three and so on are."""
    carrying: Mapping[Item, float]
    """The share of adults who have each thing with them."""
    mix: CrowdMix | None = None


def read_crowd_config(
    written: WorldFile,
    mesh: NavMesh,
    count: int,
    looked_at: Callable[[tuple[float, float]], tuple[float, float, float]],
) -> CrowdConfig:
    """`looked_at` gives a goal's `look_at` its height."""
    crowd = written.crowd
    goals = []
    exits: list[Exit] = []
    named: dict[str, Place] = {}
    named_exits = {}
    for number, goal in enumerate(written.goal, 1):
        with located(f"goal {number}"):
            wait = None if goal.wait is None else read_span(goal.wait, "wait")
            place = _place(goal, mesh)
            if goal.weight > 0:
                goals.append(
                    Goal(place, goal.weight, wait, goal.look_at and looked_at(goal.look_at))
                )
            if find_name(goal.name, named):
                raise WorldError("that name is taken. Give every goal its own.")
            if goal.name.strip():
                named[goal.name.strip()] = place
            elif not goal.weight:
                raise WorldError("give it a weight above 0, or a name to be led to it by.")
    for number, table in enumerate(written.exit, 1):
        with located(f"exit {number}"):
            name = table.name or f"exit {number}"
            rate = table.per_minute and table.per_minute / 60
            if any(fold(name) == fold(other.name) for other in exits):
                raise WorldError("that name is taken. Give every exit its own.")
            exits.append(Exit(name, _place(table, mesh), table.weight, rate))
            if table.name and not find_name(name, named):
                named[name] = exits[-1].place
                named_exits[name] = number - 1
    with located("crowd"):
        usual = (1, 3) if goals or written.queue or written.spot else (0, 0)
        visits = _visits(usual if crowd.visits is None else crowd.visits)
        if not any(crowd.group_sizes):
            raise WorldError("group_sizes: give one a weight above 0, as in [6, 3, 1].")
        if (total := sum(crowd.carrying.values())) > 1 + 1e-9:
            raise WorldError(
                f"carrying: the shares add up to {total:g}, and nobody has two things. "
                "Give shares of 1, as in { phone = 0.3, cup = 0.1 }."
            )
        mix = CrowdMix(crowd.mix, crowd.group_sizes) if crowd.mix else None
    for number, npc in enumerate(written.npc, 1):
        with located(f'npc {number} ("{npc.name.strip()}")'):
            read_description(npc)  # so that a fault is found on loading
    entrances = []
    for number, entrance in enumerate(written.entrance, 1):
        with located(f"entrance {number}"):
            name = entrance.name or f"entrance {number}"
            entrances.append(_entrance(entrance, name, mesh, exits, visits))
    room = min(int(MAX_DENSITY * mesh.area.area), MAX_PEOPLE)
    limit = min(count + SPARE_PLACES, room) if crowd.limit is None else crowd.limit
    points = {name: place.shape.representative_point().coords[0] for name, place in named.items()}
    return CrowdConfig(
        goals=tuple(goals),
        places=points,
        named_exits=named_exits,
        entrances=tuple(entrances),
        exits=tuple(exits),
        nearest_exit=crowd.exit == "nearest",
        visits=visits,
        limit=max(limit, count) if entrances or crowd.limit is not None else count,
        speed=crowd.speed,
        speed_spread=crowd.speed_spread,
        group_sizes=crowd.group_sizes,
        carrying=crowd.carrying,
        mix=mix,
    )


def _entrance(
    table: EntranceTable, name: str, mesh: NavMesh, exits: list[Exit], visits: tuple[int, int]
) -> Entrance:
    place = _place(table, mesh)
    names = [exit_.name for exit_ in exits]
    for wanted in table.exits:
        if not find_name(wanted, names):
            raise WorldError(no_such(wanted, names or ["none"], "exit"))
    numbers = range(len(exits))
    named = [k for k in numbers if find_name(names[k], table.exits)]
    apart = [k for k in numbers if exits[k].place.shape.distance(place.shape) > MIN_EXIT_DISTANCE]
    visits = visits if table.visits is None else _visits(table.visits)
    return Entrance(name, place, table.per_minute / 60, tuple(named or apart or numbers), visits)


def _place(table: PlaceTable, mesh: NavMesh) -> Place:
    if table.at is not None and table.area is None:
        return Place(check_spot(mesh, table.at, RADIUS))
    if table.area is None or table.at is not None:
        raise WorldError('give it either "at", a point, or "area", as WKT.')
    with located("area"):
        area = as_area(table.area)
        near = mesh.area.intersection(area.buffer(1.0, 2))
        parts = shapely.get_parts(shrink(near, RADIUS + 0.01).intersection(area))
        parts = [part for part in parts if part.area > 1e-4]
        if not parts:
            raise WorldError("nobody fits in it. Does it lie on the ground, clear of the walls?")
        return Place(NavMesh(shapely.MultiPolygon(parts)))


def read_span(written: Span, key: str) -> tuple[float, float]:
    """The least and the most, from a key that may give one number for both."""
    least, most = written if isinstance(written, tuple) else (written, written)
    if least < 0 or most > 1e6:
        raise WorldError(f"{key}: give numbers from 0 to 1,000,000.")
    if least > most:
        raise WorldError(f"{key}: put the lesser first, as in [{most:g}, {least:g}].")
    return least, most


def _visits(written: Span) -> tuple[int, int]:
    least, most = read_span(written, "visits")
    if least % 1 or most % 1:
        raise WorldError("visits: give whole numbers, as in [1, 3].")
    return int(least), int(most)
