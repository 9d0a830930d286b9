"""A meeting with no button pressed, and one with no controllers, through the real runtimes."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from passerby.recording import Recording
from passerby.recording.verification import verify
from passerby.runner.world_choice import WorldChoice
from tests.support.meetings import SQUARE, npc, stroke
from tests.support.menus import solo_menu

pytestmark = [pytest.mark.vr, pytest.mark.own_time]
START = f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 0\n"
LOGGED = ("--vr", "--events", "events.jsonl", "--record", "run.mcap")
FRIEND = npc(at=(2, 0), personality="friendly")
OPEN, INDEX_PINCH, MIDDLE_PINCH = (0,) * 5, (1, 1, 0, 0, 0), (1.2, 0, 0.95, 0, 0)
"""The curls from which Monado makes such hands."""
EDGE_ON, PALM_OUT = Rotation.identity(), Rotation.from_euler("XZ", [80, 90], degrees=True)
HANGING = Rotation.from_euler("X", -80, degrees=True)
MONADO_HAND = Rotation.from_euler("Z", -90, degrees=True)
"""Monado's simulated right hand lies palm down on an unturned controller."""
MONADO_KNUCKLE = np.array([-0.025, 0, 0.09])
SHOULDER = np.array([0.13, 1.42, -0.09])
"""Right, up and ahead: its index knuckle from the controller's pose, and a shoulder."""


def put_controllers_down(room):
    for hand in (room.left, room.right):
        hand.awake, hand.curls = False, OPEN


def gestures(room):
    return [event["detail"]["name"] for event in room.events("gesture")]


def meet(room, write, hand=EDGE_ON):
    """`hand` turns the right controller's pose so that the hand on it is as a controller is."""
    room.keep_own_time()
    room.left.position, room.right.position = room.at(-0.24, 0.8, 0), room.at(0.24, 0.8, 0)
    room.left.rotation = room.right.rotation = room.body.rotation * HANGING * hand
    room.start(write("w.toml", START + FRIEND), *LOGGED)
    assert room.hears("engaged")["npc"] == "ada"

    room.reach(room.right, (0.3, 1.55, 0.3), PALM_OUT * hand)
    for time in room.move(1.8):
        room.right.position = room.at(0.3 + 0.12 * np.sin(2 * np.pi * 1.8 * time), 1.55, 0.3)
    room.reach(room.right, (0.24, 0.8, 0), HANGING * hand)
    assert gestures(room) == ["wave"]
    assert "play wave" in room.hears("response")["detail"]["steps"]
    room.wait(3)

    for time in room.move(1.1):
        room.head.face(left=50, up=-7 * (1 - np.cos(2 * np.pi * 2 * min(time, 1))))
    room.until(lambda: gestures(room) == ["wave", "nod"], "a nod")
    room.until(lambda: "nod" in room.events("response")[-1]["detail"]["trigger"], "its answer")
    room.wait(2)

    room.reach(room.right, (0.12, 1.12, 0.5), EDGE_ON * hand)
    met = room.hears("hands_met")["detail"]
    room.moment()
    assert (met["greeting"], met["hand"]) == ("handshake", "right")
    assert pytest.approx(("right", 0.3, 0.7)) in room.pulses
    assert gestures(room) == ["wave", "nod", "handshake"]
    assert all(event["detail"]["hands_free"] for event in room.events("gesture"))


def last_frame(room):
    with Recording(room.folder / "run.mcap") as recording:
        return list(recording.inputs())[-1][0]["visitor"]


def test_looking_waving_nodding_and_shaking_hands_with_no_button(room, write):
    meet(room, write)


def test_the_same_with_tracked_hands_and_its_recording_repeats(monado, write):
    put_controllers_down(monado)
    meet(monado, write, MONADO_HAND)
    assert last_frame(monado).right.joints is not None
    monado.die()
    monado.process.wait(60)
    with Recording(monado.folder / "run.mcap") as recording:
        assert verify(recording).difference is None


def test_bare_hands_turn_teleport_draw_and_choose_and_then_pick_up_a_controller(monado, write):
    room, hand = monado, monado.right
    put_controllers_down(room)
    room.keep_own_time()
    room.start(world := write("w.toml", START), *LOGGED).wait(0.3)

    def pinch(curls, *places):
        room.reach(hand, places[0], EDGE_ON, 0.2)
        hand.curls = curls
        room.wait(0.3)
        for place in places[1:]:
            room.reach(hand, place, EDGE_ON, 0.3)
        hand.curls = OPEN
        room.wait(0.6)

    pinch(MIDDLE_PINCH, (0.2, 1.3, 0.3), (0.2, 1.3, 0.42))
    assert last_frame(room).head.position[0] > 2
    pinch(MIDDLE_PINCH, (0.2, 1.3, 0.4), (0.08, 1.3, 0.4))
    assert np.degrees(last_frame(room).head.heading) == pytest.approx(30)
    pinch(INDEX_PINCH, *(stroke("v", 3) + (0.05, 1.2, 0.4)))
    assert gestures(room) == ["v"]

    pinch(MIDDLE_PINCH, (0.2, 1.3, 0.4), (0.2, 1.42, 0.4))
    assert last_frame(room).paused
    twin = solo_menu(WorldChoice(str(world)), in_headset=True)
    twin.toggle()
    [box] = [box for box, button in twin.form.buttons if button.label == "Resume"]
    resume = room.menu_point(box.left + box.width / 2, box.top + box.height / 2)
    resume = room.body.rotation.inv().apply(resume - room.body.position) * (1, 1, -1)
    pinch(INDEX_PINCH, SHOULDER + 0.4 * (resume - SHOULDER) - MONADO_KNUCKLE)
    assert not last_frame(room).paused

    hand.awake = True
    room.wait(1)
    frame = last_frame(room)
    assert frame.right.joints is None and frame.right.tracked and frame.left.joints is not None


def test_an_index_controller_s_fingers_are_each_sensed(room, write):
    room.right.curls = (1, 0, 0, 1, 1)
    room.left.index_down, room.left.grip = True, 1.0
    room.keep_own_time()
    room.start(write("w.toml", START), *LOGGED)
    room.until(lambda: room.wait(0.7) or last_frame(room).right, "a hand")
    frame = last_frame(room)
    assert frame.right.joints is None and not frame.left.gesturing
    assert frame.right.curls == pytest.approx(room.right.curls, abs=0.15)
    assert frame.left.curls == pytest.approx((0, 0.85, 1, 1, 1), abs=0.01)


def test_a_controller_s_palm_faces_inward_and_its_fingers_ahead(room, write):
    """OpenXR's poses have +x out of a left palm and into a right one, and aim along -z."""
    room.keep_own_time()
    room.right.rotation = room.body.rotation * PALM_OUT
    room.start(write("w.toml", START), *LOGGED)
    room.until(lambda: room.wait(0.7) or last_frame(room).right, "a hand")
    frame = last_frame(room)
    assert frame.left.pose.axes == pytest.approx(np.eye(3), abs=1e-3)
    fingers, palm, thumb = frame.right.pose.axes
    assert min(fingers[2], palm[0], thumb[1]) > 0.95
