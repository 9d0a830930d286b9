"""The shape of a hand: bare on people, and in a glove for the user."""

from npc.body.meshes import sdf
from npc.body.meshes.parts import BodyPart, PartMaterial
from npc.body.meshes.sdf import Field
from npc.body.skeleton import ALONG_ARM, BACK_OF_HAND, FINGERS, FORWARD, PHALANGES, WRIST, on_hand

FINGER_BONES = tuple(finger + joint for finger in FINGERS for joint in PHALANGES)
_AXES = (ALONG_ARM, BACK_OF_HAND, FORWARD)


def hand() -> Field:
    """The left hand."""
    palm = sdf.transformed(sdf.ellipsoid((0.05, 0, 0), (0.05, 0.019, 0.042)), WRIST, _AXES)
    thumb, *fingers = FINGERS.values()
    radii = [0.0105, 0.0098, 0.0092, 0.0085]
    digits = sdf.union(0.0, *(sdf.capsules(joints, radii) for joints in fingers))
    return sdf.union(0.01, palm, digits, sdf.capsules(thumb, [0.017, 0.013, 0.0115, 0.0102]))


def glove_parts() -> list[BodyPart]:
    """Gloves, so that the user is not given someone else's skin."""
    wrist = sdf.capsules([on_hand(-0.01, 0, 0), on_hand(0.012, 0, 0)], [0.021, 0.021])
    band = sdf.capsules([on_hand(-0.05, 0, 0), on_hand(0.01, 0, 0)], [0.031, 0.026])
    top = sdf.half_space(on_hand(-0.034, 0, 0), -ALONG_ARM)
    bottom = sdf.half_space(on_hand(-0.004, 0, 0), ALONG_ARM)
    shells = (
        (sdf.union(0.016, wrist, hand()), PartMaterial.LEATHER, 3000),
        (sdf.intersect(0.01, band, top, bottom), PartMaterial.ACCENT, 600),
    )
    return [
        BodyPart(
            field=sdf.symmetric(field),
            material=material,
            low=(-0.07, 0.39, 0.76),
            high=(0.1, 0.61, 1.0),
            spacing=0.002,
            triangles=(triangles,),
            bones=("Hand", *FINGER_BONES),
            smoothing=0.005,
        )
        for field, material, triangles in shells
    ]
