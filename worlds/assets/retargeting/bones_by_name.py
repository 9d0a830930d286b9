"""Matches bones by their names: those of Mixamo, Rigify, Unreal, Biped, Daz, SMPL, CMU and more."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from npc.body.skeleton import PHALANGES, SIDES
from worlds.assets.retargeting.humanoid import Matches
from worlds.assets.retargeting.rig import Rig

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
    "spine", "chest", "upperchest", "chestupper", "chestlower", "torso", "waist", "thorax",
    "abdomen", "abdomenlower", "abdomenupper", "lowerback", "upperback",
)  # fmt: skip
FINGER_WORDS = {
    "Thumb": {"thumb"},
    "Index": {"index"},
    "Middle": {"middle", "mid"},
    "Ring": {"ring"},
    "Little": {"little", "pinky", "pinkie"},
}
KNOWN = {*HIPS_WORDS, *NECK_WORDS, *SPINE_WORDS, "head"}.union(*LIMB_WORDS.values())
SIDE_WORDS = dict.fromkeys(("left", "l", "lf"), "Left")
SIDE_WORDS |= dict.fromkeys(("right", "r", "rt"), "Right")
FILLERS = {"bone", "jnt", "joint", "bind", "bn", "def", "bend", "stretch", "x", "m", "c", "jt"}
CONTROLS = {
    "ik", "fk", "mch", "pole", "target", "control", "ctrl", "tweak", "master", "end", "nub", "vis",
}  # fmt: skip


class _BoneName(NamedTuple):
    node: int
    side: str
    word: str
    """The longest known word that it ends in. What comes before is the rig's own prefix."""
    words: frozenset[str]


def bones_by_name(rig: Rig, given: Matches) -> Matches:
    """The `given` matches, and whatever the names add to them."""
    ranked = sorted(rig.bones, key=lambda node: (not rig.deforming[node], len(rig.ancestry(node))))
    names = [_parse_name(node, rig.names[node]) for node in ranked]
    names = [name for name in names if not _is_control(rig, name)]
    found = dict(given)

    def choose(bone: str, side: str, words: Sequence[str]) -> None:
        free = [name for name in names if name.side == side and name.node not in found.values()]
        fitting = [name for name in free if name.word in words]
        if fitting and bone not in found:
            best = min(fitting, key=lambda name: _rank(rig, name, words))
            found[bone] = best.node
            names[:] = [name for name in names if (name.side, name.word) != (side, best.word)]

    for side in SIDES:
        for part, words in LIMB_WORDS.items():
            choose(side + part, side, words)
        for finger, spellings in FINGER_WORDS.items():
            chain = [name for name in names if name.side == side and name.words & spellings]
            found = _finger(rig, side + finger, chain) | found
    return _trunk(rig, [name for name in names if not name.side], found) | found


def _is_control(rig: Rig, name: _BoneName) -> bool:
    # What Rigify calls an eye is the point that it looks at.
    is_target = name.word == "eye" and not (rig.deforming[name.node] or rig.children[name.node])
    return is_target or bool(name.words & CONTROLS)


def _rank(rig: Rig, name: _BoneName, words: Sequence[str]) -> tuple[bool, int, int]:
    return not rig.deforming[name.node], words.index(name.word), len(name.words)


def _parse_name(node: int, name: str) -> _BoneName:
    bare = re.split(r"[:|]", name)[-1]
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", bare)]
    side = next((SIDE_WORDS[word] for word in reversed(words) if word in SIDE_WORDS), "")
    core = [word for word in words if word not in SIDE_WORDS and word not in FILLERS]
    fused = re.fullmatch(r"(?:mixamorig)?(left|right|l|r)(.+)", "".join(core[-1:]))
    if fused and not side and fused[2] in KNOWN:
        side = SIDE_WORDS[fused[1]]
        core[-1] = fused[2]
    tails = ("".join(core[start:]) for start in range(len(core)))
    known = next((tail for tail in tails if tail in KNOWN), "")
    return _BoneName(node, side, known, frozenset(words))


def _finger(rig: Rig, finger: str, chain: list[_BoneName]) -> Matches:
    in_palm = {"metacarpal", "carpal", "palm", "base", "inhand", "in"}
    others = {"toe", "toes", "foot"} | (set() if "Thumb" in finger else in_palm)
    nodes = [name.node for name in chain if not name.words & others]
    nodes = [node for node in nodes if rig.deforming[node]] or nodes
    if len(nodes) < 2:  # motion capture has such stubs, and only noise in them
        return {}
    return {finger + phalanx: node for phalanx, node in zip(PHALANGES, nodes, strict=False)}


def _trunk(rig: Rig, trunk: list[_BoneName], found: Matches) -> Matches:
    """The bones from hips to head, by height, since Rigify calls them all a spine."""
    limbs = [found.get(side + part) for part in ("UpperLeg", "UpperArm") for side in SIDES]
    if None in limbs:
        return {}
    groin, shoulders = rig.joints[np.array(limbs)].reshape(2, 2, 3).mean(axis=1)
    up = (shoulders - groin) / max(float(np.sum((shoulders - groin) ** 2)), 1e-30)
    heights = ((rig.joints - groin) @ up).round(3)
    named_heads = [name.node for name in trunk if name.word == "head"]
    trunk = [name for name in trunk if name.word in (*HIPS_WORDS, *SPINE_WORDS, *NECK_WORDS)]
    # A hub that holds legs and spine together may deform no mesh itself.
    named_hips = [name.node for word in HIPS_WORDS for name in trunk if name.word == word]
    spinal = [name for name in trunk if rig.deforming[name.node] and name.word not in HIPS_WORDS]
    column = [name.node for name in sorted(spinal, key=lambda name: heights[name.node])]
    column = [node for node in column if node not in found.values()]
    low = [node for node in column[:1] if heights[node] < 0.15]
    choices = [node for node in named_hips if rig.deforming[node]] + low + named_hips
    hips = found.get("Hips", next(iter(choices), rig.common_ancestor(np.array(limbs))))
    column = [node for node in column if node != hips]
    top = [node for node in column[-1:] if heights[node] > 0.95]
    # Rigify's "head" is a control, and the bone in its place is the last of the spine.
    top_height = heights[top].sum()
    heads = [node for node in named_heads if rig.deforming[node] or heights[node] > top_height]
    head = found.get("Head", [*heads, *top, *named_heads, -1][0])
    column = [node for node in column if node != head and heights[node] <= heights[head]]
    necks = [name.node for name in spinal if name.word in NECK_WORDS and name.node in column]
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
