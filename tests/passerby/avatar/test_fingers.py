"""An avatar's fingers, judged by where its bones end up."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from npc.body.skeleton import BONES, FINGERS, INDEX
from passerby.avatar.ik.solver import Solver
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from passerby.devices.vr.bare_hands.geometry import palm_pose
from tests.support.vr.hands import placed, real_hands, shaped
from worlds import TICK, Hand, Pose

BUILD, HEAD = Proportions.of(1.62), Pose((0, 0, 1.62))
PALMS = {
    "left": Pose.facing((0.35, 0.2, 1.3), 0, 0.4),
    "right": Pose.facing((0.35, -0.2, 1.3), 0, 0.4),
}


def chains(side, solver=None, **sensed):
    """(finger, joint, 3), with the tips, in world space."""
    targets = Targets(head=HEAD, **{side: Hand(PALMS[side], **sensed)})
    joints, rotations = (solver or Solver(BUILD)).solve(targets, TICK).forward_kinematics(BUILD)
    found = []
    for finger in FINGERS:
        last = INDEX[f"{side.capitalize()}{finger}Distal"]
        bone = BUILD.scale * (BONES[last].tip - BONES[last].joint)
        tip = joints[last] + Rotation.from_quat(rotations[last], scalar_first=True).apply(bone)
        found.append([*joints[last - 2 : last + 1], tip])
    return np.array(found)


@pytest.mark.parametrize("side", PALMS)
@pytest.mark.parametrize("finger", range(5))
@pytest.mark.parametrize("tracked", [False, True])
def test_each_finger_closes_by_itself_toward_the_palm(side, finger, tracked):
    def tips(curls):
        sensed = (
            {"joints": placed(shaped(curls, side), PALMS[side])} if tracked else {"curls": curls}
        )
        return chains(side, **sensed)[:, 3]

    moved = tips(tuple(0.5 * np.eye(5)[finger])) - tips((0,) * 5)
    assert (np.linalg.norm(moved, axis=1) > 0.015).tolist() == [k == finger for k in range(5)]
    assert np.sign(moved[finger] @ PALMS[side].axes[1]) == (1 if side == "right" else -1)


def test_real_fingers_point_as_they_did_and_real_pinches_close(outside_data):
    pinches = 0
    for take in real_hands(outside_data, "handy"):
        side, [joints] = take["hand"], take["joints"]
        own = palm_pose(joints)
        joints = placed((joints - own.position) @ own.axes.T, PALMS[side])
        drawn = chains(side, joints=joints)
        ours = np.diff(drawn[1:], axis=1)
        theirs = np.diff(joints[5:].reshape(4, 5, 3)[:, 1:], axis=1)
        cosines = np.vecdot(ours, theirs) / np.linalg.norm([ours, theirs], axis=3).prod(axis=0)
        assert cosines.min() > np.cos(np.radians(3))
        assert np.linalg.norm(drawn[2, 0] - joints[11]) < 0.02
        if take["label"] in ("ok", "pinch"):
            assert np.linalg.norm(drawn[0, 3] - drawn[1, 3]) < 0.018
            pinches += 1
    assert pinches == 6


def test_a_lost_fist_opens_slowly():
    solver = Solver(BUILD)
    hands = [chains("right", solver, curls=(1,) * 5, tracked=k == 0) for k in range(70)]
    spans = [np.linalg.norm(hand[1, 3] - hand[1, 0]) for hand in hands]
    assert spans[-1] > spans[0] + 0.03
    assert np.abs(np.diff(spans)).max() < 0.003


def test_joints_that_make_no_hand_still_give_a_body():
    assert np.isfinite(chains("left", joints=np.zeros((25, 3)))).all()
