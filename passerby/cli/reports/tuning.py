"""What is said of a physical body's gains, as they are tuned or checked."""

from pathlib import Path

import click
from msgspec.structs import replace

from npc.body.skeleton import EYE_HEIGHT
from passerby.avatar.physics.tuning import ANATOMY, JOINTS, read_tuning, tuning_file
from passerby.avatar.proportions import Proportions
from passerby.files import unused_name
from passerby.runner.progress import progress


def report_tuning(mass: float | None, settling: float, plot: Path | None, overwrite: bool) -> None:
    # matplotlib is slow to import.
    from passerby.avatar.physics.plots import plot_responses, settling_text
    from passerby.avatar.physics.saving import save_tuning
    from passerby.avatar.physics.step_responses import StepResponseTester

    file = tuning_file()
    old = read_tuning(file)
    old = replace(old, mass=mass or old.mass)
    tester = StepResponseTester(Proportions.of(EYE_HEIGHT), old, seconds=max(2.5 * settling, 0.1))
    with progress("Compiling the joints' drives"):
        before = {joint: tester.response(old, joint) for joint in ANATOMY}
    new = tester.refine(old, settling)
    after = {joint: tester.response(new, joint) for joint in ANATOMY}
    click.echo(f"{'':<9} frequency  damping  N m/rad  N m s/rad  settles in (was)  overshoot (was)")
    for joint, response in after.items():
        drive = new.drive("left_" + joint)
        was = before[joint]
        stiffness, damping = drive.gains(tester.inertia(joint))
        times = f"{settling_text(response)} ({settling_text(was)})"
        click.echo(
            f"{joint:<9} {drive.frequency:>9g} {drive.damping:>8g} {stiffness:>8.0f} "
            f"{damping:>10.2f} {times:>17} {response.overshoot:>9.1%} ({was.overshoot:.1%})"
        )
    if missed := [joint for joint, response in after.items() if not response.meets(settling)]:
        click.echo(
            f"Not settled within {1000 * settling:g} ms, or overshooting: {', '.join(missed)}. "
            "Allow more with --settling, or raise their strength."
        )
    if kept := [k for k, own in new.joints.items() if "_" in k and (own.frequency or own.damping)]:
        click.echo(f"Your own gains are kept for {', '.join(kept)}.")
    save_tuning(new, file)
    usual = file.with_suffix(".png")
    plot = plot or (usual if overwrite else unused_name(usual))
    plot_responses(before, after, settling, plot)
    click.echo(f"Saved {file}\nSaved {plot}")


def describe_tuning(file: str) -> str:
    tuning = read_tuning(Path(file))
    lines = [f"{file}: a physical body of {tuning.mass:g} kg"]
    for joint in JOINTS:
        drive = tuning.drive(joint)
        kind = joint.partition("_")[2]
        narrowed = (
            f"; {name} {low:g} to {high:g}"
            for name, (low, high) in drive.limits.items()
            if (low, high) != ANATOMY[kind][name]
        )
        lines.append(
            f"  {joint:<14} frequency {drive.frequency:g}, damping {drive.damping:g}, "
            f"strength {drive.strength:.0f} N m{''.join(narrowed)}"
        )
    return "\n".join(lines)
