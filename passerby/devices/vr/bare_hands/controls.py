"""Bare hands as controllers, which then work like any others.

A pinch of the index finger is the trigger. A pinch of the middle finger takes hold of a stick in
the air: pulled sideways it turns, pushed away it aims a teleport, and lifted it is the menu button.
That takes a shape and then a movement, so no ordinary body language does it.
"""

import math
from dataclasses import replace
from typing import Literal, TypeAlias

from passerby.devices.vr.bare_hands.geometry import INDEX, facing_head, palm_pose, shoulder_ray
from passerby.devices.vr.bare_hands.pinches import Pinch
from passerby.devices.vr.headset import SIDES, Controller, Side, Tracking
from passerby.devices.vr.stroke_buttons import LONGEST_UNSEEN, PULLED, RELEASED
from passerby_base.arrays import Floats
from passerby_base.vectors import Vector
from worlds import Pose

Pull: TypeAlias = Literal["left", "right", "away", "up"]
STICKS: dict[Pull | None, tuple[float, float]] = {
    "left": (-1.0, 0.0),
    "right": (1.0, 0.0),
    "away": (0.0, 1.0),
}
PULL = 0.06
"""Metres that a pinched hand moves to work the stick."""
SYSTEM_GESTURE = math.cos(math.radians(45))
"""A pinch with the palm this nearly facing the eyes is the headset's own, for its own menu."""
HANGING = 0.7
"""Metres below the eyes. The thumb of a hand that hangs there may rest on a finger."""
UNDECIDED = (PULLED + RELEASED) / 2
"""A trigger that is neither pulled nor let go."""
CHANGEOVER = LONGEST_UNSEEN + 0.05
"""Seconds for which a hand is lost as it puts a controller down or picks one up. The two are
seldom in one place, and a stroke must not join them."""
PICKED_UP = 0.03
"""Metres that a controller moves from where it lay."""
LEAP = (0.15, 10.0)
"""Metres, and metres a second, beyond which it is the tracking that has moved and not the hand."""
RAY_LAG, RAY_KEEPS_UP = 0.12, 0.06
"""Seconds over which a still ray is smoothed, and the radians behind at which that is halved."""


class BareHands:
    """Decides for each hand whether it is bare, and gives it the controls of a controller."""

    def __init__(self) -> None:
        self._hands = {side: _BareHand(side) for side in SIDES}
        self._bare: dict[Side, bool] = {}
        """How each hand was last seen."""
        self._put_down: dict[Side, Pose | None] = {}
        """Where each controller lay while its hand was bare."""
        self._changing = dict.fromkeys(SIDES, 0.0)

    @property
    def in_use(self) -> bool:
        """Whether either hand was bare when last seen."""
        return any(self._bare.values())

    @property
    def held_sticks(self) -> list[Pose]:
        """Where a hand has taken hold of the stick, and has yet to pull it."""
        return [hand.hold for hand in self._hands.values() if hand.hold and not hand.pull]

    def read(self, tracking: Tracking) -> Tracking:
        """The tracking, with a controller for each bare hand."""
        if not (tracking.hands or self._put_down):  # no bare hand has ever been seen
            self._bare |= dict.fromkeys(tracking.controllers, False)
            return tracking
        found = {side: self._controller(side, tracking) for side in SIDES}
        return replace(tracking, controllers={side: held for side, held in found.items() if held})

    def _controller(self, side: Side, tracking: Tracking) -> Controller | None:
        joints = tracking.hands.get(side)
        held = tracking.controllers.get(side)
        self._changing[side] = max(self._changing[side] - tracking.elapsed, 0.0)
        if joints is not None:
            self._put_down[side] = held.palm if held else None
        if joints is not None or (held and self._is_in_hand(side, held)):
            bare = joints is not None
            if self._bare.get(side, bare) != bare:
                self._changing[side] = CHANGEOVER
            self._bare[side] = bare
        if joints is not None and tracking.view and not self._changing[side]:
            return self._hands[side].read(joints, tracking.view.pose, tracking.elapsed)
        self._hands[side].lose()
        return None if self._changing[side] or self._bare.get(side) else held

    def _is_in_hand(self, side: Side, controller: Controller) -> bool:
        """One that lies awake on a table must not stand in for a bare hand that is out of sight."""
        if controller.palm is None:
            return False
        if (lay := self._put_down.get(side)) and controller.trigger < PULLED:
            return math.dist(lay.numbers[:3], controller.palm.numbers[:3]) > PICKED_UP
        return True


