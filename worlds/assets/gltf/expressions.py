"""Finds the morph targets that smile, raise the brows, open the mouth and blink."""

import re
from collections import defaultdict
from typing import NamedTuple

from worlds.assets.gltf.schema import Gltf, Mesh
from worlds.assets.gltf.vrm import presets


class Expression(NamedTuple):
    """How to find one of our expressions in a file."""

    presets: tuple[str, ...]
    """VRM's names for it, best first."""
    patterns: tuple[str, ...]
    """Patterns for targets' names, best first. `@` is either side, and takes one target each."""
    strength: float
    """The weight to use. Targets are modelled at the most that a face can do."""


EXPRESSIONS = {
    "smile": Expression(("fun", "relaxed"), ("smile@$", "@smile", "smile"), 0.85),
    "brows": Expression((), ("browouterup@$", "brows?up@$", "@brows?up", "brow.*up"), 0.6),
    "mouth": Expression(("a", "aa"), ("jawopen", "mouthopen", "(viseme|vrcv|mth|^)aa?$"), 0.45),
    "blink": Expression(
        ("blink",), ("(blink|eyes?closed?)@$", "@eyeclose", "blink", "eyes?close"), 1.0
    ),
}
"""VRM's "joy" and "happy" are passed over, because they shut the eyes."""


def expression_targets(file: Gltf) -> dict[str, dict[int, dict[int, float]]]:
    """For each expression and mesh, the weights of its targets."""
    found: dict[str, dict[int, dict[int, float]]] = {}
    binds = list(presets(file))
    bound = {bind[0] for bind in binds}
    for name, expression in EXPRESSIONS.items():
        meshes = found[name] = defaultdict(dict)
        preset = next((own for own in expression.presets if own in bound), None)
        for _, mesh, target, weight in (bind for bind in binds if bind[0] == preset):
            meshes[mesh][target] = weight * expression.strength
        for index, written in enumerate(() if preset else file.meshes):
            meshes[index] = dict.fromkeys(_named(written, expression), expression.strength)
    return found


def _named(mesh: Mesh, expression: Expression) -> list[int]:
    """The mesh's morph targets whose names fit an expression."""
    extras = (part.extras for part in (mesh, *mesh.primitives[:1]) if isinstance(part.extras, dict))
    written = next((extra["targetNames"] for extra in extras if "targetNames" in extra), None)
    if not isinstance(written, list):
        return []
    names = [re.sub("[^a-z]", "", str(name).lower()) for name in written]

    def first(pattern: str) -> int:
        return next((k for k, name in enumerate(names) if re.search(pattern, name)), -1)

    for pattern in expression.patterns:
        sides = {first(pattern.replace("@", side)) for side in ("(left|l)", "(right|r)")}
        if -1 not in sides:
            return sorted(sides)
    return []
