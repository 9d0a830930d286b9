"""Calling out by microphone. Every voice here is generated, by eSpeak NG."""

import subprocess
import time
from contextlib import closing
from functools import cache

import miniaudio
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from tests.support.sounds import HEAD, needs_espeak, needs_pulseaudio, sound_server

pytest.importorskip("pocketsphinx", reason="needs the extra voice")

from passerby.app.devices import open_microphone
from passerby.audio.speakers import Speakers
from passerby.devices.microphone import capture
from passerby.devices.microphone.call_detector import CallDetector
from passerby.devices.microphone.names import PHONES
from passerby.devices.microphone.pronouncing import guesses, pronunciations
from passerby.devices.microphone.utterances import BLOCK, RATE
from passerby.settings import Settings
from passerby_base.errors import PasserbyError
from worlds import InputFrame

pytestmark = needs_espeak
NAMES = ("kofi", "Hugo", "priya", "Zoltán_2", "小明")
TIME = np.arange(4 * RATE) / RATE


@cache
def spoken(text, voice="en-us+m3"):
    command = ["espeak-ng", "-v", voice, "-s", "150", "--stdout", text]
    content = subprocess.run(command, capture_output=True, check=True).stdout
    sound = np.array(miniaudio.decode(content, nchannels=1, sample_rate=RATE).samples, float)
    return 2000 * sound / sound.std()


def in_a_room(sound, noise=60):
    sound = np.pad(sound, RATE)
    return (sound + np.random.default_rng(0).normal(0, noise, len(sound))).astype(np.int16)


@pytest.fixture(scope="module")
def detector():
    detector = CallDetector()
    detector.expect(NAMES)
    return detector


@pytest.mark.parametrize("voice", ["en-us+m3", "en-us+f3", "en-gb+m7"])
@pytest.mark.parametrize("noise", [0, 60, 500])
def test_an_utterance_is_one_call_as_loud_as_it_was(voice, noise):
    [soft], [loud] = (
        CallDetector().hear(in_a_room(times * spoken("Excuse me!", voice), noise))
        for times in (1, 2)
    )
    assert 55 < soft.loudness < 70
    assert loud.loudness - soft.loudness == pytest.approx(6, abs=0.3)


def test_a_mutter_is_no_call_unless_the_gain_is_raised():
    mutter = in_a_room(spoken("Excuse me!") / 20, noise=2)
    assert not CallDetector().hear(mutter)
    assert CallDetector(gain=20).hear(mutter)


@pytest.mark.parametrize(
    "noise",
    [
        np.random.default_rng(1).normal(size=len(TIME)),
        signal.sawtooth(2 * np.pi * 120 * TIME),
        np.sin(2 * np.pi * 800 * TIME) * np.exp(-4 * TIME),
        np.random.default_rng(1).normal(size=len(TIME)) * np.exp(-(TIME % 0.4) / 0.02),
    ],
    ids=["hiss", "hum", "chime", "claps"],
)
def test_noise_is_no_call(noise):
    assert not CallDetector().hear(in_a_room(4000 * noise))


def test_a_voice_is_heard_over_a_hum_that_has_come_on():
    sound = 400 * signal.sawtooth(2 * np.pi * 120 * np.arange(9 * RATE) / RATE)
    sound[6 * RATE :][: len(spoken("Hello!"))] += spoken("Hello!")
    assert len(CallDetector().hear(in_a_room(sound))) == 1


@pytest.mark.parametrize(
    ("text", "voice", "name"),
    [
        ("Kofi!", "en-us+m3", "kofi"),
        ("Hugo, come here!", "en-us+m3", "Hugo"),
        ("Priya!", "en-us+f3", "priya"),
        ("Zoltan two!", "en-us+m3", "Zoltán_2"),
        ("Hello!", "en-us+m3", None),
        ("Excuse me!", "en-us+f3", None),
    ],
)
def test_a_name_is_picked_out_even_if_no_dictionary_has_it(detector, text, voice, name):
    assert [call.name for call in detector.hear(in_a_room(spoken(text, voice)))] == [name]


def test_names_are_read_as_most_languages_spell():
    assert [guesses(name)[0] for name in ("kofi", "mei", "priya", "shona")] == [
        *("K OW F IY", "M EY", "P R IY Y AH", "SH OW N AH")
    ]


