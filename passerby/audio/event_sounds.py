"""The sounds of world events, which follow from snapshots alone, and of touching someone."""

import math
from functools import cache
from itertools import cycle

import numpy as np

from npc.events import HandsMet
from npc.world_event import WorldEvent
from passerby.audio import effects
from passerby.audio.mixer import Mixer, Samples
from passerby.audio.synthesis import in_a_hall
from worlds import Pose, Snapshot

BANG, CRASH, BRUSH, SLAP, MUSIC = range(5)
ONE_SHOTS = {"bang": (BANG, 2.0, 10.0), "fall": (CRASH, 1.5, 5.0)}
"""Each kind's clip and volume, and the metres within which it gets no louder."""
ONE_SHOT_VOICES = 4
MUSIC_VOICES = 3
VOICES = ONE_SHOT_VOICES + MUSIC_VOICES
STALE = 0.6
"""Seconds. Whoever joins or skips to a later moment than this has missed the bang."""
MUSIC_REACH = 3.0
MUSIC_FADES = 1.0


@cache
def clips(*, in_hall: bool) -> tuple[Samples, ...]:
    rng = np.random.default_rng(0)
    bang, crash, brush = effects.bang(rng), effects.crash(rng), effects.brush(rng)
    slap = effects.slap(rng)
    if in_hall:
        bang, crash = in_a_hall(bang, rng), in_a_hall(crash, rng)
        slap = in_a_hall(slap, rng)
    return bang, crash, brush, slap, effects.music()


class EventSounds:
    """Plays these sounds on VOICES voices of a mixer that has `clips` from `first_clip` on."""

    def __init__(self, mixer: Mixer, first_voice: int, first_clip: int) -> None:
        self._mixer = mixer
        self._first_clip = first_clip
        self._one_shot_voices = cycle(range(first_voice, first_voice + ONE_SHOT_VOICES))
        self._music_voices = range(first_voice + ONE_SHOT_VOICES, first_voice + VOICES)
        self._sounded: set[tuple[str, float]] = set()
        self._playing: dict[tuple[str, float], int] = {}

    def update(self, snapshot: Snapshot, head: Pose) -> None:
        begun = [event for event in snapshot.world_events if event.sounds_at <= snapshot.time]
        for event in begun:
            fresh = _key(event) not in self._sounded and snapshot.time < event.sounds_at + STALE
            if fresh and event.kind in ONE_SHOTS:
                clip, volume, reach = ONE_SHOTS[event.kind]
                voice = next(self._one_shot_voices)
                place = event.point(event.sounds_at)
                self._mixer.play(voice, self._first_clip + clip, place, volume=volume, reach=reach)
        self._sounded = set(map(_key, begun))
        performers = [event for event in begun if event.kind == "performer"]
        performers.sort(key=lambda event: math.dist(event.position, head.position))
        self._play_music({_key(event): event for event in performers[:MUSIC_VOICES]}, snapshot.time)

    def brush(self, side: str, head: Pose) -> None:
        way = {"left": head.axes[1], "right": -head.axes[1]}.get(side, head.forward)
        place = head.position + 0.4 * way - (0, 0, 0.3)
        self._mixer.play(next(self._one_shot_voices), self._first_clip + BRUSH, place)

    def hands_met(self, event: HandsMet, snapshot: Snapshot) -> None:
        """Sound a high five where the user's hand is. A handshake is silent."""
        state = snapshot.users.get(event.user or "")
        hand = state and getattr(state.frame, event.hand)
        if hand and event.greeting == "high_five":
            voice = next(self._one_shot_voices)
            self._mixer.play(voice, self._first_clip + SLAP, hand.pose.position)

    def _play_music(self, performers: dict[tuple[str, float], WorldEvent], time: float) -> None:
        for key in self._playing.keys() - performers.keys():
            self._mixer.fade_out(self._playing.pop(key))
        for key, event in performers.items():
            volume = min(max((event.ends - time) / MUSIC_FADES, 0.0), 1.0)
            if key in self._playing:
                self._mixer.voices["volume"][self._playing[key]] = volume
                continue
            voice = self._playing[key] = min({*self._music_voices} - {*self._playing.values()})
            self._mixer.play(
                voice,
                self._first_clip + MUSIC,
                np.add(event.position, (0, 0, 1.0)),
                volume=volume,
                reach=MUSIC_REACH,
                every=0,
                begin=(time - event.began) / effects.MUSIC_SECONDS % 1.0,
            )


def _key(event: WorldEvent) -> tuple[str, float]:
    return event.name, event.began
