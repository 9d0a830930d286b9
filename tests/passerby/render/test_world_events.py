"""What is seen, heard and felt of world events, calls and touches."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from npc.events import Touched
from npc.world_event import WorldEvent
from passerby.app.snapshot_source import LocalWorld
from passerby.app.soundtrack import Soundtrack
from passerby.audio.mixer import RATE
from passerby.audio.soundscape import Soundscape
from passerby.devices.desktop import Desktop
from passerby.recording.recorded_simulation import RecordedSimulation
from passerby.render.overlay.hud import HudContent
from passerby.runner.options import USER
from passerby.settings import Settings
from passerby.ui.feedback import Feedback
from tests.support.meetings import SQUARE, npc
from tests.support.pictures import SIZE, Studio, changed, view
from tests.support.sounds import HEAD, loudness, pitch, tone, wav
from worlds import TICK, Simulation, load_world

CAMERA = view((0, 0, 1.6), (6, 0, 1.6))
BANG = WorldEvent("bang", "bang", (6, 2, 0), 1.0, 0.5, 4)
FALL = WorldEvent("crate", "fall", (6, 2, 0), 3.0, 0.5, 4)
PERFORMER = WorldEvent("busker", "performer", (6, 2, 0), 0.0, 0.5, 4)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    file = tmp_path_factory.mktemp("world_events") / "square.toml"
    file.write_text(SQUARE)
    return load_world(file)


@pytest.fixture(scope="module")
def studio(gl, meshes, world):
    return Studio(gl, meshes, world)


def heard(world, world_event, start=0.0):
    """The loudness at each ear, in each tenth of a second up to 5 s."""
    soundscape, empty, levels = Soundscape(world), Simulation(world).snapshot(), []
    soundscape.mixer.volume = 1.0
    for time in np.arange(round(10 * start), 50) / 10:
        under_way = (world_event,) * int(world_event.began <= time < world_event.ends)
        soundscape.update(replace(empty, time=time, world_events=under_way), HEAD)
        levels.append(loudness(soundscape.mixer.mix(RATE // 10)))
    return np.array(levels)


@pytest.mark.parametrize(("world_event", "tenth"), [(BANG, 5), (FALL, 13)], ids=["bang", "fall"])
def test_a_bang_or_a_crash_sounds_once_at_its_moment_from_its_side(world, world_event, tenth):
    left, right = heard(world, world_event).T
    assert np.flatnonzero(left)[0] == left.argmax() == tenth
    assert left[tenth] > right[tenth] > 2000
    assert not left[tenth + 17 :].any()
    assert not heard(world, world_event, start=2.5).any()


def test_a_performer_plays_throughout_even_for_a_latecomer(world):
    left, right = heard(world, PERFORMER).T
    assert np.flatnonzero(left > 10).tolist() == list(range(5, 41))
    assert left.sum() > right.sum()
    assert heard(world, PERFORMER, start=2.5)[1:10, 0] == pytest.approx(left[26:35], rel=0.02)


def seen(studio, world, world_event, time):
    """The rows and columns that it changes."""
    empty = replace(Simulation(world).snapshot(), time=time)
    pictures = (
        studio.shoot(it, CAMERA) for it in (replace(empty, world_events=(world_event,)), empty)
    )
    return np.nonzero(changed(*pictures))


def test_a_crate_falls_and_lies_there_until_the_end(studio, world):
    for time in (0.6, 1.1, 3.0):
        rows, columns = seen(studio, world, FALL, time)
        x, y = CAMERA.on_screen(np.add(FALL.point(time), (0, 0, 0.2)), SIZE)
        assert (np.hypot(columns - x, rows - y) < 12).sum() > 200
    assert rows.min() > SIZE[1] / 2
    assert not seen(studio, world, FALL, 4.0)[0].size


def test_a_bang_s_smoke_rises_and_clears(studio, world):
    flash, smoke, later, gone = (seen(studio, world, BANG, t)[0] for t in (0.52, 0.8, 1.6, 3.5))
    assert min(flash.size, smoke.size) > 1500
    assert later.mean() < smoke.mean() and not gone.size


@pytest.mark.parametrize("kind", ["lookers", "signal"])
def test_some_events_have_nothing_to_see_or_hear(studio, world, kind):
    assert not seen(studio, world, replace(BANG, kind=kind), 0.6)[0].size
    assert not heard(world, replace(BANG, kind=kind)).any()


@pytest.mark.parametrize(
    ("user", "by", "side", "marked"),
    [
        (USER, "body", "left", [True, False]),
        (USER, "body", "both", [True, True]),
        (USER, "right", "left", [False, True]),
        ("another", "body", "both", [False, False]),
    ],
)
def test_a_touch_is_marked_and_heard_on_its_side(studio, world, user, by, side, marked):
    playback, speakers = LocalWorld(RecordedSimulation(world)), SimpleNamespace(backend=None)
    snapshot, touch = playback.latest, Touched(0.0, user, "ada", by=by, side=side)
    overlays = HudContent(Feedback().after(snapshot, [touch], USER))
    marks = changed(studio.shoot(snapshot, CAMERA, overlays), studio.shoot(snapshot, CAMERA))
    assert [half.any() for half in np.hsplit(marks, 2)] == marked
    assert not overlays.feedback.touch_opacity(1.0)

    soundtrack = Soundtrack(speakers)
    soundtrack.enter(Soundscape(world), playback, ())
    soundtrack.update([touch], HEAD, Settings())
    ears = loudness(speakers.mixer.mix(RATE // 4))
    assert list(ears > 0.9 * ears.max()) == marked


def test_the_key_calls_once_and_is_acknowledged(write):
    world = load_world(write("w.toml", f"{SQUARE}\n[user]\nat = [0, 0]\n{npc(facing=0)}"))
    desktop, playback = Desktop(world), LocalWorld(RecordedSimulation(world))
    desktop.call()
    events = [it for ticks in (0, 3, 3) for it in playback.step(desktop.frames(TICK, ticks))]
    assert [event.kind for event in events].count("called") == 1
    assert (playback.feedback.title, playback.feedback.note) == ("called out", "heard by 1")


@pytest.mark.parametrize("speech", [True, False])
def test_a_personality_s_own_recording_is_heard_unless_speech_is_off(write, speech):
    write("hello.wav", wav(tone(440)))
    write("p.toml", '[speech]\n"Hi." = "hello.wav"\n[[rule]]\non = "noticed"\ndo = ["say Hi."]')
    start = f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 0\n"
    world = load_world(write("w.toml", start + npc(personality="p.toml")))
    desktop, playback, speakers = (
        Desktop(world),
        LocalWorld(RecordedSimulation(world)),
        SimpleNamespace(backend="any"),
    )
    soundtrack, events = Soundtrack(speakers), []
    soundtrack.enter(Soundscape(world), playback, ())
    while not playback.latest.captions:
        assert playback.latest.time < 5
        events = playback.step(desktop.frames(TICK, 1))
    soundtrack.update(events, desktop.head, Settings(speech=speech))
    soundtrack._lines._files.submit(int).result()  # it works in order
    soundtrack.update([], desktop.head, Settings(speech=speech))
    soundtrack.close()
    assert pitch(speakers.mixer.mix(RATE // 2)[:, 0]) == 440 * speech
