"""The speech engine that comes with the system, run as a program of its own.

The words reach it only on its standard input, so they can be neither an option nor a command.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeAlias

from passerby_base.errors import PasserbyError

Voice: TypeAlias = Literal["woman", "man", "child"]
"""A child's is a slow woman's, which the mixer speeds up and so raises."""
TIMEOUT = 15.0
"""Seconds for one line. PowerShell can take several to start."""
LONGEST_TEXT = 600
SAPI = """
$ErrorActionPreference = 'Stop'
Add-Type -AssemblyName System.Speech
$words = New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::UTF8)
$speaker = New-Object System.Speech.Synthesis.SpeechSynthesizer
$speaker.SelectVoiceByHints([System.Speech.Synthesis.VoiceGender]::{gender})
$speaker.Rate = {rate}
$speaker.SetOutputToWaveFile($env:PASSERBY_LINE)
$speaker.Speak([string]$words.ReadToEnd())
$speaker.Dispose()
"""


class EngineHung(PasserbyError):
    """The engine gave no answer in time."""


def _espeak(voice: Voice, file: str) -> list[str]:
    variant, rate = {"woman": ("f3", 170), "man": ("m3", 170), "child": ("f5", 140)}[voice]
    return ["-v", f"en-us+{variant}", "-s", str(rate), "-b", "1", "-z", "-w", file, "--stdin"]


def _say(voice: Voice, file: str) -> list[str]:
    name, rate = "Daniel" if voice == "man" else "Samantha", "150" if voice == "child" else "185"
    return ["-v", name, "-r", rate, "--data-format=LEI16@22050", "-o", file, "-f", "-"]


def _sapi(voice: Voice, file: str) -> list[str]:
    """PowerShell's arguments. The file's name goes by the environment, or it could be code."""
    gender, rate = "Male" if voice == "man" else "Female", -1 if voice == "child" else 1
    script = "; ".join(SAPI.format(gender=gender, rate=rate).strip().splitlines())
    return ["-NoProfile", "-NonInteractive", "-Command", script]


ARGUMENTS = {"powershell": _sapi, "say": _say, "espeak-ng": _espeak, "espeak": _espeak}
NATIVE = {"win32": ["powershell"], "darwin": ["say"]}


class Engine:
    """A speech program, run once for each line."""

    def __init__(self, program: str, arguments: Callable[[Voice, str], list[str]]) -> None:
        self.program = program
        self._arguments = arguments
        self.name = "Windows SAPI" if arguments is _sapi else Path(program).stem
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def recipe(self, text: str, voice: Voice) -> str:
        """All that the sound depends on."""
        return repr((self.program, self._arguments(voice, ""), sanitised(text)))

    def speak(self, text: str, voice: Voice) -> bytes:
        """The content of a WAV file. Several threads may call at once."""
        try:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                file = Path(folder, "line.wav")
                self._run(sanitised(text), voice, file)
                return file.read_bytes()
        except OSError as error:
            raise PasserbyError(f"{self.name} made no sound: {error.strerror}.") from None

    def stop(self) -> None:
        self._stopped = True
        for process in list(self._running):
            process.kill()

    def _run(self, text: str, voice: Voice, file: Path) -> None:
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        # Files, not pipes: nothing that a hung engine has started can then keep us waiting.
        words = file.with_name("words.txt")
        messages = file.with_name("messages.txt")
        words.write_bytes(f"{text}\n".encode())
        with words.open("rb") as given, messages.open("wb") as output:
            process = subprocess.Popen(
                [self.program, *self._arguments(voice, str(file))],
                stdin=given,
                stdout=output,
                stderr=output,
                env=os.environ | {"PASSERBY_LINE": str(file)},
                creationflags=flags,
            )
        self._running.add(process)
        with suppress(subprocess.TimeoutExpired):
            process.wait(0 if self._stopped else TIMEOUT)
        self._running.discard(process)
        if process.returncode is None:
            process.kill()
            process.wait()
            raise EngineHung(f"{self.name} gave no answer in {TIMEOUT:g} seconds.")
        if process.returncode:
            said = " ".join(messages.read_text(errors="replace").split())[:200].rstrip(".")
            raise PasserbyError(f"{self.name} failed: {said or f'code {process.returncode}'}.")


def find_engine(platform: str = sys.platform) -> Engine | None:
    """The system's own engine, or else eSpeak."""
    for name in (*NATIVE.get(platform, ()), "espeak-ng", "espeak"):
        # Windows also looks in the current folder, which may be a stranger's world.
        if (program := shutil.which(name)) and Path(program).is_absolute():
            return Engine(program, ARGUMENTS[name])
    return None


def sanitised(text: str) -> str:
    """The text without what an engine would obey: [[commands]] and control characters."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text[:LONGEST_TEXT])
    return printable.replace("[", "(").replace("]", ")")
