"""Making and measuring sounds, and a sound server of the test's own."""

import io
import shutil
import subprocess
import time
import wave
from contextlib import contextmanager

import numpy as np
import pytest

from passerby.audio.mixer import RATE
from worlds import Pose

HEAD = Pose((0, 0, 1.6))
needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs eSpeak NG")
needs_pulseaudio = pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs PulseAudio")


def tone(hertz, seconds=0.5, rate=RATE):
    return (8000 * np.sin(2 * np.pi * hertz * np.arange(seconds * rate) / rate)).astype(np.int16)


def wav(*channels, rate=RATE):
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((len(channels), 2, rate, 0, "NONE", ""))
        file.writeframes(np.column_stack(channels).tobytes())
    return content.getvalue()


def loudness(sound):
    return np.sqrt(np.mean(np.square(sound, dtype=float), axis=0))


def pitch(sound):
    return np.abs(np.fft.rfft(sound)).argmax() * RATE / len(sound)


@contextmanager
def sound_server(folder, monkeypatch):
    """Its microphone hears whatever is played."""
    socket = folder / "socket"
    for name in ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{socket}")
    modules = (
        "module-null-sink norewinds=1",
        f"module-native-protocol-unix auth-anonymous=1 socket={socket}",
    )
    command = ["pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={m}" for m in modules)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            while not socket.exists():
                assert server.poll() is None
                time.sleep(0.05)
            yield
        finally:
            server.kill()
