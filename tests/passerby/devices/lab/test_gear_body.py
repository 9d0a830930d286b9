"""What gear does to a body, to gestures, and to a headset's own controllers."""

import math

import numpy as np
import pytest

from npc.body.skeleton import BONES, INDEX
from passerby.avatar.avatar import Avatar
from passerby.avatar.ik.solver import Solver
from passerby.avatar.proportions import Proportions
from passerby.avatar.tracking import Tracker
from passerby.devices.lab import gear as gear_module
from passerby.devices.lab.gear import Gear
from passerby.devices.lab.gear_config import read_gear_config
from passerby.devices.lab.mapping import Sample
from passerby.devices.lab.space import Transform
from passerby.devices.lab.tracked_desktop import TrackedDesktop
from passerby.devices.lab.vrpn.framing import Framer
from passerby.devices.lab.vrpn.messages import Decoder
from passerby.devices.lab.with_headset import merge_gear
from passerby.devices.vr.headset import Controller, Tracking
from tests.support.lab import suit
from tests.support.lab.vrpn_server import GREETING, Writer, button, pose
from tests.support.meetings import SQUARE, npc, stroke
from worlds import TICK, Pose, Simulation, load_world

WAND = """
[trackers]
head = { device = "Glasses" }
right_hand = { device = "Wand" }
[buttons]
gesture_right = { device = "Wand" }
"""


