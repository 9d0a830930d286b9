"""How near the body comes to a motion capture of which it was shown only a part."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from npc.body.skeleton import INDEX, SIDES
from passerby.avatar.capture import JUDGED, Capture
from passerby.avatar.ik.solver import Solver
from passerby.avatar.limits import TOLERANCE, excesses
from passerby.avatar.pose import GRIPS, BodyPose
from passerby_base.arrays import Bools, Floats
from passerby_base.rotations import conjugate, multiply, rotate
from worlds import TICK

LAGS = np.arange(-20, 201)
"""The lags that are tried, in milliseconds."""


class CaptureTrial(NamedTuple):
    """What the body did with a capture's targets, tick by tick."""

    capture: Capture
    poses: list[BodyPose]
    joints: Floats
    """(tick, len(JUDGED), 3)"""
    palms: Floats
    wanted: Floats
    """(tick, 2, 3), as is `palms`: where the hands' targets were."""
    reachable: Bools
    """(tick, 2): whether the arm is long enough, from where the solved shoulder is."""

    @property
    def joint_errors(self) -> Floats:
        return np.linalg.norm(self.joints - self.capture.joints, axis=2)

    @property
    def hand_errors(self) -> Floats:
        return np.linalg.norm(self.palms - self.wanted, axis=2)


def run_trial(capture: Capture, *, physical: bool = False) -> CaptureTrial:
    proportions = capture.proportions
    solver = Solver(proportions)
    poses = solved = [solver.solve(targets, TICK) for targets in capture.targets]
    if physical:
        from passerby.avatar.physics import PhysicalBody, read_tuning, tuning_file

        body = PhysicalBody(proportions, None, read_tuning(tuning_file()))
        poses = [body.step(pose, TICK, jumped=not k) for k, pose in enumerate(solved)]
    hands = [[hand.pose for hand in (tick.left, tick.right) if hand] for tick in capture.targets]
    wanted = np.array([[hand.position for hand in pair] for pair in hands])
    wrists = wanted.copy()
    for k, (side, flip) in enumerate(SIDES.items()):
        to_palm = tuple((proportions.palm * flip).tolist())
        rotations = (multiply(pair[k].numbers[3:], conjugate(GRIPS[side])) for pair in hands)
        wrists[:, k] -= [rotate(rotation, to_palm) for rotation in rotations]
    upper_arms = [INDEX[f"{side}UpperArm"] for side in SIDES]
    shoulders = np.array([pose.forward_kinematics(proportions)[0][upper_arms] for pose in solved])
    judged = [INDEX[name] for name in JUDGED]
    return CaptureTrial(
        capture=capture,
        poses=poses,
        joints=np.array([pose.forward_kinematics(proportions)[0][judged] for pose in poses]),
        palms=np.array([[palm.position for palm in pose.palms(proportions)] for pose in poses]),
        wanted=wanted,
        reachable=np.linalg.norm(wrists - shoulders, axis=2) <= proportions.arm_length,
    )


def error_metrics(trials: Sequence[CaptureTrial]) -> dict[str, float]:
    """The trials' errors, pooled so that every tick counts alike."""
    reachable = np.vstack([trial.reachable for trial in trials])
    hands = 100 * np.vstack([trial.hand_errors for trial in trials])
    joints = np.vstack([trial.joint_errors for trial in trials])
    within = hands[reachable] if reachable.any() else hands
    rotations = np.array([pose.rotations for trial in trials for pose in trial.poses])
    excess = np.array(list(excesses(rotations).values()))
    return {
        "seconds": round(len(hands) * TICK, 1),
        "mean_joint_error_cm": round(100 * float(joints.mean()), 2),
        "hand_error_cm": round(float(within.mean()), 2),
        "worst_hand_error_cm": round(float(within.max()), 2),
        "hand_error_everywhere_cm": round(float(hands.mean()), 2),
        "out_of_reach_percent": round(100 * float(1 - reachable.mean()), 1),
        "lag_ms": lag([(trial.wanted, trial.palms) for trial in trials]),
        "limit_violations": int((excess > TOLERANCE).sum()),
        "worst_limit_excess_degrees": round(float(excess.max()), 1),
    }


def lag(pairs: Sequence[tuple[Floats, Floats]]) -> int:
    """The delay of the first of each pair, in ms, at which it best matches the second."""
    misses = np.zeros(len(LAGS))
    for wanted, got in pairs:
        ticks = np.arange(20, len(wanted) - 3)
        flat = wanted.reshape(len(wanted), -1)
        for k, late in enumerate(LAGS / 1000 / TICK):
            whole, share = np.divmod(ticks - late, 1)
            before = whole.astype(int)
            delayed = flat[before] + share[:, None] * np.diff(flat, axis=0)[before]
            apart = delayed.reshape(-1, *wanted.shape[1:]) - got[ticks]
            misses[k] += np.linalg.norm(apart, axis=-1).sum()
    best = np.flatnonzero(misses <= misses.min() + 1e-9)  # hands that keep still match at any
    return int(min(LAGS[best], key=abs))
