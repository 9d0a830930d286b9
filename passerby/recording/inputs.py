"""Users' input, stored to the last bit a block of ticks at a time, and read as frames or poses."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from gestures.hand import JOINTS
from passerby.codec.records import encodable
from passerby_base.arrays import Bools, Floats
from worlds import TICK, Call, Hand, InputFrame, Pose

POSE, HAND = 7, 9
HEAD, GAZE, LEFT, RIGHT, POINTS = 0, POSE, 2 * POSE, 2 * POSE + HAND, 2 * POSE + 2 * HAND
"""Where each begins in a frame's numbers. A pose is a position and a rotation, and a hand adds its
trigger and grip. What is absent is NaN."""
FRAME_FLAGS = ("teleported", "cancelled", "paused", "hands_free")
GESTURING, TRACKED = {LEFT: 1 << 4, RIGHT: 1 << 6}, {LEFT: 1 << 5, RIGHT: 1 << 7}
SIDES = {LEFT: "left", RIGHT: "right"}
FINGERS = {"curls": (5,), "joints": (JOINTS, 3)}
"""The shapes of what a hand may have besides."""


class UserInputs(Struct, array_like=True):
    """One user's frames in a block."""

    flags: bytes
    """One for each tick."""
    points: list[str]
    calls: dict[int, tuple[float, str | None]]
    numbers: bytes
    """Each float64 XORed with the tick's before, and then byte plane by byte plane."""
    fingers: dict[str, bytes] = {}
    """Such as "left curls" or "right joints", if any tick has them, stored as `numbers` are."""
    replies: dict[int, str] = {}

    def table(self) -> Floats:
        """The numbers, with a row for each tick. Raises ValueError."""
        return _unpack(self.numbers, len(self.flags), (POINTS + POSE * len(self.points),))

    def finger_tables(self, side: str) -> dict[str, Floats]:
        """One hand's curls and joints, if it has them, with a row for each tick."""
        return {
            kind: _unpack(self.fingers[key], len(self.flags), shape)
            for kind, shape in FINGERS.items()
            if (key := f"{side} {kind}") in self.fingers
        }


class InputBlock(Struct, array_like=True):
    """Every user's frames for some ticks in a row."""

    ticks: Annotated[int, Meta(ge=1, le=1000)]
    users: dict[str, UserInputs]

    def __post_init__(self) -> None:
        for inputs in self.users.values():
            size = 8 * self.ticks * (POINTS + POSE * len(inputs.points))
            if (len(inputs.flags), len(inputs.numbers)) != (self.ticks, size):
                raise ValueError("a user's input is not as long as its block")
            for key, content in inputs.fingers.items():
                shape = FINGERS.get(key.partition(" ")[2])
                if shape and len(content) != 8 * self.ticks * math.prod(shape):
                    raise ValueError("a user's fingers are not as long as their block")


class Poses(NamedTuple):
    """One user's input, with a row for each tick at which they were there.

    A pose is (n, 7): x, y and z, then the quaternion w, x, y, z. It is NaN where not tracked.
    """

    times: Floats
    head: Floats
    gaze: Floats
    left: Floats
    right: Floats
    gesturing: Bools
    """(n, 2): left and right."""
    paused: Bools
    teleported: Bools
    points: dict[str, Floats]


def encode_inputs(ticks: Sequence[Mapping[str, InputFrame]]) -> InputBlock:
    users = dict.fromkeys(name for frames in ticks for name in frames)
    encoded = {name: _encode([frames.get(name) for frames in ticks]) for name in users}
    return InputBlock(len(ticks), encoded)


def decode_inputs(block: InputBlock) -> list[dict[str, InputFrame]]:
    """Each tick's frames, by user. Raises ValueError."""
    ticks: list[dict[str, InputFrame]] = [{} for _ in range(block.ticks)]
    for name, inputs in block.users.items():
        for k, frame in _decode(inputs):
            ticks[k][name] = frame
    return ticks


def poses_from(blocks: Iterable[tuple[int, UserInputs]]) -> Poses:
    """One user's poses, from blocks of their input that each come with their first tick."""
    found = [(tick + np.arange(len(block.flags)), block.table(), block) for tick, block in blocks]
    ticks = np.concatenate([np.zeros(0, int), *(ticks for ticks, _, _ in found)])
    table = np.vstack([np.zeros((0, POINTS)), *(table[:, :POINTS] for _, table, _ in found)])
    flags = np.frombuffer(b"".join(block.flags for _, _, block in found), np.uint8)
    points = defaultdict[str, Floats](lambda: np.full((len(ticks), POSE), np.nan))
    row = 0
    for _, numbers, block in found:
        for name, at in zip(block.points, range(POINTS, numbers.shape[1], POSE), strict=True):
            points[name][row : row + len(numbers)] = numbers[:, at : at + POSE]
        row += len(numbers)
    for side in (LEFT, RIGHT):
        table[flags & TRACKED[side] == 0, side : side + POSE] = np.nan
    there = ~np.isnan(table[:, HEAD])
    table, flags = table[there], flags[there]
    head, gaze, left, right = (table[:, at : at + POSE] for at in (HEAD, GAZE, LEFT, RIGHT))
    gesturing = flags[:, None] & (GESTURING[LEFT], GESTURING[RIGHT]) > 0
    paused = flags >> FRAME_FLAGS.index("paused") & 1 > 0
    teleported = flags >> FRAME_FLAGS.index("teleported") & 1 > 0
    others = {name: poses[there] for name, poses in points.items()}
    times = ticks[there] * TICK
    return Poses(times, head, gaze, left, right, gesturing, paused, teleported, others)


