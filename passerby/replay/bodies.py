"""Solves the recorded users' bodies again, from their input and what they wore."""

import math
from typing import NamedTuple

from npc.arrays import Floats
from passerby.app.startup import stage
from passerby.avatar import notes
from passerby.avatar.appearance import USERS_COLOURS, Appearance, as_colour
from passerby.avatar.avatar import Avatar
from passerby.avatar.build import Build
from passerby.avatar.ik.solver import Solver
from passerby.avatar.targets import Targets
from passerby.avatar.tracking import EYE_HEIGHTS, Calibration, Tracker
from passerby.render.bodies import Body
from passerby.render.renderer import Renderer
from passerby.replay.player import Player
from worlds import TICK, Hand, InputFrame, Pose

TOO_NEAR = 0.4
"""Metres from a user's head within which the watcher would be inside it."""
SAMPLES = 9
"""Moments at which the height is taken of a user whose body was not noted."""


class _Solving(NamedTuple):
    worn: notes.Worn
    build: Build
    avatar: Avatar


class RecordedBodies:
    """They are neither delayed nor physical, whatever the user saw."""

    def __init__(self, player: Player, renderer: Renderer) -> None:
        recording = player.recording
        self._player, self._ground = player, recording.scenery.ground
        self._changes: dict[str | None, list[tuple[float, notes.Worn]]] = {}
        for note in (it for it in recording.notes if it.kind == notes.KIND):
            if worn := notes.worn_in(note.detail):
                self._changes.setdefault(note.user, []).append((note.time, worn))
        for user in (it for it in recording.users if it not in self._changes):
            plain = Appearance(top_colour=as_colour(colour_of(user, player)))
            self._changes[user] = [(0.0, notes.Worn(plain, self._tallest(user)))]
        looks = {it.appearance for changes in self._changes.values() for _, it in changes}
        self._characters = {it: notes.own_copy(it) for it in looks}
        for character in filter(None, self._characters.values()):
            renderer.bodies.prepare(character)
        self._solving: dict[str, _Solving] = {}
        self._seeks, self._time = 0, 0.0
        with stage("Compiling the users' bodies"):
            build, head = Build.of(1.6), Pose((0.0, 0.0, 1.6))
            pose = Solver(build).solve(Targets(head=head, right=Hand(head)), TICK)
            renderer.bodies.update([Body(Appearance(), build, pose, own=True)])

    def now(self, eye: Floats) -> list[Body]:
        player, bodies = self._player, []
        if player.seeks != self._seeks:
            self._seeks, self._solving = player.seeks, {}
        dt, self._time = player.time - self._time, player.time
        for user, state in player.latest.users.items():
            changes, frame = self._changes[user], state.frame
            worn = next((it for at, it in changes[::-1] if at <= player.time), changes[0][1])
            if user not in self._solving or self._solving[user].worn is not worn:
                build, tracker = worn.build(), Tracker(Calibration(worn.eye_height, worn.arm_span))
                self._solving[user] = _Solving(worn, build, Avatar(tracker, Solver(build)))
            _, build, avatar = self._solving[user]
            if dt > 0 or avatar.pose is None:
                avatar.update(frame, self._floor(frame), dt if dt > 0 else TICK)
            assert avatar.pose
            own, character = (
                math.dist(eye, frame.head.position) < TOO_NEAR,
                self._characters[worn.appearance],
            )
            bodies.append(Body(worn.appearance, build, avatar.pose, own, character))
        return bodies

    def _floor(self, frame: InputFrame) -> float:
        return self._ground.height(frame.head.position[:2])

    def _tallest(self, user: str) -> float:
        player = self._player
        times = (max(player.duration * k / (SAMPLES - 1), TICK) for k in range(SAMPLES))
        states = (player.recording.snapshot(it).users.get(user) for it in times)
        heights = [it.frame.head.position[2] - self._floor(it.frame) for it in states if it]
        return float(min(max(max(heights, default=1.62), EYE_HEIGHTS[0]), EYE_HEIGHTS[1]))


def colour_of(user: str, player: Player) -> int:
    return USERS_COLOURS[player.recording.users.index(user) % len(USERS_COLOURS)]
