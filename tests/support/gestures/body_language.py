"""Body language in a meeting, and where an NPC's palm is drawn."""

from dataclasses import replace

import numpy as np

from npc.body.pose import pose
from npc.body.skeleton import BACK_OF_HAND, INDEX, SIDES, on_hand
from passerby.runner.performance import Performance, performable
from passerby_base.easing import smoothstep
from passerby_base.rotations import axis_angle_matrices
from worlds import TICK, Hand, InputFrame, Pose

ARM = 0.62
"""Metres from the shoulder to the palm."""


def greet(meeting, user, seconds, until=None, looks_at=None, name="ada"):
    """Plays a `Greeter`, who looks the NPC in the eye unless told otherwise."""
    sim = meeting.sim
    for _ in range(round(seconds / TICK)):
        if until and meeting.of(until):
            break
        snapshot = sim.snapshot()
        eyes = snapshot.eyes(snapshot.names.index(name))
        meeting.step(user.frame(sim.time, eyes if looks_at is None else looks_at))
    return meeting


def in_world(snapshot, point, scale=1.0):
    turn = axis_angle_matrices(np.array([0.0, 0, 1]), snapshot.headings[0])
    return snapshot.positions[0] + scale * turn @ point


def drawn_palm(snapshot, side):
    """The first NPC's palm and the way that it faces, as the vertex shader would place its skin."""
    flip = SIDES[side.title()]
    bone = pose(snapshot.postures, np.arange(1), snapshot.clips)[0, INDEX[side.title() + "Hand"]]
    skin = bone @ (*on_hand(0.05, -0.019, 0.0) * flip, 1)  # the middle of the mesh's ellipsoid
    normal = in_world(snapshot, bone[:, :3] @ (-BACK_OF_HAND * flip)) - snapshot.positions[0]
    return in_world(snapshot, skin, snapshot.looks["scale"][0]), normal


def swing_head(meeting, gesture, at="ada"):
    """A nod or a shake, with no button, and the moment that it takes to be read."""
    for time in np.arange(0, 1.6, TICK):
        head = meeting.head(at)
        swing = 0.16 * np.sin(4 * np.pi * min(time, 1.0))
        pitch = np.arcsin(head.forward[2])
        yaw, pitch = (0, pitch - swing) if gesture == "nod" else (1.5 * swing, pitch)
        turned = Pose.facing(head.position, head.heading + yaw, pitch)
        meeting.step(InputFrame(turned, hands_free=True))
    return meeting


def point_at(meeting, target, seconds=1.5, looks_at=None):
    """A raised forefinger between the eye and a point, with no button. The head turns there too."""
    aim = Pose.looking(meeting.eyes, target)
    shoulder = np.array([-0.08, -0.18, -0.24])
    along = shoulder @ aim.forward
    out = along + np.sqrt(along**2 + ARM**2 - shoulder @ shoulder)
    hanging = meeting.eyes + (0, -0.24, -0.8)
    for time in np.arange(0, seconds, TICK):
        share = smoothstep(min(time / 0.4, 1.0))
        place = hanging + share * (meeting.eyes + out * aim.forward - hanging)
        right = Hand(Pose(place, aim.rotation), grip=1.0)
        head = meeting.head(target if looks_at is None else looks_at)
        meeting.step(InputFrame(head, right=right, hands_free=True))
    return meeting


def perform(meeting, gesture, seconds, at="ada", button=True, gestures=None):
    """A shipped or taught gesture, as the desktop makes it, and then looking on."""
    templates = (gestures or meeting.world.gestures).templates
    performance = Performance(performable(templates)[gesture], np.array([2.0, 4.0, 0.0]))
    for _ in range(round(seconds / TICK)):
        frame = InputFrame(meeting.head(at), hands_free=not button)
        frame = frame if performance.done else performance.step(frame)
        if not button:
            hands = {side: getattr(frame, side) for side in ("left", "right")}
            frame = replace(
                frame, **{k: v and replace(v, gesturing=False) for k, v in hands.items()}
            )
        before = len(meeting.events)
        meeting.step(frame)
        performance.hear(meeting.events[before:], "me")
    return meeting
