"""The shape of a head. Eyes, brows and mouth are painted on by the shader."""

from npc.body.fields import Field, blend, clip, ellipsoid, inverse, limb, moved, paired
from npc.body.hair import hair
from npc.body.parts import Material, Part
from npc.body.skeleton import HEAD_CENTRE
from npc.body.styles import Head


def head_parts(style: Head) -> list[Part]:
    skin, locks = head_and_neck(style), moved(hair(style), HEAD_CENTRE)
    return [
        Part(
            field=skin,
            material=Material.FACE,
            low=(-0.14, -0.15, 1.3),
            high=(0.16, 0.15, 1.72),
            spacing=0.004,
            triangles=3400,
            bones=("Chest", "Neck", "Head"),
            cover=locks,
        ),
        Part(
            field=locks,
            material=Material.HAIR,
            low=(-0.26, -0.2, 1.32),
            high=(0.18, 0.2, 1.82),
            spacing=0.005,
            triangles=4200,
            bones=("Head",),
            cover=skin,
        ),
    ]


def head_and_neck(style: Head) -> Field:
    fine = float(style.feminine)
    skull = ellipsoid((-0.008, 0, 0.018), (0.118, 0.112, 0.117))
    width = 0.091 + 0.012 * style.fullness - 0.005 * fine
    cheeks = ellipsoid((0.022, 0, -0.055), (0.088, width, 0.088 - 0.004 * fine))
    chin = ellipsoid((0.058, 0, -0.111), (0.036, 0.042 - 0.012 * fine, 0.03))
    bridge = limb(
        [(0.104, 0, -0.012), (0.122 - 0.004 * fine, 0, -0.041)], [0.005, 0.0142 - 0.003 * fine]
    )
    nostrils = paired(ellipsoid((0.111, 0.011, -0.046), (0.01, 0.011 - 0.001 * fine, 0.008)))
    ear = clip(
        0.006,
        ellipsoid((-0.004, 0.112, -0.022), (0.02, 0.016, 0.028)),
        inverse(ellipsoid((0.007, 0.123, -0.021), (0.012, 0.009, 0.016))),
    )
    face = blend(0.012, blend(0.033, skull, cheeks, chin), bridge)
    head = moved(blend(0.007, face, nostrils, paired(ear)), HEAD_CENTRE)
    neck = limb(
        [(-0.015, 0, 1.33), (-0.012, 0, 1.48)], [0.049 - 0.008 * fine, 0.045 - 0.006 * fine]
    )
    return blend(0.014, head, neck)
