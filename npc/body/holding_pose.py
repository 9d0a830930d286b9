"""Lays the pose for what is in hand over the rest of a body's.

`hold_item` blends the arms' clips in. `grip_items` then puts the hands at their places, on skinning
matrices, and so serves our skeleton and imported ones alike.
"""

import math

import numpy as np

from npc.body import items
from npc.body.arm_ik import Rig, bone_rotation, place_palm, posed_point
from npc.body.blending import ClipFrames, blend_clip
from npc.body.clips import CLIP_NAMES, FIRST_STANCE
from npc.body.items import CALL, CUP, LUGGAGE, PHONE, PRAM, SHOPPING, SIP, WHEELCHAIR
from npc.body.legs import LIFT, X
from npc.body.postures import GIRTH, HEIGHT, LEANING, SCALE, SITTING, STANCE, Postures, placement_of
from npc.body.reach import GRIP, WEIGHT, is_carrying, weight_of
from npc.body.skeleton import EYE_HEIGHT, INDEX, JOINTS
from passerby_base.arrays import Floats, Floats32
from passerby_base.easing import ramp, smoothstep
from passerby_base.jit import njit
from passerby_base.rotations import (
    Quaternion,
    from_axis_angle,
    from_yaw_pitch,
    mirrored,
    multiply,
    nlerp,
    rotate,
)
from passerby_base.vectors import ZERO, Vector, add, add_scaled, scaled, subtract, vector_at

IN_POCKET = 0.25
"""The weight up to which a thing is coming out of a pocket, and the arm has yet to rise."""
PUSH_SHARE = 0.35
"""The share of a wheelchair's cycle for which the hands drive the rims."""
PUSH_FROM, PUSH_TO = math.radians(-18), math.radians(42)
"""Ahead of the top of a rim."""

_CLIPS = {
    PHONE: ("read phone", "hang free"),
    CALL: ("call", "hang free"),
    **dict.fromkeys((CUP, SIP), ("hold cup", "hang free")),
    PRAM: ("push left", "push right"),
    WHEELCHAIR: ("hold left rim", "hold right rim"),
}
_ARM_CLIPS = np.array([
    [CLIP_NAMES.index(name) for name in _CLIPS.get(item, ("carry", "hang free"))]
    for item in range(len(items.ITEMS))
])  # fmt: skip
"""By item: the clips of the left arm and of the right."""
_HEAD, _UPPER_ARMS = INDEX["Head"], (INDEX["LeftUpperArm"], INDEX["RightUpperArm"])
_HEAD_AHEAD = float(JOINTS[_HEAD, 0])
_AHEAD, _LEFT = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0)


@njit(cache=True)
def taken_out(postures: Postures, row: int) -> float:
    """How far the hand has got to where it holds its item, from 0 to 1."""
    item, weight = postures.held[row], postures.held_weights[row]
    if item == SIP:
        return 1.0
    return smoothstep(ramp(weight, IN_POCKET if item <= CUP else 0.0, 1.0))


@njit(cache=True)
def set_down(postures: Postures, row: int) -> float:
    """How far someone who sits or leans has put their bag on the ground, from 0 to 1."""
    supported = postures.support[row, SITTING] + postures.support[row, LEANING]
    return smoothstep(ramp(supported, 0.3, 0.9))


@njit(cache=True)
def reaching(postures: Postures, row: int, side: int) -> float:
    """How far a hand is held out to someone, from 0 to 1."""
    reach = postures.reaches[row]
    return weight_of(reach) if int(reach[WEIGHT] > 0) == side else 0.0


@njit(cache=True)
def held_out(postures: Postures, row: int, side: int) -> float:
    """The same, for a hand that has something in it."""
    return reaching(postures, row, side) * is_carrying(postures.reaches[row, GRIP])


@njit(cache=True)
def let_go(postures: Postures, row: int) -> float:
    """How far the left hand has left its item, to be held out empty."""
    return reaching(postures, row, 0) - held_out(postures, row, 0)


