"""The shape of a hand: bare on people, and in a glove for the user."""

from npc.body.fields import Field, behind, blend, clip, ellipsoid, limb, paired, placed
from npc.body.parts import Material, Part
from npc.body.skeleton import (
    ALONG_ARM,
    BACK_OF_HAND,
    FINGERS,
    FORWARD,
    PHALANGES,
    WRIST,
    on_hand,
)

FINGER_BONES = tuple(finger + joint for finger in FINGERS for joint in PHALANGES)
_AXES = (ALONG_ARM, BACK_OF_HAND, FORWARD)


def hand() -> Field:
    """The left one."""
    palm = placed(ellipsoid((0.05, 0, 0), (0.05, 0.019, 0.042)), WRIST, _AXES)
    thumb, *fingers = FINGERS.values()
    digits = blend(0.0, *(limb(joints, [0.0105, 0.0098, 0.0092, 0.0085]) for joints in fingers))
    return blend(0.01, palm, digits, limb(thumb, [0.017, 0.013, 0.0115, 0.0102]))


def glove_parts() -> list[Part]:
    """Gloves, so that the user is not given someone else's skin."""
    wrist = limb([on_hand(-0.01, 0, 0), on_hand(0.012, 0, 0)], [0.021, 0.021])
    band = limb([on_hand(-0.05, 0, 0), on_hand(0.01, 0, 0)], [0.031, 0.026])
    ends = behind(on_hand(-0.034, 0, 0), -ALONG_ARM), behind(on_hand(-0.004, 0, 0), ALONG_ARM)
    shells = (
        (blend(0.016, wrist, hand()), Material.LEATHER, 3000),
        (clip(0.01, band, *ends), Material.ACCENT, 600),
    )
    return [
        Part(
            field=paired(field),
            material=material,
            low=(-0.07, 0.39, 0.76),
            high=(0.1, 0.61, 1.0),
            spacing=0.002,
            triangles=(triangles,),
            bones=("Hand", *FINGER_BONES),
            softness=0.005,
        )
        for field, material, triangles in shells
    ]
