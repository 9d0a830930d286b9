"""What `passerby avatar evaluate` prints."""

import json
from collections.abc import Sequence
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table

from passerby.avatar.capture import read_capture
from passerby.avatar.evaluation import error_metrics, run_trial
from passerby.runner.outputs import save_picture
from passerby.runner.progress import progress
from passerby_base.errors import PasserbyError

HEADINGS = {
    "seconds": "Seconds",
    "mean_joint_error_cm": "Joints, cm",
    "hand_error_cm": "Hands, cm",
    "worst_hand_error_cm": "Worst, cm",
    "out_of_reach_percent": "Beyond, %",
    "lag_ms": "Lag, ms",
    "limit_violations": "Violations",
}
MOST_DRAWN = 12


def report_evaluation(
    clips: Sequence[Path],
    kind: str,
    trackers: bool,
    as_json: bool,
    plot: Path | None,
    filmstrip: Path | None,
) -> None:
    if (plot or filmstrip) and len(clips) > MOST_DRAWN:
        raise PasserbyError(f"a picture has room for {MOST_DRAWN} clips, not {len(clips)}.")
    captures = [read_capture(clip, trackers=trackers) for clip in clips]
    with progress("Compiling the body"):
        trials = [run_trial(capture, physical=kind == "physical") for capture in captures]
    per_clip = [{"clip": trial.capture.name, **error_metrics([trial])} for trial in trials]
    pooled = error_metrics(trials)
    if as_json:
        click.echo(json.dumps({**pooled, "avatar": kind, "clips": per_clip}))
    else:
        table = Table("Clip", box=None, pad_edge=False)
        for heading in HEADINGS.values():
            table.add_column(heading, justify="right")
        for row in [*per_clip, {"clip": "All", **pooled}] if len(per_clip) > 1 else per_clip:
            table.add_row(str(row["clip"]), *(str(row[key]) for key in HEADINGS))
        Console(markup=False, emoji=False, highlight=False, width=100).print(table)
        click.echo("Hands count where the arm is long enough. Beyond is how often it is not.")
    if plot or filmstrip:
        from passerby.avatar import plots  # matplotlib is slow to import

        for path, draw in ((plot, plots.tracks), (filmstrip, plots.filmstrip)):
            if path:
                save_picture(draw(trials), path)
                click.echo(f"Saved {path}", err=as_json)
