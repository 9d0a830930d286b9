"""Draws the user's own hands, with fingers that close on trigger and grip."""

import moderngl
import numpy as np

from npc.arrays import Floats
from npc.body import skeleton
from npc.body.mannequin import Mannequin
from npc.body.skeleton import BONES, INDEX, JOINTS, PARENTS, SIDES
from passerby.render.batches import Batch
from passerby.render.models import Models
from passerby.render.people import INSTANCE
from passerby.render.programs import TEXTURE_UNITS, Programs
from worlds import Hand

GLOVE, CUFF = 0xE4E6E8, 0x36506E
OPEN = np.array([0.05, 0.12, 0.24, 0.3, 0.36])
CLOSED = np.array([0.6, 0.72, 0.85, 0.85, 0.85])
"""How far the thumb and each finger curl. Closed, they still hold a controller."""
STEPS = 16
PALM = skeleton.on_hand(0.06, -0.03, 0.0)
"""Where a controller's handle lies."""


class Gloves:
    def __init__(self, programs: Programs, models: Models, origin: Floats) -> None:
        self._program, self._origin = programs.load("people", "people"), origin
        self._batch = Batch(programs.gl, models["gloves"][0], INSTANCE)
        self._bones = programs.gl.texture((3 * len(BONES), 1), 4, dtype="f4")
        self._bones.filter = moderngl.NEAREST, moderngl.NEAREST
        self._instance = np.zeros(1, INSTANCE)
        self._instance["build"], self._instance["worn_colours"] = (1, 0, 0, 0), (CUFF, GLOVE, 0)
        self._rows = {side: skeleton.with_children(side + "Hand") for side in SIDES}
        self._curls = {side: _curls(side, self._rows[side]) for side in SIDES}
        self._is_index = np.array(["Index" in BONES[row].name for row in self._rows["Left"]])

    def draw(self, left: Hand | None, right: Hand | None) -> None:
        hands = {"Left": left, "Right": right}
        shown = {side: hand for side, hand in hands.items() if hand and hand.tracked}
        if not shown:
            return
        matrices = np.zeros((len(BONES), 3, 4), np.float32)  # a hand left at 0 has no size
        for side, hand in shown.items():
            trigger, grip = (self._curls[side][round(v * STEPS)] for v in (hand.trigger, hand.grip))
            placed = hand.pose.axes.T @ np.where(self._is_index[:, None, None], trigger, grip)
            placed[:, :, 3] += hand.pose.position - self._origin
            matrices[self._rows[side]] = placed
        self._bones.write(matrices)
        self._bones.use(TEXTURE_UNITS["bones"])
        self._batch.draw(self._program, self._instance)


def _curls(side: str, rows: list[int]) -> Floats:
    """(step, bone, 3, 4): from the rest pose to the frame of `Hand.pose`, from open to closed."""
    flip, body = SIDES[side], Mannequin()
    axes = np.array([skeleton.ALONG_ARM, flip[1] * skeleton.BACK_OF_HAND, skeleton.FORWARD]) * flip
    matrices = np.zeros((STEPS + 1, len(BONES), 3, 4))
    matrices[:, INDEX[side + "Hand"]] = np.column_stack([axes, -axes @ (PALM * flip)])
    for step, posed in enumerate(matrices):
        body.hand(side, (OPEN + (CLOSED - OPEN) * step / STEPS).tolist(), spread=-0.45)
        for row in rows[1:]:
            turn, parent = body.rotations[row], posed[PARENTS[row]]
            posed[row] = parent[:, :3] @ np.column_stack([turn, JOINTS[row] - turn @ JOINTS[row]])
            posed[row, :, 3] += parent[:, 3]
    return matrices[:, rows]
