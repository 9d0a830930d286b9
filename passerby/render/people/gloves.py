"""Draws the user's own hands, with fingers that close on trigger and grip."""

import numpy as np

from npc.body import skeleton
from npc.body.looks import LOOK
from npc.body.meshes.parts import PartMaterial
from npc.body.pose_builder import PoseBuilder
from npc.body.skeleton import BONES, INDEX, JOINTS, PARENTS, SIDES
from passerby.render.gl.batches import Batch
from passerby.render.gl.programs import TEXTURE_UNITS, Programs
from passerby.render.mesh_cache import MeshCache
from passerby.render.people import shader_attributes
from passerby.render.people.shader_attributes import BoneTexture
from passerby_base.arrays import Floats
from worlds import Hand

GLOVE, CUFF = 0xE4E6E8, 0x36506E
OPEN = np.array([0.05, 0.12, 0.24, 0.3, 0.36])
CLOSED = np.array([0.6, 0.72, 0.85, 0.85, 0.85])
"""How far the thumb and each finger curl. Closed, they still hold a controller."""
STEPS = 16
PALM = skeleton.on_hand(0.06, -0.03, 0.0)
"""Where a controller's handle lies."""


class Gloves:
    """Hands without a body, for a user who has no avatar."""

    def __init__(self, programs: Programs, meshes: MeshCache, origin: Floats) -> None:
        self._program = shader_attributes.people_program(programs, PartMaterial.BOTTOM)
        self._origin = origin
        self._batch = Batch(programs.gl, meshes["gloves"][0], shader_attributes.NEAR)
        self._bones = BoneTexture(programs.gl)
        look = np.zeros(1, LOOK)
        look["scale"] = 1
        look["shoe_colour"], look["accent_colour"] = GLOVE, CUFF
        self._looks = shader_attributes.looks_texture(programs.gl, look)
        self._curls = {side: _curls(side) for side in SIDES}

    def draw(self, left: Hand | None, right: Hand | None) -> None:
        hands = {"Left": left, "Right": right}
        shown = {side: hand for side, hand in hands.items() if hand and hand.tracked}
        if not shown:
            return
        matrices = np.zeros((len(BONES), 3, 4), np.float32)  # a hand left at 0 has no size
        for side, hand in shown.items():
            placement = np.empty((3, 4))
            placement[:, :3], placement[:, 3] = hand.pose.axes.T, hand.pose.position - self._origin
            curl = self._curls[side][round(hand.trigger * STEPS), round(hand.grip * STEPS)]
            matrices[_bones_of(side)] = placement @ curl
        self._bones.clear()
        self._bones.add(matrices[None])
        self._bones.bind()
        self._looks.use(TEXTURE_UNITS["looks"])
        self._batch.draw(self._program, bytes(shader_attributes.NEAR.itemsize))


def _bones_of(side: str) -> slice:
    return slice(INDEX[side + "Hand"], INDEX[side + "LittleDistal"] + 1)


def _curls(side: str) -> Floats:
    """(trigger, grip, bone, 4, 4): from the rest pose to the frame of `Hand.pose`."""
    flip = SIDES[side]
    builder = PoseBuilder()
    bones = _bones_of(side)
    axes = np.array([skeleton.ALONG_ARM, flip[1] * skeleton.BACK_OF_HAND, skeleton.FORWARD]) * flip
    matrices = np.tile(np.eye(4), (STEPS + 1, len(BONES), 1, 1))
    matrices[:, bones.start, :3] = np.column_stack([axes, -axes @ (PALM * flip)])
    for step, posed in enumerate(matrices):
        builder.hand(side, (OPEN + (CLOSED - OPEN) * step / STEPS).tolist(), spread=-0.45)
        for row in range(bones.start + 1, bones.stop):
            turn = builder.rotations[row]
            posed[row, :3] = np.column_stack([turn, JOINTS[row] - turn @ JOINTS[row]])
            posed[row] = posed[PARENTS[row]] @ posed[row]
    is_index = np.array(["Index" in bone.name for bone in BONES[bones]])[:, None, None]
    return np.where(is_index, matrices[:, None, bones], matrices[None, :, bones])
