"""What the steps of a rehearsal may name in a world, and where those things now are."""

import math
import re
from typing import Literal, NamedTuple

import numpy as np
import shapely

from passerby.authoring.simulation_view import SimulationView
from passerby.runner.options import USER
from passerby_base.arrays import Floats
from passerby_base.errors import PasserbyError
from passerby_base.spelling import find_name, fold, no_such
from worlds import World
from worlds.loading.personalities import personalities_of
from worlds.simulation.event_scheduler import EVENT_DEFAULTS

VISITOR = f"the {USER}"
USER_WORDS = ("user", USER)
ANYONE_WORDS = ("anyone", "nearest")
POINT = re.compile(r"\[? ?([-+\d.eE]+) ?, ?([-+\d.eE]+) ?\]?")
FARTHEST = 1e8
"""Metres from the origin. Map coordinates stay well within it."""


class Who(NamedTuple):
    """The visitor, one NPC, those with a tag, or anyone."""

    kind: Literal["user", "npc", "tag", "anyone"]
    name: str

    def includes(self, npc: str | None, view: SimulationView) -> bool:
        if npc is None or self.kind == "user":
            return False
        if self.kind == "tag":
            return find_name(self.name, view.tags(npc)) is not None
        return self.kind == "anyone" or npc == self.name

    def present(self, view: SimulationView) -> list[str]:
        """The names of the NPCs who are meant, and are here."""
        if self.kind == "npc":
            return [self.name] if self.name in view.rows else []
        return [name for name in view.rows if self.includes(name, view)]

    def nearest(self, view: SimulationView, point: Floats) -> str | None:
        names = self.present(view)
        return min(names, key=lambda name: math.dist(view.feet(name)[:2], point), default=None)


class Place(NamedTuple):
    """A goal, an exit or a pair of coordinates (all points), or a zone, a door or a queue."""

    kind: Literal["point", "zone", "door", "queue"]
    name: str
    shape: shapely.Geometry

    @property
    def middle(self) -> Floats:
        return np.array(self.shape.representative_point().coords[0])


class WorldNames:
    """Every name in a world that a rehearsal may use."""

    def __init__(self, world: World) -> None:
        self.world = world
        rules = [rule for kind in personalities_of(world).values() for rule in kind.rules]
        self.people = _people(world)
        self.places = _places(world)
        self.zones = {zone.name: Place("zone", zone.name, zone.area) for zone in world.zones}
        self.doors = [obstacle.name for obstacle in world.obstacles if obstacle.name]
        self.variables = [*world.variables, *self.doors]
        self.things = sorted(world.things)
        self.gestures = list(dict.fromkeys(known.name for known in world.gestures.templates))
        awaited = (rule.on.name for rule in rules if rule.on.kind == "event")
        events = (*(event.name for event in world.events), *EVENT_DEFAULTS, *awaited)
        self.events = [name for name in dict.fromkeys(events) if name]

    def find_who(self, text: str) -> Who | None:
        forms = (text, without_article(text), re.sub(r"(?i)^(the )?nearest ", "", text))
        found = (find_name(form, self.people) for form in forms)
        return next((self.people[name] for name in found if name), None)

    def who(self, text: str) -> Who:
        if who := self.find_who(text):
            return who
        raise PasserbyError(no_such(text, self.people, "person or tag"))

    def target(self, text: str) -> Who | Place:
        """The person or place that a text names."""
        if numbers := POINT.fullmatch(text):
            return _point(*numbers.groups())
        if who := self.find_who(text):
            return who
        if name := find_name(text, self.places) or find_name(without_article(text), self.places):
            return self.places[name]
        unknown = no_such(text, {*self.people, *self.places}, "person, tag or place")
        raise PasserbyError(f'{unknown} Or give x and y, as in "4, 7.5".')


def without_article(text: str) -> str:
    return re.sub(r"(?i)^(the|an?) ", "", text)


def _people(world: World) -> dict[str, Who]:
    """A name comes before a tag, and both before our own words."""
    people: dict[str, Who] = {}
    for who in (
        *(Who("npc", npc.name) for npc in world.npcs),
        *(Who("tag", tag) for tag in sorted(world.tags)),
        *(Who("anyone", word) for word in ANYONE_WORDS),
    ):
        people.setdefault(fold(who.name), who)
    return dict.fromkeys(USER_WORDS, Who("user", VISITOR)) | people


def _places(world: World) -> dict[str, Place]:
    doors = [(door.name, door.area) for door in world.obstacles if door.name]
    points = world.crowd_config.places.items()
    places = (
        *(Place("door", name, area) for name, area in doors),
        *(Place("queue", line.name, shapely.MultiPoint(line.places)) for line in world.queues),
        *(Place("zone", zone.name, zone.area) for zone in world.zones),
        *(Place("point", name, shapely.Point(at)) for name, at in points),
    )
    return {place.name: place for place in places}


def _point(x: str, y: str) -> Place:
    try:
        point = float(x), float(y)
    except ValueError:
        point = math.inf, math.inf
    if max(map(abs, point)) > FARTHEST:
        raise PasserbyError(f'give x and y in metres, as in "4, 7.5", not "{x}, {y}".')
    return Place("point", f"[{point[0]:.10g}, {point[1]:.10g}]", shapely.Point(point))
