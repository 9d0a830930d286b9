"""The figures that lie on the plan of the place."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import shapely
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from passerby.analysis.encounters import Encounter
from passerby.analysis.report.figures import FAINT, INK, ORANGE, TEXT_BOX, USERS, label
from passerby.analysis.traces import Bounds, Grid, Paths, stretches
from passerby.analysis.user_walks import Walk
from worlds import World
from worlds.model.props import footprints

GRASS, FLOOR, PLAIN, SOLID, WATER = "#e3edd5", "#f4f1e9", "#f7f7f5", "#9aa1a9", "#b9d8ea"
NPC_PATH = "#3f6f9f"
MOST_NUMBERS = 40


def paths_map(
    world: World | None,
    bounds: Bounds,
    paths: Paths,
    walks: Mapping[str, Walk],
    encounters: list[Encounter],
) -> Figure:
    figure, axes = _plan(world, bounds, coloured=True)
    lines = [line[:, :2] for line in paths.lines()]
    left, bottom, right, top = bounds
    extent = max(right - left, top - bottom)
    length = sum(np.hypot(*np.diff(line, axis=0).T).sum() for line in lines)
    alpha = float(np.clip(30 * extent / max(length, 1.0), 0.06, 0.5))
    collection = LineCollection(lines, colors=NPC_PATH, lw=0.5, alpha=alpha, rasterized=True)
    axes.add_collection(collection)
    legend: list[tuple[Any, str]] = []
    if lines:
        legend.append((Line2D([], [], color=NPC_PATH, lw=0.8), "NPCs"))
    for k, (user, walk) in enumerate(walks.items()):
        _draw_walk(axes, walk, USERS[k % len(USERS)], 1.8)
        if k < len(USERS):
            legend.append((Line2D([], [], color=USERS[k], lw=2), label(user)))
    stops = {n: stop for n, stop in enumerate(encounters, 1) if stop.engaged_at is not None}
    numbered: list[Any] = []
    gap = 0.065 * extent
    for number, stop in stops.items():
        at = walks[stop.user].head_at(stop.end - stop.time_engaged)[:2]
        axes.plot(*at, "o", ms=3.5, color=INK, mec="white", mew=0.5, zorder=5)
        if len(numbered) < MOST_NUMBERS and all(np.hypot(*(at - b)) > gap for b in numbered):
            numbered.append(at)
            axes.annotate(
                str(number), tuple(at), (4, 4), textcoords="offset points", size=8, bbox=TEXT_BOX
            )
    if walks:
        legend.append((Line2D([], [], marker="s", ms=5, mfc="white", color=FAINT, ls=""), "start"))
    if stops:
        legend.append((Line2D([], [], marker="o", ms=4, color=INK, ls=""), "engagement"))
    if world:
        legend.append((Patch(color=SOLID), "obstacle"))
    if legend:
        handles, names = zip(*legend, strict=True)
        spacing = {"columnspacing": 1.0, "handlelength": 1.2, "handletextpad": 0.4}
        figure.legend(handles, names, loc="outside lower center", ncols=5, **spacing)
    return figure


def heat_map(
    world: World | None, bounds: Bounds, grid: Grid, unit: str, colours: str, walk: Walk | None
) -> Figure:
    figure, axes = _plan(world, bounds, coloured=False)
    shade(figure, axes, grid, unit, colours)
    if walk:
        _draw_walk(axes, walk, ORANGE, 1.1)
    return figure


def shade(figure: Figure, axes: Axes, grid: Grid, unit: str, colours: str) -> None:
    """Draws a grid on a square-root scale, or one person standing still would blank the rest."""
    scale = ListedColormap(colormaps[colours](np.linspace(0.18, 1, 256)))
    norm = PowerNorm(0.5, 0, grid.totals.max() or 1.0)
    totals = np.ma.masked_equal(grid.totals, 0)
    mesh = axes.pcolormesh(*grid.edges, totals, cmap=scale, norm=norm, rasterized=True, zorder=1.5)
    bar = figure.colorbar(mesh, location="bottom", shrink=0.7, aspect=32, pad=0.04, label=unit)
    top = _round_down(float(norm.vmax or 1.0))
    bar.set_ticks([0.0, *(_round_down(top * share) for share in (0.1, 0.4)), top])
    bar.formatter = "{x:g}"  # type: ignore[assignment]
    bar.ax.set_frame_on(False)


def _round_down(value: float) -> float:
    """The value, rounded down to one significant figure."""
    unit = 10.0 ** np.floor(np.log10(value))
    return float(f"{np.floor(value / unit + 1e-9) * unit:.1g}")


def _plan(world: World | None, bounds: Bounds, *, coloured: bool) -> tuple[Figure, Axes]:
    left, bottom, right, top = bounds
    shape = min(max((top - bottom) / (right - left), 0.3), 1.15)
    long_numbers = max(map(abs, bounds)) >= 10_000
    inches = 4.1 if long_numbers else 4.5
    figure = Figure((5.2, inches * shape + 1.25))
    margin = 0.015 * max(right - left, top - bottom)
    axes = figure.add_subplot(aspect="equal", anchor="N", xlabel="x (m)", ylabel="y (m)")
    axes.set(xlim=(left - margin, right + margin), ylim=(bottom - margin, top + margin))
    if long_numbers:
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    if world:
        terrain = world.terrain
        lawn = terrain.surface == "grass"
        _fill(axes, terrain.area, (GRASS if lawn else FLOOR) if coloured else PLAIN, 0)
        paved = terrain.paths.intersection(terrain.area)
        _fill(axes, paved, FLOOR if coloured else "#ecebe6", 0.5)
        _fill(axes, terrain.area.difference(world.mesh.area), SOLID, 1.8)
        ponds = footprints(prop for prop in world.props if prop.kind in ("pond", "fountain"))
        water = shapely.union_all([pond.area for pond in ponds])
        _fill(axes, water, WATER if coloured else SOLID, 1.9)
        _fill(axes, terrain.area, "none", 1.9, edge=FAINT)
    return figure, axes


def _fill(axes: Axes, area: shapely.Geometry, colour: str, z: float, edge: str = "none") -> None:
    parts = [part for part in shapely.get_parts(area) if isinstance(part, shapely.Polygon)]
    rings = shapely.get_rings(shapely.orient_polygons(parts)) if parts else ()
    if outlines := [Path(shapely.get_coordinates(ring), closed=True) for ring in rings]:
        path = Path.make_compound_path(*outlines)
        axes.add_artist(PathPatch(path, facecolor=colour, edgecolor=edge, lw=0.8, zorder=z))


def _draw_walk(axes: Axes, walk: Walk, colour: str, width: float) -> None:
    """Draws a user's path. A teleport, or a time away, is a dotted line."""
    parts = stretches(walk)
    for before, part in zip([None, *parts], parts, strict=False):
        axes.plot(*part[:, :2].T, color=colour, lw=width, zorder=3)
        if before is not None:
            axes.plot(*np.transpose([before[-1, :2], part[0, :2]]), ":", color=colour, lw=0.8)
    for part in parts[:1]:
        axes.plot(*part[0, :2], "s", ms=5, mfc="white", color=colour, zorder=4)
