"""From a world's [[character]], [[clip]] and [[model]] tables to its `Imports`."""

from pathlib import Path

from passerby_base.spelling import find_name, no_such
from worlds.errors import WorldError, located
from worlds.files.world_file import WorldFile
from worlds.model.imports import GENERATED, Imports


def read_imports(written: WorldFile, folder: Path) -> Imports:
    scene = Path((written.ground.file or "").strip()).suffix.lower() in (".obj", ".gltf", ".glb")
    if not (scene or written.character or written.clip or written.model):
        return Imports(shares=_shares(written, ()))
    # It brings scipy, which is slow to import and seldom needed.
    from worlds.loading.import_files import ImportFiles

    files = ImportFiles(folder)
    characters = files.characters(written.character)
    placements, obstacles = files.models(written.model)
    return Imports(
        clips=files.clips(written.clip),
        names=tuple(characters),
        characters=tuple(characters.values()),
        shares=_shares(written, tuple(characters)),
        placements=placements,
        obstacles=obstacles,
        ground=files.ground(written.ground) if scene else None,
        warnings=tuple(dict.fromkeys(files.warnings)),
    )


def _shares(written: WorldFile, names: tuple[str, ...]) -> tuple[float, ...]:
    """Each character's share of the crowd, after that of generated people.

    Unless the file says, one that no named NPC has gets as large a share as generated people.
    """
    given = written.crowd.characters
    weights = dict.fromkeys((GENERATED, *names), 0.0)
    if given is None:
        taken = [npc.character for npc in written.npc if npc.character]
        given = {name: 1.0 for name in weights if name == GENERATED or not find_name(name, taken)}
    with located("crowd, characters"):
        for text, weight in given.items():
            if not (name := find_name(text, weights)):
                raise WorldError(f"{no_such(text, weights, 'character')} Add a [[character]].")
            weights[name] += weight
        if not (total := sum(weights.values())):
            raise WorldError(f"give one a weight above 0, as in {{ {GENERATED} = 1 }}.")
    return tuple(weight / total for weight in weights.values())