@njit(cache=True)
def hold_item(
    postures: Postures, row: int, build: int, frames: ClipFrames, on_top: bool, rotations: Floats
) -> None:
    """Pose the right arm for an item under the upper-body clips, or the left `on_top` of them."""
    item, weight = postures.held[row], taken_out(postures, row)
    walking = min(postures.walking[row], 1.0)
    if on_top and item == SHOPPING:
        weight *= 1.0 - set_down(postures, row)
    elif not on_top and item < PRAM:
        stance = int(postures.manners[row, STANCE])
        takes_both = stance > 0 and frames.effects[FIRST_STANCE + stance - 1, _UPPER_ARMS[0]] != 0
        weight *= takes_both * ramp(postures.settled[row], 0.0, 0.1) * (1.0 - walking)
        weight *= 1.0 - set_down(postures, row)
    clip = _ARM_CLIPS[item, int(not on_top)]
    # The swing is in the middle at a quarter of the stride, which is thus the pose at rest.
    phase = 0.25 + walking * (abs((postures.cycles[row, 1] + 0.5) % 1.0 - 0.5) - 0.25)
    blend_clip(frames, clip, build, phase, (0.0, 0.0, weight), True, ZERO, rotations)


@njit(cache=True)
def grip_items(matrices: Floats32, rig: Rig, postures: Postures, frames: ClipFrames) -> None:
    """Change (n, bone, 3, 4) matrices, so that the hands are on what each holds."""
    for row in range(len(matrices)):
        item = postures.held[row]
        if item == items.NOTHING or item == SHOPPING:
            continue
        body = matrices[row]
        if item <= SIP:
            point, turn, in_hand, elbow = _raised_grip(body, rig, postures, row)
        else:
            point, turn, elbow = handle_grip(postures, row)
            point, in_hand = scaled(rig.scale, point), items.IN_FIST
        x, y, z = add_scaled(point, -rig.scale, rotate(turn, in_hand))
        for side in range(2 if item >= PRAM else 1):
            flip = 1.0 - 2 * side
            weight = taken_out(postures, row) ** 2 * (1.0 - reaching(postures, row, side))
            for layer in range(2 * side):  # the right hand lets go for a clip that needs it
                clip = postures.clips[row, layer]
                if clip >= 0 and frames.effects[clip, _UPPER_ARMS[1]]:
                    weight *= 1.0 - smoothstep(postures.clip_weights[row, layer])
            if weight > 0:
                outward = elbow[0], flip * elbow[1], elbow[2]
                place_palm(body, rig, side, (x, flip * y, z), mirrored(turn, flip), outward, weight)


@njit(cache=True)
def handle_grip(postures: Postures, row: int) -> tuple[Vector, Quaternion, Vector]:
    """Where the left hand holds a thing that is on the ground, its turn, and the elbow's way."""
    item, girth = postures.held[row], postures.manners[row, GIRTH]
    walking = min(postures.walking[row], 1.0)
    if item == PRAM:
        palm_down = from_axis_angle(_AHEAD, math.pi / 2)
        return items.PRAM_HANDLE, multiply(from_yaw_pitch(0.0, 0.2), palm_down), (-0.6, 0.6, -1.0)
    if item == WHEELCHAIR:
        angle, lifted = _push(postures.cycles[row, 1] % 1.0)
        radius = items.RIM_RADIUS + 0.012 * lifted  # so little that they can rest anywhere
        spoke = radius * math.sin(angle), items.RIM_ASIDE, radius * math.cos(angle)
        turn = from_yaw_pitch(0.0, math.pi / 2 - 0.25 + 0.2 * angle)
        return add(items.CHAIR_AXLE, spoke), turn, (-1.0, 0.7, 0.0)
    if item == LUGGAGE:
        point = 0.12 - 0.3 * walking, 0.33 + 0.04 * girth, 0.84 - 0.055 * walking
        palm_back = from_axis_angle(_AHEAD, math.pi / 2)
        turn = multiply(from_yaw_pitch(0.0, 0.9 + 0.85 * walking), palm_back)
        return point, turn, (-1.0, 0.3, 0.0)
    tip = stick_tip(postures, row)
    slant = 0.6 * (tip[0] - 0.15) * walking + 0.04 * postures.support[row, SITTING]
    height = tip[2] + math.sqrt(items.STICK_LENGTH**2 - slant * slant)
    turn = from_yaw_pitch(0.0, math.pi / 2 - 0.3 - slant - 0.7 * postures.support[row, SITTING])
    return (tip[0] - slant, tip[1], height), turn, (-1.0, 0.3, -0.3)


