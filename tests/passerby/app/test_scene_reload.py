"""Saving a world's own files under a whole session, whose watcher is polled by hand."""

import json
import math

import pytest
import shapely

from passerby.app.file_watcher import PATIENT_POLLS
from passerby.app.frame_loop import FrameLoop
from passerby.app.menu.solo_menu import SoloMenu
from passerby.app.prepared_world import in_place_of
from passerby.app.solo_session import SoloSession
from passerby.app.soundtrack import load_soundscape
from passerby.app.state import SoloState
from passerby.app.world_watcher import WorldWatcher
from passerby.audio.speakers import Speakers
from passerby.runner.locomotion import Walker
from passerby.runner.options import Options
from passerby.runner.simulation_factory import SimulationFactory
from passerby.runner.world_choice import WorldChoice
from passerby.settings import SavedSettings
from passerby.trust import Trust
from tests.support.commandline import passerby
from tests.support.meetings import SQUARE, npc, rule, wall
from tests.support.menus import press
from tests.support.paths import SAMPLES
from worlds import InputFrame, Pose, load_world

HEAD = Pose.facing((1.5, 0.5, 1.6), 2.0, -0.4)
SCENE = f"{SQUARE}\n{npc(personality='p.toml')}\n"
GOAL = '[[goal]]\nname = "well"\nat = [9, 9]\n'


class Author:
    """A display at which someone edits. Each `yield` of their script lets a save take effect."""

    head = HEAD

    def __init__(self, menu, script, watchers):
        self.menu = menu
        self.entered = []
        self.log = []
        self._watchers = watchers
        self._script = script(self)
        self._frames = 0

    @property
    def fault(self):
        return self.source.notice and self.source.notice.fault

    def enter(self, world, source):
        self.world = world
        self.source = source
        self.entered.append(world)

    def poll(self, times=PATIENT_POLLS + 1):
        for _ in range(times):
            self._watchers[-1].poll()

    def wait(self):
        self._frames += 1
        if self._frames % 3 == 0 and next(self._script, "over") == "over":
            return None
        self.poll()
        return 0.02

    def frames(self, ticks):
        return [InputFrame(self.head)] * ticks

    def show(self, events):
        pass


@pytest.fixture
def edit(write, monkeypatch):
    watchers = []
    monkeypatch.setattr(WorldWatcher, "start", lambda watcher: watchers.append(watcher))
    # Neither changes what happens, and together they would take most of each test's time.
    monkeypatch.setattr("passerby.app.prepared_world.compile_simulation", lambda world: None)
    monkeypatch.setattr("gc.collect", lambda: None)
    write("p.toml", "")

    def edit(script, text=SCENE, *, count=None, record=None):
        choice = WorldChoice(str(write("w.toml", text)), count)
        menu = SoloMenu(SoloState(SavedSettings(None), choice, choice.load()))
        author = Author(menu, script, watchers)
        loop = FrameLoop(author, menu.state, Speakers())
        with SimulationFactory(Options(record=record)) as factory:
            SoloSession(loop, menu, author.log.extend, factory, Trust(shares=bool(record))).run()
        return author

    return edit


def test_a_saved_world_restarts_once_round_the_user_and_no_record_is_lost(edit, write, tmp_path):
    def script(author):
        write("w.toml", "")
        author.poll(3)
        write("draft", SCENE + npc("bob", (5, 5))).replace(tmp_path / "w.toml")
        yield
        assert author.source.notice.title == "Reloaded w.toml"
        write("w.toml", SCENE + npc("bob", (5, 5)))
        yield

    author = edit(script, record=tmp_path / "walk.mcap")
    assert [len(world.npcs) for world in author.entered] == [1, 2]
    head = Walker(author.world).head
    assert head.position[:2] == pytest.approx(HEAD.position[:2])
    assert head.forward == pytest.approx(HEAD.forward)
    times = [event.time for event in author.log]
    assert [event.kind for event in author.log].count("restarted") == 1 and times == sorted(times)
    for file in ("walk.mcap", "walk-2.mcap"):
        assert passerby("replay", tmp_path / file, "--verify")[0] == 0


def test_a_save_during_a_load_makes_one_restart(edit, write, monkeypatch):
    def save_again(world):
        if len(world.npcs) == 2:
            write("w.toml", SQUARE)
        return load_soundscape(world)

    def script(author):
        monkeypatch.setattr("passerby.app.prepared_world.load_soundscape", save_again)
        write("w.toml", SCENE + npc("bob", (5, 5)))
        author.poll(2)
        author.poll = lambda: None
        yield
        del author.poll
        yield

    assert [len(world.npcs) for world in edit(script).entered] == [1, 0]


def test_a_broken_world_is_shown_until_mended_and_holds_up_no_personality(edit, write, capsys):
    def script(author):
        write("w.toml", SCENE + "[crwod]")
        yield
        assert '"crwod"' in author.fault and "crwod" in capsys.readouterr().err
        write("p.toml", 'mood = "sad"')
        yield
        assert b"sad" in author.source.personality_files["p.toml"] and "crwod" in author.fault
        write("w.toml", SCENE)
        yield
        assert not author.fault

    assert len(edit(script).entered) == 1


