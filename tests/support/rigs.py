"""Rigged figures, clips and scenery, written as other programs would write them."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from npc.body.skeleton import BONES, INDEX, JOINTS, PARENTS

Y_UP = np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]])
"""From forward, left and up to glTF's axes."""
Z_UP = np.array([[0.0, 1, 0], [-1, 0, 0], [0, 0, 1]])
BACKWARD = np.diag([-1.0, 1, -1]) @ Y_UP
TRUNK = {"Hips": 0.95, "Spine": 1.1, "Chest": 1.28, "Neck": 1.5, "Head": 1.6}
LIMBS = {
    "Shoulder": ("Chest", (0, 0.05, 1.45)),
    "UpperArm": ("Shoulder", (0, 0.19, 1.45)),
    "LowerArm": ("UpperArm", (0, 0.48, 1.45)),
    "Hand": ("LowerArm", (0, 0.74, 1.45)),
    "UpperLeg": ("Hips", (0, 0.1, 0.92)),
    "LowerLeg": ("UpperLeg", (0, 0.1, 0.5)),
    "Foot": ("LowerLeg", (0, 0.1, 0.08)),
    "Toes": ("Foot", (0.13, 0.1, 0.04)),
}
SCHEMES = {
    "mixamo": "mixamorig:# Hips Spine Spine2 Neck Head | mixamorig:{S}# Shoulder Arm ForeArm Hand "
    "UpLeg Leg Foot ToeBase",
    "rigify": "DEF-spine# - .001 .003 .004 .006 | DEF-#.{I} shoulder upper_arm forearm hand thigh "
    "shin foot toe",
    "unreal": "# pelvis spine_01 spine_03 neck_01 head | #_{i} clavicle upperarm lowerarm hand "
    "thigh calf foot ball",
    "vroid": "J_Bip_C_# Hips Spine UpperChest Neck Head | J_Bip_{I}_# Shoulder UpperArm LowerArm "
    "Hand UpperLeg LowerLeg Foot ToeBase",
    "biped": "Bip01~# Pelvis Spine Spine1 Neck Head | Bip01~{I}~# Clavicle UpperArm Forearm Hand "
    "Thigh Calf Foot Toe0",
    "daz": "# hip abdomenLower chestUpper neckLower head | {i}# Collar ShldrBend ForearmBend Hand "
    "ThighBend Shin Foot Toe",
    "smpl": "# pelvis spine1 spine3 neck head | {s}_# collar shoulder elbow wrist hip knee ankle "
    "foot",
    "acclaim": "# root lowerback thorax lowerneck head | {i}# clavicle humerus radius wrist femur "
    "tibia foot toes",
}
"""A pattern and the words for the trunk, then the same for the limbs."""
CUBE = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
SQUARES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
FACES = np.array([face for a, b, c, d in SQUARES for face in ((a, b, c), (a, c, d))])
RED, GREEN, BLUE, GREY = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0.3, 0.3, 0.3)


def skeleton(legs=1.0, eyes=False):
    """Each bone's parent and joint, in a T pose 1.8 m tall, before its legs are scaled."""
    bones = {
        name: (parent, np.array([0, 0, z]))
        for (name, z), parent in zip(TRUNK.items(), [None, *TRUNK], strict=False)
    }
    for side, flip in (("Left", 1), ("Right", -1)):
        for part, (parent, joint) in (LIMBS | {"Eye": ("Head", (0.1, 0.05, 1.7))}).items():
            if eyes or part != "Eye":
                above = parent if parent in TRUNK else side + parent
                bones[side + part] = above, np.multiply(joint, (1, flip, 1))
    for _, joint in bones.values():
        joint[2] -= (1 - legs) * np.clip(joint[2] - 0.08, 0, 0.84)
    return bones


def names_of(scheme):
    (pattern, *trunk), (sided, *limbs) = (part.split() for part in SCHEMES[scheme].split("|"))
    names = {
        ours: pattern.replace("#", name.strip("-")) for ours, name in zip(TRUNK, trunk, strict=True)
    }
    for side in ("Left", "Right"):
        form = sided.format(S=side, s=side.lower(), I=side[0], i=side[0].lower())
        names |= {
            side + a: form.replace("#", b)
            for a, b in zip([*LIMBS, "Eye"], [*limbs, "Eye"], strict=True)
        }
    return {ours: name.replace("~", " ") for ours, name in names.items()}


