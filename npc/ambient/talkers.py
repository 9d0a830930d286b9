"""The eyes, faces and hands of those who are in a conversation."""

import math

import numpy as np

from npc.ambient.free_hands import free_hands
from npc.ambient.turn_taking import NOBODY, UNWELCOME, WELCOME, draw
from npc.animation.clip_layers import ClipLayers, end_ambient, start_ambient
from npc.animation.face import BROWS, EXPRESSIONS, MOUTH, PUCKER
from npc.body.pose import FACE_CHANNELS
from npc.noise import noise
from passerby_base.arrays import Bools, Floats, Ints, Records
from passerby_base.jit import njit

VISITOR = -2
"""In place of the row of whom someone looks at."""
CLIPS = ("agree", "chuckle", "laugh", "small_talk", "talk", "insist", "open_hand", "explain")
GESTURES = CLIPS[3:]
"""Those that only a speaker plays."""
AGREE, CHUCKLE, LAUGH, SMALL_TALK, TALK, INSIST, OPEN_HAND, EXPLAIN = range(len(CLIPS))
SYLLABLES = 4.4
"""In a second."""
PHRASE_SECONDS = 2.1
"""From the start of one phrase to the next, with the breath between them."""
SHORTEST_GESTURE = 1.4
"""Seconds. With less of their turn left, a speaker does not raise a hand."""
LATEST_LAUGH = 1.0
"""Seconds for which a laugh waits for a nod or a gesture to end."""
GREETS_FOR = 2.5
"""Seconds for which they all look at a welcome visitor."""
_ATTENTIVE = np.array(EXPRESSIONS["neutral"])
_WARM = np.array((0.95, 0.4, 0.12, 0.0, 0.0, 0.1, -0.25)) - _ATTENTIVE
_UNEASY = np.array((-0.2, -0.1, 0.0, 0.0, 0.15, -0.3, -0.1)) - _ATTENTIVE


@njit(cache=True)
def aim_eyes(
    circles: Records,
    talkers: Records,
    traits: Records,
    is_busy: Bools,
    positions: Floats,
    headings: Floats,
    eye_heights: Floats,
    targets: Floats,
    contact: Floats,
    time: float,
) -> None:
    """Aim the eyes that nothing else has claimed."""
    for circle in circles:
        for k in range(circle.size):
            row = circle.members[k]
            talker = talkers[row]
            if time >= talker.looks_until:
                _choose_look(circle, talker, k, traits[row].eye_contact, time)
            if is_busy[row] or not math.isnan(targets[row, 0]):
                continue
            other = talker.looks_at
            if other == VISITOR:
                x, y, z = circle.visitor_eyes[0], circle.visitor_eyes[1], circle.visitor_eyes[2]
            elif other == NOBODY:
                x = positions[row, 0] + 3 * math.cos(headings[row] + talker.aside)
                y = positions[row, 1] + 3 * math.sin(headings[row] + talker.aside)
                z = positions[row, 2] + eye_heights[row] - 0.5
            else:
                x, y = positions[other, 0], positions[other, 1]
                z = positions[other, 2] + eye_heights[other]
            targets[row, 0], targets[row, 1], targets[row, 2] = x, y, z
            # A speaker's looks away are chosen here. The shy meet a friend's eye more than yours.
            contact[row] = 1.0 if row == circle.speaker else 0.6 + 0.4 * traits[row].eye_contact


@njit(cache=True)
def _choose_look(
    circle: Records, talker: Records, place: int, eye_contact: float, time: float
) -> None:
    """Choose whom the member at a place in the circle looks at, for how long, and how warmly."""
    row = circle.members[place]
    other = circle.members[(place + 1 + int(draw(talker) * (circle.size - 1))) % circle.size]
    chance = draw(talker)
    seconds = draw(talker, 0.9, 2.6)
    talker.warmth = draw(talker) ** 2
    is_new = circle.visitor != talker.seen_visitor
    talker.seen_visitor = circle.visitor
    if time < circle.uneasy_until:
        talker.warmth = -draw(talker, 0.5, 1.0)
    if circle.visitor == WELCOME and is_new:
        other = VISITOR
        seconds = GREETS_FOR * draw(talker, 0.7, 1.2)
        talker.warmth = 1.0
    elif circle.visitor == UNWELCOME and (is_new or (talker.looks_at != VISITOR and chance < 0.6)):
        other = VISITOR
        seconds = draw(talker, 0.7, 1.5)
    elif circle.watched not in (NOBODY, row):
        other = circle.watched
    elif time < circle.uneasy_until:
        other = NOBODY if chance > 0.8 else other
    elif row == circle.speaker:
        # People look away as they begin to speak, and back as they hand over.
        away = (0.6 if time == circle.began else 0.3) + 0.4 * (0.9 - eye_contact)
        if chance < away and talker.looks_at != NOBODY and circle.until - time > 2.0:
            other = NOBODY
            seconds = draw(talker, 0.6, 1.3)
        elif circle.visitor == WELCOME and draw(talker) < 1.3 / circle.size:
            other = VISITOR
    elif circle.speaker != NOBODY:
        other = circle.speaker
        if circle.visitor == WELCOME and chance < 0.12:
            other = VISITOR
            seconds = draw(talker, 0.6, 1.0)
    elif circle.last_speaker not in (NOBODY, row) and chance < 0.7:
        other = circle.last_speaker
    talker.looks_at = other
    talker.looks_until = time + seconds
    talker.aside = draw(talker, -0.6, 0.6)