class _BareHand:
    def __init__(self, side: Side) -> None:
        self._side = side
        self._pinch = Pinch()
        self._palm: Pose | None = None
        self._ray: Vector | None = None
        self.hold: Pose | None = None
        """Where the middle finger was pinched, facing along the ray."""
        self.pull: Pull | None = None
        self._reach = (0.0, 0.0, 0.0)
        """From the eyes to the hand, as it took hold."""

    def lose(self) -> None:
        self._pinch.lose()
        self._palm = self._ray = self.hold = self.pull = None

    def read(self, joints: Floats, head: Pose, elapsed: float) -> Controller | None:
        palm = palm_pose(joints)
        if palm is None or self._has_leapt(palm, elapsed):
            self.lose()
            return None
        self._palm = palm
        raised = head.numbers[2] - palm.numbers[2] < HANGING
        allowed = raised and facing_head(palm, self._side, head) < SYSTEM_GESTURE
        pinch = self._pinch
        pinch.update(joints, elapsed, allowed=allowed)
        aim = self._aim(tuple(joints[INDEX].tolist()), head, elapsed)
        before = self.pull
        self._work_stick(aim, head)
        return Controller(
            palm,
            aim,
            trigger=UNDECIDED if pinch.in_doubt else float(pinch.finger == "index"),
            stick=STICKS.get(self.pull, (0.0, 0.0)),
            menu=self.pull == "up" and before is None,
            joints=joints,
            steering=self.hold is not None,
        )

    def _has_leapt(self, palm: Pose, elapsed: float) -> bool:
        last = self._palm or palm
        return math.dist(last.numbers[:3], palm.numbers[:3]) > LEAP[0] + LEAP[1] * elapsed

    def _aim(self, knuckle: Vector, head: Pose, elapsed: float) -> Pose:
        """The ray, smoothed the less the further it has to go (after Casiez's 1€ filter)."""
        wanted = shoulder_ray(knuckle, self._side, head)
        last = self._ray or wanted
        lag = RAY_LAG / (1 + math.dist(last, wanted) / RAY_KEEPS_UP)
        share = elapsed / (elapsed + lag)
        x, y, z = (a + share * (b - a) for a, b in zip(last, wanted, strict=True))
        self._ray = x, y, z
        return Pose.facing(knuckle, math.atan2(y, x), math.atan2(z, math.hypot(x, y)))

    def _work_stick(self, aim: Pose, head: Pose) -> None:
        """Take the first pull of a pinch, and keep to that until it opens."""
        if self._pinch.finger != "middle":
            self.hold = self.pull = None
        elif self.hold is None:
            self.hold = Pose.facing(aim.position, aim.heading)
            self._reach = tuple((aim.position - head.position).tolist())
        elif self.pull is None:
            moved = aim.position - self.hold.position
            # A step carries the hand along, and a turn of the head moves the eyes. Neither pulls.
            if math.dist(aim.position - head.position, self._reach) < PULL / 2:
                return
            away, left, up = (self.hold.axes @ moved).tolist()
            pulls: dict[Pull, float] = {"away": away, "left": left, "right": -left, "up": up}
            furthest = max(pulls, key=pulls.__getitem__)
            if pulls[furthest] > max(PULL, -away, -up):
                self.pull = furthest
