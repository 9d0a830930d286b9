"""Knows bones by their names: those of Mixamo, Rigify, Unreal, Biped, Daz, SMPL, CMU and more."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from npc.body.imported.humanoid import Matches
from npc.body.imported.rig import Rig
from npc.body.skeleton import PHALANGES, SIDES

LIMB_WORDS = {
    "Hand": ("wrist", "hand"),
    "LowerArm": ("forearm", "lowerarm", "armlower", "loarm", "elbow", "radius"),
    "UpperArm": ("upperarm", "armupper", "uparm", "humerus", "arm", "shldr", "shoulder"),
    "Shoulder": ("clavicle", "collar", "collarbone", "shoulder"),
    "Foot": ("ankle", "foot"),
    "Toes": ("toebase", "toes", "toe", "ball", "forefoot", "foot"),
    "LowerLeg": ("lowerleg", "leglower", "loleg", "calf", "shin", "knee", "tibia", "leg"),
    "UpperLeg": ("upperleg", "legupper", "upleg", "thigh", "femur", "leg", "hip"),
    "Eye": ("eye", "eyeball"),
}
"""Surest first. A word under two bones goes to the earlier, unless that has found a surer one:
Mixamo's "leg" is the shin, but beside a "knee" it is the thigh."""
HIPS_WORDS = ("hips", "hip", "pelvis")
NECK_WORDS = ("neck", "lowerneck", "necklower", "upperneck", "neckupper")
SPINE_WORDS = (
    *("spine", "chest", "upperchest", "chestupper", "chestlower", "torso", "waist", "thorax"),
    *("abdomen", "abdomenlower", "abdomenupper", "lowerback", "upperback"),
)
FINGER_WORDS = {
    "Thumb": {"thumb"},
    "Index": {"index"},
    "Middle": {"middle", "mid"},
    "Ring": {"ring"},
    "Little": {"little", "pinky", "pinkie"},
}
KNOWN = {*HIPS_WORDS, *NECK_WORDS, *SPINE_WORDS, "head"}.union(*LIMB_WORDS.values())
SIDE_WORDS = {
    "left": "Left",
    "l": "Left",
    "lf": "Left",
    "right": "Right",
    "r": "Right",
    "rt": "Right",
}
FILLERS = {"bone", "jnt", "joint", "bind", "bn", "def", "bend", "stretch", "x", "m", "c", "jt"}
CONTROLS = {
    "ik",
    "fk",
    "mch",
    "pole",
    "target",
    "control",
    "ctrl",
    "tweak",
    "master",
    "end",
    "nub",
    "vis",
}


class _Name(NamedTuple):
    node: int
    side: str
    word: str
    """The longest known word that it ends in. What comes before is the rig's own prefix."""
    words: frozenset[str]


def bones_by_name(rig: Rig, given: Matches) -> Matches:
    """The `given` ones, and whatever the names add to them."""
    ranked = sorted(rig.bones, key=lambda node: (not rig.deforming[node], len(rig.lineage(node))))
    names = [
        it for it in (_read(node, rig.names[node]) for node in ranked) if not it.words & CONTROLS
    ]
    # What Rigify calls an eye is the point that it looks at.
    names = [
        it for it in names if it.word != "eye" or rig.deforming[it.node] or rig.children[it.node]
    ]
    found = dict(given)

    def choose(bone: str, side: str, words: Sequence[str]) -> None:
        free = [it for it in names if it.side == side and it.node not in found.values()]
        fitting = [it for it in free if it.word in words]
        if fitting and bone not in found:
            best = min(
                fitting,
                key=lambda it: (not rig.deforming[it.node], words.index(it.word), len(it.words)),
            )
            found[bone] = best.node
            names[:] = [it for it in names if (it.side, it.word) != (side, best.word) or not side]

    for side in SIDES:
        for part, words in LIMB_WORDS.items():
            choose(side + part, side, words)
        for finger, spellings in FINGER_WORDS.items():
            chain = [it for it in names if it.side == side and it.words & spellings]
            found = _finger(rig, side + finger, chain) | found
    return _trunk(rig, [it for it in names if not it.side], found) | found


