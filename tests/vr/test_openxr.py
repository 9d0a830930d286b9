"""Against Monado. It refuses calls out of order, and any binding that a controller does not have."""

import numpy as np
import pytest
from meetings import SQUARE, npc

from passerby.render.camera import Camera
from passerby.render.quality import QUICK
from passerby.render.renderer import Renderer
from worlds import Pose, Simulation, load_world

pytestmark = pytest.mark.vr
START = f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 0\n"
LOGGED = ("--runtime", "openxr", "--events", "events.jsonl")
WITH_A_PRETEND_EYE_TRACKER = """
from passerby.cli import main
from passerby.devices.vr import openxr_input, openxr_setup

def gaze(self):
    assert real_gaze(self) is None
    return self.pose("aim", "left")

real_gaze, openxr_input.OpenXrInput.gaze = openxr_input.OpenXrInput.gaze, gaze
openxr_setup.has_eye_tracker = lambda instance, system: True
main()
"""


def test_the_compositor_shows_an_upright_picture_in_depth_with_the_desktop_s_colours(
    monado, write, gl, models
):
    """Its display has straight eyes, so it has to undo our canted, lopsided ones."""
    post = '[[obstacle]]\narea = "POLYGON ((1.5 -.05, 1.6 -.05, 1.6 .05, 1.5 .05, 1.5 -.05))"'
    lawn = write("w.toml", f'{SQUARE}\nsurface = "grass"\n[user]\nat = [0, 0]\nfacing = 0\n{post}')
    monado.left.awake = monado.right.awake = False
    monado.start(lawn, *LOGGED).wait(1)
    picture = monado.picture()

    columns = []
    for eye in np.hsplit(picture, 2):
        across_the_grass = eye[312]
        columns.append(np.flatnonzero(across_the_grass[:, 0] > across_the_grass[:, 1]).mean())
    horizons = [
        (eye[:, [150, 330], 1] > 1.2 * eye[:, [150, 330], 2]).argmax(axis=0)
        for eye in np.hsplit(picture, 2)
    ]
    assert np.ptp(horizons) <= 3
    focal = (np.mean(horizons) - 270) * 20 / 1.6  # the wall's foot is 20 m off and 1.6 m down
    print(columns, horizons, focal)
    assert columns[0] - columns[1] == pytest.approx(focal * 0.064 / 1.5, abs=3)

    world = load_world(lawn)
    renderer, camera = (
        Renderer(gl, world, models, QUICK),
        Camera.for_screen(Pose((0, 0, 1.6)), (64, 64), 90),
    )
    renderer.draw(Simulation(world).snapshot(), camera, (64, 64))
    grass = np.array(renderer.picture())[36:40, 44:56].mean(axis=(0, 1))
    assert picture[305:335, 700 + 90 : 900].mean(axis=(0, 1)) == pytest.approx(grass, abs=12)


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
    monado.process = monado.python("-m", "passerby", "doctor")
    assert monado.process.wait(600) == 0
    for words in ("Monado 25", "Remote HMD", "right: valve/index_controller", "Hz display"):
        assert words in monado.output


def test_a_runtime_that_is_not_running_gets_a_plain_message(monado):
    monado.die()
    monado.process = monado.python("-m", "passerby", "--runtime", "openxr")
    assert monado.process.wait(600) == 2
    assert "No runtime is set up and running. Start " in monado.output
    assert "Traceback" not in monado.output
