"""What world events leave on the ground: a crate, its fruit, and a performer's amplifier."""

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.market import CRATE
from passerby.render.scenery.props.materials import Finish, around, group, turned
from passerby.render.scenery.props.solids import UPRIGHT, ball, box, lathe, rounded, tube

FRUIT_RADIUS = 0.05
BATTEN = 0x9A7044


def crate() -> Mesh:
    """An open crate of slats."""
    side = [box((0.26, 0, 0.06 + 0.125 * k), (0.02, 0.54, 0.095), CRATE) for k in range(3)]
    post = box((0.26, 0.26, 0.185), (0.055, 0.055, 0.37), BATTEN)
    return group(around(group(*side, post), 4), box((0, 0, 0.145), (0.5, 0.5, 0.29), 0x5A4028))


def fruit() -> Mesh:
    return ball((0, 0, FRUIT_RADIUS), FRUIT_RADIUS, 0xFFFFFF, 10, Finish.DYED)


def amplifier() -> Mesh:
    """A case with a loudspeaker on each side, since the audience may stand anywhere."""
    profile = [(0.125, 0), (0.12, 0.014), (0.105, 0.014), (0.035, 0.003), (0, 0.016)]
    cone = lathe(profile, 0x8C8478, 16)
    handle = [(0, -0.08, 0.39), (0, -0.06, 0.44), (0, 0.06, 0.44), (0, 0.08, 0.39)]
    return group(
        rounded((0, 0, 0.2), (0.24, 0.34, 0.4), 0.025, 0x7C3A34),
        around(box((0.118, 0, 0.2), (0.01, 0.28, 0.33), 0x26262C), 2),
        around(turned(cone, UPRIGHT, (0.123, 0, 0.185)), 2),
        tube(handle, 0.011, 0x26262C),
    )
