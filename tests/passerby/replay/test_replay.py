"""Watching a recording: the player, the cameras, the pictures and the command."""

import math
import os
import shutil
from contextlib import closing
from types import SimpleNamespace

import av
import numpy as np
import pytest
from PIL import Image

from passerby.app.soundtrack import Soundtrack, load_soundscape
from passerby.recording import Recorder, Recording
from passerby.recording.mcap_reader import McapReader
from passerby.render.overlay.hud import Hud, HudContent
from passerby.render.quality import LOW_QUALITY
from passerby.render.renderer import Renderer
from passerby.replay.captions import warnings
from passerby.replay.event_index import EventIndex
from passerby.replay.flat_view import FlatView
from passerby.replay.gaze import landing
from passerby.replay.player import LEAD_IN, STEP, Player
from passerby.replay.timeline import Timeline
from passerby.replay.viewpoints import FreeCamera, TopView
from passerby.settings import Settings
from passerby.ui.camera import Camera
from passerby.ui.feedback import Feedback
from tests.support import fork_server
from tests.support.commandline import passerby
from tests.support.meetings import SQUARE, npc, rule, wall
from tests.support.recordings import record, write_world
from tests.support.window import DesktopUser
from worlds import TICK, Event, InputFrame, Pose, Simulation, load_world
from worlds.events import parse_event
from worlds.loading.personalities import spoken_lines
from worlds.model.sight import Sight

SIZE = (480, 270)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    snapshots, events = record(folder, folder / "run.mcap")
    feedback = [Feedback()]
    for snapshot in snapshots[1:]:
        feedback.append(
            feedback[-1].after(snapshot, [e for e in events if e.time == snapshot.time], "me")
        )
    return SimpleNamespace(
        file=folder / "run.mcap", folder=folder, snapshots=snapshots, feedback=feedback
    )


@pytest.fixture
def player(run):
    with Recording(run.file) as recording:
        yield Player(recording)


def words(panel):
    return " ".join(shape.text for shape in panel.shapes if shape.text)


def test_a_moment_is_as_it_was_live_however_it_is_reached(run, player):
    def check(tick):
        live, shown, time = run.feedback[tick], player.feedback["me"], tick * TICK
        assert shown.opacity(time) == pytest.approx(live.opacity(time))
        assert (shown.title, shown.note) == (live.title, live.note) or not live.opacity(time)
        if live.trails and time - live.drawn_at < 0.5:
            assert shown.trails[0][0] == pytest.approx(live.trails[0][0], abs=0.002)
            assert live.drawn_at - shown.drawn_at == pytest.approx(0, abs=STEP)
        else:
            assert not shown.trails or time - shown.drawn_at >= 0.5
        assert player.latest.captions == run.snapshots[tick].captions
        dwell = run.snapshots[tick].users["me"].dwell
        assert player.latest.users["me"].dwell == pytest.approx(dwell, abs=0.001)
        return shown.title, bool(shown.trails), bool(player.latest.captions)

    ticks, seen = range(30, 630, 30), set()
    for tick in ticks:
        player.advance(0.1)
        player.advance(tick * TICK - player.time)
        seen.add(check(tick))
    for tick in (*reversed(ticks), *ticks[::4]):
        player.seek(tick * TICK)
        check(tick)
    assert {("", False, False), ("", True, False), ("wave", True, True)} <= seen


def test_it_plays_at_its_speed_stops_at_the_end_and_starts_over(player):
    player, played = Player(player.recording, start=1.0, end=5.0), []
    player.change_speed(1)
    played += player.advance(0.25)
    assert player.time == pytest.approx(1.5)
    while player.playing:
        played += player.advance(0.013)
    assert played == [heard for heard in player.recording.events if 1 < heard.time <= 5] != []
    assert not player.advance(0.4) and player.time == 5.0
    player.toggle()
    assert (player.time, player.playing) == (1.0, True)
    player.seek(1.01)
    for way, steps in ((1, 16), (1, 17), (-1, 16), (-1, 15)):
        player.step_snapshot(way)
        assert player.time == pytest.approx(steps * STEP) and not player.playing


