"""Carries an animation made for another rig over to our skeleton."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from npc.body.imported_clip import ImportedClip
from npc.body.skeleton import ALONG_ARM, BACK_OF_HAND, BONES, INDEX, PARENTS, SIDES, UP
from passerby_base.arrays import Floats
from passerby_base.vectors import unit
from worlds.assets.limits import MAX_SECONDS, ModelError, at_most, damaged
from worlds.assets.model import Z_UP_FROM
from worlds.assets.retargeting.bone_mapping import match_bones
from worlds.assets.retargeting.floor_contact import FRAME_RATE, hip_shifts
from worlds.assets.retargeting.humanoid import EYES, Matches
from worlds.assets.retargeting.rest_pose import RestPoseFit, fit_rest_pose
from worlds.assets.retargeting.rig import AnimatedRig, Animation, Rig
from worlds.assets.retargeting.short_legs import has_short_legs, lay_legs_down, tuck_arms_in

POSE_SECONDS = 2.0
"""Seconds for which a single pose is held."""
RELAXED_CURL = np.radians(18)


class SourceRig(NamedTuple):
    """The rig that animations were made for, matched to our skeleton."""

    rig: Rig
    matches: Matches
    how: str
    fit: RestPoseFit
    captured: bool


def match_source_rig(animated: AnimatedRig, bone_map: Mapping[str, str]) -> SourceRig:
    """A file's rig, matched to our skeleton."""
    rig, animations, captured = animated
    if not animations:
        raise ModelError("it has no animations. Export it again, with Animation turned on.")
    try:
        matches, how = match_bones(rig, bone_map)
    except ModelError as fault:
        # Some captures rest with every bone along one axis, but they begin standing.
        first = animations[0].placed(rig, range(len(rig.names)), np.zeros(1))[0]
        try:
            matches, how = match_bones(rig := replace(rig, rest=first), bone_map)
        except ModelError:
            raise fault from None
    matches = {name: node for name, node in matches.items() if name not in EYES}
    fit = fit_rest_pose(rig, matches, feet_follow_shins=captured)
    return SourceRig(rig, matches, how, fit, captured)


def retarget(
    source: SourceRig,
    animation: Animation,
    name: str,
    *,
    start: float = 0.0,
    end: float | None = None,
    up: str | None = None,
    whole_body: bool = True,
) -> ImportedClip:
    """An animation as a clip of ours. It plays on the spot, and starts facing as the NPC does."""
    times = _sample_times(animation, start, end)
    positions, world = sample_animation(source, animation, times, up)
    if has_short_legs(source.fit.joints):
        lay_legs_down(world)
        tuck_arms_in(world)
    shifts = hip_shifts(world, positions, source.fit.joints)
    seconds = float(times[-1] - times[0]) or POSE_SECONDS
    return ImportedClip(name, _quaternions(world), shifts, seconds, whole_body)


def sample_animation(
    source: SourceRig, animation: Animation, times: Floats, up: str | None = None
) -> tuple[dict[str, Floats], Floats]:
    """Where their joints are, in the file's units, and our bones' rotations, all along our axes."""
    placed = animation.placed(source.rig, source.matches.values(), times)
    if not (np.abs(placed) < 1e15).all():
        raise damaged("a bone is scaled or moved beyond all bounds")
    positions = dict(zip(source.matches, placed[..., :3, 3].swapaxes(0, 1), strict=True))
    to_ours = _to_our_axes(positions, up or _guess_up(positions, source), source.captured)
    positions = {bone: points @ to_ours.T for bone, points in positions.items()}

    rest = source.rig.rest[list(source.matches.values()), :3, :3]
    changes = _nearest_rotations(placed[..., :3, :3] @ np.linalg.pinv(rest))
    world = np.empty((len(times), len(BONES), 3, 3))
    for bone, change in zip(source.matches, changes.swapaxes(0, 1), strict=True):
        to_our_rest = source.fit.rotations[bone] @ source.fit.upright
        world[:, INDEX[bone]] = to_ours @ change @ to_our_rest.T
    for index, ours in enumerate(BONES):
        if ours.name not in source.matches:
            world[:, index] = world[:, PARENTS[index]] @ _default_rotation(ours.name)
    return positions, world


def _sample_times(animation: Animation, start: float, end: float | None) -> Floats:
    stop = animation.seconds if end is None else min(end, animation.seconds)
    if start > 0 and start >= stop:
        raise ModelError(
            f"start must come before end, within the {animation.seconds:.2f} s that it lasts."
        )
    at_most(stop - start, MAX_SECONDS, "seconds", "Choose a part with start and end.")
    if stop - start < 2 / FRAME_RATE:
        return np.full(2, start)
    return np.linspace(start, stop, round((stop - start) * FRAME_RATE) + 1)


def _guess_up(positions: dict[str, Floats], source: SourceRig) -> str:
    """Which axis is up. BVH does not say, and a rig may rest along one and move along another."""
    feet_to_head = 2 * positions["Head"] - positions["LeftFoot"] - positions["RightFoot"]
    _, y, z = unit(feet_to_head).mean(axis=0)
    _, resting_y, resting_z = source.fit.upright[2]
    return "z" if source.captured and z + 0.5 * resting_z > y + 0.5 * resting_y else "y"


def _to_our_axes(positions: dict[str, Floats], up: str, captured: bool) -> Floats:
    """The rotation from the file's axes to those of the first upright stance."""
    upright = unit(positions["Head"] - positions["Hips"]) @ Z_UP_FROM[up][2] > 0.9
    at = {bone: points[upright.argmax()] for bone, points in positions.items()}
    across = [unit(at[f"Left{part}"] - at[f"Right{part}"]) for part in ("UpperLeg", "UpperArm")]
    x, y, _ = Z_UP_FROM[up] @ np.sum(across, axis=0)
    heading = np.arctan2(-x, y)
    if not captured:  # an animator faces an axis, though a boxer's hips do not
        heading = np.round(heading / (np.pi / 2)) * np.pi / 2
    return Rotation.from_rotvec(-heading * UP).as_matrix() @ Z_UP_FROM[up]


def _nearest_rotations(matrices: Floats) -> Floats:
    u, _, vt = np.linalg.svd(matrices)
    u[..., 2] *= np.sign(np.linalg.det(u @ vt))[..., None]
    return u @ vt


def _default_rotation(bone: str) -> Floats:
    """How a bone that they lack lies from its parent. Straight fingers would look like paddles."""
    if "Thumb" in bone or not bone.endswith(("Proximal", "Intermediate", "Distal")):
        return np.eye(3)
    flip = SIDES["Left" if bone.startswith("Left") else "Right"]
    hinge = np.cross(BACK_OF_HAND * flip, ALONG_ARM * flip)
    return Rotation.from_rotvec(RELAXED_CURL * hinge).as_matrix()


def _quaternions(world: Floats) -> Floats:
    """(frame, bone, 4): each bone's rotation from its parent, with w first."""
    local = world.copy()
    local[:, 1:] = world[:, PARENTS[1:]].mT @ world[:, 1:]
    found = Rotation.from_matrix(local.reshape(-1, 3, 3)).as_quat().reshape(*local.shape[:2], 4)
    found = np.roll(found, 1, axis=2)
    # Of a rotation's two quaternions, each frame takes the one nearer the frame before.
    found[0] *= np.where(found[0, :, :1] < 0, -1, 1)
    flips = np.where(np.sum(found[1:] * found[:-1], axis=2) < 0, -1, 1)
    found[1:] *= np.cumprod(flips, axis=0)[..., None]
    return found
