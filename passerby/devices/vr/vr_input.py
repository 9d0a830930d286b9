"""From what a headset tracks in the user's room to input frames in the world."""

import math
from dataclasses import replace

import numpy as np

from passerby.devices.vr.call_button import CallButton
from passerby.devices.vr.headset import SIDES, Tracking
from passerby.devices.vr.playspace import Playspace
from passerby.devices.vr.reply_pointer import ReplyPointer
from passerby.devices.vr.sticks import Locomotion, Sticks
from passerby.devices.vr.stroke_buttons import StrokeButtons
from passerby.devices.vr.teleport import Arc, teleport_arc
from passerby.devices.vr.tracker_calibration import TrackerCalibration
from passerby.runner.locomotion import Walker, short_of_people
from passerby.settings import Settings
from passerby.ui.camera import Camera, Stereo
from worlds import Call, InputFrame, Pose, Snapshot, World

BLINK_SECONDS = 0.25
"""Seconds in which the view comes back from black after a teleport."""
VIGNETTES = {"off": 0.0, "light": 0.65, "strong": 1.0}
VIGNETTE_SECONDS = 0.15
LEAP = (0.4, 5.0)
"""Metres, and metres a second, beyond which it is the tracking that has moved and not the head."""
LONGEST_STEP = 0.25
"""Seconds of walking that a stalled frame is made up for."""


