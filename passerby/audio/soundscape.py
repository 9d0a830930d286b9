"""What there is to hear: footsteps, murmur, fountains, birds, files, and what happens."""

import math
from functools import cache
from itertools import cycle

import numpy as np
import shapely

from npc.ambient.talkers import GESTURES
from passerby.audio import event_sounds, speech, synthesis
from passerby.audio.decoding import decode_all
from passerby.audio.mixer import LEFT_EAR, RIGHT_EAR, Mixer, Samples
from passerby.runner.progress import progress
from passerby_base.arrays import Floats
from worlds import Pose, Snapshot, World
from worlds.model.props import TREES

SURFACES = ("paving", "grass", "boards")
VARIANTS = 6
MURMUR, WATER, BIRDSONG = (len(SURFACES) * VARIANTS + k for k in range(3))
"""Their places among the clips, after the footsteps."""
STEP_VOICES = 12
STEPS_AT_ONCE = 3
STEP_VOLUME = 0.7
"""At 1, a single step on paving beside the listener takes nearly all of the mixer's headroom."""
EARSHOT = 12.0
MURMUR_DIRECTIONS = np.array([(math.cos(a), math.sin(a), 0.0) for a in np.arange(5) * math.tau / 5])
MURMUR_EVERY = 0.1
"""Seconds between updates."""
MURMUR_BLUR = 5.0
"""Metres within which nobody stands out: their mouths are shut."""
TALKER_POWER = 6.0
"""How many others someone counts for in the murmur, while they are seen to talk."""
FOUNTAINS = 8
BIRDS = 4
SINGING_HOURS = (4.0, 20.0)
FILE_REACH = 2.0


