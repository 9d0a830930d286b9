"""What a recording holds, against the run itself and the MCAP library's own reader."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcap.reader import make_reader

from crowd import NavMesh
from npc.body.pose import pose
from npc.body.skeleton import JOINTS
from passerby.recording import Recorder, Recording, RecordingError
from passerby.recording.inputs import decode_inputs, encode_inputs
from passerby.recording.verification import verify
from tests.support.commandline import passerby
from tests.support.meetings import SQUARE, npc, rule
from tests.support.paths import SAMPLES
from tests.support.recordings import EAST, EYES, NORTH, record, story, write_world
from tests.support.rigs import QUARTERS, board, box_obj, bvh, figure, png
from worlds import TICK, Call, Hand, InputFrame, Pose, SetPersonalities, Simulation, load_world


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The world's own files are gone before the recording is opened."""
    folder, file = tmp_path_factory.mktemp("world"), tmp_path_factory.mktemp("run") / "run.mcap"
    snapshots, events = record(folder, file, labels={"participant": "3"})
    shutil.rmtree(folder)
    with Recording(file) as recording:
        yield SimpleNamespace(file=file, recording=recording, snapshots=snapshots, events=events)


def joints(snapshot):
    matrices = pose(snapshot.postures, np.arange(len(snapshot.ids)), snapshot.clips)
    return np.einsum("pbij,bj->pbi", matrices, np.column_stack([JOINTS, np.ones(len(JOINTS))]))


def test_every_event_input_and_command_comes_back_exactly(run):
    recording = run.recording
    assert {"entered", "left", "said", "called", "looked"} <= {event.kind for event in run.events}
    assert list(recording.events) == run.events
    assert [frames for frames, _ in recording.inputs()] == [frames for frames, _ in story()]
    assert [type(given) for _, given in recording.commands] == [
        type(c) for _, given in story() for c in given
    ]
    assert (recording.users, recording.seed, recording.damage) == (("me", "you"), 7, [])
    assert (recording.labels, recording.notes[0].detail) == ({"participant": "3"}, {"key": "F5"})


def test_recording_does_not_change_the_run(run, tmp_path):
    plain = Simulation(load_world(write_world(tmp_path)), 7)
    assert [event for step in story() for event in plain.step(*step)] == run.events


def test_snapshots_are_the_run_s_to_the_millimetre_in_any_order(run):
    for tick in np.random.default_rng(0).permutation(np.arange(0, 631, 6)).tolist():
        live, stored = run.snapshots[tick], run.recording.snapshot(tick * TICK)
        assert (stored.names, stored.captions) == (live.names, live.captions)
        assert (stored.obstacles, stored.world_events) == (live.obstacles, live.world_events)
        assert stored.props == live.props
        assert (stored.looks == live.looks).all()
        assert np.abs(stored.positions - live.positions).max() <= 0.00051
        assert np.abs(joints(stored) - joints(live)).max() < 0.02
        assert np.abs(stored.postures.gaze_points - live.postures.gaze_points).max() < 0.1
        for name, user in live.users.items():
            own = stored.users[name]
            assert (own.frame, own.target, own.engaged) == (user.frame, user.target, user.engaged)
            for a, b in zip(own.trails, user.trails, strict=True):
                assert a[[0, -1]] == pytest.approx(b[[0, -1]], abs=0.001)


def test_a_replay_s_ground_follows_moved_obstacles_and_is_cut_only_when_asked(run, monkeypatch):
    with Recording(run.file) as recording:
        assert recording.snapshot(1).ground is recording.scenery.ground
        with monkeypatch.context() as patch:
            patch.delattr(NavMesh, "without")
            ground = recording.snapshot(3).ground
            assert ground.height((EAST, NORTH)) == 0
        assert not recording.snapshot(3).mesh.contains((EAST + 5.5, NORTH + 3.5))
        assert ground.mesh.area.equals(run.snapshots[270].mesh.area)
        assert recording.snapshot(4).ground is ground
        assert recording.snapshot(6).ground is recording.scenery.ground


def test_between_snapshots_people_are_near_where_they_were(run):
    errors = []
    for tick in range(3, 630, 6):
        live, stored = run.snapshots[tick], run.recording.snapshot(tick * TICK)
        assert stored.users["me"].frame == live.users["me"].frame
        if stored.names == live.names:
            errors.append(np.abs(stored.positions - live.positions).max())
    assert (len(errors) > 80, max(errors) < 0.02) == (True, True)


