"""The fronts of town houses and of a brick hall, and a tower. A front lies on x = 0."""

from functools import cache

import numpy as np
import shapely

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.market import awning
from passerby.render.scenery.props.materials import Finish, around, coursed, group, placed
from passerby.render.scenery.props.plants import window_box
from passerby.render.scenery.props.shops import shop_front, woodwork_of
from passerby.render.scenery.props.solids import arch, ball, box, cutout, lathe, pane, relief
from passerby.render.scenery.props.station import dial, poster
from passerby.render.scenery.props.street import BRASS, IRON

TRIM, STONE, BRICK, TILES, COPPER = 0xF4ECDC, 0xD6C8AE, 0xBE8460, 0xB05E40, 0x62A08C
GROUND_FLOOR, STOREY = 3.9, 2.9
TOWER_FACE = (3.0, 0, 17.0), 1.5
LIT, UNLIT = 0xFFCC80, 0x10141C


def house_front(
    width: float, height: float, number: int, rng: np.random.Generator, *, bare: bool
) -> Mesh:
    """All that is fixed to its wall, or with `bare` all above the ground floor.

    `number` keeps neighbours' trades and paint apart.
    """
    woodwork = woodwork_of(number)
    columns = max(round(width / 2.35), 1)
    parts = [
        box((0.03, 0, GROUND_FLOOR - 0.1), (0.14, width, 0.18), TRIM),
        box((0.08, 0, height - 0.3), (0.16, width, 0.25), TRIM),
        box((0.18, 0, height - 0.09), (0.36, width, 0.18), TRIM),
        coursed(box((0, 0, 0.3), (0.08, width, 0.6), 0xB0A48E), 0.9, 0.3),
    ]
    if width < 2:
        return group(*parts)
    across = (np.arange(columns) + 0.5) * width / columns - width / 2
    style = int(rng.integers(3))
    for storey in range(int((height - GROUND_FLOOR) / STOREY + 0.05)):
        sill = GROUND_FLOOR + STOREY * storey + 0.6
        for y in across:
            parts.append(placed(_window(style, woodwork, rng.random() < 0.55), (0, y, sill)))
            if style == 1 and storey == 0:
                parts.append(placed(_balcony(), (0, y, sill - 0.15)))
            elif rng.random() < 0.3:
                parts.append(placed(window_box(1.1, rng), (0.25, y, sill + 0.02)))
    if bare:
        return group(*parts)
    if width > 4.5 and number % 4:
        shop = min(width - 1.0, 6.4)
        parts.append(shop_front(shop, number))
        if number % 3:
            parts.append(placed(awning(shop, 1.3, 0.45, woodwork), (0.16, 0, 2.85)))
    else:
        parts.append(placed(_front_door(woodwork), (0, across[columns // 2], 0)))
        windows = np.delete(across, columns // 2)
        parts += [placed(_window(style, woodwork, True), (0, y, 1.1)) for y in windows]
    return group(*parts)


def hall_front(width: float, height: float, number: int, *, bare: bool) -> Mesh:
    """One bay between piers: a shop or posters, and an arched window above."""
    parts = [
        coursed(box((0, 0, 0.5), (0.08, width, 1.0), STONE), 1.2, 0.5),
        box((0.02, 0, GROUND_FLOOR), (0.2, width, 0.24), STONE),
        box((0.1, 0, height - 0.2), (0.5, width, 0.4), STONE),
    ]
    if width < 3:
        return group(*parts)
    for y in (0.2 - width / 2, width / 2 - 0.2):
        parts.append(coursed(box((0, y, height / 2), (0.26, 0.4, height), STONE), 9.0, 0.5))
    if (tall := height - GROUND_FLOOR - 1.5) > 1.5:
        span = min(width - 2.0, 1.3 * tall, 3.2)
        parts.append(placed(_arched_window(span, tall), (0, 0, GROUND_FLOOR + 0.5)))
    if width > 4.5 and not bare:
        rng = np.random.default_rng(number)
        posters = (placed(poster(rng, 1.1, 1.6), (0, y, 2.2)) for y in (-0.9, 0.9))
        parts.append(shop_front(width - 1.2, number) if number % 2 else group(*posters))
    return group(*parts)


def archway() -> Mesh:
    """The dark mouth of a passage, for a wall that people or trains seem to come through."""
    mouth = cutout(arch(3.8, 4.2), (0.16, 0, 0), 0x14100E, Finish.GLOWING)
    inner = cutout(arch(3.8, 4.2) - arch(3.2, 3.8), (0.18, 0, 0), 0x483C34)
    stones = coursed(relief(arch(4.6, 4.6) - arch(3.8, 4.2), 0.0, 0.3, STONE), 9.0, 0.45)
    return group(mouth, inner, stones, box((0.18, 0, 4.4), (0.4, 0.45, 0.62), TRIM))


def dormer(colour: int, lit: bool) -> Mesh:
    gable = shapely.Polygon([(-0.6, 0), (0.6, 0), (0.6, 1.1), (0, 1.55), (-0.6, 1.1)])
    eaves = shapely.LineString([(-0.75, 1.03), (0, 1.6), (0.75, 1.03)]).buffer(0.06, 1)
    return group(
        relief(gable, (-2, 0, 0), 2.0, colour),
        relief(eaves, (-2.2, 0, 0), 2.35, TILES),
        placed(_window(2, 0, lit), (0, 0, 0.2), scale=0.56),
    )


def chimney() -> Mesh:
    pots = [box((0, y, 1.85), (0.2, 0.2, 0.4), TILES) for y in (-0.22, 0.22)]
    stack = coursed(box((0, 0, 0.4), (0.55, 0.9, 2.4), BRICK), 0.24, 0.09)
    return group(stack, box((0, 0, 1.62), (0.68, 1.02, 0.12), STONE), *pots)


def tower() -> Mesh:
    face = [placed(dial(TOWER_FACE[1]), TOWER_FACE[0])]
    face += [cutout(arch(0.7, 2.0), (3.03, 0, z), UNLIT) for z in (6.0, 10.5)]
    for y in (-1.15, 1.15):
        face.append(relief(arch(1.9, 3.3) - arch(1.4, 3.05), (2.6, y, 20.3), 0.12, TRIM))
        face.append(cutout(arch(1.5, 3.1), (2.65, y, 20.3), 0x3A3030))
    face.append(coursed(box((2.8, 2.8, 9.8), (0.7, 0.7, 19.6), TRIM), 9.0, 0.6))
    dome = [(3.3, 24.6), (2.9, 26.0), (1.9, 27.3), (0.8, 28.2), (0.35, 29.5), (0, 33.0)]
    return group(
        coursed(box((0, 0, 9.8), (6.0, 6.0, 19.6), 0xDCB888), 1.0, 0.5),
        box((0, 0, 22.0), (5.2, 5.2, 4.8), 0xDCB888),
        *(box((0, 0, z), (w, w, 0.4), TRIM) for z, w in ((14.4, 6.5), (19.8, 6.9), (24.4, 6.2))),
        around(group(*face), 4),
        lathe(dome, COPPER, 8),
        ball((0, 0, 32.0), 0.35, BRASS),
    )


@cache
def _window(style: int, woodwork: int, lit: bool) -> Mesh:
    """A window on its sill: with shutters, under a lintel, or round-headed."""
    opening = arch(0.95, 1.7) if style == 2 else shapely.box(-0.46, 0, 0.46, 1.6)
    frame = opening.buffer(0.1, join_style="mitre") - opening
    parts = [
        relief(frame, 0.0, 0.09, TRIM),
        cutout(opening, (0.025, 0, 0), LIT if lit else UNLIT, Finish.GLASS),
        pane((0.05, 0, 0.82), (0.05, 1.66), TRIM),
        pane((0.05, 0, 1.12), (0.95, 0.05), TRIM),
        box((0.09, 0, -0.1), (0.18, 1.25, 0.08), TRIM),
    ]
    if style == 0:
        shutters = (box((0.03, y, 0.8), (0.06, 0.42, 1.66), woodwork) for y in (-0.79, 0.79))
        parts += [coursed(shutter, 9.0, 0.1, 0.8) for shutter in shutters]
    if style == 1:
        parts.append(box((0.1, 0, 1.82), (0.2, 1.36, 0.11), TRIM))
    return group(*parts)


@cache
def _balcony() -> Mesh:
    bars = [box((0.55, y, 0.45), (0.025, 0.025, 0.8), IRON) for y in np.linspace(-0.72, 0.72, 9)]
    rails = [box((0.28, y, 0.86), (0.56, 0.04, 0.04), IRON) for y in (-0.72, 0.72)]
    top = box((0.55, 0, 0.86), (0.04, 1.48, 0.04), IRON)
    return group(box((0.3, 0, 0), (0.6, 1.56, 0.12), TRIM), top, *bars, *rails)


@cache
def _front_door(woodwork: int) -> Mesh:
    return group(
        relief(arch(1.7, 3.05) - arch(1.3, 2.85), 0.0, 0.14, TRIM),
        cutout(arch(1.3, 2.85), (0.05, 0, 0), LIT, Finish.GLASS),
        coursed(box((0.04, 0, 1.1), (0.1, 1.3, 2.2), woodwork), 0.22, 9.0),
        ball((0.12, 0.45, 1.05), 0.04, BRASS, 6),
    )


@cache
def _arched_window(width: float, height: float) -> Mesh:
    opening = arch(width, height)
    lines = [[(y * width, 0), (y * width, height)] for y in (-0.25, 0, 0.25)]
    lines += [[(-width, z), (width, z)] for z in np.arange(height - width / 2, 0.3, -0.9)]
    bars = shapely.MultiLineString(lines).buffer(0.035, 1) & opening
    return group(
        relief(opening.buffer(0.25, join_style="mitre") - opening, 0.0, 0.14, STONE),
        cutout(opening, (0.03, 0, 0), 0, Finish.OUTLOOK),
        cutout(bars, (0.07, 0, 0), IRON),
    )
