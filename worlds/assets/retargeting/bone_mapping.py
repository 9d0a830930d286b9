"""Finds which of a rig's bones are which of ours, or says why it is no humanoid."""

from collections.abc import Mapping

import numpy as np

from npc.body.skeleton import FINGERS, SIDES
from passerby_base.spelling import find_name, no_such
from passerby_base.vectors import unit
from worlds.assets.limits import ModelError
from worlds.assets.retargeting.bones_by_name import bones_by_name
from worlds.assets.retargeting.bones_by_shape import bones_by_shape, fingers_by_shape
from worlds.assets.retargeting.humanoid import ARM, LEG, NAMES, REQUIRED, Matches, mirrored
from worlds.assets.retargeting.rig import Rig

BONE_MAP_HINT = 'If it is one, give a bone map, as in bones = { Hips = "its name for that" }.'
UPRIGHT = np.cos(np.radians(50))
"""How far a trunk may lean from its legs, at rest."""


def match_bones(rig: Rig, bone_map: Mapping[str, str]) -> tuple[Matches, str]:
    """The rig's node for each of our bones, and what they were matched by.

    The user's `bone_map` overrules the file's own. Names, or else the shape, add the rest.
    """
    given = _resolve(rig, bone_map)
    if len(rig.bones) < len(REQUIRED):
        raise ModelError(
            f"it has {len(rig.bones)} bones, and a humanoid needs {len(REQUIRED)}: hips, a head, "
            "and three to each limb. Rig it as one, for instance with Mixamo or Rigify."
        )
    named = _overlay(rig.declared, given) if rig.declared else bones_by_name(rig, given)
    how = "its VRM humanoid table" if rig.declared else "their names"
    if not (fault := _fault(rig, named)):
        found = named if given or rig.declared else _toes_in_front(rig, named)
    elif shaped := bones_by_shape(rig):
        found = _overlay(_with_named_sides(named, _toes_in_front(rig, shaped)), given)
        fault = _fault(rig, found)
        how = "the skeleton's shape"
    if fault:
        raise ModelError(fault)
    for side in SIDES:
        if not any(name.startswith(side + finger) for name in found for finger in FINGERS):
            found = _overlay(fingers_by_shape(rig, side, found[side + "Hand"]), found)
    ordered = {name: found[name] for name in NAMES if name in found}
    return ordered, f"the bone map and {how}" if given else how


def _resolve(rig: Rig, bone_map: Mapping[str, str]) -> Matches:
    found: Matches = {}
    theirs = {rig.names[node]: node for node in rig.bones}
    bare = {name.rpartition(":")[2]: node for name, node in theirs.items()} | theirs
    for ours, written in bone_map.items():
        bone = find_name(ours.replace("_", "").replace(" ", ""), NAMES)
        name = written if written in bare else find_name(written, bare)
        if bone is None:
            raise ModelError(f"bones: {no_such(ours, NAMES, 'bone of ours')}")
        if name is None:
            raise ModelError(f"bones, {bone}: {no_such(written, list(theirs)[:200], 'bone')}")
        if bare[name] in found.values():
            raise ModelError(f'bones: "{name}" is given twice. Each can be only one of ours.')
        found[bone] = bare[name]
    return found


def _overlay(guessed: Mapping[str, int], given: Matches) -> Matches:
    """The given matches, and the guessed ones that use other nodes."""
    return {name: node for name, node in guessed.items() if node not in given.values()} | given


def _with_named_sides(named: Matches, shaped: Matches) -> Matches:
    """The matches by shape, mirrored if the names tell left from right otherwise."""
    other = mirrored(shaped)
    agrees_better = len(other.items() & named.items()) > len(shaped.items() & named.items())
    return other if agrees_better else shaped


def _toes_in_front(rig: Rig, found: Matches) -> Matches:
    """The matches, mirrored if left and right would make the rig face away from its toes."""
    at = {name: rig.joints[node] for name, node in found.items()}
    if not all(name in at for name in (*REQUIRED, "LeftToes", "RightToes")):
        return found
    ahead = np.cross(at["LeftUpperLeg"] - at["RightUpperLeg"], at["Head"] - at["Hips"])
    toes = [unit(at[side + "Toes"] - at[side + "Foot"]) @ unit(ahead) for side in SIDES]
    return mirrored(found) if max(toes) < -0.3 else found


def _fault(rig: Rig, found: Matches) -> str | None:
    """Why the matches make no humanoid, if they do not."""
    if missing := [name for name in REQUIRED if name not in found]:
        some = ", ".join(rig.names[node][:40] for node in rig.bones[:40])
        more = ", ..." if len(rig.bones) > 40 else ""
        return (
            f"neither its bones' names nor their shape are a humanoid's: nothing is found for "
            f"{', '.join(missing)}. {BONE_MAP_HINT} Its bones: {some}{more}."
        )
    at = {name: rig.joints[node] for name, node in found.items()}
    groin, ankles = (at[f"Left{part}"] + at[f"Right{part}"] for part in ("UpperLeg", "Foot"))
    trunk = at["LeftUpperArm"] + at["RightUpperArm"] - groin
    legs = groin - ankles
    if unit(trunk) @ unit(legs) < UPRIGHT:
        return (
            "its back is not upright on its legs, as with an animal on all fours. Only humanoids "
            "can play our clips. Place it as a [[model]], or export it standing, in a T or A pose."
        )
    least = 1e-3 * np.linalg.norm(trunk + legs)
    for side in SIDES:
        for limb in (ARM, LEG):
            upper, lower, end = (at[side + part] for part in limb)
            first, second, whole = map(np.linalg.norm, (lower - upper, end - lower, end - upper))
            if min(first, second) < least or whole < 0.5 * first:
                bones = ", ".join(side + part for part in limb)
                return f"its {bones} do not make a limb. {BONE_MAP_HINT}"
    across = at["LeftUpperArm"] - at["RightUpperArm"], at["LeftUpperLeg"] - at["RightUpperLeg"]
    narrowest = min(np.linalg.norm(np.cross(span, unit(legs))) for span in across)
    if narrowest < least or np.dot(*across) < 0:
        return f"its left and right limbs are not on opposite sides. {BONE_MAP_HINT}"
    return None
