"""The parts of a take that may be the gesture, measured once for every style of template."""

from typing import NamedTuple

from gestures.gesture import Gesture
from gestures.matching.cloud import is_planar, resample, winding
from gestures.preprocessing import trace
from gestures.segmentation import Segment, segments
from gestures.whole_hand import WholeHand
from passerby_base.arrays import Floats


class Candidate(NamedTuple):
    """A segment, with its resampled path and its measures."""

    segment: Segment
    path: Floats
    winding: float
    is_planar: bool
    posture: Floats | None
    """The hand's, if the path is that of the fingertips."""

    @property
    def two_hands(self) -> bool:
        return self.path.shape[1] == 6


def candidates(gesture: Gesture, whole_hand: bool, classic: bool) -> list[Candidate]:
    """The likeliest first, from the palm's path or from that of the `whole_hand`."""
    hand = WholeHand.of(gesture) if whole_hand else None
    whole = hand.trace if hand else trace(gesture, despike=not classic)
    found = []
    for segment in [Segment(whole, slice(None), 1.0, 1.0)] if classic else segments(whole):
        path = resample(segment.trace)
        posture = hand.posture(segment.rows) if hand else None
        found.append(Candidate(segment, path, winding(path), is_planar(path), posture))
    return found
