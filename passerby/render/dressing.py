"""A person as the people shaders take them."""

import numpy as np

from npc.body.looks import BUILD, FEATURES, Looks
from npc.body.parts import Material
from npc.body.styles import STYLES
from passerby.render.batches import Records

INSTANCE = np.dtype(
    [
        ("place", "f4", 4),  # x, y, z and heading
        ("gaze_and_pose", "f4", 4),  # a point, and a row of the bone texture
        ("face", "f4", 4),
        ("mood", "f4", 4),  # the rest of the face's channels, and the scale
        ("own", "u4", 4),  # the colours of skin, hair and eyes, and the styles
        ("worn", "u4", 4),  # the colours of top, bottom, shoes and accent
        ("traits", "u4", 4),  # build and features, a byte each
    ]
)
NAMES = (
    *(f"{material.name} {material.value}" for material in Material),
    *(f"{kind.upper()}_STYLE {number}" for number, kind in enumerate(STYLES)),
    *(f"{it.upper()} {number}" for styles in STYLES.values() for number, it in enumerate(styles)),
)
"""For the shaders to #define."""


def dress(looks: Looks) -> Records:
    """Everyone's instance, with only what never changes filled in."""
    instances = np.zeros(len(looks), INSTANCE)
    instances["mood"][:, 3] = looks["scale"]
    styles = sum(looks[kind].astype(np.uint32) << 4 * k for k, kind in enumerate(STYLES))
    own = [looks[f"{part}_colour"] for part in ("skin", "hair", "eye")]
    instances["own"] = np.column_stack([*own, styles])
    worn = [looks[f"{part}_colour"] for part in ("top", "bottom", "shoe", "accent")]
    instances["worn"] = np.column_stack(worn)
    traits = np.column_stack([looks[name] for name in (*BUILD, *FEATURES)])
    instances["traits"] = np.rint(255 * traits).astype(np.uint8).view("<u4")
    return instances
