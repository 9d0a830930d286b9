"""Reads the files that a world's [[character]], [[clip]] and [[model]] tables name."""

import math
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from npc.body.imported_clip import ImportedClip
from passerby_base.spelling import find_name, known_name
from worlds.assets.character import Character
from worlds.assets.footprint import footprints
from worlds.assets.gltf.characters import read_character
from worlds.assets.limits import MAX_TRIANGLES, at_most
from worlds.assets.model import Model, count_triangles
from worlds.assets.readers import open_gltf, read_animations, read_model, reading_asset
from worlds.assets.retargeting.clip_retargeting import match_source_rig, retarget
from worlds.assets.retargeting.humanoid import EYES
from worlds.assets.retargeting.rig import Animation
from worlds.errors import WorldError
from worlds.files.editions import is_first_edition
from worlds.files.reading import resolve_path
from worlds.files.world_file import CharacterTable, ClipTable, GroundTable, ModelTable
from worlds.model.imports import GENERATED, Placement
from worlds.model.props import Obstacle, placed_area

MAX_PLACED_TRIANGLES = 10 * MAX_TRIANGLES
ROUNDING = 0.1
"""Seconds by which a clip's length, as `check` prints it, may be over."""


class ImportFiles:
    """Reads a world's characters, clips and models. A file that several name is read once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._animations = cache(read_animations)
        self._model = cache(self._read_model)
        self._footprints = cache(self._find_footprints)
        self.warnings: list[str] = []

    def characters(self, tables: Sequence[CharacterTable]) -> dict[str, Character]:
        found: dict[str, Character] = {}
        for number, table in enumerate(tables, 1):
            with reading_asset(f"character {number}: {table.file}"):
                path = resolve_path(self._folder, table.file)
                name = _new_name(table.name or path.stem, [GENERATED, *found])
                document = open_gltf(path, "character")
                found[name] = read_character(document, table.bones, table.height, table.holding)
                self._left_out(table.file, document.notes)
        return found

    def clips(self, tables: Sequence[ClipTable]) -> tuple[ImportedClip, ...]:
        found: dict[str, ImportedClip] = {}
        for number, table in enumerate(tables, 1):
            with reading_asset(f"clip {number}: {table.file}"):
                path = resolve_path(self._folder, table.file)
                animated = self._animations(path)
                source = match_source_rig(animated, table.bones)
                animation = _choose_animation(animated.animations, table.animation)
                name = _new_name(table.name or table.animation or path.stem, found)
                causes = _unused_keys(table, animation)
                self.warnings += [f"clip {number}, {cause}" for cause in causes]
                found[name] = retarget(
                    source,
                    animation,
                    name,
                    start=table.start,
                    end=table.end,
                    up=table.up,
                    whole_body=not table.upper_body,
                )._replace(loops=table.loop)
        return tuple(found.values())

    def models(
        self, tables: Sequence[ModelTable]
    ) -> tuple[tuple[Placement, ...], tuple[Obstacle, ...]]:
        """Where each model is placed, and the obstacles that the solid ones make."""
        placements = []
        obstacles = []
        triangles = 0
        for number, table in enumerate(tables, 1):
            with reading_asset(f"model {number}: {table.file}"):
                model = self._model(table.file, table.up, 1.0)
                angle = math.radians(table.facing + 90)
                triangles += count_triangles(model.submeshes)
                at_most(triangles, MAX_PLACED_TRIANGLES, "triangles in all models", "Place fewer.")
                placements.append(Placement(model, table.at, angle, table.scale, table.lift))
                if table.solid:
                    for part in self._footprints(table.file, table.up, table.scale, table.lift):
                        area = placed_area(part.area, angle, table.at)
                        obstacles.append(replace(part, area=area))
        return tuple(placements), tuple(obstacles)

    def ground(self, table: GroundTable) -> Model | None:
        """The ground's scene, if it has colours of its own."""
        with reading_asset(f"ground: {table.file}"):
            model = self._model(table.file or "", table.up, table.scale)
        return model if model.has_colours else None

    def _read_model(self, file: str, up: str | None, scale: float) -> Model:
        model = read_model(resolve_path(self._folder, file), up, scale)
        self._left_out(file, model.notes)
        return model

    def _left_out(self, file: str, notes: Sequence[str]) -> None:
        self.warnings += [f"{file}: something is left out: {note}" for note in notes]

    def _find_footprints(
        self, file: str, up: str | None, scale: float, lift: float
    ) -> list[Obstacle]:
        model = self._model(file, up, 1.0)
        corners = scale * model.corners() + (0.0, 0.0, lift)
        glass = model.see_through()
        if is_first_edition() or not glass.any():
            return [Obstacle(*part) for part in footprints(corners)]
        return [
            *(Obstacle(*part, kind="glass") for part in footprints(corners)),
            *(Obstacle(*part) for part in footprints(corners[~glass])),
        ]


def _unused_keys(table: ClipTable, animation: Animation) -> Iterator[str]:
    if table.end is not None and table.end > animation.seconds + ROUNDING:
        yield (
            f"end: this has no effect, because the animation lasts only {animation.seconds:.1f} s. "
            "Give seconds, not frames, or remove it."
        )
    for bone in table.bones:
        if find_name(bone.replace("_", "").replace(" ", ""), EYES):
            yield f"bones, {bone}: this has no effect, because clips do not move eyes. Remove it."


def _new_name(written: str, taken: Collection[str]) -> str:
    name = " ".join(unicodedata.normalize("NFC", written).split())
    if not name or any(unicodedata.category(letter) == "Cc" for letter in name):
        raise WorldError("give it a name of visible characters.")
    if find_name(name, taken):
        raise WorldError(f'the name "{name}" is taken. Give it another, with name = "...".')
    return name


def _choose_animation(animations: Sequence[Animation], wanted: str | None) -> Animation:
    named = {animation.name: animation for animation in reversed(animations)}
    if wanted is not None:
        return named[wanted if wanted in named else known_name(wanted, named, "animation")]
    if len(animations) > 1:
        raise WorldError(
            f'it has {len(animations)} animations. Choose one with animation = "...": '
            f"{', '.join(sorted(named))}."
        )
    return animations[0]
