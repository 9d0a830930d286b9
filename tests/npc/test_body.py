import numpy as np
import pytest
from scipy.spatial import KDTree

from npc.body.characters import CHARACTERS, look_of
from npc.body.looks import BUILD, FEATURES, UNIQUE_WITHIN, LookGenerator
from npc.body.meshes.builders import BUILDERS
from npc.body.meshes.sdf import ellipsoid, loft, rounded_box
from npc.body.meshes.surface import contour, tube
from npc.body.skeleton import BONES, INDEX
from npc.body.styles import STYLES
from tests.support.meetings import SQUARE, npc
from worlds import Simulation, WorldError, load_world


def test_bones_have_the_usual_names():
    usual = {"Hips", "Spine", "Chest", "Neck", "Head", "LeftUpperArm", "RightFoot", "LeftToes"}
    assert usual | {"RightIndexProximal", "LeftThumbDistal"} <= set(INDEX)
    assert len(INDEX) == len(BONES) == 51


@pytest.mark.parametrize(
    ("field", "least", "most"),
    [
        (ellipsoid((0, 0, 0), (0.3, 0.2, 0.1)), 0.0249, 0.0254),
        (rounded_box((0, 0, 0), (0.3, 0.2, 0.1), 0.01), 0.047, 0.048),
        (
            lambda at: np.maximum(loft((0, 0, 0.1, 0.2), (0.3, 0, 0.1, 0.2))(at), -at[2]),
            0.019,
            0.022,
        ),
    ],
)
def test_a_contour_has_the_volume_of_its_shape_and_faces_outward(field, least, most):
    points, triangles = contour(field, [-0.4] * 3, [0.4] * 3, 0.005)
    assert least < np.linalg.det(points[triangles]).sum() / 6 < most


def test_a_closed_tube_has_the_volume_of_two_cones():
    path = np.array([(0, 0.1, 0), (0, 0.5, 0.3), (0, 0.9, 0.6)])
    (points, triangles), _ = tube(path, [0, 0.2, 0], 90)
    assert np.linalg.det(points[triangles]).sum() / 6 == pytest.approx(np.pi * 0.04 / 3, rel=0.01)


def test_every_model_is_skinned_and_every_finger_can_move(meshes):
    for name in BUILDERS:
        for mesh in meshes[name]:
            np.testing.assert_allclose(mesh.vertices["weights"].sum(axis=1), 1, atol=1e-5)
            assert all(np.isfinite(mesh.vertices[it]).all() for it in mesh.vertices.dtype.names)
    led = set(meshes["tee"][0].vertices["joints"][:, 0].tolist())
    assert {index for name, index in INDEX.items() if name.endswith("Distal")} <= led


def test_generated_looks_come_in_every_style_age_and_build():
    rng = np.random.default_rng(0)
    looks = LookGenerator(rng).draw(rng.random(2000) < 0.5, rng.random(2000) < 0.05)
    for kind, styles in STYLES.items():
        assert len(set(looks[kind])) == len(styles), kind
    for trait in (*BUILD, *FEATURES):
        assert 0 <= looks[trait].min() < 0.1 and 0.85 < looks[trait].max() <= 1, trait
    heights = 1.7 * looks["scale"][looks["youth"] == 0]
    assert 1.49 < heights.min() < 1.57 and 1.85 < heights.max() < 1.95
    assert not looks["beard"][looks["youth"] > 0].any()


@pytest.mark.parametrize("seed", range(3))
def test_no_neighbours_look_like_twins(write, seed):
    world = load_world(write("w.toml", SQUARE), count=1000)
    snapshot = Simulation(world, seed).snapshot()
    worn = snapshot.looks[["hair", "top", "top_colour"]]
    assert len(set(worn[300 : 300 + UNIQUE_WITHIN].tolist())) == UNIQUE_WITHIN
    a, b = snapshot.looks[KDTree(snapshot.positions).query_pairs(4, output_type="ndarray").T]
    telling = ("hair", "top", "top_colour", "bottom_colour", "hat", "glasses", "beard")
    alike = np.all([a[it] == b[it] for it in telling], axis=0)
    skins = np.abs((a["skin_colour"] >> 16).astype(int) - (b["skin_colour"] >> 16))
    assert len(a) > 10_000 and not (alike & (skins < 20)).any()


def test_children_are_never_out_alone(write):
    def children(sizes):
        world = load_world(write("w.toml", f"{SQUARE}\n[crowd]\ngroup_sizes = {sizes}"), count=200)
        return Simulation(world).snapshot().looks["youth"]

    assert not children([1]).any()
    assert children([0, 1])[1::2].any() and not children([0, 1])[::2].any()


def test_a_character_is_chosen_by_name_or_by_key(meet):
    assert (
        len({(it["hair"], it["top_colour"]) for it in CHARACTERS.values()}) == len(CHARACTERS) >= 6
    )
    looks = meet(npc("Kofi"), npc("guide", at=(5, 5)), 'character = "rosa"').sim.snapshot().looks
    assert looks.tolist() == [*look_of("kofi").tolist(), *look_of("rosa").tolist()]
    with pytest.raises(WorldError, match=r'npc 1 .*no character "rose". Did you mean "rosa"'):
        meet(npc(), 'character = "rose"')
