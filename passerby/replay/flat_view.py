"""Draws a replay's moment for a flat screen, from a user's eyes, from anywhere, or from above."""

import math
from collections.abc import Sequence
from dataclasses import replace

import moderngl
import numpy as np

from passerby.render.overlay.hud import Hud, HudContent
from passerby.render.overlay.panels import PanelRenderer
from passerby.render.quality import Quality
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.replay.captions import log_card, warnings
from passerby.replay.gaze import gaze_of
from passerby.replay.player import Player
from passerby.replay.timeline import NARROWEST
from passerby.replay.users import WHITE, UserMarkers
from passerby.replay.viewpoints import FreeCamera, TopView
from passerby.runner.progress import progress
from passerby.ui.camera import Camera
from passerby.ui.feedback import Feedback
from passerby.ui.placement import MARGIN, OnScreen, screen_scale
from passerby.ui.shapes import Panel
from worlds.model.sight import Sight

DOTS_BELOW, MARKED_BELOW = 14.0, 35.0
"""Pixels to the metre under which the top view marks people with dots, and marks users."""


class FlatView:
    def __init__(self, gl: moderngl.Context, player: Player, quality: Quality, view: str) -> None:
        world = player.recording.scenery
        sight = Sight(world)
        self._player = player
        self.view = view
        self.bare = False
        """Whether to leave out the timeline and the events."""
        self.renderer = renderer = Renderer(gl, world, prepare_meshes(), quality)
        self.free = FreeCamera(world, sight)
        self.top = TopView(world)
        self._hud = Hud(renderer, world, "")
        self._users = UserMarkers(renderer, player, sight)
        self._panels = PanelRenderer(renderer.programs, renderer.origin)
        self._cuts = 0
        self._time = 0.0
        with progress("Compiling lines of sight"):
            sight.can_see(player.head.position, player.head.position + 1)

    def draw(self, size: tuple[int, int], bar: Sequence[Panel], help: Panel | None = None) -> None:
        """Draw the player's moment, under the timeline's layers `bar`."""
        player = self._player
        scale = screen_scale(size)
        snapshot = player.latest
        feedback = player.feedback.get(player.user, Feedback())
        camera, altitude = self._camera(size)
        avatars = self._users.avatars.now(camera.pose.position)
        self.renderer.draw(snapshot, camera, size, altitude, avatars=avatars)
        if self.view != "user":
            feedback = replace(feedback, trails=(), touched="")
        metre = size[1] / self.top.span(size) if altitude else 0.0
        if 0 < metre < DOTS_BELOW * scale:
            self.renderer.gl.disable(moderngl.DEPTH_TEST)
            self._users.dot(snapshot.positions + (0, 0, 1), WHITE, 3.5 * scale)
            self.renderer.gl.enable(moderngl.DEPTH_TEST)
        within = player.user if self.view == "user" else None
        self._users.draw(camera.pose.position, 2.2 * scale, through=bool(altitude), within=within)
        footer = 0.0 if self.bare else size[1] - bar_place(bar[0], size).top - MARGIN * scale
        self._hud.user = player.user
        content = HudContent(feedback, footer=footer, lift=0.3 * metre)
        self._hud.draw(snapshot, camera, size, content)
        if 0 < metre < MARKED_BELOW * scale:
            self._users.mark(10 * scale)
        if self.view == "user" and (state := snapshot.users.get(player.user)):
            self._users.dot(np.add(*gaze_of(state.frame))[None], WHITE, 4.5 * scale)
        if not self.bare:
            if lines := player.event_index.latest(player.time):
                self._stack([log_card(lines)], size, 0)
            for layer in bar:
                self._panels.draw(layer, bar_place(layer, size))
        self._stack([*warnings(player), *filter(None, [help])], size, 1)

    def _camera(self, size: tuple[int, int]) -> tuple[Camera, float]:
        player = self._player
        seconds = player.time - self._time if player.cuts == self._cuts else math.inf
        self._cuts = player.cuts
        self._time = player.time
        self.free.follow(player.head, seconds)
        if self.view == "top":
            self.top.follow(player.head, size)
            return self.top.camera(size)
        return Camera.for_screen(player.head if self.view == "user" else self.free.pose, size), 0.0

    def follow(self) -> None:
        """Go back to the user."""
        self.free.following = self.top.following = True
        self._cuts = 0

    def _stack(self, panels: Sequence[Panel], size: tuple[int, int], across: float) -> None:
        """Draw panels one under another, from a corner at the top."""
        lower = 0.0
        for panel in panels:
            place = OnScreen.aligned(panel, size, across, 0)
            self._panels.draw(panel, place._replace(top=place.top + round(lower)))
            lower += place.scale * (panel.height + 6)


def bar_width(size: tuple[int, int]) -> float:
    return max(size[0] / screen_scale(size) - 2 * MARGIN, NARROWEST)


def bar_place(bar: Panel, size: tuple[int, int]) -> OnScreen:
    return OnScreen.aligned(bar, size, 0.5, 1)
