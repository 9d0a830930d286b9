"""Finds which of a rig's bones are which of ours, or says why it is no humanoid."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from npc.body.imported.by_name import bones_by_name
from npc.body.imported.by_shape import bones_by_shape, fingers_by_shape
from npc.body.imported.humanoid import ARM, LEG, NAMES, REQUIRED, Matches, mirrored
from npc.body.imported.limits import ModelError
from npc.body.imported.model import unit
from npc.body.imported.rig import Rig
from npc.body.skeleton import FINGERS, SIDES
from npc.spelling import find_name, no_such

MAP_THEM = 'If it is one, give a bone map, as in bones = { Hips = "its name for that" }.'
UPRIGHT = np.cos(np.radians(50))
"""How far a trunk may lean from its legs, at rest."""


class Recognition(NamedTuple):
    matches: Matches
    how: str


def recognise(rig: Rig, bone_map: Mapping[str, str]) -> Recognition:
    """The user's `bone_map` overrules the file's own. Names, or else the shape, add the rest."""
    given = _resolve(rig, bone_map)
    if len(rig.bones) < len(REQUIRED):
        raise ModelError(
            f"it has {len(rig.bones)} bones, and a humanoid needs {len(REQUIRED)}: hips, a head, "
            "and three to each limb. Rig it as one, for instance with Mixamo or Rigify."
        )
    named = _over(rig.declared, given) if rig.declared else bones_by_name(rig, given)
    how = "its VRM humanoid table" if rig.declared else "their names"
    if not (fault := _fault(rig, named)):
        found = named if given or rig.declared else _toes_in_front(rig, named)
    elif (shaped := bones_by_shape(rig)) and not (
        fault := _fault(rig, found := _over(_sides_as(named, _toes_in_front(rig, shaped)), given))
    ):
        how = "the skeleton's shape"
    else:
        raise ModelError(fault)
    for side in SIDES:
        if not any(name.startswith(side + finger) for name in found for finger in FINGERS):
            found = _over(fingers_by_shape(rig, side, found[side + "Hand"]), found)
    ordered = {name: found[name] for name in NAMES if name in found}
    return Recognition(ordered, f"the bone map and {how}" if given else how)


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


def _over(guessed: Mapping[str, int], given: Matches) -> Matches:
    return {name: node for name, node in guessed.items() if node not in given.values()} | given


def _sides_as(named: Matches, shaped: Matches) -> Matches:
    """Where names tell left from right, they know better than the shape."""
    other = mirrored(shaped)
    return (
        other
        if len(other.items() & named.items()) > len(shaped.items() & named.items())
        else shaped
    )


def _toes_in_front(rig: Rig, found: Matches) -> Matches:
    """Left and right decide which way it faces, so they must agree with its feet."""
    at = {name: rig.joints[node] for name, node in found.items()}
    if not all(name in at for name in (*REQUIRED, "LeftToes", "RightToes")):
        return found
    ahead = np.cross(at["LeftUpperLeg"] - at["RightUpperLeg"], at["Head"] - at["Hips"])
    toes = [unit(at[side + "Toes"] - at[side + "Foot"]) @ unit(ahead) for side in SIDES]
    return mirrored(found) if max(toes) < -0.3 else found


def _fault(rig: Rig, found: Matches) -> str | None:
    if missing := [name for name in REQUIRED if name not in found]:
        some = ", ".join(rig.names[node][:40] for node in rig.bones[:40])
        return (
            f"neither its bones' names nor their shape are a humanoid's: nothing is found for "
            f"{', '.join(missing)}. {MAP_THEM} Its bones: {some}{', ...' * (len(rig.bones) > 40)}."
        )
    at = {name: rig.joints[node] for name, node in found.items()}
    groin, ankles = (at[f"Left{part}"] + at[f"Right{part}"] for part in ("UpperLeg", "Foot"))
    trunk, legs = at["LeftUpperArm"] + at["RightUpperArm"] - groin, groin - ankles
    if unit(trunk) @ unit(legs) < UPRIGHT:
        return (
            "its back is not upright on its legs, as with an animal on all fours. Only humanoids "
            "can play our clips. Place it as a [[model]], or export it standing, in a T or A pose."
        )
    least = 1e-3 * np.linalg.norm(trunk + legs)
    for side in SIDES:
        for limb in (ARM, LEG):
            upper, lower, end = (at[side + part] for part in limb)
            shortest = min(np.linalg.norm(lower - upper), np.linalg.norm(end - lower))
            if shortest < least or np.linalg.norm(end - upper) < 0.5 * np.linalg.norm(
                lower - upper
            ):
                return f"its {', '.join(side + it for it in limb)} do not make a limb. {MAP_THEM}"
    across = at["LeftUpperArm"] - at["RightUpperArm"], at["LeftUpperLeg"] - at["RightUpperLeg"]
    if (
        min(np.linalg.norm(np.cross(it, unit(legs))) for it in across) < least
        or np.dot(*across) < 0
    ):
        return f"its left and right limbs are not on opposite sides. {MAP_THEM}"
    return None
