"""Moves NPCs smoothly, each toward the newest that is known of them.

Someone who is heard of seldom is shown further in the past, so that there is always somewhere ahead
for them to go. Nobody is ever shown where they have not been, or on the way there.
"""

import math
from itertools import accumulate

import numpy as np

from npc.animation.footwork import Footwork
from npc.animation.support import eyes_of
from npc.body.clips import IDLE
from npc.body.looks import Looks, manners_of, stride_scales
from npc.body.pose import HEIGHT, LEANING, NO_CLIP, SITTING, at_rest
from passerby.codec.snapshot_builder import SnapshotBuilder
from passerby.net.protocol.limits import BROADCAST_EVERY
from passerby.net.protocol.npc_rows import Rows, moved_ahead, values_in
from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.rotations import wrap_angle
from worlds import TICK
from worlds.snapshot_fields import NPC_FIELDS, SENT, Interpolation, NpcArrays

BROADCAST_SECONDS = BROADCAST_EVERY * TICK
LONGEST_STEP, MOST_STEPS = 1 / 45, 8
"""Of the legs: in seconds, and in one frame."""
FADED = 1e-3
"""The weight below which a clip has ended, or someone has left their seat."""

_SENT = [field for field in SENT if field.name not in ("clips", "clip_times")]
"""Those two have `_change_clips`, since a clip plays on by the clock between rows."""
_STEPPED = [field for field in _SENT if field.interpolation is Interpolation.STEP]
_MIXED = [field for field in _SENT if field not in _STEPPED]
_ENDS = list(accumulate(field.size for field in _MIXED))
_SPANS = {
    field.name: slice(end - field.size, end) for field, end in zip(_MIXED, _ENDS, strict=True)
}
"""Where each field lies among the numbers that are mixed, all in one array for speed."""
_ANGLES = [_SPANS[field.name] for field in _MIXED if field.interpolation is Interpolation.ANGLE]
_POSITION = _SPANS["positions"]
_HEADING = _SPANS["headings"].start
_WEIGHTS = _SPANS["clip_weights"]
_SUPPORT_HEIGHT = _SPANS["support"].start + HEIGHT


def clock_rate(lag: Floats | float, wanted: Floats | float) -> Floats:
    """How fast a clock that lags is to run, so as to settle at the lag that is wanted."""
    return np.maximum(1 + (lag - wanted) / (4 * wanted), 0.6)


