"""Lines spoken aloud, by the real eSpeak NG or by programs that misbehave in its place."""

import shutil
import sys
import threading
from concurrent.futures import wait
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from npc.body.characters import look_of
from npc.events import Said
from passerby.audio import engines
from passerby.audio.engines import ARGUMENTS, Engine, find_engine
from passerby.audio.mixer import RATE, Mixer
from passerby.audio.speech import VOICES, Speech, voice_of
from passerby.audio.speech_loader import SoundFile, SpeechLoader
from passerby.cli.doctor.sound import examine_sound
from passerby_base.cache import Cache
from tests.support.meetings import npc
from tests.support.sounds import HEAD, loudness, needs_espeak, pitch, tone, wav

TRICKY = ["-w stolen.wav", '"; echo $(hello) > stolen.wav; "', "[[h@loU]] <break/>", "\x0199S é"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PASSERBY_CACHE", str(tmp_path / "cache"))
    return Cache("speech").folder


def espeak():
    return find_engine("linux")


def pretend(code):
    return Engine(sys.executable, lambda voice, file: ["-S", "-c", code, file])


def voice_pitch(sound):
    windows = sound[: len(sound) // 2400 * 2400].reshape(-1, 2400).astype(float)
    windows = windows[loudness(windows.T) > loudness(sound)]
    likeness = np.fft.irfft(np.abs(np.fft.rfft(windows, 4800)) ** 2)
    return RATE / np.median(120 + likeness[:, 120:700].argmax(axis=1))


class SpeechScene:
    """Ada, three metres to the listener's left."""

    def __init__(self, meet, loader, *others):
        self.snapshot, self.loader = meet(npc(at=(0, 3)), *others).sim.snapshot(), loader
        self.mixer = Mixer([tone(1, 0.01)], VOICES, blanks=VOICES)
        self.mixer.volume, self.speech = 1.0, Speech(self.mixer, 0, 1)
        self.mixer.listen(HEAD)

    def say(self, text, content=None, who="ada"):
        speaker = self.snapshot.ids[self.snapshot.names.index(who)]
        self.change(captions={**self.snapshot.captions, speaker: text})
        detail = {"text": text} | ({"sound": "line.wav"} if content else {})
        event = Said(self.snapshot.time, "someone else", who, **detail)
        self.speech.say(event, self.snapshot, HEAD.position, self.loader, {"line.wav": content})
        # Each thread works in order, so these are done only after the line is.
        wait(
            [
                self.loader.fetch("", "man"),
                self.loader.fetch("", "man", SoundFile("", wav(tone(1)))),
            ]
        )
        return self

    def change(self, **changes):
        self.snapshot = replace(self.snapshot, **changes)
        return self

    def listen(self, seconds):
        blocks = []
        for _ in range(round(50 * seconds)):
            self.speech.update(self.change(time=self.snapshot.time + 0.02).snapshot)
            blocks.append(self.mixer.mix(RATE // 50))
        return np.vstack(blocks)


@pytest.fixture
def speech_scene(meet):
    with closing(SpeechLoader(espeak())) as loader:
        yield lambda *others: SpeechScene(meet, loader, *others)


@needs_espeak
def test_a_line_comes_from_the_speaker_and_follows_them(speech_scene):
    scene = speech_scene().say("Hello there, how are you on this fine day?")
    left, right = loudness(scene.listen(0.8))
    assert left > 1.5 * right > 500
    left, right = loudness(scene.change(positions=-scene.snapshot.positions).listen(0.8))
    assert right > 1.5 * left > 500


@needs_espeak
def test_a_child_speaks_higher_than_a_woman_and_she_than_a_man(speech_scene):
    def heard(character):
        scene = speech_scene().change(looks=look_of(character))
        return voice_pitch(scene.say("Good morning, and welcome.").listen(1.5)[:, 0])

    man, woman, child = map(heard, ("hugo", "ada", "felix"))
    assert 70 < man < 140 < woman < child / 1.15
    assert voice_of(look_of("rosa")[0]) != voice_of(look_of("mei")[0])


def test_a_file_plays_at_its_own_pitch_and_outlasts_a_caption_that_ran_its_time(speech_scene):
    scene = speech_scene().say("Hi", wav(tone(440, 4, 22_050), rate=22_050))
    assert pitch(scene.listen(1.42)[:, 0]) == pytest.approx(440, abs=2)
    assert loudness(scene.change(captions={}).listen(2)[-RATE:])[0] > 1000


@pytest.mark.parametrize("change", [{"captions": {}}, {"ids": np.array([77])}], ids=str)
def test_the_voice_stops_if_the_answer_is_cut_short_or_the_speaker_goes(speech_scene, change):
    scene = speech_scene().say("Hi", wav(tone(440, 4)))
    assert scene.listen(0.3).any()
    assert not scene.change(**change).listen(0.3)[RATE // 50 :].any()


def test_of_too_many_speakers_the_nearest_are_heard(speech_scene):
    scene = speech_scene(*(npc(f"n{k}", at=(10 + k, 0)) for k in range(VOICES)))
    for k in range(VOICES):
        scene.say("Hi", wav(tone(1000 + 100 * k, 1)), f"n{k}")
    spectrum = np.abs(np.fft.rfft(scene.say("Hi", wav(tone(440, 1))).listen(1)[:, 0]))
    assert spectrum.argmax() == 440
    assert spectrum[1000 + 100 * (VOICES - 1)] < spectrum[1000] / 100


@needs_espeak
def test_a_broken_file_is_reported_once_and_the_engine_stands_in(speech_scene, capsys):
    scene = speech_scene()
    for _ in range(2):
        assert scene.say("Hello.", b"RIFF....WAVE").listen(1).any()
    assert capsys.readouterr().err.count("line.wav: no sound can be read") == 1


@needs_espeak
@pytest.mark.parametrize("text", TRICKY)
def test_whatever_is_written_is_spoken_as_words(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    harmless = text.replace("[", "(").replace("]", ")").replace("\x01", " ")
    sound = espeak().speak(text, "man")
    assert sound == espeak().speak(harmless, "man")
    assert len(sound) > 30_000
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("program", ARGUMENTS)
def test_every_engine_gets_the_words_on_its_input_alone(program):
    code = (
        "import os, sys\nwith open(os.environ['PASSERBY_LINE'], 'wb') as file:"
        " file.write(sys.stdin.buffer.read() + repr(sys.argv).encode())"
    )
    engine = Engine(sys.executable, lambda *args: ["-S", "-c", code, *ARGUMENTS[program](*args)])
    words, arguments = engine.speak("-zebra [[é]]\n'x'", "woman").decode().split("\n")
    assert words == "-zebra ((é)) 'x'"
    assert "zebra" not in arguments


@needs_espeak
def test_lines_are_made_ahead_off_the_caller_s_thread_and_found_by_the_next_run(monkeypatch):
    threads, speak, both = [], Engine.speak, threading.Semaphore(0)

    def noted(*arguments):
        threads.append(threading.current_thread())
        return speak(*arguments)

    write = Cache.write
    monkeypatch.setattr(Engine, "speak", noted)
    monkeypatch.setattr(Cache, "write", lambda *args: (write(*args), both.release()))
    with closing(SpeechLoader(espeak())) as loader:
        loader.prepare(["Hello."], ["woman", "man"])
        assert both.acquire(timeout=60) and both.acquire(timeout=60)
    with closing(SpeechLoader(espeak())) as loader:
        assert loader.fetch("Hello.", "man").result().samples.any()
    assert len(threads) == 2 and threading.current_thread() not in threads


@needs_espeak
def test_a_damaged_or_unusable_cache_costs_no_line(cache):
    with closing(SpeechLoader(espeak())) as loader:
        whole = loader.fetch("Hello.", "man").result().samples
        [file] = cache.iterdir()
        file.write_bytes(b"RIFF")
        assert np.array_equal(loader.fetch("Hello.", "man").result().samples, whole)
        shutil.rmtree(cache)
        cache.touch()
        assert np.array_equal(loader.fetch("Hello.", "man").result().samples, whole)


@pytest.mark.parametrize(
    ("code", "timeout", "words"),
    [
        ("import time; time.sleep(600)", 0.2, "gave no answer in 0.2 seconds"),
        ("raise SystemExit('no such voice')", 60, "failed: no such voice."),
        ("pass", 60, "made no sound"),
        ("import sys; open(sys.argv[1], 'w').write('RIFF')", 60, "no sound in it"),
    ],
    ids=["hangs", "fails", "writes nothing", "writes rubbish"],
)
def test_a_bad_engine_is_reported_once_and_files_still_play(
    code, timeout, words, monkeypatch, capsys
):
    monkeypatch.setattr(engines, "TIMEOUT", timeout)
    with closing(SpeechLoader(pretend(code))) as loader:
        assert [loader.fetch(text, "man").result() for text in ("One", "Two")] == [None, None]
        assert loader.fetch("Three", "man", SoundFile("a.wav", wav(tone(440)))).result()
    [report] = capsys.readouterr().err.splitlines()
    assert words in report


def test_quitting_ends_a_hung_engine_without_a_word(monkeypatch, capsys):
    monkeypatch.setattr(engines, "TIMEOUT", 600)
    with closing(SpeechLoader(pretend("import time; time.sleep(600)"))) as loader:
        line = loader.fetch("Hello.", "man")
        assert not wait([line], 0.1).done
    assert line.cancelled() or line.result() is None
    assert capsys.readouterr().err == ""


@needs_espeak
def test_the_doctor_names_the_engine_and_without_one_there_is_silence(monkeypatch, capsys):
    def finding():
        return next(str(finding) for finding in examine_sound() if finding.subject == "speech")

    assert finding().split()[:3] == ["ok", "speech", "espeak-ng"]
    monkeypatch.setenv("PATH", "")
    assert "Install espeak-ng" in finding()
    with closing(SpeechLoader(find_engine())) as loader:
        assert loader.fetch("Hello.", "man").result() is None
    assert capsys.readouterr().err == ""
