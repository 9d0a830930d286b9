"""Choosing a reply with a ray, from tracking to events."""

import numpy as np
import pytest

from passerby.runner.options import USER
from passerby.ui.visual_aids import ALL_OVERLAYS
from tests.passerby.devices.vr.test_bare_hands import BarePlayer
from tests.passerby.devices.vr.test_vr_input import Player
from tests.support.meetings import stroke
from tests.support.questions import REPLIES, SCENE, answers, middle_of
from worlds import Pose, load_world


class Asked:
    """Follows the question as the headset's display does, and keeps the frames."""

    def __init__(self, world, **settings):
        self.frames = []
        super().__init__(world, **settings)
        self.run(0.6)

    @property
    def chooser(self):
        return self.vr_input.replies.list.chooser

    def run(self, seconds=0.0, **more):
        for _ in range(max(round(seconds * self.rate), 1)):
            self.chooser.follow(self.source.latest, USER, ALL_OVERLAYS)
            super().run(**more)
            self.frames.append(self.vr_input.frame)
        return self

    def reply_in_room(self, index):
        spot = np.array([[*middle_of(self.chooser, index), 0]])
        (point,) = self.vr_input.replies.list.place.points(self.chooser.panel, spot)
        room = self.vr_input.playspace.pose
        return room.axes @ (point - room.position)

    @property
    def has_drawn(self):
        hands = (hand for frame in self.frames for hand in (frame.left, frame.right))
        return any(hand and hand.gesturing for hand in hands)


class WithControllers(Asked, Player):
    def aim(self, index, trigger=0.0, side="right", at=(0, 0, 0), seconds=0.1):
        held = self.hand(*at, trigger=trigger)
        aim = Pose.looking(held.aim.position, self.reply_in_room(index))
        self.hands[side] = held._replace(aim=aim)
        return self.run(seconds)


class WithHands(Asked, BarePlayer):
    pass


@pytest.fixture
def world(write):
    return load_world(write("scene.toml", SCENE))


@pytest.mark.parametrize(("side", "rate"), [("left", 30), ("right", 144)])
def test_either_trigger_chooses_once_and_draws_nothing(world, side, rate):
    user = WithControllers(world, rate=rate)
    user.aim(1, side=side)
    assert (user.chooser.hovered, user.chooser.pressed) == (1, False)
    user.aim(1, 1.0, side)
    assert user.chooser.pressed and not answers(user.events)
    user.let_go().run(0.6)
    assert answers(user.events) == [REPLIES[1]]
    assert not user.has_drawn and user.vr_input.jumps == 1


@pytest.mark.parametrize("begins_on_a_reply", [False, True])
def test_a_stroke_is_still_a_gesture(world, begins_on_a_reply):
    user = WithControllers(world)
    points = stroke("v")
    if begins_on_a_reply:
        user.aim(0, at=points[0]).aim(0, 1.0, at=points[0])
        assert user.chooser.pressed
    user.draw(points).let_go().run(0.8)
    assert user.gestures == ["v"]
    assert not answers(user.events)


def test_a_press_that_loses_its_question_draws_nothing(world):
    user = WithControllers(world)
    user.aim(0).aim(0, 1.0)
    user.chooser.choose(2)
    user.run(0.6).let_go()
    assert answers(user.events) == [REPLIES[2]]
    assert not user.has_drawn


def test_a_pinch_chooses(world):
    user = WithHands(world)
    at, aims = np.zeros(3), []
    user.watch = lambda controllers: aims.append(controllers["right"].aim)
    for _ in range(5):  # as a person does, who sees where the ray is
        aim = user.hold("open", at, 0.15) and aims[-1]
        wanted = Pose.looking(aim.position, user.reply_in_room(2))
        _, left, up = user.head.axes @ (wanted.forward - aim.forward)
        at += 0.3 * np.array([-left, up, 0])
    user.hold("open", at, 0.2).hold("index", at, 0.2).hold("open", at, 0.1)
    assert answers(user.events) == [REPLIES[2]]
    assert not (user.has_drawn or user.menus or user.gestures)


@pytest.mark.vr
@pytest.mark.own_time
def test_in_a_headset_a_reply_pulses_lights_up_and_is_chosen(steamvr, write):
    room = steamvr
    room.right.aim_at(room.at(0, 0, 1))
    room.start(write("w.toml", SCENE), "--vr", "--events", "events.jsonl")
    room.hears("asked")
    room.wait(0.2)
    room.pulses.clear()
    heights = iter(np.arange(1.8, 1.0, -0.05))
    while not room.pulses:
        room.right.aim_at(room.at(0.9, next(heights), 2.8))
        room.moment()
    room.right.aim_at(room.at(0.9, next(heights), 2.8))
    hovered = room.trail()
    room.right.trigger = 1.0
    room.wait(0.2)
    assert room.trail() > hovered + 50
    room.let_go()
    assert room.hears("answered")["detail"]["answer"] == REPLIES[0]
    assert not room.events("gesture")
