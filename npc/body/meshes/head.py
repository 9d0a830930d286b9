"""The shape of a head. The shaders give it each person's features, and paint its face."""

from functools import cache

from npc.body.meshes import sdf
from npc.body.meshes.parts import BodyPart, PartMaterial
from npc.body.meshes.sdf import Field
from npc.body.skeleton import HEAD_CENTRE


def head_part() -> BodyPart:
    return BodyPart(
        field=head_and_neck(),
        material=PartMaterial.FACE,
        low=(-0.14, -0.15, 1.27),
        high=(0.16, 0.15, 1.72),
        spacing=0.003,
        triangles=(4600, 520),
        bones=("Chest", "Neck", "Head"),
    )


@cache
def head_and_neck() -> Field:
    skull = sdf.ellipsoid((-0.008, 0, 0.018), (0.118, 0.112, 0.117))
    cheeks = sdf.ellipsoid((0.02, 0, -0.053), (0.088, 0.093, 0.085))
    chin = sdf.ellipsoid((0.058, 0, -0.107), (0.036, 0.04, 0.029))
    cheekbones = sdf.symmetric(sdf.ellipsoid((0.068, 0.05, -0.043), (0.028, 0.03, 0.024)))
    muzzle = sdf.ellipsoid((0.083, 0, -0.079), (0.024, 0.032, 0.018))
    bridge = sdf.capsules([(0.103, 0, -0.008), (0.12, 0, -0.04)], [0.005, 0.0125])
    nostrils = sdf.symmetric(sdf.ellipsoid((0.111, 0.0105, -0.046), (0.0095, 0.01, 0.0075)))
    lobe = sdf.ellipsoid((-0.004, 0.111, -0.02), (0.019, 0.016, 0.027))
    hollow = sdf.ellipsoid((0.007, 0.122, -0.019), (0.012, 0.009, 0.015))
    ear = sdf.intersect(0.006, lobe, sdf.complement(hollow))
    face = sdf.union(0.014, sdf.union(0.033, skull, cheeks, chin), cheekbones, muzzle)
    head = sdf.union(0.007, sdf.union(0.012, face, bridge), nostrils, sdf.symmetric(ear))
    neck = sdf.capsules([(-0.012, 0, 1.34), (-0.012, 0, 1.48)], [0.048, 0.045])
    return sdf.union(0.014, sdf.translated(head, HEAD_CENTRE), neck)
