"""Ubi-Interact's bytes: captures from the real master, and damaged ones."""

import json
import math
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from passerby.avatar.ik.solver import Solver
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from passerby.avatar.velocities import integrate
from passerby.devices.lab.gear_file import UbiiTable
from passerby.devices.lab.ubii.conversion import PARTS, VIEW, Converter
from passerby.devices.lab.ubii.wire import MalformedMessage, Object3D, decode, encode
from worlds import TICK, Hand, Pose

PEERS, PROPORTIONS = Converter(UbiiTable(master="localhost")), Proportions.of(1.62)
SOUND = encode("/t", [Object3D("HEAD", (1, 2, 3), (0, 0, 0, 1)), Object3D("Hips", euler=(4, 5, 6))])


def sized(number, body):
    """For a body of under 128 bytes."""
    key = number << 3 | 2
    return bytes([key] if key < 128 else [key & 127 | 128, key >> 7]) + bytes([len(body)]) + body


def test_the_captured_bytes_are_matched_both_ways(outside_data):
    folder = outside_data / "ubii"
    record = json.loads((folder / "ik_targets_expected.json").read_text())["topicDataRecord"]
    objects = [
        Object3D(
            part["id"],
            tuple(part["pose"]["position"].get(axis, 0.0) for axis in "xyz"),
            tuple(part["pose"]["quaternion"].get(axis, 0.0) for axis in "xyzw"),
        )
        for part in record["object3DList"]["elements"]
    ]
    assert encode(record["topic"], objects) == (folder / "ik_targets_sent.bin").read_bytes()
    assert decode((folder / "ik_targets_received.bin").read_bytes()) == [(record["topic"], objects)]
    ours = PEERS.targets_out(
        targets := Targets(head=Pose((0, 0, 1.6))), solved(targets), PROPORTIONS
    )
    assert [part.id for part in ours] == [part.id for part in objects]


def solved(targets):
    return Solver(PROPORTIONS).solve(targets, TICK)


def test_peers_get_y_up_and_z_forward_with_the_left_hand_at_minus_x():
    head = Pose.facing((2, 0, 1.6), math.radians(-90))
    targets = Targets(head=head, left=Hand(Pose((0.5, 0.3, 1.0))))
    sent = {part.id: part for part in PEERS.targets_out(targets, None, PROPORTIONS)}
    assert sent["HAND_LEFT"].position == pytest.approx((-0.3, 1.0, 0.5))
    assert sent[VIEW].position == pytest.approx((1, 1.6, 2))
    # In Unity, a positive turn about y is to the right.
    assert sent["HEAD"].quaternion == pytest.approx((0, 0.5**0.5, 0, 0.5**0.5))
    unturned = [Object3D("HEAD", sent["HEAD"].position), sent[VIEW]]
    assert PEERS.targets_in(unturned)["head"].pose.numbers == pytest.approx(head.numbers)


def test_lists_of_records_zeros_left_out_and_unknown_fields_are_read():
    position = sized(1, b"\x11" + struct.pack("<d", 1.5))
    object3d = sized(1, b"HEAD") + sized(2, position) + sized(4, b"{}") + b"\x28\x96\x01"
    record = sized(1, b"/t") + sized(2, b"\x08\x01") + sized(22, sized(1, object3d))
    found = decode(sized(3, sized(1, record) + sized(1, sized(1, b"/other"))))
    assert found == [("/t", [Object3D("HEAD", (0, 1.5, 0))]), ("/other", [])]


@pytest.mark.parametrize(
    "data",
    [
        SOUND[:-1],
        SOUND.replace(b"HEAD", b"\xff\xfe\xfd\xfc"),
        encode("/t", [Object3D("HEAD", (0, math.nan, 0))]),
        encode("/t", [Object3D("HEAD", quaternion=(0, 0, math.inf, 1))]),
        encode("/t", [Object3D("HEAD")] * 257),
    ],
    ids=["cut", "text", "nan", "infinite", "long"],
)
def test_a_bad_message_is_refused(data):
    with pytest.raises(MalformedMessage):
        decode(data)


def assert_only_sound_values_come_of(data):
    try:
        records = decode(data)
    except MalformedMessage:
        return
    rest = solved(Targets(head=Pose((0, 0, 1.62))))
    for _, objects in records:
        assert all(
            np.isfinite(transform.pose.numbers).all()
            for transform in PEERS.targets_in(objects).values()
        )
        assert all(
            np.isfinite([*at, *(turn or ())]).all() for at, turn in PEERS.pose_in(objects).values()
        )
        pose = integrate(rest, PEERS.velocities_in(objects, 1.0), TICK, PROPORTIONS, rest)
        assert np.linalg.norm(pose.rotations, axis=1) == pytest.approx(1)
        assert math.dist(pose.root, rest.root) < 1


@given(st.lists(st.tuples(st.integers(0, len(SOUND)), st.binary(max_size=3), st.booleans())))
def test_damaged_messages(edits):
    data = bytearray(SOUND)
    for at, insert, overwrites in edits:
        data[at : at + overwrites * len(insert)] = insert
    assert_only_sound_values_come_of(bytes(data))


NUMBER = st.one_of(st.floats(-2, 2), st.floats(-1e4, 1e4), st.just(0.0), st.floats())
THREE, FOUR = st.tuples(*[NUMBER] * 3), st.tuples(*[NUMBER] * 4)
NAME = st.sampled_from([*PARTS, VIEW, "Hips", "Spine", "Jaw"])


@given(st.lists(st.builds(Object3D, NAME, THREE, st.none() | FOUR, st.none() | THREE), max_size=4))
def test_any_numbers_under_any_name(objects):
    assert_only_sound_values_come_of(encode("/t", objects))
