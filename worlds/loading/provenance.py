"""Where on the disk a world's scripts and other files came from.

Paths here are real ones, with every link followed, so that no spelling of a name can make a file
seem to lie in a folder that it does not.
"""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from worlds.loading.personalities import SHIPPED, is_own_script, path_of


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def script_paths(folder: Path, personality_files: Mapping[str, bytes]) -> list[Path]:
    """The scripts that we did not ship, judged by content, since a name can be anyone's."""
    names = (name for name, content in personality_files.items() if is_own_script(name, content))
    return list(dict.fromkeys(real_path(path_of(folder, name)) for name in names))


def outside_of(folder: Path, paths: Iterable[Path]) -> list[Path]:
    """The paths that lie neither in the folder, at any depth, nor among shipped personalities."""
    roots = real_path(folder), real_path(SHIPPED)
    found = dict.fromkeys(map(real_path, paths))
    return [path for path in found if not any(map(path.is_relative_to, roots))]


def program_folder() -> Path:
    """The folder that Python imports from first, because of how this program was started."""
    main = sys.modules["__main__"]
    if not hasattr(main, "__file__"):  # a prompt, a notebook, or python -c
        return Path.cwd()
    started_as_module = getattr(main, "__spec__", None) is not None
    return Path(sys.path[0]) if started_as_module else real_path(Path(str(main.__file__))).parent