def test_it_jumps_between_the_chosen_users_encounters(player):
    def event(time, kind, user):
        return Event(time, kind, user, "bert", {"reason": "looked away"})

    holds = [
        (2, "engaged", "me"),
        (3, "released", "me"),
        (4, "engaged", "you"),
        (6, "engaged", "me"),
    ]
    player.recording.events = tuple(event(*hold) for hold in holds)
    player = Player(player.recording)
    assert player.event_index.encounters == [(2, 3, "me"), (4, 7, "you"), (6, 7, "me")]
    for way, time in ((1, 2 - LEAD_IN), (1, 6 - LEAD_IN), (1, 6 - LEAD_IN), (-1, 2 - LEAD_IN)):
        player.to_encounter(way)
        assert player.time == time
    player.next_user()
    assert [words(panel) for panel in warnings(player)] == ["you is not here"]
    player.to_encounter(1)
    assert player.time == 4 - LEAD_IN and not warnings(player)
    assert player.head == player.latest.users["you"].frame.head


def test_events_of_other_versions_are_told_plainly_and_trip_nothing(player):
    player.recording.events = (
        parse_event(6.0, "gesture", "me", None, {"name": "wave"}),
        parse_event(6.1, "high_five", "me", "bert", {"hand": "left\nhand"}),
        parse_event(6.2, "said", None, "bert", {"text": 7}),
    )
    assert [line for _, line in EventIndex(player.recording).latest(7.0)] == [
        "gesture: me, name wave",
        "high five: me, bert, hand left hand",
        "said: bert, text 7",
        "operator: key F5",
    ]
    assert Player(player.recording, start=6.5).feedback["me"].title == ""


def test_the_timeline_seeks_where_it_is_pressed_and_holds_the_clock(player):
    timeline = Timeline(player)
    timeline.lay_out(800, [])
    timeline.drag(400)
    assert player.time == 0
    timeline.buttons[timeline.index_at(400, 20)][1].press()
    timeline.drag(400)
    player.advance(0.3)
    assert player.time == pytest.approx(3.5) and "0:03.5 / 0:07" in words(timeline.layers()[1])
    timeline.drag(5000)
    assert player.time == player.duration


def test_a_damaged_stretch_is_marked_and_played_through(run, tmp_path):
    content = bytearray(run.file.read_bytes())
    with closing(McapReader(run.file)) as container:
        message = container.messages["/snapshots"][60]
    content[message.start : message.end] = bytes(message.end - message.start)
    (tmp_path / "hurt.mcap").write_bytes(content)
    with Recording(tmp_path / "hurt.mcap") as recording:
        player, marked = Player(recording), []
        while player.playing:
            player.advance(0.1)
            marked += [player.time] * any("damaged" in words(panel) for panel in warnings(player))
    assert (marked[0], marked[-1]) == pytest.approx(recording.gaps[0], abs=0.11)


@pytest.mark.parametrize(
    ("target", "end"),
    [
        ((0, 3, 1.2), (0, 2.78, 1.23)),  # ada
        ((3, 0, 1.62), (1.4, 0, 1.62)),  # the wall
        ((-4, 0, 0), (-4, 0, 0)),
        ((0, 3, 3), None),  # over her head
    ],
)
def test_a_gaze_lands_on_the_first_thing_in_its_way(write, target, end):
    world = load_world(write("w.toml", "\n".join([SQUARE, npc(at=(0, 3)), wall(3)])))
    head = Pose((0, 0, 1.62))
    frame = InputFrame(head, gaze=Pose.looking(head.position, target))
    point, lands = landing(frame, Simulation(world).snapshot(), world.ground, Sight(world))
    assert lands == bool(end) and (not end or point == pytest.approx(end, abs=0.11))


