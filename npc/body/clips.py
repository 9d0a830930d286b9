"""Every clip, sampled into arrays of bone rotations."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from npc.body import gait
from npc.body.blending import ADDED, REPLACED, UNMOVED, ClipFrames
from npc.body.imported_clip import ImportedClip
from npc.body.pose_builder import Clip, PoseBuilder
from npc.body.seams import seam_intervals, with_seam
from npc.body.shipped_clips import held_clips, idling, support_clips, talking, upper_body_clips
from npc.body.skeleton import BONES, INDEX, with_children
from passerby_base.arrays import Floats, Ints
from passerby_base.rotations import from_matrices

GIRTHS = np.array([0.3, 0.65, 1.0])
"""Our clips are sampled for each. An NPC plays the first that is stout enough."""
FRAME_RATE = 30
MOST_INTERVALS = 90
SEAM_SECONDS = 0.2
"""Of our own clips, which end much as they begin."""


_GAITS = {
    "idle": Clip(gait.idle, 15.0),
    "walk": Clip(gait.walk, 1.2),
    "run": Clip(gait.run, 1.2),
    "hands clasped": Clip(gait.hands_clasped, 0.1),
    "hand on hip": Clip(gait.hand_on_hip, 0.1),
}
_UPPER_BODY = {
    "wave": Clip(upper_body_clips.wave, 2.6),
    "small_wave": Clip(upper_body_clips.small_wave, 1.9),
    "nod": Clip(upper_body_clips.nod, 1.3, 0.25),
    "shake_head": Clip(upper_body_clips.shake_head, 1.6, 0.25),
    "shrug": Clip(upper_body_clips.shrug, 1.9),
    "beckon": Clip(upper_body_clips.beckon, 2.4),
    "point": Clip(upper_body_clips.point, 2.4, 0.5, hold=0.5),
    "bow": Clip(upper_body_clips.bow, 2.4, 0.5),
    "clap": Clip(upper_body_clips.clap, 2.6),
    "thumbs_up": Clip(upper_body_clips.thumbs_up, 2.2),
    "cross_arms": Clip(upper_body_clips.cross_arms, 4.5, 0.5, hold=0.5),
    "startle": Clip(upper_body_clips.startle, 1.4, 0.22),
    "talk": Clip(talking.talk, 3.0, 0.55),
    "small_talk": Clip(talking.small_talk, 2.6, 0.55),
    "explain": Clip(talking.explain, 3.6, 0.6),
    "insist": Clip(talking.insist, 2.4, 0.5),
    "open_hand": Clip(talking.open_hand, 2.6, 0.55, hold=0.5),
    "laugh": Clip(talking.laugh, 2.8, 0.55),
    "check_time": Clip(idling.check_time, 2.8, 0.6, hold=0.5),
    "yawn": Clip(idling.yawn, 3.8, 0.75),
    "bored": Clip(idling.bored, 6.0, 0.6, hold=0.6),
    "stretch": Clip(idling.stretch, 4.6, 0.75),
    "scratch_head": Clip(idling.scratch_head, 3.2, 0.75),
    "look_about": Clip(idling.look_about, 5.0, 0.6, uses_arms=False),
}
_AMBIENT_ONLY = {
    "agree": Clip(talking.agree, 1.1, 0.2, uses_arms=False),
    "chuckle": Clip(talking.chuckle, 2.0, 0.35, uses_arms=False),
    "rub_neck": Clip(idling.rub_neck, 3.6, 0.75),
}
IDLE, WALK, RUN, FIRST_STANCE = range(4)
STANCES = len(_GAITS) - FIRST_STANCE
"""How many ways to stand there are, besides with hanging arms."""
UPPER_BODY_CLIPS = tuple(_UPPER_BODY)
_PLAYED = {
    name: clip._replace(repeats=True) for name, clip in (_UPPER_BODY | _AMBIENT_ONLY).items()
}
_OURS = {**_GAITS, **support_clips.CLIPS, **held_clips.CLIPS, **_PLAYED}
FIRST_SUPPORT = len(_GAITS)
FIRST_HELD = FIRST_SUPPORT + len(support_clips.CLIPS)
CLIP_NAMES = tuple(_OURS)
_SPINE_BONES = [INDEX[name] for name in ("Spine", "Chest", "Neck", "Head")]
TIMING = np.dtype(
    [
        ("end", float),  # seconds that it lasts when it is played once
        ("period", float),  # the same with its seam
        ("fade", float),
        ("hold", float),  # the time at which it waits in place of repeating, or NaN
        ("repeats", bool),
        ("loops", bool),
        ("uses_arms", bool),
    ],
    align=True,
)


class ClipLibrary:
    """Our clips, and then a world's own. Only what draws people needs the frames."""

    def __init__(self, own: Sequence[tuple[str, Clip | ImportedClip]] = ()) -> None:
        """`own` has a world's clips with their names: traced gestures, and imported clips."""
        self._own = own
        clips = [*_OURS.values(), *(clip for _, clip in own)]
        self.names = (*CLIP_NAMES, *(name for name, _ in own))
        self.imported = {name for name, clip in own if isinstance(clip, ImportedClip)}
        self.playable = {*UPPER_BODY_CLIPS, *self.imported}
        """Those that a personality may name."""
        self.numbers = {name: number for number, name in enumerate(self.names)}
        """A world's clip takes the place of ours with the same name."""
        self.timings = np.array([_timing(clip) for clip in clips], TIMING)
        self.seconds = self.timings["period"].copy()
        """How long each one's frames last, with the seam of one that repeats."""

    def with_traced(self, traced: Mapping[str, Clip]) -> "ClipLibrary":
        """The library with these clips added or renewed. Every clip keeps its number."""
        own = [(name, traced.get(name, clip)) for name, clip in self._own]
        return ClipLibrary(own + [item for item in traced.items() if item[0] not in self.numbers])

    @cached_property
    def frames(self) -> ClipFrames:
        own = (clip for _, clip in self._own)
        clips = _sample_ours() + [
            _sample(clip) if isinstance(clip, Clip) else _from_imported(clip) for clip in own
        ]
        ends = np.cumsum([clip.shifts.size // 3 for clip in clips])
        starts = [
            end - clip.shifts.shape[1] * np.minimum(np.arange(len(GIRTHS), 0, -1), len(clip.shifts))
            for clip, end in zip(clips, ends, strict=True)
        ]
        return ClipFrames(
            np.concatenate([clip.rotations.reshape(-1, len(BONES), 4) for clip in clips]),
            np.concatenate([clip.shifts.reshape(-1, 3) for clip in clips]),
            np.array(starts, np.int64),
            np.array([clip.shifts.shape[1] - 1 for clip in clips], np.int64),
            np.array([clip.effects for clip in clips], np.int64),
            self.seconds,
        )


class _Sampled(NamedTuple):
    rotations: Floats
    """(girth, frame, bone, 4)"""
    shifts: Floats
    effects: Ints


def _timing(clip: Clip | ImportedClip) -> tuple[float, float, float, float, bool, bool, bool]:
    """A clip's record of TIMING."""
    intervals, seam = _intervals(clip)
    period = clip.seconds * (1 + seam / intervals)
    if isinstance(clip, ImportedClip):
        return clip.seconds, period, min(0.4, clip.seconds / 4), np.nan, True, clip.loops, True
    hold = np.nan if clip.hold is None else clip.hold * clip.seconds
    return clip.seconds, period, clip.fade, hold, clip.repeats, False, clip.uses_arms


def _intervals(clip: Clip | ImportedClip) -> tuple[int, int]:
    """How many intervals between frames a clip has, and how many more its seam takes."""
    if isinstance(clip, ImportedClip):
        return len(clip.shifts) - 1, seam_intervals(clip)
    intervals = max(min(round(FRAME_RATE * clip.seconds), MOST_INTERVALS), 1)
    return intervals, round(SEAM_SECONDS * intervals / clip.seconds) if clip.repeats else 0


@cache
def _sample_ours() -> list[_Sampled]:
    return [_sample(clip) for clip in _OURS.values()]


def _sample(clip: Clip) -> _Sampled:
    intervals, seam = _intervals(clip)
    phases = np.linspace(0, 1, intervals + 1)
    body = PoseBuilder((len(GIRTHS), len(phases)), GIRTHS[:, None])
    clip.pose(body, phases)
    effects = np.full(len(BONES), UNMOVED)
    posed = sorted(body.posed)
    effects[posed] = np.where(np.isin(posed, _SPINE_BONES), ADDED, REPLACED)
    return _Sampled(*with_seam(from_matrices(body.rotations), body.shift, seam), effects)


def _from_imported(clip: ImportedClip) -> _Sampled:
    effects = np.full(len(BONES), UNMOVED)
    effects[with_children("Hips" if clip.whole_body else "Spine")] = REPLACED
    rotations, shifts = clip.rotations[None].astype(float), clip.shifts[None]
    return _Sampled(*with_seam(rotations, shifts, seam_intervals(clip)), effects)


SHIPPED_CLIPS = ClipLibrary()
