"""The tree of nodes in a glTF file, and the skeleton among them."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from passerby_base.arrays import Floats, Ints
from worlds.assets.gltf.document import Document, extension_or_default, item
from worlds.assets.gltf.schema import Instancing, Node, Primitive, Visibility
from worlds.assets.gltf.vrm import declared_bones
from worlds.assets.limits import MAX_BONES, MAX_NESTING, MAX_NODES, MAX_TRIANGLES, at_most, damaged
from worlds.assets.retargeting.rig import Rig


class NodeTree:
    """A file's nodes, checked to be a tree: their order, parents and local matrices."""

    def __init__(self, document: Document) -> None:
        file = document.file
        self._nodes = document.file.nodes
        at_most(len(file.nodes), MAX_NODES, "nodes", "Join its objects.")
        self.names = tuple(node.name or f"node {k}" for k, node in enumerate(file.nodes))
        self.parents = np.full(len(file.nodes), -1)
        for parent, node in enumerate(file.nodes):
            for child in node.children:
                if item(self.parents.data, child, "node") >= 0:
                    raise damaged(f"node {child} has two parents")
                self.parents[child] = parent
        roots = np.flatnonzero(self.parents < 0).tolist()
        self.order = self._under(roots)
        if len(self.order) < len(file.nodes):
            raise damaged("a node is its own ancestor")
        scene = item(file.scenes, max(file.scene, 0), "scene").nodes if file.scenes else roots
        self.shown = list(dict.fromkeys(self._under(list(dict.fromkeys(scene)))))
        hidden: set[int] = set()
        for index in self.order:
            own = extension_or_default(file.nodes[index], "KHR_node_visibility", Visibility)
            if not own.visible or self.parents[index] in hidden:
                hidden.add(index)
        self.visible = [index for index in self.shown if index not in hidden]
        """A hidden bone still moves what is bound to it, but a hidden mesh is not there."""
        self.local = _local_matrices(file.nodes)

    def placed(self, fixed: Mapping[int, Floats], space: Floats | None = None) -> Floats:
        """(node, 4, 4): where each lies, if the `fixed` ones lie there and carry their children."""
        matrices = np.empty((len(self.local) + 1, 4, 4))
        matrices[-1] = np.eye(4) if space is None else space
        for node in self.order:
            carried = matrices[self.parents[node]] @ self.local[node]
            matrices[node] = fixed.get(node, carried)
        if not (np.abs(matrices) < 1e15).all():
            raise damaged("a node is scaled or moved beyond all bounds")
        return matrices[:-1]

    def _under(self, level: list[int]) -> list[int]:
        """Those nodes and all their descendants, parents first."""
        found = []
        depth = 0
        while level:
            found += level
            at_most(depth := depth + 1, MAX_NESTING, "levels of nodes", "Flatten its hierarchy.")
            level = [child for k in level for child in item(self._nodes, k, "node").children]
        return found


def compose(translations: Floats, quaternions: Floats, scales: Floats) -> Floats:
    """(n, 4, 4) matrices from their parts. Quaternions have w last."""
    blank = np.linalg.norm(quaternions, axis=1, keepdims=True) < 1e-9
    rotations = Rotation.from_quat(np.where(blank, (0, 0, 0, 1), quaternions)).as_matrix()
    matrices = np.tile(np.eye(4), (len(rotations), 1, 1))
    matrices[:, :3, :3] = rotations * scales[:, None]
    matrices[:, :3, 3] = translations
    return matrices


def read_instances(document: Document, node: Node) -> Floats:
    """(n, 4, 4): where each copy of a node's mesh lies within it. Most have one, in place."""
    if not (named := extension_or_default(node, "EXT_mesh_gpu_instancing", Instancing).attributes):
        return np.eye(4)[None]
    count = item(document.file.accessors, next(iter(named.values())), "accessor").count
    at_most(count, MAX_TRIANGLES, "instances")
    if not count:
        return np.zeros((0, 4, 4))
    unchanged = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}
    parts = [
        document.floats(named[name], len(usual), count=count)
        if name in named
        else np.tile(usual, (count, 1))
        for name, usual in unchanged.items()
    ]
    return compose(*parts)


def _local_matrices(nodes: list[Node]) -> Floats:
    if not nodes:
        return np.zeros((0, 4, 4))
    parts = zip(*((node.translation, node.rotation, node.scale) for node in nodes), strict=True)
    matrices = compose(*map(np.array, parts))
    for matrix, node in zip(matrices, nodes, strict=True):
        if node.matrix:
            matrix[:3] = np.reshape(node.matrix, (4, 4)).T[:3]
    return matrices