class NpcInterpolator:
    """Every NPC as a client shows them. Each keeps a slot for as long as they stay."""

    def __init__(self, builder: SnapshotBuilder, slots: int) -> None:
        self._builder = builder
        self._shown, self._goal = np.zeros((2, slots, _ENDS[-1]))
        self._shown_at, self._goal_at = np.zeros((2, slots))
        self.delays = np.full(slots, 2 * BROADCAST_SECONDS)
        """Seconds by which each is meant to be shown late."""
        self._idle_rates = np.zeros(slots)
        self._clips_began = np.zeros((slots, 2))
        self._stride_scales = np.ones(slots)
        self._postures = at_rest(slots)
        self._footwork = Footwork(self._postures, self._stride_scales)
        self._unmixed = {
            field.name: getattr(self._postures, field.name, field.defaults(slots))
            for field in NPC_FIELDS
            if field not in _MIXED and (field.sent or field.from_footwork)
        }

    def admit(self, slots: Ints, looks: Looks, rows: Rows, time: float) -> None:
        """Put newcomers where their rows say. Each idles at a phase and rate of their own."""
        phases = rows["id"] * 0.6180339887 % 1.0
        self._postures.cycles[slots] = phases[:, None]
        self._idle_rates[slots] = 0.8 + 0.4 * (97 * phases % 1.0)
        self._postures.clips[slots] = NO_CLIP
        self._stride_scales[slots] = stride_scales(looks).clip(0.1)
        self._postures.manners[slots] = manners_of(looks)
        self._goal_at[slots] = -math.inf
        self.set_goals(slots, rows, time)
        shown = self._shown[slots] = self._goal[slots]
        self._shown_at[slots] = time
        self._footwork.place(slots.tolist(), shown[:, _POSITION], shown[:, _HEADING])

    def set_goals(self, slots: Ints, rows: Rows, time: float) -> None:
        """Take rows of that time as what to move toward, unless newer ones are known."""
        newer = self._goal_at[slots] < time
        slots, values, world = slots[newer], values_in(rows[newer]), self._builder.world
        values["positions"] = world.ground.onto(values["positions"][:, :2] + world.origin)
        values["gaze_points"] += values["positions"]
        values["clip_weights"] *= self._change_clips(slots, values, time)
        goal = np.hstack([values[name] for name in _SPANS])
        for span in _ANGLES:
            shown = self._shown[slots, span]
            goal[:, span] = shown + wrap_angle(goal[:, span] - shown)
        # A seat's height is not mixed with the 0 of standing, or they would sink toward the floor.
        height = goal[:, _SUPPORT_HEIGHT]
        height[:] = np.where(height, height, self._shown[slots, _SUPPORT_HEIGHT])
        self._shown[slots, _SUPPORT_HEIGHT] = height
        self._goal[slots] = goal
        self._goal_at[slots] = time
        for field in _STEPPED:
            self._unmixed[field.name][slots] = field.shaped(values[field.name])

    def advance(self, now: float, dt: float) -> None:
        if dt <= 0:
            return
        left = self._goal_at - self._shown_at
        step = np.minimum(dt * clock_rate(now - dt - self._shown_at, self.delays), left)
        change = (step / np.maximum(left, 1e-9))[:, None] * (self._goal - self._shown)
        self._shown_at += step
        self._postures.cycles[:, 0] += self._idle_rates * dt / self._builder.clips.seconds[IDLE]
        velocities = change[:, _POSITION] / dt
        steps = min(math.ceil(dt / LONGEST_STEP), MOST_STEPS)
        for _ in range(steps):
            self._shown += change / steps
            positions, headings = self._shown[:, _POSITION].copy(), self._shown[:, _HEADING].copy()
            self._footwork.step(positions, velocities, headings, min(dt / steps, 2 * LONGEST_STEP))

    def positions(self, slots: Ints) -> Floats:
        return self._shown[slots, _POSITION]

    def arrays(self, slots: Ints) -> NpcArrays:
        """The fields of these NPCs as now shown, less those that follow from their looks."""
        shown = self._shown.take(slots, axis=0)
        for span in _ANGLES:
            shown[:, span] = wrap_angle(shown[:, span])
        arrays = {name: array.take(slots, axis=0) for name, array in self._unmixed.items()}
        arrays |= {field.name: field.shaped(shown[:, _SPANS[field.name]]) for field in _MIXED}
        arrays["clips"][arrays["clip_weights"] < FADED] = NO_CLIP
        times = self._shown_at[slots, None] - self._clips_began[slots]
        # A clip that has gone round on the server has yet to here. One that begins is still faint.
        periods = self._builder.clips.seconds[arrays["clips"]]
        arrays["clip_times"] = np.where(arrays["clip_weights"] > 0.5, times % periods, times)
        support = arrays["support"]
        support[support < FADED] = 0.0
        support[:, HEIGHT] *= support[:, SITTING] + support[:, LEANING] > 0
        eyes = eyes_of(support, arrays["held"], self._postures.manners.take(slots, axis=0))
        arrays["positions"] = moved_ahead(arrays["positions"], arrays["headings"], eyes[:, 0])
        arrays["eye_heights"] = eyes[:, 1].copy()
        return arrays

    def _change_clips(self, slots: Ints, values: dict[str, Floats], time: float) -> Bools:
        """Start the clips that were sent, and return which layers play.

        One that has ended keeps its clip while that fades here.
        """
        new = self._builder.own_clips(values["clips"].astype(np.int64))
        clips, weights = self._postures.clips[slots], self._shown[slots, _WEIGHTS]
        clips[weights < FADED] = NO_CLIP
        playing: Bools = new != NO_CLIP
        moved_under = playing[:, 0] & (new[:, 0] == clips[:, 1]) & (new[:, 0] != clips[:, 0])
        clips[moved_under, 0] = clips[moved_under, 1]
        weights[moved_under, 0] = weights[moved_under, 1]
        weights[moved_under, 1] = 0.0
        weights[playing & (new != clips)] = 0.0
        began = time - values["clip_times"]
        self._clips_began[slots] = np.where(playing, began, self._clips_began[slots])
        self._postures.clips[slots] = np.where(playing, new, clips)
        self._shown[slots, _WEIGHTS] = weights
        return playing
