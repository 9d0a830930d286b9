"""A physical body's mass, gains and limits, and the file that keeps them."""

import os
from pathlib import Path
from typing import Annotated, NamedTuple, TypeAlias

import msgspec
from msgspec import Meta

from passerby.avatar import limits
from passerby.files import data_folder
from passerby_base.spelling import known_name
from worlds import WorldError
from worlds.errors import located
from worlds.files.reading import read_text
from worlds.files.toml_tables import Table, as_table, parse_toml
from worlds.files.versions import upgraded

Range: TypeAlias = tuple[float, float]
FREQUENCIES, DAMPINGS, MASSES = (5.0, 200.0), (0.3, 3.0), (20.0, 250.0)
USUAL_MASS, USUAL_FREQUENCY = 70.0, 90.0
"""Kilograms, and radians a second. A hand that gains 50 m/s² is 50 / 90² m behind, or 6 mm."""
GROUPS = {"arms": ("shoulder", "elbow", "wrist"), "legs": ("hip", "knee", "ankle")}
JOINTS = tuple(
    f"{side}_{joint}" for group in GROUPS.values() for side in ("left", "right") for joint in group
)
"""Limb by limb, from the trunk outward."""
STRENGTHS = {"shoulder": 150, "elbow": 100, "wrist": 30, "hip": 600, "knee": 300, "ankle": 100}
"""Newton metres at the usual mass. Our choice: a strong person's, or somewhat more."""


def _named(names: str, ranges: object) -> dict[str, Range]:
    return dict(zip(names.split(), msgspec.convert(ranges, list[Range]), strict=True))


ANATOMY = {
    "shoulder": _named("raise forward twist", [(-150, 150), (-150, 150), limits.SHOULDER_TWIST]),
    "elbow": _named("flexion", [limits.ELBOW]),
    "wrist": _named(
        "roll flexion deviation",
        [limits.FOREARM_TWIST, limits.WRIST_FLEXION, limits.WRIST_DEVIATION],
    ),
    "hip": _named("abduction extension twist", limits.HIP.tolist()),
    "knee": _named("flexion", [limits.KNEE]),
    "ankle": _named("roll pointing twist", limits.ANKLE.tolist()),
}
"""Degrees. The shoulder's are from an arm held out sideways, and its sweep bounds it further."""
_LIMITS_HINTS = {"of length 2": "expected the least and the most degrees, as in [0, 120]"}
Limits = Annotated[dict[str, Range], Meta(extra={"hints": _LIMITS_HINTS})]


class JointTable(Table, frozen=True):
    """What a file says of a joint, or of a group of them."""

    frequency: Annotated[float, Meta(ge=FREQUENCIES[0], le=FREQUENCIES[1])] | None = None
    damping: Annotated[float, Meta(ge=DAMPINGS[0], le=DAMPINGS[1])] | None = None
    strength: Annotated[float, Meta(ge=1, le=2000)] | None = None
    limits: Limits = msgspec.field(default_factory=dict)


class Drive(NamedTuple):
    """One joint's PD controller and limits."""

    frequency: float
    """ω, in radians a second. With the inertia I that the joint turns, the stiffness is Iω²."""
    damping: float
    """ζ, where 1 is critical. The damping is 2ζIω."""
    strength: float
    """The most torque with which it presses on anything, in newton metres."""
    limits: dict[str, Range]

    def gains(self, inertia: float) -> tuple[float, float]:
        """The stiffness and the damping."""
        return inertia * self.frequency**2, 2 * self.damping * inertia * self.frequency


class Tuning(Table, frozen=True):
    """A body's mass and its joints' tables. docs/physics.md says what each key means."""

    version: int = 1
    mass: Annotated[float, Meta(ge=MASSES[0], le=MASSES[1])] = USUAL_MASS
    joints: dict[str, JointTable] = msgspec.field(default_factory=dict)

    def drive(self, joint: str) -> Drive:
        """The drive of one of JOINTS. The table that names it most nearly has the last word."""
        kind = joint.partition("_")[2]
        group = "arms" if kind in GROUPS["arms"] else "legs"
        drive = Drive(USUAL_FREQUENCY, 1.0, STRENGTHS[kind] * self.mass / USUAL_MASS, ANATOMY[kind])
        for table in filter(None, map(self.joints.get, ("all", group, kind, joint))):
            drive = Drive(
                table.frequency or drive.frequency,
                table.damping or drive.damping,
                table.strength or drive.strength,
                drive.limits | table.limits,
            )
        return drive


def tuning_file() -> Path:
    return data_folder() / "physics.toml"


def read_tuning(file: Path) -> Tuning:
    """Read a tuning. With no such file, the gains come from inertia alone."""
    if not os.path.exists(file):  # noqa: PTH110 (Path.exists raises in a folder that is closed to us)
        return Tuning()
    with located(str(file)):
        data = upgraded(parse_toml(read_text(file)), Tuning)
        tables = {}
        if isinstance(given := data.get("joints"), dict):
            for text, keys in given.items():  # one by one, or a complaint would not say whose it is
                as_table(keys, JointTable, ("joints", text), Tuning)
        written = as_table(data, Tuning)
        for text, table in written.joints.items():
            with located("joints"):
                name = known_name(text, ["all", *GROUPS, *ANATOMY, *JOINTS], "joint or group")
                if name in tables:
                    raise WorldError(f'"{name}" is given twice. Remove one.')
            with located(f"joints, {name}, limits"):
                tables[name] = msgspec.structs.replace(table, limits=_checked(name, table.limits))
    return Tuning(mass=written.mass, joints=tables)


def _checked(joint: str, given: dict[str, Range]) -> dict[str, Range]:
    anatomy = ANATOMY.get(joint.rpartition("_")[2], {})
    checked = {}
    if given and not anatomy:
        raise WorldError("a group takes none. Give them to a joint, as under [joints.elbow].")
    for text, (least, most) in given.items():
        name = known_name(text, anatomy, "angle")
        low, high = anatomy[name]
        if not low <= least < most <= high:
            raise WorldError(
                f"{name} is [{least:g}, {most:g}]. "
                f"Give the least and then the most, from {low:g} to {high:g} degrees."
            )
        checked[name] = least, most
    return checked
