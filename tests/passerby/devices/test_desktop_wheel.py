"""The wheel of gestures, and what the desktop's hands and head do with a choice."""

import math

import msgspec
import numpy as np
import pytest
import shapely

from gestures.templates import shipped_templates
from passerby.devices.desktop import LOOK_PER_PIXEL, Desktop
from passerby.runner.performance import performable
from passerby.ui.gesture_icons import icon_of
from passerby.ui.shapes import Kind
from passerby.ui.wheel import Wheel
from tests.support.meetings import SQUARE, npc
from worlds import TICK, Simulation, load_world

SHIPPED = performable(shipped_templates())
STRICT = '[attention]\nmodel = "strict"'
HANDS_FREE = "[gestures]\nhands_free = true"


class Session:
    """A desktop and a simulation, joined as the window joins them, at 30 frames a second."""

    def __init__(self, file):
        world = load_world(file)
        self.desktop, self.sim = Desktop(world), Simulation(world)
        self.events, self.frames = [], []

    def run(self, seconds, mouse=lambda time: (0, 0)):
        for k in range(round(30 * seconds)):
            self.desktop.move_mouse(*mouse(k / 30))
            self.frames += (frames := self.desktop.frames(3 * TICK, 3))
            self.events += (events := [e for each in frames for e in self.sim.step({"me": each})])
            snapshot = self.sim.snapshot()
            self.desktop.performer.observe(snapshot, events, "me")
            self.desktop.expect(bool(snapshot.users["me"].trails))
        return self

    def gestures(self):
        return [(e.detail["name"], e.npc) for e in self.events if e.kind == "gesture"]

    def kinds(self):
        return [event.kind for event in self.events]


@pytest.fixture
def start(write):
    def start(*tables):
        user = "[user]\nat = [0, 0]\nfacing = 0"
        return Session(write("w.toml", "\n".join([SQUARE, user, *tables]))).run(0.1)

    return start


def test_every_gesture_is_under_the_mouse_in_some_direction_however_many_there_are():
    taught = [msgspec.structs.replace(SHIPPED["r"], name=f"{'long_' * 9}{k}") for k in range(40)]
    wheel, found = Wheel([*SHIPPED.values(), *taught]), set()
    assert wheel.hovered is None
    assert [wheel.keyed(key).name for key in "123"] == ["wave", "nod", "shake"]
    for _ in range(4):
        (panel,) = wheel.layers()
        texts = [shape.box for shape in panel.shapes if shape.kind == Kind.TEXT and shape.text]
        boxes = [shapely.box(x, y, x + width, y + height) for x, y, width, height in texts]
        assert shapely.union_all(boxes).area == pytest.approx(sum(shapely.area(boxes)))
        for angle in np.radians(range(0, 360, 5)):
            wheel.move(5000 * math.sin(angle), 5000 * math.cos(angle))
            found.add(wheel.hovered.name)
        wheel.turn_page(1)
    assert len(found) == len(SHIPPED) + 40


def test_a_wheel_with_no_gestures_can_be_opened():
    wheel = Wheel([])
    wheel.move(100, 0)
    assert wheel.hovered is wheel.keyed("1") is None
    assert wheel.layers() and len(wheel.figure().starts)


def test_icons_fill_their_square_and_no_two_are_alike():
    icons = [np.vstack([points for points, _ in icon_of(each)]) for each in SHIPPED.values()]
    assert all(0.7 < abs(points).max() < 1.25 for points in icons)
    assert len({points.tobytes() for points in icons}) == len(icons)


@pytest.mark.parametrize("table", ["", STRICT, HANDS_FREE])
@pytest.mark.parametrize("name", SHIPPED)
def test_each_choice_is_read_once_though_the_mouse_moves_meanwhile(start, name, table):
    session = start(npc(), table).run(1.5)
    session.desktop.perform(SHIPPED[name])
    session.run(0.1).run(0.8, lambda time: (30 * (name != "point"), 0)).run(3.2)
    assert session.gestures() == [(name, "ada")]


