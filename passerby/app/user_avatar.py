"""The user's avatar as a display has it: what they chose, kept in step with what they do."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from passerby.app.snapshot_source import LiveWorld
from passerby.avatar.appearance import Appearance
from passerby.avatar.avatar import Avatar, Delay
from passerby.avatar.avatar_record import AvatarRecord
from passerby.avatar.ik.solver import Solver
from passerby.avatar.posed_avatar import PosedAvatar
from passerby.avatar.saved_appearances import character_of, load
from passerby.avatar.tracking import Tracker
from passerby.render.renderer import Renderer
from passerby.runner.locomotion import EYE_HEIGHT, Walker
from passerby.runner.options import Options
from passerby.runner.progress import progress
from passerby.settings import SavedSettings
from passerby_base.errors import PasserbyError
from worlds import TICK, Hand, InputFrame, World

if TYPE_CHECKING:
    from passerby.avatar.physics import PhysicalBody, Tuning
    from passerby.devices.lab.ubii.stages import Stages

STANDING = (1.2, 2.1)
"""The heights at which a headset is taken to be on the head of someone who stands."""


class UserAvatar:
    """The user's avatar. `update` makes it anew whenever what is chosen or measured has changed."""

    def __init__(self, saved: SavedSettings) -> None:
        self._saved = saved
        self.latency = 0.0
        self.mode_override: str | None = None
        """A mode that holds in place of the settings' own."""
        self.measured = False
        """Whether a headset has the user standing, so that their own height counts."""
        self.in_headset = False
        self._guessed_height = EYE_HEIGHT
        self.stages: Stages | None = None
        """Peers that do, or are sent, some of the body's stages."""
        self._physical: PhysicalBody | None = None
        self._record: AvatarRecord
        """What the present body was made from."""
        self.wear(Appearance())
        if name := saved.current.appearance:
            try:
                self.wear(load(name))
            except PasserbyError as error:  # no reason to end the walk
                print(f"You have the standard body today. {error}", file=sys.stderr)

    @property
    def mode(self) -> str:
        return self.mode_override or self._saved.current.avatar

    @property
    def own_eye_height(self) -> float:
        if not self.measured:
            return EYE_HEIGHT
        return self._saved.current.eye_height or self._guessed_height

    @property
    def eye_height(self) -> float:
        """The height of the body's eyes, where a display puts the user's."""
        return self.appearance.eye_height(self.own_eye_height)

    @property
    def avatars(self) -> list[PosedAvatar]:
        if not (pose := self._avatar.pose):
            return []
        appearance = self._record.appearance
        return [PosedAvatar(appearance, self._proportions, pose, True, self._drawn_character)]

    @property
    def gloves(self) -> tuple[Hand | None, Hand | None]:
        targets = None if self._avatar.solver else self._avatar.targets
        return (targets.left, targets.right) if targets else (None, None)

    @property
    def blocked(self) -> list[bool]:
        """Whether something holds the left hand back, and the right."""
        return [hand > 0 for hand in self._physical.blocked] if self._physical else [False, False]

    def ask(self, options: Options) -> None:
        """Set the mode and latency for the next world. A mode that cannot be had raises."""
        if options.avatar == "physical":
            physics_tuning()
        self.mode_override = options.avatar
        self.latency = options.latency

    def wear(self, appearance: Appearance) -> None:
        self._character = character_of(appearance)
        self.appearance = appearance

    def guess_height(self, eye_height: float) -> bool:
        """Use a height until the user calibrates. Returns whether someone could stand so tall."""
        if stands := STANDING[0] <= eye_height <= STANDING[1]:
            self._guessed_height = round(eye_height, 3)
        return stands

    def enter(self, world: World, source: LiveWorld, renderer: Renderer) -> None:
        """Compile the solver, and leave a posed body for the display to draw once and `restart`.

        That is so in any mode, since the menu may yet ask for one.
        """
        self._world = world
        self._source = source
        self._renderer = renderer
        walker = Walker(world)
        # Before, across, behind and lost: each takes its own way through the solver.
        places = (0.1, -0.3, 0.2), (-0.5, -0.3, 0.55), (-0.2, -0.4, 1.0), (0.1, -0.3, 0.2)
        hands = [*(Hand(walker.hand_at(*place)) for place in places), None]
        with progress("Compiling your body"):
            self.restart()
            self._avatar.solver = Solver(self._proportions)
            self._avatar.delay = Delay()
            self._avatar.peers = None
            frames = [InputFrame(walker.head, right=right) for right in hands]
            for frame in (replace(frames[0], points={"Neck": walker.head}), *frames):
                self._avatar.update(frame, walker.floor, TICK, source.latest)

    def update(self, frame: InputFrame, floor: float, dt: float, *, jumped: bool = False) -> None:
        """Pose the body, once for each picture."""
        if self._wanted() != self._record:
            self.restart()
        if jumped:
            frame = replace(frame, teleported=True)
        self._avatar.update(frame, floor, dt, self._source.latest)
        for move in self._physical.moves() if self._physical else ():
            self._source.submit(move)
        self._source.wear(self._record)

    def restart(self) -> None:
        """Make the body anew."""
        wanted = self._wanted()
        self._proportions = wanted.proportions()
        self._physical = self._physical_body() if wanted.mode == "physical" else None
        self._drawn_character = self._character
        if self._character:
            self._renderer.people.prepare(self._character)
        self._record = self._wanted()  # the mode is another if there is no physical body after all
        self._avatar = Avatar(
            Tracker(),
            None if wanted.mode == "hands" else Solver(self._proportions),
            self._physical,
            Delay(wanted.latency / 1000),
            self.stages.for_body(self._proportions) if self.stages else None,
        )

    def _wanted(self) -> AvatarRecord:
        span = self._saved.current.arm_span if self.in_headset else None
        return AvatarRecord(self.appearance, self.eye_height, span, self.mode, self.latency)

    def _physical_body(self) -> "PhysicalBody | None":
        """A physical body, or None if its extra is gone, which need not end the walk."""
        from passerby.avatar.physics import PhysicalBody

        try:
            return PhysicalBody(self._proportions, self._world, physics_tuning())
        except PasserbyError as error:
            print(f"Nothing will stop your hands, because {error}", file=sys.stderr)
            self.mode_override = "body"
            return None


def physics_tuning() -> "Tuning":
    """The physical body's gains. Raises if the extra is missing, or the user's file is at fault."""
    from passerby.avatar.physics import read_tuning, tuning_file
    from passerby.avatar.physics.model import import_mujoco

    import_mujoco()
    return read_tuning(tuning_file())
