"""Reads the meshes of a glTF file."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from passerby_base.arrays import Floats, Ints
from worlds.assets.gltf.document import DRACO, REFUSED, Document, item
from worlds.assets.gltf.materials import GltfMaterial, GltfMaterials
from worlds.assets.gltf.nodes import NodeTree, read_instances, read_skin, read_weights
from worlds.assets.gltf.schema import Node, Primitive
from worlds.assets.limits import MAX_TRIANGLES, ModelError, at_most, damaged
from worlds.assets.model import VERTEX, Model, Submesh, joined, merge_by_material

TRIANGLES, STRIP, FAN = 4, 5, 6
BATCH = 20_000
"""Vertices of a mesh's instances that are placed at once."""


class MeshPrimitive(NamedTuple):
    """A primitive, as one node shows it."""

    node: int
    primitive: Primitive
    rows: Ints
    """Each vertex's row in the primitive's accessors."""
    submesh: Submesh
    """Its triangles, in the file's space."""
    matrices: Floats
    """What put them there: one matrix, or one for each vertex."""
    nodes: Ints
    """(vertex, k): the nodes that each vertex follows."""
    weights: Floats
    skinned: bool


def read_gltf_model(document: Document, textures: bool = True) -> Model:
    tree = NodeTree(document)
    parts = list(read_primitives(document, tree, tree.placed({}), MAX_TRIANGLES, textures))
    has_colours = any(
        part.primitive.material >= 0 or "COLOR_0" in part.primitive.attributes for part in parts
    )
    submeshes = merge_by_material(part.submesh for part in parts)
    return Model(submeshes, has_colours, tuple(dict.fromkeys(document.notes)))


def read_primitives(
    document: Document, tree: NodeTree, placed: Floats, limit: int, textures: bool = True
) -> Iterator[MeshPrimitive]:
    """Every visible primitive. `placed` says where each node lies, and `limit` is in triangles."""
    file = document.file
    materials = GltfMaterials(document, textures)
    shown = {k: file.nodes[k] for k in tree.visible if file.nodes[k].mesh >= 0}
    instances = _instances(document, shown, limit)

    @cache
    def submeshes(mesh: int, shape: tuple[float, ...]) -> list[tuple[Primitive, Ints, Submesh]]:
        return [
            (primitive, *_submesh(document, shape, primitive, materials.of(primitive.material)))
            for primitive in file.meshes[mesh].primitives
            if _triangle_count(document, primitive)
        ]

    for index, node in shown.items():
        shape = tuple(node.weights or file.meshes[node.mesh].weights)
        for primitive, rows, submesh in submeshes(node.mesh, shape):
            matrices = placed[index]
            skinned = False
            nodes, weights = np.full((len(rows), 1), index), np.ones((len(rows), 1))
            if node.skin >= 0:
                joints, inverses = read_skin(document, node.skin)
                slots, shares = read_weights(document, primitive, len(joints))
                if skinned := bool(len(slots)):
                    nodes, weights = joints[slots[rows]], shares[rows]
                    skinning = (placed[joints] @ inverses)[:, :3]
                    matrices = np.zeros((len(rows), 3, 4))
                    for slot, weight in zip(slots[rows].T, weights.T, strict=True):
                        matrices += weight[:, None, None] * skinning[slot]
            if skinned or not node.extensions:
                moved = submesh.moved(matrices)
                yield MeshPrimitive(
                    index, primitive, rows, moved, matrices, nodes, weights, skinned
                )
            else:
                yield from _copies(index, primitive, rows, submesh, matrices @ instances[index])


def _instances(document: Document, nodes: dict[int, Node], limit: int) -> dict[int, Floats]:
    """Where each node's copies of its mesh lie. Together they may have `limit` triangles."""

    @cache
    def size(mesh: int) -> int:
        primitives = item(document.file.meshes, mesh, "mesh").primitives
        return sum(_triangle_count(document, primitive) for primitive in primitives)

    found = {}
    total = 0
    for index, node in nodes.items():
        found[index] = read_instances(document, node) if size(node.mesh) else np.zeros((0, 4, 4))
        total += size(node.mesh) * len(found[index])
        if total > limit and len(found[index]) > 1:  # before they fill the memory
            break
    at_most(total, limit, "triangles")
    if not total:
        raise ModelError("no triangles are in it. Export it again, with its meshes.")
    return found


