"""The texture from which shaders take clouds, grain and strands."""

from functools import cache

import numpy as np

NOISE_SIZE = 256


@cache
def noise() -> bytes:
    """RGBA texels that tile, from broad billows in red to fine grain in alpha."""
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(NOISE_SIZE, 1 / NOISE_SIZE)] * 2))
    channels = []
    for seed, (finest, falloff) in enumerate(((40, 1.7), (50, 1.0), (60, 0.3), (110, 0.0))):
        white = np.fft.fft2(np.random.default_rng(seed).normal(size=frequency.shape))
        shape = np.exp(-((frequency / finest) ** 2)) / np.maximum(frequency, 2) ** falloff
        channel = np.fft.ifft2(white * shape * (frequency > 0)).real
        channels.append(np.clip(0.5 + channel / channel.std() / 6, 0, 1))
    return (255 * np.dstack(channels)).astype(np.uint8).tobytes()
