"""Makes a character of a rigged glTF, GLB or VRM file."""

import math
import re
from collections.abc import Collection, Mapping

import numpy as np

from npc.body.skeleton import SIDES
from passerby_base.arrays import Floats, Ints
from passerby_base.spelling import find_name, no_such
from passerby_base.vectors import transform
from worlds.assets.character import SKINNED, Character
from worlds.assets.gltf.document import Document
from worlds.assets.gltf.expressions import expression_targets
from worlds.assets.gltf.meshes import MeshPrimitive, morph, read_primitives
from worlds.assets.gltf.nodes import NodeTree, read_rig
from worlds.assets.gltf.vrm import eye_reach
from worlds.assets.limits import MAX_CHARACTER_TRIANGLES, ModelError
from worlds.assets.model import VERTEX, Submesh, merge_by_material, positions
from worlds.assets.retargeting.bone_mapping import match_bones
from worlds.assets.retargeting.humanoid import EYES, NAMES, Matches
from worlds.assets.retargeting.proportions import arm_spread, eye_height, foot_flatness, sole_points
from worlds.assets.retargeting.rest_pose import OUR_JOINTS, fit_rest_pose, leg_length
from worlds.assets.retargeting.retargeter import SLOT, Retargeter, RigProportions
from worlds.assets.retargeting.rig import Rig

HUMAN_HEIGHTS = (1.0, 2.1)
USUAL_HEIGHT = 1.7
EYE_REACH = math.radians(32)
HANDS = [SLOT[side + "Hand"] for side in SIDES]


def read_character(
    document: Document,
    bone_map: Mapping[str, str],
    height: float | None = None,
    holding: Collection[str] = (),
) -> Character:
    """The character in a file. `holding` names the things in its hands to keep."""
    tree = NodeTree(document)
    if not is_rigged(document):
        raise ModelError(
            "it has no skin: no mesh in it is bound to bones, so it cannot walk. Rig it, for "
            "instance with Mixamo, and export it with skinning on. Or place it as a [[model]]."
        )
    rig = read_rig(document, tree)
    matches, how = match_bones(rig, bone_map)
    upright, joints, rotations = fit_rest_pose(rig, matches)
    slots = _slots(rig, matches)
    primitives = list(read_primitives(document, tree, rig.rest, MAX_CHARACTER_TRIANGLES))
    attached = [part for part in primitives if (slots[part.nodes] >= 0).any()]
    body, held = _split_body_and_held(attached, slots, rig)

    ankles = (joints["LeftFoot"] + joints["RightFoot"]) / 2
    heights = positions(part.submesh for part in body) @ upright[2]
    modelled = float(np.ptp(heights))
    if not 0.2 < modelled / (joints["Head"] - ankles)[2] < 5:
        raise ModelError(
            "its mesh and its skeleton differ in size. In Blender, apply the scale of both "
            "(Ctrl+A), and export it again."
        )
    if not height:
        height = modelled if HUMAN_HEIGHTS[0] <= modelled <= HUMAN_HEIGHTS[1] else USUAL_HEIGHT
    scale = height / modelled
    origin = np.array([*ankles[:2], heights.min()])
    standing = scale * np.column_stack([upright, -origin])
    joints = {name: scale * (joint - origin) for name, joint in joints.items()}

    slots = _with_unparented(slots, rig, matches)
    targets = expression_targets(document.file)
    kept = [part for name in _chosen_items(holding, held) for part in held[name]]
    submeshes = [_skinned(document, part, standing, slots, targets) for part in body + kept]
    vertices = np.concatenate([submesh.vertices for submesh in submeshes[: len(body)]])
    spread = max(arm_spread(vertices, joints, side) for side in SIDES)
    legs = leg_length(joints) / leg_length(OUR_JOINTS)
    reach = eye_reach(document.file) or EYE_REACH
    proportions = RigProportions(legs, spread, foot_flatness(vertices, joints, legs), reach)
    return Character(
        submeshes=merge_by_material(submeshes),
        retargeter=Retargeter.of(joints, rotations, sole_points(vertices, joints), proportions),
        height=height,
        eye_height=eye_height(vertices, joints),
        modelled_height=modelled,
        bones={name: rig.names[node] for name, node in matches.items()},
        how=how,
        held=tuple(held),
    )


