"""What goes over the wire, with no wire."""

import json
import os
import re
import ssl
from dataclasses import replace
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from npc.body.skeleton import BONES
from passerby.avatar.avatar_record import parse_avatar_record
from passerby.codec.events import readable_events
from passerby.net.console.client import split_words
from passerby.net.protocol import messages
from passerby.net.protocol.errors import Refused
from passerby.net.protocol.input_frames import FrameEncoder, UnpackedFrame
from passerby.net.protocol.invitation import Invitation, to_base32
from passerby.net.protocol.keys import Keys
from passerby.net.protocol.messages import (
    ToClient,
    ToServer,
    decode_to_client,
    decode_to_server,
    encode,
)
from passerby.net.protocol.names import checked_name
from passerby.net.protocol.npc_rows import FAR, NEAR
from passerby.net.protocol.udp_channel import WINDOW, UdpChannel
from passerby.net.server.jitter_buffer import JitterBuffer
from passerby_base.errors import PasserbyError
from tests.support.commandline import passerby
from tests.support.paths import ROOT, SAMPLES
from tests.support.vr.hands import placed, real_hands, shaped
from worlds import Event, Hand, InputFrame, Pose

MESSAGES = json.loads(Path(__file__).with_name("protocol-1.json").read_text())
ORIGIN = (500_000.0, 5_400_000.0)
INVITATION = Invitation("lab.example", 7420, bytes(range(16)), bytes(range(32)))

units = st.floats(-1, 1)
turns = st.tuples(units, units, units, units).filter(lambda turn: np.linalg.norm(turn) > 0.1)
poses = st.builds(
    lambda at, turn: Pose(np.add(at, (*ORIGIN, 1.0)), turn), st.tuples(units, units, units), turns
)
shares, flags = st.floats(0, 1), st.booleans()
hands = st.none() | st.builds(Hand, poses, flags, flags, trigger=shares, grip=shares)
frames = st.builds(
    InputFrame,
    poses,
    left=hands,
    right=hands,
    gaze=st.none() | poses,
    points=st.dictionaries(st.sampled_from([bone.name for bone in BONES]), poses, max_size=4),
    **dict.fromkeys(("teleported", "cancelled", "paused", "hands_free"), flags),
)
values = st.recursive(
    st.none() | flags | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text() | st.binary(),
    lambda inner: (
        st.lists(inner, max_size=5) | st.dictionaries(st.text() | st.integers(0, 9), inner)
    ),
    max_leaves=8,
)


def close(a, b):
    apart = np.linalg.norm(a.position - b.position)
    return apart < 6e-4 and abs(a.rotation @ b.rotation) > 1 - 1e-8


@given(frames)
def test_a_frame_crosses_to_within_a_millimetre_even_on_a_map(frame):
    encoder = FrameEncoder(ORIGIN)
    before = UnpackedFrame(encoder.encode(InputFrame(frame.head)), ORIGIN)
    found = UnpackedFrame(encoder.encode(frame), ORIGIN).frame(before)
    assert close(found.head, frame.head)
    assert found.gaze is frame.gaze is None or close(found.gaze, frame.gaze)
    assert found.points.keys() == frame.points.keys()
    assert all(close(point, frame.points[name]) for name, point in found.points.items())
    for theirs, own in ((found.left, frame.left), (found.right, frame.right)):
        assert (theirs is None) == (own is None)
        if own:
            assert close(theirs.pose, own.pose)
            assert (theirs.gesturing, theirs.tracked) == (own.gesturing, own.tracked)
            assert (theirs.trigger, theirs.grip) == pytest.approx((own.trigger, own.grip), abs=3e-3)
    for flag in ("teleported", "cancelled", "paused", "hands_free"):
        assert getattr(found, flag) == getattr(frame, flag)


