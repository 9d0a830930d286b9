"""Where the cache is, and how much it may hold."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

Kind = Literal["compiled", "models", "speech", "shared", "fonts"]

MOST_BYTES: dict[Kind, int] = {
    "compiled": 500_000_000,
    "models": 500_000_000,
    "speech": 100_000_000,
    "shared": 2_000_000_000,
    "fonts": 20_000_000,
}
"""For each kind of entry: the code and meshes of many versions, and about 1,500 spoken lines."""
ENTRIES = "passerby-entries-1"
"""The subfolder in which all is ours. Its number is the version of the entries' format."""


def cache_folder() -> Path:
    """The folder that PASSERBY_CACHE names, or the system's. It may hold other things too."""
    named = os.environ.get("PASSERBY_CACHE")
    return Path(named or platformdirs.user_cache_path("passerby", False)).absolute()
