"""Makes the pictures of people in these docs: uv run docs/picture_people.py"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

from npc.ambient.clip_tracks import FACES, GAZES, PHASES
from npc.animation.face import EXPRESSIONS
from npc.animation.footwork import Footwork
from npc.animation.gaze import HEAD_SHARE, MAX_HEAD_PITCH
from npc.body.characters import CHARACTERS, look_of
from npc.body.clips import SHIPPED_CLIPS, UPPER_BODY_CLIPS
from npc.body.looks import LookGenerator, manners_of
from npc.body.pose import at_rest
from npc.body.skeleton import EYE_HEIGHT
from passerby.render.gl.context import open_window
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.ui.camera import Camera
from passerby.ui.text import font
from worlds import TICK, Pose, Simulation, load_world

DOCS = Path(__file__).parent
FLOOR = '[ground]\narea = "POLYGON ((-99 -99, 99 -99, 99 99, -99 99, -99 -99))"\nwall_height = 0'
TO_CAMERA = -np.pi / 2


class Studio:
    """People stand along the x axis, and the camera is south of them."""

    def __init__(self, gl):
        with TemporaryDirectory() as folder:
            (file := Path(folder) / "floor.toml").write_text(FLOOR)
            world = load_world(file)
        self._renderer = Renderer(gl, world, prepare_meshes())
        self._empty = Simulation(world).snapshot()

    def shoot(self, looks, postures, eyes, target, degrees, size, heading=TO_CAMERA, gap=0.75):
        count = len(looks)
        postures.manners[:] = manners_of(looks)
        snapshot = replace(
            self._empty,
            ids=np.arange(count),
            positions=np.outer(np.arange(count) - (count - 1) / 2, (gap, 0, 0)),
            headings=np.zeros(count) + heading,
            looks=looks,
            postures=postures,
        )
        camera = Camera.for_screen(Pose.looking(eyes, target), size, degrees)
        self._renderer.draw(snapshot, camera, size)
        return self._renderer.picture()

    def figure(self, look, postures, size, heading=TO_CAMERA, low=0.0):
        """Everything above the height `low`."""
        eyes, middle = (0, -4, 1.4), (0, 0, (low + 1.87) / 2)
        postures.gaze_points[:] = eyes
        return self.shoot(look, postures, eyes, middle, 15 * (1.95 - low), size, heading)

    def portrait(self, look, expression, size, heading=TO_CAMERA - 0.15):
        postures, height = standing(1, expression), EYE_HEIGHT * look["scale"][0]
        postures.gaze_points[:] = eyes = (0, -1.3, height + 0.02)
        return self.shoot(look, postures, eyes, (0, 0, height - 0.03), 21, size, heading)


def standing(count, expression="neutral"):
    postures = at_rest(count)
    postures.faces[:] = EXPRESSIONS[expression]
    return postures


def playing(postures, row, clip, share):
    number = SHIPPED_CLIPS.numbers[clip]
    postures.clips[row, 1], postures.clip_weights[row, 1] = number, 1.0
    postures.clip_times[row, 1] = share * SHIPPED_CLIPS.seconds[number]
    return postures


def strides(velocity, frames):
    """Postures evenly spread over one stride."""
    walker, found = standing(1), []
    footwork = Footwork(walker, np.ones(1))
    for tick in range(9999):
        place = np.array([[*velocity, 0]]) * tick * TICK
        footwork.step(place, np.array([velocity], float), np.zeros(1), TICK)
        if walker.cycles[0, 1] >= 3 + len(found) / frames:
            found.append(walker._make(array.copy() for array in walker))
        if len(found) == frames:
            break
    return found


def labelled(picture, words, x=None):
    place = (picture.width / 2 if x is None else x, picture.height - 16)
    style = {"anchor": "mm", "stroke_width": 3, "stroke_fill": (45, 42, 48)}
    ImageDraw.Draw(picture).text(place, words, "white", font(16), **style)
    return picture


def tiled(pictures, columns):
    width, height = pictures[0].size
    sheet = Image.new("RGB", (columns * width, -(-len(pictures) // columns) * height), "white")
    for k, picture in enumerate(pictures):
        sheet.paste(picture, (k % columns * width, k // columns * height))
    return sheet


def stacked(*pictures):
    sheet = Image.new("RGB", (pictures[0].width, sum(part.height for part in pictures)))
    for k, picture in enumerate(pictures):
        sheet.paste(picture, (0, sum(above.height for above in pictures[:k])))
    return sheet


def cast(studio):
    """The named characters, and under them some strangers."""
    looks, eyes = np.concatenate([look_of(name) for name in CHARACTERS]), (0, -4.1, 1.35)
    postures = playing(standing(len(looks)), 2, "small_wave", 0.3)
    playing(playing(postures, 5, "cross_arms", 0.5), 7, "thumbs_up", 0.5)
    postures.faces[[0, 1, 2, 6, 7]] = EXPRESSIONS["smile"]
    postures.cycles[:, 0] = np.arange(len(looks)) * 0.31
    postures.settled[:] = postures.clips[:, 1] < 0
    postures.gaze_points[:] = eyes
    turns = TO_CAMERA - 0.12 * (np.arange(len(looks)) - 3.5)
    group = studio.shoot(looks, postures, eyes, (0, 0, 0.92), 33, (1440, 600), turns, 0.66)
    for k, name in enumerate(CHARACTERS):
        labelled(group, name, 720 + (k - 3.5) * 164)
    rng = np.random.default_rng(3)
    strangers = LookGenerator(rng).draw(np.arange(18) % 2 == 0, np.arange(18) == 12)
    faces = [studio.portrait(strangers[k : k + 1], "neutral", (160, 190)) for k in range(18)]
    return stacked(group, tiled(faces, 9))


def faces(studio):
    shots = [
        labelled(studio.portrait(look_of(name), expression, (240, 300)), expression)
        for name in ("ada", "kofi")
        for expression in EXPRESSIONS
    ]
    return tiled(shots, len(EXPRESSIONS))


def filmstrip(studio):
    """A stride of the walk, one of the run, and a wave on the move."""
    size, mei, kofi, ada = (180, 260), *map(look_of, ("mei", "kofi", "ada"))
    shots = [studio.figure(mei, postures, size, 0.0) for postures in strides((1.3, 0), 8)]
    shots += [studio.figure(kofi, postures, size, 0.0) for postures in strides((3.0, 0), 8)]
    for k, postures in enumerate(strides((1.1, 0), 8)):
        playing(postures, 0, "wave", k / 28).clip_weights[0, 1] = min(k / 3.5, 1)
        postures.faces[:] += min(k / 4, 1) * (EXPRESSIONS["smile"] - postures.faces)
        shots.append(studio.figure(ada, postures, size, TO_CAMERA + 0.4))
    return tiled(shots, 8)


def clips(studio):
    names, shots = list(CHARACTERS)[:6], []
    feelings = {
        "shake_head": "frown",
        "shrug": "worry",
        "cross_arms": "frown",
        "startle": "surprise",
    }
    for k, clip in enumerate(UPPER_BODY_CLIPS):
        postures = playing(standing(1, feelings.get(clip, "smile")), 0, clip, 0.4)
        sample = PHASES.searchsorted(0.4)
        if clip in FACES:
            postures.faces[0] = FACES[clip][sample]
        if clip in GAZES:
            postures.head_turns[0, :2] = (HEAD_SHARE * GAZES[clip][sample, :2]).clip(
                -MAX_HEAD_PITCH
            )
        shot = studio.figure(look_of(names[k % 6]), postures, (240, 270), TO_CAMERA + 0.3, 0.65)
        shots.append(labelled(shot, clip))
    return tiled(shots, 6)


if __name__ == "__main__":
    window, gl = open_window()
    studio = Studio(gl)
    for make in (cast, faces, filmstrip, clips):
        make(studio).save(DOCS / f"{make.__name__}.jpg", quality=86)
