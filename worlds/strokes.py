"""From a user's hands, step by step, to a gesture in the frame of their body."""

import math

import numpy as np

from crowd.arrays import Floats
from gestures import Gesture
from worlds.inputs import InputFrame

LONGEST = 10.0
"""Seconds. A button held for longer is taken to be stuck or forgotten."""
BODY_LAG = 0.8
"""Seconds in which the body is assumed to follow most of a turn of the head."""
MAX_NECK_TURN = math.radians(50)


class Attempt:
    """A gesture under way. It lasts until neither hand's button is held."""

    def __init__(self, heading: float) -> None:
        self.heading = heading
        self.addressee: int | None = None
        self.seconds = 0.0
        self._strokes: dict[str, list[list[Floats]]] = {"right": [], "left": []}
        """Each point is where the hand was, followed by where the head was."""
        self._drawing: set[str] = set()

    def extend(self, frame: InputFrame, dt: float) -> None:
        hands = {"right": frame.right, "left": frame.left}
        if any(hand and hand.tracked and hand.gesturing for hand in hands.values()):
            self.seconds += dt
        for side, hand in hands.items():
            if hand is None or (hand.tracked and not hand.gesturing):
                self._drawing.discard(side)
            elif hand.tracked:
                if side not in self._drawing:
                    self._drawing.add(side)
                    self._strokes[side].append([])
                self._strokes[side][-1].append(np.append(hand.pose.position, frame.head.position))

    @property
    def drawing(self) -> bool:
        return bool(self._drawing)

    def trails(self, head: Floats) -> tuple[Floats, ...]:
        """The strokes in world space, carried along to where the head is now."""
        strokes = self._strokes["right"] + self._strokes["left"]
        return tuple(_from_feet(stroke) + head * (1, 1, 0) for stroke in strokes)

    def gesture(self) -> Gesture:
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        right_up_back = np.array([[sin, -cos, 0.0], [0.0, 0.0, 1.0], [-cos, -sin, 0.0]])
        right, left = (
            [_from_feet(stroke) @ right_up_back.T for stroke in self._strokes[side]]
            for side in ("right", "left")
        )
        return Gesture(right, left)


class Strokes:
    """Watches one user."""

    def __init__(self, frame: InputFrame) -> None:
        self.attempt: Attempt | None = None
        self._body_heading = frame.head.heading
        self._awaiting_release = False

    def step(self, frame: InputFrame, toward: float | None, dt: float) -> Attempt | None:
        """Returns the attempt that has just ended, if one has.

        `toward` is the heading of whomever the user is attending to. People square up to them,
        which says more than the head does of someone who watches their own hand.
        """
        if frame.teleported:
            self._body_heading = frame.head.heading
        if frame.teleported or frame.cancelled:
            self._awaiting_release |= self.attempt is not None
            self.attempt = None
        if frame.paused:
            return None
        turn = math.remainder(frame.head.heading - self._body_heading, math.tau)
        overturn = turn - min(max(turn, -MAX_NECK_TURN), MAX_NECK_TURN)
        self._body_heading += overturn + (turn - overturn) * dt / BODY_LAG

        held = any(hand and hand.gesturing and hand.tracked for hand in (frame.left, frame.right))
        self._awaiting_release &= held
        if self.attempt is None and held and not self._awaiting_release:
            guess = self._body_heading if toward is None else toward
            self.attempt = Attempt(
                frame.points["Hips"].heading if "Hips" in frame.points else guess
            )
        if self.attempt is None:
            return None
        self.attempt.extend(frame, dt)
        if self.attempt.drawing and self.attempt.seconds <= LONGEST:
            return None
        ended, self.attempt, self._awaiting_release = self.attempt, None, held
        return ended


def _from_feet(stroke: list[Floats]) -> Floats:
    """Measured from under the head, so that walking is no part of a stroke."""
    points = np.array(stroke)
    return points[:, :3] - points[:, 3:] * (1, 1, 0)
