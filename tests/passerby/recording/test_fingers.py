"""Tracked joints and sensed curls, in a recording."""

import msgspec
import numpy as np
import pytest

from passerby.codec.joints import on_grid
from passerby.recording import Recorder, Recording
from passerby.recording.inputs import InputBlock, encode_inputs
from passerby.recording.verification import verify
from tests.support.meetings import SQUARE, npc
from tests.support.vr.hands import placed, shaped
from worlds import TICK, Hand, InputFrame, Pose, load_world

HEAD = Pose((0, 0, 1.6))


def frames(ticks, exact=lambda joints: joints):
    """A trembling bare hand that comes and goes, and a controller that senses fingers at times."""
    rng = np.random.default_rng(0)
    for tick in range(ticks):
        pose = Pose.facing((0.4, -0.2 + 0.15 * np.sin(tick / 8), 1.5), 0, 1.3)
        joints = exact(placed(shaped("relaxed"), pose) + rng.normal(0, 3e-4, (25, 3)))
        right = Hand(pose, joints=joints) if tick % 200 < 190 else None
        left = Hand(Pose((0.3, 0.2, 1.1)), curls=rng.random(5) if tick % 50 < 5 else None)
        yield InputFrame(HEAD, left=left, right=right, hands_free=True)


def record(world, file, given):
    with Recorder(load_world(world), seed=0, file=file, live=False) as simulation:
        for frame in given:
            simulation.step({"me": frame})
    return file


def test_they_come_back_to_the_last_bit_and_the_run_repeats(write, tmp_path):
    given = list(frames(400))
    with Recording(
        record(write("w.toml", f"{SQUARE}\n{npc()}"), tmp_path / "a.mcap", given)
    ) as stored:
        assert [step["me"] for step, _ in stored.inputs()] == given
        assert stored.snapshot(6 * TICK).users["me"].frame == given[5]
        assert any(event.kind == "gesture" for event in stored.events)
        assert verify(stored).difference is None


def test_joints_on_the_grid_take_far_less_room(write, tmp_path):
    world = write("w.toml", SQUARE)
    runs = {"empty": frames(1), "exact": frames(1800), "grid": frames(1800, on_grid)}
    empty, exact, grid = (
        record(world, tmp_path / f"{name}.mcap", run).stat().st_size for name, run in runs.items()
    )
    assert grid - empty < (exact - empty) / 3


def test_fingers_that_are_cut_short_are_refused():
    block = encode_inputs([{"me": frame} for frame in frames(3)])
    block.users["me"].fingers["right joints"] = b"short"
    with pytest.raises(msgspec.ValidationError, match="fingers"):
        msgspec.msgpack.decode(msgspec.msgpack.encode(block), type=InputBlock)
