"""Small models and clips, as files hold them."""

import numpy as np

from tests.support.rigs import box_obj, bvh, figure
from worlds.assets.readers import read_model, reading_asset

SWAY_BVH = bvh([{"Spine": (10 * k, 0, 0)} for k in range(4)])
CRATE_OBJ = box_obj(((0, 0, 0.5), (1, 0.25, 0.5)))
SIGN_OBJ = "mtllib my sign.mtl\nv 0 0 0\nv 1.5 0 0\nv 0 2 0\nvt 0 0.25\n"
SIGN_OBJ += "usemtl Red Paint\nf 1/1 -2/1 -1/1\n"
RED_MTL = "newmtl Red Paint\nKd 0.5 0 0\nd 0.5\n"


def with_torch():
    file = figure()
    nodes, [primitive] = file.json["nodes"], file.json["meshes"][0]["primitives"]
    file.json["meshes"].append(
        {"primitives": [{"attributes": {"POSITION": file.add(np.eye(3) / 9)}}]}
    )
    next(node for node in nodes if node["name"].endswith("LeftHand"))["children"].append(len(nodes))
    nodes.append({"name": "Torch", "mesh": 1})
    return file, file.json["accessors"][primitive["indices"]]["count"] // 3


def model(path):
    with reading_asset(path.name):
        return read_model(path, None, 1.0)
