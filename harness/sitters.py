"""A few people who stand at spots, and can be told to sit or lean there."""

import numpy as np

from npc.animation.animator import Animator
from npc.animation.reaching import Reaching
from npc.animation.support import Support
from npc.body.clips import SHIPPED_CLIPS
from npc.body.looks import eye_heights, manners_of, stride_scales
from npc.body.pose import at_rest, pose
from npc.interface import NpcBodies
from worlds import TICK


class Sitters:
    """Bodies that are stepped as a simulation's are, and so are moved to their spots each tick."""

    def __init__(self, looks, spots, heading=0.0, library=SHIPPED_CLIPS):
        count = len(looks)
        self.looks = looks
        self.rows = np.arange(count)
        self.spots = np.array(spots, float)
        self.velocities = np.zeros((count, 2))
        self.postures = at_rest(count)
        self.postures.manners[:] = manners_of(looks)
        positions = np.column_stack([self.spots, np.zeros(count)])
        headings = np.full(count, heading)
        self.bodies = NpcBodies(positions, np.zeros((count, 2)), headings, eye_heights(looks))
        self.support = Support(self.bodies, self.postures)
        self.reaching = Reaching(self.bodies, self.postures)
        rng = np.random.default_rng(0)
        self.animator = Animator(self.bodies, self.postures, stride_scales(looks), library, rng)
        self.animator.footwork.place(self.rows.tolist(), positions, headings)

    def wait(self, seconds):
        for _ in range(round(seconds / TICK)):
            self.spots += TICK * self.velocities
            self.bodies.move(self.rows, self.spots, self.velocities)
            self.support.step(TICK)
            self.animator.step(TICK)
            self.reaching.step(TICK)

    def fields(self):
        """Those of a snapshot that describe these people."""
        return {
            "ids": self.rows,
            "names": tuple(map(str, self.rows)),
            "looks": self.looks,
            "positions": self.bodies.positions.copy(),
            "headings": self.bodies.headings.copy(),
            "eye_heights": self.bodies.eye_heights.copy(),
            "postures": self.postures._make(array.copy() for array in self.postures),
        }

    def matrices(self):
        return pose(self.postures, self.rows, self.animator.library).astype(float)

    def in_world(self, points, row=0):
        """Where points of a person's model space are."""
        x, y, z = self.looks["scale"][row] * np.transpose(points)
        cos, sin = np.cos(self.bodies.headings[row]), np.sin(self.bodies.headings[row])
        return self.bodies.positions[row] + np.transpose([cos * x - sin * y, sin * x + cos * y, z])
