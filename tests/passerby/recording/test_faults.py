"""Recordings that were killed, cut short, damaged, or starved of disk."""

import errno
import os
import subprocess
import sys
import threading
import time

import msgspec
import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from mcap.writer import CompressionType

from passerby.recording import Recorder, Recording, RecordingError, mcap_writer, writer
from passerby.recording.format import TOPICS
from passerby.recording.mcap_reader import McapReader
from passerby.recording.verification import verify
from tests.support import fork_server
from tests.support.commandline import passerby
from tests.support.recordings import record, rewritten, story, write_world
from worlds import load_world

IN_REAL_TIME = """
import sys, time
from passerby.recording import Recorder
from worlds import InputFrame, Pose, load_world
world = load_world("park", count=10)
recorders = []
for file in sys.argv[1:]:  # they begin at different moments, so one kill meets each at another
    recorders.append(Recorder(world, file=file))
    for _ in range(7):
        for recorder in recorders:
            recorder.step({"me": InputFrame(Pose.facing((-11, 0, 1.6), recorder.time))})
while True:
    for recorder in recorders:
        recorder.step({"me": InputFrame(Pose.facing((-11, 0, 1.6), recorder.time))})
    print(*(recorder.time for recorder in recorders), flush=True)
    time.sleep(1 / 90)
"""


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    record(folder, folder / "run.mcap")
    with Recording(folder / "run.mcap") as recording:
        yield recording


@pytest.mark.parametrize("seed", range(2))
def test_a_killed_process_loses_at_most_half_a_second(tmp_path, seed):
    files = [tmp_path / f"{k}.mcap" for k in range(6)]
    place = {"cwd": tmp_path, "env": os.environ, "output": (output := tmp_path / "times.txt")}
    steps = np.random.default_rng(seed).integers(60, 150)
    with fork_server.python(
        "-c", IN_REAL_TIME, *files, **place, errors=tmp_path / "errors"
    ) as process:
        while output.read_text().count("\n") < steps and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    last = output.read_text().splitlines()[-1]
    for file, reached in zip(files, map(float, last.split()), strict=True):
        with Recording(file) as recording:
            assert reached - 0.5 <= recording.duration
            assert recording.damage == [f"It was cut short, at {recording.duration:.1f} s."]
    assert passerby("replay", files[0], "--verify")[0] == 0


def test_it_verifies_in_another_process_with_other_threads_and_hashing(whole):
    for threads in ("1", "2"):
        names = ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONHASHSEED")
        done = subprocess.run(
            [sys.executable, "-m", "passerby", "replay", whole.file, "--verify"],
            env=os.environ | dict.fromkeys(names, threads),
            capture_output=True,
            text=True,
            check=False,
        )
        assert (done.returncode, "verified. All 7.0 s" in done.stdout) == (0, True), done


def test_a_file_cut_anywhere_gives_what_came_before(whole, tmp_path):
    content, durations = whole.file.read_bytes(), []
    for size in (np.linspace(0, 1, 120) ** 0.3 * (len(content) - 1)).astype(int):
        (file := tmp_path / f"{size}.mcap").write_bytes(content[:size])
        try:
            with Recording(file) as cut:
                durations.append(cut.duration)
                assert cut.events == tuple(
                    event for event in whole.events if event.time <= cut.duration + 1e-9
                )
                assert cut.damage or cut.duration == whole.duration
        except RecordingError as error:
            assert (durations, file.name in str(error)) == ([], True)
    assert durations == sorted(durations)
    assert (len(set(durations)) > 30, durations[-1]) == (True, 7.0)


def use(recording):
    """All that can be asked of it."""
    recording.tracks()
    for user in recording.users:
        recording.poses(user), recording.holds(user)
    return [recording.snapshot(at) for at in (6.5, 0.0, 3.3)], list(recording.inputs())


def test_damage_in_the_middle_loses_only_that_stretch(whole, tmp_path):
    content = bytearray(whole.file.read_bytes())
    message = McapReader(whole.file).messages["/snapshots"][60]
    content[message.start - 900 : message.end] = bytes(message.end - message.start + 900)
    (tmp_path / "run.mcap").write_bytes(content)
    with Recording(tmp_path / "run.mcap") as damaged:
        assert damaged.damage == ["From 3.8 to 6.0 s is damaged."]
        assert (damaged.snapshot(6.5).positions == whole.snapshot(6.5).positions).all()
        assert (damaged.snapshot(5).positions == whole.snapshot(3.8).positions).all()
        assert damaged.events[-5:] == whole.events[-5:]
    code, text = passerby("replay", tmp_path / "run.mcap", "--verify")
    assert (code, "the same up to 3.8 s" in text) == (1, True)


