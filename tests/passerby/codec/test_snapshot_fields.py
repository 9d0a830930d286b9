"""Every field of a snapshot, through a recording, the network and interpolation."""

import dataclasses
from types import SimpleNamespace

import numpy as np
import pytest

from npc.body.pose import Postures
from passerby.codec.snapshot_builder import SnapshotBuilder
from passerby.net.client.replica import Replica
from passerby.net.protocol.input_frames import FrameEncoder
from passerby.net.protocol.messages import UserInfo, UserRow, decode_to_client, encode
from passerby.net.protocol.world_bundle import WorldBundle
from passerby.net.server.delta_encoder import DeltaEncoder
from passerby.net.server.snapshot_packer import SnapshotPacker
from passerby.recording import Recorder, Recording
from passerby.recording.columns import COLUMNS, ColumnLayout
from passerby.recording.snapshots import SnapshotDecoder, SnapshotEncoder
from passerby_base.rotations import wrap_angle
from tests.support.recordings import EAST, EYES, NORTH, story, write_world
from worlds import TICK, MoveProp, Snapshot, load_world
from worlds.interpolation import between
from worlds.snapshot_fields import (
    NPC_FIELDS,
    STORED,
    WORLD_FIELDS,
    Interpolation,
    npc_arrays,
    snapshot_arguments,
)

TICKS = range(30, 631, 30)
LOOSEST = {"gaze_points": 0.1}
"""Metres. The table's units for a gaze are mostly angles."""


def each(fields):
    return pytest.mark.parametrize("field", fields, ids=lambda field: field.name)


def over_the_network(world, earlier, later):
    """What a client shows who joined at one snapshot, was sent the next, and has caught up."""
    manifest, encoder = WorldBundle.of(world, later.clips.names).manifest, DeltaEncoder()
    replica, tick = Replica(world, manifest), round(later.time / TICK)
    users = {number: UserInfo(number, name, None) for number, name in enumerate(later.users, 1)}
    for update in (encoder.begin(manifest, earlier), encoder.changes(later, users)):
        if update:
            replica.read(decode_to_client(encode(update)))
    rows = {
        name: UserRow(
            k, FrameEncoder(world.origin).encode(user.frame), user.target, None, 0, user.engaged
        )
        for k, (name, user) in enumerate(later.users.items(), 1)
    }
    packer = SnapshotPacker(manifest.number, tick, later, world.origin, rows)
    replica.take(map(decode_to_client, packer.parts([tuple(EYES)])))
    for _ in range(10):
        replica.advance(0.1, 0, tuple(EYES))
    return replica.snapshot()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    with (file := write_world(folder)).open("a", encoding="utf-8") as text:
        text.write(f'\n[[loose]]\nkind = "ball"\nat = [{EAST + 1}, {NORTH + 2}]')
    world = load_world(file)
    with Recorder(world, 7, file=folder / "run.mcap") as recorder:
        live = [recorder.snapshot()]
        for tick, (frames, commands) in enumerate(story()):
            recorder.step(frames, [*commands, MoveProp(0, (EAST + tick * TICK, NORTH + 2, 0.2))])
            live.append(recorder.snapshot())
    with Recording(folder / "run.mcap") as recording:
        stored = {tick: recording.snapshot(tick * TICK) for tick in TICKS}
    sent = {tick: over_the_network(world, live[tick - 30], live[tick]) for tick in TICKS}
    return SimpleNamespace(world=world, live=live, stored=stored, sent=sent)


def errors(field, found, live):
    found, expected = npc_arrays(found)[field.name], npc_arrays(live)[field.name]
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    assert (found.shape[1:], found.dtype) == (field.shape, field.dtype)
    apart = 1.0 * found - expected
    if field.name.startswith("clip"):  # a layer with no weight is not seen
        apart *= live.postures.clip_weights > 0.02
    return np.abs(wrap_angle(apart) if field.interpolation is Interpolation.ANGLE else apart)


def assert_stored(field, found, live):
    unit = np.array(field.stored.unit if field.stored else 0.0)
    assert (errors(field, found, live) <= LOOSEST.get(field.name, unit / 2 + 1e-6)).all()


