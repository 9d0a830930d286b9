"""What a concourse has: gates, a departure board, a clock, signs, kiosks and pillars."""

import numpy as np
import shapely

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.letters import words
from passerby.render.scenery.props.market import WHITE, awning
from passerby.render.scenery.props.materials import Finish, around, coursed, group, placed, turned
from passerby.render.scenery.props.solids import (
    UPRIGHT,
    ball,
    box,
    cutout,
    lathe,
    pane,
    rounded,
    tube,
)
from passerby.render.scenery.props.street import BRASS, FLAGS, IRON, STEEL, WOOD

NAVY, SCREEN, AMBER, GO = 0x1E3A66, 0x14181E, 0xFFBA3C, 0x4CE080
CREAM, IRONWORK = 0xF6EEDC, 0x3C6E72
GLOWING = Finish.GLOWING
CLOCK_FACE = (0.57, 0, 4.3), 0.46
"""Its centre and radius."""
TRAINS = (
    ("14:24", "Alder Bay", "3"),
    ("14:27", "Kingsmead", "1"),
    ("14:31", "Airport", "4"),
    ("14:36", "Northgate", "2"),
    ("14:40", "Saltmarsh", "3"),
    ("14:44", "Old Harbour", "4"),
    ("14:52", "Fernhill", "1"),
    ("14:55", "University", "2"),
    ("15:01", "Airport", "4"),
    ("15:08", "Millbrook", "3"),
)


def gate() -> Mesh:
    """One cabinet, with its paddles folded back. People pass between two."""
    arrow = shapely.Polygon([(-4, 0), (0, 5), (4, 0), (1.5, 0), (1.5, -5), (-1.5, -5), (-1.5, 0)])
    end = [
        pane((0.756, 0, 0.74), (0.17, 0.2), SCREEN),
        placed(cutout(arrow, 0.0, GO, GLOWING), (0.762, 0, 0.74), scale=0.014),
        placed(lathe([(0.07, 0), (0.065, 0.015), (0, 0.015)], 0xF4C430, 12), (0.5, 0, 1.03)),
        box((0.05, 0.155, 0.68), (0.5, 0.02, 0.5), 0xE8703A),
    ]
    return group(
        rounded((0, 0, 0.46), (1.5, 0.28, 1.04), 0.05, STEEL),
        rounded((0, 0, 0.99), (1.46, 0.3, 0.08), 0.035, 0x2A3440),
        around(group(*end), 2),
    )


