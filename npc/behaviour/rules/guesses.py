"""What people write who have not read the manual, and the mend for each."""

import re

from npc.animation.face import EXPRESSIONS
from npc.body.clips import UPPER_BODY_CLIPS
from passerby_base.spelling import find_name, fold

_STEPS = {
    "talk|speak|tell|shout|whisper": '"say TEXT", or "say to WHO: TEXT"',
    "walk|move|run": '"go to PLACE"',
    "unlock|unbar": '"open DOOR"',
    "lock|shut": '"close DOOR"',
    "join": '"queue at NAME"',
    "hand|pass": '"give THING to WHO"',
    "steal|grab": '"take THING from WHO"',
    "add|increase|subtract|decrease": '"set NAME += 1", or "count NAME"',
    "pause|sleep": '"wait 2"',
}
_TRIGGERS = {
    "user|player": '"noticed", "too close", or "user enters ZONE"',
    "every|after|time": '"timer 5"',
    "reply|answer|asked": "an answer of a [[question]]",
}


def step_mend(text: str, *, begins_with_person: bool) -> str | None:
    first = text.partition(" ")[0]
    if begins_with_person:
        return f'To have them speak, write "{first}: TEXT", and for another step "{first}, STEP".'
    if clip := find_name(first, UPPER_BODY_CLIPS):
        return f'Write "play {clip}".'
    if face := find_name(first, EXPRESSIONS):
        return f'Write "express {face}".'
    return _mend(first, _STEPS)


def trigger_mend(text: str) -> str | None:
    return _mend(text.strip().partition(" ")[0], _TRIGGERS)


def _mend(word: str, mends: dict[str, str]) -> str | None:
    found = (mend for words, mend in mends.items() if re.fullmatch(words, fold(word)))
    return next((f"Write {mend}." for mend in found), None)
