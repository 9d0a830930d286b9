"""Hands the picture to a runtime, and puts right what the runtime does to our GL context."""

from typing import Any

import moderngl

from passerby.render.gl.context import context_finder, raw_gl

MOST_PENDING_ERRORS = 32


class EyeTextures:
    def __init__(self, window: Any, size: tuple[int, int]) -> None:
        self._window = window
        self._size = size
        self._gl = raw_gl()
        window.switch_to()
        self._current = context_finder()
        self._ours = self._current()
        self._target = self._gl.GLuint()
        self._gl.glGenFramebuffers(1, self._target)

    def fill(self, texture: int, picture: moderngl.Framebuffer, eye: int) -> None:
        """Copy one half of the picture. GL_FRAMEBUFFER_SRGB is off, so no value is converted."""
        gl = self._gl
        width, height = self._size
        gl.glDisable(gl.GL_FRAMEBUFFER_SRGB)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, picture.glo)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._target)
        attachment = gl.GL_DRAW_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D
        gl.glFramebufferTexture2D(*attachment, texture, 0)
        half = eye * width, 0, (eye + 1) * width, height
        gl.glBlitFramebuffer(*half, 0, 0, width, height, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glFramebufferTexture2D(*attachment, 0, 0)

    def flush(self) -> None:
        self._gl.glFlush()

    def reclaim_context(self) -> None:
        """Make our context current and clear its errors, after a runtime has used its own."""
        if self._current() != self._ours:
            self._window.switch_to()
        for _ in range(MOST_PENDING_ERRORS):
            if not self._gl.glGetError():
                break