@given(
    st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=12), st.integers(0, 300)), max_size=4)
)
def test_whatever_comes_of_a_damaged_file_was_in_the_whole_one(whole, tmp_path_factory, splices):
    content = bytearray(whole.file.read_bytes())
    for share, new, removed in splices:
        at = int(share**0.3 * len(content))
        content[at : at + (removed if removed % 2 else len(new))] = new
    (file := tmp_path_factory.mktemp("damaged") / "run.mcap").write_bytes(content)
    try:
        with Recording(file) as damaged:
            use(damaged)
            assert all(event in whole.events for event in damaged.events)
            assert damaged.damage or (damaged.events, damaged.duration) == (whole.events, 7.0)
    except RecordingError as error:
        assert str(error).startswith(str(file))


@given(
    st.sampled_from([*TOPICS, "about.json"]),
    st.integers(0, 3),
    st.floats(0, 1),
    st.integers(1, 255),
)
def test_nonsense_within_a_message_is_survived(whole, tmp_path_factory, part, number, share, bits):
    def change(name, k, content):
        if (name, k) != (part, number * (part in TOPICS)):
            return content
        packed = "zstd" in TOPICS.get(name, "")
        plain = bytearray(zstandard.decompress(content) if packed else content)
        plain[int(share**2 * (len(plain) - 1))] ^= bits
        return zstandard.compress(bytes(plain)) if packed else bytes(plain)

    file = rewritten(whole.file, tmp_path_factory.mktemp("odd") / "run.mcap", change)
    try:
        with Recording(file) as odd:
            assert all(len(now.ids) == len(now.positions) == len(now.names) for now in use(odd)[0])
    except RecordingError as error:
        assert str(error).startswith(str(file))


def test_files_that_are_not_ours_are_refused_with_the_cause(whole, write, tmp_path):
    def newer(name, _, content):
        return msgspec.json.encode({"version": 3}) if name == "about.json" else content

    for file, cause in {
        tmp_path / "gone.mcap": "no such file",
        tmp_path: "cannot be read",
        write("empty.mcap", ""): "it is empty",
        write("text.mcap", "[ground]\narea = 1"): "not a recording",
        write("ftp.mcap", whole.file.read_bytes().replace(b"\r\n", b"\n")): "copied as text",
        write("noise.mcap", b"\x89MCAP0\r\n" + b"\x06\0\0\x08\0\0\0\0\0" * 200_000): "does not say",
        rewritten(whole.file, tmp_path / "new.mcap", newer): "format 3.*Upgrade",
        rewritten(
            whole.file, tmp_path / "z.mcap", lambda *args: args[2], CompressionType.ZSTD
        ): "compressed",
    }.items():
        with pytest.raises(RecordingError, match=f"{file.name}: .*{cause}"):
            Recording(file)


class Disk:
    """Stands in for the file's own `write`."""

    def __init__(self, monkeypatch, room=10**9):
        self.room, self.answers = room, threading.Event()
        self.answers.set()
        disk, opening = self, mcap_writer._BlockBuffer.__init__

        class Slow:
            def __init__(self, file):
                self.file, self.fileno, self.close = file, file.fileno, file.close

            def write(self, content):
                disk.answers.wait()
                if not disk.room:
                    raise OSError(errno.ENOSPC, "No space left on device")
                disk.room -= (size := self.file.write(content[: disk.room]))
                return size

        def opened(stream, *arguments):
            opening(stream, *arguments)
            stream.file = Slow(stream.file)

        monkeypatch.setattr(mcap_writer._BlockBuffer, "__init__", opened)


def test_a_full_disk_ends_the_recording_and_not_the_run(whole, tmp_path, monkeypatch):
    disk = Disk(monkeypatch, whole.file.stat().st_size - 30_000)
    with Recorder(load_world(write_world(tmp_path)), 7, file=tmp_path / "run.mcap") as recorder:
        assert [event for step in story() for event in recorder.step(*step)] == list(whole.events)
    with Recording(recorder.file) as cut:
        assert f"stopped at {cut.duration:.1f} s: No space left" in recorder.fault
        assert (1 < cut.duration < 7, verify(cut).difference) == (True, None)
    disk.room = 200_000
    code, text = passerby("--headless", "--seconds", 12, "--record", tmp_path / "b.mcap")
    assert (code, "No space left" in text, "12 s in park" in text) == (2, True, True)
    disk.room = 1000
    code, text = passerby("--headless", "--record", tmp_path / "c.mcap")
    assert (code, "No space left" in text, (tmp_path / "c.mcap").exists()) == (2, True, False)


@pytest.mark.parametrize("gives_up", [False, True])
def test_a_disk_that_hangs_holds_up_no_step(tmp_path, monkeypatch, gives_up):
    disk = Disk(monkeypatch)
    monkeypatch.setattr(writer, "MOST_WAITING", 2000 if gives_up else 10**6)
    with Recorder(load_world(write_world(tmp_path)), file=tmp_path / "run.mcap") as recorder:
        disk.answers.clear()
        for step in story():
            recorder.step(*step)
        disk.answers.set()
    with Recording(recorder.file) as recording:
        assert (recording.duration < 7, "cannot keep up" in (recorder.fault or "")) == (
            gives_up,
            gives_up,
        )
