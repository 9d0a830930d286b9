"""From a user's hands, step by step, to a take in the frame of their body."""

import math
from collections.abc import Callable

from gestures.templates import Stroke, Take
from gestures.tracks import SIDES
from passerby_base.arrays import Floats
from worlds.inputs import InputFrame
from worlds.simulation.motion_log import MotionLog

LONGEST_GESTURE = 10.0
"""Seconds. A button held for longer is taken to be stuck or forgotten."""
BETWEEN_STROKES = 0.8
"""Seconds for which a gesture that may have another stroke waits for it."""
LEAST_SHARE = 0.25
"""A hand whose button was held for less than this share of the other's time took no part."""
BODY_LAG = 0.8
"""Seconds in which the body is assumed to follow most of a turn of the head."""
MAX_NECK_TURN = math.radians(50)


class Attempt:
    """A gesture under way."""

    def __init__(self, heading: float) -> None:
        self.heading = heading
        self.addressee: int | None = None
        self.seconds = 0.0
        """Seconds of drawing."""
        self.idle_seconds = 0.0
        """Seconds since the last stroke."""
        self._clock = 0.0
        self._strokes: dict[str, list[MotionLog]] = {"right": [], "left": []}
        self._head = MotionLog()
        self._drawing: set[str] = set()

    def extend(self, frame: InputFrame, dt: float) -> None:
        hands = {"right": frame.right, "left": frame.left}
        if any(hand and hand.tracked and hand.gesturing for hand in hands.values()):
            self.seconds += dt
            self._head.add_head(self._clock, frame.head)
        for side, hand in hands.items():
            if hand is None or (hand.tracked and not hand.gesturing):
                self._drawing.discard(side)
            elif hand.tracked:
                if side not in self._drawing:
                    self._drawing.add(side)
                    self._strokes[side].append(MotionLog())
                self._strokes[side][-1].add_hand(self._clock, frame.head, hand)
        self.idle_seconds = 0.0 if self._drawing else self.idle_seconds + dt
        self._clock += dt

    def trails(self, head: Floats) -> tuple[Floats, ...]:
        """The strokes in world space, carried along to where the head is now."""
        trails = []
        for stroke in self._strokes["right"] + self._strokes["left"]:
            trails.append(stroke.offsets() + head * (1, 1, 0))
            trails[-1][:, 2] += stroke.eye_heights()
        return tuple(trails)

    def take(self) -> Take:
        """The take so far. Its points are from under the head, so that walking is no part of it."""
        held = {side: sum(map(len, strokes)) for side, strokes in self._strokes.items()}
        right, left = (
            tuple(map(self._stroke, self._strokes[side]))
            if held[side] >= LEAST_SHARE * max(held.values())
            else ()
            for side in SIDES
        )
        head = self._head.track(self.heading)
        eyes = round(float(head.points[:, 1].mean()), 3)
        return Take(right, left, head._replace(points=head.points * (0, 1, 0)).stroke(0.0), eyes)

    def _stroke(self, log: MotionLog) -> Stroke:
        track = log.track(self.heading)
        track.points[:, 1] += log.eye_heights()
        return track.stroke(0.0)


class Strokes:
    """Gathers one user's strokes into attempts. `may_go_on` says whether to await another."""

    def __init__(self, frame: InputFrame, may_go_on: Callable[[Take], bool]) -> None:
        self.attempt: Attempt | None = None
        self.heading = self._body_heading = frame.head.heading
        """The way that a gesture begun now would be taken to face."""
        self._may_go_on = may_go_on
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
        guess = self._body_heading if toward is None else toward
        self.heading = frame.points["Hips"].heading if "Hips" in frame.points else guess

        held = any(hand and hand.gesturing and hand.tracked for hand in (frame.left, frame.right))
        self._awaiting_release &= held
        if self.attempt is None and held and not self._awaiting_release:
            self.attempt = Attempt(self.heading)
        if self.attempt is None or self._goes_on(self.attempt, frame, dt):
            return None
        ended = self.attempt
        self.attempt = None
        self._awaiting_release = held
        return ended

    def _goes_on(self, attempt: Attempt, frame: InputFrame, dt: float) -> bool:
        was_drawing = not attempt.idle_seconds
        attempt.extend(frame, dt)
        if attempt.seconds > LONGEST_GESTURE or attempt.idle_seconds > BETWEEN_STROKES:
            return False
        just_lifted = was_drawing and attempt.idle_seconds > 0
        return self._may_go_on(attempt.take()) if just_lifted else True