def test_the_arrays_hold_the_same(run):
    tracks, me, you = run.recording.tracks(), *map(run.recording.poses, ("me", "you"))
    live = run.snapshots[300]
    assert tracks.ids[tracks.frames == 50].tolist() == live.ids.tolist()
    assert tracks.positions[tracks.frames == 50] == pytest.approx(live.positions, abs=0.001, rel=0)
    assert (me.head[:, :3] == EYES).all()
    assert (me.gesturing.sum(axis=0).tolist(), np.isnan(me.right[:, 0]).sum()) == ([0, 110], 30)
    assert you.times == pytest.approx(np.arange(101, 302) * TICK)
    assert np.isnan(you.points["Hips"][:, 0]).tolist() == [k % 2 == 0 for k in range(201)]
    holds = run.recording.holds("me")
    assert {run.recording.people[npc_id].name for npc_id in holds.ids[holds.engaged]} == {"Zoë"}
    with pytest.raises(RecordingError, match=r'no user "him"\. It has: me, you'):
        run.recording.poses("him")


def test_the_library_s_reader_takes_it_with_its_index_and_checksums(run):
    with run.file.open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        late = reader.iter_messages(["/events"], starting_at=5 * 10**9)
        kinds = [json.loads(message.data)["kind"] for _, _, message in late]
        names = {attachment.name for attachment in reader.iter_attachments()}
    assert kinds == [event.kind for event in run.events if event.time >= 5]
    assert {"world.toml", "files/site.wkt", "personalities/own.toml"} <= names
    assert "gestures/shipped.msgpack.zst" in names


NUMBERS = st.floats(-1e6, 1e6)
POSES = st.builds(
    Pose,
    st.tuples(NUMBERS, NUMBERS, NUMBERS),
    st.tuples(st.floats(0.01, 9), NUMBERS, NUMBERS, NUMBERS),
)
HANDS = st.builds(Hand, POSES, st.booleans(), st.booleans(), trigger=NUMBERS, grip=NUMBERS)
FRAMES = st.builds(
    InputFrame,
    POSES,
    left=st.none() | HANDS,
    right=st.none() | HANDS,
    gaze=st.none() | POSES,
    points=st.dictionaries(st.text(max_size=2), POSES, max_size=2),
    call=st.none() | st.builds(Call, st.floats(0, 120), st.none() | st.text()),
    **dict.fromkeys(("teleported", "cancelled", "paused", "hands_free"), st.booleans()),
)


@given(st.lists(st.dictionaries(st.sampled_from("ab"), FRAMES), min_size=1, max_size=3))
def test_any_input_comes_back_to_the_last_bit(ticks):
    assert decode_inputs(encode_inputs(ticks)) == ticks


def test_it_verifies_with_the_world_s_files_gone(run):
    assert verify(run.recording) == (7.0, len(run.events), 106, None)


def test_imported_files_and_own_gestures_go_with_it(write, tmp_path):
    sign = board()
    sign.json["images"] = [{"uri": "Paint%20job.png"}]
    for name, content in {
        "figure.glb": figure().glb(),
        "sway.bvh": bvh([{"Spine": (10 * k, 0, 0)} for k in range(4)]),
        "crate.obj": box_obj(((0, 0, 0.5), (1, 0.25, 0.5))),
        "sign.gltf": sign.text(),
        "paint job.png": png(QUARTERS),
    }.items():
        write(name, content)
    shutil.copytree(SAMPLES, tmp_path / "samples")
    text = (SAMPLES / "imports-1.toml").read_text().replace('holding = ["torch"]', "")
    text += f'[[model]]\nfile = "{tmp_path.as_posix()}/sign.gltf"\nat = [20, 20]\n'
    text += '[[sound]]\nfile = "samples\\\\bell.wav"\n[gestures]\nfolder = "samples"'
    world = load_world(write("w.toml", text))
    with Recorder(world, file=(file := tmp_path / "run.mcap")) as recorder:
        for _ in range(100):
            recorder.step({})
    for path in set(tmp_path.iterdir()) - {file}:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    with Recording(file) as recording:
        stored = recording.world()
        assert verify(recording).difference is None
    assert stored.imports.placements[1].model.submeshes[0].material.texture is not None
    assert (stored.sounds, stored.gestures.own) == (world.sounds, world.gestures.own)


def test_a_stored_world_reads_nothing_from_the_disk(write, tmp_path):
    world = load_world(
        write("w.toml", f'[ground]\nfile = "{write("a.wkt", SQUARE[17:-1]).as_posix()}"')
    )
    world.source.files.clear()
    Recorder(world, file=tmp_path / "run.mcap").close()
    with (
        Recording(tmp_path / "run.mcap") as recording,
        pytest.raises(RecordingError, match="not among"),
    ):
        recording.world()


def tampered(tmp_path, change):
    """A recording whose simulation did something that its inputs do not account for."""
    with Recorder(load_world(write_world(tmp_path)), file=tmp_path / "run.mcap") as recorder:
        for tick, step in enumerate(story(150)):
            if tick == 60:
                change(recorder)
            recorder.step(*step)
    return passerby("replay", tmp_path / "run.mcap", "--verify")


