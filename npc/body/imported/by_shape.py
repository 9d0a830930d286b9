"""Knows bones by the skeleton's shape: two pairs of like limbs on a trunk, and a head above."""

from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from npc.arrays import Floats
from npc.body.imported.by_name import along_spine
from npc.body.imported.humanoid import ARM, LEG, Matches, mirrored
from npc.body.imported.model import unit
from npc.body.imported.rig import Rig
from npc.body.skeleton import FINGERS, PHALANGES, SIDES

MOST_BRANCHES = 24
"""Only so many of a bone's longest branches are compared."""


class _Pair(NamedTuple):
    length: float
    one: list[int]
    other: list[int]


def bones_by_shape(rig: Rig) -> Matches:
    """Empty if it has no such shape."""
    chains = _longest_chains(rig)
    pairs = sorted(_pairs(rig, chains), reverse=True)[:MOST_BRANCHES]
    for first, second in combinations(pairs, 2):
        legs, arms = sorted((first, second), key=lambda pair: len(rig.lineage(pair.one[0])))
        if found := _body(rig, chains, legs, arms):
            return _sided(rig, found)
    return {}


def fingers_by_shape(rig: Rig, side: str, hand: int) -> Matches:
    """Five chains from a hand. The thumb ends nearest the wrist, and the rest follow across."""
    chains, palm = _longest_chains(rig), hand
    while len(rig.children[palm]) == 1:
        [palm] = rig.children[palm]
    digits = [chains[node] for node in rig.children[palm] if len(chains.get(node, ())) >= 2]
    if len(digits) != len(FINGERS):
        return {}
    thumb = min(digits, key=lambda chain: rig.distance(chain[-1], hand))
    along = unit(
        rig.joints[[it[-1] for it in digits if it is not thumb]].mean(0) - rig.joints[hand]
    )
    thumbward = np.cross(along, np.cross(rig.joints[thumb[-1]] - rig.joints[hand], along))
    digits.sort(key=lambda chain: (chain is not thumb, -float(rig.joints[chain[-2]] @ thumbward)))
    found: Matches = {}
    for finger, chain in zip(FINGERS, digits, strict=True):
        fleshed = [node for node in chain if rig.deforming[node]][-3:]
        found |= {side + finger + it: node for it, node in zip(PHALANGES, fleshed, strict=False)}
    return found


def _longest_chains(rig: Rig) -> dict[int, list[int]]:
    """From each bone that leads to flesh, the longest way down."""
    wanted = {it for node in np.flatnonzero(rig.deforming) for it in rig.lineage(int(node))}
    chains: dict[int, list[int]] = {}
    reach: dict[int, float] = {}
    for node in sorted(wanted, key=lambda node: -len(rig.lineage(node))):
        ways = [
            (reach[it] + rig.distance(node, it), it) for it in rig.children[node] if it in wanted
        ]
        reach[node], child = max(ways, default=(0.0, -1))
        chains[node] = [node, *chains.get(child, ())]
    return chains


def _spans(rig: Rig, chain: list[int]) -> Floats:
    return np.array([rig.distance(a, b) for a, b in pairwise(chain)])


def _pairs(rig: Rig, chains: dict[int, list[int]]) -> list[_Pair]:
    found = []
    for node in chains:
        limbs = [chains[it] for it in rig.children[node] if len(chains.get(it, ())) >= 3]
        spans = sorted(((_spans(rig, it), it) for it in limbs), key=lambda it: -it[0].sum())
        for (a, one), (b, other) in combinations(spans[:MOST_BRANCHES], 2):
            shared = min(len(a), len(b))
            unlike = np.abs(a[:shared] - b[:shared]).sum() + a[shared:].sum() + b[shared:].sum()
            if unlike < 0.2 * a.sum():
                found.append(_Pair(float(a.sum()), one, other))
    return found


def _body(rig: Rig, chains: dict[int, list[int]], legs: _Pair, arms: _Pair) -> Matches:
    hub, chest = int(rig.parents[legs.one[0]]), int(rig.parents[arms.one[0]])
    above, below = rig.lineage(chest), rig.lineage(hub)
    if chest in below or {legs.one[0], legs.other[0]} & set(above):
        return {}
    back = [node for node in reversed(above) if node not in below]
    up = unit(rig.joints[[arms.one[1], arms.other[1]]].sum(axis=0) - 2 * rig.joints[hub])
    heights = rig.joints @ up
    rest = [
        it for it in rig.children[chest] if it in chains and it not in (arms.one[0], arms.other[0])
    ]
    if not rest:
        return {}
    column = [max(rest, key=lambda node: heights[chains[node]].max())]
    # The head is where the bones fork into eyes and hair, or stop rising.
    while len(onward := [it for it in rig.children[column[-1]] if it in chains]) == 1:
        if len(column) == 3 or heights[onward[0]] < heights[column[-1]]:
            break
        column += onward
    found = along_spine(hub, back, column[:-1], column[-1])
    return found | _limbs(rig, arms, ("Shoulder", *ARM), 1) | _limbs(rig, legs, (*LEG, "Toes"), 0)


def _limbs(rig: Rig, pair: _Pair, parts: tuple[str, ...], upper: int) -> Matches:
    """The elbow or knee lies between the two longest bones. `upper` counts the parts before."""
    twins = list(zip(pair.one, pair.other, strict=False))
    spans = _spans(rig, pair.one[: len(twins)])
    # A collar bone can be as long, but it starts in the middle of the body.
    apart = np.array([rig.distance(*it) for it in twins[:-2]]) > 0.25 * spans[:-1]
    start = int((apart * np.minimum(spans[:-1], spans[1:])).argmax()) - upper
    return {
        side + part: node
        for k, part in enumerate(parts, start)
        if 0 <= k < len(twins)
        for side, node in zip(SIDES, twins[k], strict=True)
    }


def _sided(rig: Rig, found: Matches) -> Matches:
    """Puts the arms on the same sides as the legs, and those as the file's front implies."""
    at = {name: rig.joints[node] for name, node in found.items()}
    across_legs, across_arms = (at[f"Left{it}"] - at[f"Right{it}"] for it in (LEG[0], ARM[0]))
    if across_legs @ across_arms < 0:
        found |= mirrored(
            {name: node for name, node in found.items() if name.endswith(("Shoulder", *ARM))}
        )
    # glTF and BVH face +z, Blender faces -y, and the left hand is at +x in all of them.
    return mirrored(found) if across_legs[0] < 0 else found
