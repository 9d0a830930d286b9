"""VRPN's bytes: captures from the real library, and damaged ones."""

import json
import math
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from passerby.devices.lab.vrpn import framing
from passerby.devices.lab.vrpn import messages as m
from passerby.devices.lab.vrpn.framing import Framer
from passerby.devices.lab.vrpn.readings import MOST_SENSORS, Readings
from tests.support.lab.vrpn_server import (
    CHANGE,
    CHANNELS,
    GREETING,
    POSE,
    Writer,
    button,
    channels,
    pose,
)
from worlds import WorldError

CAPTURES = "known_tcp.bin known_out.vrpn server_tcp.bin server_out.vrpn real_client_hello.bin"
SOUND = [pose("A", 1, (1, 2, 3)), button("B", 2, 1), channels("C", 0.5, -1)]
KINDS = [POSE, *m.READERS]


def as_expected(record, decoder):
    """In the words of the files that came with the captures."""
    kind, sender, _, body, _ = record
    match decoder.decode([record]):
        case [] if kind == -1:
            return {"kind": "sender_description", "id": sender, "name": decoder.devices[sender]}
        case [] if kind == -2:
            return {"kind": "type_description", "id": sender, "name": decoder.types[sender]}
        case []:
            return {"kind": "system", "type": kind, "sender_field": sender, "hex": body.hex()}
        case [m.Poses(_, [sensor], numbers) as message]:
            [row] = numbers.tolist()
            found = {"sensor": sensor, "pos": row[:3], "quat_xyzw": row[3:]}
        case [m.Motion(_, name, sensor, row) as message]:
            found = {"sensor": sensor, name.split()[1][:3].lower(): [*row[:3]]}
            found |= {"quat_xyzw": [*row[3:7]], "dt": row[7]}
        case [m.Button(_, number, down) as message]:
            found = {"button": number, "state": down}
        case [m.Buttons(_, down) as message]:
            found = {"states": [*down]}
        case [m.Channels(_, values) as message]:
            found = {"channels": [*values]}
        case [m.Text(_, severity, level, text) as message]:
            found = {"severity": severity, "level": level, "text": text, "payload_len": len(body)}
        case [message]:
            found = {"hex": body.hex()}
    return {"kind": decoder.types[kind], "sender": message.device, **found}


@pytest.mark.parametrize("piece", [7, 10**6])
@pytest.mark.parametrize("name", CAPTURES.split())
def test_every_capture_decodes_to_its_expected_values(outside_data, name, piece):
    data, framer = (outside_data / "vrpn" / name).read_bytes(), Framer(log=name.endswith(".vrpn"))
    lines = (outside_data / "vrpn" / f"{name}.expected.jsonl").read_text().splitlines()
    records = [
        record for at in range(0, len(data), piece) for record in framer.feed(data[at : at + piece])
    ]
    decoder = m.Decoder()
    for record, expected in zip(records, map(json.loads, lines), strict=True):
        assert record[2] == pytest.approx(
            expected.pop("sec") + expected.pop("usec") / 1e6, abs=5e-7
        )
        assert {"offset": record[4], **as_expected(record, decoder)} == expected
    assert (framer.version, framer.fault, framer.unfinished) == ("07.38", None, None)
    assert decoder.dropped == 0


def test_we_greet_name_and_ping_as_the_real_client_does(outside_data):
    real = (outside_data / "vrpn/real_client_hello.bin").read_bytes()
    assert real.startswith(framing.GREETING)
    records = Framer().feed(real)
    assert framing.description_body(m.PING) in [body for _, _, _, body, _ in records]
    for kind, sender, _, body, at in records:
        ours = framing.frame_message(kind, sender, body)
        theirs = real[at : at + len(ours)]
        assert (ours[:4], ours[12:20]) == (theirs[:4], theirs[12:20])
        assert at + len(ours) in [len(real), *(record[4] for record in records)]


@pytest.mark.parametrize(
    "bad",
    [
        pose("A", 0, (math.nan, 0, 0)),
        pose("A", 0, (0, math.inf, 0)),
        pose("A", 0, (0, 0, 0), (0, 0, 0, math.nan)),
        pose("A", 0, (0, 0, 0), (0, 0, 0, 0)),
        pose("A", -1, (0, 0, 0)),
        ("A", POSE, b"short"),
        button("B", 256, 1),
        button("B", -1, 1),
        ("B", CHANGE, b""),
        ("B", m.STATES, struct.pack(">ii", 2, 1)),
        channels("C", 1, math.nan),
        ("C", CHANNELS, struct.pack(">d", math.nan)),
        ("C", CHANNELS, struct.pack(">dd", 1e9, 0)),
    ],
)
def test_a_bad_message_is_dropped_and_its_neighbours_are_kept(bad):
    decoder = m.Decoder()
    found = decoder.decode(Framer().feed(GREETING + Writer().write([*SOUND, bad, *SOUND])))
    *others, poses = found
    assert others == [m.Button("B", 2, True), m.Channels("C", (0.5, -1))] * 2
    assert poses.numbers.tolist() == [[1, 2, 3, 0, 0, 0, 1]] * 2
    assert decoder.dropped == 1


def test_sensors_past_the_limit_are_refused():
    flood = [pose("A", k, (0, 0, 0)) for k in range(MOST_SENSORS + 5)]
    readings = Readings()
    readings.add(m.Decoder().decode(Framer().feed(GREETING + Writer().write(flood))), 1.0)
    assert (len(readings.newest.poses), readings.refused) == (MOST_SENSORS, 5)


def assert_only_sound_values_come_of(data, log=False):
    readings = Readings()
    try:
        records = Framer(log=log).feed(data)
    except WorldError as error:
        assert "VRPN" in str(error)
        return
    readings.add(m.Decoder().decode(records), 1.0)
    for _, numbers in readings.newest.poses.values():
        assert np.isfinite(numbers).all()
        assert math.hypot(*numbers[3:]) > 0.1
    assert all(np.isfinite(values).all() for values in readings.newest.channels.values())
    assert all(text.isprintable() for text in (*readings.names.values(), *readings.said.values()))


@given(
    st.booleans(), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 8), st.binary(max_size=8)))
)
def test_damaged_streams_and_logs(log, edits):
    data = bytearray(GREETING + Writer(log).write(SOUND * 3))
    for share, cut, insert in edits:
        data[(at := int(share * len(data))) : at + cut] = insert
    assert_only_sound_values_come_of(bytes(data), log)


DOUBLES = st.lists(st.floats(), max_size=9).map(
    lambda numbers: struct.pack(f">{len(numbers)}d", *numbers)
)
POSES = st.tuples(st.integers(-2, 9), *[st.floats()] * 7).map(
    lambda numbers: struct.pack(">i4x7d", *numbers)
)
BODIES = st.one_of(st.binary(max_size=80), DOUBLES, POSES)


@given(st.lists(st.tuples(st.text(max_size=4), st.sampled_from(KINDS), BODIES), max_size=8))
def test_any_body_under_any_name(messages):
    assert_only_sound_values_come_of(GREETING + Writer().write(messages))