def departures() -> Mesh:
    face = [words("Departures", (0.225, 0, 6.42), 0.36, WHITE, finish=GLOWING)]
    for k, (time, town, platform) in enumerate(TRAINS):
        left, z = 4.35 * (k // 5) - 4.2, 5.75 - 0.42 * (k % 5)
        face.append(pane((0.215, left + 2.03, z), (4.2, 0.36), SCREEN))
        for text, y, ink in ((time, 0.05, WHITE), (town, 1.2, AMBER), (platform, 3.8, GO)):
            face.append(words(text, (0.235, left + y, z), 0.21, ink, finish=GLOWING, align=0))
    post = lathe([(0.2, 0), (0.2, 0.5), (0.13, 0.6), (0.13, 6.9), (0, 7.1)], IRONWORK, 10)
    return group(
        box((0, 0, 4.9), (0.4, 8.8, 2.3), 0x2A3038),
        box((0, 0, 6.42), (0.42, 8.8, 0.74), NAVY),
        around(group(*face, placed(post, (0, 4.5, 0))), 2),
    )


def dial(radius: float) -> Mesh:
    """A clock's face about the origin."""
    marks = [_stroke(hour, 0.68, 0.88, 0.02 if hour % 3 else 0.04) for hour in range(12)]
    rim = lathe([(1.1, 0), (1.1, 0.1), (1.0, 0.13), (0.96, 0.04)], BRASS, 24)
    parts = [
        turned(rim, UPRIGHT),
        cutout(shapely.Point(0, 0).buffer(1.0, 6), (0.04, 0, 0), 0xFFF4DC, Finish.LANTERN),
        cutout(shapely.union_all(marks), (0.08, 0, 0), SCREEN),
    ]
    return placed(group(*parts), scale=radius)


def hands(radius: float, hour: float) -> Mesh:
    both = _stroke(hour, -0.15, 0.5, 0.045) | _stroke(12 * hour, -0.2, 0.78, 0.03)
    return placed(cutout(both, (0.1, 0, 0), SCREEN), scale=radius)


def _stroke(hour: float, start: float, end: float, width: float) -> shapely.Geometry:
    way = np.array([np.sin(hour * np.pi / 6), np.cos(hour * np.pi / 6)])
    return shapely.LineString([start * way, end * way]).buffer(width, cap_style="flat")


def clock() -> Mesh:
    post = [(0.35, 0), (0.35, 0.25), (0.24, 0.35), (0.2, 1.1), (0.24, 1.15), (0.11, 1.3)]
    post += [(0.08, 3.3), (0.16, 3.4), (0.1, 3.5), (0.45, 3.75)]
    return group(
        lathe(post, IRON, 14),
        rounded((0, 0, 4.3), (1.14, 1.14, 1.14), 0.08, IRON),
        around(placed(dial(CLOCK_FACE[1]), CLOCK_FACE[0]), 4),
        lathe([(0.75, 4.86), (0.3, 5.05), (0, 5.4)], IRON, 4),
        ball((0, 0, 5.4), 0.09, BRASS),
    )


def sign() -> Mesh:
    """An overhead sign on two posts."""
    post = lathe([(0.07, 0), (0.045, 0.3), (0.045, 3.45), (0, 3.5)], STEEL, 8)
    return group(
        box((0, 0, 3.05), (0.1, 3.52, 0.62), NAVY),
        box((0, 0, 2.72), (0.11, 3.52, 0.05), AMBER),
        around(placed(post, (0, 1.8, 0)), 2),
    )


def kiosk() -> Mesh:
    """Two counters back to back, each with a gangway behind it that is open at one end."""
    rng = np.random.default_rng(1)
    parts = [
        box((0, 0, 0.01), (2.9, 4.3, 0.02), 0x6A5A48),
        box((0, 0, 1.3), (0.3, 4.1, 2.6), 0xC8A878, GLOWING),
        box((0, 0, 2.95), (3.0, 4.4, 0.7), WHITE, Finish.DYED),
        box((0, 0, 3.34), (3.25, 4.65, 0.1), CREAM),
    ]
    side = [
        placed(awning(4.3, 0.6, 0.2), (1.5, 0, 2.62)),
        coursed(box((1.28, 0, 0.5), (0.34, 4.3, 1.0), WOOD), 0.14, 2.0, 0.7),
        box((1.29, 0, 1.02), (0.42, 4.4, 0.05), WOOD),
        *(box((1.4, y, 1.8), (0.1, 0.1, 1.6), CREAM) for y in (-2.1, 2.1)),
        coursed(box((-0.4, 2.05, 0.5), (1.42, 0.2, 1.0), WOOD), 0.14, 2.0, 0.7),
        box((-0.4, 2.05, 1.8), (1.42, 0.2, 1.6), WHITE, Finish.DYED),
        placed(poster(rng, 1.0, 1.3), (-0.4, 2.15, 1.8), 90),
    ]
    for z in (1.3, 1.72, 2.14):
        side.append(box((0.26, 0, z), (0.22, 3.8, 0.03), WOOD))
        for y in np.linspace(-1.7, 1.7, 13):
            height = rng.uniform(0.18, 0.3)
            side.append(box((0.25, y, z + height / 2), (0.12, 0.2, height), rng.choice(FLAGS)))
    return group(*parts, around(group(*side), 2))


def pillar() -> Mesh:
    """A pillar nine metres tall, with brackets that reach along x."""
    base = [(0.42, 0), (0.42, 0.2), (0.36, 0.25), (0.36, 1.2), (0.4, 1.25), (0.27, 1.4)]
    collar = [(0.2, 6.4), (0.3, 6.5), (0.22, 6.6), (0.28, 6.9), (0.42, 7.05), (0.2, 7.1)]
    angle = np.linspace(0, np.pi / 2, 8)
    curve = np.column_stack([2.3 - 2.15 * np.cos(angle), 0 * angle, 7.0 + 1.9 * np.sin(angle)])
    angle = np.linspace(0, 2 * np.pi, 11)
    ring = np.column_stack([0.5 + 0.3 * np.cos(angle), 0 * angle, 8.58 + 0.3 * np.sin(angle)])
    return group(
        lathe(base, IRONWORK, 14),
        lathe([(0.26, 1.4), (0.2, 6.4)], CREAM, 14),
        lathe(collar, 0xB8503C, 14),
        lathe([(0.2, 7.1), (0.2, 9.0)], IRONWORK, 8),
        around(group(tube(curve, 0.08, IRONWORK, 4), tube(ring, 0.04, IRONWORK, 4)), 2),
    )


def poster(rng: np.random.Generator, width: float, height: float) -> Mesh:
    """Hills under a sun, framed, about the origin."""
    sky, sun, *hills = (
        (0xF6D9A8, 0xE8603C, 0xD89A5C, 0x4A8C88, 0x24505C),
        (0xA8D4E4, 0xFFF2C0, 0x8CB878, 0x4E8C5C, 0x2C5C50),
        (0xF4B8A0, 0xFFF0D0, 0xB87898, 0x6C5490, 0x343868),
    )[rng.integers(3)]
    size = np.array([width, height])
    across = np.linspace(-0.5, 0.5, 13)
    disc = shapely.Point(rng.uniform(-0.2, 0.2) * width, 0.22 * height).buffer(0.16 * min(size), 5)
    drawings = []
    taken = shapely.Polygon()
    for k in (2, 1, 0):
        crest = 0.08 - 0.17 * k + 0.07 * np.sin(rng.uniform(5, 9) * across + rng.uniform(0, 7))
        outline = [(0.5, -0.5), (-0.5, -0.5), *zip(across, crest, strict=True)]
        drawings.append((shapely.Polygon(outline * size), hills[k]))
    parts = [box((0.01, 0, 0), (0.04, width + 0.08, height + 0.08), 0x3A3028)]
    for drawing, colour in (*drawings, (disc, sun), (shapely.box(*-size / 2, *size / 2), sky)):
        parts.append(cutout(drawing - taken, (0.042, 0, 0), colour))
        taken |= drawing
    return group(*parts)
