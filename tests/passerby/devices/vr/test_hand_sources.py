"""XR_EXT_hand_tracking_data_source, which Monado 25 lacks, against a stand-in for its two calls."""

import ctypes
from types import SimpleNamespace

import numpy as np
import pytest

from passerby.devices.vr.headset import Controller
from tests.support.vr.hands import shaped
from worlds import Pose

pytestmark = pytest.mark.vr
UNOBSTRUCTED, CONTROLLER = 1, 2
ESTIMATED, TRACKED = 0b0011, 0b1111
JOINTS = shaped("victory") + (0.4, -0.2, 1.3)


@pytest.fixture
def read(gl, monkeypatch):
    xr = pytest.importorskip("xr", reason="needs the extra openxr")
    from passerby.devices.vr.openxr.hands import OpenXrHands

    now = SimpleNamespace()

    def chained(structure, kind):
        address = ctypes.c_void_p.from_address(ctypes.addressof(structure) + 8).value
        found = kind.from_address(address)
        assert found.type == kind().type
        return found

    def create(session, info):
        asked = chained(info, xr.HandTrackingDataSourceInfoEXT)
        assert list(asked.requested_data_sources) == [UNOBSTRUCTED, CONTROLLER]
        return xr.HandTrackerEXT()

    @xr.PFN_xrLocateHandJointsEXT
    def locate(tracker, query, found):
        state = chained(found[0], xr.HandTrackingDataSourceStateEXT)
        state.is_active, state.data_source, found[0].is_active = True, now.source, True
        for joint, (ahead, left, up) in zip(
            found[0].joint_locations, [(9, 9, 9), *JOINTS], strict=True
        ):
            joint.location_flags, joint.pose.position = now.flags, xr.Vector3f(-left, up, -ahead)
        return 0

    monkeypatch.setattr(xr, "create_hand_tracker_ext", create)
    monkeypatch.setattr(xr, "get_instance_proc_addr", lambda instance, name: locate)
    hands = OpenXrHands(None, None, xr.Space(), sources=True)

    def read(source, profile="oculus/touch_controller", flags=TRACKED):
        now.source, now.flags = source, flags
        held = {"right": Controller(Pose((0, 0, 1)), Pose((0, 0, 1)))}
        controllers, bare = hands.read(1, held, SimpleNamespace(profile=lambda side: profile))
        return controllers["right"].curls, bare

    return read


def test_an_unobstructed_hand_is_bare_though_its_controller_is_awake(read):
    assert read(UNOBSTRUCTED)[1]["right"] == pytest.approx(JOINTS, abs=1e-6)
    assert not read(UNOBSTRUCTED, flags=ESTIMATED)[1]


def test_a_controller_s_joints_are_no_bare_hand_and_count_only_if_measured(read):
    assert read(CONTROLLER) == (None, {})
    curls, bare = read(CONTROLLER, "valve/index_controller")
    assert not bare and np.round(curls).tolist() == [1, 0, 0, 1, 1]
