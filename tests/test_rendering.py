from dataclasses import replace

import numpy as np
import pytest
from meetings import ASIDE, SQUARE, npc, stroke
from PIL import Image, ImageDraw

from npc.face import BLINK
from passerby.devices.vr.poses import compose
from passerby.panels import cards
from passerby.panels.lettering import font
from passerby.panels.placement import OnScreen
from passerby.panels.shapes import Box, Panel, plate, text
from passerby.render.camera import Camera, Stereo
from passerby.render.feedback import Feedback
from passerby.render.hud import Diagnostics, Hud, Overlays, describe_attention
from passerby.render.panels import Panels
from passerby.render.renderer import Renderer
from passerby.render.shadows import SUN
from worlds import Pose, Simulation, load_world

SIZE = (480, 360)


class Studio:
    def __init__(self, gl, models, world):
        self.renderer = Renderer(gl, world, models)
        self.hud = Hud(self.renderer, world, "me")

    def shoot(self, snapshot, camera, overlays=None):
        self.renderer.draw(snapshot, camera, SIZE)
        if overlays:
            self.hud.draw(snapshot, camera, SIZE, overlays)
        assert self.renderer.gl.error == "GL_NO_ERROR"
        return np.array(self.renderer.picture(), int)


@pytest.fixture(scope="module")
def studio(gl, models, tmp_path_factory):
    file = tmp_path_factory.mktemp("studio") / "square.toml"
    file.write_text(SQUARE)
    return Studio(gl, models, load_world(file))


def view(eyes, target, degrees=55):
    return Camera.for_screen(Pose.looking(eyes, target), SIZE, degrees)


def at(picture, camera, point):
    x, y = camera.on_screen(np.array(point, float), SIZE)
    return picture[int(y), int(x)]


def changed(a, b):
    return np.abs(a - b).max(axis=2) > 25


def posed(snapshot, **arrays):
    return replace(snapshot, postures=snapshot.postures._replace(**arrays))


def gold(picture):
    return (np.abs(picture - (255, 206, 94)).max(axis=2) < 12).sum()


def test_a_person_casts_a_shadow_away_from_the_sun(studio, meet):
    camera, snapshot = view((3, -3, 6), (3, 0, 0)), meet(npc()).sim.snapshot()
    picture, offset = studio.shoot(snapshot, camera), SUN * (1, 1, 0) * 1.1 / SUN[2]
    shaded, sunny = (at(picture, camera, (3, 0, 0) + side * offset).sum() for side in (-1, 1))
    assert shaded < 0.8 * sunny


def pupils(studio, snapshot, camera):
    """How far the whites leave the irises from the middle of the eyes: pixels right and down."""
    faces = np.zeros((1, 4))
    wide = studio.shoot(posed(snapshot, faces=faces), camera)
    faces[0, BLINK] = 1
    eyes = changed(wide, studio.shoot(posed(snapshot, faces=faces), camera))
    whites = eyes & (wide.min(axis=2) > 150) & (np.ptp(wide, axis=2) < 25)
    assert whites.sum() > 500
    return (np.argwhere(eyes).mean(axis=0) - np.argwhere(whites).mean(axis=0))[::-1]


def test_an_engaged_npc_looks_into_the_camera_and_irises_follow_the_gaze(studio, meet):
    meeting = meet(npc(facing=130)).look("ada", 3)
    snapshot = meeting.sim.snapshot()
    camera = view(meeting.eyes, snapshot.eyes(0), 5)
    x, y = pupils(studio, snapshot, camera)
    assert abs(x) < 3
    for aside, sign in ((1.5, -1), (-1.5, 1)):
        elsewhere = posed(snapshot, gaze_points=np.array([meeting.eyes + (0, aside, 0)]))
        assert sign * pupils(studio, elsewhere, camera)[0] > 6
    upward = posed(snapshot, gaze_points=np.array([meeting.eyes + (0, 0, 1.0)]))
    assert pupils(studio, upward, camera)[1] < y - 3


def test_a_wave_shows_beside_the_head(studio, meet):
    meeting = meet(npc()).look("ada", 2).gesture("wave")
    camera = view(meeting.eyes, (3, 0, 1.5), 25)
    before = studio.shoot(meeting.sim.snapshot(), camera)
    during = studio.shoot(meeting.look("ada", 1.2).sim.snapshot(), camera)
    level_with_head = changed(before, during)[140:200]
    assert level_with_head[:, :190].sum() > 500
    assert level_with_head[:, 300:].sum() == 0


def test_far_people_in_a_big_crowd_play_baked_frames_of_the_same_walk(studio, meet, monkeypatch):
    snapshot = meet(npc(goal=(3, -15))).look(ASIDE, 3).sim.snapshot()
    camera = view((0, -2, 1.5), snapshot.positions[0] + (0, 0, 0.9))
    exact = studio.shoot(snapshot, camera)
    standing = studio.shoot(posed(snapshot, walking=np.zeros(1)), camera)
    monkeypatch.setattr("passerby.render.people.POSED", 0)
    assert changed(exact, studio.shoot(snapshot, camera)).sum() < changed(exact, standing).sum() / 2


