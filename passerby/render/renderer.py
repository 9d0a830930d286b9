"""Draws a world and the people in it, a pass at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

import moderngl
import numpy as np
from PIL import Image

from passerby.render.batches import FullScreen
from passerby.render.camera import View
from passerby.render.context import raw_gl
from passerby.render.imported import Imported
from passerby.render.models import Models
from passerby.render.people import People
from passerby.render.programs import FRAME, TEXTURE_UNITS, Programs
from passerby.render.quality import FINE, Quality
from passerby.render.scenery import Scenery
from passerby.render.shadows import SUN, Shadows
from worlds import Snapshot, World

CLIP_DISTANCE = 0x3000
"""GL_CLIP_DISTANCE0, which keeps each eye to its half of the picture."""


class Renderer:
    """`draw` leaves its target bound and blending on, for whatever goes on top.

    With two eyes, one pass draws both, side by side.
    """

    def __init__(
        self,
        gl: moderngl.Context,
        world: World,
        models: Models,
        quality: Quality = FINE,
        eyes: int = 1,
    ) -> None:
        self.gl, self.origin = gl, np.array([*world.origin, 0.0])
        self.programs = Programs(gl, eyes)
        self._samples = min(quality.samples, gl.max_samples)
        self._shadows = Shadows(gl, quality.shadow_size, quality.shadow_reach)
        self._scenery = Scenery(self.programs, world, models, self.origin, quality.detail)
        self._people = People(self.programs, models, self.origin, quality.detail)
        self._imported = Imported(self.programs, world, self.origin, quality.detail)
        self._sky = FullScreen(gl, self.programs.load("rays", "sky"))
        self._frame = gl.buffer(reserve=FRAME.itemsize, dynamic=True)
        self._noise = _noise_texture(gl)
        self._targets: list[moderngl.Framebuffer] = []

    def draw(self, snapshot: Snapshot, view: View, size: tuple[int, int]) -> None:
        """`size` is that of one eye's picture."""
        gl, eyes = self.gl, self.programs.eyes
        self._describe_frame(snapshot.time, view, size)
        self._scenery.update(snapshot.obstacles)
        self._people.update(snapshot, view, self._shadows)
        self._imported.update(snapshot, view, self._shadows)

        gl.enable_only(moderngl.DEPTH_TEST)
        gl.disable_direct(CLIP_DISTANCE)
        gl.depth_func = "<="
        self._shadows.begin()
        self._scenery.draw_shadows(self._shadows)
        self._people.draw_shadows()
        self._imported.draw_shadows()

        if eyes == 2:
            gl.enable_direct(CLIP_DISTANCE)
        target = self._target((eyes * size[0], size[1]))
        target.depth_mask = True
        target.use()
        target.clear()
        self._shadows.bind()
        self._noise.use(TEXTURE_UNITS["noise"])
        self._people.draw()
        self._imported.draw()
        self._scenery.draw(view)
        self._sky.draw()

        gl.enable(moderngl.BLEND)
        gl.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        target.depth_mask = False
        self._people.draw_footings()
        self._imported.draw_blended()

    @contextmanager
    def solid(self, *, in_front: bool = False) -> Iterator[None]:
        """What is drawn within hides what is drawn behind it later. `in_front` forgets the rest."""
        target = self._targets[0]
        target.depth_mask = True
        if in_front:
            raw_gl().glClear(raw_gl().GL_DEPTH_BUFFER_BIT)
        yield
        target.depth_mask = False

    def show(self) -> None:
        """Copy the picture to the window."""
        self.gl.copy_framebuffer(self.gl.screen, self.resolved())

    def picture(self) -> Image.Image:
        resolved = self.resolved()
        image = Image.frombytes("RGB", resolved.size, resolved.read())
        return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    def resolved(self) -> moderngl.Framebuffer:
        """The picture, with one sample to the pixel, in the values that a display shows."""
        self.gl.copy_framebuffer(self._targets[1], self._targets[0])
        return self._targets[1]

    def _describe_frame(self, time: float, view: View, size: tuple[int, int]) -> None:
        frame = np.zeros((), FRAME)
        frame["clip_from_world"] = [eye.clip_from(self.origin).T for eye in view.eyes]
        frame["shadow_from_world"] = self._shadows.follow(view, self.origin).T
        frame["eye"], frame["time"] = view.pose.position - self.origin, time
        frame["sun"], frame["shadow_texel"] = SUN, self._shadows.texel
        frame["screen"] = *size, 0, 0
        self._frame.write(frame.tobytes())
        self._frame.bind_to_uniform_block(0)

    def _target(self, size: tuple[int, int]) -> moderngl.Framebuffer:
        if not self._targets or self._targets[0].size != size:
            for old in self._targets:
                for part in (*old.color_attachments, old.depth_attachment, old):
                    if part:
                        part.release()
            gl, samples = self.gl, self._samples
            depth = gl.depth_renderbuffer(size, samples=samples)
            self._targets = [
                gl.framebuffer(gl.renderbuffer(size, samples=samples), depth),
                gl.framebuffer(gl.renderbuffer(size)),
            ]
        return self._targets[0]


def _noise_texture(gl: moderngl.Context, size: int = 256) -> moderngl.Texture:
    """Noise that tiles, from broad billows in red to fine grain in alpha."""
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(size, 1 / size)] * 2))
    channels = []
    for seed, (finest, falloff) in enumerate(((40, 1.7), (50, 1.0), (60, 0.3), (110, 0.0))):
        white = np.fft.fft2(np.random.default_rng(seed).normal(size=(size, size)))
        shape = np.exp(-((frequency / finest) ** 2)) / np.maximum(frequency, 2) ** falloff
        channel = np.fft.ifft2(white * shape * (frequency > 0)).real
        channels.append(np.clip(0.5 + channel / channel.std() / 6, 0, 1))
    texture = gl.texture((size, size), 4, (255 * np.dstack(channels)).astype(np.uint8).tobytes())
    texture.build_mipmaps()
    return texture
