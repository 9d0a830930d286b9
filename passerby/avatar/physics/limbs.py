"""Four driven limbs in a running MuJoCo model."""

import math
from collections.abc import Sequence

import numpy as np

from passerby.avatar.physics import drives
from passerby.avatar.physics.angles import ANGLES, FIRST_BONES, FRAMES, LIMBS, STARTS
from passerby.avatar.physics.drives import BODIES, DAMPING, LEAST, MOST, QPOS_SIZE, QVEL_SIZE
from passerby.avatar.physics.model import ARMATURE, SUBSTEP, import_mujoco, mjcf
from passerby.avatar.physics.tuning import JOINTS, Tuning
from passerby.avatar.proportions import Proportions
from passerby_base.arrays import Floats
from worlds.model.loose_props import LooseProp

PRESSES_FOR = 0.25
"""Seconds after a touch that a limb keeps to its strength, so that it does not hammer."""
WIDEST_MARGIN = 0.03
"""Metres: the widest margin at which a flying hand meets things."""


class Limbs:
    """The model and its data, with the limbs' angles and the drives that move them."""

    def __init__(
        self,
        proportions: Proportions,
        tuning: Tuning,
        props: Sequence[LooseProp] = (),
        pool_size: int = 0,
    ) -> None:
        self.mujoco = mujoco = import_mujoco()
        model = mujoco.MjModel.from_xml_string(mjcf(proportions, tuning.mass, props, pool_size))
        self.model, self.data = model, mujoco.MjData(model)
        self.angles = np.zeros((LIMBS, ANGLES))
        self._gears = np.ones((LIMBS, ANGLES))
        self._drives = np.zeros((MOST + 1, LIMBS, ANGLES))
        self.untouched_for = np.full(LIMBS, math.inf)
        """Seconds since each limb last touched anything."""
        # Compiled code loads now, and not at the first touch.
        drives.mark_contacts(np.zeros((0, 2), np.int32), self.untouched_for)
        self._hinges = model.body_quat, model.jnt_axis, model.jnt_range
        self._margins = model.geom_margin, model.body_margin
        self._sweeps = model.wrap_prm, model.tendon_range
        self._state = self.data.qpos, self.data.qvel, self.data.qfrc_applied
        mujoco.mj_kinematics(model, self.data)
        self.inertias = [self._inertia(*divmod(k, 3)) + ARMATURE * tuning.mass for k in range(12)]
        """For each of JOINTS, in kg m²: of all that lies beyond it, held straight."""
        self.tune(tuning)

    def tune(self, tuning: Tuning) -> None:
        """Take a tuning's gains and limits. The mass stays."""
        for number, (name, inertia) in enumerate(zip(JOINTS, self.inertias, strict=True)):
            limb, joint = divmod(number, 3)
            drive = tuning.drive(name)
            own = self._drives[:, limb, STARTS[joint] : STARTS[joint + 1]]
            own[:LEAST] = np.c_[[*drive.gains(inertia), drive.strength, inertia]]
            own[LEAST:] = np.radians(list(drive.limits.values())).T
        dampings = self.model.dof_damping[: LIMBS * QVEL_SIZE].reshape(LIMBS, -1)
        dampings[:, 6:] = self._drives[DAMPING]

    def allowed(self, angles: Floats) -> Floats:
        return np.minimum(np.maximum(angles, self._drives[LEAST]), self._drives[MOST])

    def rest(self, angles: Floats) -> None:
        self.angles[:] = angles
        self.data.qvel[: LIMBS * QVEL_SIZE] = 0.0
        self.data.qacc_warmstart[:] = 0.0
        self.untouched_for[:] = math.inf

    def set_roots(self, joints: Floats, rotations: Floats) -> None:
        """Put the shoulders and hips where a pose has them."""
        roots = self.data.qpos[: LIMBS * QPOS_SIZE].reshape(LIMBS, -1)
        roots[:, :3], roots[:, 3:7] = joints[FIRST_BONES], rotations[FRAMES]
        self.mujoco.mj_kinematics(self.model, self.data)

    def move_roots(self, joints: Floats, rotations: Floats, dt: float) -> None:
        """Have the shoulders and hips get there in the next `advance`."""
        drives.move_roots(joints, rotations, dt, *self._state[:2])

    def set_margin(self, arm: int, speed: float) -> None:
        """Let a hand that flies at this speed meet things a substep early, and not from within."""
        flying = self.untouched_for[arm] >= PRESSES_FOR
        margin = min(speed * SUBSTEP, WIDEST_MARGIN) if flying else 0.0
        self._margins[0][3 * arm + 2] = self._margins[1][BODIES * (arm + 1)] = margin

    def advance(self, goals: Floats, rates: Floats, dt: float) -> None:
        """Follow targets that move at `rates`, and end at `goals`."""
        count = max(math.ceil(dt / SUBSTEP - 0.05), 1)
        qpos, qvel, forces = self._state
        gearing = self._drives, self._gears
        self.model.opt.timestep = substep = dt / count
        self.untouched_for += dt
        for remaining in range(count, 0, -1):
            drives.align_hinges(self.angles, *gearing, *self._hinges, *self._sweeps)
            pressing = self.untouched_for < PRESSES_FOR
            seconds = remaining * substep
            drives.drive(self.angles, goals, rates, seconds, pressing, *gearing, qvel, forces)
            self.mujoco.mj_step(self.model, self.data)
            drives.absorb_hinges(self.angles, *gearing, qpos, qvel)
            if self.data.ncon:
                drives.mark_contacts(self.data.contact.geom.copy(), self.untouched_for)

    def _inertia(self, limb: int, joint: int) -> float:
        beyond = slice(2 + limb * BODIES + joint, 1 + (limb + 1) * BODIES)
        arms = self.data.xipos[beyond] - self.data.xpos[beyond.start]
        own = self.model.body_inertia[beyond].max(axis=1).sum()
        return float(own + self.model.body_mass[beyond] @ (arms**2).sum(axis=1))
