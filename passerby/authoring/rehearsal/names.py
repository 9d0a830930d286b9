"""What the steps of a rehearsal may name in a world, and where those things now are."""

import math
import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

import numpy as np
import shapely

from npc.behaviour.rules.values import blanks_in
from npc.behaviour.rules.who import COMMON_WORDS, ME, THEM, parse_who, without_article
from npc.behaviour.rules.who import USER as USER_WORD
from npc.body.items import ITEMS, NOTHING
from passerby.authoring.script_hints import texts_near
from passerby.authoring.simulation_view import SimulationView
from passerby.runner.options import USER
from passerby_base.arrays import Floats
from passerby_base.errors import PasserbyError
from passerby_base.spelling import find_name, fold, known_name, no_such
from worlds import World
from worlds.loading.personalities import personalities_of
from worlds.simulation.event_scheduler import EVENT_DEFAULTS

VISITOR = f"the {USER}"
ANYONE_WORDS = tuple(word for word in COMMON_WORDS if word not in (USER_WORD, THEM, ME))
POINT = re.compile(r"\[? ?([-+\d.eE]+) ?, ?([-+\d.eE]+) ?\]?")
FARTHEST = 1e8
"""Metres from the origin. Map coordinates stay well within it."""


class Who(NamedTuple):
    """The visitor, one named NPC, or those who fit a rule's words, such as a tag."""

    kind: Literal["user", "npc", "words"]
    name: str

    def includes(self, npc: str | None, view: SimulationView) -> bool:
        if npc is None or self.kind != "words":
            return self.kind == "npc" and npc == self.name
        description = view.describe(npc)
        return description is not None and description.fits(self.name)

    def present(self, view: SimulationView) -> list[str]:
        """The names of the NPCs who are meant, and are here."""
        if self.kind == "npc":
            return [self.name] if self.name in view.rows else []
        return [name for name in view.rows if self.includes(name, view)]

    def nearest(self, view: SimulationView, point: Floats) -> str | None:
        names = self.present(view)
        return min(names, key=lambda name: math.dist(view.feet(name)[:2], point), default=None)


class Place(NamedTuple):
    """A goal, an exit, an x and y or the props of a kind, or a zone, a door or a queue."""

    kind: Literal["point", "zone", "door", "queue"]
    name: str
    shape: shapely.Geometry

    def middle(self, near: Floats) -> Floats:
        """(2,): a point within it, or within the nearest of its parts."""
        parts = shapely.get_parts(self.shape)
        nearest = parts[shapely.distance(parts, shapely.Point(near)).argmin()]
        return np.array(nearest.representative_point().coords[0][:2])


class WorldNames:
    """Every name in a world that a rehearsal may use."""

    def __init__(self, world: World) -> None:
        self.world = world
        kinds = personalities_of(world).values()
        rules = [*world.gestures.responses, *(rule for kind in kinds for rule in kind.rules)]
        questions = (question for kind in kinds for question in kind.questions.values())
        steps = [step for rule in rules for steps in rule.answers for step in steps]
        steps += [step for asked in questions for answer in asked.answers for step in answer.steps]
        # Any text in a script could end up as the name of a thing or a variable.
        scripts = {rule.script for rule in rules if rule.script and not rule.shipped}

        def named_by(*verbs: str) -> list[str]:
            texts = (text for it in scripts for verb in verbs for text in texts_near(it, verb))
            return [*(step.argument for step in steps if step.verb in verbs), *sorted(texts)]

        self._cast = [npc.name for npc in world.npcs]
        self.people = _distinct([USER_WORD, *world.vocabulary.people, *ANYONE_WORDS])
        self.places = _places(world)
        self.zones = {zone.name: Place("zone", zone.name, zone.area) for zone in world.zones}
        self.queues = {queue.name: queue for queue in _queues(world)}
        self.doors = list(world.vocabulary.doors)
        assigned = (text.partition("=")[0].rstrip("+- ") for text in named_by("set", "variables"))
        self.variables = _distinct([*world.variables, *self.doors, *assigned])
        items = ITEMS[NOTHING + 1 :]
        things = [*world.things, *named_by("give", "take"), *items]
        if any(map(blanks_in, things)):  # then any value may become one
            things += [text.partition("=")[2].strip() for text in named_by("set", "remember")]
            things += [value for value in world.variables.values() if isinstance(value, str)]
        self.things = _distinct(filter(None, things))
        self.gestures = _distinct(template.name for template in world.gestures.templates)
        awaited = (rule.on.name for rule in rules if rule.on.kind == "event")
        events = (event.name for event in world.events)
        self.events = _distinct([*events, *EVENT_DEFAULTS, *awaited, *named_by("raise")])

    def find_who(self, text: str) -> Who | None:
        found = self.world.vocabulary.find_person(text)
        if found == USER_WORD or (found is None and fold(without_article(text)) == USER):
            return Who("user", VISITOR)
        if found is None or (found not in self._cast and parse_who(found).word in (THEM, ME)):
            return None
        return Who("npc" if found in self._cast else "words", found)

    def who(self, text: str) -> Who:
        if who := self.find_who(text):
            return self.checked(who)
        raise PasserbyError(no_such(text, self.people, "person or tag"))

    def checked(self, who: Who) -> Who:
        """The same person, if the world has any thing that they are said to be with."""
        if who.kind == "words" and (thing := parse_who(who.name).thing):
            known_name(thing, self.things, "thing")
        return who

    def target(self, text: str) -> Who | Place:
        """The person or place that a text names."""
        if numbers := POINT.fullmatch(text):
            return _point(*numbers.groups())
        if who := self.find_who(text):
            return self.checked(who)
        if name := find_name(text, self.places) or find_name(without_article(text), self.places):
            return self.places[name]
        unknown = no_such(text, {*self.people, *self.places}, "person, tag or place")
        raise PasserbyError(f'{unknown} Or give x and y, as in "4, 7.5".')


def known_among(text: str, known: Collection[str], what: str) -> str:
    """The name that a text gives, with an article or without."""
    if not known:
        raise PasserbyError(f'no {what} "{text}". This world has none.')
    return find_name(text, known) or known_name(without_article(text), known, what)


def _distinct(names: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name.strip()]


def _queues(world: World) -> list[Place]:
    return [Place("queue", line.name, shapely.MultiPoint(line.places)) for line in world.queues]


def _places(world: World) -> dict[str, Place]:
    doors = [(door.name, door.area) for door in world.obstacles if door.name]
    points = world.crowd_config.places.items()
    places = (
        *(Place("point", name, shapely.MultiPoint(at)) for name, at in world.landmarks.items()),
        *(Place("door", name, area) for name, area in doors),
        *_queues(world),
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