def _encode(frames: Sequence[InputFrame | None]) -> UserInputs:
    names = list(dict.fromkeys(name for frame in frames if frame for name in frame.points))
    no_pose, no_hand = (np.nan,) * POSE, (np.nan,) * HAND
    numbers: list[float] = []
    flags = bytearray(len(frames))
    calls = {}
    replies = {}
    for k, frame in enumerate(frames):
        if frame is None:
            numbers += (np.nan,) * (POINTS + POSE * len(names))
            continue
        numbers += frame.head.numbers
        numbers += frame.gaze.numbers if frame.gaze else no_pose
        bits = sum(1 << bit for bit, name in enumerate(FRAME_FLAGS) if getattr(frame, name))
        for side, hand in ((LEFT, frame.left), (RIGHT, frame.right)):
            numbers += (*hand.pose.numbers, hand.trigger, hand.grip) if hand else no_hand
            if hand:
                bits |= GESTURING[side] * bool(hand.gesturing) | TRACKED[side] * bool(hand.tracked)
        for name in names:
            numbers += frame.points[name].numbers if name in frame.points else no_pose
        flags[k] = bits
        if frame.call:
            calls[k] = float(frame.call.loudness), frame.call.name
        if frame.reply is not None:
            replies[k] = encodable(frame.reply)
    table = np.array(numbers).reshape(len(frames), -1)
    return UserInputs(bytes(flags), names, calls, _pack(table), _encode_fingers(frames), replies)


def _encode_fingers(frames: Sequence[InputFrame | None]) -> dict[str, bytes]:
    fingers = {}
    for side in SIDES.values():
        hands = [getattr(frame, side, None) for frame in frames]
        for kind, shape in FINGERS.items():
            rows = [getattr(hand, kind, None) for hand in hands]
            if any(row is not None for row in rows):
                absent = np.full(shape, np.nan)
                table = np.array([absent if row is None else row for row in rows])
                fingers[f"{side} {kind}"] = _pack(table)
    return fingers


def _pack(table: Floats) -> bytes:
    changes = table.astype("<f8").view("<u8").reshape(len(table), -1)
    changes[1:] ^= changes[:-1].copy()
    return changes.view(np.uint8).reshape(len(table), -1, 8).T.tobytes()


def _unpack(content: bytes, ticks: int, shape: tuple[int, ...]) -> Floats:
    planes = np.frombuffer(content, np.uint8).reshape(8, math.prod(shape), ticks)
    changes = np.ascontiguousarray(planes.T).view("<u8")[..., 0]
    return np.bitwise_xor.accumulate(changes, axis=0).view("<f8").reshape(ticks, *shape)


def _decode(inputs: UserInputs) -> Iterator[tuple[int, InputFrame]]:
    left, right = (inputs.finger_tables(side) for side in SIDES.values())
    for k, (row, bits) in enumerate(zip(inputs.table().tolist(), inputs.flags, strict=True)):
        if head := _pose(row, HEAD):
            poses = (_pose(row, at) for at in range(POINTS, len(row), POSE))
            points = {name: pose for name, pose in zip(inputs.points, poses, strict=True) if pose}
            frame = InputFrame(
                head,
                left=_hand(row, LEFT, bits, left, k),
                right=_hand(row, RIGHT, bits, right, k),
                gaze=_pose(row, GAZE),
                points=points,
                call=Call(*inputs.calls[k]) if k in inputs.calls else None,
                reply=inputs.replies.get(k),
                **{name: bool(bits >> bit & 1) for bit, name in enumerate(FRAME_FLAGS)},
            )
            yield k, frame


def _pose(row: list[float], at: int) -> Pose | None:
    return None if row[at] != row[at] else Pose(row[at : at + 3], row[at + 3 : at + POSE])


def _hand(
    row: list[float], at: int, bits: int, fingers: dict[str, Floats], tick: int
) -> Hand | None:
    if (pose := _pose(row, at)) is None:
        return None
    gesturing, tracked = bool(bits & GESTURING[at]), bool(bits & TRACKED[at])
    trigger, grip = row[at + POSE : at + HAND]
    sensed: dict[str, Any] = {
        kind: table[tick] for kind, table in fingers.items() if not math.isnan(table[tick].flat[0])
    }
    return Hand(pose, gesturing, tracked, trigger=trigger, grip=grip, **sensed)