@pytest.mark.parametrize("name", ["lab", "station", "plaza"])
def test_the_cameras_see_the_user_past_roofs_and_walls(name):
    world = load_world(name, count=0)

    def sees(camera, point):
        *place, w = camera.clip_from(np.zeros(3)) @ (*point, 1)
        return np.abs(place).max() < w

    top, head = TopView(world), Pose.facing((*world.start, 1.62), world.start_heading)
    top.show_all()
    outline = world.mesh.triangles.reshape(-1, 2)
    assert all(sees(top.camera(SIZE)[0], (*corner, 1.9)) for corner in outline[::7])
    for _ in range(8):
        top.zoom(1.7, SIZE, (0, 0))
        top.follow(head, SIZE)
        camera, roof = top.camera(SIZE)[0], (*top.centre, world.terrain.wall_height)
        assert sees(camera, head.position) and not (name != "plaza" and sees(camera, roof))
    corner = world.mesh.nearest(outline.min(axis=0), 0.4)
    free, sight = FreeCamera(world, Sight(world)), Sight(world)
    free.follow(Pose.facing((*corner, 1.62), 0.8), math.inf)
    assert sight.can_see(np.append(corner, 1.62), free.pose.position)


def test_a_replayed_picture_is_the_live_one_and_other_views_show_the_users(gl, meshes, run, player):
    renderer = Renderer(gl, world := load_world(write_world(run.folder)), meshes, LOW_QUALITY)
    hud, flat_view = Hud(renderer, world, "me"), FlatView(gl, player, LOW_QUALITY, "user")
    flat_view.bare = True

    def live(tick):
        camera = Camera.for_screen(run.snapshots[tick].users["me"].frame.head, SIZE)
        renderer.draw(run.snapshots[tick], camera, SIZE)
        hud.draw(run.snapshots[tick], camera, SIZE, HudContent(run.feedback[tick]))
        return np.array(renderer.picture(), int)

    def replayed(tick):
        player.seek(tick * TICK)
        flat_view.draw(SIZE, ())
        return np.array(flat_view.renderer.picture(), int)

    def unlike(one, other):
        return (np.abs(one - other).max(axis=2) > 24).mean()

    for tick in (333, 42, 531):  # an answer, the dwell ring, and a bang. The gaze's dot differs.
        assert unlike(replayed(tick), live(tick)) < 0.001, tick
    assert unlike(replayed(333), live(363)) > 0.003

    def coloured(picture, colour):
        return (np.abs(picture - colour).max(axis=2) < 30).sum()

    blue, pink, gold = (60, 155, 240), (232, 88, 156), (255, 209, 97)
    flat_view.view = "free"
    assert coloured(replayed(200), gold) > coloured(replayed(110), gold) + 10
    flat_view.view = "top"
    both, one = replayed(200), replayed(400)
    assert min(coloured(both, blue), coloured(both, pink), coloured(one, blue)) > 30
    assert coloured(one, pink) < 5


def test_only_what_is_played_through_at_normal_speed_is_heard(player, monkeypatch):
    monkeypatch.setattr("passerby.app.soundtrack.find_engine", lambda: None)
    spoken, speakers = [], SimpleNamespace(backend="a test's", mixer=None)
    monkeypatch.setattr(
        "passerby.audio.speech.Speech.say", lambda _, heard, *a: spoken.append(heard)
    )

    def loudest(start, seconds, speed=1.0, playing=True):
        player.seek(start)
        player.speed, player.playing, blocks = speed, playing, []
        for _ in range(round(seconds / speed / 0.05)):
            sound.update(player.advance(0.05), player.head, Settings())
            blocks.append(speakers.mixer.mix(2400))
        return np.abs(np.array(blocks[1:], int)).max()

    with closing(Soundtrack(speakers)) as sound:
        world = player.recording.scenery
        sound.enter(load_soundscape(world), player, spoken_lines(world))
        quiet = loudest(0.0, 0.5)
        assert 0 < loudest(6.4, 0.5) < 4 * quiet and not spoken  # over a line and a bang
        assert loudest(2.0, 4.0, speed=4.0) == loudest(5.6, 0.3, playing=False) == 0
        assert not spoken and loudest(2.0, 4.0) > 4 * quiet
    assert spoken == [heard for heard in player.recording.events if heard.kind == "said"] != []


