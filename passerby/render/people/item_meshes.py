"""The meshes of the things that people hold, at the skeleton's size, facing +x."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from npc.animation.footwork import STRIDE
from npc.body import items
from npc.body.meshes.surface import Mesh, join
from passerby.render.scenery.props.materials import Finish, group, linear, turned
from passerby.render.scenery.props.solids import (
    ball,
    box,
    lathe,
    rounded,
    sheet,
    tube,
    two_sided,
)

VERTEX = np.dtype(
    [
        *((name, "f4", 3) for name in ("position", "normal", "colour", "axle")),
        ("finish", "f4"),
        ("drawn_out", "f4"),
    ]
)
"""items.vert says what `axle` and `drawn_out` are."""
DYED = Finish.DYED
WHITE, PALE, DIM = 0xFFFFFF, 0xF0EADC, 0xB8B8B8
RUBBER, STEEL, CORD = 0x34343A, 0xB9BDC4, 0x6A5644
SPOKES = 8
_ONTO_AXLE = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


def phone() -> Mesh:
    """Its middle is at the origin, and its screen faces -y."""
    bubbles = [
        box((0.007 * side, -0.005, 0.047 - 0.023 * k), (0.036, 0.001, 0.015), hue, Finish.GLOWING)
        for k, (side, hue) in enumerate([(-1, 0xC8CCD2), (1, 0x4F9A78)] * 2)
    ]
    return _fixed(
        rounded((0, 0, 0), (0.068, 0.009, 0.14), 0.0044, WHITE, DYED),
        box((0, -0.0044, 0), (0.06, 0.001, 0.128), 0x7D8FA8, Finish.GLOWING),
        box((0.017, 0.005, 0.053), (0.018, 0.002, 0.018), RUBBER),
        *bubbles,
    )


def cup() -> Mesh:
    """A paper cup with a sleeve and a lid, about its middle."""
    lid = [(0.036, 0.052), (0.041, 0.052), (0.041, 0.06), (0.035, 0.061), (0.033, 0.07), (0, 0.067)]
    return _fixed(
        lathe([(0, -0.06), (0.027, -0.06), (0.038, 0.054)], PALE, 12),
        lathe([(0.0305, -0.036), (0.0372, 0.028), (0.035, 0.028)], WHITE, 12, DYED),
        lathe(lid, 0x4A3A34, 12),
    )


def parcel() -> Mesh:
    """A small packet that is tied with cord, about its middle."""
    return _fixed(
        rounded((0, 0, 0), (0.13, 0.05, 0.095), 0.008, 0xC9A470),
        box((0, 0, 0), (0.008, 0.053, 0.098), CORD),
        box((0, 0, 0), (0.133, 0.008, 0.098), CORD),
    )


def shopping() -> Mesh:
    """A paper bag with a loaf and a parcel in it, hanging from the origin."""
    top, bottom = -0.11, -items.BAG_DROP
    loop = np.array([(-0.065, 1, top - 0.02), (-0.05, 0.3, -0.025), (-0.025, 0, 0)])
    loop = np.vstack([loop, loop[::-1] * (-1, 1, 1)])
    middle = (top + bottom) / 2
    badge = turned(lathe([(0, -0.056), (0.06, -0.056)], PALE, 10), _ONTO_AXLE, (0, 0, middle))
    return _fixed(
        box((0, 0, middle), (0.28, 0.11, top - bottom), WHITE, DYED),
        box((0, 0, top), (0.27, 0.1, 0.002), 0x3A3028),
        box((0, 0, top - 0.02), (0.283, 0.113, 0.03), DIM, DYED),
        ball((-0.1, 0, top), (0.03, 0.03, 0.09), 0xD2A060, 6),
        box((0.085, 0, top), (0.07, 0.06, 0.07), PALE, tilt=-12),
        *_both_sides(badge, tube(loop * (1, 0.058, 1), 0.004, CORD, 4)),
    )


def luggage() -> Mesh:
    """A case that stands behind its axle, which is at the origin."""
    high, wheel = items.LUGGAGE_HANDLE, items.LUGGAGE_WHEEL
    rod = tube([(0, 0.065, 0.5), (0, 0.065, high)], 0.008, STEEL, 5)
    handle = box((0, 0, high), (0.026, 0.16, 0.024), RUBBER)
    foot = box((-0.16, 0.1, 0.02 - wheel), (0.03, 0.03, 0.04), RUBBER)
    rib = box((-0.19, 0.06, 0.27), (0.012, 0.03, 0.4), DIM, DYED)
    case = _fixed(
        rounded((-0.085, 0, 0.265), (0.21, 0.33, 0.53), 0.04, WHITE, DYED),
        box((-0.1, 0, 0.265), (0.014, 0.334, 0.45), RUBBER),
        box((-0.1, 0, 0.535), (0.026, 0.12, 0.018), RUBBER),
        *_both_sides(foot, rib),
    )
    rods = _drawn_out(_fixed(handle, *_both_sides(rod)), 0.5, high - 0.02)
    return join([case, rods, _wheels((0, 0.16, 0), wheel, 0.014, 8)])


def stick() -> Mesh:
    """Its tip is at the origin."""
    high = items.STICK_LENGTH
    crook = [(0.05, 0, high - 0.05), (0.05, 0, high - 0.016), (0.03, 0, high), (-0.06, 0, high)]
    mesh = _fixed(
        lathe([(0, 0), (0.017, 0), (0.013, 0.045), (0, 0.045)], RUBBER, 7),
        tube([(0, 0, 0.04), (0.05, 0, high - 0.05)], (0.009, 0.012), WHITE, 7, DYED),
        tube(crook, 0.014, 0x4A3A34, 7),
        ball(crook[-1], 0.015, 0x4A3A34, 6),
    )
    return _drawn_out(mesh, 0.05, high - 0.05)


def pram() -> Mesh:
    """A pram with a sleeping baby, ahead of someone who stands at the origin."""
    ahead, _, high = items.PRAM_HANDLE
    side = 0.2
    bar = tube([(ahead, -side, high), (ahead, side, high)], 0.015, RUBBER, 7)
    upright = tube([(ahead, side, high), (0.46, side, 0.64)], 0.011, STEEL)
    handle = _fixed(bar, *_both_sides(upright, ball((ahead, side, high), 0.017, RUBBER, 6)))
    legs = [
        tube([(0.46, side, 0.64), (0.6, side, 0.42), (0.8, side, 0.09)], 0.011, STEEL),
        tube([(0.72, side - 0.02, 0.52), (0.5, side, 0.13)], 0.011, STEEL),
    ]
    # The hood is a quarter of a ball, over the far end, so the baby faces whoever pushes.
    fold, across = np.radians([[0], [25], [50], [75], [100]]), np.linspace(0, np.pi, 9)
    arch = np.sin(across) ** 0.6
    dome = np.dstack([np.cos(fold) * arch, np.cos(across) + 0 * fold, np.sin(fold) * arch])
    hood = sheet(dome[::-1] * (0.2, 0.18, 0.25) + (0.695, 0, 0.69), linear(DIM), DYED)
    body = _fixed(
        rounded((0.645, 0, 0.6), (0.5, 0.37, 0.22), 0.07, WHITE, DYED),
        rounded((0.62, 0, 0.7), (0.38, 0.28, 0.07), 0.034, PALE),
        ball((0.75, 0, 0.765), 0.052, 0xCB9468, 8),
        ball((0.766, 0, 0.776), 0.052, 0xE0C060, 8),
        two_sided(hood),
        box((0.66, 0, 0.27), (0.16, 0.38, 0.06), RUBBER),
        *_both_sides(*legs),
    )
    wheels = (
        _wheels((0.5, 0.228, 0.13), 0.13, 0.016, 12),
        _wheels((0.8, 0.228, 0.09), 0.09, 0.016, 10),
    )
    return join([body, _drawn_out(handle, 0.64, high - 0.02), *wheels])


def wheelchair() -> Mesh:
    """Its seat is 0.5 high, over the origin, and its footrest 0.1 high and 0.4 ahead."""
    back, _, high = items.CHAIR_AXLE
    side = 0.225
    frame = [(-0.3, side, 0.86), (-0.235, side, 0.85), (-0.2, side, 0.46), (-0.17, side, 0.44)]
    frame += [(0.27, side, 0.44), (0.32, side, 0.4), (0.37, side - 0.04, 0.09)]
    rim = _ring((back, items.RIM_ASIDE, high), items.RIM_RADIUS, 0.009, STEEL, 18)
    parts = _both_sides(
        tube(frame, 0.013, WHITE, 6, DYED),
        tube(
            [(back, side, 0.44), (back, side, high), (0.34, side - 0.02, 0.2)],
            0.011,
            WHITE,
            5,
            DYED,
        ),
        tube([(0.34, side - 0.02, 0.2), (0.29, side, 0.06)], 0.009, STEEL, 4),
        ball(frame[0], (0.04, 0.018, 0.018), RUBBER, 6),
        box((-0.03, side + 0.012, 0.53), (0.3, 0.008, 0.16), RUBBER),
        rim,
    )
    body = _fixed(
        rounded((0.04, 0, 0.47), (0.44, 0.44, 0.06), 0.025, 0x3E424C),
        rounded((-0.205, 0, 0.69), (0.04, 0.44, 0.3), 0.018, 0x3E424C, tilt=5),
        box((0.44, 0, 0.092), (0.24, 0.38, 0.016), RUBBER),
        tube([(back, -0.27, high), (back, 0.27, high)], 0.012, STEEL, 5),
        *parts,
    )
    wheels = (
        _wheels((back, 0.265, high), high, 0.015, 18),
        _wheels((0.29, 0.245, 0.06), 0.06, 0.013, 8),
    )
    return join([body, *wheels])


def _wheels(centre: tuple[float, float, float], radius: float, thick: float, sides: int) -> Mesh:
    """A wheel on each side. A stride turns each by a whole number of spokes, so it never jumps."""
    inner = radius - thick
    tyre = _ring(centre, inner, thick, RUBBER, sides)
    angles = np.arange(SPOKES // 2) * math.tau / SPOKES
    ways = np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)]) * inner
    spokes = [tube([centre - way, centre + way], 0.005, STEEL, 3) for way in ways]
    mesh = _fixed(*_both_sides(tyre, ball(centre, (0.022, thick, 0.022), STEEL, 4), *spokes))
    spoke = math.tau / SPOKES
    mesh.vertices["axle"] = centre[0], centre[2], spoke * round(STRIDE / radius / spoke)
    return mesh


def _ring(centre: ArrayLike, radius: float, thick: float, colour: int, sides: int) -> Mesh:
    """A ring that stands like a wheel."""
    turn = np.linspace(0, math.tau, sides + 1)[:, None, None]
    round_tube = np.linspace(0, math.tau, 5)[:, None]
    radial = np.sin(turn) * (1, 0, 0) - np.cos(turn) * (0, 0, 1)
    outward = radial * np.cos(round_tube) + np.sin(round_tube) * (0, 1, 0)
    grid = np.asarray(centre) + radius * radial + thick * outward
    return sheet(grid, linear(colour), outward=outward)


def _both_sides(*parts: Mesh) -> tuple[Mesh, Mesh]:
    left = group(*parts)
    right = turned(left, np.diag([1.0, -1.0, 1.0]))
    return left, Mesh(right.vertices, right.triangles[:, ::-1])


def _fixed(*parts: Mesh) -> Mesh:
    """Solids as one mesh of an item, which neither rolls nor is drawn out."""
    solid = group(*parts)
    vertices = np.zeros(len(solid.vertices), VERTEX)
    for name in ("position", "normal", "colour", "finish"):
        vertices[name] = solid.vertices[name]
    return Mesh(vertices, solid.triangles)


def _drawn_out(mesh: Mesh, low: float, high: float) -> Mesh:
    """The same mesh, which stretches between two heights to follow the hand."""
    mesh.vertices["drawn_out"] = np.interp(mesh.vertices["position"][:, 2], (low, high), (0, 1))
    return mesh


class Kind(NamedTuple):
    """One mesh, and the items that it shows."""

    build: Callable[[], Mesh]
    items: tuple[int, ...]
    reach: float
    """Metres within which it is drawn, at full quality."""
    dyes: tuple[int, ...]


_DARK = (0x2C3550, 0x33343A, 0x7C3A4A, 0x2F6B4F, 0x8A8F98, 0x35588A)
_BRIGHT = (0xB8423E, 0x3F8583, 0xE0A83E, 0x35588A, 0x4A4E5C, 0x8E6690)
_PAPER = (0xC19A66, 0xB98F5E, 0xCE624A, 0x3F8583, 0xD98E9B, 0x73824E)
_WOOD = (0x7A5540, 0x54351F, 0x33343A, 0xA87A48, 0x8A8F98, 0x6A3A2C)
KINDS = (
    Kind(phone, (items.PHONE, items.CALL), 25.0, _DARK),
    Kind(cup, (items.CUP, items.SIP), 30.0, _PAPER),
    Kind(shopping, (items.SHOPPING,), 60.0, _PAPER),
    Kind(luggage, (items.LUGGAGE,), 70.0, _BRIGHT),
    Kind(stick, (items.STICK,), 40.0, _WOOD),
    Kind(pram, (items.PRAM,), 120.0, (0x6FA3C7, 0x9DB89A, 0x8A8F98, 0x35588A, 0x7C3A4A, 0xB98F5E)),
    Kind(wheelchair, (items.WHEELCHAIR,), 200.0, _BRIGHT),
    Kind(parcel, (), 25.0, _PAPER),
)
PARCEL = len(KINDS) - 1
"""It is no item, since it is only seen in a right hand that is held out, whatever the left has."""
