"""Each user's walk, frame by frame: where they were, and who was near them or looking at them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from passerby.analysis.frames import FRAME_RATE, Frame, frames_of
from passerby.codec.records import TICKS_A_SECOND
from passerby.recording import Recording
from passerby.recording.format import SNAPSHOT_EVERY
from passerby.recording.inputs import Poses
from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.rotations import to_matrix, wrap_angle

ZONES = {"intimate": 0.45, "personal": 1.2, "social": 3.6}
"""Where each of Hall's zones ends, in metres. Here they are measured from axis to axis."""
GAZE_MISS = 0.35
"""Metres, along the ground, within which an NPC's gaze must end to be on a user's head."""


@dataclass(frozen=True, eq=False)
class Walk:
    """One user's measures. Row k is frame k: NaN or -1 where they were away, or it is damaged."""

    poses: Poses
    """As they were recorded, with a row for each tick and not each frame."""
    heads: Floats
    headings: Floats
    displacements: Floats
    """Metres along the ground since the frame before. It is NaN across a teleport."""
    held: Ints
    """The id of the NPC whom the user's gaze holds."""
    held_distances: Floats
    nearest: Floats
    """Metres to the nearest NPC, or infinity if there is none."""
    watchers: Floats
    """How many NPCs have their eyes on the user."""

    @property
    def times(self) -> Floats:
        return np.arange(len(self.heads)) / FRAME_RATE

    @property
    def present(self) -> Bools:
        return ~np.isnan(self.headings)

    def head_at(self, time: float) -> Floats:
        """Where the head was then, or else when next it is known."""
        row = int(np.searchsorted(self.poses.times, time))
        return self.poses.head[min(row, len(self.poses.head) - 1), :3]


class Measurements(NamedTuple):
    """What one pass through a recording finds."""

    recording: Recording
    walks: dict[str, Walk]
    crowd: Floats
    """How many NPCs each frame has. It is NaN in a frame that was lost."""


def measure(
    recording: Recording, observe: Callable[[Frame, dict[str, Walk]], None] | None = None
) -> Measurements:
    """Measures every user's walk. Decoding is most of the cost, so `observe` sees each frame."""
    count = round(recording.duration * TICKS_A_SECOND) // SNAPSHOT_EVERY + 1
    walks = {user: _walk(recording.poses(user), count) for user in recording.users}
    crowd = np.full(count, np.nan)
    for frame in frames_of(recording):
        crowd[frame.number] = len(frame.ids)
        for user, walk in walks.items():
            if not np.isnan(walk.headings[frame.number]):
                _measure_frame(walk, frame, frame.held.get(user, -1))
        if observe:
            observe(frame, walks)
    return Measurements(recording, walks, crowd)


def headings_of(poses: Floats) -> Floats:
    """The headings of (n, 7) poses, in radians. As `Pose.heading`, they hold at any pitch."""
    return wrap_angle(2 * np.arctan2(poses[:, 6], poses[:, 3]))


def forwards_of(poses: Floats) -> Floats:
    return np.column_stack([row[0] for row in to_matrix(tuple(poses[:, 3:].T))])


def looking_at(frame: Frame, head: Floats) -> Bools:
    """Which NPCs have their eyes on that head."""
    heading, pitch, distance = frame.gazes.T
    reach = distance * np.cos(pitch)
    dx, dy = (frame.positions[:, :2] - head[:2]).T
    return np.hypot(dx + reach * np.cos(heading), dy + reach * np.sin(heading)) < GAZE_MISS


def ticks_of(poses: Poses) -> Ints:
    return np.rint(poses.times * TICKS_A_SECOND).astype(np.int64)


def _walk(poses: Poses, count: int) -> Walk:
    ticks = ticks_of(poses)
    heads = np.full((count, 7), np.nan)
    on_frame = (ticks % SNAPSHOT_EVERY == 0) & (ticks < count * SNAPSHOT_EVERY)
    heads[ticks[on_frame] // SNAPSHOT_EVERY] = poses.head[on_frame]
    displacements = np.hypot(*np.diff(heads[:, :2], axis=0, prepend=np.nan).T)
    landings = -(-ticks[poses.teleported] // SNAPSHOT_EVERY)
    displacements[landings[landings < count]] = np.nan
    held, unknown = np.full(count, -1), np.full((3, count), np.nan)
    return Walk(poses, heads[:, :3], headings_of(heads), displacements, held, *unknown)


def _measure_frame(walk: Walk, frame: Frame, held: int) -> None:
    k = frame.number
    head = walk.heads[k]
    apart = np.hypot(*(frame.positions[:, :2] - head[:2]).T)
    walk.nearest[k] = apart.min(initial=np.inf)
    walk.watchers[k] = looking_at(frame, head).sum()
    row = np.searchsorted(frame.ids, held)
    if row < len(apart) and frame.ids[row] == held:
        walk.held[k] = held
        walk.held_distances[k] = apart[row]
