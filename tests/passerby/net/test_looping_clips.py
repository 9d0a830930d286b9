"""A clip that repeats goes on evenly across its seam, wherever it is seen."""

import numpy as np

from passerby.recording.reader import Recording
from tests.passerby.net.test_replica import Pair, square
from tests.support.meetings import ASIDE, npc, rule
from tests.support.recorded_runs import RecordedRun
from worlds import TICK, InputFrame, Pose

WAVER = rule("start", "play wave for 20")


def advances(snapshots):
    """Ticks by which the wave goes on from each snapshot to the next. It must go round twice."""
    clips = snapshots[0].clips
    steps = np.diff([snapshot.postures.clip_times[0, 1] for snapshot in snapshots])
    assert (steps < -1).sum() == 2
    return steps % clips.seconds[clips.numbers["wave"]] / TICK


def test_for_a_guest(write):
    write("own.toml", WAVER)
    pair = Pair(square(write, npc(personality="own.toml")))
    frame = InputFrame(Pose.looking((0, 0, 1.6), ASIDE))
    assert np.abs(advances([pair.step(frame) for _ in range(630)][135:]) - 1).max() < 0.5


def test_in_a_replay(tmp_path):
    run = RecordedRun(tmp_path, npc(personality="own.toml"), files={"own.toml": WAVER})
    with Recording(run.look(ASIDE, 7).end()) as recording:
        shown = [recording.snapshot(tick * TICK) for tick in range(135, 600)]
    assert np.abs(advances(shown) - 1).max() < 0.5
