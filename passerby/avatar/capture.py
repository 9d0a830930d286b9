"""A motion capture as a user would be: their proportions, targets and joints' positions."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from npc.body.skeleton import ANKLE, BONES, INDEX, JOINTS, PARENTS, SIDES
from passerby.avatar.pose import GRIPS
from passerby.avatar.proportions import OFFSETS, STATURE, Proportions
from passerby.avatar.targets import Targets
from passerby_base.arrays import Floats
from worlds import TICK, Hand, Pose, WorldError
from worlds.assets.readers import read_animations, reading_asset
from worlds.assets.retargeting.clip_retargeting import match_source_rig, sample_animation

HEIGHT = 1.75
LIMBS = ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand")
JUDGED = ("Hips", "Chest", "Neck", "Head", *(side + bone for side in SIDES for bone in LIMBS))
"""The joints that are measured (pelvis, knees and so on), by the bones that begin at them."""
SHORTEST, LONGEST = 0.5, 600.0
JOLT = 0.1
"""Metres that no joint moves in a tick. Converters put a T pose before a capture."""


class Capture(NamedTuple):
    """A clip: the targets that the solver is given, and the joints that it is judged by."""

    name: str
    proportions: Proportions
    joints: Floats
    """(tick, len(JUDGED), 3)"""
    targets: list[Targets]


def read_capture(path: Path, *, trackers: bool = False) -> Capture:
    """Read a clip. The targets are the head and hands, and with `trackers` the hips and feet."""
    with reading_asset(str(path)):
        asset = read_animations(path)
        source = match_source_rig(asset, {})
        animation = asset.animations[0]
        seconds = animation.seconds
        if not SHORTEST <= seconds <= LONGEST:
            raise WorldError(f"it lasts {seconds:.1f} s. Use {SHORTEST} to {LONGEST:g} s.")
        if missing := ", ".join(bone for bone in JUDGED if bone not in source.matches):
            raise WorldError(f"it has no bone for {missing}, whose error is to be measured.")
        positions, matrices = sample_animation(source, animation, np.arange(0.0, seconds, TICK))
    rest = _symmetric(source.fit.joints)
    size = (JOINTS[INDEX["Head"], 2] - ANKLE[2]) * HEIGHT / STATURE / _stature(rest)
    joints = size * np.stack([positions[bone] for bone in JUDGED], axis=1)
    jolts = np.flatnonzero(np.linalg.norm(np.diff(joints[:6], axis=0), axis=2).max(axis=1) > JOLT)
    first = int(jolts[-1]) + 1 if len(jolts) else 0
    joints = joints[first:]
    matrices = matrices[first:]
    proportions = _proportions_of(rest, size)
    ankles = joints[:, [JUDGED.index("LeftFoot"), JUDGED.index("RightFoot")], 2].min(axis=1)
    joints[..., 2] -= np.percentile(ankles, 20) - proportions.scale * ANKLE[2]

    def poses(bone: str, offset: Floats, then: Rotation | None = None) -> list[Pose]:
        rotation = Rotation.from_matrix(matrices[:, INDEX[bone]])
        points = joints[:, JUDGED.index(bone)] + rotation.apply(offset)
        quaternions = np.roll((rotation * then if then else rotation).as_quat(), 1, axis=1)
        return list(map(Pose, points, quaternions))

    parts: dict[str, list[Pose] | list[Hand]] = {"head": poses("Head", proportions.eyes)}
    for side, flip in SIDES.items():
        grip = Rotation.from_quat(np.roll(GRIPS[side], -1))
        parts[side.lower()] = list(map(Hand, poses(side + "Hand", proportions.palm * flip, grip)))
        if trackers:
            parts[f"{side.lower()}_foot"] = poses(side + "Foot", np.zeros(3))
            parts["hips"] = poses("Hips", np.zeros(3))
    frames = (dict(zip(parts, row, strict=True)) for row in zip(*parts.values(), strict=True))
    return Capture(path.name, proportions, joints, [Targets(**frame) for frame in frames])


def _symmetric(joints: dict[str, Floats]) -> dict[str, Floats]:
    """The joints made symmetric, as the mean of both sides, and measured from the pelvis."""
    from_pelvis = {name: joint - joints["Hips"] for name, joint in joints.items()}
    mean = {}
    for name, position in from_pelvis.items():
        other = name.replace("Left", "Right") if "Left" in name else name.replace("Right", "Left")
        mean[name] = (position + from_pelvis.get(other, position * (1, -1, 1)) * (1, -1, 1)) / 2
    return mean


def _stature(rest: dict[str, Floats]) -> float:
    """The height from the ankle to the head's joint, with straight legs."""
    hip, knee, ankle = (rest["Left" + bone] for bone in LIMBS[:3])
    leg = np.linalg.norm(knee - hip) + np.linalg.norm(ankle - knee)
    return float(leg + rest["Head"][2] - hip[2])


def _proportions_of(rest: dict[str, Floats], size: float) -> Proportions:
    """What calibration and the editor would give: their lengths of bone, lying as ours do."""
    scale = HEIGHT / STATURE
    theirs = {name: size * position for name, position in rest.items()}
    offsets = scale * OFFSETS
    theirs.setdefault("Spine", theirs["Chest"] / 2)
    for side in SIDES:
        to_collar = JOINTS[INDEX[side + "Shoulder"]] - JOINTS[INDEX[side + "UpperArm"]]
        theirs[side + "Shoulder"] = theirs[side + "UpperArm"] + scale * to_collar
    for index, bone in enumerate(BONES):
        if bone.parent and bone.name in (*JUDGED, "Spine", "LeftShoulder", "RightShoulder"):
            offset = theirs[bone.name] - theirs[bone.parent]
            if bone.name.endswith(("LowerLeg", "Foot", "LowerArm", "Hand")):  # beside a hinge
                offset = offsets[index] * np.linalg.norm(offset) / np.linalg.norm(offsets[index])
            offsets[index] = offset
    foot = INDEX["LeftFoot"]
    leg_drop = offsets[[PARENTS[PARENTS[foot]], PARENTS[foot], foot], 2].sum()
    offsets[0] = (0.0, 0.0, scale * ANKLE[2] - leg_drop)
    return Proportions(offsets, scale)
