"""Whoever wears the headset: from what is tracked in their room to input frames in the world."""

import math
from dataclasses import replace

import numpy as np

from passerby.devices.vr.headset import SIDES, Side, Tracking
from passerby.devices.vr.mounts import Mounts
from passerby.devices.vr.playspace import Playspace
from passerby.devices.vr.sticks import Sticks, Wishes
from passerby.devices.vr.teleport import Arc, throw
from passerby.devices.vr.triggers import Triggers
from passerby.devices.walker import Walker, short_of_people
from passerby.render.camera import Camera, Stereo
from passerby.settings import Settings
from worlds import Call, Hand, InputFrame, Pose, Snapshot, World

BLINK_SECONDS = 0.25
"""For which the view comes back from black after a teleport."""
VIGNETTES = {"off": 0.0, "light": 0.65, "strong": 1.0}
VIGNETTE_SECONDS = 0.15
LEAP = (0.4, 5.0)
"""Metres, and metres a second, beyond which it is the tracking that has moved and not the head."""
LONGEST_STEP = 0.25
"""Seconds of walking that a stalled frame is made up for."""


class Wearer:
    def __init__(self, world: World, *, knows_floor: bool = True) -> None:
        self.playspace, self.triggers, self._sticks = Playspace(world), Triggers(), Sticks()
        self._ground, self._knows_floor = world.ground, knows_floor
        self.frame = InputFrame(Walker(world).head, paused=True)
        self.view: Stereo | None = None
        self.arc: Arc | None = None
        self.fade = self.vignette = 0.0
        self.wants_recentring = True
        self.jumps = 0
        """It counts teleports, snap turns and the like."""
        self._seated: bool | None = None
        self._last_head: Pose | None = None
        self._blink, self._jumped, self._cancelled = 0.0, False, False
        self._in_menu = self._hands_free = self._call_held = False
        self._call: Call | None = None
        self._mounts = Mounts()

    def update(
        self,
        tracking: Tracking,
        snapshot: Snapshot,
        settings: Settings,
        *,
        in_menu: bool = False,
        records: bool = False,
    ) -> None:
        """Once for each picture. In a menu that `records`, triggers draw as they do outside."""
        away, clicks = not (tracking.focused and tracking.view), in_menu and not records
        paused, self._hands_free = in_menu or away, settings.hands_free
        if self.triggers.drawing and (clicks or in_menu != self._in_menu):
            self.drop_stroke()
        self._in_menu = in_menu
        self._cancelled |= self.triggers.step(
            tracking.controllers, tracking.elapsed, away or clicks
        )
        self.wants_recentring |= tracking.recentred
        self._read_call_button(tracking, paused)
        controllers = {} if paused else tracking.controllers
        wishes = self._sticks.read(controllers, settings, busy=bool(self.triggers.drawing))
        if any(tracking.walk) and not paused:
            wishes = wishes._replace(walk=tracking.walk)
        if tracking.view is None:
            self.view = self.arc = self._last_head = None
            self.frame = replace(self.frame, paused=True)
            return
        self._anchor(tracking.view.pose, tracking.elapsed, settings.seated or not self._knows_floor)
        self._travel(wishes, tracking.view.pose, tracking, snapshot, settings)
        self._place(tracking.view, tracking, paused)
        blocked = self.playspace.follow(self.frame.head.position, snapshot)
        self.fade, self._blink = (
            max(blocked, self._blink),
            self._blink - tracking.elapsed / BLINK_SECONDS,
        )

    def frames(self, ticks: int) -> list[InputFrame]:
        """A display faster than the simulation has pictures with no tick. No jump is lost to it."""
        frames = [self.frame] * ticks
        if ticks and (self._jumped or self._cancelled or self._call):
            frames[0] = replace(
                self.frame, teleported=self._jumped, cancelled=self._cancelled, call=self._call
            )
            self._jumped, self._cancelled, self._call = False, False, None
        return frames

    def _read_call_button(self, tracking: Tracking, paused: bool) -> None:
        held = any(controller.call for controller in tracking.controllers.values())
        if held and not (self._call_held or paused):
            self._call = Call()
        self._call_held = held

    def _anchor(self, head: Pose, elapsed: float, seated: bool) -> None:
        last, self._last_head = self._last_head, head
        if self.wants_recentring or seated != self._seated:
            self.playspace.set_height(head, seated=seated)
            self._blink, self._seated = 1.0, seated
        if self.wants_recentring:
            self.playspace.recentre(head)
            self.wants_recentring = False
            self._jump()
        elif last and math.dist(last.position, head.position) > LEAP[0] + LEAP[1] * elapsed:
            self.playspace.set_down(head, self.playspace.feet, self.frame.head.heading)
            self._jump()

    def _travel(
        self, wishes: Wishes, head: Pose, tracking: Tracking, snapshot: Snapshot, settings: Settings
    ) -> None:
        playspace, seconds = self.playspace, min(tracking.elapsed, LONGEST_STEP)
        heading, pace = playspace.pose.heading + head.heading, 0.0
        if wishes.jump and self.arc and self.arc.lands:
            playspace.set_down(head, self.arc.points[-1, :2], heading)
            self._blink = 1.0
            self._jump()
        if wishes.turn:
            playspace.turn(head, wishes.turn * math.radians(settings.snap_turn))
            self._jump()
        if any(wishes.walk) and seconds:
            (ahead, left), cos, sin = wishes.walk, math.cos(heading), math.sin(heading)
            stride = settings.speed * seconds
            step = stride * np.array([ahead * cos - left * sin, ahead * sin + left * cos])
            pace = playspace.walk(short_of_people(step, playspace.feet, snapshot)) / stride
        playspace.climb(seconds)
        closed = VIGNETTES[settings.vignette] * min(3 * pace, 1.0)
        most = seconds / VIGNETTE_SECONDS
        self.vignette += min(max(closed - self.vignette, -most), most)
        self.arc = None
        if wishes.aiming and (aim := tracking.controllers[wishes.aiming].aim):
            eyes = np.append(playspace.feet, self.frame.head.position[2])
            aim = playspace.to_world(aim)
            self.arc = throw(
                aim, eyes, self._ground, playspace.mesh, playspace.sight, snapshot.positions
            )

    def _place(self, view: Stereo, tracking: Tracking, paused: bool) -> None:
        to_world = self.playspace.to_world
        one, other = (Camera(to_world(eye.pose), eye.tangents) for eye in view.eyes)
        self.view = Stereo(to_world(view.pose), (one, other))
        left, right = (self._hand(side, tracking) for side in SIDES)
        gaze = to_world(tracking.gaze) if tracking.gaze else None
        self.frame = InputFrame(
            self.view.pose,
            left=left,
            right=right,
            gaze=gaze,
            paused=paused,
            hands_free=self._hands_free,
        )
        if tracking.trackers:
            worn = {name: to_world(pose) for name, pose in tracking.trackers.items()}
            floor = self._ground.height(self.playspace.feet)
            points = self._mounts.points(worn, self.frame, floor, tracking.elapsed)
            self.frame = replace(self.frame, points=points)
        if tracking.bones:
            bones = {name: to_world(pose) for name, pose in tracking.bones.items()}
            self.frame = replace(self.frame, points={**self.frame.points, **bones})

    def _hand(self, side: Side, tracking: Tracking) -> Hand | None:
        controller, last_seen = tracking.controllers.get(side), self.triggers.drawing.get(side)
        if controller and controller.palm:
            pose = self.playspace.to_world(controller.palm)
            return Hand(pose, bool(last_seen), trigger=controller.trigger, grip=controller.grip)
        return Hand(self.playspace.to_world(last_seen), True, tracked=False) if last_seen else None

    def _jump(self) -> None:
        self._jumped, self.jumps = True, self.jumps + 1
        if self.triggers.drawing:
            self.drop_stroke()

    def drop_stroke(self) -> None:
        self.triggers.drop()
        self._cancelled = True
