"""Through the real binding and Valve's loader, against a stand-in for SteamVR."""

import subprocess

import numpy as np
import pytest
from PIL import ImageGrab
from scipy.spatial.transform import Rotation

from passerby.runner.world_choice import WorldChoice
from tests.support.meetings import SQUARE, npc
from tests.support.menus import solo_menu

pytestmark = [pytest.mark.vr, pytest.mark.own_time]
START = f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 0\n"
LOGGED = ("--runtime", "OpenVR", "--events", "events.jsonl")
QUIT = 700


def test_a_known_point_lands_on_the_right_pixel_of_each_eye(steamvr, write):
    """A pale cube on the grass, to the left of and beyond the card of controls."""
    cube = '[[obstacle]]\narea = "POLYGON ((2.9 1.4, 3.1 1.4, 3.1 1.6, 2.9 1.6, 2.9 1.4))"'
    lawn = f'{SQUARE}\nsurface = "grass"\n[user]\nat = [0, 0]\nfacing = 0\n{cube}\nheight = 0.2'
    steamvr.left.awake = steamvr.right.awake = False
    steamvr.start(write("w.toml", lawn), *LOGGED)
    point = steamvr.at(-1.5, 0.1, 3)
    steamvr.step_to(-1.2, 1.0)
    for turn in ([70, -10, 0], [95, -45, 25], [50, -30, -40]):
        steamvr.head.rotation = Rotation.from_euler("YXZ", turn, degrees=True)
        steamvr.wait(0.3)
        for eye, picture in steamvr.eyes.items():
            expected = np.array(steamvr.pixel_of(point, eye))
            pale = np.argwhere(picture[..., 0] > 0.9 * picture[..., 1]) + 0.5
            pale = pale[np.hypot(*(pale - expected).T) < 30]
            assert len(pale) > 40
            assert pale.mean(axis=0) == pytest.approx(expected, abs=1.0)
        assert len(steamvr.eyes) == 2


@pytest.mark.parametrize("kind", ["oculus_touch", "vive_controller", "holographic_controller"])
def test_every_controller_turns_gestures_pulses_calls_and_opens_the_menu(steamvr, write, kind):
    steamvr.runtime["controller"] = kind
    steamvr.start(write("w.toml", START + npc(at=(2.6, -1.5), facing=150)), *LOGGED)
    steamvr.right.stick, steamvr.right.pressing = (1, 0), False
    if kind == "vive_controller":
        steamvr.wait(1.5)
        assert not steamvr.events("noticed")
        steamvr.right.pressing = True
    steamvr.hears("engaged")
    steamvr.moment()
    assert [side for side, *_ in steamvr.pulses] == ["left", "right"]
    steamvr.draw("wave", hand=steamvr.left)
    steamvr.let_go()
    assert steamvr.hears("gesture")["detail"]["name"] == "wave"
    [(side, seconds, strength)] = steamvr.pulses[2:]
    assert side == "left" and 0.05 < seconds < 0.5 and 0.5 < strength <= 1
    assert not steamvr.events("called")
    for held in (True, False):
        setattr(steamvr.left, "call" if kind == "oculus_touch" else "grip", held)
        steamvr.moment()
    steamvr.hears("called")
    light = steamvr.picture().mean()
    steamvr.press_menu()
    assert steamvr.picture().mean() < 0.75 * light


def test_nothing_is_compiled_or_imported_in_mid_run(steamvr, write):
    steamvr.runtime["audit"] = True
    walker = npc("bob", at=(4, 4), goal=(-9, 4))
    wall = '[[obstacle]]\narea = "POLYGON ((-1 -1, -.5 -1, -.5 1, -1 1, -1 -1))"'
    steamvr.start(write("w.toml", "\n".join([START, npc(), walker, wall])), *LOGGED, cold=True)
    steamvr.hears("engaged")
    steamvr.draw("wave")
    steamvr.let_go()
    steamvr.hears("response")
    steamvr.right.awake = False
    steamvr.wait(0.3)
    steamvr.right.awake = True
    steamvr.step_to(0, -0.7)
    assert steamvr.picture().max() == 0
    steamvr.step_to(0, 0.7)
    for stick in ((0, 1), (0, 0)):
        steamvr.left.stick = steamvr.right.stick = stick
        steamvr.wait(0.3)
    steamvr.press_menu()
    (compiled, modules, frozen), last = steamvr.calls[0], steamvr.calls[-1]
    assert (last[0], last[1] - modules) == (compiled, set())
    assert compiled > 20 and frozen > 100_000


def test_choices_in_the_menu_take_effect_and_are_remembered(steamvr, write, home):
    choice = WorldChoice(str(write("yard.toml", START + npc(at=(-3, 0), facing=0))))
    menu = solo_menu(choice, in_headset=True)
    steamvr.start(choice.world, *LOGGED).press_menu()
    for label in ("20", "Comfort", "90°", "Left", "Quit", "Really quit?"):
        assert steamvr.process.poll() is None
        steamvr.click(menu, label)
    assert steamvr.ends() == 0
    assert steamvr.events("restarted")[0]["detail"] == {"world": "yard", "count": 20}
    assert not steamvr.events("gesture")

    steamvr.close()
    (steamvr.folder / "events.jsonl").unlink()
    steamvr.start(*LOGGED, "--count", 0)
    assert "As last chosen in the menu: yard" in steamvr.output
    for push in (1, 0, 1):
        steamvr.left.stick = (push, 0)
        steamvr.moment()
    assert steamvr.hears("engaged")["detail"]["distance"] == 3


