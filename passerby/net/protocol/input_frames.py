"""An input frame in about 70 bytes, besides fingers. Its numbers are whole, so none is NaN."""

import struct
from typing import Self

import numpy as np

from npc.body.skeleton import BONES, INDEX
from passerby.net.protocol.fingers import decode_fingers, encode_fingers, fingers_at
from worlds import Call, Hand, InputFrame, Pose
from worlds.inputs import pose_from

HEAD = struct.Struct("<7B3i4h")
"""Flags, how many teleports and cancellations there have been, each hand's trigger and grip, and
the head's position from the world's origin and its rotation."""
PART = struct.Struct("<B3h4h")
"""What it is, its position from the head, and its rotation."""
GAZE, LEFT, RIGHT = 253, 254, 255
"""Any lower part is a bone, by its place in the skeleton."""
PAUSED, HANDS_FREE = 1, 2
GESTURING, TRACKED = {LEFT: 4, RIGHT: 16}, {LEFT: 8, RIGHT: 32}
FINGERS = {LEFT: 64, RIGHT: 128}
"""That hand's fingers come between the head and the parts."""
FLAGS, TELEPORTS, CANCELS = range(3)
"""Where each is among a frame's bytes. Counts, unlike flags, survive the loss of a frame."""
FINE, COARSE, WHOLE = 10_000, 2_000, 32_767
"""What a metre counts for the head and for a part, and what 1 counts in a rotation."""
_KNOWN = frozenset([*range(len(BONES)), GAZE, LEFT, RIGHT])


class FrameEncoder:
    """Encodes one user's frames in order, since it counts their teleports and cancellations."""

    def __init__(self, origin: tuple[float, float]) -> None:
        self._origin = (*origin, 0.0)
        self._teleports = 0
        self._cancels = 0

    def encode(self, frame: InputFrame) -> bytes:
        """A frame's bytes, without its call, its reply, or any point that is named for no bone."""
        self._teleports = (self._teleports + frame.teleported) % 256
        self._cancels = (self._cancels + frame.cancelled) % 256
        flags = PAUSED * frame.paused | HANDS_FREE * frame.hands_free
        buttons = []
        fingers = b""
        parts = {INDEX[name]: pose for name, pose in frame.points.items() if name in INDEX}
        for side, hand in ((LEFT, frame.left), (RIGHT, frame.right)):
            buttons += [_as_byte(hand.trigger), _as_byte(hand.grip)] if hand else [0, 0]
            if hand:
                parts[side] = hand.pose
                flags |= GESTURING[side] * bool(hand.gesturing) | TRACKED[side] * bool(hand.tracked)
                if sensed := encode_fingers(hand):
                    flags |= FINGERS[side]
                    fingers += sensed
        if frame.gaze:
            parts[GAZE] = frame.gaze
        head = _quantised(frame.head, self._origin, FINE, 2**31 - 1)
        start = HEAD.pack(flags, self._teleports, self._cancels, *buttons, *head) + fingers
        return start + b"".join(
            PART.pack(part, *_quantised(pose, frame.head.numbers, COARSE, WHOLE))
            for part, pose in parts.items()
        )


