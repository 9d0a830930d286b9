"""Questions, replies, things and doors, in a recording."""

from passerby.recording import Recorder, Recording
from passerby.recording.verification import verify
from tests.support.questions import REPLIES, SCENE
from worlds import TICK, InputFrame, Pose, load_world


def shown(snapshot):
    user = snapshot.users["me"]
    doors = [obstacle.name for obstacle in snapshot.obstacles]
    return user.question, user.has, doors, snapshot.ground.contains((5.2, 0))


def test_a_scene_replays_and_verifies(write, tmp_path):
    head = Pose.looking((2, 0, 1.6), (3, 0, 1.55))
    replies = {60: "\ud800", 90: REPLIES[1], 125: REPLIES[0]}
    lived = {}
    with Recorder(load_world(write("w.toml", SCENE)), file=tmp_path / "r.mcap", live=False) as run:
        for tick in range(1, 217):
            run.step({"me": InputFrame(head, reply=replies.get(tick))})
            if tick % 36 == 0:
                lived[tick] = shown(run.snapshot())
    assert lived[72][0].replies == REPLIES
    assert lived[72][1:] == (("ticket",), ["gate"], False)
    assert lived[216] == (None, ("ticket",), [], True)
    with Recording(tmp_path / "r.mcap") as recording:
        for tick in reversed(lived):
            assert shown(recording.snapshot(tick * TICK)) == lived[tick]
        assert verify(recording).difference is None
