"""Writes the files that a new world starts from."""

import os
from collections.abc import Sequence
from pathlib import Path

from passerby.files import write_text
from passerby.trust import store_trust
from passerby_base.errors import PasserbyError
from worlds.loading.provenance import real_path

PACKAGE = Path(__file__).parent
STARTER = ("starter/world.toml", "starter/host.toml", "starter/host.py")
SCHEMAS = ("world.schema.json", "personality.schema.json")


def write_starter(folder: Path) -> list[str]:
    """Writes all of the files, or none if any is there already. Returns their names.

    They are trusted. So is the folder, unless it held other files, which may be anyone's.
    """
    sources = {Path(file).name: PACKAGE / file for file in (*STARTER, *SCHEMAS)}
    if os.path.isfile(folder):  # noqa: PTH113 (Path.is_file raises for too long a name)
        raise PasserbyError(f"{folder}: this is a file. Name a folder.")
    if taken := [name for name in sources if os.path.lexists(folder / name)]:
        raise PasserbyError(
            f"{folder}: it already has {', '.join(taken)}, so nothing was written. "
            "Name another folder."
        )
    for name, source in sources.items():
        write_text(folder / name, source.read_text(encoding="utf-8"))
    root = real_path(folder)
    if {path.name for path in root.glob("*")} == sources.keys():
        store_trust([root], [root])
    else:
        store_trust([root / name for name in sources if name.endswith(".py")], [])
    return list(sources)


def next_steps(folder: Path, written: Sequence[str]) -> str:
    """What to tell the user to type next."""

    def typed(name: str) -> str:
        path = (folder / name).as_posix()
        return f'"{path}"' if " " in path else path

    world, host = typed("world.toml"), typed("host.toml")
    return (
        f"Wrote {', '.join(written)}.\n"
        "Walk through it, and edit host.toml or host.py meanwhile. Saving takes effect at once:\n"
        f"  passerby {world}\n"
        "See what the host does, with no window:\n"
        f"  passerby try {host} --world {world} --gesture wave --gesture come_here\n"
        "Look for mistakes:\n"
        f"  passerby check {world}"
    )
