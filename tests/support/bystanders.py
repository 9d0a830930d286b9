"""People who stand in a bare world, for the tests of what they do unprompted."""

import math

import numpy as np

from npc.animation.face import MOUTH
from tests.support.meetings import npc
from worlds import TICK


def ring(names, centre=(6, 0), radius=0.7, personality="neutral"):
    """The tables of people who face the middle of a ring."""
    angles = [math.tau * k / len(names) for k in range(len(names))]
    places = [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles]
    return [
        npc(name, place, (math.degrees(angle) + 180) % 360, personality)
        for name, place, angle in zip(names, places, angles, strict=True)
    ]


def people_of(meeting):
    return meeting.sim._people


def rows_of(meeting, names):
    return [list(people_of(meeting)._board.names).index(name) for name in names]


class Watch:
    """What snapshots show of everyone, at every third tick of some seconds."""

    EVERY = 3 * TICK

    def __init__(self, meeting, seconds, at=(-9, 0, 1.6)):
        shots = [meeting.look(at, self.EVERY).sim.snapshot() for _ in range(round(30 * seconds))]
        names = np.array([*shots[0].clips.names, ""])
        self.clips = np.array([names[shot.postures.clips[:, 1]] for shot in shots])
        self.faces = np.array([shot.postures.faces for shot in shots])
        self.gazes = np.array([shot.postures.gaze_points for shot in shots])
        self.eyes = np.array([[shot.eyes(k) for k in range(len(shot.ids))] for shot in shots])

    @property
    def speaking(self):
        """(time, person): whose mouth opens and shuts within a quarter second, and not to laugh."""
        mouths = np.pad(self.faces[..., MOUTH], ((4, 4), (0, 0)), "edge")
        windows = np.lib.stride_tricks.sliding_window_view(mouths, 9, axis=0)
        opens = np.diff(windows).clip(min=0).sum(axis=2)
        shuts = -np.diff(windows).clip(max=0).sum(axis=2)
        return (np.minimum(opens, shuts) > 0.14) & ~np.isin(self.clips, ("laugh", "chuckle"))

    def looks_at(self, points):
        """(time, person): who looks within 10 degrees of a point, or of one for each time."""
        gaze = self.gazes - self.eyes
        way = np.reshape(points, (-1, 1, 3)) - self.eyes
        lengths = np.linalg.norm(gaze, axis=2) * np.linalg.norm(way, axis=2)
        return np.vecdot(gaze, way) > math.cos(math.radians(10)) * lengths

    def starts(self, *clips):
        """The sample and the person of each start of one of these clips."""
        is_new = self.clips[1:] != self.clips[:-1]
        return np.argwhere(is_new & np.isin(self.clips[1:], clips))
