"""What the sticks ask for: a walk, a snap turn or a teleport."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from passerby.devices.vr.headset import SIDES, Controller, Side
from passerby.settings import Settings

DEAD_ZONE = 0.2
PUSHED, LET_GO = 0.65, 0.35
"""Far enough apart that a wavering thumb turns only once."""


class Locomotion(NamedTuple):
    """How the user asks to move in one frame."""

    walk: tuple[float, float] = (0.0, 0.0)
    """Forward and left, as shares of the walking speed."""
    turn: int = 0
    """1 to the left, -1 to the right."""
    aiming: Side | None = None
    jump: bool = False
    """The stick that was aiming has been let go."""


class Sticks:
    """Reads both sticks from frame to frame."""

    def __init__(self) -> None:
        self._aiming: Side | None = None
        self._spent = set(SIDES)
        """Sticks that must come back to the middle before they turn or aim."""

    def read(
        self, controllers: Mapping[Side, Controller], settings: Settings, busy: bool
    ) -> Locomotion:
        """What the sticks ask for. While `busy` with a stroke, a turn or a jump would spoil it."""
        walk = 0.0, 0.0
        turn = 0
        jump = False
        for side in SIDES:
            controller = controllers.get(side)
            walks = settings.travel == "stick" and side != settings.main_hand
            if controller and walks and controller.joints is None:  # a bare hand never does
                walk = _walk(*controller.stick)
            elif controller and not busy:
                turned, jumped = self._flick(side, *controller.stick)
                turn, jump = turn or turned, jump or jumped
                continue
            self._spent.add(side)
            if self._aiming == side:
                self._aiming = None
        return Locomotion(walk, turn, self._aiming, jump)

    def _flick(self, side: Side, x: float, y: float) -> tuple[int, bool]:
        """The snap turn that a stick asks for, and whether it lets go of a teleport's arc."""
        push = math.hypot(x, y)
        if push < LET_GO:
            self._spent.discard(side)
            if self._aiming == side:
                self._aiming = None
                return 0, True
        elif push > PUSHED and side not in self._spent and self._aiming is None:
            self._spent.add(side)
            if abs(x) > abs(y):
                return (1 if x < 0 else -1), False
            if y > 0:
                self._aiming = side
        return 0, False


def _walk(x: float, y: float) -> tuple[float, float]:
    push = math.hypot(x, y)
    if push <= DEAD_ZONE:
        return 0.0, 0.0
    share = (min(push, 1.0) - DEAD_ZONE) / (1 - DEAD_ZONE) / push
    return share * y, -share * x
