"""What is drawn over the world on a flat screen."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import moderngl
import numpy as np

from npc.arrays import Floats
from passerby.render import cards
from passerby.render.camera import Camera
from passerby.render.feedback import Feedback
from passerby.render.lines import Lines
from passerby.render.panels import Panels
from passerby.render.renderer import Renderer
from worlds import Snapshot, World
from worlds.snapshot import UserState

TRAIL_SECONDS, VERDICT_SECONDS = 0.6, 3.0
ABOVE_EYES = 0.27
MARGIN = 16
TRAIL_ROOM = np.array([0.45, 0.45, 0.27])
"""Metres from its start, along each axis, within which a trail at arm's length is on screen."""


@dataclass(frozen=True)
class Diagnostics:
    frame_seconds: float
    routes: Sequence[Floats]


@dataclass(frozen=True)
class Overlays:
    """What to show besides the state of the user and the people."""

    feedback: Feedback = field(default_factory=Feedback)
    help: cards.Rows = ()
    hint: str = ""
    crosshair: bool = False
    diagnostics: Diagnostics | None = None


class Hud:
    def __init__(self, renderer: Renderer, world: World, user: str) -> None:
        self._gl, self._user = renderer.gl, user
        self._panels, self._lines = Panels(renderer.gl), Lines(renderer.gl, renderer.origin)
        corners = np.pad(world.mesh.triangles, ((0, 0), (0, 0), (0, 1)), constant_values=0.035)
        self._edges = corners.reshape(-1, 3), np.roll(corners, 1, axis=1).reshape(-1, 3)

    def draw(
        self, snapshot: Snapshot, camera: Camera, size: tuple[int, int], overlays: Overlays
    ) -> None:
        self._size, self._scale = size, max(round(min(size[1] / 720, size[0] / 1000), 1), 0.8)
        state = snapshot.users.get(self._user)
        if overlays.diagnostics:
            self._draw_navigation(overlays.diagnostics.routes)
        self._gl.disable(moderngl.DEPTH_TEST)
        self._draw_over_heads(snapshot, camera, state)
        self._draw_gesture(overlays.feedback, snapshot.time)
        if overlays.crosshair:
            self._place(self._panels.texture(cards.dot, self._scale), 0.5, 0.5)
        if overlays.help:
            self._place(
                self._panels.texture(cards.card, "Passerby", overlays.help, self._scale), 0, 1
            )
        if overlays.hint:
            self._place(self._panels.texture(cards.label, "", overlays.hint, self._scale), 0, 0)
        if overlays.diagnostics:
            rows = (
                ("Frame", f"{1e3 * overlays.diagnostics.frame_seconds:.1f} ms"),
                ("People", f"{len(snapshot.ids):,}"),
                *describe_attention(snapshot, state),
            )
            self._place(self._panels.texture(cards.card, "Overlay", rows, self._scale), 1, 0)

    def _draw_navigation(self, routes: Sequence[Floats]) -> None:
        self._lines.draw(*self._edges, (0.05, 0.3, 0.55, 0.35), 1.2 * self._scale)
        if routes:
            starts, ends = (
                np.pad(np.vstack([r[part] for r in routes]), ((0, 0), (0, 1)), constant_values=0.05)
                for part in (slice(None, -1), slice(1, None))
            )
            self._lines.draw(starts, ends, (0.95, 0.35, 0.1, 0.9), 2.2 * self._scale)

    def _draw_over_heads(self, snapshot: Snapshot, camera: Camera, state: UserState | None) -> None:
        panels, scale = self._panels, self._scale
        held = state.target if state and state.ruled_out is None else None
        for npc_id in sorted({*snapshot.captions, *([] if held is None else [held])}):
            row = snapshot.row(npc_id)
            spot = camera.on_screen(snapshot.eyes(row) + (0, 0, ABOVE_EYES), self._size)
            if spot is None or not 0 <= spot[0] <= self._size[0]:
                continue
            x, y = spot
            if npc_id in snapshot.captions:
                texture = panels.texture(cards.speech, snapshot.captions[npc_id], scale)
            elif state and state.engaged:
                texture = panels.texture(cards.label, snapshot.names[row], "", scale)
            else:
                if state and state.dwell > 0.08:  # a sweeping gaze should not flash a ring on all
                    panels.draw_ring(x, max(y - 20 * scale, 20 * scale), 19 * scale, state.dwell)
                continue
            panels.draw(texture, x - texture.width / 2, max(y - texture.height, 4))

    def _draw_gesture(self, feedback: Feedback, time: float) -> None:
        strength = min(1 - (time - feedback.drawn_at) / TRAIL_SECONDS, 1.0)
        for trail in map(_in_view, feedback.trails) if strength > 0 else ():
            for colour, width in (((0.35, 0.2, 0.05, 0.5), 8.0), ((1.0, 0.82, 0.38, 1.0), 5.5)):
                faded = (*colour[:3], colour[3] * strength**2)
                self._lines.draw(trail[:-1], trail[1:], faded, width * self._scale)
        left = VERDICT_SECONDS - (time - feedback.read_at)
        if feedback.title and left > 0:
            texture = self._panels.texture(cards.label, feedback.title, feedback.note, self._scale)
            self._place(texture, 0.5, 0.96, min(3 * left, 1.0))

    def _place(
        self, texture: moderngl.Texture, across: float, down: float, opacity: float = 1
    ) -> None:
        """From 0, against the left or top margin, to 1, against the right or bottom."""
        margin = MARGIN * self._scale
        left = margin + across * (self._size[0] - texture.width - 2 * margin)
        top = margin + down * (self._size[1] - texture.height - 2 * margin)
        self._panels.draw(texture, left, top, opacity)


def _in_view(trail: Floats) -> Floats:
    """A mouse can draw far beyond the screen. Its trail shrinks to fit, and keeps its shape."""
    offsets = trail - trail[0]
    return trail[0] + offsets / max((np.abs(offsets) / TRAIL_ROOM).max(), 1.0)


def describe_attention(snapshot: Snapshot, state: UserState | None) -> cards.Rows:
    if state is None or state.target is None:
        return (("Looking at", "nobody"),)
    row = snapshot.row(state.target)
    distance = np.linalg.norm((snapshot.positions[row] - state.frame.head.position)[:2])
    who = ("Looking at", f"{snapshot.names[row]}, {distance:.1f} m")
    if state.ruled_out:
        return who, ("Not stopping", state.ruled_out)
    return who, ("Attention", "engaged" if state.engaged else f"dwell {state.dwell:.0%}")