def test_verify_names_the_first_difference(tmp_path):
    (tmp_path / "a").mkdir()
    code, text = tampered(tmp_path / "a", lambda sim: sim._crowd_driver.crowd.pin(1))
    assert (code, "differs at 0.733 s: bert was at [" in text) == (1, True), text
    code, text = tampered(
        tmp_path, lambda sim: sim._people._board.traits["hold_to_engage"].fill(0.7)
    )
    assert 'differs at 0.700 s: the recording has "engaged" (user me, npc Zoë' in text


@pytest.mark.parametrize("late", [False, True], ids=["from the start", "by a reload"])
def test_no_script_in_a_recording_runs_unasked(write, tmp_path, late):
    mark, file = tmp_path / "ran", tmp_path / "run.mcap"
    script = f"open({str(mark)!r}, 'w').close()\nasync def act(npc, user): await npc.say('Hi.')"
    scripted = rule("engaged", script='"own.py:act"')
    write("own.py", script)
    write("own.toml", "" if late else scripted)
    world = load_world(write("w.toml", f"{SQUARE}\n{npc(personality='own.toml')}"), scripts=True)
    with Recorder(world, file=file) as recorder:
        recorder.step({}, [SetPersonalities({"own.toml": scripted, "own.py": script})] * late)
        for _ in range(130):
            recorder.step({"me": InputFrame(Pose.facing((0, 0, 1.5), 0))})
    mark.unlink()
    code, text = passerby("replay", file, "--verify")
    assert (code, "own.py" in text, "--run-scripts" in text) == (2, True, True)
    assert "own.py. They are code" in passerby("check", file)[1]
    assert passerby("replay", file, "--world", write("other.toml", SQUARE))[0] == 0
    with Recording(file) as recording:
        assert recording.snapshot(1.4).captions == {0: "Hi."}
    assert not mark.exists()
    assert passerby("replay", file, "--verify", "--run-scripts")[0] == 0
    assert mark.exists()


def test_recorded_input_drives_a_changed_world_as_a_device_would(run, tmp_path):
    changed = write_world(tmp_path)
    (tmp_path / "own.toml").write_text('extends = "rude"')
    changed.write_text(changed.read_text("utf-8").replace('"bert"', '"gert"'), "utf-8")
    code, text = passerby("replay", run.file, "--world", changed, "--record", tmp_path / "b.mcap")
    assert (code, "rude.toml" in text, 'left out: SendTo: no NPC "bert"' in text) == (0, True, True)
    direct = Simulation(load_world(changed), 7)
    events = [
        event
        for tick, (frames, commands) in enumerate(story())
        for event in direct.step(frames, {20: commands[1:], 400: []}.get(tick, commands))
    ]
    with Recording(tmp_path / "b.mcap") as again:
        assert list(again.events) == events


def test_an_existing_file_is_replaced_only_when_asked(write, tmp_path):
    file, run = write("run.mcap", "precious"), ("lab", "--headless", "--seconds", 0.2, "--record")
    code, text = passerby(*run, file)
    assert (code, "--overwrite" in text) == (2, True)
    with pytest.raises(RecordingError, match="exists"):
        Recorder(load_world("lab"), file=file)
    assert passerby("no_such_world", *run[1:], file, "--overwrite")[0] == 2
    assert file.read_text() == "precious"
    assert passerby(*run, file, "--overwrite")[0] == 0
    assert "visitor, simulated" in passerby("check", file)[1]


def test_an_empty_world_and_an_unfinished_snapshot_are_recorded(write, tmp_path):
    with Recorder(load_world(write("w.toml", SQUARE)), file=tmp_path / "run.mcap") as recorder:
        for _ in range(23):
            recorder.step({})
    with Recording(tmp_path / "run.mcap") as recording:
        assert (recording.duration, recording.users, recording.damage) == (23 * TICK, (), [])
        assert (len(recording.tracks().ids), len(recording.snapshot(9).ids)) == (0, 0)
        assert verify(recording) == (23 * TICK, 0, 5, None)


def test_format_1_opens_whole():
    with Recording(SAMPLES / "recording-1.mcap") as recording:
        assert (recording.damage, recording.duration, recording.users, recording.simulated) == (
            [],
            7.0,
            ("me", "you"),
            True,
        )
        assert [frames for frames, _ in recording.inputs()] == [frames for frames, _ in story()]
        assert (len(recording.commands), recording.notes[0].kind, recording.labels) == (
            6,
            "operator",
            {"participant": "1"},
        )
        assert [event.npc for event in recording.events if event.kind == "said"] == ["Zoë", "Zoë"]
        now = recording.snapshot(3.4)
        assert now.positions[0] == pytest.approx((EAST + 3, NORTH, 0), abs=0.01, rel=0)
        assert (now.clips.names[now.postures.clips[0, 1]], list(now.captions)) == ("wave", [0])
        assert ([obstacle.name for obstacle in now.obstacles], len(now.props)) == (["crate"], 3)
        assert recording.snapshot(6).world_events[0].kind == "bang"
