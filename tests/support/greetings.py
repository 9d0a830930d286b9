"""Meetings with a user who holds out a hand, and where an NPC's palm is drawn."""

import numpy as np

from npc.body.pose import pose
from npc.body.skeleton import BACK_OF_HAND, INDEX, SIDES, on_hand
from passerby_base.rotations import axis_angle_matrices
from worlds import TICK


def greet(meeting, user, seconds, until=None, looks_at=None, name="ada"):
    """Plays a `Greeter`, who looks the NPC in the eye unless told otherwise."""
    sim = meeting.sim
    for _ in range(round(seconds / TICK)):
        if until and meeting.of(until):
            break
        snapshot = sim.snapshot()
        eyes = snapshot.eyes(snapshot.names.index(name))
        meeting.step(user.frame(sim.time, eyes if looks_at is None else looks_at))
    return meeting


def in_world(snapshot, point, scale=1.0):
    turn = axis_angle_matrices(np.array([0.0, 0, 1]), snapshot.headings[0])
    return snapshot.positions[0] + scale * turn @ point


def drawn_palm(snapshot, side):
    """The first NPC's palm and the way that it faces, as the vertex shader would place its skin."""
    flip = SIDES[side.title()]
    bone = pose(snapshot.postures, np.arange(1), snapshot.clips)[0, INDEX[side.title() + "Hand"]]
    skin = bone @ (*on_hand(0.05, -0.019, 0.0) * flip, 1)  # the middle of the mesh's ellipsoid
    normal = in_world(snapshot, bone[:, :3] @ (-BACK_OF_HAND * flip)) - snapshot.positions[0]
    return in_world(snapshot, skin, snapshot.looks["scale"][0]), normal