def is_rigged(document: Document) -> bool:
    return any(node.skin >= 0 and node.mesh >= 0 for node in document.file.nodes)


def _slots(rig: Rig, matches: Matches) -> Ints:
    """For each node, the bone of ours that it moves with: its nearest ancestor's, or -1."""

    def plain(node: int) -> str:
        return re.sub(r"^(DEF|ORG|MCH)-", "", rig.names[node])

    own = {node: SLOT[name] for name, node in matches.items()}
    # Rigify has each bone several times over, and some exporters a skeleton for each garment.
    twins = {plain(node): node for node in own}
    near = 0.02 * rig.distance(matches["Head"], matches["LeftFoot"])
    for node in rig.bones:
        if (twin := twins.get(plain(node))) is not None and rig.distance(node, twin) < near:
            own.setdefault(node, own[twin])
    ancestries = map(rig.ancestry, range(len(rig.names)))
    return np.array([next((own[k] for k in nodes if k in own), -1) for nodes in ancestries])


def _with_unparented(slots: Ints, rig: Rig, matches: Matches) -> Ints:
    """The slots, with stray bones given to the nearest joint, and the root to the hips."""
    names = [name for name in matches if name not in EYES]
    joints = rig.joints[[matches[name] for name in names]]
    slots = slots.copy()
    slots[rig.ancestry(matches["Hips"])] = SLOT["Hips"]
    for node in np.flatnonzero(slots < 0):
        slots[node] = SLOT[names[np.linalg.norm(joints - rig.joints[node], axis=1).argmin()]]
    return slots


def _split_body_and_held(
    parts: list[MeshPrimitive], slots: Ints, rig: Rig
) -> tuple[list[MeshPrimitive], dict[str, list[MeshPrimitive]]]:
    """The body, and what it holds. Game characters come with every weapon in hand at once."""
    followed = (part.nodes[part.weights > 0] for part in parts if part.skinned)
    weighted = {slot for nodes in followed for slot in np.unique(slots[nodes])}
    if not weighted:
        raise ModelError("no mesh follows its bones. Export it again, with skinning on.")
    body = []
    held: dict[str, list[MeshPrimitive]] = {}
    for part in parts:
        if not part.skinned and slots[part.node] in weighted.intersection(HANDS):
            held.setdefault(rig.names[part.node], []).append(part)
        else:
            body.append(part)
    return body, held


def _chosen_items(holding: Collection[str], held: Collection[str]) -> list[str]:
    for name in holding:
        if not find_name(name, held):
            cause = no_such(name, held, "thing in its hands called")
            raise ModelError(f"holding: {cause if held else 'its hands are empty.'}")
    return [name for name in held if find_name(name, holding)]


def _skinned(
    document: Document,
    part: MeshPrimitive,
    standing: Floats,
    slots: Ints,
    targets: dict[str, dict[int, dict[int, float]]],
) -> Submesh:
    """A primitive in our space, bound to our bones, with its expressions."""
    plain = part.submesh.moved(standing)
    vertices = np.zeros(len(plain.vertices), SKINNED)
    vertices[list(VERTEX.names or ())] = plain.vertices
    shares = np.zeros((len(vertices), len(NAMES)), np.float32)
    rows = np.arange(len(vertices))
    for nodes, weights in zip(part.nodes.T, part.weights.T, strict=True):
        shares[rows, slots[nodes]] += weights
    vertices["joints"] = strongest = np.argsort(-shares, axis=1)[:, :4]
    weights = np.take_along_axis(shares, strongest, axis=1)
    vertices["weights"] = weights / weights.sum(axis=1, keepdims=True)
    for name, meshes in targets.items():
        if mix := meshes.get(document.file.nodes[part.node].mesh):
            moves = morph(document, part.primitive, mix)[part.rows]
            vertices[name] = transform(standing[:, :3] @ part.matrices[..., :3, :3], moves)
    return plain._replace(vertices=vertices)
