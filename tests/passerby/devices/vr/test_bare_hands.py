"""Bare hands and sensed fingers, with no runtime: joints in, travel and events out."""

import math
from collections import Counter
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from passerby.devices.vr.bare_hands.controls import BareHands
from passerby.devices.vr.bare_hands.geometry import palm_pose, shoulder_ray
from passerby.devices.vr.bare_hands.pinches import Pinch
from passerby.devices.vr.curls import touch_curls
from passerby.devices.vr.headset import Tracking
from passerby.devices.vr.pointer import Pointer
from passerby.ui.camera import Camera, Stereo
from passerby.ui.forms import Button, Form, Row
from tests.passerby.devices.vr.test_vr_input import START, Player
from tests.support.meetings import npc, stroke
from tests.support.vr.hands import SHAPES, placed, real_hands, shaped
from worlds import Pose, load_world

PALM_DOWN, EDGE_ON, PALM_UP = -90, 0, 90


class BarePlayer(Player):
    def __init__(self, world, **settings):
        self.bare_hands, self.joints, self.menus, self.triggers = BareHands(), {}, 0, []
        self.watch = lambda controllers: None
        self.rng = np.random.default_rng(0)
        super().__init__(world, **settings)
        self.controllers, self.hands = self.hands, {}
        self.hold("open", seconds=0.5)

    def run(self, seconds=0.0, in_menu=False):
        for _ in range(max(round(seconds * self.rate), 1)):
            eye = Camera(self.head, (-1, 1, -1, 1))
            seen = {
                side: at + self.rng.normal(0, 5e-4, (25, 3)) for side, at in self.joints.items()
            }
            view = Stereo(self.head, (eye, eye))
            raw = Tracking(elapsed=1 / self.rate, view=view, controllers=self.hands, hands=seen)
            controllers = self.bare_hands.read(raw).controllers
            self.watch(controllers)
            self.menus += any(held.menu for held in controllers.values())
            self.triggers += [held.trigger for held in controllers.values()]
            super().run(in_menu=in_menu, controllers=controllers)
        return self

    def hold(self, shape, at=(0, 0, 0), seconds=0.2, side="right", roll=-60, pitch=0, **more):
        """`at` is right, up and back from in front of the chest."""
        flip = 1 if side == "right" else -1
        turn = Rotation.from_euler("ZYX", [90, -pitch, flip * roll], degrees=True)
        pose = Pose(self.hand(*at).palm.position, turn.as_quat(scalar_first=True))
        self.joints[side] = placed(shaped(shape, side, **more), pose)
        return self.run(seconds)

    def pull(self, shape, way, **how):
        for share in np.linspace(0, 1, 20):
            self.hold(shape, share * np.array(way), 0.2 * (share in (0, 1)), **how)
        return self

    def lose(self, seconds):
        self.joints = {}
        return self.run(seconds)

    @property
    def stayed(self):
        return (*self.eyes[:2], self.degrees, self.menus) == pytest.approx((0, 0, 0, 0))


@pytest.fixture
def me(write):
    return BarePlayer(load_world(write("w.toml", START)))


turns = st.tuples(*[st.floats(-1, 1)] * 4).filter(lambda turn: np.linalg.norm(turn) > 0.1)


@given(turns, st.sampled_from(["left", "right"]), st.sampled_from(list(SHAPES)))
def test_the_palm_s_pose_is_found_from_any_shape(turn, side, shape):
    pose = Pose((1, 2, 3), turn)
    found = palm_pose(placed(shaped(shape, side), pose))
    assert found.position == pytest.approx(pose.position, abs=0.005)
    assert found.axes == pytest.approx(pose.axes, abs=0.05)


def test_a_real_fist_closes_toward_the_side_that_the_palm_is_said_to_face(outside_data):
    fists = [take for take in real_hands(outside_data, "handy") if take["label"] == "fist"]
    for take in fists:
        [joints] = take["joints"]
        palm = palm_pose(joints)
        own = (joints - palm.position) @ palm.axes.T
        assert (own[[9, 14, 19, 24], 1] * {"right": 1, "left": -1}[take["hand"]] > 0.01).all()
        assert own[1, 2] > 0.01
    assert len(fists) == 2


@pytest.mark.parametrize("joints", [np.zeros((25, 3)), np.full((25, 3), np.nan)])
def test_garbage_is_no_hand(me, joints):
    me.joints["right"] = joints
    assert not me.run(0.1).vr_input.frame.right.tracked


