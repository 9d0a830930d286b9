"""Matches bones by the skeleton's shape: two pairs of like limbs on a trunk, and a head above."""

from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from npc.body.skeleton import FINGERS, PHALANGES, SIDES
from passerby_base.arrays import Floats
from passerby_base.vectors import unit
from worlds.assets.retargeting.bones_by_name import along_spine
from worlds.assets.retargeting.humanoid import ARM, LEG, Matches, mirrored
from worlds.assets.retargeting.rig import Rig

WHOLE_ARM = ("Shoulder", *ARM)
MAX_BRANCHES = 24
"""Only so many of a bone's longest branches are compared."""


class _Pair(NamedTuple):
    """Two chains of like shape from one bone, such as the legs."""

    length: float
    one: list[int]
    other: list[int]


def bones_by_shape(rig: Rig) -> Matches:
    """The matches that the shape implies, or none if it is no humanoid's."""
    chains = _longest_chains(rig)
    pairs = sorted(_pairs(rig, chains), reverse=True)[:MAX_BRANCHES]
    for first, second in combinations(pairs, 2):
        legs, arms = sorted((first, second), key=lambda pair: len(rig.ancestry(pair.one[0])))
        if found := _body(rig, chains, legs, arms):
            return _with_sides_resolved(rig, found)
    return {}


def fingers_by_shape(rig: Rig, side: str, hand: int) -> Matches:
    """The fingers, if five chains leave a hand. The thumb ends nearest the wrist."""
    chains = _longest_chains(rig)
    palm = hand
    while len(rig.children[palm]) == 1:
        [palm] = rig.children[palm]
    digits = [chains[node] for node in rig.children[palm] if len(chains.get(node, ())) >= 2]
    if len(digits) != len(FINGERS):
        return {}
    thumb = min(digits, key=lambda chain: rig.distance(chain[-1], hand))
    tips = rig.joints[[chain[-1] for chain in digits if chain is not thumb]]
    along = unit(tips.mean(0) - rig.joints[hand])
    thumbward = np.cross(along, np.cross(rig.joints[thumb[-1]] - rig.joints[hand], along))
    # The rest follow it across the hand.
    digits.sort(key=lambda chain: (chain is not thumb, -float(rig.joints[chain[-2]] @ thumbward)))
    found: Matches = {}
    for finger, chain in zip(FINGERS, digits, strict=True):
        deforming = [node for node in chain if rig.deforming[node]][-3:]
        found.update(zip([side + finger + part for part in PHALANGES], deforming, strict=False))
    return found


def _longest_chains(rig: Rig) -> dict[int, list[int]]:
    """The longest way down from each bone that leads to a deforming one."""
    wanted = {above for k in np.flatnonzero(rig.deforming).tolist() for above in rig.ancestry(k)}
    chains: dict[int, list[int]] = {}
    reach: dict[int, float] = {}
    for node in sorted(wanted, key=lambda node: -len(rig.ancestry(node))):
        children = (child for child in rig.children[node] if child in wanted)
        ways = [(reach[child] + rig.distance(node, child), child) for child in children]
        reach[node], child = max(ways, default=(0.0, -1))
        chains[node] = [node, *chains.get(child, ())]
    return chains


def _bone_lengths(rig: Rig, chain: list[int]) -> Floats:
    return np.array([rig.distance(a, b) for a, b in pairwise(chain)])


def _pairs(rig: Rig, chains: dict[int, list[int]]) -> list[_Pair]:
    found = []
    for node in chains:
        limbs = [chains[child] for child in rig.children[node] if len(chains.get(child, ())) >= 3]
        spans = [(_bone_lengths(rig, limb), limb) for limb in limbs]
        spans.sort(key=lambda pair: -pair[0].sum())
        for (a, one), (b, other) in combinations(spans[:MAX_BRANCHES], 2):
            shared = min(len(a), len(b))
            unlike = np.abs(a[:shared] - b[:shared]).sum() + a[shared:].sum() + b[shared:].sum()
            if unlike < 0.2 * a.sum():
                found.append(_Pair(float(a.sum()), one, other))
    return found


def _body(rig: Rig, chains: dict[int, list[int]], legs: _Pair, arms: _Pair) -> Matches:
    hub, chest = int(rig.parents[legs.one[0]]), int(rig.parents[arms.one[0]])
    above, below = rig.ancestry(chest), rig.ancestry(hub)
    if chest in below or {legs.one[0], legs.other[0]} & set(above):
        return {}
    back = [node for node in reversed(above) if node not in below]
    up = unit(rig.joints[[arms.one[1], arms.other[1]]].sum(axis=0) - 2 * rig.joints[hub])
    heights = rig.joints @ up
    shoulders = arms.one[0], arms.other[0]
    rest = [child for child in rig.children[chest] if child in chains and child not in shoulders]
    if not rest:
        return {}
    column = [max(rest, key=lambda node: heights[chains[node]].max())]
    # The head is where the bones fork into eyes and hair, or stop rising.
    while len(onward := [child for child in rig.children[column[-1]] if child in chains]) == 1:
        if len(column) == 3 or heights[onward[0]] < heights[column[-1]]:
            break
        column += onward
    found = along_spine(hub, back, column[:-1], column[-1])
    return found | _limbs(rig, arms, WHOLE_ARM, 1) | _limbs(rig, legs, (*LEG, "Toes"), 0)


def _limbs(rig: Rig, pair: _Pair, parts: tuple[str, ...], upper: int) -> Matches:
    """The matches for a pair of limbs.

    The elbow or knee lies between the two longest bones. `upper` counts the parts before those.
    """
    twins = list(zip(pair.one, pair.other, strict=False))
    spans = _bone_lengths(rig, pair.one[: len(twins)])
    # A collar bone can be as long, but it starts in the middle of the body.
    apart = np.array([rig.distance(*nodes) for nodes in twins[:-2]]) > 0.25 * spans[:-1]
    start = int((apart * np.minimum(spans[:-1], spans[1:])).argmax()) - upper
    return {
        side + part: node
        for k, part in enumerate(parts, start)
        if 0 <= k < len(twins)
        for side, node in zip(SIDES, twins[k], strict=True)
    }


def _with_sides_resolved(rig: Rig, found: Matches) -> Matches:
    """The matches with the arms on the legs' sides, and those as the file's front implies."""
    at = {name: rig.joints[node] for name, node in found.items()}
    across_legs, across_arms = (at[f"Left{part}"] - at[f"Right{part}"] for part in (LEG[0], ARM[0]))
    if across_legs @ across_arms < 0:
        found |= mirrored({name: found[name] for name in found if name.endswith(WHOLE_ARM)})
    # glTF and BVH face +z, Blender faces -y, and the left hand is at +x in all of them.
    return mirrored(found) if across_legs[0] < 0 else found
