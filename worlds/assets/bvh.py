"""Reads motion capture in Biovision's BVH format."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from passerby_base.arrays import Floats
from worlds.assets.limits import MAX_BONES, MAX_FRAMES, MAX_NESTING, ModelError, at_most, damaged
from worlds.assets.model_folder import numbers
from worlds.assets.retargeting.rig import AnimatedRig, Animation, Rig
from worlds.files.reading import as_text

CHANNELS = [axis + kind for kind in ("position", "rotation") for axis in "xyz"]
MOTION = re.compile(r"(?im)^[^\S\n]*MOTION\s+Frames\s*:\s*(\S+)\s+Frame\s+Time\s*:\s*(\S+)")


@dataclass
class _Joint:
    name: str
    parent: int
    is_end: bool = False
    offset: list[float] = field(default_factory=lambda: [0.0] * 3)
    columns: dict[str, int] = field(default_factory=dict)
    """Each channel's column in a frame, in the order written."""


def read_bvh(content: bytes, name: str) -> AnimatedRig:
    text = as_text(content, "replace")
    if not re.search(r"^\s*HIERARCHY\b", text[:4096], re.IGNORECASE | re.MULTILINE):
        raise ModelError("this is not BVH, which begins with the word HIERARCHY. Export it again.")
    if not (motion := MOTION.search(text)):
        raise ModelError(
            'it is cut short, or lacks the lines "MOTION", "Frames:" and "Frame Time:". '
            "Copy or export it again."
        )
    joints = _hierarchy(text[: motion.start()])
    line = text.count("\n", 0, motion.end()) + 1
    [count] = numbers([motion[1]], line - 1)
    [interval] = numbers([motion[2]], line)
    if not 1e-4 <= interval <= 10:
        raise ModelError(f"line {line}: the frame time must be in seconds, such as 0.0333.")
    width = sum(len(joint.columns) for joint in joints)
    frames = _frames(text[motion.end() :], line, count, width)
    _add_offsets(joints, frames)

    def local(node: int, times: Floats) -> Floats:
        at = (times / interval).clip(0, len(frames) - 1)
        share = (at % 1)[:, None, None]
        a, b = (_local(joints[node], frames[k.astype(int)]) for k in (np.floor(at), np.ceil(at)))
        return a + share * (b - a)  # angles would not do: they wrap round between frames

    animation = Animation(name, (len(frames) - 1) * interval, local)
    return AnimatedRig(_rig(joints), (animation,), captured=True)


def _statements(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each statement's line, keyword and further words."""
    for number, line in enumerate(text.split("\n"), 1):
        for statement in re.split(r"([{}])", line):
            if words := statement.split():
                yield number, words[0].upper(), words[1:]


def _hierarchy(text: str) -> list[_Joint]:
    joints: list[_Joint] = []
    open_joints = [-1]
    columns = 0
    for line, keyword, words in _statements(text):
        if keyword in ("ROOT", "JOINT", "END"):
            name = " ".join(words) if keyword != "END" else f"end {len(joints)}"
            joints.append(_Joint(name, open_joints[-1], keyword == "END"))
            at_most(len(joints), MAX_BONES, "bones")
        elif keyword == "HIERARCHY" or keyword.startswith(("#", "//")):
            continue
        elif keyword == "{" and len(joints) - 1 not in open_joints:
            open_joints.append(len(joints) - 1)
            at_most(len(open_joints) - 1, MAX_NESTING, "levels of joints")
        elif keyword == "}" and len(open_joints) > 1:
            open_joints.pop()
        elif keyword == "OFFSET" and len(open_joints) > 1 and len(words) == 3:
            joints[open_joints[-1]].offset = numbers(words, line)
        elif keyword == "CHANNELS" and len(open_joints) > 1 and not joints[open_joints[-1]].columns:
            named = [word.lower() for word in words[1:]]
            if words[:1] != [str(len({*named} & {*CHANNELS}))] or words[0] != str(len(named)):
                raise damaged(f"line {line}: expected a count, then channels such as Zrotation")
            joints[open_joints[-1]].columns = {name: columns + k for k, name in enumerate(named)}
            columns += len(named)
        else:
            found = " ".join([keyword, *words])[:60]
            raise damaged(f'line {line}: "{found}" does not belong there')
    if len(open_joints) > 1 or not columns:
        raise damaged("its hierarchy lacks a closing brace, or has no channels")
    return joints


def _frames(text: str, first_line: int, count: float, width: int) -> Floats:
    at_most(count, MAX_FRAMES, "frames", "Trim it.")
    rows: list[Floats] = []
    for line, written in enumerate(text.split("\n"), first_line):
        if not (words := written.split()):
            continue
        if len(words) != width:
            raise ModelError(
                f"line {line} has {len(words):,} numbers for {width:,} channels. "
                "If the file is cut short, copy or export it again."
            )
        rows.append(np.array(numbers(words, line)))
        if not (np.abs(rows[-1]) < 1e9).all():
            raise damaged(f"line {line}: a number is NaN, infinite or beyond 1e9")
        at_most(len(rows), MAX_FRAMES, "frames", "Trim it.")
    if not rows or len(rows) < count - 1:  # some exporters count one too many
        raise ModelError(
            f"it is cut short, at {len(rows):,} of {count:,.0f} frames. Copy or export it again."
        )
    return np.array(rows)


def _add_offsets(joints: list[_Joint], frames: Floats) -> None:
    """Make every joint's position channels count from its parent.

    Some exporters write that, and others how far it has moved from its offset. Bones hardly
    stretch, so most are near the offset in the one kind of file, and near zero in the other.
    """
    channels = []
    for joint in (joint for joint in joints if joint.parent >= 0):
        axes = [axis for axis in range(3) if CHANNELS[axis] in joint.columns]
        columns = [joint.columns[CHANNELS[axis]] for axis in axes]
        if (offset := np.array(joint.offset)[axes]).any():
            channels.append((columns, offset, frames[:, columns].mean(axis=0)))
    near_zero = sum(math.hypot(*mean) < math.dist(mean, offset) for _, offset, mean in channels)
    for columns, offset, _ in channels:
        if 2 * near_zero > len(channels) or not frames[:, columns].any():
            frames[:, columns] += offset


def _local(joint: _Joint, frames: Floats) -> Floats:
    """(frame, 4, 4): where a joint lies from its parent."""
    matrices = np.tile(np.eye(4), (len(frames), 1, 1))
    matrices[:, :3, 3] = joint.offset
    for channel, column in joint.columns.items():
        axis = CHANNELS.index(channel)
        values = frames[:, column]
        if axis < 3:
            matrices[:, axis, 3] = values
        else:
            rotations = Rotation.from_rotvec(np.outer(values, np.eye(3)[axis - 3]), degrees=True)
            matrices[:, :3, :3] = matrices[:, :3, :3] @ rotations.as_matrix()
    return matrices


def _rig(joints: list[_Joint]) -> Rig:
    rest = np.tile(np.eye(4), (len(joints) + 1, 1, 1))
    for node, joint in enumerate(joints):
        rest[node, :3, 3] = rest[joint.parent, :3, 3] + joint.offset
    if not (np.abs(rest) < 1e9).all():
        raise damaged("an offset is NaN, infinite or beyond 1e9")
    moving = np.array([not joint.is_end for joint in joints])
    names = tuple(joint.name for joint in joints)
    parents = np.array([joint.parent for joint in joints])
    return Rig(names, parents, rest[:-1], tuple(np.flatnonzero(moving).tolist()), moving)
