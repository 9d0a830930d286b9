"""Waves and beckons: swings of a raised hand, told apart by their axis and by the palm."""

import math

import numpy as np

from gestures.recognizer import Match
from gestures.spotting.oscillation import Rhythm, ongoing_swings
from gestures.tracks import Track
from passerby_base.arrays import Floats

SIDE_TO_SIDE = Rhythm(0.04, 1.5, slowest=0.7, longest_pause=0.4, evenness=3.0)
"""Of the fingertips, in metres. Scratching spans less."""
FOLDING = Rhythm(math.radians(22), math.radians(260), slowest=0.6, longest_pause=0.4, evenness=3.0)
"""Of the forearm, wrist and fingers together, toward the palm's side."""
FIST_FOLD = math.radians(120)
SWINGS = 3
WAVE_HEIGHT = -0.33
"""Metres above the eyes. Arms that swing in walking, and most talking hands, stay under this."""
OVERHEAD, OVERHEAD_SWING = -0.05, 0.15
"""Metres. From this height up, one such sweep there and back is a wave."""
SIDEWAYS = 0.75
"""The most that a wave swings toward and away from the performer, as a share."""
BY_THE_HEAD = 0.2
"""Metres from the eyes within which a hand is busy with the face, hair or headset."""
BECKON_HEIGHT, BECKON_REACH = -0.65, 0.15
"""Metres above the eyes, and ahead of them."""


def wave_or_beckon(hand: Track, head: Track) -> Match | None:
    """The wave or beckon that a right hand is making as its track ends, if any."""
    return _side_to_side(hand, head) or _folding(hand)


def _side_to_side(hand: Track, head: Track) -> Match | None:
    tips = hand.tips
    swings = ongoing_swings(hand.times, tips[:, 0], SIDE_TO_SIDE)
    for count, height, size in ((SWINGS, WAVE_HEIGHT, 0.0), (2, OVERHEAD, OVERHEAD_SWING)):
        if len(swings.sizes) < count:
            continue
        last = swings.latest(count)
        between = slice(last.lasts[0], last.firsts[-1] + 1)
        is_raised = tips[between, 1].min() >= height and tips[last.rows, 1].min() >= height - 0.25
        if not is_raised or np.abs(last.sizes).min() < size:
            continue
        sideways = last.sideways(tips[:, 2:])
        swayed = last.sideways(head.since(hand.times[0]).points[:, :1])
        if sideways <= SIDEWAYS and swayed <= 0.5 and _may_wave(hand.rows(last.rows)):
            return Match("wave", "wave", 1 - sideways / 3)
    return None


def _may_wave(hand: Track) -> bool:
    """Whether the hand is clear of the head, and is neither drooping, palm up nor pointing."""
    _, index, middle, _, _ = hand.curls.mean(axis=0)
    return bool(
        np.linalg.norm(hand.points.mean(axis=0)) > BY_THE_HEAD
        and hand.along[:, 1].mean() > -0.3
        and hand.palm[:, 1].mean() < 0.6
        and not middle - index > 0.5
    )


def _folding(hand: Track) -> Match | None:
    swings = ongoing_swings(hand.times, _fold(hand), FOLDING).latest(SWINGS)
    if len(swings.sizes) < SWINGS:
        return None
    hand = hand.rows(swings.rows)
    middle = hand.points.mean(axis=0)
    hinge = hand.axes[:, :, 2].mean(axis=0)
    level = abs(hinge[0])  # the hinge lies from side to side in all of these
    if level < 0.65 or middle[1] < BECKON_HEIGHT or -middle[2] < BECKON_REACH:
        return None
    if np.linalg.norm(middle) <= BY_THE_HEAD:
        return None
    rise = hand.along[:, 1].mean()
    if hinge[0] > 0 or rise < -0.3:  # the thumb is outward, so the palm is up; or the fingers hang
        return Match("come_here", "come_here", level)
    return Match("wave", "wave", level) if rise > 0.4 and middle[1] > WAVE_HEIGHT - 0.1 else None


def _fold(hand: Track) -> Floats:
    """Radians that the fingertips have turned toward the palm's side since the track began."""
    steps = np.einsum("ij,ij->i", hand.along[1:], hand.palm[:-1])
    return np.append(0.0, steps.cumsum()) + FIST_FOLD * hand.curls[:, 2:].mean(axis=1)
