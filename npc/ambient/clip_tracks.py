"""The face and the gaze that go with some clips, whoever has started them."""

import math

import numpy as np
from numpy.typing import ArrayLike

from npc.animation.clip_layers import WALKS_ABOVE, ClipLayers, end_ambient
from npc.animation.face import EXPRESSIONS, MOUTH
from npc.blackboard import Blackboard
from npc.body.clips import CLIP_NAMES
from npc.body.pose import FACE_CHANNELS, NO_CLIP
from npc.body.pose_builder import envelope
from npc.body.shipped_clips.talking import laugh_pulses
from passerby_base.arrays import Bools, Floats, Records
from passerby_base.jit import njit

PHASES = np.linspace(0, 1, 96)
"""Those at which a track is sampled. Faces and eyes ease from one sample to the next."""
YAWNING = (-0.1, 0.9, 1.7, 1.0, 0.6, 0.7, -0.5)
STRAINING = (0.5, 0.3, 0.15, 1.0, 0.0, -0.3, -0.6)
WEARY = (-0.15, -0.1, 0.0, 0.3, 0.1, 0.2, -0.2)
SIGHING = (-0.2, 0.5, 0.3, 0.6, 0.8, 0.6, 0.0)
PUZZLED = (0.0, 0.2, 0.0, 0.1, 0.35, 0.6, -0.3)
SEARCHING = (0.15, 0.8, 0.08, 0.0, 0.1, 0.2, 0.3)
AHEAD = (0.0, 0.0, 4.0)
"""A gaze: radians to the left, radians up, and metres away."""
AT_WRIST = (-0.05, -0.85, 0.42)


def _track(rest: ArrayLike, *keys: tuple[ArrayLike, tuple[float, float, float, float]]) -> Floats:
    """Values at each of PHASES, which go from `rest` to each key's under its envelope."""
    track = np.tile(rest, (len(PHASES), 1))
    for values, phases in keys:
        track += envelope(PHASES, *phases)[:, None] * (values - track)
    return track


def _laughing(strength: float, pulses: int) -> Floats:
    smile = np.array(EXPRESSIONS["smile"])
    track = _track(smile, (smile + strength * (EXPRESSIONS["laugh"] - smile), (0, 0.1, 0.6, 1)))
    track[:, MOUTH] *= envelope(PHASES, 0, 0.08, 0.75, 1) * (1 + 0.3 * laugh_pulses(PHASES, pulses))
    return track


_NEUTRAL = EXPRESSIONS["neutral"]
FACES = {
    "laugh": _laughing(1.0, 11),
    "chuckle": _laughing(0.4, 8),
    "yawn": _track(_NEUTRAL, (WEARY, (0, 0.1, 0.9, 1)), (YAWNING, (0.05, 0.35, 0.6, 0.82))),
    "stretch": _track(_NEUTRAL, (STRAINING, (0.15, 0.35, 0.62, 0.8))),
    "bored": _track(_NEUTRAL, (WEARY, (0, 0.15, 0.85, 1)), (SIGHING, (0.24, 0.3, 0.38, 0.48))),
    "check_time": _track(_NEUTRAL, (PUZZLED, (0.2, 0.45, 0.7, 0.9))),
    "scratch_head": _track(_NEUTRAL, (PUZZLED, (0.1, 0.3, 0.7, 0.9))),
    "rub_neck": _track(_NEUTRAL, (WEARY, (0.1, 0.3, 0.7, 0.9))),
    "look_about": _track(_NEUTRAL, (SEARCHING, (0, 0.15, 0.85, 1))),
}
GAZES = {
    # A head that turned would meet the hand that is beside it.
    **dict.fromkeys(("yawn", "stretch", "scratch_head", "rub_neck"), _track(AHEAD)),
    "check_time": _track(AHEAD, (AT_WRIST, (0.08, 0.16, 0.72, 0.8))),
    "look_about": _track(
        AHEAD,
        ((0.9, 0.08, 8.0), (0.02, 0.1, 0.42, 0.5)),
        ((-0.9, 0.08, 8.0), (0.44, 0.52, 0.82, 0.9)),
    ),
}


def _by_number(tracks: dict[str, Floats], channels: int) -> Floats:
    """(clip, phase, channel), with NaN for those of our clips that have no track."""
    missing = np.full((len(PHASES), channels), np.nan)
    return np.array([tracks.get(name, missing) for name in CLIP_NAMES])


class ClipTracks:
    """Plays each clip's tracks, and ends the ambient clips of those who have other things to do.

    It steps after users and reflexes have claimed people's eyes, and before any ambient part has.
    """

    def __init__(self, board: Blackboard) -> None:
        self._board = board
        self._faces = _by_number(FACES, FACE_CHANNELS)
        self._gazes = _by_number(GAZES, 3)

    def step(self) -> None:
        board = self._board
        bodies = board.bodies
        _play_tracks(
            board.animator.layers,
            board.animator.library.timings,
            self._faces,
            self._gazes,
            bodies.positions,
            bodies.velocities,
            bodies.headings,
            bodies.eye_heights,
            board.is_busy,
            board.faces.passing,
            board.faces.is_passing,
            board.gaze.targets,
            board.gaze.contact,
        )


@njit(cache=True)
def _play_tracks(
    layers: ClipLayers,
    timings: Records,
    faces: Floats,
    gazes: Floats,
    positions: Floats,
    velocities: Floats,
    headings: Floats,
    eye_heights: Floats,
    is_busy: Bools,
    passing: Floats,
    is_passing: Bools,
    targets: Floats,
    contact: Floats,
) -> None:
    clips = layers.clips
    for row in range(len(clips)):
        clip = clips[row, 1]
        if clip == NO_CLIP:
            continue
        is_ours = clip < len(faces)
        takes_eyes = is_ours and not math.isnan(gazes[clip, 0, 0])
        walks = velocities[row, 0] ** 2 + velocities[row, 1] ** 2 > WALKS_ABOVE**2
        if is_busy[row] or walks or (takes_eyes and not math.isnan(targets[row, 0])):
            end_ambient(layers, row)
        if not (is_ours and layers.left[row]):
            continue
        sample = round(min(layers.times[row, 1] / timings[clip].end, 1.0) * (faces.shape[1] - 1))
        if not math.isnan(faces[clip, 0, 0]):
            is_passing[row] = True
            for channel in range(FACE_CHANNELS):
                passing[row, channel] = faces[clip, sample, channel]
        if takes_eyes:
            yaw = headings[row] + gazes[clip, sample, 0]
            pitch = gazes[clip, sample, 1]
            far = gazes[clip, sample, 2]
            targets[row, 0] = positions[row, 0] + far * math.cos(pitch) * math.cos(yaw)
            targets[row, 1] = positions[row, 1] + far * math.cos(pitch) * math.sin(yaw)
            targets[row, 2] = positions[row, 2] + eye_heights[row] + far * math.sin(pitch)
            contact[row] = 1.0
