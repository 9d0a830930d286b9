"""A console's commands about the world, its crowd and its objects."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, cast, get_args

import shapely
from shapely.affinity import translate

from npc.perception.settings import Social
from passerby.codec.snapshot_builder import named_obstacles
from passerby.net.console.parser import CommandTable, as_columns, number, own_file, whole_number
from passerby.net.server.hosted_world import HostedWorld
from passerby.runner.world_choice import WorldChoice
from passerby.trust import Untrusted
from passerby_base.errors import PasserbyError
from passerby_base.spelling import find_name, known_name
from worlds import commands
from worlds.loading.loader import SHIPPED
from worlds.model.props import Obstacle

if TYPE_CHECKING:
    from passerby.net.server.server import Server

TABLE = CommandTable()
SIDES = (0.05, 100.0)
TALLEST = 100.0
LONGEST_NAME = 40
MOST_OBJECTS = 1000


@TABLE.command("load WORLD [COUNT]")
async def load(server: "Server", world: str, count: str | None = None) -> str:
    """take everyone to another world"""
    name = find_name(world, [file.stem for file in SHIPPED.glob("*.toml")]) or str(own_file(world))
    choice = WorldChoice(name, whole_number(count, "COUNT") if count else None)
    old = server.hosted_world
    try:
        hosted_world = await asyncio.to_thread(
            lambda: HostedWorld(choice.load(server.trust, scripts=old.world.scripts), old.seed)
        )
    except Untrusted as refusal:
        request = refusal.request
        names = request.names(request.scripts) + [path.name for path in request.outside_files]
        raise PasserbyError(
            f"{name} needs trust for {', '.join(names)}, which a console cannot give. On the "
            "server's machine, serve that world once and answer yes, or serve with --trust."
        ) from None
    server.change_world(hosted_world)
    return f"Loaded {hosted_world.world.name}, with a crowd of {hosted_world.world.count:,}."


@TABLE.command("crowd COUNT")
async def crowd(server: "Server", count: str) -> str:
    """its size, changed out of everyone's sight if that can be"""
    await server.hosted_world.submit(commands.SetCrowd(size := whole_number(count, "COUNT")))
    return f"The crowd is to be {size:,}."


@TABLE.command("clear")
async def clear(server: "Server") -> str:
    """remove all the people at once"""
    await server.hosted_world.submit(commands.ClearCrowd())
    return "The people are gone."


@TABLE.command("mix PERSONALITY=WEIGHT...")
async def mix(server: "Server", first: str, *more: str) -> str:
    """as in: mix friendly=3 rude=1"""
    pairs = (word.partition("=") for word in (first, *more))
    weights = {
        name: number(weight or "1", f"the weight of {name}", 0, 1e6) for name, _, weight in pairs
    }
    await server.hosted_world.submit(commands.SetMix(weights))
    return "The crowd has that mix."


@TABLE.command(f"social {'|'.join(get_args(Social))}")
async def social(server: "Server", level: str) -> str:
    """how far people heed users"""
    found = cast(Social, known_name(level, get_args(Social), "social level"))
    await server.hosted_world.submit(commands.SetSocial(found))
    return f"The social level is {found}."


@TABLE.command("send PERSON X Y")
async def send(server: "Server", person: str, x: str, y: str) -> str:
    """have someone walk there, and stay"""
    name = find_name(person, server.hosted_world.latest.names) or person
    await server.hosted_world.submit(commands.SendTo(name, _spot(server, x, y)))
    return f"{name} is on the way."


@TABLE.command("event NAME [X Y]")
async def event(server: "Server", name: str, x: str | None = None, y: str = "") -> str:
    """one of the world's, or a bang, fall, performer or lookers"""
    at = None if x is None else _spot(server, x, y)
    await server.hosted_world.submit(commands.RaiseEvent(name, at))
    return f"Raised {name}."


@TABLE.command("objects")
async def objects(server: "Server") -> str:
    """the named obstacles and loose props"""
    rows = []
    for name, obstacle in _objects(server).items():
        left, bottom, right, top = obstacle.area.bounds
        size = f"{right - left:.3g} by {top - bottom:.3g} m, {obstacle.height:g} m high"
        rows.append((name, f"{(left + right) / 2:.2f} {(bottom + top) / 2:.2f}", size))
    for index, prop in enumerate(server.hosted_world.latest.loose):
        place = " ".join(f"{value:.2f}" for value in prop.position)
        rows.append((f"prop {index}", place, f"a {prop.kind}, {prop.size:g} m across"))
    return as_columns([("Name", "At", "Size"), *rows]) if rows else "There are none."


