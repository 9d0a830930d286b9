"""Every clip, sampled into arrays of bone rotations."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from npc.body import gait, held_clips, support_clips, upper_body_clips
from npc.body.blending import ADDED, REPLACED, UNMOVED, ClipFrames
from npc.body.imported_clip import ImportedClip
from npc.body.pose_builder import Clip, PoseBuilder
from npc.body.skeleton import BONES, INDEX, with_children
from passerby_base.arrays import Floats, Ints
from passerby_base.rotations import from_matrices

GIRTHS = np.array([0.3, 0.65, 1.0])
"""Our clips are sampled for each. An NPC plays the first that is stout enough."""
FRAME_RATE = 30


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
    "point": Clip(upper_body_clips.point, 2.4, 0.5),
    "bow": Clip(upper_body_clips.bow, 2.4, 0.5),
    "clap": Clip(upper_body_clips.clap, 2.6),
    "thumbs_up": Clip(upper_body_clips.thumbs_up, 2.2),
    "cross_arms": Clip(upper_body_clips.cross_arms, 4.5, 0.5),
    "startle": Clip(upper_body_clips.startle, 1.4, 0.22),
}
IDLE, WALK, RUN, FIRST_STANCE = range(4)
STANCES = len(_GAITS) - FIRST_STANCE
"""How many ways to stand there are, besides with hanging arms."""
UPPER_BODY_CLIPS = tuple(_UPPER_BODY)
_OURS = {**_GAITS, **support_clips.CLIPS, **held_clips.CLIPS, **_UPPER_BODY}
FIRST_SUPPORT = len(_GAITS)
FIRST_HELD = FIRST_SUPPORT + len(support_clips.CLIPS)
CLIP_NAMES = tuple(_OURS)
_SPINE_BONES = [INDEX[name] for name in ("Spine", "Chest", "Neck", "Head")]


class ClipLibrary:
    """Our clips, and then a world's own. Only what draws people needs the frames."""

    def __init__(self, own: Sequence[tuple[str, Clip | ImportedClip]] = ()) -> None:
        """`own` has a world's clips with their names: traced gestures, and imported clips."""
        self._own = own
        clips = [*_OURS.values(), *(clip for _, clip in own)]
        self.names = (*CLIP_NAMES, *(name for name, _ in own))
        imported = (name for name, clip in own if isinstance(clip, ImportedClip))
        self.playable = {*UPPER_BODY_CLIPS, *imported}
        """Those that a personality may name."""
        self.numbers = {name: number for number, name in enumerate(self.names)}
        """A world's clip takes the place of ours with the same name."""
        self.seconds = np.array([clip.seconds for clip in clips])
        self.fades = np.array(
            [clip.fade if isinstance(clip, Clip) else min(0.4, clip.seconds / 4) for clip in clips]
        )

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


SHIPPED_CLIPS = ClipLibrary()


class _Sampled(NamedTuple):
    rotations: Floats
    """(girth, frame, bone, 4)"""
    shifts: Floats
    effects: Ints


@cache
def _sample_ours() -> list[_Sampled]:
    return [_sample(clip) for clip in _OURS.values()]


def _sample(clip: Clip) -> _Sampled:
    phases = np.linspace(0, 1, min(round(FRAME_RATE * clip.seconds), 90) + 1)
    body = PoseBuilder((len(GIRTHS), len(phases)), GIRTHS[:, None])
    clip.pose(body, phases)
    effects = np.full(len(BONES), UNMOVED)
    posed = sorted(body.posed)
    effects[posed] = np.where(np.isin(posed, _SPINE_BONES), ADDED, REPLACED)
    return _Sampled(from_matrices(body.rotations), body.shift, effects)


def _from_imported(clip: ImportedClip) -> _Sampled:
    effects = np.full(len(BONES), UNMOVED)
    effects[with_children("Hips" if clip.whole_body else "Spine")] = REPLACED
    return _Sampled(clip.rotations[None].astype(float), clip.shifts[None], effects)
