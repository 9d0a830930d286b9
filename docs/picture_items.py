"""Makes the picture of things in hands: uv run python -m docs.picture_items"""

import numpy as np

from docs.picture_people import DOCS, TO_CAMERA, Studio, labelled, stacked, standing, strides, tiled
from docs.picture_sitting import BENCH_EDGE, BENCH_TOP, Scene
from harness.sitters import Sitters
from npc.animation.support import SEAT_GAP
from npc.body.characters import look_of
from npc.body.items import ITEMS
from passerby.render.gl.context import open_window

HOLDERS = {
    "phone": ("mei", "omar"),
    "call": ("kofi", "priya"),
    "cup": ("ada", "hugo"),
    "shopping": ("priya", "felix"),
    "luggage": ("omar", "mei"),
    "stick": ("rosa", "hugo"),
    "pram": ("kofi", "ada"),
    "wheelchair": ("priya", "omar"),
}
"""Who walks with each, and who stands."""
SIZE = (360, 360)


def holding(postures, item, weight=1.0):
    postures.held[:], postures.held_weights[:] = ITEMS.index(item), weight
    return postures


def shot(studio, name, postures, heading, size=SIZE):
    ahead = np.array([np.cos(heading), np.sin(heading), 0.0])
    postures.gaze_points[:] = 8 * ahead + (0, 0, 1.4)
    if ITEMS[postures.held[0]] == "phone":
        postures.head_turns[:, 1] = -0.6
        postures.gaze_points[:] = 0.3 * ahead + (0, 0, 1.15)
    middle = (0, 0, 0.88) + 0.3 * ahead * (ITEMS[postures.held[0]] == "pram")
    return studio.shoot(look_of(name), postures, (0, -4, 1.5), middle, 32, size, heading)


def items(studio):
    shots = []
    for item, (walker, stander) in HOLDERS.items():
        walking = holding(strides((0.7 if item == "stick" else 1.2, 0), 8)[4], item)
        shots.append(labelled(shot(studio, walker, walking, TO_CAMERA - 1.15), item))
        still = holding(standing(1), "sip", 0.0) if item == "cup" else holding(standing(1), item)
        shots.append(shot(studio, stander, still, TO_CAMERA - 0.55))
    return tiled(shots, 4)


def seated(gl):
    scene = Scene(gl, [("bench", 0, y) for y in (-1.9, 0, 1.9)])
    held = {"kofi": "phone", "ada": "cup", "rosa": "shopping", "hugo": "stick", "mei": "call"}
    spots = [(BENCH_EDGE + SEAT_GAP, y) for y in (-1.55, -0.5, 0.3, 1.45, 2.25)]
    sitters = Sitters(np.concatenate([look_of(name) for name in held]), spots)
    sitters.postures.held[:] = [ITEMS.index(item) for item in held.values()]
    sitters.postures.held_weights[:] = 1.0
    sitters.postures.head_turns[0, 1] = -0.35
    sitters.support.sit(sitters.rows, np.full(len(held), BENCH_TOP), at_once=True)
    return scene.shoot(sitters, (4.6, 2.0, 1.45), (0.1, 0.55, 0.6), 23, (4 * SIZE[0], 480))


if __name__ == "__main__":
    window, gl = open_window()
    stacked(items(Studio(gl)), seated(gl)).save(DOCS / "items.jpg", quality=86)
