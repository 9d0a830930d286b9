"""Saving files under a running world. The watcher is polled by hand, except in a whole session."""

import math
import time

import numpy as np
import pytest

from passerby.app.file_watcher import PATIENT_POLLS
from passerby.app.headset.hints import Hints
from passerby.app.hot_reload import HotReload
from passerby.app.menu.solo_menu import SoloMenu
from passerby.app.snapshot_source import LocalWorld
from passerby.app.state import SoloState
from passerby.app.world_watcher import WorldWatcher
from passerby.recording.recorded_simulation import RecordedSimulation
from passerby.render.overlay.hud import Hud, HudContent
from passerby.render.renderer import Renderer
from passerby.runner.world_choice import WorldChoice
from passerby.settings import SavedSettings
from passerby.trust import Trust
from passerby.ui.camera import Camera
from passerby.ui.notices import Notice, notice_card
from tests.support.meetings import SQUARE, npc
from tests.support.menus import press, run_session
from tests.support.paths import SAMPLES
from worlds import InputFrame, Pose, SetGestures, Simulation, load_world

HEAD = Pose.facing((0.0, 0.0, 1.6), math.pi / 2)
SCRIPTED = '[[rule]]\non = "timer 0.5"\nscript = "s.py:speak"\n'


def saying(line, on="timer 0.5"):
    return f'[[rule]]\non = "{on}"\ndo = ["say {line}"]\n'


def script(line):
    return f"async def speak(npc, user):\n    await npc.say({line})\n"


class Running:
    def __init__(self, file, scripts):
        world = load_world(file, scripts=scripts)
        self.source = LocalWorld(RecordedSimulation(world))
        watcher = WorldWatcher(WorldChoice(str(file)), world, Trust(everything=True), None)
        self.hot_reload = HotReload(world, self.source, watcher)
        self.poll()

    def poll(self, times=PATIENT_POLLS + 1):
        for _ in range(times):
            self.hot_reload.watcher.poll()
        self.hot_reload.update([])
        return self.source.notice

    def hears(self, seconds=2.5):
        self.poll()
        events = self.source.step([InputFrame(HEAD)] * round(90 * seconds))
        self.hot_reload.update(events)
        return {event.detail["text"] for event in events if event.kind == "said"}


@pytest.fixture
def run(write):
    def run(text, *more, scripts=True):
        write("p.toml", text)
        world = "\n".join([SQUARE, npc(personality="p.toml"), *more])
        return Running(write("w.toml", world), scripts)

    return run


def test_a_broken_edit_is_shown_until_mended_and_the_good_one_goes_on(run, write, capsys):
    world = run(saying("A"))
    assert (world.hears(), world.source.notice) == ({"A"}, None)
    write("p.toml", saying("B").replace("say", "sya"))
    assert world.hears(4) == {"A"}
    assert 'p.toml: rule 1: no step "sya". Did you mean "say"?' in world.source.notice.fault
    assert capsys.readouterr().err.count("sya") == 1
    write("p.toml", saying("Bee"))
    assert world.poll() == Notice("Reloaded p.toml")
    assert (world.hears(4), world.source.notice) == ({"Bee"}, None)


def test_saving_by_truncating_or_renaming_is_one_edit(run, write, tmp_path, capsys):
    world = run(saying("A"))
    for line, begin in (("Bee", lambda: write("p.toml", "")), ("C", (tmp_path / "p.toml").unlink)):
        begin()
        world.poll(3)
        write("draft", saying(line)).replace(tmp_path / "p.toml")
        assert world.hears(0.6) == {line}
        assert capsys.readouterr() == ("Reloaded p.toml\n", "")


def test_a_deleted_file_is_missed_until_it_is_restored(run, write, tmp_path):
    world = run(saying("A"))
    (tmp_path / "p.toml").unlink()
    assert world.hears() == {"A"}
    assert "p.toml: no such file" in world.source.notice.fault
    write("p.toml", saying("A"))
    assert not world.poll().fault


def test_newly_named_files_are_waited_for_and_then_watched(run, write, capsys):
    world = run(saying("A"))
    write("p.toml", 'extends = "base.toml"')
    assert "base.toml: no such file" in world.poll().fault
    write("base.toml", SCRIPTED)
    assert "s.py: no such file" in world.poll().fault
    write("s.py", script("'B'"))
    assert world.hears() == {"B"}
    assert "Running the Python in s.py" in capsys.readouterr().err
    write("s.py", script("'Cee'"))
    assert world.hears() == {"Cee"}
    write("base.toml", saying("D"))
    assert world.hears() == {"D"}


