"""The meshes of props, which face +x."""

from collections.abc import Callable
from functools import partial

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props import (
    houses,
    market,
    plants,
    room,
    station,
    street,
    train,
    waterside,
)
from passerby.render.scenery.props.letters import words
from passerby.render.scenery.props.materials import Finish, around, placed
from passerby.ui.text.fallback import fonts_in_use

_ONE_LEVEL: dict[str, Callable[[], Mesh]] = {
    "flowers": plants.flowers,
    "planter": plants.planter,
    "rock": waterside.rock,
    "pond": waterside.pond,
    "fountain": waterside.fountain,
    "bench": street.bench,
    "lamp": street.lamp,
    "bin": street.litter_bin,
    "bollard": street.bollard,
    "railing": street.railing,
    "bunting": street.bunting,
    "cafe": market.cafe,
    "tower": houses.tower,
    "archway": houses.archway,
    "gate": station.gate,
    "departures": station.departures,
    "clock": station.clock,
    "sign": station.sign,
    "kiosk": station.kiosk,
    "pillar": station.pillar,
    "train": train.train,
    "table": room.table,
    "chair": room.chair,
    "sofa": room.sofa,
    "shelf": room.shelf,
    "rug": room.rug,
    "door": room.door,
    "window": room.window,
    "picture": room.picture,
    "mirror": room.mirror,
}
BUILDERS: dict[str, Callable[[], list[Mesh]]] = {
    **{kind: partial(lambda build: [build()], build) for kind, build in _ONE_LEVEL.items()},
    **{kind: partial(plants.broadleaf, species) for kind, species in plants.SPECIES.items()},
    "pine": plants.pine,
    "bush": plants.bush,
    "stall": market.stall,
}
"""Each gives a near level of detail, and perhaps a far."""
BOARDS = {
    "sign": ((0.07, 0, 3.06), 0.28, 3.2, 2),
    "kiosk": ((1.52, 0, 2.97), 0.34, 4.0, 2),
    "door": ((0.1, 0, 2.41), 0.16, 2.0, 1),
}
"""Where a prop's text goes, how tall and wide it may be, and on how many sides."""
DIALS = {"clock": station.CLOCK_FACE, "tower": houses.TOWER_FACE}


def text_or_clock_hands(kind: str, text: str, hour: float) -> list[Mesh]:
    """What a world adds to a prop's model: its text, or the hands of its clock."""
    if kind in DIALS:
        at, radius = DIALS[kind]
        return [around(placed(station.hands(radius, hour), at), 4)]
    if text:
        at, height, room, sides = BOARDS[kind]
        fonts = fonts_in_use()
        line = words(text, at, height, 0xFFFFFF, room=room, finish=Finish.GLOWING, fonts=fonts)
        return [around(line, sides)]
    return []
