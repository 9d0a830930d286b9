"""From props and from [[spot]], [[queue]] and [[exit]] tables to a world's spots and queues."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, repeat

import numpy as np
import shapely

from crowd.crowd import RADIUS
from npc.animation.support import RAIL_GAP, SEAT_GAP
from passerby_base.arrays import Floats
from worlds.errors import WorldError, located
from worlds.files.world_file import MAX_TABLES, PropTable, SpotTable, UsableTable, WorldFile
from worlds.loading.landscape import row_of
from worlds.loading.spot_heights import SpotHeights
from worlds.model.crowd_config import read_span
from worlds.model.ground import Ground
from worlds.model.placement import connected_ground
from worlds.model.props import Obstacle, Prop
from worlds.model.queues import Occupied, Queue, extended
from worlds.model.spots import FIXTURES, HEIGHTS, WAITS, XY, Fixture, Spot

SEAT_DEPTH, COUNTER_DEPTH = 0.4, 0.6
"""Metres, for a [[spot]], whose `at` is the middle of the thing."""
COUNTER_GAP = 0.38
"""Metres from a counter at which a customer stands."""
COUNTER_PLACES = 6
"""People do not join a longer queue to buy something."""
LONGEST_STEP_IN = 0.45
"""Metres from the crowd's ground to where a spot's user stands, unless a prop says the way."""
ELBOW_ROOM = 0.45
"""Metres between two spots."""
EYE_LEVEL = 1.6
DEFAULTS = UsableTable()


class Amenities:
    """Gathers spots, and the queues of counters. A prop's that nobody could use are left out."""

    def __init__(
        self, written: WorldFile, props: Sequence[Prop], blocks: Sequence[Obstacle], ground: Ground
    ) -> None:
        self._ground = ground
        self._heights = SpotHeights(blocks, ground, has_models=bool(written.model))
        self._warnings: dict[str, str] = {}
        self._props = props
        self._reachable = connected_ground(ground.mesh) if props or written.spot else None
        self.taken = Occupied()
        self.spots: list[Spot] = []
        self._counters: list[Queue] = []
        for number, table in enumerate(written.spot, 1):
            with located(f"spot {number}"):
                self._add_table(table, f"spot {number}")
        rows = (repeat((table, n), table.count or 1) for n, table in enumerate(written.prop, 1))
        tables = chain(*rows, repeat((None, 0)))  # the rest are scattered
        for prop, (prop_table, number) in zip(props, tables, strict=False):
            with located(f"prop {number}"):
                self._add_prop(prop, prop_table, f"prop {number}")

    @property
    def warnings(self) -> list[str]:
        """At most one for each table."""
        return [f"{place}: {cause}" for place, cause in self._warnings.items()]

    def counter_queues(self) -> Iterator[Queue]:
        """The counters' queues, each as long as there is room for. Lay other lines first.

        Those that share a name are numbered, so that events tell them apart.
        """
        sharing = Counter(queue.name for queue in self._counters)
        so_far = Counter[str]()
        for queue in self._counters:
            so_far[queue.name] += 1
            name = queue.name if sharing[queue.name] == 1 else f"{queue.name} {so_far[queue.name]}"
            onward = queue.facing + math.pi
            places = extended(queue.places, onward, COUNTER_PLACES, self._ground.mesh, self.taken)
            for place in places:
                self.taken.add(place)
            yield replace(queue, name=name, places=places)

    def looked_at(self, point: XY) -> tuple[float, float, float]:
        """What a `look_at` means: eye level there, or the board or window that is there."""
        near = (prop for prop in self._boards if math.dist(prop.position, point) < 1.5)
        height = next((prop.scale * FIXTURES[prop.kind][0].height for prop in near), EYE_LEVEL)
        return *point, self._ground.height(point) + height

    @cached_property
    def _boards(self) -> list[Prop]:
        return [prop for prop in self._props if prop.kind in ("departures", "window", "picture")]

    def _add_table(self, table: SpotTable, place: str) -> None:
        kind = table.kind
        least, usual, most = HEIGHTS[kind]
        height = usual if table.height is None else table.height
        if not least <= height <= most:
            raise WorldError(f"height: a {kind} needs one from {least:g} to {most:g} m.")
        fixture = Fixture(kind, SEAT_DEPTH / 2 if kind == "seat" else 0.0, 0.0, height)
        if kind == "counter":
            fixture = fixture._replace(x=COUNTER_DEPTH / 2, distance=COUNTER_DEPTH + 0.3)
        _check_keys(table, [fixture], f"a {kind}")
        for position in row_of(table):
            frame = Prop("rug", position, math.radians(table.facing), 1.0)
            at = f"at [{position[0]:.10g}, {position[1]:.10g}]"
            height, doubt = self._heights.of(table, frame)
            name = table.name.strip() or "counter"
            if fault := self._add(fixture._replace(height=height), frame, table, name):
                raise WorldError(f"{at}, {fault}")
            if doubt:
                self._warnings.setdefault(place, f"{at}, {doubt}")
            if len(self.spots) > MAX_TABLES:
                raise WorldError(f"with the rows, that makes over {MAX_TABLES:,}. Place fewer.")

    def _add_prop(self, prop: Prop, table: PropTable | None, place: str) -> None:
        fixtures = FIXTURES.get(prop.kind, ())
        if table:
            _check_keys(table, fixtures, f'"{prop.kind}"')
        faults = []
        for fixture in fixtures:
            least, _, most = HEIGHTS[fixture.kind]
            fault: str | None = f"at that scale it is no height for a {fixture.kind}."
            if least <= fixture.height * prop.scale <= most:
                fault = self._add(fixture, prop, table or DEFAULTS, prop.text or prop.kind)
            faults.append(fault)
        if table and _is_meant_for_use(table) and all(faults):
            self._warnings.setdefault(place, f"nobody can use this {prop.kind}: {faults[0]}")

    def _add(self, fixture: Fixture, frame: Prop, table: UsableTable, name: str) -> str | None:
        """Add a fixture's spot, or return why it cannot be used."""
        kind = fixture.kind
        edge = _in_world(frame, (fixture.x, fixture.y))
        facing = frame.heading + math.radians(fixture.facing)
        out = np.array([math.cos(facing), math.sin(facing)])
        gaps = {"seat": SEAT_GAP, "rail": RAIL_GAP, "counter": -frame.scale * fixture.distance}
        stand = edge + out * gaps.get(kind, fixture.distance)
        way_in = _in_world(frame, fixture.entry) if fixture.entry else stand
        if (entry := self._entry(way_in, is_stood_on=not fixture.entry)) is None:
            side = "behind it for a seller" if kind == "counter" else "in front of it"
            return f"there is no room {side}, or no way there. Are its at and facing right?"
        if not self.taken.is_clear(entry, ELBOW_ROOM):
            return f"it is within {ELBOW_ROOM:g} m of another spot. Space them out."
        height = fixture.height * frame.scale
        look_at = table.look_at and self.looked_at(table.look_at)
        if kind == "view":
            look_at = edge[0], edge[1], self._ground.height(stand) + height
        wait = WAITS[kind] if table.wait is None else read_span(table.wait, "wait")
        if kind == "counter":
            head = self._entry(edge + out * COUNTER_GAP, is_stood_on=True)
            if head is None:
                return "there is no room in front of it for a customer. Is its facing right?"
            self._counters.append(
                Queue(
                    name=name,
                    places=head[None],
                    facing=facing + math.pi,
                    service=wait,
                    weight=table.weight,
                    seller=len(self.spots),
                    sells=table.sells or fixture.sells,
                )
            )
        self.taken.add(entry)
        self.spots.append(
            Spot(
                kind="seller" if kind == "counter" else kind,
                entry=(entry[0], entry[1]),
                stand=(stand[0], stand[1]),
                heading=facing if kind in ("seat", "counter") else facing + math.pi,
                height=height,
                look_at=look_at,
                wait=(math.inf, math.inf) if kind == "counter" else wait,
                weight=table.weight,
            )
        )
        return None

    def _entry(self, point: Floats, *, is_stood_on: bool) -> Floats | None:
        """The place beside a point to which the crowd can bring someone, if there is one."""
        entry = self._ground.nearest(point, RADIUS)
        is_free = not is_stood_on or self._ground.contains(point)
        is_near = math.dist(entry, point) <= LONGEST_STEP_IN
        if is_free and is_near and shapely.dwithin(self._reachable, shapely.Point(entry), 0.02):
            return entry
        return None


def _in_world(frame: Prop, point: XY) -> Floats:
    cos, sin = math.cos(frame.heading), math.sin(frame.heading)
    x, y = point
    return frame.position + frame.scale * np.array([cos * x - sin * y, sin * x + cos * y])


def _is_meant_for_use(table: UsableTable) -> bool:
    has_keys = table.wait is not None or table.look_at or table.sells
    return bool(table.weight and (has_keys or table.weight != DEFAULTS.weight))


def _check_keys(table: UsableTable, fixtures: Sequence[Fixture], what: str) -> None:
    """Refuse the keys that these fixtures have no use for."""
    kinds = {fixture.kind for fixture in fixtures}
    if table.sells and "counter" not in kinds:
        raise WorldError(f'sells: {what} has no counter. A "stall" and a "kiosk" have.')
    if table.look_at and not kinds & {"seat", "rail"}:
        raise WorldError(f"look_at: {what} has no seat or rail to look from. Remove it.")
    if not kinds and (table.wait is not None or table.weight != DEFAULTS.weight):
        raise WorldError(
            f"{what} offers nothing to do, so it takes no wait or weight. Add a [[spot]] to it."
        )
