"""The shape of a head. The shaders give it each person's features, and paint its face."""

from functools import cache

from npc.body.fields import Field, blend, clip, ellipsoid, inverse, limb, moved, paired
from npc.body.parts import Material, Part
from npc.body.skeleton import HEAD_CENTRE


def head_part() -> Part:
    return Part(
        field=head_and_neck(),
        material=Material.FACE,
        low=(-0.14, -0.15, 1.27),
        high=(0.16, 0.15, 1.72),
        spacing=0.003,
        triangles=(4600, 520),
        bones=("Chest", "Neck", "Head"),
    )


@cache
def head_and_neck() -> Field:
    skull = ellipsoid((-0.008, 0, 0.018), (0.118, 0.112, 0.117))
    cheeks = ellipsoid((0.02, 0, -0.053), (0.088, 0.093, 0.085))
    chin = ellipsoid((0.058, 0, -0.107), (0.036, 0.04, 0.029))
    cheekbones = paired(ellipsoid((0.068, 0.05, -0.043), (0.028, 0.03, 0.024)))
    muzzle = ellipsoid((0.083, 0, -0.079), (0.024, 0.032, 0.018))
    bridge = limb([(0.103, 0, -0.008), (0.12, 0, -0.04)], [0.005, 0.0125])
    nostrils = paired(ellipsoid((0.111, 0.0105, -0.046), (0.0095, 0.01, 0.0075)))
    ear = clip(
        0.006,
        ellipsoid((-0.004, 0.111, -0.02), (0.019, 0.016, 0.027)),
        inverse(ellipsoid((0.007, 0.122, -0.019), (0.012, 0.009, 0.015))),
    )
    face = blend(0.014, blend(0.033, skull, cheeks, chin), cheekbones, muzzle)
    head = moved(blend(0.007, blend(0.012, face, bridge), nostrils, paired(ear)), HEAD_CENTRE)
    neck = limb([(-0.012, 0, 1.34), (-0.012, 0, 1.48)], [0.048, 0.045])
    return blend(0.014, head, neck)
