"""The tables of a world that name characters, clips and models."""

import shutil

import pytest
import shapely

from passerby.cli import main
from tests.support.meetings import SQUARE, npc
from tests.support.model_files import CRATE_OBJ, SWAY_BVH, with_torch
from tests.support.paths import SAMPLES
from tests.support.rigs import box_obj
from worlds import Simulation, WorldError, load_world


@pytest.fixture
def load(write):
    for name, content in {
        "figure.glb": with_torch()[0].glb(),
        "sway.bvh": SWAY_BVH,
        "crate.obj": CRATE_OBJ,
    }.items():
        write(name, content)
    return lambda *tables: load_world(write("w.toml", "\n".join([SQUARE, *tables])))


def test_format_1_opens_whole(load, tmp_path):
    world = load_world(shutil.copy(SAMPLES / "imports-1.toml", tmp_path))
    imports, [boxer], [offer, sway] = world.imports, world.imports.characters, world.imports.clips
    assert (imports.names, imports.shares, boxer.height) == (("boxer",), (0.75, 0.25), 1.5)
    assert sum(len(it.triangles) for it in boxer.submeshes) == with_torch()[1] + 1
    assert (offer.name, offer.seconds, offer.whole_body) == ("offer", 0.5, False)
    assert (sway.name, sway.seconds, sway.whole_body) == ("sway", pytest.approx(0.3), True)
    [crate] = imports.obstacles
    assert (*crate.area.bounds, crate.height) == pytest.approx((9.5, 10, 10.5, 14, 2.1), abs=0.06)
    assert not world.mesh.contains((10, 13.5)) and world.mesh.contains((11, 12))
    snapshot = Simulation(world).snapshot()
    ada = snapshot.names.index("ada")
    assert snapshot.looks["character"][ada] == 1
    assert snapshot.eye_heights[ada] == pytest.approx(1.4, abs=0.02)


def test_characters_join_the_crowd_unless_they_play_someone_and_hold_nothing_unasked(load):
    both = ['[[character]]\nfile = "figure.glb"', '[[character]]\nfile = "figure.glb"\nname = "b"']
    imports = load(*both, npc() + '\ncharacter = "Figure"').imports
    assert (imports.names, imports.shares) == (("figure", "b"), (0.5, 0, 0.5))
    assert sum(len(it.triangles) for it in imports.characters[0].submeshes) == with_torch()[1]


def test_a_personality_plays_a_clip_that_the_world_brings(load, write, meet):
    write("p.toml", '[[rule]]\non = "gesture wave"\ndo = ["play Offer"]')
    clip = '[[clip]]\nfile = "figure.glb"\nname = "offer"'
    assert "offer" in meet(clip, npc(personality="p.toml")).look("ada", 2).gesture("wave").clips(1)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('[[character]]\nfile = "Figure.glb"', 'character 1: Figure.glb: .*mean "figure.glb"'),
        ('[[character]]\nfile = "crate.obj"', "must be one of .gltf, .glb"),
        ('[[character]]\nfile = "a.FBX"', "FBX files are not read.*Blender"),
        ('[[character]]\nfile = "figure.glb"\nname = "Generated"', "is taken"),
        ('[[character]]\nfile = "figure.glb"\nholding = ["torc"]', "holding: .*Known: Torch"),
        ('[[character]]\nfile = "figure.glb"\nheight = 170', "character 1, height"),
        ('[[clip]]\nfile = "figure.glb"\nanimation = "rech"', 'mean "reach"'),
        ('[[clip]]\nfile = "sway.bvh"\nstart = 2', "within the 0.30 s"),
        ('[[clip]]\nfile = "sway.bvh"\n[[clip]]\nfile = "sway.bvh"', "clip 2: .*taken"),
        ("[crowd]\ncharacters = { rogue = 1 }", 'characters: no character "rogue"'),
        ("[crowd]\ncharacters = { generated = 0 }", "weight above 0"),
    ],
)
def test_faults_in_tables_are_named(load, table, cause):
    with pytest.raises(WorldError, match=rf"w\.toml: .*{cause}"):
        load(table)


def test_only_what_is_at_body_height_stands_in_the_way(load, write):
    posts = [((x, 0, 1.1), (0.2, 0.2, 1.1)) for x in (-2, 2)]
    lintel, rug, stool = (
        ((0, 0, 2.4), (2.2, 0.2, 0.2)),
        ((0, 0, 0), (3, 3, 0.05)),
        ((0, 5, 0.25), 0.25),
    )
    write("gate.obj", box_obj(*posts, lintel, rug, stool))
    found = load('[[model]]\nfile = "gate.obj"').imports.obstacles
    assert sorted(it.height for it in found) == pytest.approx([0.5, 2.6, 2.6], abs=0.011)
    wanted = shapely.union_all(
        [
            shapely.box(x - h, y - h, x + h, y + h)
            for x, y, h in ((-2, 0, 0.2), (2, 0, 0.2), (0, 5, 0.25))
        ]
    )
    assert shapely.union_all([it.area for it in found]).hausdorff_distance(wanted) < 0.08
    assert not load('[[model]]\nfile = "gate.obj"\nsolid = false').imports.obstacles


def test_the_command_describes_good_files_and_exits_2_for_an_oversized_one(load, write, capsys):
    with (big := write("big.glb", "glTF")).open("ab") as stream:
        stream.truncate(301_000_000)
    with pytest.raises(SystemExit, match="2"):
        main(["check", *(str(big.with_name(it)) for it in ("figure.glb", "sway.bvh", "big.glb"))])
    big.unlink()
    out, error = capsys.readouterr()
    assert "301 MB are over the limit of 300" in error
    for fact in (
        "a character",
        "1.80 m",
        "21 found by their names",
        "reach (1.0 s)",
        "Torch",
        "sway (0.3 s)",
    ):
        assert fact in out