def test_filming_neither_simulates_nor_runs_a_script(gl, meshes, write, tmp_path, monkeypatch):
    proof = tmp_path / "ran"
    write("own.py", f"open({str(proof)!r}, 'w').close()\nasync def hi(npc, user):\n    pass\n")
    write("own.toml", rule("engaged", script='"own.py:hi"'))
    world = load_world(write("w.toml", f"{SQUARE}\n{npc(personality='own.toml')}"), scripts=True)
    with Recorder(world, file=tmp_path / "r.mcap", simulated=True) as recorder:
        for tick in range(180):
            recorder.step({"me": InputFrame(Pose.facing((0, 0, 1.62), max(tick - 120, 0) / 40))})
    proof.unlink()
    monkeypatch.setattr(Simulation, "__init__", None)
    window = SimpleNamespace(close=lambda: None)  # a process has only one context
    monkeypatch.setattr("passerby.replay.launch.open_window", lambda: (window, gl))
    monkeypatch.chdir(tmp_path)
    times = "--from", 1.4, "--to", 2, "--speed", 4, "--quality", "low"
    code, shown = passerby("replay", "r.mcap", "--video", "v.mp4", "--screenshot", "s.png", *times)
    assert code == 0 and "Filming frame 1 of 5" in shown and not proof.exists()
    with av.open("v.mp4") as video, Image.open("s.png") as still:
        frames = [np.array(frame.to_image(), int) for frame in video.decode(video=0)]
        first, last = (np.abs(frame - np.array(still)).mean() for frame in (frames[0], frames[-1]))
    assert len(frames) == 5 and first < 4 < last
    assert (frames[0][22:40, 1050:1250].max(axis=2) < 90).mean() > 0.5, "marked as simulated"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no display to show run.mcap on. Add --video"),
        ("--user him", 'run.mcap: --user: there is no "him". It has: me, you.'),
        ("--from 9", "run.mcap: --from 9 is past its end, at 7.0 s."),
        ("--from 3 --to 2", "--to 2 must be later than --from 3."),
        ("--speed nan", "--speed nan: give it a number."),
        ("--video run.mcap", "ends in .mp4"),
        ("--video twin.mp4", "twin.mp4: this command reads that file itself."),
        ("--vr --view top", "the view is your own"),
        ("--runtime openvr --video v.mp4", "need no headset"),
        ("--verify --view top", "show nothing"),
    ],
)
def test_what_cannot_be_shown_is_refused_plainly(run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.setattr("passerby.replay.launch.has_display", lambda: False)
    monkeypatch.chdir(tmp_path)
    os.link(shutil.copy(run.file, tmp_path), "twin.mp4")
    code, shown = passerby("replay", "run.mcap", *arguments.split())
    assert code == 2 and message in shown
    assert (tmp_path / "run.mcap").read_bytes() == run.file.read_bytes()


@pytest.mark.skipif(not shutil.which("xdotool"), reason="needs xdotool")
def test_the_window_answers_keys_and_the_mouse(gl, meshes, run, new_display, tmp_path):
    def gold(x, y):
        return np.abs(user.screen()[y, x] - (255, 205, 92)).max() < 12

    def playhead_is_at(x):
        return user.screen()[645, x].min() > 240

    command, display = ["-m", "passerby", "replay", run.file], new_display()
    variables, output = os.environ | {"DISPLAY": display}, tmp_path / "output.txt"
    with fork_server.python(*command, cwd=tmp_path, env=variables, output=output) as process:
        try:
            user, search = (
                DesktopUser(display, process, None),
                "search --onlyvisible --name run.mcap",
            )
            window = user.until(lambda: user.do(*search.split()).stdout.strip(), "a window", 600)
            user.do("windowfocus", "--sync", window, "key", "Home", "key", "period")
            user.until(lambda: gold(134, 677) and playhead_is_at(46), "a step")
            user.do("mousemove", 300, 645, "mousedown", 1, "mousemove", 900, 500, "mouseup", 1)
            user.until(lambda: playhead_is_at(900), "the drag")
            user.do("key", "Left", "key", "3")
            user.until(lambda: playhead_is_at(36) and gold(1146, 677), "the top view")
            user.do("key", "Up", "key", "Up", "key", "Up", "mousemove", 160, 677, "click", 1)
            user.until(lambda: playhead_is_at(1246) and gold(134, 677), "the end")
            user.do("key", "Escape")
            assert process.wait(60) == 0
        finally:
            process.kill()
