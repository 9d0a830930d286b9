"""The clips of a world: ours, its own, and one that traces each of its gestures."""

import numpy as np

from gestures.templates import Stroke
from npc.body.clips import ClipLibrary
from npc.body.traced_clips import CLIPS_FOR_GESTURES, TracedGesture, traced_clip, traced_clip_name
from passerby_base.arrays import Floats
from worlds.model.world import World

MAX_TRACED_CLIPS = 64


def clips_of(world: World) -> ClipLibrary:
    takes = {template.name: template.takes[0] for template in reversed(world.gestures.templates)}
    names = sorted(takes.keys() - CLIPS_FOR_GESTURES.keys())[:MAX_TRACED_CLIPS]
    paths = [TracedGesture(_points(takes[name].right), _points(takes[name].left)) for name in names]
    traced = dict(zip(map(traced_clip_name, names), map(traced_clip, paths), strict=True))
    return ClipLibrary(world.imports.clips, traced)


def _points(strokes: tuple[Stroke, ...]) -> Floats:
    return np.reshape([point for stroke in strokes for point in stroke.points], (-1, 3))
