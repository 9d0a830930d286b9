"""Waves and beckons: swings of a raised hand, told apart by their axis and by the palm."""

import math
from collections.abc import Mapping

import numpy as np

from gestures.recognizer import Match
from gestures.spotting.oscillation import Rhythm, Swings, ongoing_swings
from gestures.tracks import Track
from passerby_base.arrays import Floats
from passerby_base.jit import njit

SIDE_TO_SIDE = Rhythm(0.04, 1.5, slowest=0.62, longest_pause=0.4, evenness=2.5)
"""Of the fingertips, in metres. Scratching spans less."""
FOLDING = Rhythm(math.radians(22), math.radians(260), slowest=0.6, longest_pause=0.4, evenness=3.0)
"""Of the forearm, wrist and fingers together, toward the palm's side."""
FIST_FOLD = math.radians(120)
SWINGS = 3
WAVE_HEIGHT = -0.33
"""Metres above the eyes. Arms that swing in walking stay under this."""
OVERHEAD, OVERHEAD_SWING = -0.05, 0.15
"""Metres. From this height up, one such sweep there and back is a wave."""
DEPTH = 0.8
"""The most that a wave spans toward and away from the performer, in widths. More is a throw."""
LOOP = 0.55
"""The most that its way back lies under or over its way there, in widths. More is a circle."""
BOUNCE = 0.1
"""Metres that the head may rise and fall meanwhile. More is a squat or a dance."""
HEAD_TURN, FOLLOWING = math.radians(35), math.radians(70)
"""The most that it may turn: people look at whomever they wave to. If the palm is shown, it may
follow someone who is passing."""
ASKEW = math.radians(20), math.radians(65)
"""How far aside an upright palm faces, when the trunk is not square to whom it waves at."""
CLAP, TALKING = 0.2, -0.26
"""Metres within which hands meet in a clap, and above the eyes under which they gesticulate."""
PALM_OUT = 0.4
"""The cosine from which the palm faces outward. Such a hand is neither clapping nor talking."""
BY_THE_HEAD = 0.2
"""Metres from the eyes within which a hand is busy with the face, hair or headset."""
BECKON_HEIGHT, BECKON_REACH = -0.65, 0.15
"""Metres above the eyes, and ahead of them."""
LEVEL = 0.45
"""The least cosine between the axis of a fold and the line of the shoulders."""
FROM_THE_WRIST = 0.16
"""Metres that a hand with its palm down or out may travel as it folds. More is a pat or a shoo."""
HANGING, UPRIGHT = math.radians(-20), math.radians(30)
"""The pitch of such a hand's fingers in a beckon, and in a flap. Between them it is patting."""


def wave_or_beckon(hands: Mapping[str, Track], side: str, head: Track) -> Match | None:
    """The wave or beckon that one of the hands is making as its track ends, if any."""
    hand = _squared_up(hands[side].as_right(side))
    tips = hand.tips
    swings = ongoing_swings(hand.times, tips[:, 0], SIDE_TO_SIDE)
    for count, height, size in ((SWINGS, WAVE_HEIGHT, 0.0), (2, OVERHEAD, OVERHEAD_SWING)):
        if len(swings.sizes) < count or np.abs(swings.sizes[-count:]).min() < size:
            continue
        last = swings.latest(count)
        width, _, depth = np.ptp(tips[last.rows], axis=0)
        is_flat = depth <= DEPTH * width and not _loops(tips, last, width)
        if is_flat and _is_raised(tips, last, height) and _may_wave(hand.rows(last.rows)):
            shows_palm = -hand.palm[last.rows, 2].mean() >= PALM_OUT
            is_idle = _talks(hand, last) or _meet(hands, hand.times[last.firsts[0]])
            if (shows_palm or not is_idle) and _faces_someone(hand, last, head, shows_palm):
                return Match("wave", "wave", 1 - 0.25 * depth / width)
    return _folding(hand)


