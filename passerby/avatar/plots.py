"""Plots of an evaluation: the body against the motion capture."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from npc.body.skeleton import SIDES
from passerby.avatar.capture import JUDGED
from passerby.avatar.evaluation import CaptureTrial
from passerby_base.arrays import Floats
from passerby_base.vectors import unit
from worlds import TICK

RECORDED, SOLVED, GREY = "#b9b4aa", "#1f6f8b", "#555555"
STICKS = [
    [JUDGED.index(name) for name in chain]
    for chain in (
        ("Hips", "Chest", "Neck", "Head"),
        *(("Neck", f"{side}UpperArm", f"{side}LowerArm", f"{side}Hand") for side in SIDES),
        *(("Hips", f"{side}UpperLeg", f"{side}LowerLeg", f"{side}Foot") for side in SIDES),
    )
]
PARTS = {
    "Trunk": (("Hips", "Chest", "Neck", "Head"), "#3b3b3b"),
    "Arms": (("Arm", "Hand"), "#d08a2e"),
    "Legs": (("Leg", "Foot"), "#b5503e"),
}
"""The endings of each part's bones' names, and its line's colour."""
MOMENTS = 9


def tracks(trials: Sequence[CaptureTrial]) -> Image.Image:
    figure = Figure((15, 0.6 + 2.1 * len(trials)), 100, layout="constrained")
    for trial, row in zip(trials, figure.subplots(len(trials), 4, squeeze=False), strict=True):
        times = TICK * np.arange(len(trial.joints))
        recorded = trial.capture.joints
        strides = _stride(recorded, recorded), _stride(trial.joints, recorded)
        pairs = {
            "Right hand's height, m": (trial.wanted[:, 1, 2], trial.palms[:, 1, 2]),
            "Pelvis's height, m": (recorded[:, 0, 2], trial.joints[:, 0, 2]),
            "Left foot ahead of the right, m": strides,
        }
        for axes, (title, (wanted, got)) in zip(row, pairs.items(), strict=False):
            axes.plot(times, wanted, color=RECORDED, linewidth=3.5)
            axes.plot(times, got, color=SOLVED, linewidth=1.1)
            axes.set_title(title, fontsize=10, loc="left")
        for part, (endings, colour) in PARTS.items():
            errors = trial.joint_errors[:, [name.endswith(endings) for name in JUDGED]].mean(axis=1)
            row[3].plot(times, 100 * errors, color=colour, linewidth=1.1, label=part)
        row[3].set_title("Error, cm", fontsize=10, loc="left")
        row[3].legend(
            fontsize=8, frameon=False, ncols=3, loc="lower right", bbox_to_anchor=(1, 0.97)
        )
        row[0].set_ylabel(trial.capture.name[:24], parse_math=False)
        for axes in row:
            axes.spines[["top", "right"]].set_visible(False)
            axes.set_xlabel("Seconds", fontsize=8)
    return _to_image(figure)


def filmstrip(trials: Sequence[CaptureTrial]) -> Image.Image:
    figure = Figure((15, 0.5 + 2.1 * len(trials)), 100, layout="constrained")
    grid = figure.subplots(len(trials), MOMENTS, squeeze=False)
    for trial, row in zip(trials, grid, strict=True):
        ticks = np.linspace(0, len(trial.joints) - 1, MOMENTS + 2)[1:-1].astype(int)
        for axes, tick in zip(row, ticks, strict=True):
            recorded = trial.capture.joints[tick]
            # From ahead and to one side, which shows both a stride and a reach.
            x, y = _ahead(recorded)
            across = np.array([0.8 * x - 0.6 * y, 0.8 * y + 0.6 * x, 0.0])
            sticks = (recorded, RECORDED, 5.0), (trial.joints[tick], SOLVED, 1.8)
            for joints, colour, width in sticks:
                _draw_sticks(axes, (joints - recorded[0]) @ across, joints[:, 2], colour, width)
            axes.set(xlim=(-0.85, 0.85), ylim=(-0.05, 2.15), aspect=1, xticks=[], yticks=[])
            axes.spines[["top", "right", "left"]].set_visible(False)
            error = 100 * trial.joint_errors[tick].mean()
            axes.set_xlabel(f"{tick * TICK:.1f} s: {error:.0f} cm", fontsize=8, color=GREY)
        row[0].set_ylabel(trial.capture.name[:24], parse_math=False)
    return _to_image(figure)


def _draw_sticks(axes: Axes, xs: Floats, heights: Floats, colour: str, width: float) -> None:
    for chain in STICKS:
        axes.plot(xs[chain], heights[chain], color=colour, linewidth=width, solid_capstyle="round")
    head = JUDGED.index("Head")
    axes.plot(xs[head], heights[head] + 0.08, "o", color=colour, markersize=5 + 1.6 * width)


def _ahead(joints: Floats) -> Floats:
    """The way that the pelvis faces, along the ground."""
    left, right = (joints[..., JUDGED.index(f"{side}UpperLeg"), :] for side in SIDES)
    return unit((left - right)[..., [1, 0]] * (1, -1))


def _stride(joints: Floats, recorded: Floats) -> Floats:
    apart = joints[:, JUDGED.index("LeftFoot"), :2] - joints[:, JUDGED.index("RightFoot"), :2]
    return np.vecdot(apart, _ahead(recorded))


def _to_image(figure: Figure) -> Image.Image:
    keys = [Line2D([], [], color=RECORDED, linewidth=4), Line2D([], [], color=SOLVED)]
    figure.legend(keys, ["Recorded", "Ours"], ncols=2, frameon=False, loc="outside upper center")
    (canvas := FigureCanvasAgg(figure)).draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