@given(frames, poses, st.tuples(*[shares] * 5), st.floats(0.5, 1.3))
def test_curls_take_6_bytes_and_joints_76(frame, pose, curls, size):
    encode = FrameEncoder(ORIGIN).encode
    joints = placed(size * shaped(curls), pose)
    content = encode(replace(frame, left=Hand(pose, curls=curls), right=Hand(pose, joints=joints)))
    assert len(content) == len(encode(replace(frame, left=Hand(pose), right=Hand(pose)))) + 6 + 76
    found = UnpackedFrame(content, ORIGIN).frame()
    assert found.left.curls == pytest.approx(curls, abs=2e-3)
    assert np.abs(found.right.joints - joints).max() < 0.002
    assert found.points.keys() == frame.points.keys()


def test_real_hands_keep_their_curls(outside_data):
    for take in real_hands(outside_data, "handy"):
        pose = Pose(take["joints"][0, [0, 11]].mean(axis=0))
        hand = Hand(pose, joints=take["joints"][0])
        content = FrameEncoder((0, 0)).encode(InputFrame(pose, right=hand))
        found = UnpackedFrame(content, (0, 0)).frame().right
        assert found.fingers == pytest.approx(hand.fingers, abs=0.06)


def test_another_user_s_fingers_move_between_their_frames():
    pose, encode = Pose((0, 0, 1)), FrameEncoder((0, 0)).encode

    def unpacked(shape, curl):
        hands = {
            "left": Hand(pose, curls=[curl] * 5),
            "right": Hand(pose, joints=shape + (0, 0, 1)),
        }
        return UnpackedFrame(encode(InputFrame(pose, **hands)), (0, 0))

    first, last = unpacked(shaped("open"), 0), unpacked(shaped("relaxed"), 1)
    between = first.toward(last, 0.5, first)
    assert between.left.curls == pytest.approx([0.5] * 5)
    halfway = (shaped("open") + shaped("relaxed")) / 2 + (0, 0, 1)
    assert between.right.joints == pytest.approx(halfway, abs=0.001)


sizes = st.builds(
    lambda parts, fingers: 27 + 15 * parts + fingers, st.integers(0, 3), st.sampled_from([0, 6, 76])
)


@settings(max_examples=600)
@given(sizes.flatmap(lambda size: st.binary(min_size=size, max_size=size + 1)))
def test_any_bytes_are_a_finite_frame_or_are_refused(content):
    try:
        frame = UnpackedFrame(content, ORIGIN).frame()
    except ValueError:
        return
    assert np.isfinite(frame.head.numbers).all()
    assert np.linalg.norm(frame.head.rotation) == pytest.approx(1)


def test_every_message_has_a_sample_that_still_reads_and_a_place_in_the_docs():
    page = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    for way, decode in ((ToServer, decode_to_server), (ToClient, decode_to_client)):
        for kind in get_args(way):
            tag = kind.__struct_config__.tag
            message = decode(bytes.fromhex(MESSAGES[tag]))
            assert isinstance(message, kind)
            assert decode(encode(message)) == message
            fields = re.search(rf"^\| `{tag}` \| (.*?) \|", page, re.MULTILINE)[1]
            assert tuple(fields.split(", ")) == kind.__struct_fields__


def test_an_npc_s_row_is_laid_out_as_in_this_version_of_the_protocol():
    """A field that is newly sent changes these, and so must raise the version."""
    far = "id positions headings settled head_turns clips clip_times clip_weights"
    far += " support held held_weights"
    near = "clips clip_times clip_weights head_turns gaze_points faces reaches"
    assert NEAR.names == (*far.split(), *(f"near {name}" for name in near.split()))
    assert (messages.VERSION, FAR.itemsize, NEAR.itemsize) == (2, 26, 54)


def test_a_later_version_may_add_fields_and_messages():
    assert decode_to_server(encode(["probe", 5, "new"])) == messages.Probe(5)
    assert decode_to_server(encode(["dance", 5])) is None


