"""The fingerprint of a module's source, and of every source that it depends on."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGES = ("crowd", "gestures", "gesture_templates", "npc", "worlds", "passerby", "passerby_base")
ROOT = Path(__file__).parents[2]
"""The folder that holds them."""

# Parsing every file would add a quarter of a second to each start.
_FROM = re.compile(r"^[ \t]*from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*|.*)", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*import[ \t]+(.*)", re.MULTILINE)


@cache
def fingerprint(module: str, *versions: str) -> str:
    """A digest of a module of ours, of all that it imports however remotely, and of the versions.

    It does not depend on where they are installed.
    """
    digests: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in digests and (source := _read(name)):
            digests[name], imported = source
            waiting += imported
    return hashlib.sha256(repr((sorted(digests.items()), versions)).encode()).hexdigest()[:16]


def is_ours(module: str) -> bool:
    return _read(module) is not None


@cache
def _read(module: str) -> tuple[bytes, list[str]] | None:
    """A module's digest and whatever it imports, or None if there is no such module of ours."""
    parts = module.split(".")
    if parts[0] not in PACKAGES:
        return None
    place = ROOT.joinpath(*parts)
    file = place / "__init__.py" if place.is_dir() else place.with_suffix(".py")
    if not file.is_file():
        return None
    text = file.read_text("utf-8")
    code = re.sub(r"#.*", "", text)
    imported = [name for names in _IMPORT.findall(code) for name in re.findall(r"[\w.]+", names)]
    for origin, names in _FROM.findall(code):
        if origin.partition(".")[0] in PACKAGES:
            # Any of the names may be a module in its turn.
            imported += [origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", names))]
    return hashlib.sha256(text.encode()).digest(), imported
