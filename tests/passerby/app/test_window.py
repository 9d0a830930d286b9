"""The real window, on a screen of the test's own, driven by real key and mouse events."""

import os
import shutil
import time
from contextlib import ExitStack

import numpy as np
import pytest

from tests.support import fork_server
from tests.support.commandline import passerby
from tests.support.meetings import SQUARE, npc, stroke
from tests.support.questions import REPLIES, SCENE
from tests.support.window import MENU, DesktopUser

pytestmark = pytest.mark.skipif(not shutil.which("xdotool"), reason="needs xdotool")


@pytest.fixture
def start(gl, new_display, tmp_path):
    def start(*arguments, cold=False):
        (tmp_path / "e.jsonl").unlink(missing_ok=True)
        command = ["-m", "passerby", *arguments, "--events", "e.jsonl"]
        variables, output = os.environ | {"DISPLAY": display}, tmp_path / "output.txt"
        process = fork_server.python(
            *command, cwd=tmp_path, env=variables, output=output, cold=cold
        )
        running.callback(lambda: print(output.read_text()))
        running.enter_context(process)
        running.callback(process.kill)
        user = DesktopUser(display, process, tmp_path / "e.jsonl")
        search = ("search", "--onlyvisible", "--name", "Passerby")
        window = user.until(lambda: user.do(*search).stdout.strip(), "the window", 600)
        user.do("windowfocus", "--sync", window)
        return user

    display = new_display()
    with ExitStack() as running:
        yield start