class Lab:
    """Gear with no thread and no socket, on the test's own clock."""

    def __init__(self, write, tables, people=""):
        self.world = load_world(
            write("w.toml", f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 0\n{people}")
        )
        gear = Gear(
            read_gear_config(write("g.toml", f'[[source]]\nserver = "localhost"\n{tables}'))
        )
        self.desktop, self.readings = TrackedDesktop(self.world, gear), gear.sources[""].readings
        self._writer, self._framer, self._decoder = Writer(), Framer(), Decoder()
        self._framer.feed(GREETING)
        self.now = 100.0

    def perf_counter(self):
        return self.now + 1e-6

    def hear(self, *messages):
        self.now += TICK
        records = self._framer.feed(self._writer.write(messages))
        self.readings.add(self._decoder.decode(records), self.now)

    def frame(self, *messages):
        self.hear(*messages)
        return self.desktop.frames(TICK, 1)[0]


@pytest.fixture
def lab(write, monkeypatch):
    def lab(*tables):
        monkeypatch.setattr(gear_module, "time", made := Lab(write, *tables))
        return made

    return lab


def body_in(lab, names, angles, eye_height=1.62):
    """The joints of a standard body, and of whoever wears the suit."""
    joints, rotations = suit.posed(angles, eye_height)
    frame = lab(suit.SPACE + suit.bones_table(names)).frame(
        *suit.messages(joints, rotations, names)
    )
    avatar = Avatar(Tracker(), Solver(proportions := Proportions.of(1.62)))
    avatar.update(frame, 0.0, TICK)
    return avatar.pose.forward_kinematics(proportions)[0], joints


def test_every_bone_can_be_tracked(lab):
    pointing = suit.DANCER | {"LeftMiddleProximal": (-80, 0, 0), "RightThumbDistal": (0, 0, 40)}
    got, wanted = body_in(lab, [bone.name for bone in BONES], pointing)
    assert got == pytest.approx(wanted, abs=1e-4)


def test_a_smaller_user_s_hands_and_feet_are_still_where_they_are(lab):
    got, wanted = body_in(lab, suit.WORN, suit.DANCER, 1.5)
    ends = [INDEX[bone] for bone in ("Head", "LeftHand", "RightHand", "LeftFoot", "RightFoot")]
    assert got[ends] == pytest.approx(wanted[ends], abs=1e-3)


def test_with_only_the_upper_body_tracked_the_feet_stay_on_the_ground(lab):
    upper = [bone for bone in suit.WORN if not bone.endswith(("Hips", "Leg", "Foot", "Toes"))]
    got, wanted = body_in(lab, upper, suit.DANCER)
    arms = [INDEX[bone] for bone in upper if "Arm" in bone or "Hand" in bone]
    assert got[arms] == pytest.approx(wanted[arms], abs=1e-3)
    assert got[[INDEX["LeftFoot"], INDEX["RightFoot"]], 2] == pytest.approx(0.093, abs=0.02)


@pytest.mark.parametrize("ticks", [1, 30], ids=["smooth", "3 pictures a second"])
def test_a_wand_s_wave_is_recognised(lab, ticks):
    room = lab(WAND, npc(at=(2, 0)))
    simulation, events = Simulation(room.world), []
    path = [(0.5, -x, 1.4 + y) for x, y, *_ in stroke("wave", 90)]
    for k, at in enumerate([path[0]] * 10 + path + [path[-1]] * 110, 1):
        held = button("Wand", 0, 10 < k <= 100)
        room.hear(pose("Glasses", 0, (0, 0, 1.6)), pose("Wand", 0, at), held)
        for frame in room.desktop.frames(ticks * TICK, ticks) if k % ticks == 0 else ():
            events += simulation.step({"me": frame})
    assert [event.detail["name"] for event in events if event.kind == "gesture"] == ["wave"]


@pytest.mark.parametrize("with_server", [False, True])
def test_a_stroke_whose_hand_is_lost_waits_and_is_then_dropped_unread(lab, with_server):
    room = lab(WAND)
    room.frame(pose("Wand", 0, (0.5, 0, 1.4)))
    assert room.frame(button("Wand", 0, 1)).right.gesturing
    if with_server:
        room.readings.disconnect(room.now)
    hands = [room.frame().right for _ in range(60)]
    assert all(hand.gesturing for hand in hands)
    assert not hands[-1].tracked
    frame = room.frame(pose("Wand", 0, (0.5, 0, 1.4)), button("Wand", 0, 0))
    assert (frame.right.gesturing, frame.cancelled) == (False, True)


def test_the_mouse_turns_the_room_about_the_head_and_takes_over_when_that_is_lost(lab):
    room = lab(WAND)
    there = pose("Glasses", 0, (0.5, 0.25, 1.7)), pose("Wand", 0, (1.5, 0.25, 1.2))
    assert room.frame(*there).head.position == pytest.approx((0.5, 0.25, 1.7))
    room.desktop.move_mouse(-90 / 0.08, 0)
    frame = room.frame(*there)
    assert frame.head.position == pytest.approx((0.5, 0.25, 1.7))
    assert frame.right.pose.position == pytest.approx((0.5, 1.25, 1.2))
    lost = [room.frame() for _ in range(30)][-1].head
    assert (*lost.position[:2], lost.heading) == pytest.approx((0.5, 0.25, math.pi / 2))


@pytest.mark.parametrize(("by", "read"), [("head", ["shake"]), ("mouse", [])])
def test_a_tracked_head_shakes_with_no_button_and_mouse_look_does_not(lab, by, read):
    room = lab(WAND, npc())
    room.desktop.hands_free = True
    simulation, events = Simulation(room.world), []
    turns = [0.0] * 150 + [*(0.2 * np.sin(np.linspace(0, 6 * np.pi, 135)))] + [0.0] * 90
    for turn, step in zip(turns, np.diff(turns, prepend=0), strict=True):
        half = turn / 2 if by == "head" else 0.0
        room.desktop.move_mouse(-math.degrees(step) / 0.08 if by == "mouse" else 0.0, 0)
        head = pose("Glasses", 0, (0, 0, 1.6), (0, 0, math.sin(half), math.cos(half)))
        events += simulation.step({"me": room.frame(head)})
    assert [event.detail["name"] for event in events if event.kind == "gesture"] == read


def test_real_steps_stop_at_a_wall(lab):
    room = lab(WAND)
    heads = [room.frame(pose("Glasses", 0, (x, 0, 1.6))).head for x in np.arange(0, 25, 0.5)]
    assert 19 < heads[-1].position[0] < 20


def test_beside_a_headset_gear_takes_only_what_it_maps():
    own = Controller(Pose((1, 0, 1)), Pose((1, 0, 1)), trigger=0.2, stick=(0.0, 0.5))
    tracking = Tracking(elapsed=TICK, controllers={"left": own})
    nothing = Sample({}, {}, set(), set())
    assert merge_gear(tracking, nothing, "right") == tracking
    wand = Sample(
        {"right_hand": Transform((2.0, 0.0, 1.0))}, {"turn": 1.0}, {"gesture_right"}, set()
    )
    left, right = map(merge_gear(tracking, wand, "right").controllers.get, ("left", "right"))
    assert left == own
    assert (right.palm, right.trigger, right.stick) == (Pose((2, 0, 1)), 1.0, (1.0, 0.0))
