"""Posing the skeleton by saying where limbs point. Clips are written with this.

Any number may be an array with a value for each of many poses, so a whole clip is posed at once.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from npc.body import skeleton
from npc.body.skeleton import ALONG_ARM, BACK_OF_HAND, FORWARD, INDEX, LEFT, SIDES, UP
from passerby_base.arrays import Floats
from passerby_base.easing import smoothstep
from passerby_base.rotations import axis_angle_matrices, shortest_arc_matrices
from passerby_base.vectors import unit

Number: TypeAlias = float | Floats
VectorLike: TypeAlias = tuple[Number, Number, Number] | Floats
RELAXED = (0.1, 0.2, 0.26, 0.32, 0.38)
"""How far a hanging hand curls its thumb and fingers."""
_COLLAR = skeleton.JOINTS[INDEX["LeftShoulder"]]
_UPPER_ARM = float(np.linalg.norm(skeleton.ELBOW - skeleton.SHOULDER))
_FOREARM = float(np.linalg.norm(skeleton.WRIST - skeleton.ELBOW))


def rotation(axis: Floats, degrees: Number) -> Floats:
    return axis_angle_matrices(axis, np.radians(degrees))


def euler(turn: Number = 0.0, bend: Number = 0.0, lean: Number = 0.0) -> Floats:
    """The matrix for degrees turned to the left, bent forward, and leant to the right."""
    return rotation(UP, turn) @ rotation(LEFT, bend) @ rotation(FORWARD, lean)


def envelope(phase: Floats, start: float, full: float, until: float, end: float) -> Floats:
    """A curve that eases from 0 to 1, stays there, and eases back."""
    return smoothstep(np.interp(phase, (start, full, until, end), (0, 1, 1, 0)))


class PoseBuilder:
    """Poses bone by bone. Arms are described as the left one, and mirrored for the right."""

    def __init__(self, shape: tuple[int, ...] = (), girth: Number = 0.0) -> None:
        self.girth = girth
        """From 0, slim, to 1. Arms have to clear a stout body by more."""
        self.rotations = np.tile(np.eye(3), (*shape, len(INDEX), 1, 1))
        """Each bone's rotation from its parent."""
        self.shift = np.zeros((*shape, 3))
        """How far the hips are from their rest position."""
        self.posed: set[int] = set()

    def move(self, forward: Number = 0.0, left: Number = 0.0, up: Number = 0.0) -> None:
        self.shift[:] = _vector((forward, left, up))

    def set(self, bone: str, turn: Number = 0.0, bend: Number = 0.0, lean: Number = 0.0) -> None:
        self._put(bone, euler(turn, bend, lean))

    def arm(
        self,
        side: str,
        upper: VectorLike,
        lower: VectorLike,
        palm: VectorLike,
        *,
        fingers: VectorLike | None = None,
        shrug: Number = 0.0,
        hunch: Number = 0.0,
    ) -> None:
        """Point the upper arm, forearm, palm and fingers in directions seen from the chest.

        The shoulder rises by `shrug` degrees, and comes forward by `hunch`.
        """
        upper, lower, palm = _unit(upper), _unit(lower), _unit(palm)
        hinge, rest_hinge = np.cross(upper, lower), np.cross(ALONG_ARM, FORWARD)
        # Shoulder, elbow and wrist share the arm's twist, or one would wring like a towel.
        swung = shortest_arc_matrices(ALONG_ARM, upper) @ rest_hinge
        upper_arm = _align(ALONG_ARM, rest_hinge, upper, 1.6 * _unit(hinge) + swung)
        bent = shortest_arc_matrices(upper, lower) @ upper_arm @ -BACK_OF_HAND
        forearm = _align(ALONG_ARM, -BACK_OF_HAND, lower, 1.3 * bent + _across(palm, lower))
        hand = _align(ALONG_ARM, -BACK_OF_HAND, lower if fingers is None else _unit(fingers), palm)
        chain = (np.eye(3), euler(-hunch, 0.0, shrug), upper_arm, forearm, hand)
        for k, name in enumerate(("Shoulder", "UpperArm", "LowerArm", "Hand")):
            self._put(side + name, chain[k].mT @ chain[k + 1])

    def reach(
        self,
        side: str,
        wrist: VectorLike,
        elbow: VectorLike,
        palm: VectorLike,
        fingers: VectorLike,
        *,
        shrug: Number = 0.0,
        hunch: Number = 0.0,
    ) -> None:
        """Put the wrist at a place, with the elbow sticking out in about the direction given."""
        shoulder = _COLLAR + euler(-hunch, 0.0, shrug) @ (skeleton.SHOULDER - _COLLAR)
        span = _vector(wrist) - shoulder
        length = np.linalg.norm(span, axis=-1, keepdims=True).clip(max=_UPPER_ARM + _FOREARM - 5e-3)
        along, line = (_UPPER_ARM**2 - _FOREARM**2 + length**2) / (2 * length), _unit(span)
        upper = along * line + np.sqrt(_UPPER_ARM**2 - along**2) * _across(_unit(elbow), line)
        lower = length * line - upper
        self.arm(side, upper, lower, palm, fingers=fingers, shrug=shrug, hunch=hunch)

    def hand(self, side: str, curls: Sequence[Number] = RELAXED, spread: float = -0.7) -> None:
        """Curl the thumb and each finger from 0, straight, to 1, a fist."""
        for (finger, points), curl in zip(skeleton.FINGERS.items(), curls, strict=True):
            along = _unit(points[-1] - points[0])
            axis = np.cross(BACK_OF_HAND, along)
            splay = np.degrees(np.arcsin(along @ FORWARD)) * spread
            angles = (25, 35, 45) if finger == "Thumb" else (80, 95, 60)
            bends = [rotation(axis, curl * angle) for angle in angles]
            bends[0] = rotation(BACK_OF_HAND, -splay * (0.5 if finger == "Thumb" else 1)) @ bends[0]
            for phalanx, matrix in zip(skeleton.PHALANGES, bends, strict=True):
                self._put(side + finger + phalanx, matrix)

    def _put(self, bone: str, matrix: Floats) -> None:
        flip = SIDES["Right" if bone.startswith("Right") else "Left"]
        self.rotations[..., INDEX[bone], :, :] = matrix * np.outer(flip, flip)
        self.posed.add(INDEX[bone])


def _align(rest: Floats, rest_side: Floats, wanted: Floats, wanted_side: Floats) -> Floats:
    """The rotation that takes one direction to another exactly, and a second as near as it can."""
    return _frame(wanted, wanted_side) @ _frame(rest, rest_side).mT


def _frame(first: Floats, second: Floats) -> Floats:
    first, second = np.broadcast_arrays(first, _across(second, first))
    return np.stack([first, second, np.cross(first, second)], axis=-1)


def _across(vector: Floats, direction: Floats) -> Floats:
    """The direction of the part of a vector that is square to another direction."""
    return _unit(vector - np.vecdot(vector, direction)[..., None] * direction)


def _vector(vector: VectorLike) -> Floats:
    return np.stack(np.broadcast_arrays(*vector), axis=-1) if isinstance(vector, tuple) else vector


def _unit(vector: VectorLike) -> Floats:
    return unit(_vector(vector))


class Clip(NamedTuple):
    """A procedural clip: a function that poses the body at phases from 0 to 1."""

    pose: Callable[[PoseBuilder, Floats], None]
    seconds: float
    fade: float = 0.4
    repeats: bool = False
    """Whether a seam leads from its end back to its start, so that it can play for any time."""
    hold: float | None = None
    """A phase at which it waits, in place of repeating."""
    uses_arms: bool = True