def test_one_broken_file_does_not_hold_up_another(run, write):
    write("q.toml", saying("Q"))
    world = run(saying("A"), npc("bob", (0, -3), personality="q.toml"))
    write("p.toml", "[[rule"), write("q.toml", saying("Queue"))
    assert world.hears() == {"A", "Queue"}
    assert "p.toml" in world.source.notice.fault


def test_a_speech_file_is_decoded_before_it_is_taken(run, write):
    bell = (SAMPLES / "bell.wav").read_bytes()
    write("a.wav", bell)
    world = run('speech.A = "a.wav"\n' + saying("A"))
    for content, kept in ((bell[:20], bell), (bell[:-100], bell[:-100])):
        write("a.wav", content)
        world.hears(0.1)
        assert world.source.personality_files["a.wav"] == kept
        assert bool(world.source.notice.fault) == (content != kept)


def test_a_gesture_can_be_named_once_it_is_taught(run, write):
    world = run(saying("A"))
    write("p.toml", saying("B", "gesture tick") + saying("C"))
    assert 'no gesture "tick"' in world.poll().fault
    template = (SAMPLES / "template-1.json").read_text(encoding="utf-8")
    world.source.submit(SetGestures({"tick.json": template}))
    world.hot_reload.watcher.learn(["tick"])
    assert world.hears() == {"C"}


def test_a_crowd_s_script_errors_are_one_message_until_the_next_save(run, write, capsys):
    write("s.py", script("1 / 0"))
    world = run(SCRIPTED, '[crowd]\ncount = 10\npersonalities = { "p.toml" = 1 }')
    world.hears(4)
    assert world.source.notice.fault == "s.py, line 2: ZeroDivisionError: division by zero"
    assert capsys.readouterr().err.count("ZeroDivisionError") == 1
    write("s.py", script("'Fine'"))
    assert world.hears(1) == {"Fine"}
    assert not world.source.notice.fault


class Author:
    """A display at which someone changes worlds, then saves a file and waits for it to be heard."""

    head = HEAD

    def __init__(self, menu, save):
        self.menu, self.save, self.said, self.worlds = menu, save, set(), []
        self.deadline = time.monotonic() + 60

    def enter(self, world, source):
        self.worlds.append(world)

    def wait(self):
        if len(self.worlds) == 1:
            press(self.menu, "second")
        elif self.said == {"Second"} and self.save:
            self.save = self.save()
        time.sleep(0.01)
        return None if len(self.said) > 1 or time.monotonic() > self.deadline else 0.1

    def frames(self, ticks):
        return [InputFrame(HEAD)] * ticks

    def show(self, events):
        self.said |= {event.detail["text"] for event in events if event.kind == "said"}


def test_a_session_watches_the_world_it_moves_to_and_keeps_scripts_off(write):
    write("s.py", script("'Python'")), write("p.toml", SCRIPTED + saying("Second"))
    second = write("second.toml", f"{SQUARE}\n{npc(personality='p.toml')}")
    first, saved = WorldChoice(str(write("first.toml", SQUARE))), SavedSettings(None)
    saved.change(recent_worlds=(str(second),))
    menu = SoloMenu(SoloState(saved, first, first.load(scripts=False)))

    def save():
        write("p.toml", SCRIPTED + saying("Edited!"))

    author = Author(menu, save)
    run_session(author, menu)
    assert author.said == {"Second", "Edited!"}


def test_a_notice_is_drawn_in_the_window(gl, meshes, write):
    world, size = load_world(write("w.toml", SQUARE)), (640, 360)
    renderer, snapshot = Renderer(gl, world, meshes), Simulation(world).snapshot()
    hud, camera, corners = Hud(renderer, world, "me"), Camera.for_screen(HEAD, size), []
    for notice in (None, Notice("Not reloaded", "p.toml: rule 1: " + "no such step. " * 99)):
        renderer.draw(snapshot, camera, size)
        hud.draw(snapshot, camera, size, HudContent(notice=notice))
        corners.append((np.array(renderer.picture())[20:120, 20:300, :3].max(axis=2) < 80).mean())
    assert corners[0] < 0.1 < 0.5 < corners[1]


def test_in_a_headset_a_notice_stands_still_but_is_never_left_behind():
    hints, notice = Hints(), Notice("Not reloaded", "p.toml: no such file.")
    heads = [Pose.facing(HEAD.position, heading) for heading in (0.0, 0.5, 3.0)]
    (first,), (glanced,), (turned,) = (hints.notices(head, notice) for head in heads)
    assert first.panel is notice_card(notice)
    assert first.place == glanced.place
    assert (turned.place.pose.position - HEAD.position) @ heads[2].forward > 0.9
    assert hints.notices(HEAD, None) == []
