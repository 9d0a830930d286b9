"""Snapshots between two others, for displays that run at a rate of their own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from passerby_base.arrays import Floats
from passerby_base.rotations import nlerp, wrap_angle
from worlds.model.loose_props import LooseProp
from worlds.snapshot import Snapshot
from worlds.snapshot_fields import (
    NPC_FIELDS,
    WORLD_FIELDS,
    Interpolation,
    NpcArrays,
    npc_arrays,
    snapshot_arguments,
)


def between(earlier: Snapshot, later: Snapshot, share: float) -> Snapshot:
    """The moment a share of the way from one snapshot to the next. It has the later one's NPCs."""
    old, new = _earlier_arrays(earlier, later), npc_arrays(later)
    old["clip_times"] = _unwrapped(old, new, later.clips.seconds)
    same_clip = (old["clips"] == new["clips"]) & (old["clip_times"] <= new["clip_times"])
    for field, mix in _MIXED_NPC_FIELDS:
        mixed = mix(old[field.name], new[field.name], share)
        if field.interpolation is Interpolation.CLIP:
            mixed = np.where(same_clip, mixed, new[field.name])
        new[field.name] = mixed
    if (wrapping := new["clip_times"] < 0).any():
        new["clip_times"][wrapping] += later.clips.seconds[new["clips"][wrapping]]
    others = {
        field.name: mix(getattr(earlier, field.name), getattr(later, field.name), share)
        for field, mix in _MIXED_WORLD_FIELDS
    }
    return replace(later, **snapshot_arguments(new), **others)


def _earlier_arrays(earlier: Snapshot, later: Snapshot) -> NpcArrays:
    """The later snapshot's NPCs as they were. Newcomers were where they are now."""
    old = npc_arrays(earlier)
    if earlier.names is later.names or np.array_equal(earlier.ids, later.ids):
        return old
    _, then, now = np.intersect1d(earlier.ids, later.ids, True, True)
    aligned = {name: array.copy() for name, array in npc_arrays(later).items()}
    for name, array in aligned.items():
        array[now] = old[name][then]
    return aligned


def _unwrapped(old: NpcArrays, new: NpcArrays, periods: Floats) -> Floats:
    """The earlier clip times, less a period for each clip that has since gone round."""
    times: Floats = old["clip_times"]
    wrapped = (times > new["clip_times"]) & (old["clips"] == new["clips"])
    if wrapped.any():
        times = times.copy()
        times[wrapped] -= periods[new["clips"][wrapped]]
    return times


def _linear(old: Any, new: Any, share: float) -> Any:
    return old + share * (new - old)


def _angle(old: Floats, new: Floats, share: float) -> Floats:
    return old + share * wrap_angle(new - old)


def _props(
    old: tuple[LooseProp, ...], new: tuple[LooseProp, ...], share: float
) -> tuple[LooseProp, ...]:
    if old == new or len(old) != len(new):
        return new
    return tuple(map(partial(_prop, share=share), old, new))


def _prop(old: LooseProp, new: LooseProp, share: float) -> LooseProp:
    if old == new:
        return new
    x, y, z = map(partial(_linear, share=share), old.position, new.position)
    return replace(new, position=(x, y, z), rotation=nlerp(old.rotation, new.rotation, share))


_MIXERS: dict[Interpolation, Callable[[Any, Any, float], Any]] = {
    Interpolation.LINEAR: _linear,
    Interpolation.CLIP: _linear,
    Interpolation.ANGLE: _angle,
    Interpolation.PROPS: _props,
}
_MIXED_NPC_FIELDS = [
    (field, mix) for field in NPC_FIELDS if (mix := _MIXERS.get(field.interpolation))
]
_MIXED_WORLD_FIELDS = [
    (field, mix) for field in WORLD_FIELDS if (mix := _MIXERS.get(field.interpolation))
]