def _squared_up(hand: Track) -> Track:
    """The track as seen from where an upright palm is facing, if that is somewhat aside."""
    lately = hand.since(hand.times[-1] - 0.6).axes.mean(axis=0)
    aside = math.atan2(lately[0, 1], -lately[2, 1])
    is_askew = lately[1, 0] > 0.6 and ASKEW[0] < abs(aside) < ASKEW[1]
    return hand.turned(aside) if is_askew else hand


def _is_raised(tips: Floats, swings: Swings, height: float) -> bool:
    """Whether the swings are that high. The first may begin lower, and the last end so."""
    between = tips[swings.lasts[0] : swings.firsts[-1] + 1, 1]
    return bool(between.min() >= height and tips[swings.rows, 1].min() >= height - 0.25)


def _loops(tips: Floats, swings: Swings, width: float) -> bool:
    middles = tips[(swings.firsts + swings.lasts) // 2, 1]
    return bool(np.abs(np.diff(middles)).max() > LOOP * width)


def _talks(hand: Track, swings: Swings) -> bool:
    return bool(hand.points[swings.lasts[0] : swings.firsts[-1] + 1, 1].mean() < TALKING)


def _faces_someone(hand: Track, swings: Swings, head: Track, shows_palm: bool) -> bool:
    """Whether the head keeps steady. If it sways, a hand that keeps still seems to swing."""
    sway = np.interp(hand.times, head.times, head.points[:, 0])[:, None]
    lately = head.since(hand.times[swings.firsts[0]] - 0.2)
    bounce, turn = np.ptp(lately.points[:, 1]), np.ptp(lately.angles()[:, 0])
    most = FOLLOWING if shows_palm else HEAD_TURN
    return bool(swings.sideways(sway) <= 0.5 and bounce <= BOUNCE and turn <= most)


def _meet(hands: Mapping[str, Track], start: float) -> bool:
    """Whether the hands have come together under the chin since that time."""
    paths = [hand.since(start).points for hand in hands.values()]
    if len(paths) < 2 or len(paths[0]) != len(paths[1]):
        return False
    is_near = np.linalg.norm(paths[0] - paths[1], axis=1) < CLAP
    return bool((is_near & (paths[0][:, 1] < OVERHEAD)).any())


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
    """A beckon, with the palm up or down, or a bye-bye flap."""
    swings = ongoing_swings(hand.times, _fold(hand.axes, hand.curls), FOLDING).latest(SWINGS)
    if len(swings.sizes) < SWINGS:
        return None
    hinge = hand.axes[swings.rows, 0, 2]  # how far the thumb's side is outward
    whole = hand.rows(slice(swings.firsts[1], swings.lasts[1] + 1))  # the others may be on the way
    middle = whole.points.mean(axis=0)
    _, lift, push = np.ptp(hand.points[swings.rows], axis=0)
    is_in_view = middle[1] >= BECKON_HEIGHT and -middle[2] >= BECKON_REACH
    if not is_in_view or np.linalg.norm(middle) <= BY_THE_HEAD or abs(hinge).min() < LEVEL:
        return None
    score = float(abs(hinge.mean()))
    if hinge.mean() > 0:
        return Match("come_here", "come_here", score)
    if max(lift, push) > FROM_THE_WRIST:
        return None
    closing = np.ptp(whole.curls[:, 2:].mean(axis=1))
    pitch = np.arcsin(whole.along[:, 1].clip(-1, 1)).mean() - FIST_FOLD * closing / 2
    if pitch <= HANGING:
        return Match("come_here", "come_here", score)
    is_flap = pitch >= UPRIGHT and middle[1] >= WAVE_HEIGHT - 0.1
    return Match("wave", "wave", score) if is_flap else None


@njit(cache=True)
def _fold(axes: Floats, curls: Floats) -> Floats:
    """Radians that the fingertips have turned toward the palm's side since a track began."""
    fold = np.zeros(len(axes))
    turned = 0.0
    for k in range(len(axes)):
        for axis in range(3 if k else 0):
            turned += axes[k, axis, 0] * axes[k - 1, axis, 1]
        fold[k] = turned + FIST_FOLD * (curls[k, 2] + curls[k, 3] + curls[k, 4]) / 3
    return fold
