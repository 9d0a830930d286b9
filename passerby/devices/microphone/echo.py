"""Tells the user's voice from our own sound, coming back out of loudspeakers."""

from collections import deque

import numpy as np
from scipy.ndimage import maximum_filter1d

from passerby.devices.microphone.utterances import BLOCK, SILENCE, Utterance, decibels

MEMORY, STRETCH, DELAY = 3000, 25, 15
"""In blocks: a minute, the half second whose peaks are compared, and the longest way round."""
ALIKE, MARGIN = 8.0, 8.0
"""Decibels within which two outputs are as loud, and by which a voice must beat the echo."""


class EchoFilter:
    """Learns how loud the microphone gets when we play this loud or louder."""

    def __init__(self) -> None:
        self._levels: deque[tuple[float, float]] = deque(maxlen=MEMORY)

    def observe(self, heard: float, played_power: float) -> None:
        self._levels.append((heard, decibels(played_power)))

    def explains(self, utterance: Utterance) -> bool:
        heard, played = np.array(self._levels).T
        blocks = len(utterance.samples) // BLOCK
        now = played[-blocks - DELAY :].max()
        if now < SILENCE:
            return False
        ends = np.arange(len(heard), 0, -STRETCH)
        played_peaks = np.array([played[max(end - STRETCH - DELAY, 0) : end].max() for end in ends])
        heard_peaks = np.array([heard[max(end - STRETCH, 0) : end].max() for end in ends])
        # A stretch that holds only the tail of what we played would hide how much comes back.
        heard_peaks = maximum_filter1d(heard_peaks, 3, mode="constant", cval=SILENCE)
        coupling = np.median((heard_peaks - played_peaks)[played_peaks > now - ALIKE])
        return bool(heard[-blocks:].max() < now + coupling + MARGIN)
