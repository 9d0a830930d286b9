"""Generates footsteps, the murmur of a crowd, falling water and birdsong."""

import numpy as np

from passerby.audio.mixer import RATE, Samples
from passerby_base.arrays import Floats

VOWELS = np.array(
    [(270, 2290), (390, 1990), (530, 1840), (660, 1720), (730, 1090), (570, 840), (300, 870)]
)
"""Their first two formants in men's voices, in hertz: Peterson and Barney (1952)."""
VOICE_RATE = 8000
HOP = 128
MURMUR_HOPS = 768
TALKERS = 7


def footstep(surface: str, rng: np.random.Generator) -> Samples:
    """One footstep: the heel lands, and a moment later the sole."""
    time = np.arange(RATE // 4) / RATE

    def burst(delay: float, rise: float, fall: float, hertz: float, octaves: float) -> Floats:
        noise = band(rng.normal(size=len(time)), hertz * rng.uniform(0.85, 1.15), octaves)
        return envelope(time, delay, rise, fall) * noise

    sole = rng.uniform(0.06, 0.09)
    thud = burst(0.0, 0.002, 0.022, 130, 0.7)
    if surface == "grass":
        crackle = 0.4 + band(rng.normal(size=len(time)), 90, 1.0) ** 2
        rustle = burst(0.0, 0.012, 0.03, 2800, 1.0) + 0.7 * burst(sole, 0.015, 0.03, 3500, 1.0)
        return as_samples(thud + 0.1 * rustle * crackle, 0.03)
    if surface == "boards":
        knock = burst(0.0, 0.001, 0.03, 320, 0.4) + 0.4 * burst(sole, 0.002, 0.02, 500, 0.6)
        return as_samples(thud + 0.8 * knock + 0.25 * burst(0.0, 0.0004, 0.006, 1400, 1.0), 0.045)
    heel, scuff = burst(0.0, 0.0004, 0.009, 1100, 1.2), burst(sole, 0.003, 0.02, 1900, 1.2)
    return as_samples(thud + 0.9 * heel + 0.25 * scuff, 0.055)


def murmur(rng: np.random.Generator) -> Samples:
    """A loop of people talking some way off, in no language."""
    babble = np.sum([_talker(rng, high=k % 2 == 1) for k in range(TALKERS)], axis=0)
    spectrum = np.fft.rfft(babble)
    time = np.arange(len(babble)) / VOICE_RATE
    echoes = np.fft.rfft(rng.normal(size=len(babble)) * np.exp(-time / 0.12))
    spectrum *= 0.6 + echoes / np.abs(echoes).mean()
    return as_samples(np.fft.irfft(spectrum, len(babble) * RATE // VOICE_RATE), 0.12)


def water(rng: np.random.Generator) -> Samples:
    """A loop of splashing, with the rising chirps that bubbles make."""
    count = 5 * RATE
    time = np.arange(RATE // 25) / RATE
    sound = band(rng.normal(size=count), 1800, 1.5)
    sound *= 1 + 0.3 * band(rng.normal(size=count), 12, 1.0)
    for start in rng.integers(count, size=500):
        hertz = rng.uniform(500, 2400)
        chirp = np.sin(2 * np.pi * hertz * time * (1 + 6 * time)) * np.exp(-time * hertz / 7)
        sound[(start + np.arange(len(time))) % count] += rng.exponential(1.2) * chirp
    return as_samples(sound, 0.08)


def birdsong(rng: np.random.Generator) -> Samples:
    """A loop of a few phrases, each a run of one gliding note, with silence between."""
    song = np.zeros(11 * RATE)
    for start in (0.2, 2.9, 4.1, 7.6):
        count = int(rng.integers(3, 8))
        seconds = rng.uniform(0.05, 0.13)
        share = np.linspace(0, 1, round(seconds * RATE))
        glide = rng.uniform(2600, 4200) * (1 + rng.uniform(-0.3, 0.3) * np.sin(2.4 * share))
        for k in range(count):
            at = round((start + 1.5 * seconds * k) * RATE)
            turns = glide.cumsum() / RATE
            note = np.sin(2 * np.pi * turns * (1 - 0.02 * k)) * np.sin(np.pi * share) ** 2
            song[at : at + len(note)] += note * np.sin(np.pi * (k + 1) / (count + 1))
    return as_samples(song, 0.02)


def in_a_hall(dry: Samples, rng: np.random.Generator, *, loops: bool = False) -> Samples:
    """The sound with the echoes of a large, hard room, which are noise that dies away."""
    count = len(dry) if loops else 4 * len(dry)
    time = np.arange(count) / RATE
    echoes = band(rng.normal(size=count), 600, 2.2) * np.exp(-time / 0.22) * (time > 0.03)
    response = 0.6 * echoes / np.linalg.norm(echoes)
    response[0] = 1.0
    wet = np.fft.irfft(np.fft.rfft(dry, count) * np.fft.rfft(response), count)
    return as_samples(wet, 1.1 * np.linalg.norm(dry / 32767) / np.sqrt(count))


def _talker(rng: np.random.Generator, high: bool) -> Floats:
    """A buzz through resonances that move from vowel to vowel, a hop at a time."""

    def wander(values: Floats, count: int) -> Floats:
        knots = np.sort(rng.uniform(-0.3, 0.3, len(values)) + np.arange(len(values))) / len(values)
        return np.interp(np.arange(count) / count, knots, values, period=1.0)

    count = MURMUR_HOPS * HOP
    syllables = int(rng.integers(50, 66))
    usual = rng.uniform(0.9, 1.15) * (200 if high else 115)
    pitch = usual * wander(rng.lognormal(0, 0.1, 30), count)
    buzz = np.cumsum(pitch / VOICE_RATE) % 1.0 - 0.5 + rng.normal(0, 0.04, count)
    places = (HOP * np.arange(MURMUR_HOPS)[:, None] + np.arange(2 * HOP)) % count
    spectra = np.fft.rfft(buzz[places] * np.hanning(2 * HOP))
    hertz = np.fft.rfftfreq(2 * HOP, 1 / VOICE_RATE)
    for formants in VOWELS[rng.integers(len(VOWELS), size=syllables)].T * (1.15 if high else 1.0):
        ratio = hertz / wander(formants, MURMUR_HOPS)[:, None]
        spectra /= np.hypot(1 - ratio**2, ratio / 5)
    stress = np.column_stack([rng.uniform(0.4, 1, syllables), np.full(syllables, 0.1)]).ravel()
    speaking = wander(rng.permutation([0.0] * 3 + [1.0] * 7), MURMUR_HOPS)
    spectra *= (wander(stress, MURMUR_HOPS) * speaking)[:, None] * np.minimum(hertz / 300, 1.0)
    voice = np.bincount(places.ravel(), np.fft.irfft(spectra).ravel())
    return voice / voice.std()


def envelope(time: Floats, delay: float, rise: float, fall: float) -> Floats:
    """An attack and a decay, from `delay` on. `rise` and `fall` are time constants."""
    since = np.maximum(time - delay, 0.0)
    return (1 - np.exp(-since / rise)) * np.exp(-since / fall)


def band(noise: Floats, hertz: float, octaves: float) -> Floats:
    """Noise filtered to near one frequency, at unit strength. It loops without a seam."""
    away = np.log2(np.fft.rfftfreq(len(noise), 1 / RATE).clip(1e-3) / hertz) / octaves
    kept = np.fft.irfft(np.fft.rfft(noise) * np.exp(-(away**2)), len(noise))
    return kept / kept.std()


def as_samples(sound: Floats, strength: float) -> Samples:
    """The sound as 16-bit samples. `strength` is their root mean square over full scale."""
    return (32767 * np.clip(sound * strength / sound.std(), -1, 1)).astype(np.int16)