def test_someone_who_walks_past_is_not_lost_while_the_wheel_is_open(start):
    session = start(npc(at=(4, 0), facing=150, goal=(-10, 8)), STRICT)
    assert 0 < session.sim.snapshot().users["me"].dwell < 0.2
    session.desktop.performer.choosing = True
    assert "engaged" in session.run(4).kinds() and "released" not in session.kinds()


@pytest.mark.parametrize("table", ["", STRICT, HANDS_FREE])
def test_someone_is_stopped_and_then_shown_a_thing_far_to_one_side(start, table):
    session = start(npc(), table).run(1.5)
    session.desktop.perform(SHIPPED["point"])
    session.run(4, lambda time: (-math.radians(100) / LOOK_PER_PIXEL / 120, 0)).run(1)
    assert not session.gestures()
    session.desktop.performer.take_aim()
    session.run(2.5)
    hand = [frame.right for frame in session.frames if frame.right and frame.right.gesturing][-1]
    assert math.degrees(math.atan2(*hand.pose.forward[1::-1])) == pytest.approx(100)
    assert session.gestures() == [("point", "ada")] and "released" not in session.kinds()
    assert session.desktop.head.heading == pytest.approx(0, abs=1e-6)


def test_a_gesture_that_the_menu_or_another_choice_cuts_short_is_not_read(start):
    session = start(npc()).run(1.5)
    session.desktop.perform(SHIPPED["circle"])
    session.run(1).desktop.let_go()
    session.run(2).desktop.perform(SHIPPED["circle"])
    session.run(1).desktop.perform(SHIPPED["nod"])
    assert session.run(3).gestures() == [("nod", "ada")]
    assert session.frames[-1].right is None


def test_the_view_follows_a_nod_visibly_but_by_much_less_than_the_head(start):
    session, seen = start(), []
    session.desktop.perform(SHIPPED["nod"])
    for _ in range(30):
        camera = session.run(1 / 30).desktop.performer.camera(session.desktop.head, (1280, 720))
        seen.append(-math.degrees(math.asin(camera.pose.forward[2])))
    made = max(-math.degrees(math.asin(frame.head.forward[2])) for frame in session.frames)
    assert 2 < max(seen) < min(5, made / 2)


@pytest.mark.parametrize("name", ["wave", "thumbs_up", "high_five", "handshake", "come_here"])
def test_the_hand_and_the_crosshairs_place_are_both_in_view(start, name):
    session = start()
    session.desktop.perform(SHIPPED[name])
    head, hand = session.run(0.8).desktop.head, session.frames[-1].right
    camera = session.desktop.performer.camera(head, (1280, 720))
    for point in (hand.pose.position, head.position + head.forward):
        x, y = camera.on_screen(point, (1280, 720))
        assert 0 < x < 1280 and 60 < y < 690


@pytest.mark.parametrize("axis", [(1, 0), (0, 1)])
def test_mouse_look_is_never_a_nod_or_a_shake(start, axis):
    session = start(npc(), HANDS_FREE).run(1.5)
    session.run(3, lambda time: 30 * math.cos(2 * math.tau * time) * np.array(axis)).run(2)
    assert not session.gestures()


def test_the_mouse_draws_with_open_upright_hands_whose_palms_face_away(start):
    session = start()
    session.desktop.move_mouse(300, 200)
    session.desktop.held = {"both hands"}
    session.desktop.press()
    frames = session.run(1, lambda time: (3, 9)).frames[-80:]
    ahead = (math.cos(session.desktop.head.heading), math.sin(session.desktop.head.heading), 0)
    for hands, palm in (([f.right for f in frames], 1), ([f.left for f in frames], -1)):
        for hand in hands:
            assert hand.pose.axes[:2] * [[1], [palm]] == pytest.approx(np.array([(0, 0, 1), ahead]))
            assert hand.fingers[1:] == (0, 0, 0, 0)
