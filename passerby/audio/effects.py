"""Generates a bang, a crate's crash, the brush of clothes, a slap and a street musician's tune."""

from collections.abc import Callable

import numpy as np

from passerby.audio.mixer import RATE, Samples
from passerby.audio.synthesis import as_samples, band, envelope
from passerby_base.arrays import Floats

BEAT = 0.5
CHORDS = ((48, 4), (45, 3), (41, 4), (43, 4), (48, 4), (45, 3), (43, 4), (48, 4))
"""A bar each: the root as a MIDI note, and the semitones up to the third."""
MUSIC_SECONDS = 4 * len(CHORDS) * BEAT
TUNE = (
    *(76, 0, 79, 76, 74, 72, 0, 74, 76, 0, 72, 69, 72, 0, 0, 0),
    *(69, 72, 77, 0, 76, 74, 72, 0, 74, 0, 71, 74, 79, 0, 0, 0),
    *(76, 0, 79, 81, 79, 76, 0, 74, 72, 0, 76, 72, 69, 0, 0, 72),
    *(74, 0, 79, 74, 71, 0, 74, 0, 72, 0, 0, 0, 0, 0, 72, 74),
)
"""Half a beat each. 0 lets the last note ring."""


def bang(rng: np.random.Generator) -> Samples:
    """A crack and a thump, and their rumble coming back from all around."""
    burst = _bursts(1.5, rng)
    crack, thump = burst(0, 0.0002, 0.018, 1800, 2.0), burst(0, 0.001, 0.07, 130, 1.2)
    return as_samples(crack + thump + 0.16 * burst(0.04, 0.03, 0.24, 420, 1.8), 0.075)


def crash(rng: np.random.Generator) -> Samples:
    """Wood lands, splinters and bounces, and what was in it patters after."""
    burst = _bursts(1.0, rng)
    sound = burst(0, 0.001, 0.05, 110, 0.9) + 0.7 * burst(0, 0.0003, 0.025, 2200, 1.3)
    for delay, strength in ((0, 1.0), (0.035, 0.5), (0.25, 0.45), (0.29, 0.2)):
        sound += strength * burst(delay, 0.0005, 0.035, rng.uniform(300, 700), 0.5)
    for delay in rng.uniform(0.3, 0.75, 6):
        sound += 0.12 * burst(delay, 0.002, 0.015, 220, 0.8)
    return as_samples(sound, 0.07)


def brush(rng: np.random.Generator) -> Samples:
    burst = _bursts(0.4, rng)
    return as_samples(burst(0, 0.008, 0.04, 140, 0.8) + 0.3 * burst(0, 0.05, 0.06, 2600, 1.1), 0.04)


def slap(rng: np.random.Generator) -> Samples:
    """Two palms meet: a crack, over the hollow between them."""
    burst = _bursts(0.25, rng)
    crack, hollow = burst(0, 0.0002, 0.008, 2400, 1.4), burst(0, 0.0005, 0.016, 900, 0.7)
    return as_samples(crack + 0.8 * hollow, 0.035)


def music() -> Samples:
    """A loop for plucked strings: a bass, broken chords and a tune."""
    notes = [(k / 2, note, 1.0) for k, note in enumerate(TUNE) if note]
    for bar, (root, third) in enumerate(CHORDS):
        picked = (0, 12, 12 + third, 19, 7, 12, 12 + third, 19)
        for k, up in enumerate(picked):
            notes.append((4 * bar + k / 2, root + up, 0.35 if k % 4 else 0.8))
    strings = {note: _plucked(note) for note in {note for _, note, _ in notes}}
    length = round(MUSIC_SECONDS * RATE)
    sound = np.zeros(length + 2 * RATE)
    for beat, note, strength in notes:
        start = round(beat * BEAT * RATE)
        sound[start : start + len(strings[note])] += strength * strings[note]
    sound[: 2 * RATE] += sound[length:]  # the last notes ring on into the first
    return as_samples(sound[:length], 0.11)


def _plucked(note: int) -> Floats:
    """One second of a plucked string. The higher a harmonic, the sooner it dies."""
    time = np.arange(RATE, dtype=np.float32) / RATE
    hertz = 440 * 2 ** ((note - 69) / 12)
    harmonics = np.arange(1, 7, dtype=np.float32)[:, None]
    waves = np.sin(2 * np.pi * hertz * harmonics * time) * np.exp(-time * (1 + 1.5 * harmonics))
    return (waves / harmonics**1.3).sum(axis=0) * np.minimum(time / 0.003, 1 - time)


def _bursts(seconds: float, rng: np.random.Generator) -> Callable[..., Floats]:
    time = np.arange(round(seconds * RATE)) / RATE

    def burst(delay: float, rise: float, fall: float, hertz: float, octaves: float) -> Floats:
        return envelope(time, delay, rise, fall) * band(rng.normal(size=len(time)), hertz, octaves)

    return burst
