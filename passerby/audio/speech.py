"""Plays what people say from their mouths, for as long as they go on saying it."""

import math
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np

from npc.animation.face import speaking_seconds
from npc.events import Said
from passerby.audio.engines import Voice
from passerby.audio.mixer import RATE, Mixer
from passerby.audio.speech_loader import SoundFile, SpeechLoader, SpokenLine
from passerby_base.arrays import Floats
from worlds import Snapshot

VOICES = 6
"""How many can speak at once. Those nearest to the listener do."""
REACH = 2.0
EARSHOT = 40.0
BELOW_EYES = 0.07
CAPTION_LINGERS = 1.2
"""Seconds after the mouth has stopped. A caption that goes sooner was cut short."""
MOST_DELAY = 1.5
"""Seconds. A line that took longer to make would no longer belong to the moving mouth."""
SLACK = 0.5
"""Seconds by which the sound device may run behind the simulation."""


def voice_of(look: np.void) -> tuple[Voice, float]:
    """An NPC's voice and the pitch to play it at. The tall and the old speak lower."""
    # Any feature will do as a random number that stays the same.
    own = 0.1 * (float(53 * look["mouth_width"] + 29 * look["jaw"]) % 1.0 - 0.5)
    if look["youth"] > 0.5:
        return "child", 1.24 + own
    pitch = 1.03 + own - 0.08 * float(look["age"]) - 0.4 * (float(look["scale"]) - 1)
    return "woman" if look["curves"] > 0.5 else "man", min(max(pitch, 0.85), 1.15)


@dataclass
class _Utterance:
    speaker: int
    text: str
    began: float
    pitch: float
    loading: Future[SpokenLine | None] | None
    ends: float
    distance: float


class Speech:
    """The lines that are being spoken. Each has a slot: one voice and one blank clip."""

    def __init__(self, mixer: Mixer, first_voice: int, first_blank: int) -> None:
        self._mixer = mixer
        self._first_voice = first_voice
        self._first_blank = first_blank
        self._slots: dict[int, _Utterance] = {}

    def say(
        self,
        said: Said,
        snapshot: Snapshot,
        ears: Floats,
        loader: SpeechLoader,
        files: Mapping[str, bytes],
    ) -> None:
        if said.npc not in snapshot.names:
            return
        row = snapshot.names.index(said.npc)
        text = said.text
        speaker = int(snapshot.ids[row])
        distance = math.dist(snapshot.eyes(row), ears)
        if distance > EARSHOT or (slot := self._slot_for(speaker, distance)) is None:
            return
        self._end(slot)
        voice, pitch = voice_of(snapshot.looks[row])
        name = said.sound or ""
        loading = loader.fetch(text, voice, SoundFile(name, files[name]) if name in files else None)
        ends = snapshot.time + MOST_DELAY
        self._slots[slot] = _Utterance(speaker, text, said.time, pitch, loading, ends, distance)

    def update(self, snapshot: Snapshot) -> None:
        for slot, utterance in list(self._slots.items()):
            if snapshot.time > utterance.ends or _is_cut_short(utterance, snapshot):
                self._end(slot)
                continue
            mouth = snapshot.eyes(snapshot.row(utterance.speaker)) - (0, 0, BELOW_EYES)
            self._mixer.voices["position"][self._first_voice + slot] = mouth
            if utterance.loading and utterance.loading.done():
                spoken, utterance.loading = utterance.loading.result(), None
                if spoken:
                    seconds = self._play(slot, spoken, utterance.pitch, mouth)
                    utterance.ends = snapshot.time + SLACK + seconds

    def hush(self) -> None:
        for slot in list(self._slots):
            self._end(slot)

    def _play(self, slot: int, spoken: SpokenLine, pitch: float, mouth: Floats) -> float:
        """Starts a line, and returns its seconds. Somebody's own recording keeps its pitch."""
        blank = self._first_blank + slot
        pitch = pitch if spoken.synthetic else 1.0
        self._mixer.fill(blank, spoken.samples)
        self._mixer.play(self._first_voice + slot, blank, mouth, reach=REACH, pitch=pitch)
        return len(spoken.samples) / RATE / pitch

    def _slot_for(self, speaker: int, distance: float) -> int | None:
        own = [slot for slot, utterance in self._slots.items() if utterance.speaker == speaker]
        if usable := own or [slot for slot in range(VOICES) if slot not in self._slots]:
            return usable[0]
        farthest = max(self._slots, key=lambda slot: self._slots[slot].distance)
        return farthest if self._slots[farthest].distance > distance else None

    def _end(self, slot: int) -> None:
        if utterance := self._slots.pop(slot, None):
            self._mixer.fade_out(self._first_voice + slot)
            if utterance.loading:
                utterance.loading.cancel()


def _is_cut_short(utterance: _Utterance, snapshot: Snapshot) -> bool:
    due = utterance.began + speaking_seconds(utterance.text) + CAPTION_LINGERS
    silenced = snapshot.time < due and snapshot.captions.get(utterance.speaker) != utterance.text
    return silenced or utterance.speaker not in snapshot.ids