def test_real_pinches_count_and_real_fists_points_and_thumbs_do_not(outside_data):
    found = Counter()
    for take in real_hands(outside_data, "handy", "sfinge"):
        for joints in take["joints"]:
            pinch = Pinch()
            for seen in (*[shaped("open")] * 2, *[joints] * 3):
                pinch.update(seen, 0.1, allowed=True)
            found[take["label"], pinch.finger] += 1
    pinched = {label for label, finger in found if finger}
    assert pinched == {"ok", "pinch", "other"}
    assert found["ok", "index"] > 50 * found["ok", None] and not found["pinch", None]


def test_the_joints_reach_the_frame_in_the_world(me):
    hand = me.hold("point").vr_input.frame.right
    assert hand.pose.position == pytest.approx((0.4, -0.2, 1.4), abs=0.005)
    assert hand.joints[9] - hand.joints[6] == pytest.approx((0.085, 0, 0), abs=0.005)
    assert hand.fingers[1] < 0.2 < 0.8 < min(hand.fingers[2:])


def test_a_pinch_draws_though_it_wavers(me):
    me.hold("open", stroke("v")[0]).hold("index", stroke("v")[0])
    for k, point in enumerate(stroke("v")):
        me.hold("index", point, 0, gap=0.006 + 0.022 * (k % 2))
    assert me.hold("open", stroke("v")[-1]).gestures == ["v"]
    assert me.stayed


@pytest.mark.parametrize("side", ["left", "right"])
def test_either_middle_finger_turns_teleports_and_opens_the_menu(me, side):
    me.hold("open", side=side, seconds=0.5)
    me.pull("middle", (0.2, 0, 0), side=side).hold("open", side=side)
    assert (*me.eyes[:2], me.degrees) == pytest.approx((0, 0, -30))
    me.pull("middle", (-0.1, 0, 0), side=side).hold("open", side=side)
    me.pull("middle", (0, 0.1, 0), side=side).hold("open", side=side)
    assert (me.degrees, me.menus) == pytest.approx((0, 1))
    landing = me.pull("middle", (0, 0, -0.1), side=side).vr_input.arc.points[-1]
    me.hold("open", (0, 0, -0.1), side=side)
    assert landing[0] > 2 and me.eyes[:2] == pytest.approx(landing[:2], abs=0.05)
    assert not me.gestures


@pytest.mark.parametrize(("shape", "read"), [("open", ["handshake"]), ("middle", [])])
def test_a_hand_that_aims_a_teleport_is_not_offered(write, shape, read):
    me = BarePlayer(load_world(write("w.toml", START + npc(at=(1.5, 0)))), hands_free=True)
    me.hold("fist", (0, -0.2, 0.1), 2).hold("open", (0, -0.2, 0.1), 0.05)
    me.hold(shape, (0, -0.2, 0.1), roll=EDGE_ON).hold(shape, (0, -0.2, 0), 0.05, roll=EDGE_ON)
    assert me.hold(shape, (-0.1, -0.2, -0.12), 2, roll=EDGE_ON).gestures == read


def test_a_pinch_that_is_dropped_or_only_carried_along_does_nothing(me):
    assert me.pull("middle", (0, -0.2, -0.08)).hold("open").stayed
    me.hold("middle")
    for _ in range(30):
        me.head = Pose(me.head.position + 0.01 * me.head.forward, me.head.rotation)
        me.hold("middle", seconds=0)
    assert me.hold("open").eyes[:2] == pytest.approx((0.3, 0))


@pytest.mark.parametrize("roll", [PALM_DOWN, EDGE_ON, PALM_UP])
@pytest.mark.parametrize("shape", SHAPES)
def test_body_language_works_no_control(me, shape, roll):
    for way in ((0.25, 0, 0), (0, 0.25, 0), (0, 0, -0.25)):
        me.pull(shape, way, roll=roll).hold("open")
    for tick in range(90):  # a beckon, whose fingers pass the thumb
        curl = 0.5 - 0.5 * math.cos(tick * 0.15)
        me.hold((0.6, curl, curl, curl, curl), (0, 0, 0.1 * curl), 0, roll=roll)
    assert me.stayed and 1 not in me.triggers


@pytest.mark.parametrize("finger", ["index", "middle"])
def test_the_headset_keeps_its_own_pinch_and_a_hanging_hand_has_none(me, finger):
    me.hold("open", roll=PALM_UP, pitch=55).pull(finger, (0, 0.1, 0), roll=PALM_UP, pitch=55)
    me.pull(finger, (0, 0, -0.1))
    me.hold("open", (0, -0.55, 0.4)).hold(finger, (0, -0.55, 0.4)).hold(finger, (0, -0.3, 0.3))
    assert me.hold("open").stayed and 1 not in me.triggers


