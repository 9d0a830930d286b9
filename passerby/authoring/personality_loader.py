"""Reads one personality on its own, outside any world file, to check it or to try it."""

import sys
from pathlib import Path

from npc.behaviour.rules.personality import Personality
from npc.behaviour.rules.vocabulary import Vocabulary
from passerby.authoring.staged_simulation import alone_in
from passerby.files import own_gesture_folder
from passerby.runner.progress import progress
from passerby.runner.script_notice import announce_scripts, own_scripts
from passerby.runner.warm_up import compile_simulation
from passerby.trust import Trust
from passerby_base.spelling import find_name
from worlds import World, WorldError, load_world
from worlds.loading.personalities import SHIPPED_NAMES, Personalities, on_disk
from worlds.loading.provenance import script_paths
from worlds.model.gesture_set import RESPONSES, read_gesture_set, stem_name

EMPTY_FIELD = Path(__file__).with_name("field.toml")
NEEDS_A_WORLD = (
    'no clip "',
    'no gesture "',
    'no goal "',
    'no person or tag "',
    'no zone "',
    'no door "',
    'no queue "',
)
"""Parts of the errors that naming a world might mend."""


def read_personality(
    file: str, vocabulary: Vocabulary, *, in_a_world: bool, scripts: bool = True
) -> tuple[Personality, Personalities]:
    """The personality in a file, or a shipped one by its name, and the library that read it."""
    path = Path(file)
    library = Personalities(on_disk(path.parent), vocabulary, scripts=scripts)
    if find_name(file, SHIPPED_NAMES) or not (path.suffix or path.is_dir()):
        return library.find(file), library
    try:
        return library.read(path.name), library
    except WorldError as error:
        cause = f"{file}{str(error).removeprefix(path.name)}"
        if not in_a_world and any(part in cause for part in NEEDS_A_WORLD):
            cause += " If a world has it, add --world WORLD."
        raise WorldError(cause) from None


def vocabulary_beside(path: Path) -> Vocabulary:
    """The user's gestures, and those in or just under the personality's own folder."""
    files = [*path.parent.glob("*.json"), *path.parent.glob("*/*.json")]
    beside = [stem_name(file) for file in files if not file.name.endswith(".schema.json")]
    folder = path.parent if path.name == RESPONSES else own_gesture_folder()
    with progress("Compiling the recognizer"):
        known = read_gesture_set(folder).names
    return Vocabulary([*known, *(name for name in beside if name not in known)])


def load_test_world(file: str, in_world: str | None, *, scripts: bool, trusted: bool) -> World:
    """A world for `PersonalityTester`, ready to run, whose one NPC has the file's personality."""
    with progress("Compiling the navmesh"):
        world = load_world(
            in_world or EMPTY_FIELD, count=0, gestures=own_gesture_folder(), scripts=scripts
        )
    personality, library = read_personality(
        file, world.vocabulary, in_a_world=bool(in_world), scripts=scripts
    )
    trust = Trust(everything=trusted)
    trust.require_world(world)
    if scripts:
        folder = Path(file).parent
        trust.require(folder, scripts=script_paths(folder, library.files))
        announce_scripts(own_scripts([personality]))
    if withheld := ", ".join(dict.fromkeys(library.withheld)):
        notice = f"Scripts are off, so the rules that use these are left out: {withheld}"
        print(notice, file=sys.stderr, flush=True)
    compile_simulation(world)
    return alone_in(world, personality)