def test_newly_named_files_are_waited_for_and_then_watched(edit, write):
    bell = (SAMPLES / "bell.wav").read_bytes()
    area = shapely.box(-9, -9, 9, 9)
    named = f'[ground]\nfile = "a.wkt"\n[[sound]]\nfile = "a.wav"\n{npc(personality="q.toml")}'

    def script(author):
        write("w.toml", named)
        yield
        for name, content in (("a.wkt", area.wkt), ("q.toml", ""), ("a.wav", bell)):
            assert name in author.fault and len(author.entered) == 1
            write(name, content)
            yield
        assert not author.fault and len(author.entered) == 2
        write("a.wav", bell[:20])
        yield
        assert "a.wav" in author.fault and len(author.entered) == 2
        write("a.wav", bell), write("a.wkt", area.buffer(1).wkt)
        yield
        assert author.source.notice.title == "Reloaded a.wkt"
        assert author.world.terrain.area.bounds == pytest.approx((-10, -10, 10, 10))

    edit(script)


def test_a_model_s_missing_part_is_waited_for(edit, write):
    model = json.loads(
        '{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],'
        '"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],'
        '"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],'
        '"bufferViews": [{"buffer": 0, "byteLength": 36}],'
        '"buffers": [{"uri": "m.bin", "byteLength": 36}]}'
    )
    zero, one, two = bytes(4), b"\0\0\x80?", b"\0\0\0@"

    def script(author):
        write("m.gltf", json.dumps(model))
        write("w.toml", SCENE + '[[model]]\nfile = "m.gltf"\nat = [9, 9]')
        yield
        assert "m.bin" in author.fault
        for size in (one, two):
            write("m.bin", zero * 3 + size + zero * 3 + size + zero)
            yield

    assert len(edit(script).entered) == 3


@pytest.mark.parametrize("order", [1, -1], ids=["the world first", "the personality first"])
def test_a_goal_and_the_rule_that_names_it_come_and_go_in_either_order(edit, write, order):
    def script(author):
        for goal, steps in ((GOAL, "go to well"), ("", "say Gone")):
            saves = [("w.toml", SCENE + goal), ("p.toml", rule("called", steps))]
            for name, text in saves[::order]:
                write(name, text)
                yield
            assert not author.fault and ("well" in author.world.vocabulary.places) == bool(goal)
            assert steps.encode() in author.source.personality_files["p.toml"]

    edit(script)


def test_rules_in_the_world_s_file_outlast_an_edit_of_the_personality_under_them(edit, write):
    def script(author):
        write("p.toml", 'mood = "sad"')
        yield
        assert author.source.notice.title == "Reloaded p.toml"
        while not (said := [event.text for event in author.log if event.kind == "said"]):
            assert author.source.latest.time < 5
            yield
        assert said == ["Own"]

    edit(script, SCENE + '[[npc.rule]]\non = "timer 0.5"\ndo = ["say Own"]')


def test_a_chosen_crowd_stays_until_the_file_s_own_count_changes(edit, write):
    def script(author):
        for more in (f"{GOAL}[crowd]\ncount = 2", "[crowd]\ncount = 3", "[crowd]\ncount = 3\n#"):
            write("w.toml", SCENE + more)
            yield

    author = edit(script, SCENE + "[crowd]\ncount = 2", count=5)
    assert [world.count for world in author.entered] == [5, 5, 3, 3]


def test_a_new_script_or_outside_file_waits_for_trust(edit, write, tmp_path, tmp_path_factory):
    outside = tmp_path_factory.mktemp("elsewhere") / "bell.wav"
    outside.write_bytes((SAMPLES / "bell.wav").read_bytes())
    write("s.py", f"open({str(tmp_path / 'ran')!r}, 'w').close()\nasync def go(npc, user): pass")
    write("q.toml", rule("timer 0.5", script='"s.py:go"'))
    scripted = f"{SQUARE}\n{npc(personality='q.toml')}\n"
    sounding = f'{scripted}[[sound]]\nfile = "{outside.as_posix()}"'

    def script(author):
        for entered, (text, name) in enumerate(((scripted, "s.py"), (sounding, "bell.wav")), 1):
            write("w.toml", text)
            yield
            assert name in author.fault and len(author.entered) == entered
            assert entered > 1 or not (tmp_path / "ran").exists()
            press(author.menu, "Trust it from now on")
            yield

    assert len(edit(script, record=tmp_path / "walk.mcap").entered) == 3


def test_what_teaching_writes_restarts_nothing(edit, write, tmp_path):
    (tmp_path / "own").mkdir()
    write("own/responses.toml", rule("gesture wave", "say A"))

    def script(author):
        write("own/responses.toml", rule("gesture wave", "say Bee")), write("p.toml", "#")
        yield
        assert author.source.notice.title == "Reloaded p.toml"

    assert len(edit(script, SCENE + '[gestures]\nfolder = "own"').entered) == 1


@pytest.mark.parametrize(
    ("text", "start", "within"),
    [
        (f"{SQUARE}\n{wall(2)}", (1.5, 0.5), (0.34, 0.4)),
        (f"{SQUARE}\n{npc(at=(1.5, 0.5))}", (1.5, 0.5), (0.4, 0.55)),
        (f'[ground]\narea = "{shapely.box(-9, -9, 300, 9)}"', (1.5, 0.5), (0, 1e-9)),
        (f'[ground]\narea = "{shapely.box(5e5, 0, 5e5 + 40, 40)}"', (5e5 + 21.5, 20.5), (0, 1e-6)),
    ],
    ids=["a wall", "a person", "a wider ground", "map coordinates"],
)
def test_the_user_moves_no_further_than_they_must(write, text, start, within):
    previous = load_world(write("w.toml", SQUARE))
    world = in_place_of(previous, load_world(write("w.toml", text)), HEAD)
    assert within[0] <= math.dist(world.start, start) <= within[1]
