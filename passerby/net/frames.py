"""An input frame in about 70 bytes. All its numbers are whole, so none can be NaN."""

import struct

import numpy as np

from npc.arrays import Floats
from npc.body.skeleton import BONES, INDEX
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
FLAGS, JUMPS, CANCELS = range(3)
"""Where each is among a frame's bytes. Counts, unlike flags, survive the loss of a frame."""
FINE, COARSE, WHOLE = 10_000, 2_000, 32_767
"""What a metre counts for the head and for a part, and what 1 counts in a rotation."""
_KNOWN = frozenset([*range(len(BONES)), GAZE, LEFT, RIGHT])


class FrameEncoder:
    def __init__(self, origin: tuple[float, float]) -> None:
        self._origin, self._jumps, self._cancels = (*origin, 0.0), 0, 0

    def encode(self, frame: InputFrame) -> bytes:
        """Without its call, and any point that is named for no bone."""
        self._jumps = (self._jumps + frame.teleported) % 256
        self._cancels = (self._cancels + frame.cancelled) % 256
        flags, fingers = PAUSED * frame.paused | HANDS_FREE * frame.hands_free, []
        parts = {INDEX[name]: it for name, it in frame.points.items() if name in INDEX}
        for side, hand in ((LEFT, frame.left), (RIGHT, frame.right)):
            fingers += [_share(hand.trigger), _share(hand.grip)] if hand else [0, 0]
            if hand:
                parts[side] = hand.pose
                flags |= GESTURING[side] * bool(hand.gesturing) | TRACKED[side] * bool(hand.tracked)
        if frame.gaze:
            parts[GAZE] = frame.gaze
        head = _whole(frame.head, self._origin, FINE, 2**31 - 1)
        return HEAD.pack(flags, self._jumps, self._cancels, *fingers, *head) + b"".join(
            PART.pack(part, *_whole(pose, frame.head.numbers, COARSE, WHOLE))
            for part, pose in parts.items()
        )


class Unpacked:
    """A frame as plain numbers, which are far cheaper to make and to mix than poses are."""

    __slots__ = ("content", "fingers", "parts", "poses")

    def __init__(self, content: bytes, origin: tuple[float, float]) -> None:
        """Raises ValueError."""
        if len(content) < HEAD.size or (len(content) - HEAD.size) % PART.size:
            raise ValueError("a frame is of no possible length")
        _, _, _, *fingers, x, y, z, w, i, j, k = HEAD.unpack_from(content)
        x, y, z = x / FINE + origin[0], y / FINE + origin[1], z / FINE
        self.content, self.fingers = content, fingers
        self.parts = content[HEAD.size :: PART.size]
        self.poses: list[tuple[float, ...]] = [(x, y, z, w, i, j, k)]
        """The head's, and then each part's."""
        turned = w or i or j or k
        for _, dx, dy, dz, w, i, j, k in PART.iter_unpack(content[HEAD.size :]):
            self.poses.append((x + dx / COARSE, y + dy / COARSE, z + dz / COARSE, w, i, j, k))
            turned = turned and (w or i or j or k)
        if not (turned and _KNOWN.issuperset(self.parts)):
            raise ValueError("a frame has an unknown part, or a rotation of zeros")

    @property
    def eyes(self) -> tuple[float, ...]:
        return self.poses[0][:3]

    def frame(
        self, before: "Unpacked | None" = None, call: Call | None = None, *, paused: bool = False
    ) -> InputFrame:
        """It has teleported, or is cancelled, if that has happened since the one `before`."""
        return self._frame(self.poses, before or self, call, paused)

    def toward(self, later: "Unpacked", share: float, before: "Unpacked") -> InputFrame:
        """Part of the way to a later one, unless that has other parts or lies over a teleport."""
        if later.parts != self.parts or later.content[JUMPS] != self.content[JUMPS]:
            return self.frame(before)
        start, end = np.array(self.poses), np.array(later.poses)
        end[(start[:, 3:] * end[:, 3:]).sum(axis=1) < 0, 3:] *= -1
        mixed: Floats = start + share * (end - start)
        return self._frame(mixed.tolist(), before, None, False)

    def _frame(
        self, poses: list[tuple[float, ...]], before: "Unpacked", call: Call | None, paused: bool
    ) -> InputFrame:
        head, *others = map(pose_from, poses)
        parts, flags = dict(zip(self.parts, others, strict=True)), self.content[FLAGS]
        return InputFrame(
            head,
            left=self._hand(parts.pop(LEFT, None), LEFT, 0),
            right=self._hand(parts.pop(RIGHT, None), RIGHT, 2),
            gaze=parts.pop(GAZE, None),
            points={BONES[bone].name: pose for bone, pose in parts.items()} if parts else {},
            call=call,
            teleported=self.content[JUMPS] != before.content[JUMPS],
            cancelled=self.content[CANCELS] != before.content[CANCELS],
            paused=paused or bool(flags & PAUSED),
            hands_free=bool(flags & HANDS_FREE),
        )

    def _hand(self, pose: Pose | None, side: int, at: int) -> Hand | None:
        flags, trigger, grip = self.content[FLAGS], self.fingers[at], self.fingers[at + 1]
        held, seen = bool(flags & GESTURING[side]), bool(flags & TRACKED[side])
        return Hand(pose, held, seen, trigger=trigger / 255, grip=grip / 255) if pose else None


def is_gesturing(frame: bytes) -> bool:
    return bool(frame[FLAGS] & (GESTURING[LEFT] | GESTURING[RIGHT]))


def _whole(pose: Pose, origin: tuple[float, ...], scale: int, most: int) -> list[int]:
    offsets = (round(scale * (pose.numbers[k] - origin[k])) for k in range(3))
    turn = (round(WHOLE * it) for it in pose.numbers[3:])
    return [*(min(max(it, -most), most) for it in offsets), *turn]


def _share(value: float) -> int:
    return round(255 * min(value, 1.0)) if value > 0 else 0
