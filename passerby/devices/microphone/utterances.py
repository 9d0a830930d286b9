"""Finds speech in what a microphone hears, a block at a time."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np
from scipy import signal

from passerby.audio.mixer import Samples
from passerby_base.arrays import Floats

RATE, BLOCK = 16_000, 320
"""What the recogniser expects, in blocks of 20 ms. The lengths below are in blocks."""
FLOOR_MEMORY, LEAD_IN, PAUSE, LONGEST, SYLLABLE, FEWEST_VOICED = 150, 12, 15, 125, 8, 4
ABOVE_FLOOR, SILENCE = 8.0, -70.0
"""Decibels over the noise floor at which something is heard, and the floor's own least."""
VOICED = 0.5
"""How like itself a sound must be, a pitch period later."""
PURE = 0.9
"""The share of a sound's power near one frequency that makes it a tone."""
LEAST_SWING = 2.0
"""Decibels by which the level of speech varies at least. That of a fan or a beep does not."""
SPEECH_BAND = signal.butter(2, (150, 3500), "bandpass", fs=RATE, output="sos")


class Utterance(NamedTuple):
    samples: Samples
    level: float
    """The level of its loudest syllable, in decibels from full scale."""


class _Block(NamedTuple):
    samples: Samples
    filtered: Floats
    level: float


def decibels(power: float) -> float:
    return 10 * math.log10(power + 1e-12)


class UtteranceDetector:
    """Cuts blocks into utterances. Each runs from a rise above the noise floor to a pause."""

    def __init__(self) -> None:
        self._filter = np.zeros((len(SPEECH_BAND), 2))
        self._levels: deque[float] = deque(maxlen=FLOOR_MEMORY)
        self._before: deque[_Block] = deque(maxlen=LEAD_IN)
        self._heard: list[_Block] = []
        self._quiet_for = 0
        self._threshold = 0.0
        self.level = SILENCE
        """The level of the last block."""

    def hear(self, samples: Samples) -> Utterance | None:
        filtered, self._filter = signal.sosfilt(SPEECH_BAND, samples / 32768, zi=self._filter)
        self.level = decibels(np.square(filtered).mean())
        self._levels.append(self.level)
        block = _Block(samples, filtered, self.level)
        if not self._heard:
            floor = sorted(self._levels)[len(self._levels) // 8]
            self._threshold = max(floor, SILENCE) + ABOVE_FLOOR
            if self.level < self._threshold:
                self._before.append(block)
                return None
        self._heard.append(block)
        self._quiet_for = 0 if self.level >= self._threshold else self._quiet_for + 1
        if self._quiet_for < PAUSE and len(self._heard) < LONGEST:
            return None
        before = list(self._before)
        heard, self._heard = self._heard, []
        self._before.clear()
        if not _is_speech(heard[: len(heard) - self._quiet_for]):
            return None
        powers = np.array([10 ** (block.level / 10) for block in heard])
        loudest = np.convolve(powers, np.ones(SYLLABLE) / SYLLABLE).max()
        sound = np.concatenate([block.samples for block in before + heard])
        return Utterance(sound, decibels(loudest))


def _is_speech(blocks: list[_Block]) -> bool:
    """Whether it has pitch (a clap has none), harmonics (a chime) and a varying level (a hum)."""
    if len(blocks) < SYLLABLE:
        return False
    levels = np.array([block.level for block in blocks])
    swing = np.ptp(np.percentile(np.convolve(levels[1:-1], np.ones(3) / 3, "valid"), (10, 90)))
    sound = np.concatenate([block.filtered for block in blocks])
    windows = np.lib.stride_tricks.sliding_window_view(sound, 2 * BLOCK)[::BLOCK]
    windows = windows[levels[1:] > levels.max() - 15]
    spectra = np.abs(np.fft.rfft(windows, 4 * BLOCK)) ** 2
    autocorrelation = np.fft.irfft(spectra)
    likeness = autocorrelation[:, RATE // 500 : RATE // 70].max(axis=1)
    pitched = likeness > VOICED * autocorrelation[:, 0]
    near_peak = np.abs(np.arange(spectra.shape[1]) - spectra.argmax(axis=1)[:, None]) <= 6
    pure = (spectra * near_peak).sum(axis=1) > PURE * spectra.sum(axis=1)
    return bool(swing >= LEAST_SWING and (pitched & ~pure).sum() >= FEWEST_VOICED)