def _read(node: int, name: str) -> _Name:
    bare = re.split(r"[:|]", name)[-1]
    words = [it.lower() for it in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", bare)]
    side = next((SIDE_WORDS[it] for it in reversed(words) if it in SIDE_WORDS), "")
    core = [it for it in words if it not in SIDE_WORDS and it not in FILLERS]
    fused = re.fullmatch(r"(?:mixamorig)?(left|right|l|r)(.+)", "".join(core[-1:]))
    if fused and not side and fused[2] in KNOWN:
        side, core[-1] = SIDE_WORDS[fused[1]], fused[2]
    tails = ("".join(core[start:]) for start in range(len(core)))
    return _Name(node, side, next((it for it in tails if it in KNOWN), ""), frozenset(words))


def _finger(rig: Rig, finger: str, chain: list[_Name]) -> Matches:
    in_palm = (
        set() if "Thumb" in finger else {"metacarpal", "carpal", "palm", "base", "inhand", "in"}
    )
    chain = [it for it in chain if not it.words & {"toe", "toes", "foot", *in_palm}]
    nodes = [it.node for it in chain if rig.deforming[it.node]] or [it.node for it in chain]
    if len(nodes) < 2:  # motion capture has such stubs, and only noise in them
        return {}
    return {finger + phalanx: node for phalanx, node in zip(PHALANGES, nodes, strict=False)}


def _trunk(rig: Rig, trunk: list[_Name], found: Matches) -> Matches:
    """By height, since Rigify calls everything from the hips to the head a spine."""
    limbs = [found.get(side + part) for part in ("UpperLeg", "UpperArm") for side in SIDES]
    if None in limbs:
        return {}
    groin, shoulders = rig.joints[np.array(limbs)].reshape(2, 2, 3).mean(axis=1)
    up = (shoulders - groin) / max(float(np.sum((shoulders - groin) ** 2)), 1e-30)
    heights = ((rig.joints - groin) @ up).round(3)
    named_heads = [it.node for it in trunk if it.word == "head"]
    trunk = [it for it in trunk if it.word in (*HIPS_WORDS, *SPINE_WORDS, *NECK_WORDS)]
    # A hub that holds legs and spine together may carry no flesh of its own.
    named_hips = [it.node for word in HIPS_WORDS for it in trunk if it.word == word]
    fleshed = [it for it in trunk if rig.deforming[it.node] and it.word not in HIPS_WORDS]
    column = [it.node for it in sorted(fleshed, key=lambda it: heights[it.node])]
    column = [node for node in column if node not in found.values()]
    low = [node for node in column[:1] if heights[node] < 0.15]
    choices = [node for node in named_hips if rig.deforming[node]] + low + named_hips
    hips = found.get("Hips", next(iter(choices), rig.common_ancestor(np.array(limbs))))
    column = [node for node in column if node != hips]
    top = [node for node in column[-1:] if heights[node] > 0.95]
    # Rigify's "head" is a control, and the bone in its place is the last of the spine.
    heads = [it for it in named_heads if rig.deforming[it] or heights[it] > heights[top].sum()]
    head = found.get("Head", [*heads, *top, *named_heads, -1][0])
    column = [node for node in column if node != head and heights[node] <= heights[head]]
    necks = [it.node for it in fleshed if it.word in NECK_WORDS and it.node in column]
    necks = necks or [node for node in column if heights[node] > 0.97]
    return along_spine(hips, [node for node in column if node not in necks], necks, head)


def along_spine(hips: int, back: list[int], necks: list[int], head: int) -> Matches:
    """Our three bones between hips and head, from however many they have. -1 is none."""
    found = {"Hips": hips, "Head": head}
    if necks:
        found["Neck"] = necks[0]
    if back:
        found["Chest"] = back[-1]
    if len(back) > 1:
        found["Spine"] = back[len(back) // 2 - 1]
    return {name: node for name, node in found.items() if node >= 0}
