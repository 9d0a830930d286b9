"""Reads the animations of a glTF file."""

import re
from functools import cache

import numpy as np

from passerby_base.arrays import Floats
from passerby_base.easing import smoothstep
from passerby_base.rotations import slerps
from worlds.assets.gltf import schema
from worlds.assets.gltf.document import Document, extension, item
from worlds.assets.gltf.nodes import NodeTree, compose, read_rig
from worlds.assets.limits import damaged
from worlds.assets.retargeting.rig import AnimatedRig, Animation

PATHS = {"translation": 3, "rotation": 4, "scale": 3}
Track = tuple[Floats, schema.Curve]
"""A curve, after the times of its keys."""


def read_gltf_animations(document: Document) -> AnimatedRig:
    tree = NodeTree(document)
    times = cache(lambda index: _key_times(document, index))
    animations = []
    for number, written in enumerate(document.file.animations, 1):
        curves = {
            moved: item(written.samplers, channel.sampler, "sampler")
            for channel in written.channels
            if (moved := _moved_by(channel.target))[1] in PATHS
        }
        tracks = {moved: (times(curve.input), curve) for moved, curve in curves.items()}
        animations.append(_animation(written.name or str(number), document, tree, tracks))
    return AnimatedRig(read_rig(document, tree), tuple(animations), captured=False)


def _moved_by(target: schema.Target) -> tuple[int, str]:
    """The node, and which of its properties."""
    pointer = extension(target, "KHR_animation_pointer", schema.Pointer)
    found = pointer and re.fullmatch(r"/nodes/(\d{1,9})/(\w+)", pointer.pointer)
    return (int(found[1]), found[2]) if found else (target.node, target.path)


def _animation(
    name: str, document: Document, tree: NodeTree, tracks: dict[tuple[int, str], Track]
) -> Animation:
    """An animation from its tracks, which are by node and property."""
    start = min((float(keys[0]) for keys, _ in tracks.values()), default=0.0)
    end = max((float(keys[-1]) for keys, _ in tracks.values()), default=0.0)

    def local(node: int, times: Floats) -> Floats:
        if not any((node, path) in tracks for path in PATHS):
            return np.broadcast_to(tree.local[node], (len(times), 4, 4))
        return compose(*(values(node, path, times + start) for path in PATHS))

    def values(node: int, path: str, times: Floats) -> Floats:
        if (node, path) in tracks:
            return _sample(document, tracks[node, path], path, times)
        return np.tile(getattr(document.file.nodes[node], path), (len(times), 1))

    return Animation(name, end - start, local)


def _sample(document: Document, track: Track, path: str, times: Floats) -> Floats:
    keys, curve = track
    cubic = curve.interpolation == "CUBICSPLINE"
    count = 3 * len(keys) if cubic else len(keys)
    values = document.floats(curve.output, PATHS[path], count=count)
    before = (np.searchsorted(keys, times, "right") - 1).clip(0)
    after = np.minimum(before + 1, len(keys) - 1)
    span = (keys[after] - keys[before])[:, None]
    t = ((times - keys[before])[:, None] / span.clip(1e-9)).clip(0, 1)
    if cubic:
        arriving, value, leaving = values[0::3], values[1::3], values[2::3]
        slopes = t * (1 - t) * ((1 - t) * leaving[before] - t * arriving[after])
        return value[before] + smoothstep(t) * (value[after] - value[before]) + span * slopes
    a, b = values[before], values[after]
    if curve.interpolation == "STEP":
        return a
    return slerps(a, b, t) if path == "rotation" else a + t * (b - a)


def _key_times(document: Document, index: int) -> Floats:
    times = document.floats(index, 1)[:, 0]
    if not len(times) or (np.diff(times) < 0).any():
        raise damaged("an animation's keys are missing or out of order")
    return times