class UnpackedFrame:
    """A frame as plain numbers, which are far cheaper to make and to mix than poses are."""

    __slots__ = ("buttons", "content", "fingers", "parts", "poses")

    def __init__(self, content: bytes, origin: tuple[float, float]) -> None:
        """Raises ValueError."""
        self.fingers: dict[int, bytes] = {}
        start = HEAD.size
        for side, flag in FINGERS.items():
            if content and content[FLAGS] & flag:
                self.fingers[side] = fingers_at(content, start)
                start += len(self.fingers[side])
        if len(content) < start or (len(content) - start) % PART.size:
            raise ValueError("a frame is of no possible length")
        _, _, _, *buttons, x, y, z, w, i, j, k = HEAD.unpack_from(content)
        x, y, z = x / FINE + origin[0], y / FINE + origin[1], z / FINE
        self.content = content
        self.buttons = buttons
        self.parts = content[start :: PART.size]
        self.poses: list[tuple[float, ...]] = [(x, y, z, w, i, j, k)]
        """The head's, and then each part's."""
        is_rotation = w or i or j or k
        for _, dx, dy, dz, w, i, j, k in PART.iter_unpack(content[start:]):
            self.poses.append((x + dx / COARSE, y + dy / COARSE, z + dz / COARSE, w, i, j, k))
            is_rotation = is_rotation and (w or i or j or k)
        if not (is_rotation and _KNOWN.issuperset(self.parts)):
            raise ValueError("a frame has an unknown part, or a rotation of zeros")

    @property
    def eyes(self) -> tuple[float, ...]:
        return self.poses[0][:3]

    def frame(
        self, before: Self | None = None, call: Call | None = None, *, paused: bool = False
    ) -> InputFrame:
        """The frame itself. It has teleported, or is cancelled, if either came since `before`."""
        return self._frame(self.poses, before or self, call, paused, self, 0.0)

    def toward(self, later: Self, share: float, before: Self) -> InputFrame:
        """The frame part of the way to a later one.

        It stays as this one if that has other parts, or lies beyond a teleport.
        """
        if later.parts != self.parts or later.content[TELEPORTS] != self.content[TELEPORTS]:
            return self.frame(before)
        start, end = np.array(self.poses), np.array(later.poses)
        end[(start[:, 3:] * end[:, 3:]).sum(axis=1) < 0, 3:] *= -1
        return self._frame(
            (start + share * (end - start)).tolist(), before, None, False, later, share
        )

    def _frame(
        self,
        poses: list[tuple[float, ...]],
        before: Self,
        call: Call | None,
        paused: bool,
        later: Self,
        share: float,
    ) -> InputFrame:
        head, *others = map(pose_from, poses)
        parts = dict(zip(self.parts, others, strict=True))
        flags = self.content[FLAGS]
        return InputFrame(
            head,
            left=self._hand(parts.pop(LEFT, None), LEFT, later, share),
            right=self._hand(parts.pop(RIGHT, None), RIGHT, later, share),
            gaze=parts.pop(GAZE, None),
            points={BONES[bone].name: pose for bone, pose in parts.items()} if parts else {},
            call=call,
            teleported=self.content[TELEPORTS] != before.content[TELEPORTS],
            cancelled=self.content[CANCELS] != before.content[CANCELS],
            paused=paused or bool(flags & PAUSED),
            hands_free=bool(flags & HANDS_FREE),
        )

    def _hand(self, pose: Pose | None, side: int, later: Self, share: float) -> Hand | None:
        if pose is None:
            return None
        flags = self.content[FLAGS]
        at = 2 * (side - LEFT)
        trigger, grip = self.buttons[at] / 255, self.buttons[at + 1] / 255
        gesturing, tracked = bool(flags & GESTURING[side]), bool(flags & TRACKED[side])
        sensed = {}
        if fingers := self.fingers.get(side):
            sensed = decode_fingers(fingers, pose, later.fingers.get(side, b""), share)
        return Hand(pose, gesturing, tracked, trigger=trigger, grip=grip, **sensed)


def is_gesturing(frame: bytes) -> bool:
    return bool(frame[FLAGS] & (GESTURING[LEFT] | GESTURING[RIGHT]))


def _quantised(pose: Pose, origin: tuple[float, ...], scale: int, most: int) -> list[int]:
    offsets = (round(scale * (pose.numbers[k] - origin[k])) for k in range(3))
    rotation = (round(WHOLE * value) for value in pose.numbers[3:])
    return [*(min(max(offset, -most), most) for offset in offsets), *rotation]


def _as_byte(value: float) -> int:
    return round(255 * min(value, 1.0)) if value > 0 else 0
