"""Whether there is sound, speech and a way to call by voice."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from importlib.metadata import version

from passerby.audio.decoding import decode_line
from passerby.audio.engines import find_engine
from passerby.audio.speakers import Speakers
from passerby.cli.doctor.finding import Finding
from passerby.devices.microphone.capture import INSTALL, has_recogniser
from passerby_base.errors import PasserbyError
from worlds import WorldError


def examine_sound() -> Iterator[Finding]:
    yield from (_output(), _speech(), _microphone())


def _output() -> Finding:
    with closing(Speakers()) as speakers:
        if speakers.backend:
            return Finding("ok", "sound", f"the default output, through {speakers.backend}")
    return Finding("note", "sound", "no output device, so there will be silence")


def _speech() -> Finding:
    note = partial(Finding, "note", "speech")
    if (engine := find_engine()) is None:
        return note("no engine, so lines are only captions. Install espeak-ng.")
    try:
        for voice in ("woman", "man"):
            decode_line(engine.speak("Hello.", voice))
    except WorldError:
        return note(f"{engine.name} makes no sound, so lines are only captions")
    except PasserbyError as error:
        return note(f"{error} Lines may be only captions.")
    return Finding("ok", "speech", f"{engine.name} ({engine.program})")


def _microphone() -> Finding:
    """Whether names can be recognised. The device stays shut: nobody asked to be listened to."""
    if has_recogniser():
        found = f"PocketSphinx {version('pocketsphinx')}. --microphone turns it on."
        return Finding("ok", "microphone", found)
    return Finding("note", "microphone", f'it needs the extra "voice". {INSTALL}')
