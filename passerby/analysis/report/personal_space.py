"""How near others came to a user, and from which side."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from passerby.analysis.frames import FRAME_RATE
from passerby.analysis.report.figures import FAINT, INK, ORANGE, TEXT_BOX, ZONE_COLOURS
from passerby.analysis.report.maps import shade
from passerby.analysis.traces import AROUND, Grid
from passerby.analysis.user_walks import ZONES, Walk


def around_user(grid: Grid) -> Figure:
    figure = Figure((5.2, 5.2))
    span = (-AROUND, AROUND)
    axes = figure.add_subplot(aspect="equal", xlim=span, ylim=span)
    axes.set(xlabel="To the user's right (m)", ylabel="Ahead of the user (m)")
    shade(figure, axes, grid, f"Seconds in each {grid.cell:g} m cell, added over NPCs", "Blues")
    for zone, radius in ZONES.items():
        axes.add_patch(Circle((0, 0), radius, fill=False, color=INK, lw=0.7, ls="--", zorder=2))
        axes.text(0, -radius - 0.07, zone, ha="center", va="top", size=8.5, bbox=TEXT_BOX)
    axes.plot(0, 0, "^", color=ORANGE, ms=9, zorder=3)
    return figure


def time_in_zones(walk: Walk) -> Figure:
    nearest = walk.nearest[~np.isnan(walk.nearest)]
    edges = [0.0, *ZONES.values()]
    seconds = np.bincount(np.digitize(nearest, edges[1:]), minlength=len(edges)) / FRAME_RATE
    names = [f"{zone}\n{edges[k]:g} to {edges[k + 1]:g} m" for k, zone in enumerate(ZONES)]
    figure = Figure((5.2, 5.2))
    axes = figure.add_subplot(xlabel="Zone of the nearest NPC", ylabel="Time (s)")
    colours = [*ZONE_COLOURS.values(), "white"]
    bars = axes.bar([*names, f"public\nover {edges[-1]:g} m"], seconds, color=colours, ec=FAINT)
    shares = seconds / (seconds.sum() or 1.0)
    labels = [f"{time:,.1f} s\n{share:.0%}" for time, share in zip(seconds, shares, strict=True)]
    axes.bar_label(bars, labels, padding=3)
    axes.set_ylim(0, 1.14 * (seconds.max() or 1.0))
    return figure
