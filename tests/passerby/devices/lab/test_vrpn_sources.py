"""Servers and logs, on their threads."""

import socket
import struct
import time
from contextlib import closing, suppress

import pytest

from passerby.devices.lab.vrpn import client, source
from passerby.devices.lab.vrpn.log import slices
from tests.support.commandline import passerby
from tests.support.lab.vrpn_server import (
    GREETING,
    VrpnServer,
    button,
    channels,
    log_of,
    monitored,
    pose,
    until,
)

WAND = """
[trackers]
right_hand = { device = "Wand" }
[buttons]
call = { device = "Wand", button = 3 }
[analogs]
walk = { device = "Wand" }
"""


def right_hand_of(gear):
    return gear.newest().transforms.get("right_hand")


def test_all_of_a_burst_is_read_and_the_newest_pose_is_kept(server, gear_file, run_gear):
    gear = run_gear(gear_file(WAND))
    until(lambda: server.connections)
    for k in range(96):
        server.send(*(pose("Wand", sensor, (k, sensor, 1)) for sensor in range(56)))
    until(lambda: gear.sources[""].readings.counts.total() == 96 * 56)
    assert until(lambda: right_hand_of(gear).position[0] == 95)
    assert until(lambda: server.heard).startswith(b"vrpn: ver. 07.")


def test_a_press_between_two_frames_is_seen_once(server, gear_file, run_gear):
    gear = run_gear(gear_file(WAND))
    until(lambda: server.connections)
    server.send(button("Wand", 3, 1), button("Wand", 3, 0), pose("Wand", 0, (0, 0, 0)))
    until(lambda: right_hand_of(gear))
    first, second = gear.sample(), gear.sample()
    assert (first.pressed, first.held) == ({"call"}, {"call"})
    assert (second.pressed, second.held) == (set(), set())


def test_a_silent_sensor_is_lost_and_found_again(server, gear_file, run_gear):
    server.streamed, gear = [pose("Wand", 0, (1, 2, 3))], run_gear(gear_file(WAND, stale=0.05))
    until(lambda: right_hand_of(gear))
    server.streamed = [pose("Wand", 0, (float("nan"), 2, 3))]
    until(lambda: not right_hand_of(gear) and gear.sources[""].dropped)
    server.streamed = [pose("Wand", 0, (4, 5, 6))]
    assert until(lambda: right_hand_of(gear)).position == (4, 5, 6)


@pytest.mark.parametrize(
    ("mishap", "words"),
    [
        (lambda server: server.hang_up(), "it was lost"),
        (lambda server: server.send_bytes(struct.pack(">I20x", 2**31)), "claims 2,147,483,648"),
    ],
)
def test_a_lost_server_lets_go_and_is_joined_again(
    mishap, words, server, gear_file, run_gear, capsys
):
    gear = run_gear(gear_file(WAND))
    until(lambda: server.connections)
    server.send(button("Wand", 3, 1), channels("Wand", 1))
    until(lambda: gear.sample().walk == (1, 0))
    mishap(server)
    until(lambda: server.connections == 2 and not gear.sources[""].fault)
    assert (gear.sample().held, gear.sample().walk) == (set(), (0, 0))
    server.send(pose("Other", 0, (9, 9, 9)), pose("Wand", 0, (1, 1, 1)))  # under new numbers
    assert until(lambda: right_hand_of(gear)).position == (1, 1, 1)
    assert words in capsys.readouterr().err


def test_a_server_that_stops_can_have_its_port_again(server, gear_file, run_gear):
    def can_bind():
        with socket.socket() as listener, suppress(OSError):  # without SO_REUSEADDR, as VRPN's is
            listener.bind(("127.0.0.1", server.port))
            return True

    source = run_gear(gear_file(WAND)).sources[""]
    until(lambda: source.connected and server.heard)
    server.close()
    until(lambda: not source.connected)
    source.close()
    assert until(can_bind)


def test_a_server_that_stops_answering_pings_is_given_up(server, gear_file, run_gear, monkeypatch):
    for name, seconds in {"POLL": 0.01, "PING_AFTER": 0.02, "TIMEOUT": 0.5}.items():
        monkeypatch.setattr(client, name, seconds)
    gear = run_gear(gear_file(WAND))
    until(lambda: server.connections)
    server.send(button("Wand", 3, 1))
    until(lambda: gear.sources[""]._answers_pings)
    assert "call" in gear.sample().held
    server.pongs = False
    until(lambda: server.connections > 1)
    assert not gear.sample().held


