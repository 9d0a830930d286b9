"""Draws a world and the people in it, a pass at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import moderngl
import numpy as np
from PIL import Image

from npc.arrays import Floats
from passerby.render.batches import FullScreen
from passerby.render.bodies import Bodies, Body
from passerby.render.camera import View
from passerby.render.context import raw_gl
from passerby.render.daylight import daylight
from passerby.render.ground_light import GroundLight
from passerby.render.happenings import Happenings
from passerby.render.imported import Imported
from passerby.render.imported.painter import Pass
from passerby.render.loose import Loose
from passerby.render.mirrors import Mirrors, reflected
from passerby.render.models import Models
from passerby.render.noise import NOISE_SIZE, noise
from passerby.render.people import People
from passerby.render.programs import FRAME, TEXTURE_UNITS, Programs
from passerby.render.quality import FINE, Quality
from passerby.render.scenery import Scenery
from passerby.render.shadows import FixedShadows, Shadows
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
        light = daylight(world.hour, world.ground.roof, world.ground.wall)
        self.programs = Programs(gl, eyes, (*light.constants(), f"SMOOTH {quality.smooth:d}"))
        self._samples = min(quality.samples, gl.max_samples)
        self._shadows = Shadows(gl, quality.shadow_size, quality.shadow_reach, light.sun)
        self._fixed_shadows = FixedShadows(
            gl, quality.fixed_shadow_size, light.sun, *_bounds(world)
        )
        # A scene of the user's own may have faces that are meant to be seen from behind.
        self._one_sided = moderngl.CULL_FACE if world.ground.scene is None else moderngl.NOTHING
        self._scenery = Scenery(self.programs, world, models, self.origin, quality)
        self._people = People(self.programs, models, self.origin, quality.detail)
        self._imported = Imported(self.programs, world, self.origin, quality.detail)
        self.bodies = Bodies(self.programs, self._people, self.origin)
        self._mirrors = Mirrors(self.programs, world, self.origin)
        self._happenings = Happenings(self.programs, self.origin)
        self._loose = [Loose(self.programs, self.origin)] if world.loose else []
        self._sky = FullScreen(gl, self.programs.load("rays", "sky"))
        self._frame = gl.buffer(reserve=FRAME.itemsize, dynamic=True)
        plan = GroundLight(world, lamps_lit=light.lamps > 0)
        self._ground_light = gl.texture(plan.pixels.shape[1::-1], 2, plan.pixels)
        self._ground_light.repeat_x = self._ground_light.repeat_y = False
        self._noise = gl.texture((NOISE_SIZE, NOISE_SIZE), 4, noise())
        self._noise.build_mipmaps()
        if not quality.smooth:
            self._noise.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        self._record = np.zeros(1, FRAME)
        self._fields = {name: self._record[name] for name in FRAME.names or ()}
        self._fields["sun"][0], self._fields["shadow_texel"][0] = light.sun, self._shadows.texel
        self._fields["ground_light_from_world"][0] = plan.mapping
        self._targets: list[moderngl.Framebuffer] = []

    def draw(
        self,
        snapshot: Snapshot,
        view: View,
        size: tuple[int, int],
        aloft: float = 0.0,
        *,
        bodies: Sequence[Body] = (),
    ) -> None:
        """`size` is that of one eye's picture.

        A view that is `aloft`, by so many metres, has its shadows below it, and sees with no haze.
        """
        gl, eyes = self.gl, self.programs.eyes
        shadows_moved = self._fixed_shadows.moves_for(view, self.origin)
        self._describe_frame(snapshot.time, view, size, shadows_moved, aloft)
        self._scenery.update(snapshot.obstacles)
        self.bodies.update(bodies)
        glasses = [] if aloft else self._mirrors.in_view(view)
        views = [*(reflected(view, it) for it in glasses), view]
        self._choose(snapshot, views[0])

        gl.disable_direct(CLIP_DISTANCE)
        gl.depth_func = "<="
        gl.enable_only(moderngl.DEPTH_TEST)
        if shadows_moved:
            self._fixed_shadows.begin()
            self._imported.draw_fixed_shadows(self._fixed_shadows.volumes)
            gl.enable(self._one_sided)
            self._scenery.draw_fixed_shadows(self._fixed_shadows.volumes)
            gl.disable(moderngl.CULL_FACE)
        self._shadows.begin()
        self._scenery.draw_shadows()
        self._happenings.draw_shadows()
        self._people.draw_shadows()
        self._imported.draw_shadows()
        for loose in self._loose:
            loose.update(snapshot.loose)
            loose.draw_shadows()
        self.bodies.draw(Pass.SHADOW)

        if eyes == 2:
            gl.enable_direct(CLIP_DISTANCE)
        target = self._target((eyes * size[0], size[1]))
        target.depth_mask = True
        target.use()
        target.clear()
        self._shadows.bind()
        self._fixed_shadows.bind()
        self._ground_light.use(TEXTURE_UNITS["ground_light"])
        self._noise.use(TEXTURE_UNITS["noise"])
        for glass, seen in zip(glasses, views, strict=False):
            self._look_from(view)
            self._mirrors.open(glass)
            gl.front_face = "cw"
            self._draw_world(snapshot, seen, chosen=seen is views[0], in_mirror=True)
            gl.front_face, target.depth_mask = "ccw", True
            gl.disable(moderngl.BLEND)
        if glasses:
            self._look_from(view)
            self._mirrors.close(glasses)
        self._draw_world(snapshot, view, chosen=not glasses, in_mirror=False)
        _free_dropped(gl)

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

    def _choose(self, snapshot: Snapshot, view: View) -> None:
        self._people.update(snapshot, view, self._shadows)
        self._imported.update(snapshot, view, self._shadows)
        self.bodies.choose(view, self._shadows)
        self._happenings.update(snapshot, view)

    def _draw_world(self, snapshot: Snapshot, view: View, *, chosen: bool, in_mirror: bool) -> None:
        gl = self.gl
        if not chosen:
            self._choose(snapshot, view)
        if in_mirror:
            self._look_from(view)
        self.bodies.draw(Pass.SOLID, reflected=in_mirror)
        self._imported.draw()
        gl.enable(self._one_sided)
        self._people.draw()
        self._happenings.draw()
        for loose in self._loose:
            loose.draw()
        self._scenery.draw(view)
        gl.disable(moderngl.CULL_FACE)
        self._sky.draw()

        gl.enable(moderngl.BLEND)
        gl.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._targets[0].depth_mask = False
        self._people.draw_footings()
        self._imported.draw_blended()
        self.bodies.draw(Pass.BLENDED, reflected=in_mirror)
        self._happenings.draw_blended()

    def _look_from(self, view: View) -> None:
        for side, eye in enumerate(view.eyes):
            self._fields["clip_from_world"][0, side] = eye.clip_from(self.origin).T
        self._fields["eye"][0] = view.pose.position - self.origin
        self._frame.write(self._record.tobytes())

    def _describe_frame(
        self, time: float, view: View, size: tuple[int, int], shadows_moved: bool, aloft: float
    ) -> None:
        fields = self._fields
        fields["shadow_from_world"][0] = self._shadows.follow(view, self.origin, aloft).T
        fields["time"][0] = time
        fields["screen"][0, :3] = *size, aloft == 0
        if shadows_moved:
            fields["fixed_shadow_from_world"][0] = self._fixed_shadows.matrix.T
            fields["fixed_shadow_texel"][0] = self._fixed_shadows.texel
        self._look_from(view)
        self._frame.bind_to_uniform_block(0)

    def _target(self, size: tuple[int, int]) -> moderngl.Framebuffer:
        if not self._targets or self._targets[0].size != size:
            gl, samples = self.gl, self._samples
            depth = gl.depth_renderbuffer(size, samples=samples)
            self._targets = [
                gl.framebuffer(gl.renderbuffer(size, samples=samples), depth),
                gl.framebuffer(gl.renderbuffer(size)),
            ]
        return self._targets[0]


def _free_dropped(gl: moderngl.Context) -> None:
    """As `gl.gc()`, which would raise on meeting anything that was released by hand."""
    while gl.objects:
        if release := getattr(gl.objects.popleft(), "release", None):
            release()


def _bounds(world: World) -> tuple[Floats, Floats]:
    """The corners of a box round everything that a shadow might be seen on."""
    ground = world.ground
    low, high = np.reshape(ground.area.bounds, (2, 2))
    heights = np.zeros(1) if ground.scene is None else ground.scene[..., 2]
    top = heights.max() + ground.wall_height + 8
    margin = 5 if ground.wall_height > 2 else 14
    return np.append(low - margin, heights.min() - 1), np.append(high + margin, top)
