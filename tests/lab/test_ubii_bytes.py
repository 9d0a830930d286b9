"""Ubi-Interact's bytes: captures from the real master, and damaged ones."""

import json
import math
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from passerby.avatar.build import Build
from passerby.avatar.ik.solver import Solver
from passerby.avatar.targets import Targets
from passerby.avatar.velocities import moved
from passerby.devices.lab.gear_file import UbiiTable
from passerby.devices.lab.ubii.things import PARTS, VIEW, Converter
from passerby.devices.lab.ubii.wire import Malformed, Thing, decode, encode
from worlds import TICK, Hand, Pose

PEERS, BUILD = Converter(UbiiTable(master="localhost")), Build.of(1.62)
SOUND = encode("/t", [Thing("HEAD", (1, 2, 3), (0, 0, 0, 1)), Thing("Hips", euler=(4, 5, 6))])


def sized(number, body):
    """For a body of under 128 bytes."""
    key = number << 3 | 2
    return bytes([key] if key < 128 else [key & 127 | 128, key >> 7]) + bytes([len(body)]) + body


def test_the_captured_bytes_are_matched_both_ways(outside_data):
    folder = outside_data / "ubii"
    record = json.loads((folder / "ik_targets_expected.json").read_text())["topicDataRecord"]
    things = [
        Thing(
            it["id"],
            tuple(it["pose"]["position"].get(axis, 0.0) for axis in "xyz"),
            tuple(it["pose"]["quaternion"].get(axis, 0.0) for axis in "xyzw"),
        )
        for it in record["object3DList"]["elements"]
    ]
    assert encode(record["topic"], things) == (folder / "ik_targets_sent.bin").read_bytes()
    assert decode((folder / "ik_targets_received.bin").read_bytes()) == [(record["topic"], things)]
    ours = PEERS.targets_out(targets := Targets(head=Pose((0, 0, 1.6))), solved(targets), BUILD)
    assert [it.id for it in ours] == [it.id for it in things]


def solved(targets):
    return Solver(BUILD).solve(targets, TICK)


def test_peers_get_y_up_and_z_forward_with_the_left_hand_at_minus_x():
    head = Pose.facing((2, 0, 1.6), math.radians(-90))
    targets = Targets(head=head, left=Hand(Pose((0.5, 0.3, 1.0))))
    sent = {it.id: it for it in PEERS.targets_out(targets, None, BUILD)}
    assert sent["HAND_LEFT"].position == pytest.approx((-0.3, 1.0, 0.5))
    assert sent[VIEW].position == pytest.approx((1, 1.6, 2))
    # In Unity, a positive turn about y is to the right.
    assert sent["HEAD"].quaternion == pytest.approx((0, 0.5**0.5, 0, 0.5**0.5))
    unturned = [Thing("HEAD", sent["HEAD"].position), sent[VIEW]]
    assert PEERS.targets_in(unturned)["head"].pose.numbers == pytest.approx(head.numbers)


def test_lists_of_records_zeros_left_out_and_unknown_fields_are_read():
    position = sized(1, b"\x11" + struct.pack("<d", 1.5))
    thing = sized(1, b"HEAD") + sized(2, position) + sized(4, b"{}") + b"\x28\x96\x01"
    record = sized(1, b"/t") + sized(2, b"\x08\x01") + sized(22, sized(1, thing))
    found = decode(sized(3, sized(1, record) + sized(1, sized(1, b"/other"))))
    assert found == [("/t", [Thing("HEAD", (0, 1.5, 0))]), ("/other", [])]


@pytest.mark.parametrize(
    "data",
    [
        SOUND[:-1],
        SOUND.replace(b"HEAD", b"\xff\xfe\xfd\xfc"),
        encode("/t", [Thing("HEAD", (0, math.nan, 0))]),
        encode("/t", [Thing("HEAD", quaternion=(0, 0, math.inf, 1))]),
        encode("/t", [Thing("HEAD")] * 257),
    ],
    ids=["cut", "text", "nan", "infinite", "long"],
)
def test_a_bad_message_is_refused(data):
    with pytest.raises(Malformed):
        decode(data)


def assert_only_sound_values_come_of(data):
    try:
        records = decode(data)
    except Malformed:
        return
    rest = solved(Targets(head=Pose((0, 0, 1.62))))
    for _, things in records:
        assert all(np.isfinite(it.pose.numbers).all() for it in PEERS.targets_in(things).values())
        assert all(
            np.isfinite([*at, *(turn or ())]).all() for at, turn in PEERS.pose_in(things).values()
        )
        pose = moved(rest, PEERS.velocities_in(things, 1.0), TICK, BUILD, rest)
        assert np.linalg.norm(pose.rotations, axis=1) == pytest.approx(1)
        assert math.dist(pose.root, rest.root) < 1


@given(st.lists(st.tuples(st.integers(0, len(SOUND)), st.binary(max_size=3), st.booleans())))
def test_damaged_messages(wounds):
    data = bytearray(SOUND)
    for at, insert, overwrites in wounds:
        data[at : at + overwrites * len(insert)] = insert
    assert_only_sound_values_come_of(bytes(data))


NUMBER = st.one_of(st.floats(-2, 2), st.floats(-1e4, 1e4), st.just(0.0), st.floats())
THREE, FOUR = st.tuples(*[NUMBER] * 3), st.tuples(*[NUMBER] * 4)
NAME = st.sampled_from([*PARTS, VIEW, "Hips", "Spine", "Jaw"])


@given(st.lists(st.builds(Thing, NAME, THREE, st.none() | FOUR, st.none() | THREE), max_size=4))
def test_any_numbers_under_any_name(things):
    assert_only_sound_values_come_of(encode("/t", things))
