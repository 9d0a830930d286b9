import subprocess
from contextlib import closing, suppress
from dataclasses import replace

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from npc.animation.footwork import STRIDE
from passerby.audio import decoding
from passerby.audio.mixer import RATE, Mixer
from passerby.audio.soundscape import Soundscape, prepare_sound
from passerby.audio.speakers import Speakers
from tests.support.meetings import SQUARE, npc
from tests.support.sounds import HEAD, loudness, needs_pulseaudio, pitch, sound_server, tone, wav
from worlds import Pose, Simulation, WorldError, load_world

NOISE = np.random.default_rng(0).normal(0, 2000, RATE).astype(np.int16)


def heard(position, head=HEAD, clip=NOISE):
    mixer = Mixer([clip], 1)
    mixer.volume = 1.0
    mixer.listen(head)
    mixer.play(0, 0, position)
    return mixer.mix(len(clip)).astype(float)


def listen(file, seconds, head=HEAD):
    world, blocks = load_world(file), []
    simulation, soundscape = Simulation(world), Soundscape(world)
    soundscape.mixer.volume = 1.0
    for _ in range(round(30 * seconds)):
        for _ in range(3):
            simulation.step({})
        soundscape.update(simulation.snapshot(), head)
        blocks.append(soundscape.mixer.mix(RATE // 30))
    return np.vstack(blocks).astype(float), simulation


@pytest.mark.parametrize("degrees", [0, 30, 90, -60])
def test_the_far_ear_hears_later_as_woodworth_has_it_and_less(degrees):
    angle = np.radians(degrees)
    left, right = heard((0, 3, 1.6), Pose.facing(HEAD.position, np.pi / 2 - angle)).T
    lag = signal.correlation_lags(RATE, RATE)[np.abs(signal.correlate(right, left)).argmax()]
    assert lag / RATE == pytest.approx(0.0875 / 343 * (angle + np.sin(angle)), abs=7e-5)
    assert np.sign(round(loudness(left) / loudness(right) - 1, 2)) == np.sign(degrees)


def test_twice_as_far_is_half_as_loud_and_behind_is_duller():
    assert loudness(heard((8, 0, 1.6))) == pytest.approx(loudness(heard((4, 0, 1.6))) / 2, rel=0.01)
    assert all(loudness(heard((-4, 0, 1.6))) < 0.8 * loudness(heard((4, 0, 1.6))))


def test_neither_a_snap_turn_nor_the_seam_of_a_loop_clicks():
    mixer, blocks = Mixer([tone(200, 0.1)], 1), []
    mixer.volume = 1.0
    mixer.play(0, 0, (1, 0, 0), every=0, pitch=1.07)
    for turn in range(30):
        mixer.listen(Pose.facing((0, 0, 0), turn * 1.5))
        blocks.append(mixer.mix(777))
    assert np.abs(np.diff(np.vstack(blocks)[100:].astype(int), 2, axis=0)).max() < 60


@pytest.mark.parametrize("surface", ["paving", "grass"])
def test_a_walker_s_steps_come_with_their_stride_and_pass_from_ear_to_ear(write, surface):
    text = f'{SQUARE}\nsurface = "{surface}"\n{npc(at=(2, 5), facing=270, goal=(2, -9))}'
    sound, simulation = listen(write("w.toml", f"{text}\n[crowd]\nspeed_spread = 0"), 8)
    envelope = np.convolve(np.abs(sound).sum(axis=1), np.ones(480), "same")
    steps, _ = signal.find_peaks(envelope, height=envelope.max() / 12, distance=RATE // 4)
    snapshot = simulation.snapshot()
    stride = STRIDE * 1.2**0.5
    assert len(steps) == pytest.approx(2 * (5 - snapshot.positions[0, 1]) / stride, abs=1.5)
    (early_left, early_right), (late_left, late_right) = map(loudness, np.split(sound, 4)[::3])
    assert early_left > 1.5 * early_right and late_right > 1.5 * late_left


def test_a_crowd_murmurs_from_where_it_is_and_a_few_people_do_not(write):
    def standing(count):
        people = (npc(f"n{k}", at=(k % 8 - 4, 8 + k // 8)) for k in range(count))
        return listen(write("w.toml", "\n".join([SQUARE, *people])), 3)[0]

    assert not standing(3).any()
    some, many = standing(16), standing(64)
    assert loudness(many)[0] > 1.3 * max(loudness(many)[1], loudness(some)[0])
    hertz, power = signal.welch(many[:, 0], RATE, nperseg=2048)
    assert power[(hertz > 150) & (hertz < 2500)].sum() > 0.9 * power.sum()


def test_the_murmur_is_louder_on_the_side_where_people_are_seen_to_talk(write):
    people = (npc(f"n{k}", (k % 8 - 4, 4 if k < 8 else -4)) for k in range(16))
    world = load_world(write("w.toml", "\n".join([SQUARE, *people])))

    def sides(clip):
        snapshot, soundscape = Simulation(world).snapshot(), prepare_sound(world)
        soundscape.mixer.volume = 1.0
        on_left = snapshot.positions[:, 1:2] > 0
        clips = np.where(on_left, (-1, snapshot.clips.numbers[clip]), -1)
        soundscape.update(replace(snapshot, postures=snapshot.postures._replace(clips=clips)), HEAD)
        return loudness(soundscape.mixer.mix(2 * RATE))

    quiet, talking = sides("yawn"), sides("talk")
    assert talking[0] > 1.5 * quiet[0] and talking[0] / talking[1] > 1.2 * quiet[0] / quiet[1]


def test_birds_sing_in_trees_by_day_and_out_of_doors(write):
    def with_a_tree(more):
        return listen(
            write("w.toml", f'{SQUARE}\n{more}\n[[prop]]\nkind = "tree"\nat = [5, 0]'), 1
        )[0]

    assert 2000 < pitch(with_a_tree("")[:, 0]) < 5000
    assert not with_a_tree('[light]\ntime = "night"').any()
    assert not with_a_tree('roof = "ceiling"').any()


def test_footsteps_ring_on_under_a_glass_roof(write):
    def between_steps(roof):
        text = f'{SQUARE}\nroof = "{roof}"\n{npc(at=(2, 2), facing=270, goal=(2, -9))}'
        levels = loudness(listen(write("w.toml", text), 3)[0][RATE:, 0].reshape(40, -1).T)
        return np.percentile(levels, 20) / levels.max()

    assert between_steps("glass") > 0.03 > 10 * between_steps("none")


@pytest.mark.parametrize(("world", "seconds"), [("park", 5), ("station", 1)])
def test_a_shipped_world_is_neither_faint_nor_clipped(world, seconds):
    sound, _ = listen(world, seconds, Pose((-5, 0, 1.6)))
    assert all(loudness(sound) > 0.02 * 32768)
    assert np.abs(sound).max() < 0.7 * 32768


def test_a_world_s_files_play_from_a_place_at_intervals_or_all_around(write):
    write("Glocke ä.wav", wav(tone(440, rate=22_050), rate=22_050))
    bell = '[[sound]]\nfile = "Glocke ä.wav"\nat = [0, -5]\nevery = 1'
    sound, _ = listen(write("w.toml", f"{SQUARE}\n{bell}"), 2)
    ringing, quiet, again, _ = np.split(sound, 4)
    assert pitch(ringing[:, 1]) == pytest.approx(440, abs=3)
    assert loudness(ringing)[1] > 1.3 * loudness(ringing)[0]
    assert loudness(again) == pytest.approx(loudness(ringing), rel=0.05)
    assert not quiet[500:].any()

    write("air.wav", wav(tone(300), tone(700)))
    sound, _ = listen(write("w.toml", f'{SQUARE}\n[[sound]]\nfile = "air.wav"\nvolume = 0.5'), 2)
    assert [pitch(ear) for ear in sound.T] == [300, 700]
    assert loudness(sound) == pytest.approx([loudness(tone(300)) / 2] * 2, rel=0.01)


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.flac", "flac"), ("a.mp3", "libmp3lame"), ("a.ogg", "vorbis"), ("a.wav", "pcm_f32le")],
)
def test_files_from_ffmpeg_s_encoders_are_read(write, tmp_path, name, codec):
    with av.open(tmp_path / name, "w") as file:
        stream = file.add_stream(codec, 44_100, {"strict": "experimental"}, layout="stereo")
        frame = av.AudioFrame.from_ndarray(tone(500, 1, 44_100).repeat(2)[None], layout="stereo")
        frame.sample_rate = 44_100
        file.mux([*stream.encode(frame), *stream.encode()])
    sound, _ = listen(write("w.toml", f'{SQUARE}\n[[sound]]\nfile = "{name}"'), 0.8)
    assert pitch(sound[:, 0]) == pytest.approx(500, abs=3)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "no such file"),
        (b"\0\0\0 ftypM4A ", "this is not WAV, FLAC, MP3 or Ogg Vorbis"),
        (wav(tone(440))[:30], "no sound can be read"),
        (wav(tone(1, 120, rate=100), rate=100), "a world may have 1 minutes"),
    ],
    ids=["absent", "m4a", "cut short", "long"],
)
def test_a_bad_sound_is_named(write, monkeypatch, content, words):
    monkeypatch.setattr(decoding, "MAX_MINUTES", 1)
    if content:
        write("a.wav", content)
    with pytest.raises(WorldError, match=f"sound 1: a.wav: {words}"):
        Soundscape(load_world(write("w.toml", f'{SQUARE}\n[[sound]]\nfile = "a.wav"')))


@given(st.lists(st.tuples(st.integers(0, 47), st.integers(0, 255)), max_size=4))
def test_a_damaged_header_gives_sound_or_a_message(damage):
    content = bytearray(wav(tone(440, 0.002)))
    for place, value in damage:
        content[place] = value
    with suppress(WorldError):
        assert decoding.decode(bytes(content)).shape[1] == 2


def test_no_device_means_silence_and_not_a_word(capfd):
    with closing(Speakers()) as speakers:
        speakers.start()
    assert capfd.readouterr() == ("", "")


@needs_pulseaudio
def test_a_real_sound_server_gets_both_ears(tmp_path, monkeypatch):
    record = ["parec", "--device=null.monitor", f"--rate={RATE}", "--latency-msec=50"]
    with sound_server(tmp_path, monkeypatch), closing(Speakers()) as speakers:
        speakers.mixer = mixer = Mixer([tone(300), tone(700)], 2)
        mixer.volume = 1.0
        for ear in (0, 1):
            mixer.play(ear, ear, every=0, ear=ear)
        mixer.mix(1)
        speakers.start()
        with subprocess.Popen(record, stdout=subprocess.PIPE) as recorder:
            sound = np.frombuffer(recorder.stdout.read(8 * RATE), np.int16).reshape(-1, 2)
            recorder.kill()
    assert speakers.backend == "PulseAudio"
    assert [pitch(ear) for ear in sound[RATE:].T] == pytest.approx([300, 700], abs=5)
