"""What the gear file makes of its sources' readings: parts of a body in the room, and controls."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from npc.body.skeleton import INDEX, SIDES
from passerby.avatar.bones import FROM_T_POSE
from passerby.avatar.pose import GRIPS
from passerby.avatar.proportions import Proportions
from passerby.devices.lab.gear_config import GearConfig
from passerby.devices.lab.gear_file import AnalogTable, SensorTable
from passerby.devices.lab.space import Transform, from_angles
from passerby.devices.lab.vrpn.readings import Moment
from passerby.devices.vr.headset import Controller, Side
from passerby.runner.locomotion import EYE_HEIGHT
from passerby_base.rotations import rotate
from passerby_base.spelling import fold
from passerby_base.vectors import ZERO
from worlds import Pose

FURTHEST = 1000.0
"""Metres from the middle of the room. A sensor that claims more is taken to be lost."""
ASLEEP = Controller(None, None)
TWO_WAY = ("walk", "sidestep", "turn")
_USUAL = Proportions.of(EYE_HEIGHT)
DERIVED = {"Head": ("head", Transform.of(Pose(_USUAL.eyes)))} | {
    f"{side}Hand": (f"{side.lower()}_hand", Transform.of(Pose(_USUAL.palm * flip, GRIPS[side])))
    for side, flip in SIDES.items()
}
"""A suit's head and wrists give the eyes and palms, where those have no tracker of their own."""


class Sample(NamedTuple):
    """What the gear tracks and holds at one moment, by the gear file's names."""

    transforms: dict[str, Transform]
    """In the room, by the names of `GearConfig.sensors`. What is not tracked is absent."""
    levels: dict[str, float]
    """The analogs' levels: from 0 to 1, or from -1 if they go two ways."""
    held: set[str]
    """Buttons that are down, or have been since the sample before."""
    pressed: set[str]
    """Buttons that have gone down since the sample before."""

    @property
    def walk(self) -> tuple[float, float]:
        """Shares of the walking speed, forward and left."""
        ahead = self.levels.get("walk", 0.0) + ("walk" in self.held)
        left = -self.levels.get("sidestep", 0.0)
        most = max(math.hypot(ahead, left), 1.0)
        return ahead / most, left / most

    def controller(self, side: Side) -> Controller:
        transform = self.transforms.get(f"{side}_hand")
        palm = transform.pose if transform else None
        trigger = 1.0 if f"gesture_{side}" in self.held else self.levels.get(f"trigger_{side}", 0.0)
        grip = 1.0 if f"grip_{side}" in self.held else self.levels.get(f"grip_{side}", 0.0)
        return Controller(palm, palm, trigger, grip)

    def points(self, room: Pose | None = None) -> dict[str, Pose]:
        """The bones: in world space, if it is known where the room lies."""
        to_world = (Transform.of(room) if room else Transform()).compose
        bones = (name for name in self.transforms if name in INDEX)
        return {bone: to_world(self.transforms[bone]).pose for bone in bones}


class Mapper:
    """Makes samples of the sources' readings, as a gear file says."""

    def __init__(self, config: GearConfig) -> None:
        self._config = config
        self._sensors = []
        for name, table in config.sensors.items():
            key = fold(table.device), table.sensor
            self._sensors.append((name, table.source or "", key, _sensor_offset(name, table)))
        self._presses: dict[str, int] = {}

    def sample(self, moments: Mapping[str, Moment], time: float, *, consume: bool = True) -> Sample:
        """The sample for each source's moment. Presses that it does not `consume` come again."""
        config = self._config
        sample = Sample({}, {}, set(), set())
        for name, source, key, offset in self._sensors:
            if (reading := moments[source].poses.get(key)) and time - reading[0] <= config.stale:
                space = config.origins[source].space
                transform = space.to_room(reading[1][:3], reading[1][3:]).compose(offset)
                if math.hypot(*transform.position) < FURTHEST:
                    sample.transforms[name] = transform
        for bone, (name, onward) in DERIVED.items():
            if bone in sample.transforms and name not in sample.transforms:
                sample.transforms[name] = sample.transforms[bone].compose(onward)
        for name, analog in config.analogs.items():
            values = moments[analog.source or ""].channels.get(fold(analog.device), ())
            if analog.channel < len(values):
                sample.levels[name] = _level(values[analog.channel], analog, name in TWO_WAY)
        for name, button in config.buttons.items():
            moment = moments[button.source or ""]
            key = fold(button.device), button.button
            if (presses := moment.presses.get(key, 0)) > self._presses.get(name, 0):
                sample.pressed.add(name)
                if consume:
                    self._presses[name] = presses
            if name in sample.pressed or moment.down.get(key):
                sample.held.add(name)
        return sample


def _sensor_offset(name: str, table: SensorTable) -> Transform:
    """From a sensor to the part that it is fixed to."""
    rotation = from_angles(*table.rotation)
    offset = Transform(rotate(rotation, table.offset), rotation)
    return offset.compose(Transform(ZERO, FROM_T_POSE[INDEX[name]])) if name in INDEX else offset


def _level(value: float, table: AnalogTable, two_way: bool) -> float:
    share = (value - table.rest) / (table.full - table.rest)
    size = min(max(abs(share) - table.dead_zone, 0.0) / (1 - table.dead_zone), 1.0)
    return size if share > 0 else -size * two_way
