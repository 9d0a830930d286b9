"""The MuJoCo model: four limbs on moving roots, loose props, and a pool of colliders."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from npc.body.skeleton import ALONG_ARM, ANKLE, BALL
from passerby.avatar.physics.angles import ARMS, FIRST_BONES, LIMBS, STARTS
from passerby.avatar.proportions import Proportions
from passerby_base.arrays import Floats
from passerby_base.errors import PasserbyError
from worlds.model.loose_props import LooseProp

SHARES = ((0.028, 0.016, 0.006), (0.1, 0.0465, 0.0145))
"""Each part of an arm and a leg, as a share of the mass: Dempster's, from Winter (2009)."""
RADII = ((0.04, 0.034, 0.034), (0.065, 0.05, 0.045))
ARMATURE = 1e-4
"""Square metres. Times the mass, it is inertia that each hinge has of its own, as a motor's rotor
does. Without it a blow would spin a hand faster than a substep can follow."""
FIXED, NPC, PROP, OWN_FLOOR = 1, 2, 4, 8
"""Bits of `contype`. A limb's or a prop's `conaffinity` has those of what stops it."""
STOPS_ARMS, STOPS_LEGS, STOPS_PROPS = FIXED | NPC | PROP | OWN_FLOOR, PROP, FIXED | NPC | PROP
POOL_SIZE = 32
SUBSTEP = 1 / 360
FIRM = 'solref="0.006 1" solimp="0.95 0.99 0.001"'
"""A contact's time constant can be no less than two substeps."""


def import_mujoco() -> Any:
    """The `mujoco` module. Raises PasserbyError if it is not installed."""
    try:
        import mujoco
    except ImportError:
        raise PasserbyError(
            'a physical body needs MuJoCo. Install it with: pip install "passerby[physics]"'
        ) from None
    return mujoco


def mjcf(proportions: Proportions, mass: float, props: Sequence[LooseProp], pool_size: int) -> str:
    """The model as MJCF. It has no gravity, as if muscles bore the limbs. Props get a force."""
    limbs = "".join(_limb(proportions, mass, limb) for limb in range(LIMBS))
    pooled = '<body mocap="true"><geom type="box" size="1 1 1" group="1"/></body>'
    floor = '<body mocap="true"><geom type="plane" size="0 0 1" contype="{}"/></body>'
    floors = "".join(floor.format(OWN_FLOOR << k) for k in range(1 + len(props)) if pool_size)
    sweeps = "".join(
        f'<fixed limited="true" range="-99 0" {FIRM.replace("=", "limit=")}>'
        f'<joint joint="{arm}.0" coef="1"/><joint joint="{arm}.1" coef="1"/></fixed>'
        for arm in range(ARMS)
    )
    return f"""<mujoco>
      <size memory="4M"/>
      <option timestep="{SUBSTEP}" gravity="0 0 0" integrator="implicitfast" iterations="20"
        tolerance="1e-10"><flag midphase="disable"/></option>
      <default>
        <geom contype="0" conaffinity="0" friction="0.5 0.005 0.002" {FIRM}/>
        <joint {FIRM.replace("=", "limit=")}/>
      </default>
      <worldbody>{limbs}{"".join(map(_prop, props))}{pooled * pool_size}{floors}</worldbody>
      <tendon>{sweeps}</tendon>
    </mujoco>"""


def _limb(proportions: Proportions, mass: float, limb: int) -> str:
    first = FIRST_BONES[limb]
    leg = limb >= ARMS
    flip = 1, 1 - 2 * (limb % 2), 1
    upper, lower = proportions.offsets[first + 1], proportions.offsets[first + 2]
    heel = np.array([-0.02, 0.0, RADII[1][2] - ANKLE[2]])
    end = (heel, heel + (BALL[0] + 0.03, 0, 0)) if leg else (0.03 * ALONG_ARM, 0.11 * ALONG_ARM)
    # A shoulder cannot give way, so flesh right beside it could only be crushed.
    end_span = [proportions.scale * point * flip for point in end]
    spans = (0.4 * upper, upper), (0 * lower, lower), end_span
    text = ""
    for part in reversed(range(3)):
        hinges = "".join(
            f'<joint name="{limb}.{k}" axis="{_listed(np.eye(3)[k % 3])}" range="-1 1" '
            f'armature="{ARMATURE * mass}"/>'
            for k in range(STARTS[part], STARTS[part + 1])
        )
        text = (
            f'<body pos="{_listed((0 * upper, upper, lower)[part])}">{hinges}'
            f'<geom type="capsule" fromto="{_listed(np.ravel(spans[part]))}" '
            f'size="{proportions.scale * RADII[leg][part]}" mass="{mass * SHARES[leg][part]}" '
            f'conaffinity="{STOPS_LEGS if leg else STOPS_ARMS}"/>{text}</body>'
        )
    return (
        '<body><joint type="free" armature="1e5"/>'
        f'<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>{text}</body>'
    )


def _prop(prop: LooseProp) -> str:
    # Only with six freedoms of friction does a ball ever stop rolling.
    shape = 'type="sphere" condim="6"' if prop.kind == "ball" else 'type="box"'
    return (
        f'<body><freejoint/><geom {shape} size="{_listed(np.full(3, prop.size / 2))}" '
        f'group="2" mass="{prop.mass}" contype="{PROP}" conaffinity="{STOPS_PROPS}"/></body>'
    )


def _listed(numbers: Floats) -> str:
    return " ".join(map(repr, numbers.tolist()))