@njit(cache=True)
def stick_tip(postures: Postures, row: int) -> Vector:
    """Where a stick's tip is. It is planted and lifted with the foot on the other side."""
    foot, sitting = postures.feet[row, 1], smoothstep(postures.support[row, SITTING])
    ahead = min(max(foot[X], -0.45), 0.4) + 0.15
    ahead += spot_ahead(postures, row) - sitting * (ahead + 0.07)
    aside = 0.28 + 0.05 * postures.manners[row, GIRTH] - 0.05 * sitting
    return ahead, aside, foot[LIFT] * (1.0 - sitting)


@njit(cache=True)
def spot_ahead(postures: Postures, row: int) -> float:
    """How far ahead the spot is where someone stood, who now sits or leans."""
    support, manners = postures.support[row], postures.manners[row]
    if support[SITTING] <= 0 and support[LEANING] <= 0:
        return 0.0
    place = placement_of(support, postures.held[row], manners)
    return -place.eyes_ahead / max(manners[SCALE], 0.05)


@njit(cache=True)
def _push(phase: float) -> tuple[float, float]:
    """How far round a rim the hand is, and how far off it on its way back, from 0 to 1."""
    back = ramp(phase, PUSH_SHARE, 1.0)
    share = smoothstep(ramp(phase, 0.0, PUSH_SHARE)) - smoothstep(back)
    return PUSH_FROM + share * (PUSH_TO - PUSH_FROM), math.sin(math.pi * back)


@njit(cache=True)
def _raised_grip(
    body: Floats32, rig: Rig, postures: Postures, row: int
) -> tuple[Vector, Quaternion, Vector, Vector]:
    """Where a phone or a cup is, the hand's turn, the thing's place in it, and the elbow's way."""
    item, girth = postures.held[row], postures.manners[row, GIRTH]
    head = bone_rotation(body, _HEAD)
    if item == CALL:
        turn = multiply(head, multiply(from_yaw_pitch(-0.25, 0.0), from_yaw_pitch(0.0, -1.8)))
        return (
            _by_head(body, rig, (0.05, 0.11, 1.515)),
            turn,
            items.CALL_IN_HAND,
            (0.5, 0.3, -1.0),
        )
    left, right = _UPPER_ARMS
    shoulder = posed_point(body, left, vector_at(rig.joints, left))
    across = subtract(shoulder, posed_point(body, right, vector_at(rig.joints, right)))
    facing = from_yaw_pitch(0.6 * math.atan2(-across[0], across[1]), 0.0)
    offset = (0.3, 0.04, -0.11) if item == PHONE else (0.28, 0.11, -0.17)
    offset = rotate(facing, add_scaled(offset, girth, (0.05, 0.01, 0.02)))
    x, y, z = add_scaled(add_scaled(shoulder, -0.5, across), rig.scale, offset)
    above_rail = (postures.support[row, HEIGHT] / postures.manners[row, SCALE] + 0.13) * rig.scale
    point = x, y, z + smoothstep(postures.support[row, LEANING]) * max(above_rail - z, 0.0)
    elbow = -0.2, 0.45 + 0.4 * girth, -1.0
    if item == PHONE:
        screen_to_face = multiply(from_yaw_pitch(-math.pi / 2, 0.0), from_axis_angle(_AHEAD, -0.85))
        turn = multiply(screen_to_face, from_axis_angle(_LEFT, -items.PHONE_SLANT))
        return point, multiply(facing, turn), items.PHONE_IN_HAND, elbow
    round_cup = from_yaw_pitch(-0.5, 0.0)
    turn = multiply(facing, round_cup)
    if item == SIP:
        sip = smoothstep(1.0 - postures.held_weights[row])
        point = add_scaled(point, sip, subtract(_by_head(body, rig, (0.184, 0.0, 1.458)), point))
        tipped = multiply(head, multiply(from_yaw_pitch(0.0, -0.85), round_cup))
        turn = nlerp(turn, tipped, sip**3)
        elbow = add_scaled(elbow, sip, (0.4, 0.3, 0.0))
    return point, turn, items.CUP_IN_HAND, elbow


@njit(cache=True)
def _by_head(body: Floats32, rig: Rig, point: Vector) -> Vector:
    """Where a point beside our head at rest is, by this body's head."""
    eyes = rig.joints[_HEAD, 0], rig.joints[_HEAD, 1], rig.scale * EYE_HEIGHT
    from_eyes = subtract(point, (_HEAD_AHEAD, 0.0, EYE_HEIGHT))
    return posed_point(body, _HEAD, add_scaled(eyes, rig.scale, from_eyes))
