"""Writes a tuning, and leaves as it is whatever else the user has put in the file."""

from pathlib import Path
from typing import Any

import tomlkit

from passerby.avatar.physics.tuning import ANATOMY, Tuning, read_tuning
from passerby.files import write_text
from passerby_base.spelling import find_name
from worlds.files.reading import read_text
from worlds.files.versions import upgraded

HEADING = """\
# A physical body, as `passerby avatar tune` left it. You may edit it.
#
# mass       kilograms, of the whole body
# frequency  radians a second. A joint that turns an inertia I has the stiffness I * frequency^2
# damping    1 is critical. The joint's damping is 2 * damping * I * frequency
# strength   the most newton metres with which it presses on anything
# limits     the least and the most degrees of each angle, within what anatomy allows
#
# A table is for "all", "arms" or "legs", a joint such as "elbow", or one side's, such as
# "left_elbow". The one that names a joint most nearly wins.

version = 1
"""


def save_tuning(tuning: Tuning, file: Path) -> None:
    """Write the mass and each joint's gains. A new file spells out the limits too, to be edited."""
    read_tuning(file)  # a damaged file is the user's to mend, and is never written over
    fresh = not file.exists()
    document = upgraded(tomlkit.parse(HEADING if fresh else read_text(file)), Tuning)
    _put(document, "mass", tuning.mass)
    joints = _table(document, "joints")
    for joint in ANATOMY:
        if (own := tuning.joints.get(joint)) is None and not fresh:
            continue
        table = _table(joints, joint)
        for key in ("frequency", "damping"):
            if value := own and getattr(own, key):
                _put(table, key, value)
        if fresh:
            drive = tuning.drive("left_" + joint)
            table["strength"], table["limits"] = round(drive.strength), tomlkit.inline_table()
            table["limits"].update({k: [*map(round, ends)] for k, ends in drive.limits.items()})
    write_text(file, tomlkit.dumps(document))


def _put(table: Any, key: str, value: object) -> None:
    table[find_name(key, list(table)) or key] = value


def _table(parent: Any, key: str) -> Any:
    if (name := find_name(key, list(parent))) is None:
        parent[key] = {}
    return parent[name or key]
