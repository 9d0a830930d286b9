"""The clips of a world: ours, its own, and one that traces each of its gestures."""

from collections.abc import Sequence

import numpy as np

from gestures.templates import Stroke, Template
from npc.body.clips import ClipLibrary
from npc.body.pose_builder import Clip
from npc.body.traced_clips import (
    CLIPS_FOR_GESTURES,
    Trace,
    TracedGesture,
    traced_clip,
    traced_clip_name,
)
from npc.events import GREETINGS
from passerby_base.rotations import to_matrix
from passerby_base.vectors import unit
from worlds.model.gesture_set import GestureSet
from worlds.model.world import World

MAX_TRACED_CLIPS = 64


def clips_of(world: World) -> ClipLibrary:
    imported = ((clip.name, clip) for clip in world.imports.clips)
    return ClipLibrary([*traced_clips(world.gestures).items(), *imported])


def traced_clips(gestures: GestureSet) -> dict[str, Clip]:
    """A clip by its name, for each gesture that people have no better way to copy."""
    templates = {template.name: template for template in reversed(gestures.templates)}
    names = sorted(templates.keys() - {*CLIPS_FOR_GESTURES, *GREETINGS})[:MAX_TRACED_CLIPS]
    return {traced_clip_name(name): traced_clip(_traced(templates[name])) for name in names}


def _traced(template: Template) -> TracedGesture:
    take = template.takes[0]
    if template.kind == "head":
        return TracedGesture(head=_trace([take.head] if take.head else [], fingers=False))
    is_pose = template.kind == "pose"
    # Otherwise the curls may only tell of the button that was held.
    fingers = template.fingers or is_pose
    right, left = (_trace(strokes, fingers=fingers) for strokes in (take.right, take.left))
    return TracedGesture(right, left, eyes=take.eyes if is_pose else None)


def _trace(strokes: Sequence[Stroke], *, fingers: bool) -> Trace | None:
    """Strokes end to end, with the rotations and curls if every one has them."""
    points = [point for stroke in strokes for point in stroke.points]
    if not points:
        return None
    rotations = curls = None
    if all(stroke.rotations for stroke in strokes):
        quaternions = unit(np.vstack([stroke.rotations for stroke in strokes]))
        rotations = np.moveaxis(np.array(to_matrix(tuple(quaternions.T))), 2, 0)
    if fingers and all(stroke.curls for stroke in strokes):
        known = np.array([row for stroke in strokes for row in stroke.curls], float)
        curls = np.nan_to_num(known, nan=0.5)
    return Trace(np.array(points), rotations, curls)