@given(st.text(max_size=12) | st.text("abcdefghijklmnopqrstuvwxyz", max_size=12))
def test_any_name_gives_only_phones_that_the_recogniser_has(name):
    for way in pronunciations(name, {}):
        assert way and set(way.split()) <= set(PHONES.split())


@pytest.mark.parametrize(("coupling", "interrupts"), [(1.0, False), (0.1, True), (0.0, True)])
def test_our_own_speech_is_no_call_and_a_voice_well_above_it_is(coupling, interrupts):
    detector, line = CallDetector(gain=20), np.pad(spoken("Good morning to you.", "en-us+f3"), RATE)

    def calls(own):
        late = in_a_room(
            coupling * np.roll(line, RATE // 8) + np.pad(own, (0, len(line)))[: len(line)]
        )
        played = np.pad(line, RATE) / 32768
        return [
            call
            for at in range(0, len(late), BLOCK)
            for call in detector.hear(late[at : at + BLOCK], (played[at : at + BLOCK] ** 2).mean())
        ]

    assert not calls([0]) + calls([0])
    assert bool(calls(np.pad(spoken("Excuse me!"), (RATE, 0)))) == interrupts
    assert detector.hear(in_a_room(spoken("Excuse me!")))


def test_a_call_on_the_heels_of_our_own_speech_is_heard():
    detector, line = CallDetector(), np.pad(spoken("Good morning to you.", "en-us+f3"), (RATE, 0))
    played = np.concatenate([line, line, line[: np.flatnonzero(line)[-1]] / 8])
    heard = np.concatenate([played, spoken("Excuse me!"), np.zeros(RATE)]).astype(np.int16)
    played = np.pad(played, (0, len(heard) - len(played))) / 32768
    calls = [
        detector.hear(heard[at : at + BLOCK], (played[at : at + BLOCK] ** 2).mean())
        for at in range(0, len(heard), BLOCK)
    ]
    assert sum(map(len, calls)) == 1


@pytest.mark.parametrize(("has_extra", "words"), [(False, "--extra voice"), (True, "Connect one")])
def test_what_is_missing_stops_the_option_and_not_the_setting(
    has_extra, words, monkeypatch, capsys
):
    monkeypatch.setattr(capture, "has_recogniser", lambda: has_extra)
    with pytest.raises(PasserbyError, match=words):
        open_microphone(True, Settings(), Speakers())
    assert open_microphone(None, Settings(), Speakers()) is None
    assert open_microphone(False, Settings(microphone=True), Speakers()) is None
    assert capsys.readouterr().err == ""
    assert open_microphone(None, Settings(microphone=True), Speakers()) is None
    assert words in capsys.readouterr().err


@needs_pulseaudio
def test_a_name_arrives_through_a_real_sound_server(tmp_path, monkeypatch):
    sound = in_a_room(spoken("Hugo!"))[RATE // 2 : -RATE // 2].tobytes()
    play = ["pacat", f"--rate={RATE}", "--channels=1", "--latency-msec=100"]
    frames, deadline = [InputFrame(HEAD)] * 3, time.monotonic() + 60
    with sound_server(tmp_path, monkeypatch), closing(capture.Microphone(Speakers())) as microphone:
        microphone.expect(NAMES)
        # Again and again, since a busy machine may drop some of it.
        while not ((call := (heard := microphone.add_call(frames))[-1].call) and call.name):
            assert time.monotonic() < deadline
            subprocess.run(play, input=sound, check=True)
            time.sleep(0.3)
    assert [frame.call and frame.call.name for frame in heard] == [None, None, "Hugo"]


def test_a_stranger_s_first_name_is_heard_once_they_have_been_met():
    others = ["Ben", "Dana", "Gus", "Lena", "Nils", "Tess"]
    detector = CallDetector()
    detector.expect([], ["Oscar", *others])

    def heard():
        return [call.name for call in detector.hear(in_a_room(spoken("Oscar!")))]

    assert heard() == [None]
    detector.meet("Oscar")
    assert heard() == ["Oscar"]
    for name in others:
        detector.meet(name)
    assert heard() != ["Oscar"]
