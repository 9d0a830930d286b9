"""The meshes of props. Each builder gives a near and a far level of detail."""

from collections.abc import Callable

from npc.body.meshes import Mesh
from passerby.render.kit import furniture, plants

BUILDERS: dict[str, Callable[[], list[Mesh]]] = {
    "tree": plants.tree,
    "birch": plants.birch,
    "pine": plants.pine,
    "blossom": plants.blossom,
    "bush": plants.bush,
    "flowers": plants.flowers,
    "bench": furniture.bench,
    "lamp": furniture.lamp,
    "fountain": furniture.fountain,
}