@pytest.fixture
def user(start, write):
    ada = npc(at=(12, 0), personality="friendly")
    return start(write("w.toml", f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 36\n{ada}"))


def test_from_walking_up_to_being_waved_at(user, tmp_path):
    help_card, overlay = (slice(450, 690), slice(30, 380)), (slice(20, 100), slice(1130, 1255))
    user.until(lambda: user.dark(*help_card), "the help card")
    user.do("key", "h", "key", "Tab")
    user.until(lambda: user.dark(*overlay) and not user.dark(*help_card), "the overlay")
    user.do("key", "Tab")

    for _ in range(30):  # 36 degrees to the right, to face her
        user.do("mousemove_relative", 15, 0, "sleep", 0.03)
    time.sleep(1)
    assert not user.events("noticed")
    user.do("keydown", "w")
    assert user.hears("noticed")["detail"]["distance"] <= 8
    assert user.hears("engaged")["npc"] == "ada"
    user.do("sleep", 1.5, "keyup", "w", "sleep", 1)

    red, green, _ = user.screen()[345:400].transpose(2, 0, 1)
    hair = np.flatnonzero((red > 2 * green).any(axis=0)).min()
    left_of_her_head = (slice(330, 405), slice(hair - 80, hair - 12))
    before = user.screen()[left_of_her_head]
    user.do("mousedown", 3)
    user.move(*(900 * stroke("wave", 50)[:, :2]))
    user.until(
        lambda: (np.abs(user.screen() - (255, 209, 97)).max(axis=2) < 6).sum() > 1000, "a trail"
    )
    user.do("mouseup", 3)
    assert user.hears("gesture")["detail"]["name"] == "wave"
    assert "play wave" in user.hears("response")["detail"]["steps"]

    def her_hand_is_up():
        now = user.screen()[left_of_her_head]
        trail_is_gone = not (np.abs(now - (255, 209, 97)).max(axis=2) < 40).any()
        return trail_is_gone and (np.abs(now - before).max(axis=2) > 15).sum() > 60

    user.until(her_hand_is_up, "her raised hand", 10)
    user.do("key", "p", "key", "c")
    assert user.hears("called")["detail"]["heard"] == 1
    user.until((tmp_path / "passerby.png").exists, "the picture")

    user.do("key", "Escape")
    user.until(lambda: user.dark(*MENU), "the menu")
    user.do("mousemove_relative", 600, 0, "sleep", 0.5, "key", "Escape", "sleep", 2.5)
    assert not user.events("released")
    user.do("keydown", "Right")
    assert user.hears("released")["detail"] == {"reason": "looked away"}
    user.do("keyup", "Right", "key", "ctrl+q")
    assert user.process.wait(60) == 0


def test_a_gesture_is_recorded_with_the_mouse_and_answered_after_a_restart(start, write, home):
    world = write("w.toml", f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 0\n{npc()}")
    user, next_button = start("gestures", "record", "Zorro", "--world", world), (880, 588)
    draft = home / "gestures/unsaved/zorro.json"

    def perform(points, takes):
        user.do("mousemove", 400, 260)
        user.draw(points)
        user.until(lambda: draft.exists() and draft.read_text().count("points") == takes, "a take")

    user.until(lambda: user.dark(*MENU), "the recorder")
    perform(stroke("z", 31), 1)
    preview = (slice(195, 455), slice(315, 620))
    first = user.screen()[preview]
    user.until(lambda: (user.screen()[preview] != first).any(axis=2).sum() > 500, "the replay")
    perform(stroke("v", 31), 2)
    user.until(lambda: (user.screen()[515:555] == (255, 138, 118)).all(axis=2).any(), "a warning")
    user.click(640, 588)
    perform(stroke("z", 31) * (1, 0.8, 1), 2)
    play_bow, say = ((472, 314), (556, 210), (892, 262)), ((472, 366), (388, 210))
    for spot in (next_button, next_button, (472, 314), *play_bow, *say):  # the nod is removed
        user.click(*spot)
    user.do("type", "Ha, hop!x")
    user.do("key", "BackSpace", "key", "Return")
    user.click(*next_button)

    def is_answered():
        user.hears("engaged")
        user.draw(stroke("z", 40) * (0.9, 1.1, 1))
        assert user.hears("gesture")["detail"]["name"] == "Zorro"
        assert user.hears("response")["detail"]["steps"][1:] == ["play bow", "say Ha, hop!"]

    is_answered()
    user.process.kill()
    user.process.wait()
    user = start(world, cold=True)
    is_answered()
    user.do("keydown", "space")
    user.draw(np.linspace((0, 0), (0.03, 0.3), 12))
    user.until(lambda: user.events("gesture")[1:], "two hands")
    assert user.hears("gesture")["detail"]["name"] == "cheer"


def test_the_menu_is_worked_with_the_mouse(user, home):
    click = user.click
    user.until(lambda: not user.dark(*MENU), "the first picture")
    user.do("key", "Escape")
    user.until(lambda: user.dark(*MENU), "the menu")
    click(613, 314)
    assert user.hears("restarted")["detail"] == {"world": "w", "count": 20}
    click(795, 132)
    click(890, 210)
    assert {"count = 20", "speed = 2.4"} <= set((home / "settings.toml").read_text().splitlines())
    click(800, 588)
    assert user.process.poll() is None
    click(800, 588)
    assert user.process.wait(60) == 0


def test_the_wheel_is_worked_by_holding_by_tapping_and_by_numbers(start, write):
    user = start(write("w.toml", f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 0\n{npc()}"))
    band = (slice(330, 390), slice(345, 385))

    def is_open():
        return user.dark(*band)

    def made(count):
        gesture = user.until(lambda: user.events("gesture")[count - 1 :], "a gesture")[-1]
        return gesture["detail"]["name"], gesture["npc"]

    user.hears("engaged")
    user.do("keydown", "e")
    user.until(is_open, "the wheel")
    user.do("sleep", 1)
    user.move((30, 60), (60, 130))
    user.do("keyup", "e")
    assert made(1) == ("nod", "ada")

    user.do("key", "e")
    user.until(is_open, "the wheel")
    user.move((0, 150), (0, 900))
    user.do("click", 1)
    assert made(2) == ("wave", "ada")

    user.do("key", "e")
    user.until(is_open, "the wheel")
    user.move((600, 0))
    user.do("key", "Escape")
    user.until(lambda: not is_open(), "the wheel to close, and no menu to open")
    user.do("key", "e", "key", "4")  # point, which is made once the aim has rested
    assert made(3) == ("point", "ada")
    assert not user.events("released")


def test_the_first_minute_is_skipped_by_a_key_and_stays_away(start, home, tmp_path):
    hint = (slice(22, 110), slice(24, 300))
    user = start("--count", "0", "--record", "first.mcap")
    user.until(lambda: user.dark(*hint), "the first hint")
    user.do("key", "Return")
    user.until(lambda: not user.dark(*hint), "the hint to go")
    assert (home / "settings.toml").read_text().split("\n")[1] == "first_minute = false"
    user.do("sleep", 1, "key", "ctrl+q")
    assert user.process.wait(60) == 0
    assert "Robin" in {event["npc"] for event in user.events("response")}
    assert passerby("replay", tmp_path / "first.mcap", "--verify")[0] == 0
    user = start("--count", "0")
    user.do("key", "c")
    assert user.hears("called")["detail"]["heard"] == 0


def test_replies_by_key_and_by_the_mouse_s_wheel(start, write):
    user = start(write("w.toml", SCENE))
    user.hears("asked")
    beside_her = (slice(330, 440), slice(740, 880))
    user.until(lambda: user.dark(*beside_her), "the replies")
    user.do("key", "2")
    assert user.hears("answered")["detail"]["answer"] == REPLIES[1]

    def chooses_the_first():  # once the reply that was chosen is no longer lit
        user.do("click", 5, "click", 1, "sleep", 0.3)
        return user.events("answered")[1:]

    assert user.until(chooses_the_first, "a click")[0]["detail"]["answer"] == REPLIES[0]