@settings(max_examples=400)
@given(
    st.sampled_from(sorted(MESSAGES)),
    st.integers(0, 20),
    values,
    st.integers(0, 999),
    st.binary(max_size=4),
)
def test_a_damaged_message_is_well_formed_or_nothing(tag, place, value, at, noise):
    fields = msgspec.msgpack.decode(whole := bytes.fromhex(MESSAGES[tag]))
    fields[place % len(fields)] = value
    at %= len(whole)
    for content in (encode(fields), whole[:at] + noise + whole[at + 2 :], whole[:at]):
        for decode in (decode_to_server, decode_to_client):
            if (message := decode(content)) is not None:
                assert type(decode(encode(message))) is type(message)


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), 1e300])
def test_no_number_that_is_not_one_gets_in(bad):
    assert decode_to_server(encode(["shout", 0, bad, None])) is None
    assert decode_to_server(encode(["push", 0, 1, {0: [[0, bad, 0], [1, 0, 0, 0]]}])) is None
    assert decode_to_server(encode(["push", 0, 1, {0: [[0, 0, 0], [1, 0, bad, 0]]}])) is None


def test_deep_nesting_is_nothing():
    deep = decode_to_server(encode(["wear", 0, {"appearance": 0}])[:-1] + b"\x91" * 16_000 + b"\0")
    # Python 3.14 decodes as deep as its stack.
    assert deep is None or parse_avatar_record(deep.avatar) is None
    assert readable_events([b"[" * 100_000]) == []
    event = {"time": 1, "kind": "gesture", "user": "a", "npc": None, "detail": {"name": 3}}
    [misshapen] = readable_events([json.dumps(event).encode()])
    assert type(misshapen) is Event  # displays act only on typed ones


def channels():
    return UdpChannel(7, b"u" * 32, b"d" * 32), UdpChannel(7, b"d" * 32, b"u" * 32)


@given(st.lists(st.integers(0, 2 * WINDOW), max_size=60))
def test_a_datagram_opens_once_in_any_order_unless_it_is_very_late(arrivals):
    (client, server), seen = channels(), set()
    sealed = [client.seal(b"%d" % k) for k in range(max(arrivals, default=0) + 1)]
    for k in arrivals:
        fresh = k not in seen and k > max(seen, default=-1) - WINDOW
        assert server.open(sealed[k]) == (b"%d" % k if fresh else None)
        seen |= {k} if fresh else set()


def test_a_datagram_cannot_be_read_altered_or_turned_back():
    client, server = channels()
    sealed = client.seal(b"a pose")
    assert b"pose" not in sealed and client.open(sealed) is None
    for at in range(len(sealed)):
        assert server.open(sealed[:at] + bytes([sealed[at] ^ 1]) + sealed[at + 1 :]) is None
        assert server.open(sealed[:at]) is None
    assert server.open(sealed) == b"a pose"


def sent(jitter_buffer, encoder, count, xs, **more):
    jitter_buffer.put(count, [encoder.encode(InputFrame(Pose((x, 0, 1)), **more)) for x in xs])


def test_frames_are_taken_once_and_in_order_and_silence_pauses_and_then_leaves():
    jitter_buffer, encoder = JitterBuffer((0, 0)), FrameEncoder((0, 0))
    sent(jitter_buffer, encoder, 2, [1, 2])
    sent(jitter_buffer, encoder, 2, [1, 2])
    sent(jitter_buffer, encoder, 5, [2, 3, 4, 5])
    sent(jitter_buffer, encoder, 4, [3, 4])
    jitter_buffer.put(6, [b"no frame"])
    taken = [jitter_buffer.take() for _ in range(200)]
    assert [frame.head.position[0] for frame in taken[:7]] == [1, 2, 3, 4, 5, 5, 5]
    assert (taken[10].paused, taken[60].paused, taken[199]) == (False, True, None)


