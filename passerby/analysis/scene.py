"""`passerby review --3d`: the place and everyone's tracks, in pyvista."""

from pathlib import Path
from typing import Any

import numpy as np
import pyvista
import shapely
from PIL import Image

from passerby.analysis.encounters import encounters_in
from passerby.analysis.site import solids
from passerby.analysis.traces import Paths, stretches
from passerby.analysis.user_walks import measure
from passerby.files import atomic_write, writing
from passerby.recording import Recording
from passerby.render.gl.context import open_window
from passerby_base.arrays import Floats
from worlds import Snapshot, World
from worlds.model.props import SIZES, TREES

SIZE = (1400, 860)
INK, GRASS, FLOOR, SOLID, LEAVES = "#22282f", "#c3d6a8", "#e6e0d2", "#aab1b9", "#6f9f5c"
MOST_LABELS = 60
SLIDER = {
    "title": "Time (s)",
    "title_height": 0.02,
    "fmt": "%.1f",
    "pointa": (0.05, 0.09),
    "pointb": (0.55, 0.09),
    "style": "modern",
    "color": INK,
    "tube_width": 0.008,
    "slider_width": 0.03,
    "interaction_event": "always",
}


def show_scene(recording: Recording, picture: Path | None) -> None:
    """Shows the scene in a window until that is closed, or else saves it as a picture."""
    open_window()[0].close()  # this explains a lack of OpenGL, on which VTK would crash
    # With no display, VTK complains of that before it turns to EGL.
    with pyvista.vtk_verbosity("off"):
        plotter = pyvista.Plotter(off_screen=bool(picture), window_size=SIZE, title="Passerby")
        try:
            build_scene(plotter, recording, slider=not picture)
            if picture:
                image = Image.fromarray(plotter.screenshot()).convert("RGB")
                with atomic_write(picture) as draft, writing(picture):
                    image.save(draft)
            else:
                plotter.show()
        finally:
            plotter.close()


def build_scene(plotter: Any, recording: Recording, *, slider: bool) -> None:
    """Fills a plotter, relative to the world's origin: the GPU cannot hold map coordinates."""
    world = recording.scenery
    paths = Paths(recording)
    origin = np.array([*recording.origin, 0.0])
    measured = measure(recording, paths.gather)
    _add_site(plotter, world, origin)
    if lines := [line - origin + (0, 0, 0.06) for line in paths.lines()]:
        plotter.add_mesh(_lines(lines), color="#3f6f9f", opacity=0.4, line_width=1, name="paths")
    parts = [part for walk in measured.walks.values() for part in stretches(walk) if len(part) > 1]
    if parts:
        walks = _lines([part[:, :3] - origin for part in parts])
        walks["time"] = np.concatenate([part[:, 3] for part in parts])
        bar = {"title": "The user's head, by time (s)", "color": INK, "fmt": "%.0f", "width": 0.3}
        bar |= {"position_x": 0.66, "height": 0.08, "title_font_size": 16, "label_font_size": 14}
        scale = {"cmap": "plasma", "clim": (0, recording.duration), "scalar_bar_args": bar}
        plotter.add_mesh(walks, line_width=6, lighting=False, name="walks", **scale)
    stops = {}
    for number, encounter in enumerate(encounters_in(measured), 1):
        if encounter.engaged_at is not None:
            head = measured.walks[encounter.user].head_at(encounter.engaged_at)
            stops[f"{number} {_escaped(encounter.npc)}"] = head - origin
    if names := list(stops)[:MOST_LABELS]:
        spots = [stops[name] + (0, 0, 0.6) for name in names]
        style = {"shape_color": "white", "shape_opacity": 0.8, "point_color": INK, "margin": 2}
        plotter.add_point_labels(
            np.array(spots), names, font_size=13, text_color=INK, always_visible=True, **style
        )

    def show_people(time: float) -> None:
        _add_people(plotter, recording.snapshot(time), origin)

    if slider and recording.duration:
        plotter.add_slider_widget(show_people, (0, recording.duration), value=0, **SLIDER)
    else:
        show_people(recording.duration)
    heading = f"{recording.file.name} in {recording.world_name}"
    notes = ["Simulated: the user was a program."] if recording.simulated else []
    notes += recording.damage
    plotter.add_text("\n".join(map(_escaped, [heading, *notes[:4]])), font_size=10, color=INK)
    plotter.set_background("white")
    plotter.add_axes(color=INK, viewport=(0.88, 0.8, 1, 1))
    plotter.enable_terrain_style(mouse_wheel_zooms=True)
    plotter.view_vector((0.15, -1, 1.1), viewup=(0, 0, 1))
    plotter.camera.zoom(1.25)


