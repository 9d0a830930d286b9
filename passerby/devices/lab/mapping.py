"""What the gear file makes of its sources' readings: parts of a body in the room, and controls."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from npc.body.skeleton import INDEX, SIDES
from npc.body.turns import turned
from npc.spelling import fold
from passerby.avatar.bones import FROM_T_POSE
from passerby.avatar.build import Build
from passerby.avatar.pose import GRIP
from passerby.devices.lab.gear_file import AnalogTable, SensorTable
from passerby.devices.lab.layout import Layout
from passerby.devices.lab.space import NOWHERE, Place, from_angles
from passerby.devices.lab.vrpn.readings import Moment
from passerby.devices.vr.headset import Controller, Side
from passerby.devices.walker import EYE_HEIGHT
from worlds import Pose

FURTHEST = 1000.0
"""Metres from the middle of the room. A sensor that claims more is taken to be lost."""
ASLEEP = Controller(None, None)
TWO_WAY = ("walk", "sidestep", "turn")


class Sample(NamedTuple):
    places: dict[str, Place]
    """In the room, by the names of `Layout.sensors`. What is not tracked is absent."""
    levels: dict[str, float]
    """Of analogs."""
    held: set[str]
    """Buttons that are down, or have been since the sample before."""
    pressed: set[str]
    """Those that have gone down since."""

    @property
    def walk(self) -> tuple[float, float]:
        """Forward and left, as shares of the walking speed."""
        ahead = self.levels.get("walk", 0.0) + ("walk" in self.held)
        left = -self.levels.get("sidestep", 0.0)
        most = max(math.hypot(ahead, left), 1.0)
        return ahead / most, left / most

    def controller(self, side: Side) -> Controller:
        place, levels, held = self.places.get(f"{side}_hand"), self.levels, self.held
        palm = place.pose if place else None
        return Controller(
            palm,
            palm,
            trigger=1.0 if f"gesture_{side}" in held else levels.get(f"trigger_{side}", 0.0),
            grip=1.0 if f"grip_{side}" in held else levels.get(f"grip_{side}", 0.0),
        )

    def points(self, room: Pose | None = None) -> dict[str, Pose]:
        """The bones: in world space, if it is known where the room lies."""
        carry = (Place.of(room) if room else Place()).carry
        return {name: carry(it).pose for name, it in self.places.items() if name in INDEX}


class Mapper:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._sensors = [
            (name, it.source or "", (fold(it.device), it.sensor), _mount(name, it))
            for name, it in layout.sensors.items()
        ]
        self._presses: dict[str, int] = {}

    def sample(self, moments: Mapping[str, Moment], time: float, *, spend: bool = True) -> Sample:
        """`moments` are by source. Unless it may `spend` a press, the next sample has that too."""
        layout, sample = self._layout, Sample({}, {}, set(), set())
        for name, source, key, mount in self._sensors:
            if (found := moments[source].poses.get(key)) and time - found[0] <= layout.stale:
                place = layout.origins[source].space.inward(found[1][:3], found[1][3:]).carry(mount)
                if math.hypot(*place.at) < FURTHEST:
                    sample.places[name] = place
        for bone, (name, onward) in STAND_INS.items():
            if bone in sample.places and name not in sample.places:
                sample.places[name] = sample.places[bone].carry(onward)
        for name, analog in layout.analogs.items():
            values = moments[analog.source or ""].channels.get(fold(analog.device), ())
            if analog.channel < len(values):
                sample.levels[name] = _level(values[analog.channel], analog, name in TWO_WAY)
        for name, button in layout.buttons.items():
            moment, key = moments[button.source or ""], (fold(button.device), button.button)
            if (presses := moment.presses.get(key, 0)) > self._presses.get(name, 0):
                sample.pressed.add(name)
                if spend:
                    self._presses[name] = presses
            if name in sample.pressed or moment.down.get(key):
                sample.held.add(name)
        return sample


def _mount(name: str, table: SensorTable) -> Place:
    turn = from_angles(*table.rotation)
    mount = Place(turned(turn, table.offset), turn)
    return mount.carry(Place(NOWHERE, FROM_T_POSE[INDEX[name]])) if name in INDEX else mount


def _level(value: float, table: AnalogTable, two_way: bool) -> float:
    share = (value - table.rest) / (table.full - table.rest)
    size = min(max(abs(share) - table.dead_zone, 0.0) / (1 - table.dead_zone), 1.0)
    return size if share > 0 else -size * two_way


def _stand_ins() -> dict[str, tuple[str, Place]]:
    build = Build.of(EYE_HEIGHT)
    found = {"Head": ("head", Place.of(Pose(build.eyes)))}
    for side, flip in SIDES.items():
        palm = Pose(build.palm * flip, (1, flip[1], 1, flip[1]) * Pose(NOWHERE, GRIP).rotation)
        found[f"{side}Hand"] = f"{side.lower()}_hand", Place.of(palm)
    return found


STAND_INS = _stand_ins()
"""A suit's head and wrists give the eyes and palms, where those have no tracker of their own."""
