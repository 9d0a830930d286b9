"""Reading glTF, OBJ and BVH as people bring them."""

import meshopt
import numpy as np
import pytest
import pyvista

from tests.support.model_files import RED_MTL, SIGN_OBJ, SWAY_BVH, model
from tests.support.rigs import QUARTERS, Gltf, board, png
from worlds.assets.lod import levels_of_detail
from worlds.assets.model import VERTEX, Material, Submesh
from worlds.assets.readers import read_animations


def test_gltf_scenery_lies_where_vtk_puts_it(write):
    rng, file = np.random.default_rng(0), Gltf(scenes=[{"nodes": [0]}], scene=0)
    strip = {"attributes": {"POSITION": file.add(rng.normal(size=(6, 3)))}, "mode": 5}
    turn = [0.5, -0.5, 0.5, 0.5]
    file.json["meshes"] = [{"primitives": [strip]}]
    file.json["nodes"] = [
        {"children": [1], "rotation": turn, "scale": [1, 2, 3], "translation": [4, 5, 6]},
        {"mesh": 0, "matrix": [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1]},
    ]
    path = write("a.glb", file.glb())
    judged = pyvista.read(path).combine().extract_surface(algorithm=None).triangulate()
    wanted = judged.points[judged.regular_faces][..., [0, 2, 1]] * (1, -1, 1)

    def normals(corners):
        return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])

    assert model(path).corners().mean(axis=1) == pytest.approx(wanted.mean(axis=1), abs=1e-4)
    assert normals(model(path).corners()) == pytest.approx(normals(wanted), abs=1e-3)


@pytest.mark.parametrize("how", ["interleaved", "quantised", "sparse", "meshopt"])
def test_every_way_of_storing_corners_gives_the_same(write, how):
    points, file = np.array([(0, 0, 0), (1, 0, 0), (0, -1, 0)], "f4"), Gltf(nodes=[{"mesh": 0}])
    file.json["meshes"] = [{"primitives": [{"attributes": {"POSITION": 0}}]}]
    if how == "quantised":
        file.add(points * 32767, "i2", normalized=True)
    elif how == "interleaved":
        view = file.view(np.hstack([points + 5, points]).tobytes(), byteStride=24)
        file.add(0 * points, bufferView=view, byteOffset=12)
    elif how == "sparse":
        rows = {"bufferView": file.view(bytes([1, 2])), "componentType": 5121}
        values = {"bufferView": file.view(points[1:].tobytes())}
        file.add(0 * points, sparse={"count": 2, "indices": rows, "values": values})
    else:
        view = file.json["bufferViews"][file.view(meshopt.encode_gltf_buffer(points, "ATTRIBUTES"))]
        packed = view | {"byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}
        view["extensions"] = {"EXT_meshopt_compression": packed}
        file.add(0 * points, bufferView=0)
    assert model(write("a.gltf", file.text())).corners().tolist() == [
        [[0, 0, 0], [1, 0, 0], [0, 0, -1]]
    ]


def test_webp_pictures_and_texture_transforms_are_read(write):
    moved = {
        "KHR_texture_transform": {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 0.5]}
    }
    file = board(pbrMetallicRoughness={"baseColorTexture": {"index": 0, "extensions": moved}})
    file.json["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    file.json["images"] = [{"uri": "Textures/Caf%C3%A9%20sign.webp"}]
    (write("a.gltf", file.text()).parent / "textures").mkdir()
    path = write("textures/café sign.WEBP", png(QUARTERS, "WEBP"))
    [submesh] = model(path.parents[1] / "a.gltf").submeshes
    assert submesh.material.texture.pixels[0].tolist() == np.array(QUARTERS)[0].tolist()
    assert submesh.vertices["uv"][2:] == pytest.approx(np.array([(0, 0.5), (0, 1)]), abs=1e-6)


SAVINGS = {
    "plain": str.encode,
    "BOM and CRLF": lambda text: text.replace("\n", " \r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "other case": lambda text: text.upper().encode(),
    "tabs and blank lines": lambda text: text.replace("\n", "\t\n\n  ").encode(),
    "decimal commas": lambda text: text.replace(".", ",").replace(",mtl", ".mtl").encode(),
}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_text_files_as_people_save_them_read_the_same(write, save):
    write("my sign.mtl", save(RED_MTL))
    sign = model(write("sign.obj", save(SIGN_OBJ)))
    assert sign.corners().tolist() == [[[0, 0, 0], [1.5, 0, 0], [0, 0, 2]]]
    [(vertices, _, material)] = sign.submeshes
    assert (*vertices["colour"][0], *vertices["uv"][0]) == pytest.approx(
        (0.218, 0, 0, 0.5, 0, 0.75), abs=1e-3
    )
    assert material.blended and not sign.notes
    [sway] = read_animations(write("a.bvh", save(SWAY_BVH))).animations
    assert sway.local(1, np.array([0.3]))[0, 1, :2] == pytest.approx((0.5, 0.866), abs=1e-3)


def test_a_concave_face_covers_only_itself(write):
    outline = [(4, 1), (1, 1), (1, 4), (0, 4), (0, 0), (4, 0)]
    text = "".join(f"v {x} 0 {-y}\n" for x, y in outline) + "f 1 2 3 4 5 6"
    a, b, c = model(write("a.obj", text)).corners().swapaxes(0, 1)
    areas = np.cross(b - a, c - a)[:, 2] / 2
    assert areas.min() > 0 and areas.sum() == 7


def test_a_picture_named_by_its_authors_path_is_found_beside_the_model(write):
    write("my sign.mtl", RED_MTL + "map_Kd -s 2 2 1 -clamp on C:\\Users\\Zoë\\Old Wood.PNG")
    write("old wood.png", png(QUARTERS))
    [submesh] = model(write("a.obj", SIGN_OBJ)).submeshes
    assert (
        submesh.material.texture.pixels.shape == (2, 2, 4) and submesh.vertices["uv"][0, 1] == 0.5
    )


def test_coarser_levels_keep_the_shape_and_the_seams_closed():
    ball = pyvista.Sphere(radius=1.0, theta_resolution=60, phi_resolution=60)
    corners = ball.points[ball.regular_faces]
    vertices = np.zeros(3 * len(corners), VERTEX)
    vertices["position"] = corners.reshape(-1, 3)
    vertices["uv"][:, 0] = np.repeat(corners.mean(axis=1)[:, 2] > 0.01, 3)
    submesh = Submesh(vertices, np.arange(len(vertices)).reshape(-1, 3), Material())
    _, [(coarse, triangles, _)] = levels_of_detail([submesh], [400])
    mesh = pyvista.PolyData.from_regular_faces(coarse["position"], triangles).clean()
    assert 300 < len(triangles) <= 400 and mesh.n_open_edges == 0
    assert mesh.volume == pytest.approx(ball.volume, rel=0.05)
    assert not np.ptp(coarse["uv"][triangles], axis=1).any()
    assert coarse["position"][coarse["uv"][:, 0] == 1, 2].min() > -0.1
