"""The names that a world gives its personalities to use, and where its landmarks are."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from npc.behaviour.rules.values import LARGEST, LONGEST_LINE, Value, checked_name
from npc.behaviour.rules.who import COMMON_WORDS
from passerby_base.arrays import Floats
from passerby_base.spelling import Names, find_name, fold
from worlds.errors import WorldError, located
from worlds.files.world_file import WorldFile
from worlds.model.props import Obstacle, Prop
from worlds.model.zones import Zone


def people_in(written: WorldFile) -> Names:
    """The names of its [[npc]] tables, and every tag."""
    tables = [*written.npc, *written.crowd.mix]
    tags = [tag.strip() for table in tables for tag in table.tags]
    if taken := next((tag for tag in tags if find_name(tag, ("", "user", "them", "me"))), None):
        raise WorldError(
            f'tags: "{taken}" has a meaning of its own, as have {", ".join(COMMON_WORDS)}.'
        )
    return Names([*(table.name.strip() for table in written.npc), *tags])


def landmarks_of(
    zones: Sequence[Zone], obstacles: Iterable[Obstacle], props: Iterable[Prop]
) -> dict[str, Floats]:
    """(n, 2) by name: the middle of each zone and door, and of the props of each kind."""
    points: defaultdict[str, list[tuple[float, ...]]] = defaultdict(list)
    for prop in props:
        points[prop.kind].append(tuple(prop.position[:2]))
    named: list[Zone | Obstacle] = [*obstacles, *zones]
    for each in named:
        if each.name is not None:
            points[each.name] = [each.area.point_on_surface().coords[0][:2]]
    return {name: np.array(found, float) for name, found in points.items()}


def read_variables(written: Mapping[str, Value], doors: Names) -> dict[str, Value]:
    variables: dict[str, Value] = {}
    folded: set[str] = set()
    for key, value in written.items():
        with located(f"variables, {key[:64]}"):
            name = checked_name(key, "set")
            if name in doors:
                raise WorldError(
                    'an obstacle has that name, and so it is "open" or "closed" already.'
                )
            if fold(name) in folded:
                raise WorldError("it is given twice. Remove one.")
            if not isinstance(value, bool | int | float | str):
                raise WorldError("expected a number, text in quotes, true or false.")
            if not isinstance(value, str) and abs(value) > LARGEST:
                raise WorldError(f"a number is at most {LARGEST:g} either way.")
            if isinstance(value, str) and len(value) > LONGEST_LINE:
                raise WorldError(f"a text has {LONGEST_LINE} characters at most.")
        variables[name] = value if isinstance(value, bool | str) else float(value)
        folded.add(fold(name))
    return variables
