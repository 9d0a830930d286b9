"""Standing in a recording, with the stand-in for SteamVR."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from passerby.replay.headset import BELOW_EYES, DISTANCE, SCALE
from tests.support.recordings import record

pytestmark = [pytest.mark.vr, pytest.mark.own_time]
BAR = (560, 115)


def test_the_watcher_keeps_their_own_head_and_works_the_timeline(steamvr, tmp_path):
    def on_bar(x, y):
        facing = room.body.rotation * Rotation.from_euler("X", -BELOW_EYES)
        offset = (x - BAR[0] / 2) * SCALE, (BAR[1] / 2 - y) * SCALE, -DISTANCE
        return room.head.position + facing.apply(offset)

    def colour(x, y):
        row, column = room.pixel_of(on_bar(x, y), 0)
        return room.eyes[0][int(row), int(column)]

    def play_is_lit():
        return np.abs(colour(118, 53) - (255, 205, 92)).max() < 25

    def click(x, y):
        room.right.aim_at(on_bar(x, y))
        for room.right.trigger in (0.0, 1.0, 1.0, 0.0):
            room.moment()
        room.right.aim_at(on_bar(900, 0))
        room.moment()

    def press(button):
        for held in (True, False):
            setattr(room.right, button, held)
            room.moment()

    def pawn():
        """Where in the left eye the recorded user is, who is the only thing of that blue."""
        red, green, blue = room.eyes[0].transpose(2, 0, 1)
        return np.nonzero((red < 80) & (green > 100) & (blue > green + 55))[1]

    record(tmp_path, tmp_path / "run.mcap")
    room = steamvr.start("replay", "run.mcap", "--runtime", "openvr", "--speed", 0.01)
    room.until(lambda: len(pawn()) > 300 and colour(118, 53).max() < 110, "the user and the bar")
    press("call")
    assert play_is_lit()
    before = np.median(pawn())
    click(400, 21)
    assert colour(400, 21).min() > 200, "the playhead has come"
    assert np.median(pawn()) == pytest.approx(before, abs=2)
    room.head.face(left=70)
    room.moment()
    assert np.median(pawn()) > before + 20
    room.head.face(left=50)
    room.step_to(1.0, 0.0)
    assert np.median(pawn()) < before - 20
    press("menu")
    assert not play_is_lit(), "the bar is hidden"
    press("menu")
    click(100, 88)
    room.until(lambda: len(pawn()) > 300 and abs(np.median(pawn()) - before) < 3, "Go to me")
    click(520, 88)
    assert room.process.poll() is None
    click(480, 88)
    assert room.ends() == 0, room.output
