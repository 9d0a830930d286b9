"""The user's own body as a display has it: what they chose, kept in step with what they do."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from passerby.app.options import Options
from passerby.app.playback import Live
from passerby.app.startup import stage
from passerby.avatar import notes
from passerby.avatar.appearance import Appearance
from passerby.avatar.avatar import Avatar, Delay
from passerby.avatar.build import Build
from passerby.avatar.ik.solver import Solver
from passerby.avatar.saved import character_of, load
from passerby.avatar.tracking import Calibration, Tracker
from passerby.devices.walker import EYE_HEIGHT, Walker
from passerby.errors import PasserbyError
from passerby.render.bodies import Body
from passerby.render.renderer import Renderer
from passerby.settings import SavedSettings
from worlds import TICK, Hand, InputFrame, World, WorldError

if TYPE_CHECKING:
    from passerby.avatar.physics import PhysicalBody, Tuning
    from passerby.devices.lab.ubii.stages import Stages

STANDING = (1.2, 2.1)
"""The heights at which a headset is taken to be on the head of someone who stands."""


class Embodiment:
    """Whenever what is chosen or measured has changed, `update` makes the body anew."""

    def __init__(self, saved: SavedSettings) -> None:
        self._saved, self.latency = saved, 0.0
        self.asked: str | None = None
        """A mode that holds in place of the settings' own."""
        self.measured = False
        """Whether a headset has the user standing, so that their own height counts."""
        self.in_headset, self._guess = False, EYE_HEIGHT
        self.stages: Stages | None = None
        """Peers that do, or are sent, some of the body's stages."""
        self._physical: PhysicalBody | None = None
        self.wear(Appearance())
        if name := saved.current.appearance:
            try:
                self.wear(load(name))
            except (PasserbyError, WorldError) as error:  # no reason to end the walk
                print(f"You have the standard body today. {error}", file=sys.stderr)

    @property
    def mode(self) -> str:
        return self.asked or self._saved.current.avatar

    @property
    def own_eye_height(self) -> float:
        return (self._saved.current.eye_height or self._guess) if self.measured else EYE_HEIGHT

    @property
    def eye_height(self) -> float:
        """The body's. A display puts the user's eyes there."""
        return self.appearance.eye_height(self.own_eye_height)

    @property
    def bodies(self) -> list[Body]:
        pose = self._avatar.pose
        return [Body(self._worn.appearance, self._build, pose, True, self._shown)] if pose else []

    @property
    def gloves(self) -> tuple[Hand | None, Hand | None]:
        targets = None if self._avatar.solver else self._avatar.targets
        return (targets.left, targets.right) if targets else (None, None)

    @property
    def blocked(self) -> list[bool]:
        """Whether something holds the left hand back, and the right."""
        return [it > 0 for it in self._physical.blocked] if self._physical else [False, False]

    def ask(self, options: Options) -> None:
        """Before entering a world. Raises PasserbyError for a mode that cannot be had."""
        if options.avatar == "physical":
            physics_tuning()
        self.asked, self.latency = options.avatar, options.latency

    def wear(self, appearance: Appearance) -> None:
        self._character, self.appearance = character_of(appearance), appearance

    def guess_height(self, eye_height: float) -> bool:
        """It serves until the user calibrates. Returns whether someone could stand so tall."""
        if stands := STANDING[0] <= eye_height <= STANDING[1]:
            self._guess = round(eye_height, 3)
        return stands

    def enter(self, world: World, playback: Live, renderer: Renderer) -> None:
        """It leaves a rehearsed body, for the display to draw once and then to `restart`.

        That is so in any mode, since the menu may yet ask for one.
        """
        self._world, self._playback, self._renderer = world, playback, renderer
        walker = Walker(world)
        # Before, across, behind and lost: each takes its own way through the solver.
        places = (0.1, -0.3, 0.2), (-0.5, -0.3, 0.55), (-0.2, -0.4, 1.0), (0.1, -0.3, 0.2)
        hands = [*(Hand(walker.hand_at(*it)) for it in places), None]
        with stage("Compiling your body"):
            self._make()
            self._avatar.solver, self._avatar.delay = Solver(self._build), Delay()
            self._avatar.peers = None
            frames = [InputFrame(walker.head, right=right) for right in hands]
            for frame in (replace(frames[0], points={"Neck": walker.head}), *frames):
                self._avatar.update(frame, walker.floor, TICK, playback.latest)

    def restart(self) -> None:
        self._make()

    def update(self, frame: InputFrame, floor: float, dt: float, *, jumped: bool = False) -> None:
        """Once for each picture, with the newest poses."""
        if self._wanted() != self._worn:
            self._make()
        playback = self._playback
        self._avatar.update(
            replace(frame, teleported=True) if jumped else frame, floor, dt, playback.latest
        )
        for move in self._physical.moves() if self._physical else ():
            playback.order(move)
        playback.wear(self._worn)

    def _wanted(self) -> notes.Worn:
        span = self._saved.current.arm_span if self.in_headset else None
        return notes.Worn(self.appearance, self.eye_height, span, self.mode, self.latency)

    def _make(self) -> None:
        worn = self._wanted()
        self._build, self._shown = worn.build(), self._character
        self._physical = self._weigh(self._build) if worn.mode == "physical" else None
        if self._character:
            self._renderer.bodies.prepare(self._character)
        self._worn, self._avatar = (
            self._wanted(),
            Avatar(
                Tracker(Calibration(worn.eye_height, worn.arm_span)),
                None if worn.mode == "hands" else Solver(self._build),
                self._physical,
                Delay(worn.latency / 1000),
                self.stages.for_body(self._build) if self.stages else None,
            ),
        )

    def _weigh(self, build: Build) -> "PhysicalBody | None":
        """The settings may ask for one whose extra is gone, which need not end the walk."""
        from passerby.avatar.physics import PhysicalBody

        try:
            return PhysicalBody(build, self._world, physics_tuning())
        except (PasserbyError, WorldError) as error:
            print(f"Nothing will stop your hands, because {error}", file=sys.stderr)
            self.asked = "body"
            return None


def physics_tuning() -> "Tuning":
    """Raises if the extra is missing, or the user's file of gains is at fault."""
    from passerby.avatar.physics import read_tuning, tuning_file
    from passerby.avatar.physics.model import engine

    engine()
    return read_tuning(tuning_file())