def _copies(
    node: int, primitive: Primitive, rows: Ints, submesh: Submesh, matrices: Floats
) -> Iterator[MeshPrimitive]:
    """A copy at each of (n, 4, 4) places. Mirrored ones go apart, since their faces turn over."""
    mirrored = np.linalg.det(matrices) < 0
    most = max(BATCH // len(rows), 1)
    for alike in (matrices[~mirrored], matrices[mirrored]):
        for start in range(0, len(alike), most):
            batch = alike[start : start + most]
            each = batch.repeat(len(rows), axis=0)
            moved = joined([submesh] * len(batch)).moved(each)
            nodes, weights = np.full((len(each), 1), node), np.ones((len(each), 1))
            tiled = np.tile(rows, len(batch))
            yield MeshPrimitive(node, primitive, tiled, moved, each, nodes, weights, skinned=False)


def morph(document: Document, primitive: Primitive, weights: dict[int, float]) -> Floats:
    """How far those morph targets move each row of the primitive."""
    count = document.file.accessors[primitive.attributes["POSITION"]].count
    total = np.zeros((count, 3))
    for target, weight in weights.items():
        if weight and 0 <= target < len(primitive.targets):
            accessor = primitive.targets[target].get("POSITION")
            if isinstance(accessor, int) and accessor >= 0:
                total += weight * document.floats(accessor, 3, count=count)
    return total


def _triangle_count(document: Document, primitive: Primitive) -> int:
    """How many triangles a primitive has. Points and lines have none."""
    position = primitive.attributes.get("POSITION", -1)
    if primitive.mode not in (TRIANGLES, STRIP, FAN) or position < 0:
        return 0
    counted = primitive.indices if primitive.indices >= 0 else position
    corners = item(document.file.accessors, counted, "accessor").count
    return corners // 3 if primitive.mode == TRIANGLES else max(corners - 2, 0)


def _submesh(
    document: Document, shape: tuple[float, ...], primitive: Primitive, gltf_material: GltfMaterial
) -> tuple[Ints, Submesh]:
    """The accessors' rows that are used, and their submesh. `shape` weights the morph targets."""
    named = {name: index for name, index in primitive.attributes.items() if index >= 0}
    points = document.floats(named["POSITION"], 3)
    if DRACO in primitive.extensions and not points.any():  # it has no plain copy to fall back on
        document.notes.append(REFUSED[DRACO])
    if any(shape):
        points += morph(document, primitive, dict(enumerate(shape)))
    # Primitives often share one long list of vertices.
    rows, triangles = np.unique(_triangles(document, primitive, len(points)), return_inverse=True)

    def attribute(name: str, *widths: int) -> Floats:
        return document.floats(named[name], *widths, count=len(points))[rows]

    vertices = np.zeros(len(rows), VERTEX)
    material = gltf_material.material
    vertices["position"] = points[rows]
    vertices["colour"] = gltf_material.colour
    if "NORMAL" in named:
        vertices["normal"] = attribute("NORMAL", 3)
    if "COLOR_0" in named:
        tints = attribute("COLOR_0", 3, 4).clip(0, 1)
        vertices["colour"][:, : tints.shape[1]] *= tints
    if material.texture and gltf_material.uv_attribute in named:
        uvs = attribute(gltf_material.uv_attribute, 2)
        vertices["uv"] = uvs @ gltf_material.uv_matrix[:, :2].T + gltf_material.uv_matrix[:, 2]
    # Exporters often mark solid things as blended, which costs a second pass.
    if material.blended and vertices["colour"][:, 3].min() == 1:
        material = material._replace(blended=bool(material.texture and not material.texture.opaque))
    return rows, Submesh(vertices, triangles.reshape(-1, 3), material)


def _triangles(document: Document, primitive: Primitive, count: int) -> Ints:
    listed = primitive.indices >= 0
    corners = document.indices(primitive.indices, 1)[:, 0] if listed else np.arange(count)
    if corners.max() >= count:
        raise damaged("a face names a corner that is not there")
    if primitive.mode == TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    k = np.arange(len(corners) - 2)
    order = (k, k + 1 + k % 2, k + 2 - k % 2) if primitive.mode == STRIP else (0 * k, k + 1, k + 2)
    return corners[np.column_stack(order)]
