"""Makes snapshots from what was stored or sent of them, for replays and clients alike."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from crowd import NavMesh
from npc.body.items import ITEMS, NOTHING
from npc.body.looks import Looks
from npc.body.pose import NO_CLIP
from passerby_base.arrays import Ints
from worlds import Snapshot, World
from worlds.model.clip_library import clips_of, traced_clips
from worlds.model.gesture_set import GestureSet
from worlds.model.ground import Ground
from worlds.model.loose_props import LooseProp
from worlds.model.props import Obstacle
from worlds.snapshot import UserState
from worlds.snapshot_fields import NPC_FIELDS, PLAIN, NpcArrays, snapshot_arguments


class SnapshotBuilder:
    """Adds all that follows from the world, its obstacles and its NPCs' looks."""

    def __init__(
        self, world: World, clip_names: tuple[str, ...], taught: Iterable[GestureSet] = ()
    ) -> None:
        """`clip_names` are those by which the recording or the server numbers its clips.

        `taught` are the gestures that the run went on to use, whose clips took the next numbers.
        """
        self.world = world
        self._named_npcs = frozenset(npc.name for npc in world.npcs)
        self.clips = clips_of(world)
        for gestures in taught:
            traced = traced_clips(gestures)
            self.clips = self.clips.with_traced(traced)
            clip_names += tuple(name for name in traced if name not in clip_names)
        numbers = [self.clips.numbers.get(name, NO_CLIP) for name in clip_names]
        self._clip_numbers = np.array([*numbers, NO_CLIP])
        self._looks: Looks | None = None
        self._derived: NpcArrays = {}
        self._named = named_obstacles(world.obstacles)
        self._obstacles = world.obstacles
        self._ground = world.ground

    def own_clips(self, numbers: Ints) -> Ints:
        """Our numbers for stored or sent clips, and NO_CLIP for any that it lacks."""
        return self._clip_numbers[numbers.clip(NO_CLIP, len(self._clip_numbers) - 1)]

    def derived(self, looks: Looks) -> NpcArrays:
        """The fields that follow from looks. They are worked out once for each set of NPCs."""
        if looks is not self._looks:
            self._looks = looks
            self._derived = {
                field.name: field.from_looks(looks) for field in NPC_FIELDS if field.from_looks
            }
        return self._derived

    def build(
        self,
        *,
        time: float,
        ids: Ints,
        names: tuple[str, ...],
        looks: Looks,
        arrays: NpcArrays,
        captions: Mapping[int, str],
        users: Mapping[str, UserState],
        obstacles: Mapping[str, Obstacle],
        loose: tuple[LooseProp, ...],
        plain: Mapping[str, Any],
    ) -> Snapshot:
        """A whole snapshot. `arrays` may lack what `derived` gives, and `obstacles` have names."""
        arrays = self.derived(looks) | arrays
        # Compiled code would read past a clip's frames, were damaged data to say so.
        arrays["clip_times"] = arrays["clip_times"].clip(0, self.clips.seconds[arrays["clips"]])
        arrays["held"] = np.where(arrays["held"] < len(ITEMS), arrays["held"].clip(0), NOTHING)
        self._move_obstacles(obstacles)
        return Snapshot(
            time=time,
            ids=ids,
            names=names,
            named=self._named_npcs,
            looks=looks,
            clips=self.clips,
            captions={npc_id: words for npc_id, words in captions.items() if has_id(ids, npc_id)},
            users=users,
            obstacles=self._obstacles,
            props=self.world.props,
            ground=self._ground,
            loose=loose,
            **snapshot_arguments(arrays),
            **{name: plain.get(name, field.default) for name, field in PLAIN.items()},
        )

    def _move_obstacles(self, named: Mapping[str, Obstacle]) -> None:
        """Follow the obstacles, with new objects only for a change, since displays rebuild then."""
        if named is self._named:
            return
        world = self.world
        if named == named_obstacles(world.obstacles):
            self._obstacles = world.obstacles
            self._ground = world.ground
        elif named != self._named:
            fixed = (obstacle for obstacle in world.obstacles if obstacle.name is None)
            self._obstacles = (*fixed, *named.values())
            self._ground = _LazyGround(world, named)
        self._named = named


class _LazyGround(Ground):
    """The ground after obstacles have moved. Cutting its navmesh is slow, and few ask for it."""

    def __init__(self, world: World, named: Mapping[str, Obstacle]) -> None:
        object.__setattr__(self, "terrain", world.terrain)  # a Ground is frozen
        self._bare = world.bare_mesh
        self._holes = [obstacle.area for obstacle in named.values()]

    @cached_property
    def mesh(self) -> NavMesh:
        with suppress(ValueError):  # damaged data must not stop a display
            return self._bare.without(self._holes) or self._bare
        return self._bare


def named_obstacles(obstacles: tuple[Obstacle, ...]) -> Mapping[str, Obstacle]:
    """The obstacles that commands can move, by their names."""
    return {obstacle.name: obstacle for obstacle in obstacles if obstacle.name is not None}


def has_id(ids: Ints, npc_id: int) -> bool:
    """Whether an id is among a snapshot's, which ascend."""
    row = ids.searchsorted(npc_id)
    return bool(row < len(ids) and ids[row] == npc_id)
