"""Moves people smoothly, each toward the newest that is known of them.

Someone who is heard of seldom is shown further in the past, so that there is always somewhere ahead
for them to go. Nobody is ever shown where they have not been, or on the way there.
"""

import math

import numpy as np

from npc.arrays import Floats, Ints
from npc.body.clips import IDLE, Library
from npc.body.looks import Looks, manners_of
from npc.body.pose import FACE_CHANNELS, NO_CLIP, Postures, at_rest
from npc.footwork import Footwork
from passerby.net.limits import BEAT_EVERY
from passerby.net.rows import Rows, column
from worlds import TICK, World

BEAT = BEAT_EVERY * TICK
POSITION, HEADING, SETTLED, TURNS = slice(0, 3), 3, 4, slice(5, 8)
WEIGHTS, GAZE, FACE = slice(8, 10), slice(10, 13), slice(13, 13 + FACE_CHANNELS)
"""Where each is among a person's values."""
LONGEST_STEP, MOST_STEPS = 1 / 45, 8
"""Of the legs: in seconds, and in one frame."""
FADED = 1e-3


def pace(lag: Floats | float, wanted: Floats | float) -> Floats:
    """How fast a clock that lags is to run, so as to settle at the lag that is wanted."""
    return np.maximum(1 + (lag - wanted) / (4 * wanted), 0.6)


class Gliding:
    """A person keeps their slot for as long as they stay."""

    def __init__(self, world: World, library: Library, clips: tuple[str, ...], slots: int) -> None:
        """`clips` are the names by which the server numbers them."""
        self._world, self._library = world, library
        self._numbers = np.array([*(library.numbers.get(it, NO_CLIP) for it in clips), NO_CLIP])
        self._shown, self._goal = np.zeros((2, slots, FACE.stop))
        self._shown_at, self.goal_at, self._tempos = np.zeros((3, slots))
        self.delays = np.full(slots, 2 * BEAT)
        self._postures, self._scales = at_rest(slots), np.ones(slots)
        self._footwork = Footwork(self._postures, self._scales)
        self._clips_began = np.zeros((slots, 2))

    def admit(self, slots: Ints, looks: Looks, rows: Rows, time: float) -> None:
        it, dice = self._postures, rows["id"] * 0.6180339887 % 1.0
        it.manners[slots], it.clips[slots] = manners_of(looks), NO_CLIP
        it.cycles[slots], self._tempos[slots] = dice[:, None], 0.8 + 0.4 * (97 * dice % 1.0)
        self._scales[slots], self.goal_at[slots] = looks["scale"].clip(0.1), -math.inf
        self.aim(slots, rows, time)
        shown = self._shown[slots] = self._goal[slots]
        self._shown_at[slots] = time
        self._footwork.place(slots.tolist(), shown[:, POSITION], shown[:, HEADING])

    def aim(self, slots: Ints, rows: Rows, time: float) -> None:
        """What is older than is known already is passed over."""
        newer = self.goal_at[slots] < time
        slots, rows = slots[newer], rows[newer]
        goal = np.empty((len(rows), FACE.stop))
        goal[:, POSITION] = self._world.ground.onto(column(rows, "position") + self._world.origin)
        turn = column(rows, "heading") - (heading := self._shown[slots, HEADING])
        goal[:, HEADING] = heading + (turn + np.pi) % (2 * np.pi) - np.pi
        names = "settled", "head_left", "head_up", "chest_left", "under_weight", "clip_weight"
        goal[:, SETTLED : WEIGHTS.stop] = np.column_stack([column(rows, it) for it in names])
        goal[:, GAZE] = goal[:, POSITION] + column(rows, "gaze")
        goal[:, FACE] = column(rows, "face")
        goal[:, WEIGHTS] *= self._change_clips(slots, rows, time)
        self._goal[slots], self.goal_at[slots] = goal, time

    def advance(self, now: float, dt: float) -> None:
        if dt <= 0:
            return
        left = self.goal_at - self._shown_at
        step = np.minimum(dt * pace(now - dt - self._shown_at, self.delays), left)
        change = (step / np.maximum(left, 1e-9))[:, None] * (self._goal - self._shown)
        self._shown_at += step
        self._postures.cycles[:, 0] += self._tempos * dt / self._library.seconds[IDLE]
        velocities, steps = change[:, POSITION] / dt, min(math.ceil(dt / LONGEST_STEP), MOST_STEPS)
        for _ in range(steps):
            self._shown += change / steps
            positions, headings = self._shown[:, POSITION].copy(), self._shown[:, HEADING].copy()
            self._footwork.step(positions, velocities, headings, min(dt / steps, 2 * LONGEST_STEP))

    def places(self, slots: Ints) -> Floats:
        return self._shown[slots, POSITION]

    def posed(self, slots: Ints) -> tuple[Floats, Floats, Postures]:
        """Positions, headings and postures."""
        shown = self._shown.take(slots, axis=0)
        it = Postures._make(array.take(slots, axis=0) for array in self._postures)
        it.clips[shown[:, WEIGHTS] < FADED] = NO_CLIP
        times = self._shown_at[slots, None] - self._clips_began[slots]
        it.clip_times[:] = times.clip(0, self._library.seconds[it.clips])
        it.settled[:], it.clip_weights[:] = shown[:, SETTLED], shown[:, WEIGHTS]
        it.head_turns[:], it.gaze_points[:] = shown[:, TURNS], shown[:, GAZE]
        it.faces[:] = shown[:, FACE]
        headings = (shown[:, HEADING] + np.pi) % (2 * np.pi) - np.pi
        return shown[:, POSITION].copy(), headings, it

    def _change_clips(self, slots: Ints, rows: Rows, time: float) -> Floats:
        """Returns which layers play. One that has ended keeps its clip while that fades here."""
        sent = np.column_stack([rows["under"], rows["clip"]])
        new = self._numbers[sent.clip(NO_CLIP, len(self._numbers) - 1)]
        clips, weights = self._postures.clips[slots], self._shown[slots, WEIGHTS]
        clips[weights < FADED] = NO_CLIP
        playing = new != NO_CLIP
        sunk = playing[:, 0] & (new[:, 0] == clips[:, 1]) & (new[:, 0] != clips[:, 0])
        clips[sunk, 0], weights[sunk, 0], weights[sunk, 1] = clips[sunk, 1], weights[sunk, 1], 0.0
        weights[playing & (new != clips)] = 0.0
        began = time - np.column_stack([column(rows, "under_time"), column(rows, "clip_time")])
        self._clips_began[slots] = np.where(playing, began, self._clips_began[slots])
        self._postures.clips[slots] = np.where(playing, new, clips)
        self._shown[slots, WEIGHTS] = weights
        return playing.astype(float)
