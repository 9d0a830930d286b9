"""Someone who sits down and gets up, as a recording and a guest show them."""

from dataclasses import replace

import numpy as np
import pytest

from harness.sitters import Sitters
from harness.treadmill import joints
from npc.body.pose import pose
from npc.body.skeleton import INDEX
from passerby.codec.snapshot_builder import SnapshotBuilder
from passerby.recording.columns import COLUMNS, ColumnLayout
from passerby.recording.snapshots import SnapshotDecoder, SnapshotEncoder
from tests.support.meetings import SQUARE, npc
from tests.support.replicas import Pair
from worlds import TICK, Simulation, load_world

WATCHED = [INDEX[bone] for bone in ("LeftToes", "RightToes", "Hips", "Head")]


class Staged:
    """A simulation's one NPC, whose body does as the test says."""

    def __init__(self, world):
        self._first = first = Simulation(world).snapshot()
        self.sitters = Sitters(first.looks, first.positions[:, :2], first.headings[0])
        self._time = 0.0

    def step(self, *_):
        self.sitters.wait(TICK)
        self._time += TICK
        return []

    def snapshot(self):
        fields = self.sitters.fields() | {"ids": self._first.ids, "names": self._first.names}
        return replace(self._first, time=self._time, **fields)


@pytest.fixture
def world(write):
    return load_world(write("world.toml", SQUARE + "\n" + npc()))


def body(snapshot):
    """The toes, hips and head in the world, and then the eyes that the snapshot states."""
    x, y, z = snapshot.looks["scale"][0] * joints(pose(snapshot.postures, np.arange(1)))[0].T
    cos, sin = np.cos(snapshot.headings[0]), np.sin(snapshot.headings[0])
    at = snapshot.positions[0] + np.column_stack([cos * x - sin * y, sin * x + cos * y, z])
    return np.array([*at[WATCHED], snapshot.eyes(0)])


@pytest.mark.parametrize(("action", "height"), [("sit", 0.42), ("lean", 1.0)])
def test_a_recording_shows_the_same_body(world, action, height):
    staged = Staged(world)
    getattr(staged.sitters.support, action)(staged.sitters.rows, np.array([height]))
    encoder = SnapshotEncoder(world.origin)
    decoder = SnapshotDecoder(ColumnLayout(COLUMNS, world.origin))
    builder = SnapshotBuilder(world, staged.snapshot().clips.names)
    for tick in range(130):
        staged.step()
        live = staged.snapshot()
        stored = decoder.decode(tick, encoder.encode(tick, live))
        shown = stored.restore(builder, live.names, live.looks, {})
        assert body(shown) == pytest.approx(body(live), abs=0.005)
    assert live.eye_heights[0] < 1.5


@pytest.mark.parametrize(("action", "height"), [("sit", 0.42), ("lean", 1.0)])
def test_a_guest_sees_planted_feet_and_so_does_one_who_comes_late(world, action, height):
    pair = Pair(world)
    pair.sim = staged = Staged(world)
    getattr(staged.sitters.support, action)(staged.sitters.rows, np.array([height]))
    shown = [body(pair.step()) for _ in range(180)]
    settled = body(pair.truth[-1])
    assert shown[-1] == pytest.approx(settled, abs=0.01)
    assert body(pair.latecomer().snapshot()) == pytest.approx(settled, abs=0.01)
    staged.sitters.support.stand(staged.sitters.rows)
    shown = np.array(shown + [body(pair.step()) for _ in range(180)])
    assert np.ptp(shown[:, :2], axis=0).max() < 0.002
    assert np.abs(np.diff(shown, axis=0)).max() < 2 * TICK
    assert shown[-1, -1] == pytest.approx(pair.truth[0].eyes(0), abs=1e-4)