def test_a_teleport_outlives_its_lost_frame():
    jitter_buffer, encoder = JitterBuffer((0, 0)), FrameEncoder((0, 0))
    sent(jitter_buffer, encoder, 1, [0])
    encoder.encode(InputFrame(Pose((9, 0, 1)), teleported=True))
    sent(jitter_buffer, encoder, 3, [9])
    assert [jitter_buffer.take().teleported for _ in range(3)] == [False, True, False]


@pytest.mark.parametrize("drawing", [False, True])
def test_the_backlog_of_a_stall_is_skipped_but_never_within_a_stroke(drawing):
    jitter_buffer, encoder, hand = (
        JitterBuffer((0, 0)),
        FrameEncoder((0, 0)),
        Hand(Pose((0, 0, 1)), drawing),
    )
    sent(jitter_buffer, encoder, 50, range(50), right=hand)
    for x in range(50, 200):
        sent(jitter_buffer, encoder, x + 1, [x], right=hand)
        behind = x - jitter_buffer.take().head.position[0]
    assert behind == (50 if drawing else 0)


@pytest.mark.parametrize(
    "mangle",
    [
        "{}",
        " <{}>.\r\n",
        '"{}"',
        "\ufeff{}/",
        lambda text: text.upper(),
        lambda text: f"{text[:50]}\n  {text[50:]}",
    ],
)
def test_an_invitation_reads_as_mail_leaves_it(mangle):
    text = mangle(str(INVITATION)) if callable(mangle) else mangle.format(INVITATION)
    assert str(Invitation.parse(text)).lower() == str(INVITATION)


@given(st.integers(0, 120), st.integers(0, 30), st.text(max_size=3))
def test_a_damaged_invitation_is_refused_without_its_secret(at, cut, noise):
    try:
        found = Invitation.parse(str(INVITATION)[:at] + noise + str(INVITATION)[at + cut :])
    except PasserbyError as error:
        assert to_base32(INVITATION.secret)[:8] not in str(error)
    else:
        assert Invitation.parse(str(found)) == found


def test_the_sample_of_keys_gives_the_invitation_that_it_always_has(write):
    keys = Keys.read(file := SAMPLES / "keys-1.toml")
    assert [
        to_base32(key) for key in (keys.guest_secret, keys.operator_secret, keys.fingerprint)
    ] == [
        "khftudrc2my7dcaxgqjyoe3j4m",
        "gc4urdnq6jjl45zdnhq6i5n7ey",
        "wqji552o4sgm5uan3se5apudxrvgm2l5hnspi5xoocysjv4nkf2q",
    ]
    assert keys.context().minimum_version == ssl.TLSVersion.TLSv1_3
    assert to_base32(keys.fingerprint) in passerby("check", file)[1]
    for text, cause in [
        ('secret = "abc"', "3 characters"),
        ("version = 2\nsecret = ''", "format 2"),
    ]:
        code, said = passerby("serve", "--keys", write("keys.toml", text))
        assert code == 2 and "keys.toml" in said and cause in said


def test_new_keys_are_private_and_last(tmp_path):
    first, file = Keys.read_or_create(tmp_path / "keys.toml"), tmp_path / "keys.toml"
    assert Keys.read_or_create(file).fingerprint == first.fingerprint != Keys().fingerprint
    assert first.guest_secret != first.operator_secret
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0


def test_names_are_tidied_or_refused():
    assert checked_name("  Zoe\u0308   O'Neill ") == "Zoë O'Neill"
    assert checked_name("प्रिया") == "प्रिया"
    for name in ("=1+1", "a\x1b[2J", "../up", "a/b", "<b>", "x" * 25, "a\u202eb"):
        with pytest.raises(Refused, match="a name has"):
            checked_name(name)


def test_a_line_is_split_as_typed():
    line = '\ufeffplay "my walks\\a b.mcap"  O\'Neill # later\r\n'
    assert split_words(line) == ["play", "my walks\\a b.mcap", "O'Neill"]
    with pytest.raises(PasserbyError, match="not closed"):
        split_words('play "a')
