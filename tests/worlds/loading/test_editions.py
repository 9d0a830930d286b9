"""A stored world keeps the ground that it was walked on."""

from contextlib import closing

import msgspec
import pytest

from passerby.codec.world import pack_world, unpack_world
from passerby.recording.reader import Recording
from tests.support.paths import SAMPLES
from worlds import WorldError, load_world


def recorded_world(name):
    with closing(Recording(SAMPLES / name)) as recording:
        return recording.world()


def test_a_first_edition_map_is_read_as_it_then_was(caplog):
    """A building in Web Mercator, with a scale, and a model with three instances."""
    world = recorded_world("recording-1-map.mcap")
    assert world.terrain.area.area == pytest.approx(2243.77, abs=0.01)
    assert world.terrain.wall_height == 2.6 and not world.obstacles
    assert len(world.imports.obstacles) == 1 and not caplog.text


def test_a_first_edition_walk_on_a_roof_stays_there():
    world = recorded_world("recording-1-roof.mcap")
    assert world.ground.height(world.start) == 3
    assert world.mesh.area.area == pytest.approx(198.2464)
    again = unpack_world(*pack_world(world, ()), scripts=False)
    assert again.mesh.area.equals(world.mesh.area)


def test_a_world_stored_now_is_read_as_now(write):
    ground = '[ground]\narea = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"\nscale = 2'
    record, files = pack_world(load_world(write("w.toml", ground)), ())
    assert unpack_world(record, files, scripts=False).mesh.area.area == 324
    with pytest.raises(WorldError, match="later Passerby"):
        unpack_world(msgspec.structs.replace(record, edition=99), files, scripts=False)
