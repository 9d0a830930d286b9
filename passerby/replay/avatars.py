"""Solves the recorded users' avatars again, from their input and what they wore."""

import math

import numpy as np

from passerby.avatar.appearance import USERS_COLOURS, Appearance, hex_colour
from passerby.avatar.avatar import Avatar
from passerby.avatar.avatar_record import KIND, AvatarRecord, local_character, parse_avatar_record
from passerby.avatar.ik.solver import Solver
from passerby.avatar.posed_avatar import PosedAvatar
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from passerby.avatar.tracking import EYE_HEIGHTS, Tracker
from passerby.render.renderer import Renderer
from passerby.replay.player import Player
from passerby.runner.locomotion import EYE_HEIGHT
from passerby.runner.progress import progress
from passerby_base.arrays import Floats
from worlds import TICK, Hand, InputFrame, Pose

TOO_NEAR = 0.4
"""Metres from a user's head within which the viewer would be inside it."""
SAMPLES = 9
"""Moments at which the height is taken of a user whose avatar was not noted."""


class RecordedAvatars:
    """The users' avatars in a replay: neither delayed nor physical, whatever the user saw."""

    def __init__(self, player: Player, renderer: Renderer) -> None:
        recording = player.recording
        self._player = player
        self._ground = recording.scenery.ground
        self._changes: dict[str | None, list[tuple[float, AvatarRecord]]] = {}
        for note in recording.notes:
            if note.kind == KIND and (record := parse_avatar_record(note.detail)):
                self._changes.setdefault(note.user, []).append((note.time, record))
        for user in set(recording.users) - self._changes.keys():
            plain = Appearance(top_colour=hex_colour(colour_of(user, player)))
            self._changes[user] = [(0.0, AvatarRecord(plain, self._tallest(user)))]
        looks = {record.appearance for changes in self._changes.values() for _, record in changes}
        self._characters = {look: local_character(look) for look in looks}
        for character in filter(None, self._characters.values()):
            renderer.people.prepare(character)
        self._avatars: dict[str, tuple[AvatarRecord, Avatar]] = {}
        self._cuts = 0
        self._time = 0.0
        with progress("Compiling the users' bodies"):
            proportions = Proportions.of(1.6)
            head = Pose((0.0, 0.0, 1.6))
            pose = Solver(proportions).solve(Targets(head=head, right=Hand(head)), TICK)
            renderer.people.update([PosedAvatar(Appearance(), proportions, pose, own=True)])

    def now(self, eye: Floats) -> list[PosedAvatar]:
        player = self._player
        if player.cuts != self._cuts:
            self._cuts = player.cuts
            self._avatars = {}
        dt = player.time - self._time
        self._time = player.time
        bodies = []
        for user, state in player.latest.users.items():
            changes = self._changes[user]
            frame = state.frame
            so_far = [record for at, record in changes if at <= player.time]
            record = so_far[-1] if so_far else changes[0][1]
            if user not in self._avatars or self._avatars[user][0] is not record:
                self._avatars[user] = record, Avatar(Tracker(), Solver(record.proportions()))
            _, avatar = self._avatars[user]
            if dt > 0 or avatar.pose is None:
                avatar.update(frame, self._floor(frame), dt if dt > 0 else TICK)
            assert avatar.pose and avatar.solver
            own = math.dist(eye, frame.head.position) < TOO_NEAR
            character = self._characters[record.appearance]
            proportions = avatar.solver.proportions
            bodies.append(PosedAvatar(record.appearance, proportions, avatar.pose, own, character))
        return bodies

    def _floor(self, frame: InputFrame) -> float:
        return self._ground.height(frame.head.position)

    def _tallest(self, user: str) -> float:
        player = self._player
        times = (max(player.duration * k / (SAMPLES - 1), TICK) for k in range(SAMPLES))
        states = (player.recording.snapshot(time).users.get(user) for time in times)
        frames = (state.frame for state in states if state)
        heights = [frame.head.position[2] - self._floor(frame) for frame in frames]
        return float(np.clip(max(heights, default=EYE_HEIGHT), *EYE_HEIGHTS))


def colour_of(user: str, player: Player) -> int:
    return USERS_COLOURS[player.recording.users.index(user) % len(USERS_COLOURS)]
