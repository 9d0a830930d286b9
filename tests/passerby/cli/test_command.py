"""The command, each time in a process of its own."""

import json
import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from PIL import Image

from passerby.cli import commands
from tests.support import fork_server
from tests.support.meetings import SQUARE, npc
from tests.support.paths import ROOT

SAMPLES = ROOT / "tests/samples"
MEETING_EVENTS = {"noticed", "engaged", "gesture", "response", "released"}
NO_GL = {"__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}
"""EGL's loader then finds no driver."""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")


@pytest.fixture
def passerby(tmp_path):
    return partial(fork_server.run, ROOT / "run_world.py", cwd=tmp_path)


def assert_refused(result, *words):
    assert result.returncode == 2
    assert "Traceback" not in result.stderr
    assert result.stderr.count("Error: ") == 1
    for word in words:
        assert word in result.stderr


@pytest.mark.parametrize("world", ["park", "BUW"])
def test_a_headless_run_logs_a_meeting_and_pictures_an_answer(
    gl, passerby, tmp_path, write, request, world
):
    if world == "BUW":
        plan = request.getfixturevalue("outside_data") / "areas/BUW.wkt"
        mix = "personalities = { friendly = 1 }"
        world = write("buw.toml", f"[ground]\nfile = '{plan}'\n[crowd]\ncount = 60\n{mix}")
    result = passerby(
        world, "--headless", "--seconds", 60, "--events", "e.jsonl", "--screenshot", "s.png"
    )
    assert result.returncode == 0, result.stderr
    events = [json.loads(line) for line in (tmp_path / "e.jsonl").read_text().splitlines()]
    assert {event["kind"] for event in events} >= MEETING_EVENTS
    assert all(list(event) == ["time", "kind", "user", "npc", "detail"] for event in events)
    above_the_middle = np.array(Image.open(tmp_path / "s.png"), int)[:300, 540:740]
    speech_bubble = np.abs(above_the_middle - (251, 250, 244)).max(axis=2) < 8
    assert speech_bubble.sum() > 1000


def test_low_quality_draws_the_same_view_with_harder_edges(gl, monkeypatch, tmp_path):
    monkeypatch.setattr("passerby.app.headless.open_window", lambda: (None, gl))
    monkeypatch.setattr("passerby.app.headless.SIZE", (480, 270))
    pictures = []
    for quality in ("low", "High"):
        asked = ["lab", "--quality", quality, "--seconds", "0.1", "--overwrite"]
        commands.run([*asked, "--screenshot", str(tmp_path / "s.png")], standalone_mode=False)
        pictures.append(np.array(Image.open(tmp_path / "s.png"), int))
    low, high = ((np.abs(np.diff(picture, axis=1)).max(axis=2) > 60).sum() for picture in pictures)
    assert np.abs(np.subtract(*pictures)).mean() < 5
    assert low > 1.1 * high


def test_a_video_has_thirty_frames_a_second(gl, passerby, tmp_path, write):
    import av

    result = passerby(write("w.toml", f"{SQUARE}\n{npc()}"), "--video", "v.mp4", "--seconds", 0.5)
    assert result.returncode == 0, result.stderr
    with av.open(str(tmp_path / "v.mp4")) as video:
        frames = [frame.to_ndarray(format="gray") for frame in video.decode(video=0)]
    assert (len(frames), frames[0].shape) == (15, (720, 1280))
    assert np.abs(frames[0].astype(int) - frames[-1]).mean() > 0.1


@linux_only
@pytest.mark.parametrize(
    "variables", [{"DISPLAY": ""}, {"DISPLAY": "", **NO_GL}], ids=["GL", "no GL"]
)
def test_with_no_display_the_visitor_walks_and_no_picture_is_overwritten(
    passerby, tmp_path, write, variables
):
    older = write("passerby.png", "mine")
    result = passerby(**variables, cold=variables.keys() > NO_GL.keys())
    assert result.returncode == 0, result.stderr
    for words in ("no display", "stops and turns", "answers", "People: 60", "Saved passerby-2.png"):
        assert words in result.stdout
    assert np.array(Image.open(tmp_path / "passerby-2.png")).std() > 20
    assert older.read_text() == "mine"


@linux_only
def test_a_picture_without_opengl_is_refused_with_the_mend(passerby):
    assert_refused(passerby("--screenshot", "s.png", DISPLAY="", **NO_GL), "OpenGL", "apt install")
    doctor = passerby("doctor", DISPLAY="", **NO_GL)
    assert doctor.returncode == 2
    assert "FAULT graphics" in doctor.stdout


def test_with_no_runtime_each_one_says_what_to_do(gl, passerby, write):
    log = write("e.jsonl", "precious")
    assert_refused(
        passerby("--vr", "--events", log, "--overwrite"), "OpenXR", "SteamVR is not installed"
    )
    assert log.read_text() == "precious"


def test_the_doctor_names_the_renderer(gl, passerby):
    result = passerby("doctor")
    assert result.returncode == 0
    assert gl.info["GL_RENDERER"] in result.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.toml"], "absent.toml: no such file"),
        (["bad.toml"], "bad.toml: line 1"),
        (["--count", 40_000], "do not fit"),
        (["--seconds", "nan"], "--seconds"),
        (["--screenshot", "s.doc"], "ends in .png"),
        (["--video", "nowhere/v.mp4"], "no folder nowhere"),
        (["--vr"], "use no headset"),
        (["--eye-tracking"], "Add --vr"),
        (["chek"], 'Did you mean "passerby check"'),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(passerby, write, arguments, words):
    write("bad.toml", "[ground")
    log = write("e.jsonl", "precious")
    assert_refused(passerby("--headless", "--events", log, "--overwrite", *arguments), words)
    assert log.read_text() == "precious"


def test_check_describes_each_kind_of_file_and_goes_on_past_a_bad_one(passerby, write):
    bad = write("shy.toml", '[[rule]]\non = "gesture wav"\ndo = []')
    # That world's models are generated, and a study's ledgers are read by `study report`.
    samples = set(SAMPLES.iterdir()) - {SAMPLES / "imports-1.toml", *SAMPLES.glob("*.jsonl")}
    result = passerby("check", bad, "park", "friendly", *sorted(samples))
    assert_refused(result, 'shy.toml: rule 1: no gesture "wav"')
    for words in ("park: a world", "friendly: a personality", 'gesture "tick"', "900.0 m²"):
        assert words in result.stdout
    assert "settings-1.toml: settings" in result.stdout
    assert passerby("check", "neutral", cold=True).returncode == 0


def test_help_imports_nothing_heavy(passerby):
    result = passerby("--help", cold=True, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "passerby doctor" in result.stdout
    assert "click" in imported
    assert not imported & {"numpy", "numba", "shapely", "pyglet", "moderngl", "PIL", "pyvista"}


def test_nothing_is_compiled_or_loaded_after_start_up():
    code = """
import gc, numba
from passerby.app.headless import visit
from passerby.runner.warm_up import compile_simulation
from worlds import load_world

def ready():
    kind = numba.core.registry.CPUDispatcher
    return sum(len(f.overloads) for f in gc.get_objects() if type(f) is kind)

world = load_world("park")
compile_simulation(world)
before = ready()
kinds = {event.kind for moment in visit(world, 0, 30) for event in moment.events}
assert "response" in kinds and ready() == before > 0, (kinds, before, ready())
"""
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