def assert_sent(field, found, live):
    unit = field.sent.unit if field.sent else 0.0
    most = 1e-4 if field.sent and "f" in field.sent.dtype else unit / 2 + 1e-6
    assert (errors(field, found, live) <= LOOSEST.get(field.name, most)).all()


def comparable(field, snapshot):
    value = getattr(snapshot, field.name)
    if field.name == "clips":
        return value.names
    if field.name == "ground":
        return round(value.mesh.area.area, 6)
    if field.name == "users":
        return {name: (user.target, user.engaged) for name, user in value.items()}
    return value.tobytes() if isinstance(value, np.ndarray) else value


def test_the_table_has_every_field_once():
    declared = [field.name for field in dataclasses.fields(Snapshot) if field.name != "postures"]
    listed = [field.name for field in (*NPC_FIELDS, *WORLD_FIELDS)]
    assert sorted(listed) == sorted([*declared, *Postures._fields]), "see snapshot_fields.py"


@each(NPC_FIELDS)
def test_each_npc_field_comes_back_from_a_recording(run, field):
    assert field.stored or field.from_looks or field.from_support
    for tick, stored in run.stored.items():
        assert_stored(field, stored, run.live[tick])


@each([field for field in NPC_FIELDS if not field.from_footwork])
def test_each_npc_field_reaches_a_client(run, field):
    assert field.sent or field.from_looks or field.from_support
    for tick, sent in run.sent.items():
        assert_sent(field, sent, run.live[tick])


@each([field for field in NPC_FIELDS if field.from_footwork])
def test_a_client_works_out_the_legs_for_itself(run, field):
    for tick, sent in run.sent.items():
        assert np.isfinite(errors(field, sent, run.live[tick])).all()


@each([field for field in STORED if not field.name.startswith("clip")])
def test_a_value_that_the_run_never_has_gets_through_too(run, field):
    earlier, arrays = run.live[0], npc_arrays(run.live[30])
    change = 0.25 * (1 - 2 * (arrays[field.name] > 0.5)) if field.dtype.kind == "f" else 1
    if field.name == "positions":
        change = (0.25, 0.25, 0.0)
    arrays[field.name] = (arrays[field.name] + change).astype(field.dtype)
    odd = dataclasses.replace(run.live[30], **snapshot_arguments(arrays))
    record = SnapshotEncoder(run.world.origin).encode(0, odd)
    stored = SnapshotDecoder(ColumnLayout(COLUMNS, run.world.origin)).decode(0, record)
    builder = SnapshotBuilder(run.world, odd.clips.names)
    assert_stored(field, stored.restore(builder, odd.names, odd.looks, {}), odd)
    if field.sent:
        assert_sent(field, over_the_network(run.world, earlier, odd), odd)


@each(WORLD_FIELDS)
def test_each_world_field_comes_back_from_a_recording_and_reaches_a_client(run, field):
    for tick in TICKS:
        live, stored, sent = run.live[tick], run.stored[tick], run.sent[tick]
        if field.name == "time":  # a client's clock runs on while it catches up
            assert stored.time == pytest.approx(live.time) and 0 <= sent.time - live.time < 0.51
        else:
            assert comparable(field, stored) == comparable(field, live) == comparable(field, sent)


@each(NPC_FIELDS)
def test_each_npc_field_is_interpolated_as_the_table_says(run, field):
    halfway = later = 0.0
    for tick in range(1, 630, 2):
        before, live, after = run.live[tick - 1 : tick + 2]
        if live.names == after.names:
            halfway += errors(field, between(before, after, 0.5), live).sum()
            later += errors(field, after, live).sum()
    if field.interpolation in (Interpolation.STEP, Interpolation.GRADUAL) or not later:
        assert halfway == later
    else:
        assert halfway < 0.8 * later


@each(WORLD_FIELDS)
def test_each_world_field_is_interpolated_as_the_table_says(run, field):
    before, live, after = run.live[200:203]
    found = getattr(between(before, after, 0.5), field.name)
    if field.interpolation is Interpolation.STEP:
        assert found is getattr(after, field.name)
    elif field.interpolation is Interpolation.PROPS:
        assert found[0].position == pytest.approx(getattr(live, field.name)[0].position, abs=1e-6)
    else:
        assert found == pytest.approx(getattr(live, field.name))
