"""Makes the picture in cast.md: uv run python -m docs.picture_cast"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from docs.picture_people import DOCS, FLOOR, TO_CAMERA, Studio, labelled, stacked, standing
from passerby.render.gl.context import open_window
from worlds import Simulation, load_world


def people_of(tables):
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "cast.toml").write_text(f"{FLOOR}\n{tables}")
        return Simulation(load_world(file), 2).snapshot()


def line_up(studio, people, distance, height):
    count, eyes = len(people.names), (0, -distance, 1.3)
    postures = standing(count, "smile")
    postures.cycles[:, 0] = np.arange(count) * 0.31
    postures.gaze_points[:] = eyes
    degrees = np.degrees(2 * np.arctan(1.2 / distance))
    size, gap = (1440, height), 0.97 * 2.4 * 1440 / height / count
    picture = studio.shoot(
        people.looks, postures, eyes, (0, 0, 0.93), degrees, size, TO_CAMERA, gap
    )
    for k, name in enumerate(people.names):
        labelled(picture, name, 720 + (k - (count - 1) / 2) * 0.97 * 1440 / count)
    return picture


if __name__ == "__main__":
    window, gl = open_window()
    studio = Studio(gl)
    page = (DOCS / "cast.md").read_text(encoding="utf-8")
    named, crowd = map(people_of, re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
    picture = stacked(line_up(studio, named, 4.2, 640), line_up(studio, crowd, 12, 330))
    picture.save(DOCS / "described.jpg", quality=86)