def test_a_world_in_map_coordinates_looks_the_same(gl, models, studio, meet, write):
    x, y = 395_000, 5_268_000
    corners = [(-20, -20), (20, -20), (20, 20), (-20, 20), (-20, -20)]
    area = ", ".join(f"{x + a} {y + b}" for a, b in corners)
    world = load_world(
        write("far.toml", f'[ground]\narea = "POLYGON (({area}))"\n{npc(at=(x + 3, y))}')
    )
    far = Studio(gl, models, world).shoot(
        Simulation(world).snapshot(), view((x, y, 1.6), (x + 3, y, 1.2))
    )
    near = studio.shoot(meet(npc()).sim.snapshot(), view((0, 0, 1.6), (3, 0, 1.2)))
    assert changed(far, near).sum() < 20


def test_the_ring_fills_with_the_dwell(studio, meet):
    meeting, filled = meet(npc()), []
    for _ in range(2):
        snapshot = meeting.look("ada", 0.5).sim.snapshot()
        filled.append(gold(studio.shoot(snapshot, view(meeting.eyes, (3, 0, 1.5)), Overlays())))
    assert filled[0] > 30
    assert filled[1] / filled[0] == pytest.approx(2, abs=0.3)


def test_a_stroke_leaves_a_trail_and_then_its_name_and_score(studio, meet):
    meeting = meet().draw(stroke("v"), at=(3, 0, 1.5))
    snapshot, camera = meeting.sim.snapshot(), view(meeting.eyes, (3, 0, 0.6), 90)
    feedback = Feedback().after(snapshot, [], "me")
    picture = studio.shoot(snapshot, camera, Overlays(feedback))
    for point in meeting.state.trails[0][::20]:
        assert np.abs(at(picture, camera, point) - (255, 209, 97)).max() < 12
    snapshot = meeting.look((3, 0, 1.5), 1).sim.snapshot()
    feedback = feedback.after(snapshot, meeting.events, "me")
    assert feedback.title == "v"
    assert feedback.note.startswith(f"{meeting.events[0].detail['score']:.2f}")
    shown = changed(
        studio.shoot(snapshot, camera, Overlays(feedback)), studio.shoot(snapshot, camera)
    )
    assert shown[300:].sum() > 2000
    assert not shown[:300].any()


def test_the_overlay_draws_routes_and_gives_the_reason(studio, meet):
    meeting = meet(npc(facing=0, goal=(12, 0))).look("ada", 0.5)
    snapshot, camera = meeting.sim.snapshot(), view((6, -5, 3), (6, 0, 0))
    overlays = Overlays(diagnostics=Diagnostics(0.01, [meeting.sim.route("ada")]))
    red, _, blue = at(studio.shoot(snapshot, camera, overlays), camera, (7, 0, 0.05))
    assert red > blue + 80
    assert ("Not stopping", "facing away") in describe_attention(snapshot, meeting.state)


def test_one_pass_in_stereo_draws_what_two_in_mono_do(gl, models):
    world = load_world("park")
    head, snapshot = Pose.looking((-9, 0, 1.6), (0, 1, 1)), Simulation(world).snapshot()
    eyes = tuple(
        Camera(compose(head, Pose.facing((0, side * 0.03, 0), side * 0.15)), tangents)
        for side, tangents in ((1, (-1.2, 0.6, -0.7, 0.6)), (-1, (-0.7, 1.1, -0.6, 0.7)))
    )
    stereo, mono = Renderer(gl, world, models, eyes=2), Studio(gl, models, world)
    stereo.draw(snapshot, Stereo(head, eyes), SIZE)
    for half, eye in zip(np.hsplit(np.array(stereo.picture(), int), 2), eyes, strict=True):
        assert changed(half, mono.shoot(snapshot, eye)).mean() < 0.02


def test_text_is_drawn_as_pillow_would_even_after_the_atlas_has_filled(studio, meet):
    snapshot, camera, words = meet().sim.snapshot(), view((0, 0, 1), (1, 0, 1)), "Grüße, Γειά!"
    line = text(words, 20, 40, 40, (255, 255, 255, 255))
    panel = Panel(448, 328, (plate(Box(0, 0, 448, 328), 0, (0, 0, 0, 255)), line))
    expected = Image.new("L", SIZE)
    ImageDraw.Draw(expected).text((20, 40), words, 255, font(40), "lm")
    panels = Panels(studio.renderer.programs, studio.renderer.origin)
    for fillers in (0, 60):
        for k in range(fillers):
            panels.prepare(cards.label(f"{k}" + "W" * 70))
        studio.renderer.draw(snapshot, camera, SIZE)
        panels.draw(panel, OnScreen(0, 0, 1))
        drawn = np.array(studio.renderer.picture(), int)[2:80, 2:400, 0]
        assert np.abs(drawn - np.array(expected)[2:80, 2:400]).max() < 70
        assert drawn.max() == 255