def read_skin(document: Document, index: int) -> tuple[Ints, Floats]:
    """A skin's nodes, and for each the matrix from the mesh's space into the node's."""
    skin = item(document.file.skins, index, "skin")
    for node in skin.joints:
        item(document.file.nodes, node, "node")
    inverses = np.tile(np.eye(4), (len(skin.joints), 1, 1))
    if skin.inverse_bind_matrices >= 0:
        stored = document.floats(skin.inverse_bind_matrices, 16).reshape(-1, 4, 4)
        if len(stored) < len(inverses):
            raise damaged(f"skin {index} has more joints than matrices")
        inverses[:, :3] = stored.mT[: len(inverses), :3]
    return np.array(skin.joints), inverses


def read_weights(document: Document, primitive: Primitive, joint_count: int) -> tuple[Ints, Floats]:
    """For each vertex, its joints as indices into the skin's list, and the share of each."""
    named = primitive.attributes
    count = item(document.file.accessors, named.get("POSITION", -1), "accessor").count
    pairs = ((named.get(f"JOINTS_{k}", -1), named.get(f"WEIGHTS_{k}", -1)) for k in range(2))
    sets = [accessors for accessors in pairs if min(accessors) >= 0]
    if not sets:
        return np.zeros((0, 4), np.int64), np.zeros((0, 4))
    slots = np.hstack([document.indices(joints, 4, count) for joints, _ in sets])
    weights = np.hstack([document.floats(shares, 4, count=count) for _, shares in sets]).clip(0)
    slots[weights == 0] = 0
    if (slots >= joint_count).any():
        raise damaged("a vertex follows a joint that is not there")
    weights[weights.sum(axis=1) == 0, 0] = 1.0
    return slots, weights / weights.sum(axis=1, keepdims=True)


def read_rig(document: Document, tree: NodeTree) -> Rig:
    file = document.file
    declared = declared_bones(document.file)
    bones = {node for skin in file.skins for node in skin.joints} or set(tree.shown)
    bones |= set(declared.values())
    at_most(len(bones), MAX_BONES, "bones", "Export only those that deform the mesh.")
    for node in bones:
        item(file.nodes, node, "node")
    meshes = (file.nodes[k] for k in tree.shown if file.nodes[k].mesh >= 0)
    bindings = [_binding(document, node) for node in meshes if node.skin >= 0]
    deforming = np.zeros(len(file.nodes), bool)
    # With no mesh to tell them by, Rigify's names still set its bones apart from its controls.
    by_name = [node for node in bones if tree.names[node].startswith("DEF-")] or list(bones)
    deforming[[node for binding in bindings for node in binding] or by_name] = True
    if not bindings and file.skins and file.skins[0].inverse_bind_matrices >= 0:
        joints, inverses = read_skin(document, 0)
        bindings = [dict(zip(joints.tolist(), inverses, strict=True))]
    rest = _bind_pose(tree, max(bindings, key=len, default={}))
    return Rig(tree.names, tree.parents, rest, tuple(sorted(bones)), deforming, declared)


def _binding(document: Document, node: Node) -> dict[int, Floats]:
    """The inverse bind matrix of each joint that some of its mesh follows."""
    joints, inverses = read_skin(document, node.skin)
    used: set[int] = set()
    for primitive in item(document.file.meshes, node.mesh, "mesh").primitives:
        slots, weights = read_weights(document, primitive, len(joints))
        used.update(np.unique(slots[weights > 0]).tolist())
    return {int(joints[k]): inverses[k] for k in sorted(used)}


def _bind_pose(tree: NodeTree, inverses: dict[int, Floats]) -> Floats:
    """(node, 4, 4): the pose that the mesh was made in. Nodes are often saved in mid-stride."""
    saved = tree.placed({})
    skinning = np.array([saved[node] @ inverse for node, inverse in inverses.items()])
    linear = skinning.reshape(-1, 4, 4)[:, :3, :3]
    if not inverses or np.ptp(linear, axis=0).max() < 1e-3 * np.abs(linear[0]).max():
        return saved
    # The mesh's own space, at the size that the nodes give it.
    sized = np.diag([*[np.cbrt(np.median(np.linalg.det(skinning)))] * 3, 1.0])
    fixed = {node: sized @ np.linalg.pinv(inverse) for node, inverse in inverses.items()}
    root = next(node for node in tree.order if node in fixed)
    return tree.placed(fixed, fixed[root] @ np.linalg.pinv(saved[root]))