def test_a_lost_hand_neither_jumps_nor_clicks(me):
    seen = me.pull("middle", (0, 0, -0.1)).vr_input.frame.right
    lost = me.lose(0.1).vr_input.frame.right
    assert (lost.pose, lost.tracked) == (seen.pose, False)
    me.hold("open").lose(0.1).hold("index", seconds=1)
    assert me.stayed and 1 not in me.triggers
    assert me.hold("open").hold("index").vr_input.frame.right.gesturing


def test_a_stroke_goes_on_after_a_short_loss(me):
    points = stroke("r")
    me.hold("index", points[0])
    for k, point in enumerate(points):
        me.lose(0) if 40 < k < 45 else me.hold("index", point, 0)
    assert me.hold("open", points[-1]).gestures == ["r"]


def test_controllers_are_picked_up_and_put_down_hand_by_hand(me):
    me.hands = me.controllers  # awake, on a table
    assert me.run(0.5).vr_input.frame.right.joints is not None
    assert me.vr_input.frame.left.joints is None and me.vr_input.frame.left.tracked
    assert not me.lose(0.5).vr_input.frame.right.tracked
    me.hands["right"] = me.hand(up=0.1, trigger=1.0)
    assert not me.run(0.6).vr_input.frame.right.gesturing
    assert me.let_go().draw(stroke("v")).let_go().gestures == ["v"]
    me.draw(stroke("v")).hold("open", seconds=0.1)
    assert not me.vr_input.frame.right.tracked
    assert me.run(0.5).gestures == ["v"] and me.vr_input.frame.right.joints is not None


def test_the_ray_hardly_moves_as_the_head_turns_on_its_neck():
    def ray(heading):
        head = Pose.facing((0, 0, 0), heading)
        eyes = (0, 0, 1.5) + np.array([0.08, 0, 0.11]) @ head.axes
        return shoulder_ray((0.5, -0.15, 1.4), "right", Pose(eyes, head.rotation))

    assert math.degrees(math.dist(ray(0), ray(0.6))) < 1
    assert ray(0) == pytest.approx((1, 0, 0), abs=0.07)


def test_a_touch_controller_is_held_open_points_and_gives_a_thumbs_up(me):
    def fingers(grip, **down):
        me.joints = {}
        me.hands["right"] = me.hand(grip=grip, curls=touch_curls(0.0, grip, **down))
        hand = me.run(0.5).vr_input.frame.right
        assert not hand.gesturing
        return hand.fingers

    assert max(fingers(0.0, thumb_down=True, index_down=True)) < 0.3
    assert fingers(1.0, thumb_down=True, index_down=False)[1:] == (0, 1, 1, 1)
    thumb, *others = fingers(1.0, thumb_down=False, index_down=True)
    assert thumb == 0 and min(others) > 0.7


def test_a_wand_s_grip_calls_if_tapped_and_only_points_if_held(write):
    me = Player(load_world(write("w.toml", START)))
    for seconds, calls in ((1.0, 0), (0.15, 1)):
        me.hands["right"] = me.hand(grip=1.0, call=True)
        me.run(seconds).hands["right"] = me.hand()
        assert [event.kind for event in me.run(0.1).events].count("called") == calls


@pytest.mark.parametrize("draws", [False, True])
def test_a_pinch_presses_the_button_under_its_ray_once(me, draws):
    """As on a study's page, and in the recorder, where a pinch also `draws`."""
    pressed = []
    choices = [Button(str(k), partial(pressed.append, k)) for k in range(7)]
    form = Form([], [Row("How much?", choices)], [])
    pointer = Pointer(me.head, "right", lambda *pulse: None)
    me.watch = lambda controllers: pointer.update(form, controllers, draws)
    places = ((-0.03, up, 0) for up in np.arange(0, 0.3, 0.01))
    at = next(at for at in places if me.hold("open", at, 0.3) and pointer.hovered is not None)
    at = np.add(at, (0, 0.005, 0))
    aimed = me.hold("open", at, 0.5) and pointer.hovered
    me.hold("index", at, 0.5).hold("open", at)
    me.lose(0.2).hold("index", at, 0.5).hold("open", at)
    assert pressed == [aimed]
