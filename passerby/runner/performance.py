"""Makes a gesture with a user's own hands and head, by adding its take to their input frames."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from gestures.templates import Template
from npc.events import HandsMet, OutOfReach
from passerby.runner.postures import (
    HandState,
    Posture,
    as_hand,
    at_rest,
    between,
    head_postures,
    in_line_of_sight,
    state_at,
    tick_shares,
)
from passerby.runner.take_motion import UPRIGHT, hand_motions, head_rotations, into_view
from passerby_base.arrays import Floats
from passerby_base.easing import smoothstep
from passerby_base.rotations import (
    from_matrices,
    multiply,
)
from worlds import TICK, Event, InputFrame, Pose
from worlds.events import Gestured
from worlds.simulation.motion_log import performer_axes

POINT, HANDSHAKE = "point", "handshake"
GREETINGS = (HANDSHAKE, "high_five")
"""The gestures after which the hand waits for the other person's."""
RISE, SINK, HOLD, LINGER = 0.45, 0.55, 0.7, 0.3
"""Seconds. A pose is read as its button is let go, so it lingers after that."""
LONGEST_OFFER = 8.0
"""Seconds for which a hand is held out: time enough to walk up from as far as people stop."""
NECK_TURN = math.radians(50)
"""By which the head may turn before a hand that is held out goes with it."""
PUMPS, PUMP_SECONDS, PUMP_HEIGHT = 3, 0.42, 0.03
"""Of a handshake. The height is in metres either way."""
ADJUSTS_IN = 0.6
"""Seconds in which a hand goes down or up to someone who cannot reach it."""
PERFORMER_AXES = performer_axes(0.0)
FROM_PERFORMER = from_matrices(PERFORMER_AXES.T).tolist()


def performable(templates: Iterable[Template]) -> dict[str, Template]:
    """The first template of each name, which is the one that is meant for performing."""
    first: dict[str, Template] = {}
    for template in templates:
        first.setdefault(template.name, template)
    return first


def upright_hand(position: Floats, heading: float, side: str) -> Pose:
    """A hand with its fingers up, whose palm faces along the heading."""
    to_world = multiply(Pose.facing(position, heading).numbers[3:], FROM_PERFORMER)
    return Pose(position, multiply(to_world, UPRIGHT[side].tolist()))