class Soundscape:
    """One world's sounds, and the mixer that plays them."""

    def __init__(self, world: World) -> None:
        in_hall = world.terrain.roof == "glass"
        looped = []
        clips = [*_generated_clips(in_hall=in_hall), *event_sounds.clips(in_hall=in_hall)]
        decoded = decode_all(world.sounds)
        clip_of = dict[tuple[str, bool], int]()
        for sound in world.sounds:
            key = (sound.file, sound.position is None)
            stereo = decoded[sound.file]
            if key not in clip_of:
                clip_of[key] = len(clips)
                if sound.position:
                    clips.append((stereo // 2).sum(axis=1, dtype=np.int16))
                else:
                    clips.extend(stereo.T)
            looped.append((clip_of[key], sound))
        fountains = [prop for prop in world.props if prop.kind == "fountain"][:FOUNTAINS]
        first = len(MURMUR_DIRECTIONS) + STEP_VOICES
        perches = _perches(world)
        last = first + len(fountains) + len(perches) + 2 * len(looped)
        self.mixer = Mixer(clips, last + event_sounds.VOICES + speech.VOICES, blanks=speech.VOICES)
        self.event_sounds = event_sounds.EventSounds(self.mixer, last, BIRDSONG + 1)
        self.speech = speech.Speech(self.mixer, last + event_sounds.VOICES, len(clips))
        play = self.mixer.play
        free = iter(range(first, last))
        # One loop, from its own place and pitch in each voice.
        for voice in range(len(MURMUR_DIRECTIONS)):
            share = voice / len(MURMUR_DIRECTIONS)
            play(voice, MURMUR, volume=0, reach=1e9, every=0, begin=share, pitch=0.92 + 0.2 * share)
        for k, prop in enumerate(fountains):
            place = (*prop.position, world.ground.height(prop.position) + 1.0)
            reach = 2.0 * prop.scale
            play(next(free), WATER, place, volume=0.7, reach=reach, every=0, begin=k / FOUNTAINS)
        for k, place in enumerate(perches):  # each at its own pace, so they never fall into step
            every = 12 + 2.3 * k
            pitch = 0.9 + 0.09 * k
            play(next(free), BIRDSONG, place, reach=7.0, every=every, begin=k / BIRDS, pitch=pitch)
        for clip, sound in looped:
            volume = sound.volume
            every = sound.every or 0.0
            if sound.position:
                x, y, height = sound.position
                place = x, y, world.ground.height((x, y)) + height
                play(next(free), clip, place, volume=volume, reach=FILE_REACH, every=every)
            else:
                for ear in (LEFT_EAR, RIGHT_EAR):
                    play(next(free), clip + ear, volume=volume, every=every, ear=ear)
        self._terrain = world.terrain
        self._step_voices = cycle(range(len(MURMUR_DIRECTIONS), first))
        shapely.prepare(world.terrain.paths)
        self._footfalls = np.empty(0)
        self._next_murmur = 0.0
        self._names: tuple[str, ...] | None = None
        self._rng = np.random.default_rng(0)

    def update(self, snapshot: Snapshot, head: Pose) -> None:
        self.mixer.listen(head)
        self._play_footsteps(snapshot, head)
        self.event_sounds.update(snapshot, head)
        self.speech.update(snapshot)
        if snapshot.time >= self._next_murmur:
            self._next_murmur = snapshot.time + MURMUR_EVERY
            self._update_murmur(snapshot, head)

    def interrupt(self) -> None:
        """Stops speech and footsteps, since the next snapshot does not follow from the last."""
        self.speech.hush()
        self._names = None
        self._next_murmur = 0.0

    def _play_footsteps(self, snapshot: Snapshot, head: Pose) -> None:
        """Plays the nearest footfalls. A heel strikes at each half of the walk's cycle."""
        postures = snapshot.postures
        before, self._footfalls = self._footfalls, np.floor(2 * postures.cycles[:, 1])
        names, self._names = self._names, snapshot.names
        if names is not snapshot.names:  # someone has come or gone, so rows have shifted
            return
        rows = np.flatnonzero(before != self._footfalls)
        if not len(rows):
            return
        distances = np.hypot(*(snapshot.positions[rows, :2] - head.position[:2]).T)
        for k in np.argsort(distances)[:STEPS_AT_ONCE]:
            if distances[k] < EARSHOT:
                place = snapshot.positions[rows[k]]
                variant = int(self._rng.integers(VARIANTS))
                self.mixer.play(
                    next(self._step_voices),
                    variant + VARIANTS * self._surface_at(place),
                    place,
                    volume=STEP_VOLUME * postures.walking[rows[k]] * self._rng.uniform(0.75, 1.0),
                    reach=1.5,
                    pitch=1 / snapshot.looks["scale"][rows[k]],
                )

    def _surface_at(self, place: Floats) -> int:
        """The surface's index in SURFACES. Every kind of stone sounds like paving."""
        terrain = self._terrain
        is_stone = terrain.surface not in SURFACES or shapely.contains_xy(terrain.paths, *place[:2])
        return SURFACES.index("paving" if is_stone else terrain.surface)

    def _update_murmur(self, snapshot: Snapshot, head: Pose) -> None:
        """Makes each direction as loud as the people there together. A handful make no crowd."""
        offsets = snapshot.positions - head.position
        spans = (offsets**2).sum(axis=1) + MURMUR_BLUR**2
        shares = np.ones(len(snapshot.clips.names) + 1)  # the last is for no clip
        shares[[snapshot.clips.numbers[name] for name in GESTURES]] = TALKER_POWER
        power = (shares[snapshot.postures.clips[:, 1]] / spans**2) @ np.maximum(
            offsets @ MURMUR_DIRECTIONS.T, 0.0
        ) ** 2
        crowd = min(max((len(offsets) - 3) / 12, 0.0), 1.0)
        voices = self.mixer.voices[: len(MURMUR_DIRECTIONS)]
        voices["volume"] = 0.6 * crowd * np.tanh(np.sqrt(power))
        voices["position"] = head.position + 100 * MURMUR_DIRECTIONS


def _perches(world: World) -> Floats:
    """Where birds sing: in a few of the trees, out of doors and by day."""
    sing = world.terrain.roof == "none" and SINGING_HOURS[0] < world.hour < SINGING_HOURS[1]
    trees = [prop.position for prop in world.props if sing and prop.kind in TREES]
    return world.ground.onto(trees[: 3 * BIRDS : 3]) + (0, 0, 4.0)


@cache
def _generated_clips(*, in_hall: bool) -> tuple[Samples, ...]:
    rng = np.random.default_rng(0)
    steps = [synthesis.footstep(surface, rng) for surface in SURFACES for _ in range(VARIANTS)]
    murmur = synthesis.murmur(rng)
    water = synthesis.water(rng)
    birdsong = synthesis.birdsong(rng)
    if in_hall:
        steps = [synthesis.in_a_hall(step, rng) for step in steps]
        murmur = synthesis.in_a_hall(murmur, rng, loops=True)
    return (*steps, murmur, water, birdsong)


def prepare_sound(world: World) -> Soundscape:
    """The world's soundscape, with its mixer compiled."""
    soundscape = Soundscape(world)
    with progress("Compiling the sound mixer"):
        soundscape.mixer.mix(1)
    return soundscape
