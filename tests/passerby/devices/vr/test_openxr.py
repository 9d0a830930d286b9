"""Against Monado. It refuses calls out of order, and any binding that a controller lacks."""

import numpy as np
import pytest

from passerby.render.quality import LOW_QUALITY
from passerby.render.renderer import Renderer
from passerby.ui.camera import Camera
from tests.support.meetings import SQUARE, npc
from worlds import Pose, Simulation, load_world

pytestmark = pytest.mark.vr
START = f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 0\n"
LOGGED = ("--runtime", "openxr", "--events", "events.jsonl")
WITH_A_PRETEND_EYE_TRACKER = """
from tests.support.vr.room import shrink_companion_window

from passerby.cli import main
from passerby.devices.vr.openxr import setup
from passerby.devices.vr.openxr.input import OpenXrInput

def gaze(self):
    assert real_gaze(self) is None
    return self.pose("aim", "left")

real_gaze, OpenXrInput.gaze = OpenXrInput.gaze, gaze
setup.has_eye_tracker = lambda instance, system: True
shrink_companion_window()
main()
"""


def test_the_compositor_shows_an_upright_picture_in_depth_with_the_desktop_s_colours(
    monado, write, gl, meshes
):
    """Its display has straight eyes, so it has to undo our canted, lopsided ones."""
    post = '[[obstacle]]\narea = "POLYGON ((1.5 -.05, 1.6 -.05, 1.6 .05, 1.5 .05, 1.5 -.05))"'
    lawn = write("w.toml", f'{SQUARE}\nsurface = "grass"\n[user]\nat = [0, 0]\nfacing = 0\n{post}')
    monado.left.awake = monado.right.awake = False
    monado.start(lawn, *LOGGED).wait(1)
    picture, world = monado.picture(), load_world(lawn)

    def post():
        """Its column in each eye."""
        rows = monado.picture()[312].reshape(2, -1, 3)
        return np.array([np.flatnonzero(row[:, 0] > row[:, 1]).mean() for row in rows])

    def disparity():
        """Over a few places, since one picture gives it only to a pixel or two."""
        found = []
        for aside in (0.013, 0.013, 0.013, -0.039):
            monado.step_to(aside, 0, steps=1)
            monado.wait(0.3)
            found.append(np.ptp(post()))
        return np.mean(found)

    close_by, near = disparity(), post()
    monado.step_to(0.3, 0)
    monado.wait(0.5)
    focal_length = (near - post()).mean() * 1.5 / 0.3
    monado.step_to(-0.3, -4.5, steps=15)
    monado.wait(0.5)
    parallax = close_by - disparity()
    assert parallax == pytest.approx(focal_length * 0.064 * (1 / 1.5 - 1 / 6), abs=2)
    assert parallax > 5

    is_grass = picture[270:, :, 1] > picture[270:, :, 0]  # below the trees beyond it
    foot_of_the_wall = is_grass.argmax(axis=0)[[200, 360, 600, 760]]
    assert foot_of_the_wall.mean() == pytest.approx(focal_length * 1.6 / 20, abs=2)
    assert np.ptp(foot_of_the_wall) <= 6

    renderer, size = Renderer(gl, world, meshes, LOW_QUALITY), (256, 256)
    camera = Camera.for_screen(Pose((0, 0, 1.6)), size, 90)
    renderer.draw(Simulation(world).snapshot(), camera, size)
    grass = np.array(renderer.picture())[145:160, 150:200].mean(axis=(0, 1))
    assert picture[305:335, 730:830].mean(axis=(0, 1)) == pytest.approx(grass, abs=8)


def test_it_leaves_in_good_order_and_falls_back_on_the_head_s_gaze(monado, write):
    monado.start(write("w.toml", START + npc()), *LOGGED, "--eye-tracking", "--seconds", 3)
    assert monado.ends() == 0
    assert monado.events("engaged")
    assert "so the gaze follows the head" in monado.output
    assert "XR_ERROR" not in monado.output


@pytest.mark.parametrize("asked", [True, False])
def test_the_eyes_count_only_if_the_user_has_asked(monado, write, asked):
    """Monado checks the bindings but has no eye tracker, so the left controller plays one."""
    both = f"{START}{npc()}\n{npc('bob', at=(2.6, 1.5), facing=210)}"
    monado.left.face(left=50 + 30)
    flags, program = ["--eye-tracking"] * asked, ("-c", WITH_A_PRETEND_EYE_TRACKER)
    monado.start(write("w.toml", both), *LOGGED, *flags, program=program)
    assert monado.hears("engaged")["npc"] == ("bob" if asked else "ada")


def test_the_doctor_reports_the_headset(monado):
    monado.process = monado.python("-m", "passerby", "doctor", cold=True)
    assert monado.process.wait(600) == 0
    for words in ("Monado 25", "Remote HMD", "right: valve/index_controller", "Hz display"):
        assert words in monado.output
    assert "offers hand tracking" in monado.output


def test_a_runtime_that_is_not_running_gets_a_plain_message(monado):
    monado.die()
    monado.process = monado.python("-m", "passerby", "--runtime", "openxr")
    assert monado.process.wait(600) == 2
    assert "Start the runtime" in monado.output
    assert "Traceback" not in monado.output


def test_a_runtime_that_needs_a_newer_opengl_says_so(monado):
    program = """
import xr
from passerby.cli import main

needs = xr.GraphicsRequirementsOpenGLKHR(min_api_version_supported=xr.Version(4, 7, 0))
xr.get_opengl_graphics_requirements_khr = lambda instance, system: needs
main()
"""
    monado.process = monado.python("-c", program, "lab", "--runtime", "openxr")
    assert monado.process.wait(600) == 2
    assert "needs OpenGL 4.7, and llvmpipe" in monado.output
