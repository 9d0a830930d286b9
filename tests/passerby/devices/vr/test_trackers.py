"""Trackers on the waist and feet, strapped on any way round."""

import numpy as np
import openvr
import pytest
from scipy.spatial.transform import Rotation

from passerby.devices.vr.tracker_calibration import TrackerCalibration
from passerby.recording import Recording
from tests.support.vr.room import Device
from worlds import Hand, InputFrame, Pose

ASKEW = Rotation.random(4, random_state=1)


def test_a_t_pose_tells_which_is_which_and_how_each_is_worn():
    def worn(body, lifted=0.0):
        positions = (-0.2, 0, 0.97), (0, 0.12, 0.1 + lifted), (0, -0.12, 0.1), (2, 0, 0.95)
        rotations = Rotation.from_matrix(body.axes.T) * ASKEW
        poses = (
            Pose(body.position + at @ body.axes, rotation.as_quat(scalar_first=True))
            for at, rotation in zip(positions, rotations, strict=True)
        )
        return dict(zip("dcba", poses, strict=True))

    def frame(body, out):
        left, right = (Hand(Pose(body.position + (-0.1, y, 1.35) @ body.axes)) for y in (out, -out))
        return InputFrame(
            Pose.facing(body.position + (0, 0, 1.6), body.heading), left=left, right=right
        )

    calibration, here, there = (
        TrackerCalibration(),
        Pose.facing((4, 5, 2), 1.0),
        Pose.facing((-3, 1, 2), -2.0),
    )
    assert not calibration.points(worn(here), frame(here, 0.2), 2.0, 5.0)
    assert not calibration.points(worn(here), frame(here, 0.8), 2.0, 0.9)
    calibration.points(worn(here), frame(here, 0.8), 2.0, 0.2)
    points = calibration.points(worn(there, lifted=0.3), frame(there, 0.2), 2.0, 0.01)
    seen = {bone: there.axes @ (pose.position - there.position) for bone, pose in points.items()}
    assert seen.keys() == {"Hips", "LeftFoot", "RightFoot"}
    assert seen["Hips"] == pytest.approx((-0.1, 0, 0.92), abs=0.01)
    assert seen["LeftFoot"] == pytest.approx((-0.04, 0.12, 0.39), abs=0.01)
    assert all(pose.axes == pytest.approx(there.axes) for pose in points.values())


@pytest.mark.vr
@pytest.mark.own_time
def test_steamvr_s_trackers_reach_the_frames_and_a_base_station_does_not(steamvr):
    room = steamvr.start("lab", "--runtime", "openvr", "--record", "run.mcap", "--avatar", "hands")
    positions = (0.1, 0.98, 0), (0, 0.95, -0.2), (-0.12, 0.1, 0), (0.12, 0.1, 0)
    _, _, left_foot, _ = room.runtime["trackers"] = [
        Device(room.at(*at), rotation) for at, rotation in zip(positions, ASKEW, strict=True)
    ]
    room.left.position, room.right.position = room.at(-0.8, 1.35, -0.1), room.at(0.8, 1.35, -0.1)
    room.wait(1.5)
    room.moment()
    left_foot.position = room.at(-0.12, 0.5, 0)
    room.wait(0.5)
    room.runtime["events"].append(openvr.VREvent_Quit)
    assert room.ends() == 0
    with Recording(room.folder / "run.mcap") as recording:
        poses = recording.poses("visitor")
    assert poses.points.keys() == {"Hips", "LeftFoot", "RightFoot"}
    heights = [poses.points[bone][-1, 2] for bone in ("Hips", "LeftFoot", "RightFoot")]
    assert heights == pytest.approx([0.92, 0.49, 0.09], abs=0.02)
    assert np.abs(poses.points["Hips"][-1, 3:] @ poses.head[-1, 3:]) > 0.999
