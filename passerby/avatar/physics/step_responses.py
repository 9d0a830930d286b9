"""Step responses, and the softest gains whose responses are good enough."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from passerby.avatar.physics.angles import STARTS
from passerby.avatar.physics.limbs import Limbs
from passerby.avatar.physics.model import SUBSTEP
from passerby.avatar.physics.tuning import ANATOMY, FREQUENCIES, JOINTS, JointTable, Tuning
from passerby.avatar.proportions import Proportions
from passerby_base.arrays import Floats

STEP, BAND, OVERSHOOT = np.radians(10), 0.05, 0.02
"""The step, and the shares of it within which a joint has settled and by which it may overshoot."""
READY = np.radians([[-55, 35, 0, 70, 0, 0, -5]] * 2 + [[0, -20, 0, 30, 0, 0, 0]] * 2)
"""The angles that it starts from: hands before the waist, and knees a little bent."""
DAMPINGS = (0.6, 0.7, 0.8, 0.9, 1.0, 1.2)
ROUNDS = 2
"""A joint's response depends on its neighbours' gains, so each is tuned again once those are."""


class StepResponse(NamedTuple):
    """How a joint of the left side answers a step in its target."""

    times: Floats
    shares: Floats
    """(angle, time): how much of the step each of its angles has made, when it alone is asked."""

    @property
    def settling(self) -> float:
        """Seconds after which every angle stays within the band. Infinite if one never does."""
        outside = np.flatnonzero((np.abs(self.shares - 1) > BAND).any(axis=0))
        return float(np.append(self.times, np.inf)[outside[-1] + 1])

    @property
    def overshoot(self) -> float:
        return max(float(self.shares.max()) - 1, 0.0)

    def meets(self, settling: float) -> bool:
        return self.settling <= settling and self.overshoot <= OVERSHOOT


class StepResponseTester:
    """Measures step responses, each over so many `seconds`."""

    def __init__(self, proportions: Proportions, tuning: Tuning, seconds: float) -> None:
        self._limbs = Limbs(proportions, tuning)
        self._times: Floats = SUBSTEP * np.arange(round(seconds / SUBSTEP) + 1, dtype=np.float64)

    def inertia(self, joint: str) -> float:
        return self._limbs.inertias[JOINTS.index("left_" + joint)]

    def response(self, tuning: Tuning, joint: str) -> StepResponse:
        limbs = self._limbs
        limb, part = divmod(JOINTS.index("left_" + joint), 3)
        rows = []
        limbs.tune(tuning)
        start = limbs.allowed(READY)
        for k in range(STARTS[part], STARTS[part + 1]):
            # Limits that were narrowed may leave room on one side only.
            ends = [start.copy(), start.copy()]
            ends[0][limb, k] += STEP
            ends[1][limb, k] -= STEP
            goals = max(map(limbs.allowed, ends), key=lambda end: abs(end - start).sum().round(6))
            limbs.rest(start)
            angles = [start[limb, k]]
            for _ in self._times[1:]:
                limbs.advance(goals, 0 * goals, SUBSTEP)
                angles.append(limbs.angles[limb, k])
            rows.append((np.array(angles) - angles[0]) / (goals[limb, k] - angles[0]))
        return StepResponse(self._times, np.array(rows))

    def refine(self, tuning: Tuning, settling: float) -> Tuning:
        """The tuning with the softest gains that settle in time.

        A joint that no gains settle so soon keeps those it has. So does one side's own table.
        """
        sides = {k: table for k, table in tuning.joints.items() if "_" in k}
        both = {k: replace(table, frequency=None, damping=None) for k, table in sides.items()}
        tuning = replace(tuning, joints=tuning.joints | both)
        for joint in [*ANATOMY] * ROUNDS:
            found = [self._softest(tuning, joint, damping, settling) for damping in DAMPINGS]
            if gains := min(filter(None, found), default=None):
                tuning = _with_gains(tuning, joint, *gains)
        return replace(tuning, joints=tuning.joints | sides)

    def _softest(
        self, tuning: Tuning, joint: str, damping: float, settling: float
    ) -> tuple[float, float] | None:
        """The least frequency that will do, by bisection, with its damping."""

        def response(frequency: float) -> StepResponse:
            return self.response(_with_gains(tuning, joint, frequency, damping), joint)

        low, high = FREQUENCIES
        while high - low > 1:
            middle = float(round((low + high) / 2))
            low, high = (low, middle) if response(middle).settling <= settling else (middle, high)
        return (high, damping) if response(high).meets(settling) else None


def _with_gains(tuning: Tuning, joint: str, frequency: float, damping: float) -> Tuning:
    table = replace(tuning.joints.get(joint, JointTable()), frequency=frequency, damping=damping)
    return replace(tuning, joints=tuning.joints | {joint: table})
