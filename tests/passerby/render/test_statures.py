"""A person's `height` is how tall they are drawn, measured in the picture."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.life import table
from tests.support.pictures import SIZE, Studio, changed, view
from tests.support.rigs import figure
from worlds import Simulation, load_world

FLOOR = '[ground]\narea = "POLYGON ((-9 -50, 9 -50, 9 50, -9 50, -9 -50))"\nwall_height = 0'
PEOPLE = {
    "toddler": {"height": 0.9, "age": 3},
    "teenager": {"height": 1.55, "age": 13},
    "stooped": {"height": 1.62, "age": 90},
    "giant": {"height": 2.3, "character": "kofi"},
    "large head": {"height": 1.5, "head_size": 1, "head_length": 1},
    "small head": {"height": 1.8, "head_size": 0},
    "imported": {"height": 1.2, "character": "figure"},
}


@pytest.fixture(scope="module")
def scene(gl, meshes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("statures")
    (folder / "figure.glb").write_bytes(figure().glb())
    bald = {"hair": "receding", "hat": "bareheaded", "skin_colour": "dark", "facing": 180}
    npcs = (
        table("npc", name=name, at=[0, 5 * k], **bald, **keys)
        for k, (name, keys) in enumerate(PEOPLE.items())
    )
    (folder / "w.toml").write_text("\n".join([FLOOR, '[[character]]\nfile = "figure.glb"', *npcs]))
    world = load_world(folder / "w.toml")
    return Studio(gl, meshes, world), Simulation(world).snapshot()


@pytest.mark.parametrize("name", PEOPLE)
def test_the_top_of_the_head_is_at_the_height_that_was_given(scene, name):
    studio, snapshot = scene
    x, y, _ = snapshot.positions[snapshot.names.index(name)]
    height = PEOPLE[name]["height"]
    camera = view((x - 3, y, height), (x, y, height), 8)
    elsewhere = replace(snapshot, positions=snapshot.positions - (8, 0, 0))
    shown = changed(studio.shoot(snapshot, camera), studio.shoot(elsewhere, camera))
    top = np.flatnonzero(shown.any(axis=1))[0]
    metres_a_pixel = 2 * 3 * np.tan(np.radians(4)) / SIZE[1]
    assert height + (SIZE[1] / 2 - top) * metres_a_pixel == pytest.approx(height, abs=0.008)
