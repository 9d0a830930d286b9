"""The three stages, joined. Any can be replaced by whatever takes and gives the same."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from passerby.avatar.bones import with_bones
from passerby.avatar.pose import BodyPose
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from worlds import InputFrame, Snapshot


class TrackingStage(Protocol):
    """From an input frame to targets."""

    def targets(self, frame: InputFrame, floor: float) -> Targets: ...


class PoseStage(Protocol):
    """From targets to a pose."""

    proportions: Proportions

    def solve(self, targets: Targets, dt: float) -> BodyPose: ...


class PhysicsStage(Protocol):
    """From a pose to the one that the world allows."""

    def step(
        self, pose: BodyPose, dt: float, snapshot: Snapshot | None = None, *, jumped: bool = False
    ) -> BodyPose: ...


class Peers(Protocol):
    """Other programs, which may be sent a stage's result or put their own in its place."""

    def steer(self, targets: Targets, solved: BodyPose, dt: float) -> BodyPose:
        """The pose for the physics stage to follow."""

    def share(self, targets: Targets, pose: BodyPose | None) -> BodyPose | None:
        """The pose to draw."""


class Delay:
    """Hands on each frame's targets, once, on the frame nearest to so many seconds later."""

    def __init__(self, seconds: float = 0.0) -> None:
        self.seconds = seconds
        self._now = 0.0
        self._waiting = deque[tuple[float, Targets, float]]()

    def push(self, targets: Targets, dt: float) -> Iterator[tuple[Targets, float]]:
        """What is now due, each with the seconds that its own frame took."""
        self._now += dt
        self._waiting.append((self._now + self.seconds, targets, dt))
        while self._waiting and self._waiting[0][0] <= self._now + dt / 2:
            yield self._waiting.popleft()[1:]


@dataclass
class Avatar:
    """A user's body from frame to frame. `update` leaves its `targets` and `pose`."""

    tracker: TrackingStage
    solver: PoseStage | None
    """With none there is no body, only the targets' hands."""
    physical: PhysicsStage | None = None
    delay: Delay = field(default_factory=Delay)
    """It comes before the physical body, which so meets the world as it now is."""
    peers: Peers | None = None
    targets: Targets | None = None
    pose: BodyPose | None = None

    def update(
        self, frame: InputFrame, floor: float, dt: float, snapshot: Snapshot | None = None
    ) -> None:
        """Run the stages on a frame. `dt` is the seconds since the last call."""
        newest = self.tracker.targets(frame, floor)
        due = list(self.delay.push(newest, dt))
        if self.targets is None and not due:  # it stands there until the first is due
            due = [(newest, dt)]
        for self.targets, seconds in due:
            if self.solver:
                self.pose = self.solver.solve(self.targets, seconds)
                if self.targets.bones:
                    self.pose = with_bones(self.pose, self.targets, self.solver.proportions)
                if self.peers:
                    self.pose = self.peers.steer(self.targets, self.pose, seconds)
            if self.physical and self.pose:
                jumped = self.targets.jumped
                self.pose = self.physical.step(self.pose, seconds, snapshot, jumped=jumped)
            if self.peers:
                self.pose = self.peers.share(self.targets, self.pose)
