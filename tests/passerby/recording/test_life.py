"""A world that opens with people in seats and queues, recorded, verified and exported."""

import pedpy

from passerby.analysis.exporting import export
from passerby.recording import Recorder, Recording
from passerby.recording.verification import verify
from tests.support.life import play, seated
from worlds import load_world


def test_the_plaza_verifies_and_pedpy_takes_those_who_sit(tmp_path):
    file = tmp_path / "plaza.mcap"
    with Recorder(load_world("plaza"), seed=0, file=file, live=False) as simulation:
        events = play(simulation, 3)
        assert seated(simulation.snapshot()) and (events[0].kind, events[0].time) == ("queued", 0)
    with Recording(file) as recording:
        assert verify(recording).difference is None
        assert export(recording, tmp_path) == []
    tracks = pedpy.load_trajectory(trajectory_file=tmp_path / "trajectories.txt")
    area = pedpy.WalkableArea((tmp_path / "walkable_area.wkt").read_text())
    assert pedpy.is_trajectory_valid(traj_data=tracks, walkable_area=area)
