"""Draws the recorded users from outside: where they stand, what they look at, and their strokes."""

import math

import moderngl
import numpy as np

from passerby.render.overlay.lines import Colour, LineRenderer
from passerby.render.renderer import Renderer
from passerby.replay.avatars import TOO_NEAR, RecordedAvatars, colour_of
from passerby.replay.gaze import landing
from passerby.replay.player import Player
from passerby_base.arrays import Floats
from worlds import InputFrame
from worlds.model.sight import Sight

RING = 0.45 * np.array([(math.cos(a), math.sin(a)) for a in np.linspace(0, math.tau, 33)])
EDGE: Colour = (0.05, 0.07, 0.1, 0.55)
WHITE: Colour = (1.0, 1.0, 1.0, 1.0)


class UserMarkers:
    """The users' avatars, and the lines and dots that are drawn for them."""

    def __init__(self, renderer: Renderer, player: Player, sight: Sight) -> None:
        self._renderer = renderer
        self._player = player
        self._sight = sight
        self._ground = player.recording.scenery.ground
        self.avatars = RecordedAvatars(player, renderer)
        self._lines = LineRenderer(renderer.programs, renderer.origin)

    def draw(
        self, eye: Floats, width: float, *, through: bool = False, within: str | None = None
    ) -> None:
        """Draw each user's ring, gaze and strokes.

        `width` is that of a thin line, in pixels. `through` lets nothing hide the lines.
        The user `within` whose head the picture is taken is left out.
        """
        player = self._player
        gl = self._renderer.gl
        shown = [
            (state.frame, colour_of(user, player))
            for user, state in player.latest.users.items()
            if math.dist(eye, state.frame.head.position) > TOO_NEAR
        ]
        if through:
            gl.disable(moderngl.DEPTH_TEST)
        for frame, colour in shown:
            ring = self._ground.onto(frame.head.position[:2] + RING) + (0, 0, 0.04)
            self._lines.draw(ring[:-1], ring[1:], _rgba(colour), 1.3 * width)
            self._draw_gaze(frame, _rgba(colour), width)
        gl.disable(moderngl.DEPTH_TEST)  # from behind, a user's own body hides their strokes
        for user, feedback in player.feedback.items():
            for trail in () if user == within else feedback.trails:
                self._lines.draw_trail(trail, player.latest.time - feedback.drawn_at, 1.7 * width)
        gl.enable(moderngl.DEPTH_TEST)

    def mark(self, width: float) -> None:
        """Draw a dot for each user, to find them by from far above."""
        for user, state in self._player.latest.users.items():
            head = state.frame.head.position[None]
            self.dot(head, WHITE, 1.4 * width)
            self._lines.draw(head, head, _rgba(colour_of(user, self._player)), width)

    def dot(self, points: Floats, colour: Colour, width: float) -> None:
        self._lines.draw(points, points, EDGE, width + 2.5)
        self._lines.draw(points, points, colour, width)

    def _draw_gaze(self, frame: InputFrame, colour: Colour, width: float) -> None:
        end, lands = landing(frame, self._player.latest, self._ground, self._sight)
        eyes = frame.head.position[None]
        ends = end[None]
        self._lines.draw(eyes, ends, EDGE, 1.7 * width)
        self._lines.draw(eyes, ends, colour, width)
        if lands:
            self.dot(ends, colour, 4.2 * width)
            self._lines.draw(ends, ends, WHITE, 1.8 * width)


def _rgba(colour: int) -> Colour:
    red, green, blue = (byte / 255 for byte in colour.to_bytes(3))
    return red, green, blue, 1.0
