"""Our skeleton as other rigs are matched to it: its bones, and a pair of eyes."""

from collections.abc import Collection
from typing import TypeAlias

from npc.body.skeleton import BONES, SIDES

Matches: TypeAlias = dict[str, int]
"""Their node for each of our bones that they have."""

EYES = ("LeftEye", "RightEye")
PARENT = {bone.name: bone.parent for bone in BONES} | dict.fromkeys(EYES, "Head")
NAMES = tuple(PARENT)
"""Parents come before their children."""
ARM = ("UpperArm", "LowerArm", "Hand")
LEG = ("UpperLeg", "LowerLeg", "Foot")
REQUIRED = ("Hips", "Head", *(side + part for side in SIDES for part in ARM + LEG))


def nearest_ancestor(name: str, present: Collection[str]) -> str | None:
    """The nearest ancestor that a rig has."""
    parent = PARENT[name]
    return parent if parent is None or parent in present else nearest_ancestor(parent, present)


def mirrored(matches: Matches) -> Matches:
    def other(name: str) -> str:
        return name.replace("Left", "Right") if "Left" in name else name.replace("Right", "Left")

    return {other(name): node for name, node in matches.items()}