@TABLE.command("spawn NAME X Y [WIDTH DEPTH HEIGHT]")
async def spawn(
    server: "Server",
    name: str,
    x: str,
    y: str,
    width: str = "1",
    depth: str = "",
    height: str = "1",
) -> str:
    """a box that people walk round"""
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise PasserbyError(f"give it a name of 1 to {LONGEST_NAME} characters.")
    if find_name(name, known := _objects(server)):
        raise PasserbyError(f'there is a "{name}" already. Move it, or choose another name.')
    if len(known) >= MOST_OBJECTS:
        raise PasserbyError(f"there are {MOST_OBJECTS:,} objects, which is the limit.")
    await _place(server, _box(name, _spot(server, x, y), width, depth, height))
    return f"Spawned {name}."


@TABLE.command("move NAME X Y")
async def move(server: "Server", name: str, x: str, y: str) -> str:
    """an object"""
    obstacle = _object(server, name)
    east, north = _spot(server, x, y)
    middle = obstacle.area.envelope.centroid
    area = translate(obstacle.area, east - middle.x, north - middle.y)
    await _place(server, replace(obstacle, area=area))
    return f"Moved {obstacle.name}."


@TABLE.command("resize NAME WIDTH DEPTH HEIGHT")
async def resize(server: "Server", name: str, width: str, depth: str, height: str) -> str:
    """an object, which becomes a box"""
    middle = (obstacle := _object(server, name)).area.envelope.centroid
    await _place(server, _box(str(obstacle.name), (middle.x, middle.y), width, depth, height))
    return f"Resized {obstacle.name}."


@TABLE.command("despawn NAME")
async def despawn(server: "Server", name: str) -> str:
    """an object"""
    found = str(_object(server, name).name)
    await server.hosted_world.submit(commands.SetObstacle(found, None))
    return f"{found} is gone."


@TABLE.command("prop NUMBER X Y [Z]")
async def prop(server: "Server", index: str, x: str, y: str, z: str | None = None) -> str:
    """put a loose prop there"""
    world = server.hosted_world.world
    prop_index = whole_number(index, "NUMBER")
    spot = _spot(server, x, y)
    lying = world.ground.height(spot) + sum(prop.size / 2 for prop in world.loose[prop_index:][:1])
    height = lying if z is None else number(z, "Z")
    await server.hosted_world.submit(commands.MoveProp(prop_index, (*spot, height)))
    return f"Moved prop {prop_index}."


def _spot(server: "Server", x: str, y: str) -> tuple[float, float]:
    east, north = number(x, "X"), number(y, "Y")
    left, bottom, right, top = server.hosted_world.world.terrain.area.bounds
    if not (left <= east <= right and bottom <= north <= top):
        raise PasserbyError(
            f"that is off the ground. X runs from {left:.1f} to {right:.1f}, "
            f"and Y from {bottom:.1f} to {top:.1f}."
        )
    return east, north


def _box(name: str, at: tuple[float, float], width: str, depth: str, height: str) -> Obstacle:
    dx, dy = number(width, "WIDTH", *SIDES) / 2, number(depth or width, "DEPTH", *SIDES) / 2
    area = shapely.box(at[0] - dx, at[1] - dy, at[0] + dx, at[1] + dy)
    return Obstacle(area, number(height, "HEIGHT", 0, TALLEST), name)


def _objects(server: "Server") -> Mapping[str, Obstacle]:
    return named_obstacles(server.hosted_world.latest.obstacles)


def _object(server: "Server", name: str) -> Obstacle:
    if not (known := _objects(server)):
        raise PasserbyError('there are no objects. "spawn" makes one.')
    return known[known_name(name, known, "object")]


async def _place(server: "Server", obstacle: Obstacle) -> None:
    command = commands.SetObstacle(str(obstacle.name), obstacle.area.wkt, obstacle.height)
    await server.hosted_world.submit(command)
