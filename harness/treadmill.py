"""One person, moved along any path, and where their bones then are."""

import numpy as np

from npc.animation.animator import Animator
from npc.body.clips import SHIPPED_CLIPS
from npc.body.legs import HEEL_BACK
from npc.body.pose import at_rest, pose
from npc.body.skeleton import ANKLE, BALL, INDEX, JOINTS, SIDES
from npc.interface import NpcBodies
from worlds import TICK

ONLY = np.arange(1)


def bone_point(matrices, bone, point):
    """Where a bone takes a point of the rest pose, at each tick."""
    return matrices[:, INDEX[bone]] @ (*point, 1)


def joints(matrices):
    return np.einsum("nbij,bj->nbi", matrices, np.pad(JOINTS, ((0, 0), (0, 1)), constant_values=1))


class Treadmill:
    """An animator for one body, which keeps every tick's pose."""

    def __init__(self, scale=1.0, girth=0.3, stance=0, library=SHIPPED_CLIPS):
        self.scale = scale
        self.postures = at_rest(1)
        self._library = library
        self.postures.manners[0] = girth, 0.0, 1.2, stance, scale, scale
        self.bodies = NpcBodies(np.zeros((1, 3)), np.zeros((1, 2)), np.zeros(1), np.ones(1))
        rng = np.random.default_rng(0)
        self.animator = Animator(self.bodies, self.postures, np.array([scale]), library, rng)
        self.frames = []

    def go(self, seconds, velocity=(0, 0), facing=np.nan):
        """Walk for a time. The velocity is reached as in the crowd, in about half a second."""
        bodies = self.bodies
        self.animator.facing[0] = np.radians(facing)
        for _ in range(round(seconds / TICK)):
            bodies.velocities += (velocity - bodies.velocities) * TICK / 0.35
            bodies.positions[:, :2] += bodies.velocities * TICK
            self.animator.step(TICK)
            matrices = pose(self.postures, ONLY, self._library)[0]
            self.frames.append((matrices, bodies.positions[0].copy(), bodies.headings[0]))
        return self

    @property
    def matrices(self):
        """(tick, bone, 3, 4), in model space."""
        return np.array([frame[0] for frame in self.frames], float)

    def trace(self, bone, point):
        """Where a point of the rest pose has been in the world."""
        _, places, headings = map(np.array, zip(*self.frames, strict=True))
        x, y, z = self.scale * bone_point(self.matrices, bone, point).T
        cos, sin = np.cos(headings), np.sin(headings)
        return places + np.column_stack([cos * x - sin * y, sin * x + cos * y, z])

    def footfalls(self, side):
        """For each spell on the ground, the ticks that it lasted and the metres that it slid.

        Only the posed bones are consulted: a heel or a ball within 4 mm of the ground is on it.
        """
        heel = self.trace(side + "Foot", SIDES[side] * (ANKLE[0] - HEEL_BACK, ANKLE[1], 0))
        ball = self.trace(side + "Toes", SIDES[side] * (*BALL[:2], 0))
        assert min(heel[:, 2].min(), ball[:, 2].min()) > -0.006
        down = np.array([np.maximum(trace[1:, 2], trace[:-1, 2]) < 0.004 for trace in (heel, ball)])
        moved = np.array([np.hypot(*np.diff(trace[:, :2], axis=0).T) for trace in (heel, ball)])
        slid = np.where(down, moved, np.inf).min(axis=0)
        spells = np.split(slid, np.flatnonzero(np.diff(np.isinf(slid))) + 1)
        return np.array([(len(spell), spell.sum()) for spell in spells if np.isfinite(spell[0])])
