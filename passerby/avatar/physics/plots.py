"""Each joint's step responses, before tuning and after."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from passerby.avatar.physics.step_responses import BAND, StepResponse
from passerby.files import atomic_write, writing

COLOURS = {"before": "#9AA0A8", "after": "#1F6FB5"}
Responses = Mapping[str, StepResponse]


def plot_responses(before: Responses, after: Responses, settling: float, file: Path) -> None:
    figure = Figure(figsize=(10, 5.6), layout="constrained")
    grid = figure.subplots(2, 3, sharex=True, sharey=True)
    for axes, joint in zip(grid.flat, before, strict=True):
        axes.axhspan(100 * (1 - BAND), 100 * (1 + BAND), color="#E3F0DF", linewidth=0)
        axes.axvline(1000 * settling, color="#5C9448", linewidth=0.8, linestyle=":")
        for name, response in (("before", before[joint]), ("after", after[joint])):
            curves = 1000 * response.times, 100 * response.shares.T
            lines = axes.plot(*curves, color=COLOURS[name], linewidth=1.3)
            lines[0].set_label(f"{name}: {settling_text(response)}")
        axes.set_title(joint)
        axes.legend(loc="lower right", frameon=False)
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle("Step responses: a line for each of a joint's angles")
    figure.supxlabel("Milliseconds")
    figure.supylabel("Per cent of the step")
    with atomic_write(file) as draft, writing(file):
        figure.savefig(draft, dpi=100)


def settling_text(response: StepResponse) -> str:
    late = response.settling > response.times[-1]
    return "unsettled" if late else f"{1000 * response.settling:.0f} ms"
