"""A world by name, and loading it as the application does: with trust and own gestures."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from passerby.files import own_gesture_folder
from passerby.runner.progress import progress
from passerby.runner.script_notice import announce_scripts, own_scripts
from passerby.trust import Trust
from worlds import World
from worlds.loading.loader import SHIPPED, find_world, load_changed
from worlds.loading.personalities import personalities_of

SHIPPED_WORLDS = ("park", "plaza", "station", "lab", "audience")


@dataclass(frozen=True)
class WorldChoice:
    """A world to load, perhaps with another size of crowd."""

    world: str
    """A shipped world's name, or an absolute path."""
    count: int | None = None

    @property
    def name(self) -> str:
        return Path(self.world).stem

    def load(
        self,
        trust: Trust | None = None,
        *,
        scripts: bool = True,
        changes: Mapping[str, Any] | None = None,
    ) -> World:
        """The world, ready to run, with any `changes` to the keys of its file.

        Raises Untrusted if it needs a permission that is not given.
        """
        with progress("Compiling the navmesh"):
            world = load_changed(
                find_world(self.world),
                changes or {},
                count=self.count,
                gestures=own_gesture_folder(),
                scripts=scripts,
            )
        (trust or Trust()).require_world(world)
        if scripts:
            announce_scripts(own_scripts(personalities_of(world).values()))
        return world


def canonical_name(world: str) -> str:
    """What the command line calls a world, such that it holds in any folder."""
    path = find_world(world)
    return path.stem if path.resolve().parent == SHIPPED.resolve() else str(path.resolve())