class Gltf:
    def __init__(self, **entries):
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], **entries}
        self.data = b""

    def view(self, data, **more):
        views = self.json["bufferViews"]
        views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **more})
        self.data += data + b"\0" * (-len(data) % 4)
        return len(views) - 1

    def add(self, rows, kind="f4", **more):
        rows = np.reshape(rows, (len(rows), -1)).astype(kind)
        accessor = {
            "bufferView": self.view(rows.tobytes()),
            "componentType": {"u1": 5121, "i2": 5122, "u2": 5123, "f4": 5126}[kind],
            "count": len(rows),
            "type": {1: "SCALAR", 16: "MAT4"}.get(rows.shape[1], f"VEC{rows.shape[1]}"),
        }
        self.json["accessors"].append(accessor | more)
        return len(self.json["accessors"]) - 1

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps(self.json | {"buffers": [{"byteLength": len(self.data), "uri": uri}]})

    def glb(self):
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def figure(scheme="mixamo", axes=Y_UP, unit=1.0, legs=1.0, eyes=False, slouch=0):
    """Boxes on bones that are rolled every way: a red left hand, a blue right one, a green nose.

    Its animation "reach" swings the left arm from the side to the front. A morph target lowers
    the nose. `slouch` is in degrees: its nodes are saved so, though it was bound upright.
    """
    bones, file = skeleton(legs, eyes), Gltf()
    order, rolls = list(bones), Rotation.random(len(bones), np.random.default_rng(0))
    world, nodes = np.tile(np.eye(4), (len(bones), 1, 1)), [{} for _ in bones]
    world[:, :3, :3] = rolls.as_matrix()
    world[:, :3, 3] = [axes @ joint / unit for _, joint in bones.values()]

    def local_turn(name, vector):
        k, turn = order.index(name), Rotation.from_rotvec(axes @ vector, degrees=True)
        parent = bones[name][0]
        return (
            (rolls[order.index(parent)].inv() if parent else Rotation.identity()) * turn * rolls[k]
        )

    for k, (name, (parent, _)) in enumerate(bones.items()):
        above = world[order.index(parent)] if parent else np.eye(4)
        nodes[k]["translation"] = (np.linalg.inv(above) @ world[k])[:3, 3].tolist()
        nodes[k]["rotation"] = (
            local_turn(name, (0, slouch * (name == "Spine"), 0)).as_quat().tolist()
        )
        nodes[k]["children"] = [n for n, (it, _) in enumerate(bones.values()) if it == name]
        nodes[k] |= {"name": names_of(scheme)[name]} if scheme else {}

    boxes = list(_boxes(bones))
    points = np.vstack([centre + half * CUBE for _, centre, half, _ in boxes])
    attributes = {
        "POSITION": file.add(points @ axes.T / unit),
        "COLOR_0": file.add(np.repeat([box[3] for box in boxes], 8, axis=0)),
        "JOINTS_0": file.add([(order.index(box[0]), 0, 0, 0) for box in boxes for _ in CUBE], "u1"),
        "WEIGHTS_0": file.add([(1, 0, 0, 0)] * len(points)),
    }
    lowered = np.outer(np.arange(len(points)) >= len(points) - 8, axes @ (0, 0, -0.2) / unit)
    primitive = {
        "attributes": attributes,
        "indices": file.add(np.ravel([FACES + 8 * k for k in range(len(boxes))]), "u2"),
        "targets": [{"POSITION": file.add(lowered)}],
    }
    keys = [local_turn("LeftUpperArm", (0, 0, angle)).as_quat() for angle in (0, -90)]
    channel = {"sampler": 0, "target": {"node": order.index("LeftUpperArm"), "path": "rotation"}}
    sampler = {"input": file.add([0, 1]), "output": file.add([keys[0], -keys[1]])}
    inverses = file.add(np.linalg.inv(world).mT)
    file.json |= {
        "nodes": [*nodes, {"mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [primitive], "extras": {"targetNames": ["jawOpen"]}}],
        "skins": [{"joints": list(range(len(bones))), "inverseBindMatrices": inverses}],
        "animations": [{"name": "reach", "channels": [channel], "samplers": [sampler]}],
    }
    return file


def _boxes(bones):
    for name, (_, joint) in bones.items():
        ends = [at for parent, at in bones.values() if parent == name] or [joint]
        tip = joint + (0, 0, 0.16) if name == "Head" else ends[0]
        half = np.maximum(np.abs(tip - joint) / 2 + 0.04, 0.02)
        colour = {"LeftHand": RED, "RightHand": BLUE}.get(name, GREY)
        yield name, (joint + tip) / 2, half * (0.3 if "Eye" in name else 1), colour
    yield "Head", bones["Head"][1] + (0.08, 0, 0.08), 0.04, GREEN


def bvh(frames, axes=Y_UP, unit=0.01, order="ZXY", scheme="mixamo", rest=None):
    """Each frame gives rotation vectors in degrees, by bone, and a "step" of the hips in metres.

    With `rest`, a bone's offset is stored turned by that bone's entry, and its frames undo that.
    """
    bones, names, rest = skeleton(), names_of(scheme), rest or {}
    lines, listed = ["HIERARCHY"], []

    def roll(name):
        return Rotation.from_rotvec(axes @ rest.get(name, (0, 0, 0)), degrees=True)

    def write(name):
        parent, joint = bones[name]
        offset = (
            roll(parent).apply(axes @ (joint - bones[parent][1]) / unit) if parent else (0, 0, 0)
        )
        channels = [f"{axis}position" for axis in "XYZ" * (not parent)] + [
            f"{axis}rotation" for axis in order
        ]
        lines.extend([f"{'JOINT' if parent else 'ROOT'} {names[name]}", "{"])
        lines.append("OFFSET " + " ".join(f"{value:.5f}" for value in offset))
        lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
        listed.append(name)
        for child in (bone for bone in bones if bones[bone][0] == name):
            write(child)
        lines.append("}")

    write("Hips")
    lines += ["MOTION", f"Frames: {len(frames)}", "Frame Time: 0.1"]
    for frame in frames:
        values = list(axes @ (bones["Hips"][1] + frame.get("step", 0)) / unit)
        for name in listed:
            turn = Rotation.from_rotvec(axes @ frame.get(name, (0, 0, 0)), degrees=True)
            turn = roll(bones[name][0]) * turn * roll(name).inv()
            values += list(turn.as_euler(order, degrees=True))
        lines.append(" ".join(f"{value:.4f}" for value in values))
    return "\n".join(lines) + "\n"


def matrices_of(motion, frame):
    """(bone, 3, 4): our skeleton in one frame of a clip."""
    turns = Rotation.from_quat(np.roll(motion.rotations[frame], -1, axis=1)).as_matrix()
    found = np.zeros((len(BONES), 3, 4))
    for bone, parent in enumerate(PARENTS):
        found[bone, :, :3] = turns[bone] if parent < 0 else found[parent, :, :3] @ turns[bone]
        joint = (
            JOINTS[0] + motion.shifts[frame] if parent < 0 else found[parent] @ (*JOINTS[bone], 1)
        )
        found[bone, :, 3] = joint - found[bone, :, :3] @ JOINTS[bone]
    return found


def joints_of(motion, frame):
    matrices = matrices_of(motion, frame)
    return {name: matrices[k] @ (*JOINTS[k], 1) for name, k in INDEX.items()}


def png(rows, kind="PNG"):
    Image.fromarray(np.array(rows, np.uint8)).save(stream := io.BytesIO(), kind, lossless=True)
    return stream.getvalue()


QUARTERS = [[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (255, 255, 255, 0)]]
"""A picture: red and green above, blue and a hole below."""


def board(**material):
    """Two metres square, upright and facing glTF's front, with QUARTERS on it."""
    file = Gltf(nodes=[{"mesh": 0}], samplers=[{"magFilter": 9728}])
    attributes = {
        "POSITION": file.add([(-1, 0, 0), (1, 0, 0), (1, 2, 0), (-1, 2, 0)]),
        "TEXCOORD_0": file.add([(0, 1), (1, 1), (1, 0), (0, 0)]),
    }
    file.json |= {
        "meshes": [{"primitives": [{"attributes": attributes, "mode": 6, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}} | material],
        "textures": [{"source": 0, "sampler": 0}],
        "images": [{"bufferView": file.view(png(QUARTERS))}],
    }
    return file


def box_obj(*boxes):
    """Each is a centre and half a size, with z up."""
    points = np.vstack([np.add(centre, np.multiply(half, CUBE)) for centre, half in boxes])
    lines = [f"v {x:g} {z:g} {-y:g}" for x, y, z in points]
    corners = (np.add(square, 8 * k + 1) for k in range(len(boxes)) for square in SQUARES)
    return "\n".join(lines + ["f " + " ".join(map(str, corner)) for corner in corners]) + "\n"