def test_the_companion_window_shows_the_left_eye_and_takes_keys(steamvr, write, new_display):
    display = steamvr.variables["DISPLAY"] = new_display()
    steamvr.start(write("w.toml", START + npc(at=(1.5, 0))), *LOGGED).hears("engaged")
    screen = np.array(ImageGrab.grab(xdisplay=display), int)
    for point in (steamvr.at(0, 1.5, 1.5), steamvr.at(-5, 3.5, 8), steamvr.at(-2, 0, 7)):
        row, column = steamvr.pixel_of(point, 0)
        level, _ = steamvr.pixel_of(steamvr.at(0, 1.6, 100), 0)
        shown = screen[round(360 + 5 * (int(row) + 0.5 - level)), 5 * int(column) + 2]
        assert np.abs(shown - steamvr.eyes[0][int(row), int(column)]).max() < 25
    keys = ["xdotool", "search", "--name", "Passerby", "windowfocus", "--sync"]
    for command in (keys, ["xdotool", "key", "ctrl+q"]):
        subprocess.run(command, env={"DISPLAY": display}, check=True)
    assert steamvr.ends() == 0


def test_a_lost_headset_and_another_scene_are_waited_out_and_a_quit_is_obeyed(steamvr, write):
    steamvr.start(write("w.toml", START + npc()), *LOGGED)
    for fault in ({"head_tracked": False}, {"wait_error": 101}, {"submit_error": 101}):
        usual = {key: steamvr.runtime[key] for key in fault}
        steamvr.runtime |= fault
        steamvr.wait(0.3 if "submit_error" in fault else 1.5)
        assert "submit_error" in fault or not (steamvr.eyes or steamvr.events("engaged"))
        steamvr.runtime |= usual
    steamvr.hears("engaged")
    steamvr.runtime["events"].append(QUIT)
    assert steamvr.ends() == 0
    assert steamvr.calls == ["acknowledged", "shut down"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"init_error": 108}, "It finds no headset. Plug yours in"),
        ({"init_error": 105}, "too old"),
        ({"submit_error": 104}, "on another GPU"),
    ],
)
def test_faults_say_what_to_do(steamvr, write, fault, words):
    steamvr.runtime |= fault
    assert steamvr.start(write("w.toml", START), *LOGGED).ends() == 2
    assert words in steamvr.output
    assert "Traceback" not in steamvr.output


def test_a_runtime_that_hangs_as_it_shuts_down_is_left(steamvr, write):
    """By the real clock."""
    steamvr.runtime |= {"hang": 600, "time": None}
    steamvr.start(write("w.toml", START + npc()), *LOGGED, "--seconds", 1.5)
    steamvr.until(lambda: steamvr.calls, "the shutdown")
    assert steamvr.process.wait(60) == 0
    assert "did not shut down" in steamvr.output
    assert steamvr.events("engaged")


def test_the_doctor_reports_the_headset(steamvr):
    steamvr.runtime |= {"rate": 120.0, "controller": "oculus_touch"}
    assert steamvr.start("doctor").ends() == 0
    for words in ("SteamVR stand-in", "Pretend Visor, 256 by 288", "left: oculus_touch", "120 Hz"):
        assert words in steamvr.output
    assert "no hand tracking" in steamvr.output


def test_a_hand_that_touches_someone_feels_it_alone(steamvr, write):
    steamvr.start(write("w.toml", START + npc(at=(1.1, 0), facing=0)), *LOGGED)
    steamvr.wait(0.3)
    assert not steamvr.pulses
    steamvr.left.position = steamvr.at(0, 1.3, 1.0)
    assert steamvr.hears("touched")["detail"]["by"] == "left"
    steamvr.moment()
    assert [side for side, *_ in steamvr.pulses] == ["left"]


def test_a_physical_body_from_the_menu_feels_the_wall_that_stops_a_hand(steamvr, write):
    pytest.importorskip("mujoco")
    wall = '[[obstacle]]\narea = "POLYGON ((.5 -2, .7 -2, .7 2, .5 2, .5 -2))"\nheight = 2.5'
    choice = WorldChoice(str(write("yard.toml", START + wall)))
    menu = solo_menu(choice, in_headset=True)

    def pulsed_by_a_push():
        """Which hands, and not how often: on long frames a hand may touch twice."""
        steamvr.pulses.clear()
        for ahead in (*np.linspace(0.2, 0.7, 6), 0.7, 0.7, 0.2):
            steamvr.left.position = steamvr.at(-0.2, 1.35, ahead)
            steamvr.wait(0.1)
        return {side for side, *_ in steamvr.pulses}

    steamvr.start(choice.world, *LOGGED)
    assert not pulsed_by_a_push()
    steamvr.press_menu()
    steamvr.click(menu, "Physical")
    steamvr.hears("restarted")
    assert pulsed_by_a_push() == {"left"}
