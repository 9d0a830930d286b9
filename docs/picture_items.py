"""Makes the picture of things in hands: uv run docs/picture_items.py"""

import numpy as np
from picture_people import DOCS, TO_CAMERA, Studio, labelled, standing, strides, tiled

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


if __name__ == "__main__":
    window, gl = open_window()
    items(Studio(gl)).save(DOCS / "items.jpg", quality=86)