def _add_site(plotter: Any, world: World, origin: Floats) -> None:
    """Adds ground, obstacles and trees, less those beyond the edge, which would be in the way."""
    terrain = world.terrain
    standing = [solid for solid in solids(world) if terrain.area.intersects(solid.area)]
    lawn = GRASS if terrain.surface == "grass" else FLOOR
    floor = _ground_triangles(world, terrain.area) if terrain.scene is None else terrain.scene
    paved = _ground_triangles(world, terrain.paths.intersection(terrain.area)) + (0, 0, 0.03)
    blocks = [_prism(world, solid.area, solid.height) for solid in standing]
    for name, triangles, colour in (
        ("ground", floor, lawn),
        ("paving", paved, FLOOR),
        ("obstacles", np.vstack([np.zeros((0, 3, 3)), *blocks]), SOLID),
    ):
        if len(triangles):
            corners = (triangles - origin).reshape(-1, 3)
            faces = np.arange(len(corners)).reshape(-1, 3)
            mesh = pyvista.PolyData.from_regular_faces(corners, faces)
            plotter.add_mesh(mesh, color=colour, ambient=0.3, diffuse=0.75, name=name)
    props = (prop for prop in world.props if shapely.intersects_xy(terrain.area, *prop.position))
    if trees := [prop for prop in props if prop.kind in TREES]:
        tops = np.array([(0, 0, tree.scale * SIZES[tree.kind].height) for tree in trees])
        feet = world.ground.onto([tree.position for tree in trees])
        crowns = pyvista.PolyData(feet + tops - origin)
        crowns["size"] = [1.5 * tree.scale * SIZES[tree.kind].spread for tree in trees]
        ball = pyvista.Icosphere(radius=0.5, nsub=2)
        crowns = crowns.glyph(orient=False, scale="size", geom=ball)
        plotter.add_mesh(crowns, color=LEAVES, opacity=0.35, ambient=0.3, name="trees")


def _add_people(plotter: Any, now: Snapshot, origin: Floats) -> None:
    heads = np.reshape([user.frame.head.position for user in now.users.values()], (-1, 3))
    body = pyvista.Cylinder(
        center=(0, 0, 0.85), direction=(0, 0, 1), radius=0.2, height=1.7, resolution=10
    )
    for name, places, shape, colour in (
        ("people", now.positions, body, "#3f6f9f"),
        ("users", heads, pyvista.Icosphere(radius=0.3, nsub=2), "#d9531e"),
    ):
        plotter.remove_actor(name, render=False)
        if len(places):
            mesh = pyvista.PolyData(places - origin).glyph(orient=False, scale=False, geom=shape)
            plotter.add_mesh(
                mesh, color=colour, ambient=0.3, name=name, reset_camera=False, render=False
            )


def _ground_triangles(world: World, area: shapely.Geometry) -> Floats:
    """(n, 3, 3): triangles that lie on the ground."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(area))
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
    return world.ground.onto(corners).reshape(-1, 3, 3)


def _prism(world: World, area: shapely.Geometry, height: float) -> Floats:
    triangles = [_ground_triangles(world, area) + (0, 0, height)]
    up = np.array([0, 0, height])
    for ring in shapely.get_rings(shapely.get_parts(area)):
        feet = world.ground.onto(shapely.get_coordinates(ring))
        a, b = feet[:-1], feet[1:]
        triangles += [np.stack([a, b, b + up], axis=1), np.stack([a, b + up, a + up], axis=1)]
    return np.vstack(triangles)


def _lines(lines: list[Floats]) -> Any:
    starts = np.cumsum([0, *map(len, lines)])
    cells = [[len(line), *range(k, k + len(line))] for k, line in zip(starts, lines, strict=False)]
    return pyvista.PolyData(np.vstack(lines), lines=np.concatenate(cells))


def _escaped(text: str) -> str:
    """Text that VTK shows as it is. With dollar signs or a bar, it would be set as mathematics."""
    safe = text.replace("$", r"\$").replace("|", "/")
    return "".join(letter if letter.isprintable() else " " for letter in safe)