class VrInput:
    """A headset user's input frames, view and locomotion."""

    def __init__(self, world: World, *, knows_floor: bool = True) -> None:
        self.playspace = Playspace(world)
        self.triggers = StrokeButtons()
        self._sticks = Sticks()
        self._knows_floor = knows_floor
        self.frame = InputFrame(Walker(world).head, paused=True)
        self.view: Stereo | None = None
        self.arc: Arc | None = None
        self.fade = self.vignette = 0.0
        self.wants_recentring = True
        self.jumps = 0
        """A count of teleports, snap turns and the like."""
        self._seated: bool | None = None
        self._last_head: Pose | None = None
        self._blink = 0.0
        self._jumped = self._cancelled = False
        self._in_menu = False
        self._call_button = CallButton()
        self._call: Call | None = None
        self.replies = ReplyPointer()
        self.replies.list.chooser.on_choice = self._choose
        self._reply: str | None = None
        self._calibration = TrackerCalibration()

    def update(
        self,
        tracking: Tracking,
        snapshot: Snapshot,
        settings: Settings,
        *,
        in_menu: bool = False,
        records: bool = False,
    ) -> None:
        """Take in one picture's tracking. In a menu that `records`, triggers draw as outside."""
        elapsed = tracking.elapsed
        away = not (tracking.focused and tracking.view)
        clicks = in_menu and not records
        paused = in_menu or away
        if self.triggers.drawing and (clicks or in_menu != self._in_menu):
            self.drop_stroke()
        self._in_menu = in_menu
        self._read_triggers(tracking, paused=paused, suspended=away or clicks)
        pressing = bool(self.replies.pressing)
        self.wants_recentring |= tracking.recentred
        if self._call_button.read(tracking.controllers, elapsed, paused):
            self._call = Call()
        controllers = {} if paused else tracking.controllers
        busy = bool(self.triggers.drawing) or pressing
        locomotion = self._sticks.read(controllers, settings, busy=busy)
        if any(tracking.walk) and not paused:
            locomotion = locomotion._replace(walk=tracking.walk)
        if tracking.view is None:
            self.view = self.arc = self._last_head = None
            self.frame = replace(self.frame, paused=True)
            return
        self._anchor(tracking.view.pose, elapsed, settings.seated or not self._knows_floor)
        self._travel(locomotion, tracking.view.pose, tracking, snapshot, settings)
        # An arm that is held out to teleport or to reply is neither pointing nor offering a hand.
        steering = locomotion.aiming or any(held.steering for held in controllers.values())
        hands_free = settings.hands_free and not (steering or pressing)
        self._to_world(tracking.view, tracking, paused, hands_free)
        blocked = self.playspace.follow(self.frame.head.position, snapshot)
        self.fade = max(blocked, self._blink)
        self._blink -= elapsed / BLINK_SECONDS

    def frames(self, ticks: int) -> list[InputFrame]:
        """A frame for each tick. A jump in a picture with no tick is kept for the next tick."""
        frames = [self.frame] * ticks
        if ticks and (self._jumped or self._cancelled or self._call or self._reply is not None):
            frames[0] = replace(
                self.frame,
                teleported=self._jumped,
                cancelled=self._cancelled,
                call=self._call,
                reply=self._reply,
            )
            self._jumped = self._cancelled = False
            self._call = self._reply = None
        return frames

    def _read_triggers(self, tracking: Tracking, *, paused: bool, suspended: bool) -> None:
        """Give each trigger to the list of replies if it is pulled there, and else to strokes."""
        controllers = dict(tracking.controllers)
        is_free = not (paused or self.triggers.drawing or self.arc)
        pointing = controllers if is_free else {}
        room = self.playspace.pose
        for side in self.replies.update(self.frame.head, pointing, room, tracking.elapsed):
            self.triggers.disarm(side)
        for side in self.replies.pressing:
            controllers[side] = controllers[side]._replace(trigger=0.0)
        self._cancelled |= self.triggers.step(controllers, tracking.elapsed, suspended)

    def _choose(self, reply: str) -> None:
        self._reply = reply

    def _anchor(self, head: Pose, elapsed: float, seated: bool) -> None:
        """Recentre the room if that is wanted, and hold the user in place if the tracking leaps."""
        last, self._last_head = self._last_head, head
        if self.wants_recentring or seated != self._seated:
            self.playspace.set_height(head, seated=seated)
            self._blink = 1.0
            self._seated = seated
        if self.wants_recentring:
            self.playspace.recentre(head)
            self.wants_recentring = False
            self._jump()
        elif last and math.dist(last.position, head.position) > LEAP[0] + LEAP[1] * elapsed:
            self.playspace.place_head(head, self.playspace.feet, self.frame.head.heading)
            self._jump()

    def _travel(
        self,
        locomotion: Locomotion,
        head: Pose,
        tracking: Tracking,
        snapshot: Snapshot,
        settings: Settings,
    ) -> None:
        playspace = self.playspace
        seconds = min(tracking.elapsed, LONGEST_STEP)
        heading = playspace.pose.heading + head.heading
        pace = 0.0
        if locomotion.jump and self.arc and self.arc.lands:
            playspace.place_head(head, self.arc.points[-1, :2], heading)
            self._blink = 1.0
            self._jump()
        if locomotion.turn:
            playspace.turn(head, locomotion.turn * math.radians(settings.snap_turn))
            self._jump()
        if any(locomotion.walk) and seconds:
            ahead, left = locomotion.walk
            cos, sin = math.cos(heading), math.sin(heading)
            stride = settings.speed * seconds
            step = stride * np.array([ahead * cos - left * sin, ahead * sin + left * cos])
            pace = playspace.walk(short_of_people(step, playspace.feet, snapshot)) / stride
        playspace.climb(seconds)
        closed = VIGNETTES[settings.vignette] * min(3 * pace, 1.0)
        most = seconds / VIGNETTE_SECONDS
        self.vignette += min(max(closed - self.vignette, -most), most)
        self.arc = None
        if locomotion.aiming and (aim := tracking.controllers[locomotion.aiming].aim):
            eyes = np.append(playspace.feet, self.frame.head.position[2])
            aim = playspace.to_world(aim)
            self.arc = teleport_arc(
                aim, eyes, playspace.ground, playspace.sight, snapshot.positions
            )

    def _to_world(self, view: Stereo, tracking: Tracking, paused: bool, hands_free: bool) -> None:
        to_world = self.playspace.to_world
        one, other = (Camera(to_world(eye.pose), eye.tangents) for eye in view.eyes)
        self.view = Stereo(to_world(view.pose), (one, other))
        room = self.playspace.pose
        controllers = tracking.controllers
        left, right = (self.triggers.hand(side, controllers.get(side), room) for side in SIDES)
        gaze = to_world(tracking.gaze) if tracking.gaze else None
        self.frame = InputFrame(
            self.view.pose, left=left, right=right, gaze=gaze, paused=paused, hands_free=hands_free
        )
        if tracking.trackers:
            trackers = {name: to_world(pose) for name, pose in tracking.trackers.items()}
            floor = self.playspace.ground_height
            points = self._calibration.points(trackers, self.frame, floor, tracking.elapsed)
            self.frame = replace(self.frame, points=points)
        if tracking.bones:
            bones = {name: to_world(pose) for name, pose in tracking.bones.items()}
            self.frame = replace(self.frame, points={**self.frame.points, **bones})

    def _jump(self) -> None:
        self._jumped = True
        self.jumps += 1
        if self.triggers.drawing:
            self.drop_stroke()

    def drop_stroke(self) -> None:
        self.triggers.drop()
        self._cancelled = True
