"""What a VRM file, of version 0 or 1, says about its bones, eyes and expressions."""

import math
from collections.abc import Iterator

from msgspec import field

from worlds.assets.gltf.document import extension, item
from worlds.assets.gltf.schema import Entry, Gltf, Index, Number
from worlds.assets.retargeting.humanoid import NAMES


class HumanBone(Entry):
    bone: str = ""
    node: Index = -1


class Humanoid(Entry):
    human_bones: tuple[HumanBone, ...] | dict[str, HumanBone] = ()


class Bind(Entry):
    mesh: Index = -1
    node: Index = -1
    index: Index = -1
    weight: Number = 0.0


class Expression(Entry):
    preset_name: str = ""
    binds: tuple[Bind, ...] = ()
    morph_target_binds: tuple[Bind, ...] = ()


class Expressions(Entry):
    blend_shape_groups: tuple[Expression, ...] = ()
    preset: dict[str, Expression] = field(default_factory=dict)


class Range(Entry):
    y_range: Number = 0.0
    output_scale: Number = 0.0


class LookAt(Entry):
    look_at_horizontal_outer: Range = field(default_factory=Range)
    range_map_horizontal_outer: Range = field(default_factory=Range)


class Vrm(Entry):
    """The VRM extension. Of each pair of fields, version 0 has the first and 1 the second."""

    humanoid: Humanoid = field(default_factory=Humanoid)
    blend_shape_master: Expressions = field(default_factory=Expressions)
    expressions: Expressions = field(default_factory=Expressions)
    first_person: LookAt = field(default_factory=LookAt)
    look_at: LookAt = field(default_factory=LookAt)


def read_vrm(file: Gltf) -> Vrm | None:
    names = ("VRMC_vrm", "VRMC_vrm_animation", "VRM")
    return next(filter(None, (extension(file, name, Vrm) for name in names)), None)


def declared_bones(file: Gltf) -> dict[str, int]:
    """The node of each of our bones, by the file's humanoid table."""
    listed = (read_vrm(file) or Vrm()).humanoid.human_bones
    named = listed if isinstance(listed, dict) else {bone.bone: bone for bone in listed}
    nodes = {key[:1].upper() + key[1:]: bone.node for key, bone in named.items() if bone.node >= 0}
    if "UpperChest" in nodes:  # it carries the arms, as our chest does
        nodes["Chest"] = nodes["UpperChest"]
    if isinstance(listed, dict):  # version 1 names the thumb's bones one joint nearer the wrist
        for thumb in ("LeftThumb", "RightThumb"):
            for ours, theirs in (("Intermediate", "Proximal"), ("Proximal", "Metacarpal")):
                if thumb + theirs in nodes:
                    nodes[thumb + ours] = nodes.pop(thumb + theirs)
    return {name: node for name, node in nodes.items() if name in NAMES}


def presets(file: Gltf) -> Iterator[tuple[str, int, int, float]]:
    """An expression's name, then a mesh, one of its morph targets and how far that goes."""
    vrm = read_vrm(file) or Vrm()
    for group in vrm.blend_shape_master.blend_shape_groups:
        for bind in group.binds:
            yield group.preset_name.lower(), bind.mesh, bind.index, bind.weight / 100
    for name, expression in vrm.expressions.preset.items():
        for bind in expression.morph_target_binds:
            yield name, item(file.nodes, bind.node, "node").mesh, bind.index, bind.weight


def eye_reach(file: Gltf) -> float | None:
    """Radians that the eye bones may turn. Large, flat eyes leave their sockets early."""
    vrm = read_vrm(file) or Vrm()
    old, new = vrm.first_person.look_at_horizontal_outer, vrm.look_at.range_map_horizontal_outer
    return math.radians(abs(old.y_range or new.output_scale)) or None
