"""The pose that is solved from a head and two hands, judged by its joints' positions."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from npc.body.skeleton import ALONG_ARM, BONES, INDEX, PARENTS
from passerby.avatar.evaluation import lag
from passerby.avatar.ik.solver import Solver
from passerby.avatar.limits import excesses
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from passerby.avatar.tracking import Tracker, calibrate
from passerby_base.errors import PasserbyError
from tests.support.commandline import passerby
from tests.support.rigs import bvh
from worlds import TICK, Hand, InputFrame, Pose

BUILD = Proportions.of(1.65)
FAR = np.array([500_000.0, 5_400_000.0, 30.0])


def standing(at=(0, 0), looks=0.0, height=1.65, pitch=0.0, hands=(0.1, 0.25, -0.7), faces=0.0):
    eyes, body = np.array([*at, height]), Pose.facing((0, 0, 0), faces)
    positions = (eyes + np.multiply(hands, (1, side, 1)) @ body.axes for side in (1, -1))
    left, right = (Hand(Pose.facing(position, faces, -0.8)) for position in positions)
    return Targets(head=Pose.facing(eyes, looks, pitch), left=left, right=right)


def play(frames, proportions=BUILD):
    """(tick, bone, 3), and the last pose."""
    solver = Solver(proportions)
    poses = [solver.solve(targets, TICK) for targets in frames]
    assert (
        max(excess.max() for excess in excesses(np.array([p.rotations for p in poses])).values())
        < 0.1
    )
    return np.array([pose.forward_kinematics(proportions)[0] for pose in poses]), poses[-1]


def joint(joints, name):
    return joints[..., INDEX[name], :]


def heading(joints):
    x, y, _ = (joint(joints, "LeftUpperArm") - joint(joints, "RightUpperArm")).T
    return np.degrees(np.arctan2(-x, y))


def test_forward_kinematics_agrees_with_scipy():
    _, pose = play([standing(height=1.2, looks=0.5)])
    rotations, positions = [Rotation.from_quat(pose.rotations[0], scalar_first=True)], [pose.root]
    for bone in range(1, len(BONES)):
        parent = PARENTS[bone]
        positions.append(positions[parent] + rotations[parent].apply(BUILD.offsets[bone]))
        rotations.append(
            rotations[parent] * Rotation.from_quat(pose.rotations[bone], scalar_first=True)
        )
    assert pose.forward_kinematics(BUILD)[0] == pytest.approx(np.array(positions))


@pytest.mark.parametrize(
    ("bone", "axis", "degrees", "name", "past"),
    [
        ("LeftLowerLeg", (0, 1, 0), -20, "left knee", 20),
        ("RightLowerLeg", (1, 0, 0), 15, "right knee", 15),
        ("LeftLowerArm", np.cross(ALONG_ARM, (1, 0, 0)), -10, "left elbow", 10),
        ("LeftHand", ALONG_ARM, 120, "left wrist", 40),
        ("LeftUpperArm", ALONG_ARM, 100, "left shoulder", 10),
        ("Head", (0, 0, 1), 100, "neck", 30),
        ("RightUpperLeg", (0, 1, 0), 50, "right hip", 20),
    ],
)
def test_the_judge_of_limits_sees_a_joint_that_is_past_them(bone, axis, degrees, name, past):
    rotations = np.tile([1.0, 0, 0, 0], (len(BONES), 1))
    turn = Rotation.from_rotvec(np.multiply(axis, degrees), degrees=True)
    rotations[INDEX[bone]] = turn.as_quat(scalar_first=True)
    found = {key: float(excess) for key, excess in excesses(rotations).items() if excess > 0.01}
    assert found == pytest.approx({name: past})


QUATERNIONS = st.tuples(*[st.floats(-1, 1)] * 4).filter(lambda parts: math.hypot(*parts) > 0.1)
POSES = st.builds(
    Pose, st.tuples(st.floats(-2, 2), st.floats(-2, 2), st.floats(-0.5, 2.5)), QUATERNIONS
)
MAYBE = st.none() | POSES
HANDS = st.none() | st.builds(Hand, POSES, tracked=st.booleans(), trigger=st.floats())
ANY = st.builds(Targets, head=POSES, left=HANDS, right=HANDS, hips=MAYBE, left_foot=MAYBE)


@given(st.lists(ANY, min_size=1, max_size=4), st.floats(0.9, 2.2), st.floats(0.85, 1.15))
def test_any_targets_give_a_body_within_its_limits_whose_eyes_are_the_user_s(frames, height, legs):
    proportions = Proportions.of(height, legs=legs)
    joints, pose = play(frames, proportions)
    head = Pose(joint(joints[-1], "Head"), pose.forward_kinematics(proportions)[1][INDEX["Head"]])
    assert head.position + proportions.eyes @ head.axes == pytest.approx(frames[-1].head.position)
    assert head.axes == pytest.approx(frames[-1].head.axes, abs=1e-6)


@given(st.floats(0.2, 0.42), st.floats(-0.5, 1.8), st.floats(-1.2, 1.2), QUATERNIONS)
@example(0.328125, 0.0, 0.0, (-0.4375, 0.0, -1.0, 0.0))  # the hand is bent nearly double
@example(0.375, 0.0, 1.0, (1.0, 0.0, 1.0, 0.75))
@example(0.41638, -0.363586, -0.781313, (0.075514, -0.37166, -0.809964, -0.756373))  # and far out
def test_a_hand_within_reach_is_met_however_it_is_turned(far, bearing, rise, turn):
    base = replace(standing(), facing=0.0, right=None)
    shoulder = joint(play([base])[0][0], "LeftUpperArm")
    palm = shoulder + (far + 0.07) * Pose.facing((0, 0, 0), bearing, rise).forward
    _, pose = play([replace(base, left=Hand(Pose(palm, turn)))] * 3)
    assert math.dist(pose.palms(BUILD)[0].position, palm) < 0.01


def test_a_comfortable_hand_is_turned_as_its_controller_is():
    targets = standing(hands=(0.3, 0.22, -0.5))
    targets = replace(targets, left=Hand(Pose.facing(targets.left.pose.position, 0.1, 0.2)))
    palms = play([targets] * 5)[1].palms(BUILD)
    assert palms[0].axes == pytest.approx(targets.left.pose.axes, abs=0.01)


def test_a_crouch_bends_knees_forward_and_elbows_down_with_the_feet_on_the_floor():
    frames = [standing(height=h, hands=(0.25, 0.2, -0.4)) for h in np.linspace(1.65, 1.05, 90)]
    joints, _ = play(frames)
    for side in ("Left", "Right"):
        hip, knee, ankle = (
            joint(joints[-1], side + bone) for bone in ("UpperLeg", "LowerLeg", "Foot")
        )
        assert knee[0] > max(hip[0], ankle[0]) + 0.1
        assert np.abs(joint(joints, side + "Toes")[:, 2] - 0.021).max() < 0.02
        arm = [joint(joints[-1], side + bone)[2] for bone in ("UpperArm", "LowerArm", "Hand")]
        assert arm[1] < min(arm[0], arm[2] + 0.02)


def test_leaning_and_looking_about_move_no_foot_and_hardly_the_trunk():
    t = np.arange(360) * TICK
    frames = [standing((0.07 * math.sin(2 * now), 0.06 * math.sin(3 * now))) for now in t]
    frames = [
        replace(f, head=Pose.facing(f.head.position, math.sin(2 * now)))
        for f, now in zip(frames, t, strict=True)
    ]
    joints, _ = play(frames)
    assert np.ptp(joint(joints, "LeftToes")[:, :2], axis=0).max() < 0.02
    assert np.abs(heading(joints)).max() < 25


def test_the_trunk_is_dragged_by_a_head_that_turns_far_and_squares_up_to_the_hands():
    alone = [Targets(head=Pose.facing((0, 0, 1.65), yaw)) for yaw in np.linspace(0, 2.4, 60)]
    turned = heading(play(alone)[0])
    assert (abs(turned[18]) < 8, 137 - 75 < turned[-1] < 137 - 45) == (True, True)
    joints, _ = play(
        [standing(looks=yaw, faces=yaw) for yaw in np.linspace(0, 2, 200).clip(max=1.5)]
    )
    assert heading(joints[-1]) == pytest.approx(86, abs=3)


@pytest.mark.parametrize("way", [0, 90, 180], ids=["ahead", "sideways", "backwards"])
def test_feet_plant_and_step(way):
    speed, cos, sin = (
        (1.2, 0.5, 0.6)[way // 90],
        math.cos(math.radians(way)),
        math.sin(math.radians(way)),
    )
    positions = [FAR[:2] + speed * k * TICK * np.array([cos, sin]) for k in range(450)]
    frames = [
        replace(standing(position, height=31.62), floor=30.0, facing=0.0) for position in positions
    ]
    joints = play(frames)[0][90:] - FAR
    for side in ("Left", "Right"):
        ball = joint(joints, side + "Toes")
        slow = np.linalg.norm(np.diff(ball[:, :2], axis=0), axis=1) / TICK < 0.1
        assert 0.4 < slow.mean() < 0.75
        assert 2 <= (np.diff(slow.astype(int)) == 1).sum() <= 12
        assert ball[:, 2].min() > 0.0


def test_the_stride_falls_in_with_the_swing_of_the_arms():
    for offset in (0, math.pi):
        t = np.arange(400) * TICK
        swings, frames = 0.2 * np.sin(6 * t + offset), []
        for now, swing in zip(t, swings, strict=True):
            targets = standing((1.3 * now, 0), height=1.63)
            left, right = (
                Hand(Pose(h.pose.position + (s, 0, 0)))
                for h, s in ((targets.left, -swing), (targets.right, swing))
            )
            frames.append(replace(targets, left=left, right=right))
        joints, _ = play(frames)
        stride = joint(joints, "LeftFoot")[:, 0] - joint(joints, "RightFoot")[:, 0]
        assert np.corrcoef(stride[130:], swings[130:])[0, 1] > 0.8


def test_a_lost_hand_sinks_to_the_side_and_comes_back():
    raised = standing(hands=(0.3, 0.3, 0.1))
    lost = replace(raised, right=Hand(Pose((9, 9, 9)), tracked=False))
    wrist = joint(play([raised] * 3 + [lost] * 80 + [raised] * 10)[0], "RightHand")
    assert np.linalg.norm(np.diff(wrist[:83], axis=0), axis=1).max() < 0.06
    assert wrist[82] == pytest.approx((-0.05, -0.25, 0.88), abs=0.08)
    assert wrist[-1] == pytest.approx(wrist[0], abs=0.02)


def test_the_trigger_curls_the_index_finger_and_the_grip_the_rest():
    def spans(**closed):
        targets = standing()
        joints = play([replace(targets, left=replace(targets.left, **closed))])[0][0]
        return np.array(
            [
                math.dist(joint(joints, f"Left{f}Distal"), joint(joints, "LeftHand"))
                for f in ("Index", "Ring")
            ]
        )

    assert (spans() - spans(trigger=1.0) > 0.02).tolist() == [True, False]
    assert (spans() - spans(grip=1.0) > 0.02).tolist() == [False, True]


def test_trackers_place_the_hips_and_feet():
    hips, kick = Pose.facing((-0.2, 0.05, 0.93), 0.3), Pose.facing((0.35, 0.15, 0.5), 0.3, 0.5)
    joints, _ = play([replace(standing(), hips=hips, left_foot=kick)] * 5)
    assert math.dist(joint(joints[-1], "Hips"), hips.position) < 0.04
    assert math.dist(joint(joints[-1], "LeftFoot"), kick.position) < 0.005


def test_a_teleport_or_snap_turn_takes_the_feet_along():
    tracker, frames = Tracker(), []
    for at, faces in [((0, 0), 0)] * 9 + [((0, 0), 0.8)] * 9 + [((7, 0), 0.8)]:
        targets = standing(at, faces, faces=faces)
        frames.append(
            tracker.targets(InputFrame(targets.head, left=targets.left, right=targets.right), 0.0)
        )
    joints, _ = play(frames)
    x, y, _ = joint(joints[9], "LeftFoot") - joint(joints[9], "RightFoot")
    assert math.atan2(-x, y) == pytest.approx(0.8, abs=0.2)
    assert joints[-1] - joints[-2] == pytest.approx(np.tile((7, 0, 0), (len(BONES), 1)), abs=0.03)


@pytest.mark.parametrize(("height", "span"), [(1.3, 1.15), (1.62, 1.7), (1.9, 1.75)])
def test_calibration_lengthens_bones_so_that_a_t_pose_is_met_with_straight_arms(height, span):
    targets = standing(
        height=height + 2, hands=(-0.1, span / 2, -0.17 * height), faces=1.0, looks=1.0
    )
    measured = calibrate(InputFrame(targets.head, left=targets.left, right=targets.right), 2.0)
    proportions = Proportions.of(*measured)
    assert (*measured, proportions.eye_height, proportions.arm_span) == pytest.approx(
        (height, span) * 2
    )
    outward = (
        Hand(Pose.facing(h.pose.position, 1 + s * math.pi / 2))
        for h, s in ((targets.left, 1), (targets.right, -1))
    )
    joints, pose = play(
        [replace(targets, floor=2.0, **dict(zip(("left", "right"), outward, strict=True)))] * 3,
        proportions,
    )
    assert math.dist(pose.palms(proportions)[0].position, targets.left.pose.position) < 0.015
    arm = math.dist(joint(joints[-1], "LeftUpperArm"), joint(joints[-1], "LeftHand"))
    assert arm > 0.96 * proportions.arm_length


@pytest.mark.parametrize(
    ("pose", "advice"),
    [
        (standing(), "arms straight out"),
        (standing(hands=(0, 0.8, -0.25), pitch=-0.8), "look ahead"),
        (standing(hands=(0, 0.8, -0.25), height=0.3), "floor"),
        (replace(standing(), left=None), "both hands"),
    ],
)
def test_calibration_refuses_what_is_no_t_pose(pose, advice):
    with pytest.raises(PasserbyError, match=advice):
        calibrate(InputFrame(pose.head, left=pose.left, right=pose.right), 0.0)


def test_lag_is_found_to_the_millisecond():
    def wave(t):
        return np.sin(np.outer(t, (3, 5, 7)))[:, None]

    t = np.arange(200) * TICK
    assert [lag([(wave(t), wave(t - late))]) for late in (0, 0.037)] == [0, 37]


def test_evaluate_meets_its_targets_on_motion_capture(outside_data, tmp_path):
    clips = [outside_data / f"characters/bvh/{name}.bvh" for name in ("02_01", "131_03")]
    code, text = passerby("avatar", "evaluate", *clips, "--json")
    metrics = json.loads(text)
    assert (code, metrics["limit_violations"], metrics["lag_ms"]) == (0, 0, 0)
    assert (
        2
        < metrics["clips"][0]["mean_joint_error_cm"]
        < 8
        < metrics["clips"][1]["mean_joint_error_cm"]
        < 12
    )
    assert metrics["worst_hand_error_cm"] < 1
    pictures = "--plot", tmp_path / "a.png", "--filmstrip", tmp_path / "b.png"
    code, text = passerby("avatar", "evaluate", clips[0], "--trackers", *pictures)
    assert float(text.splitlines()[1].split()[2]) < 3
    assert min(path.stat().st_size for path in pictures[1::2]) > 20_000


def test_a_clip_that_cannot_be_judged_is_refused(write):
    for content, cause in ((bvh([{}]), "it lasts 0.0 s"), ("HIERARCHY", "short.bvh: ")):
        code, text = passerby("avatar", "evaluate", write("short.bvh", content))
        assert (code, cause in text) == (2, True), text
