"""The bodies of the other users of a shared world, and the names over their heads."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import msgspec

from npc.body.turns import times
from passerby.avatar import notes
from passerby.avatar.appearance import Appearance, colour_for
from passerby.avatar.avatar import Avatar
from passerby.avatar.ik.solver import Solver
from passerby.avatar.tracking import Calibration, Tracker
from passerby.devices.walker import EYE_HEIGHT
from passerby.net.company import Companion
from passerby.panels import cards
from passerby.render.bodies import Body
from passerby.render.feedback import ABOVE_EYES, Tag
from worlds import Event, Hand, InputFrame, Pose, Snapshot
from worlds.world import Ground

TOO_NEAR = 0.35
"""Metres between two heads within which one user would see the inside of the other."""
MOST_TAGS, TAGS_WITHIN, GESTURE_SHOWN = 12, 30.0, 2.5
GAZE_REACH = 10.0
RAISED = {-1: (0.5, -0.5, -0.5, -0.5), 1: (0.5, 0.5, -0.5, 0.5)}
"""Fingers up and palm forward: for the right hand, and the left."""
DRAWN_IN, ASIDE = 0.55, 0.17
"""Of a mouse's hand: the share of its reach, and the metres that take it clear of the face."""


@dataclass
class _Figure:
    worn: notes.Worn | None
    shown: notes.Worn
    avatar: Avatar
    body: Body | None = None
    frame: InputFrame | None = None
    waited: float = 0.0


class Others:
    """Each is solved only when their frame has changed, and never delayed or physical."""

    def __init__(self, ground: Ground) -> None:
        self._ground, self._figures = ground, dict[int, _Figure]()
        self._gestures: dict[str | None, Event] = {}
        self.bodies: list[Body] = []
        self.tags: list[Tag] = []

    def update(
        self,
        users: Iterable[Companion],
        snapshot: Snapshot,
        events: Sequence[Event],
        eyes: tuple[float, ...],
        dt: float,
    ) -> None:
        made = [it for it in events if it.kind == "gesture" and it.detail["name"]]
        recent = (*self._gestures.values(), *made)
        shown = (it for it in recent if abs(snapshot.time - it.time) < GESTURE_SHOWN)
        self._gestures = {it.user: it for it in shown}
        known, self._figures, seen = self._figures, {}, []
        for user in users:
            if frame := user.frame:
                figure = self._figures[user.number] = self._move(known, user, snapshot, dt)
                if figure.body and (apart := math.dist(frame.head.position, eyes)) > TOO_NEAR:
                    seen.append((apart, user.number, user.name, frame, figure.body))
        seen.sort(key=lambda it: it[:2])
        self.bodies = [body for *_, body in seen]
        self.tags = [
            self._tag(name, frame)
            for apart, _, name, frame, _ in reversed(seen[:MOST_TAGS])
            if apart < TAGS_WITHIN
        ]

    def _move(
        self, known: dict[int, _Figure], user: Companion, snapshot: Snapshot, dt: float
    ) -> _Figure:
        figure, frame = known.get(user.number), user.frame
        if figure is None or figure.worn != user.worn:
            worn = _as_seen(user)
            tracker = Tracker(Calibration(worn.eye_height, worn.arm_span))
            figure = _Figure(user.worn, worn, Avatar(tracker, Solver(worn.build())))
        figure.waited += dt
        if frame and frame is not figure.frame and figure.waited:
            left, right = _shown(frame, 1), _shown(frame, -1)
            same = left is frame.left and right is frame.right
            shown = frame if same else replace(frame, left=left, right=right)
            floor = self._ground.height(frame.head.position[:2])
            figure.avatar.update(shown, floor, figure.waited)
            figure.frame, figure.waited, pose = frame, 0.0, figure.avatar.pose
            assert pose
            body = figure.body or Body(figure.shown.appearance, figure.shown.build(), pose)
            state = snapshot.users[user.name]
            if frame.gaze or state.target is None or state.ruled_out:
                gaze = frame.head.position + GAZE_REACH * (frame.gaze or frame.head).forward
            else:
                gaze = snapshot.eyes(snapshot.row(state.target))
            figure.body = body._replace(pose=pose, gaze=gaze)
        return figure

    def _tag(self, name: str, frame: InputFrame) -> Tag:
        made = self._gestures.get(name)
        gesture = made.detail["name"].replace("_", " ")[:40] if made else ""
        return cards.name_tag(name, gesture), frame.head.position + (0.0, 0.0, ABOVE_EYES)


def _as_seen(user: Companion) -> notes.Worn:
    """Those who have chosen no look of their own would otherwise all be alike."""
    worn = user.worn or notes.Worn(Appearance(), EYE_HEIGHT)
    if worn.appearance != Appearance():
        return worn
    return msgspec.structs.replace(
        worn, appearance=Appearance(top_colour=colour_for(user.number - 1))
    )


def _shown(frame: InputFrame, side: int) -> Hand | None:
    """A mouse's hand is level and has no trigger, and draws at arm's length before the face."""
    hand, eyes = frame.left if side > 0 else frame.right, frame.head.position
    if hand is None or not hand.gesturing or hand.trigger or any(hand.pose.numbers[4:6]):
        return hand
    (ahead, left, _), (w, x, y, z) = hand.pose.axes, hand.pose.numbers[3:]
    offset = hand.pose.position - eyes
    palm = eyes + offset - (1 - DRAWN_IN) * (offset @ ahead) * ahead + side * ASIDE * left
    return replace(hand, pose=Pose(palm, times((w, x, y, z), RAISED[side])))
