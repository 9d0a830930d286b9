"""A recording, and so a guest, gets no absolute path. Other MCAP tools can read it."""

import json
import re
import shutil

import jsonschema
import pytest
from mcap.reader import make_reader
from PIL import Image

from passerby.codec.redaction import redacted_event, redacted_files, redacted_name, redacted_toml
from passerby.net.protocol.world_bundle import WorldBundle
from passerby.recording import Recorder, Recording
from passerby.recording.verification import verify
from tests.support.meetings import npc
from tests.support.paths import SAMPLES
from tests.support.recordings import story, write_world
from worlds import Event, InputFrame, Pose, SetMix, SetPersonalities, load_world
from worlds.loading.loader import load_changed


@pytest.fixture
def world(tmp_path, write):
    """Every kind of file, by an absolute path that has a telling name in it."""
    (away := tmp_path / "Private Name").mkdir()
    (away / "lib").mkdir()
    shutil.copy(SAMPLES / "bell.wav", away)
    shutil.copy(SAMPLES / "template-1.json", away)
    Image.new("RGB", (2, 2), "red").save(away / "skin.png")
    for name, text in {
        "site.wkt": "POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))",
        "m.obj": f"mtllib {away}/m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1",
        "m.mtl": "newmtl a\r\nmap_Kd -s 1 1 C:\\Users\\Private Name\\skin.png\r\n",
        "lib/s.py": "import os\nasync def go(npc, user):\n    await npc.say('Hi')\n"
        "    open(os.environ['PASSERBY_HOME'] + '/x.txt')",
        "base.toml": "speech.Hi = 'bell.wav'\nrule = [{on = 'timer 0.5', script = 'lib/s.py:go'}]",
    }.items():
        (away / name).write_bytes(text.encode())
    (tmp_path / "people").mkdir()
    write("people/p.toml", f"# from {away}\nExtends = '{away}/base.toml'")
    file = write(
        "w.toml",
        f"""ground.File = ' {away}/site.wkt'
        gestures.folder = '{away}'
        crowd = {{ count = 1, personalities = {{ '{away}/base.toml' = 1, shy = 0 }} }}
        model = [{{ file = '{away}/m.obj', at = [9, 9] }}]
        prop = [{{ kind = "sign", at = [15, 15], text = "/r/a/b" }}]
        {npc(at=(3, 3), personality="people/p.toml")}""",
    )
    return load_changed(file, {"sound": [{"file": str(away / "bell.wav")}]}, scripts=True)


def assert_discreet(content, tmp_path):
    for telling in ("Private Name", "Private%20Name", tmp_path.name):
        assert re.findall(b".{0,80}%s.{0,40}" % telling.encode(), content) == []


def test_a_recording_has_no_absolute_path_and_still_verifies(world, tmp_path):
    base = next(name for name in world.personality_files if name.endswith("base.toml"))
    edit = SetPersonalities({base: world.personality_files[base] + b"\nmood = 'new'"})
    with Recorder(world, file=tmp_path / "r.mcap") as recorder:
        for tick in range(400):
            recorder.step(
                {"me": InputFrame(Pose((5, 3, 1.6)))}, [edit, SetMix({base: 1})] * (tick == 200)
            )
    assert_discreet(recorder.file.read_bytes(), tmp_path)
    shutil.rmtree(tmp_path / "Private Name")
    with Recording(recorder.file) as recording:
        assert verify(recording, run_scripts=True).difference is None
        details = {event.kind: event.detail for event in recording.events}
        stored = recording.world()
    assert details["script_error"]["cause"].endswith("'…/x.txt'")
    assert stored.personality_files[details["said"]["sound"]] == stored.sounds[0].content
    assert stored.imports.placements[0].model.submeshes[0].material.texture
    assert "/r/a/b" in stored.source.text


def test_nor_has_what_a_guest_fetches(world, tmp_path):
    bundle = WorldBundle.of(world, ())
    assert_discreet(repr(bundle.manifest).encode() + b"".join(bundle.contents.values()), tmp_path)
    assert bundle.world().npcs[0].personality.speech["Hi"] in bundle.world().personality_files


@pytest.mark.parametrize("folder", ["/home/ann", "C:\\Users\\ann", "d:/ann", "\\\\host\\ann\\x"])
def test_every_systems_paths_are_known(folder):
    name = redacted_name(f"{folder}/a.wav")
    assert ("ann" in name, name.endswith("/a.wav"), redacted_name(name)) == (False, True, name)
    assert name != redacted_name(f"{folder}2/a.wav")
    event = Event(0, "script_error", None, None, {"cause": f"No {folder + '/a'!r} ({folder}/b)"})
    assert redacted_event(event).detail["cause"] == "No '…/a' (…/b)"
    gltf = json.dumps({"images": [{"uri": f"{folder}/a b.png"}, {"uri": "maps/c.png"}]}).encode()
    redacted = redacted_files({"m.glb": gltf})["m.glb"]
    assert json.loads(redacted)["images"] == [{"uri": "a b.png"}, {"uri": "maps/c.png"}]
    assert len(redacted) == len(gltf)


def test_text_with_no_absolute_path_is_stored_as_it_was_written():
    text = "# 1.2 m/s, see https://example.org/a and / or\nground.file = '../maps/a.wkt'\n"
    assert redacted_toml(text) == text


def test_messages_are_in_time_order_and_events_fit_a_schema_that_foxglove_reads(tmp_path):
    with Recorder(load_world(write_world(tmp_path)), 7, file=tmp_path / "r.mcap") as recorder:
        for tick, step in enumerate(story()):
            recorder.step(*step)
            if tick % 9 == 8:
                recorder.note("mark")
    with recorder.file.open("rb") as file:
        messages = list(make_reader(file).iter_messages(log_time_order=False))
    times = [message.log_time for _, _, message in messages]
    assert times == sorted(times)
    events = [(schema, json.loads(message.data)) for schema, _, message in messages if schema]
    schema = json.loads(events[0][0].data)
    for _, event in events:
        jsonschema.validate(event, schema)
        assert event.keys() == schema["properties"].keys()
    for part in schema["properties"].values():
        assert part["type"] in ("string", "number") or "properties" in part
        assert "oneOf" not in part