@njit(cache=True)
def move_faces(
    circles: Records,
    talkers: Records,
    is_busy: Bools,
    passing: Floats,
    is_passing: Bools,
    time: float,
) -> None:
    """Set the faces that no user and no clip has."""
    for circle in circles:
        for k in range(circle.size):
            row = circle.members[k]
            if is_busy[row] or is_passing[row]:
                continue
            is_passing[row] = True
            warm, uneasy = max(talkers[row].warmth, 0.0), max(-talkers[row].warmth, 0.0)
            for channel in range(FACE_CHANNELS):
                change = warm * _WARM[channel] + uneasy * _UNEASY[channel]
                passing[row, channel] = _ATTENTIVE[channel] + change
            if row == circle.speaker:
                mouth, pucker, brows = _speech(circle.seed + circle.turn, time - circle.began)
                passing[row, MOUTH] = mouth
                passing[row, PUCKER] = pucker
                passing[row, BROWS] += brows


@njit(cache=True)
def _speech(seed: int, seconds: float) -> tuple[float, float, float]:
    """How far the mouth is open, the lips are rounded and the brows are raised, so far in."""
    phrase = int(seconds / PHRASE_SECONDS)
    if seconds / PHRASE_SECONDS - phrase > 0.72 + 0.28 * noise(seed + 4, phrase):
        return 0.05, 0.0, 0.0
    # The pace wavers, or the jaw would beat like a clock.
    syllables = SYLLABLES * seconds + 0.35 * math.sin(5.0 * seconds + seed % 7)
    syllable = int(syllables + 1)
    mouth = (0.35 + 0.7 * noise(seed + 5, syllable)) * math.sin(math.pi * syllables) ** 2
    pucker = max(3 * noise(seed + 6, syllable) - 2, 0.0)
    brows = max(2.5 * noise(seed + 7, syllable // 3) - 1.5, 0.0)
    return mouth, pucker, brows


@njit(cache=True)
def move_bodies(
    circles: Records,
    talkers: Records,
    traits: Records,
    is_busy: Bools,
    held: Ints,
    support: Floats,
    layers: ClipLayers,
    clips: Ints,
    timings: Records,
    time: float,
) -> None:
    """Start the gestures, nods and laughs that are due. `clips` has the numbers of CLIPS."""
    for circle in circles:
        is_stopped = circle.watched != NOBODY or time < circle.uneasy_until
        for k in range(circle.size):
            row = circle.members[k]
            talker = talkers[row]
            if is_stopped and row != circle.speaker:
                end_ambient(layers, row)
            if time > talker.laughs_at + LATEST_LAUGH:
                talker.laughs_at = math.inf
            if is_stopped or is_busy[row] or time < min(talker.laughs_at, talker.moves_at):
                continue
            hands = free_hands(held, support, row)
            liveliness = noise(talker.seed + 12, 1) * min(traits[row].eye_contact / 0.8, 1.0)
            if time >= talker.laughs_at:
                is_hearty = hands > 0 and draw(talker) < 0.2 + liveliness
                for other in circle.members[: circle.size]:  # two alike would look rehearsed
                    is_hearty &= layers.clips[other, 1] != clips[LAUGH]
                clip = clips[LAUGH if is_hearty else CHUCKLE]
                end_ambient(layers, row)
                if start_ambient(layers, row, clip, timings[clip].end):
                    talker.laughs_at = math.inf
                    talker.warmth = 1.0
            elif row == circle.speaker:
                seconds = min(draw(talker, 2.2, 5.5), circle.until - time + 0.3)
                talker.moves_at = time + draw(talker, 0.3, 1.0)
                if hands and seconds > SHORTEST_GESTURE and draw(talker) < 0.4 + liveliness:
                    start_ambient(layers, row, clips[_gesture(talker, liveliness, hands)], seconds)
            else:
                talker.moves_at = time + draw(talker, 2.0, 7.0)
                if circle.speaker != NOBODY and time > circle.began + 0.8:
                    start_ambient(layers, row, clips[AGREE], timings[clips[AGREE]].end)


@njit(cache=True)
def _gesture(talker: Records, liveliness: float, hands: int) -> int:
    if draw(talker, 0.0, 0.5) > liveliness:
        return SMALL_TALK
    return int(draw(talker, TALK, EXPLAIN + (hands == 2)))
