"""Makes a character of a rigged glTF, GLB or VRM file."""

import math
import re
from collections.abc import Collection, Mapping

import numpy as np

from npc.arrays import Floats, Ints
from npc.body.imported.character import SKINNED, Character
from npc.body.imported.expressions import expression_targets
from npc.body.imported.fitting import OURS, fit, leg_length
from npc.body.imported.gltf import Document
from npc.body.imported.gltf_meshes import Part, morph, read_parts
from npc.body.imported.gltf_nodes import Tree, read_rig
from npc.body.imported.humanoid import EYES, NAMES, Matches
from npc.body.imported.limits import MAX_CHARACTER_TRIANGLES, ModelError
from npc.body.imported.model import VERTEX, Piece, by_paint, positions, turned
from npc.body.imported.proportions import arm_spread, eye_height, flatness, soles
from npc.body.imported.puppet import SLOT, Build, Puppet
from npc.body.imported.recognition import recognise
from npc.body.imported.rig import Rig
from npc.body.imported.vrm import eye_reach
from npc.body.skeleton import SIDES
from npc.spelling import find_name, no_such

HUMAN_HEIGHTS, USUAL_HEIGHT = (1.0, 2.1), 1.7
EYE_REACH = math.radians(32)
HANDS = [SLOT[side + "Hand"] for side in SIDES]


def read_character(
    document: Document,
    bone_map: Mapping[str, str],
    height: float | None = None,
    holding: Collection[str] = (),
) -> Character:
    tree = Tree(document)
    if not is_rigged(document):
        raise ModelError(
            "it has no skin: no mesh in it is bound to bones, so it cannot walk. Rig it, for "
            "instance with Mixamo, and export it with skinning on. Or place it as a [[model]]."
        )
    rig = read_rig(document, tree)
    matches, how = recognise(rig, bone_map)
    upright, joints, turns = fit(rig, matches)
    slots = _slots(rig, matches)
    parts = list(read_parts(document, tree, rig.rest, MAX_CHARACTER_TRIANGLES))
    body, held = _sorted_out([it for it in parts if (slots[it.nodes] >= 0).any()], slots, rig)

    ankles = (joints["LeftFoot"] + joints["RightFoot"]) / 2
    heights = positions(part.piece for part in body) @ upright[2]
    modelled = float(np.ptp(heights))
    if not 0.2 < modelled / (joints["Head"] - ankles)[2] < 5:
        raise ModelError(
            "its mesh and its skeleton differ in size. In Blender, apply the scale of both "
            "(Ctrl+A), and export it again."
        )
    height = height or (
        modelled if HUMAN_HEIGHTS[0] <= modelled <= HUMAN_HEIGHTS[1] else USUAL_HEIGHT
    )
    scale, origin = height / modelled, np.array([*ankles[:2], heights.min()])
    standing = scale * np.column_stack([upright, -origin])
    joints = {name: scale * (joint - origin) for name, joint in joints.items()}

    slots = _with_strays(slots, rig, matches)
    targets = expression_targets(document.file)
    kept = [part for name in _chosen(holding, held) for part in held[name]]
    pieces = [_skinned(document, part, standing, slots, targets) for part in body + kept]
    flesh = np.concatenate([piece.vertices for piece in pieces[: len(body)]])
    spread = max(arm_spread(flesh, joints, side) for side in SIDES)
    legs, reach = leg_length(joints) / leg_length(OURS), eye_reach(document.file) or EYE_REACH
    build = Build(legs, spread, flatness(flesh, joints, legs), reach)
    return Character(
        pieces=by_paint(pieces),
        puppet=Puppet.of(joints, turns, soles(flesh, joints), build),
        height=height,
        eye_height=eye_height(flesh, joints),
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
    twins, near = (
        {plain(node): node for node in own},
        0.02 * rig.distance(matches["Head"], matches["LeftFoot"]),
    )
    for node in rig.bones:
        if (twin := twins.get(plain(node))) is not None and rig.distance(node, twin) < near:
            own.setdefault(node, own[twin])
    lineages = map(rig.lineage, range(len(rig.names)))
    return np.array([next((own[it] for it in lineage if it in own), -1) for lineage in lineages])


def _with_strays(slots: Ints, rig: Rig, matches: Matches) -> Ints:
    """Bones outside the hierarchy go with the joint nearest them, and the root with the hips."""
    names = [name for name in matches if name not in EYES]
    joints, slots = rig.joints[[matches[name] for name in names]], slots.copy()
    slots[rig.lineage(matches["Hips"])] = SLOT["Hips"]
    for node in np.flatnonzero(slots < 0):
        slots[node] = SLOT[names[np.linalg.norm(joints - rig.joints[node], axis=1).argmin()]]
    return slots


def _sorted_out(
    parts: list[Part], slots: Ints, rig: Rig
) -> tuple[list[Part], dict[str, list[Part]]]:
    """The body, and what it holds. Game characters come with every weapon in hand at once."""
    fleshed = {
        slot for it in parts if it.skinned for slot in np.unique(slots[it.nodes[it.weights > 0]])
    }
    if not fleshed:
        raise ModelError("no mesh follows its bones. Export it again, with skinning on.")
    body, held = [], dict[str, list[Part]]()
    for part in parts:
        if not part.skinned and slots[part.node] in fleshed.intersection(HANDS):
            held.setdefault(rig.names[part.node], []).append(part)
        else:
            body.append(part)
    return body, held


def _chosen(holding: Collection[str], held: Collection[str]) -> list[str]:
    for name in holding:
        if not find_name(name, held):
            cause = (
                no_such(name, held, "thing in its hands called") if held else "its hands are empty."
            )
            raise ModelError(f"holding: {cause}")
    return [name for name in held if find_name(name, holding)]


def _skinned(
    document: Document,
    part: Part,
    standing: Floats,
    slots: Ints,
    targets: dict[str, dict[int, dict[int, float]]],
) -> Piece:
    plain = part.piece.moved(standing)
    vertices = np.zeros(len(plain.vertices), SKINNED)
    vertices[list(VERTEX.names or ())] = plain.vertices
    shares, rows = np.zeros((len(vertices), len(NAMES)), np.float32), np.arange(len(vertices))
    for nodes, weights in zip(part.nodes.T, part.weights.T, strict=True):
        shares[rows, slots[nodes]] += weights
    vertices["joints"] = strongest = np.argsort(-shares, axis=1)[:, :4]
    weights = np.take_along_axis(shares, strongest, axis=1)
    vertices["weights"] = weights / weights.sum(axis=1, keepdims=True)
    for name, meshes in targets.items():
        if mix := meshes.get(document.file.nodes[part.node].mesh):
            moves = morph(document, part.primitive, mix)[part.rows]
            vertices[name] = turned(standing[:, :3] @ part.matrices[..., :3, :3], moves)
    return plain._replace(vertices=vertices)