def test_faults_are_put_before_the_user(server, gear_file, run_gear, write, stack, monkeypatch):
    monkeypatch.setattr(source, "ANNOUNCE_WITHIN", 0.02)
    monkeypatch.setattr(client, "ANNOUNCE_WITHIN", 0.02)
    server.streamed, misnamed = [pose("Wand0", 0, (0, 0, 0))], run_gear(gear_file(WAND))
    until(lambda: 'Did you mean "Wand0"?' in str(misnamed.notice()))
    other = stack.enter_context(closing(VrpnServer(b"HTTP/1.1 400 Bad Request\r\n\r\n")))
    deaf = stack.enter_context(socket.socket())
    deaf.bind(("127.0.0.1", 0))
    for port, words in ((other.port, "not VRPN"), (deaf.getsockname()[1], "cannot be reached")):
        gear = run_gear(write("other.toml", f'[[source]]\nserver = "127.0.0.1:{port}"'))
        notice = until(gear.notice)
        assert str(port) in notice.title
        assert words in notice.fault


def test_a_log_keeps_its_own_pace_and_skips_a_clock_that_was_set(write):
    stamps = 0, 0.5, 0.75, 3600, 3600.25, -50, -49
    log = write("a.vrpn", log_of((stamp, [pose("Wand", 0, (0, 0, 0))]) for stamp in stamps))
    due = [at for at, records in slices(log) for kind, *_ in records if kind >= 0]
    assert due == pytest.approx([0, 0.5, 0.75, 0.75, 1, 1, 2], abs=1e-5)


@pytest.mark.parametrize("loop", ["false", "true"])
def test_a_log_plays_as_if_live(loop, write, run_gear):
    moments = [(k / 100, [pose("Wand", 0, (k, 0, 0)), channels("Wand", 1)]) for k in range(11)]
    write("a.vrpn", log_of(moments))
    begun = time.perf_counter()
    gear = run_gear(write("g.toml", f'stale = 30\n[[source]]\nlog = "a.vrpn"\nloop = {loop}{WAND}'))
    log = gear.sources[""]
    until(lambda: log.readings.counts.total() >= 11)
    assert time.perf_counter() - begun >= 0.1
    if loop == "true":
        until(lambda: log.readings.counts.total() > 11)
        assert log.fault is None
    else:
        assert "has ended" in until(lambda: log.fault)
        assert right_hand_of(gear).position == (10, 0, 0)
        until(lambda: gear.sample().walk == (0, 0))


def test_check_reads_the_real_logs(outside_data):
    code, said = passerby("check", *sorted((outside_data / "vrpn").glob("*.vrpn")))
    assert code == 0
    for words in ("log of 9.00 s", "sensors: 0 to 2, at 1 Hz", '"PLAY take1"', "buttons: 0 to 1"):
        assert words in said
    assert "sensors: 0 to 1, at 10 Hz" in said


def test_check_says_where_a_log_is_damaged(write):
    whole = log_of((k, [pose("Wand", 0, (k, 0, 0))]) for k in range(3))
    code, said = passerby("check", write("cut.vrpn", whole[:-5]))
    assert (code, f"cut short, in the message at byte {len(whole) - 88}" in said) == (0, True)
    for content, words in (
        (b"", "not VRPN"),
        (b"vrpn: ver. 09.00".ljust(24), "VRPN 09.00"),
        (GREETING + b"\xff" * 24, "at byte 24"),
    ):
        code, said = passerby("check", write("bad.VRPN", content))
        assert (code, "bad.VRPN: " in said, words in said) == (2, True, True)


def test_the_monitor_shows_what_arrives_and_what_it_becomes(server, gear_file):
    turned = pose("Wand", 0, (1, 2, 3), (0, 0, 1, 1))
    server.streamed = [turned, pose("Spare", 7, (0, 0, 0)), button("Wand", 3, 1)]
    code, said = monitored(gear_file(f'{WAND}[space]\nunits = "cm"'), "presses: 1")
    rows = [" ".join(line.split()) for line in said.splitlines()]
    assert code == 0
    assert "right_hand Wand, sensor 0 0.01 0.02 0.03 90 0 0" in rows
    assert "call Wand, button 3 down presses: 1" in rows
    assert "walk Wand, channel 0 silent" in rows
    assert any(row.startswith("Spare, sensor 7") for row in rows)