class Performance:
    """One gesture, from rest to rest. The button is held for the template's first take.

    Pass each tick's frame through `step` until it is `done`, and let it `hear` what happens.
    """

    def __init__(self, template: Template, target: Floats | None = None) -> None:
        self.template = template
        self.target = target
        """The place that `point` is aimed at. With none, it goes where the head points."""
        self.aiming = False
        """While this is set, a pose is reached and held, and its button is not yet pressed."""
        self.made = False
        """Whether the button has been held for the last time."""
        self.done = False
        self.elevation = 0.0
        """Radians above the horizontal at which the eyes see the lowest hand of the take."""
        self._offered_toward: float | None = None
        """The heading along which a greeting was made."""
        self._rise = 0.0
        """Metres by which the other person needs the hand to be higher."""
        self._met = False
        self._unheard = False
        self._stopped = False
        self._postures = self._perform()
        self._posture = next(self._postures)
        self._upcoming = self._posture

    @property
    def raised(self) -> float:
        return self._posture.raised

    def step(self, frame: InputFrame) -> InputFrame:
        """Advance by a tick, and return the frame with the gesture in it."""
        self._posture = self._upcoming
        self._upcoming = next(self._postures, self._posture)
        self.done = self._upcoming is self._posture
        if self.template.name in GREETINGS and not self.made:
            self._offered_toward = frame.head.heading
        return self.posed(frame)

    def posed(self, frame: InputFrame) -> InputFrame:
        """The frame with the gesture as it now is. The body faces the way that the head does."""
        head = frame.head
        facing = self._facing(head)
        axes = PERFORMER_AXES @ facing.axes
        to_world = multiply(facing.numbers[3:], FROM_PERFORMER)
        hands = {"left": frame.left, "right": frame.right}
        for side, state in self._posture.hands.items():
            rotation = multiply(to_world, state.rotation.tolist())
            hands[side] = as_hand(Pose(head.position + state.point @ axes, rotation), state)
        frame = replace(frame, left=hands["left"], right=hands["right"])
        if self.template.kind != "head":
            return frame
        # The eyes of someone who nods stay on whomever they nod to.
        turned = Pose(head.position, multiply(head.numbers[3:], self._posture.head_turn))
        return replace(frame, head=turned, gaze=frame.gaze or head)

    def hear(self, events: Iterable[Event], user: str) -> None:
        for event in events:
            if event.user == user and isinstance(event, HandsMet):
                self._met = True
            elif event.user == user and isinstance(event, OutOfReach):
                self._rise = event.rise
            elif event.user == user and isinstance(event, Gestured):
                self._unheard = event.npc is None or event.name != self.template.name

    def stop(self) -> None:
        """Let go, and sink from wherever the hands are. A stroke under way is cut short."""
        self._stopped = True

    def _perform(self) -> Iterator[Posture]:
        postures = self._postures_of_take()
        first = next(postures)
        resting = {side: at_rest(side, state) for side, state in first.hands.items()}
        rest = Posture(resting, raised=0.0)
        rise = () if self.template.kind == "head" else between(rest, first, RISE)
        for posture in chain(rise, [first], postures):
            yield posture
            if self._stopped:
                break
        self.made = True
        yield from between(posture, rest, SINK)

    def _postures_of_take(self) -> Iterator[Posture]:
        take = self.template.takes[0]
        if self.template.kind == "head" and take.head and take.head.rotations:
            return head_postures(head_rotations(take.head))
        motions = hand_motions(take)
        if self.template.kind == "stroke" and not self.template.place:
            motions = into_view(motions)
        x, y, z = np.vstack([motion.points for motion in motions.values()]).T
        self.elevation = float(np.arctan2(y, np.hypot(x, z)).min())
        if self.template.kind == "pose":
            hands = {side: state_at(motion, -1) for side, motion in motions.items()}
            if self.template.name == POINT:
                hands = {side: in_line_of_sight(state) for side, state in hands.items()}
            return self._pose_postures(hands)
        ticks = range(len(next(iter(motions.values())).points))
        return (Posture({side: state_at(own, k) for side, own in motions.items()}) for k in ticks)

    def _pose_postures(self, hands: dict[str, HandState]) -> Iterator[Posture]:
        def held(*, pressed: bool = False, up: float = 0.0) -> Posture:
            return Posture(
                {
                    side: state._replace(point=state.point + (0.0, up, 0.0), pressed=pressed)
                    for side, state in hands.items()
                }
            )

        yield held()
        while self.aiming:
            yield held()
        yield from (held(pressed=True) for _ in tick_shares(HOLD))
        self.made = True
        yield from (held() for _ in tick_shares(LINGER))
        if self.template.name not in GREETINGS:
            return
        rise = adjusted = 0.0
        for _ in tick_shares(LONGEST_OFFER):
            if self._met or self._unheard:
                break
            if self._rise:
                adjusted = min(adjusted + TICK / ADJUSTS_IN, 1.0)
                rise = smoothstep(adjusted) * self._rise
            yield held(up=rise)
        if self._met and self.template.name == HANDSHAKE:
            for share in tick_shares(PUMPS * PUMP_SECONDS):
                yield held(up=rise - PUMP_HEIGHT * math.sin(math.tau * PUMPS * share))
        yield from (held(up=rise) for _ in tick_shares(LINGER))

    def _facing(self, head: Pose) -> Pose:
        """The frame that the hands are in. For `point` it turns to the target as the arm rises."""
        if self._offered_toward is not None:  # or it would shun the hand that the eyes follow
            turned = math.remainder(head.heading - self._offered_toward, math.tau)
            back = self.raised * min(max(turned, -NECK_TURN), NECK_TURN)
            return Pose.facing(head.position, head.heading - back)
        if self.template.name != POINT:
            return Pose.facing(head.position, head.heading)
        dx, dy, dz = head.forward if self.target is None else self.target - head.position
        left = math.remainder(math.atan2(dy, dx) - head.heading, math.tau)
        up = math.atan2(dz, math.hypot(dx, dy))
        return Pose.facing(head.position, head.heading + self.raised * left, self.raised * up)
