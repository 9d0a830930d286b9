"""What `passerby gestures` prints. Each report returns the exit code."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table

from gestures.templates import Template
from gestures.xml_files import YDirection
from passerby.cli.common import BadInput
from passerby.runner.outputs import save_picture
from passerby.runner.progress import progress
from passerby.teaching.folder import folder_for
from passerby.teaching.importing import read_all
from passerby.teaching.options import SWITCHES
from passerby_base.spelling import fold
from worlds.model.gesture_set import stem_name

COMPILING = "Compiling the recognizer"
MOST_LISTED = 15


def report_list(world: str | None, picture: Path | None) -> int:
    folder = folder_for(world)
    by_name = defaultdict(list)
    with progress(COMPILING):
        known = folder.read()
    for template in known.templates:
        by_name[template.name].append(template)
    answers = {fold(rule.on.name): rule for rule in reversed(known.responses) if rule.on.name}
    headings = "Gesture", "Takes", "Kind", "Button", "From", "Your settings", "Answer"
    table = Table(*headings, box=None, pad_edge=False)
    for name, templates in by_name.items():
        rule = answers.pop(fold(name), None)
        answer = "; ".join(map(str, rule.answers[0])) if rule else ""
        table.add_row(name, *_describe(templates), answer)
    Console(markup=False, emoji=False, highlight=False).print(table)
    click.echo(f"\nYours are kept in {folder.path}. The threshold is {known.threshold:g}.")
    for rule in answers.values():
        click.echo(f'Rule {rule.number} of {rule.file} is idle: there is no "{rule.on.name}" now.')
    for name in folder.unsaved():
        click.echo(f"{name} has unsaved takes. To go on: passerby gestures record {name}")
    if picture:
        from passerby.teaching.pictures import MOST_NAMES, contact_sheet

        takes = {
            name: [(template, take) for template in own for take in template.takes]
            for name, own in by_name.items()
        }
        save_picture(contact_sheet(takes), picture)
        limit = f", with the first {MOST_NAMES}" if len(takes) > MOST_NAMES else ""
        click.echo(f"Saved {picture}{limit}")
    return _show_faults(known.faults)


def _describe(templates: Sequence[Template]) -> tuple[str, ...]:
    takes = [take for template in templates for take in template.takes]
    kinds = dict.fromkeys(
        f"two-hand {template.kind}" if take.hands == "both" else template.kind
        for template in templates
        for take in template.takes
    )
    named = (template.source.replace("generated", "shipped") or "?" for template in templates)
    sources = dict.fromkeys(named)
    button = "not needed" if any(template.hands_free for template in templates) else "needed"
    last = templates[-1]
    keys = (switch.key for switch in SWITCHES[1:] if last.kind in switch.kinds)
    settings = [key for key in keys if last.source != "generated" and getattr(last, key, False)]
    return str(len(takes)), ", ".join(kinds), button, ", ".join(sources), ", ".join(settings)


def report_test(world: str | None, picture: Path | None, save: bool) -> int:
    from passerby.teaching.evaluation import FEWEST, evaluate

    folder = folder_for(world)
    with progress(COMPILING):
        known = folder.read()
        code = _show_faults(known.faults)
        evaluation = evaluate(known)
    whose = "your" if known.own else "the shipped"
    click.echo(
        f"Accuracy: {evaluation.accuracy:.1%} of {whose} {len(evaluation.trials):,} takes, by "
        f"{evaluation.folds}-fold cross-validation. {evaluation.misread:,} misread, "
        f"{evaluation.rejected:,} rejected."
    )
    if untested := [trial.name for trial in evaluation.untested]:
        click.echo(f"Not tested, having one take: {', '.join(untested)}.")
    clashes = evaluation.clashes()
    click.echo(f"Pairs that clash: {len(clashes) or 'none'}.")
    for pair, count in clashes[:MOST_LISTED]:
        click.echo(f"  {' and '.join(pair)}, in {count} of their takes")
    suggested = evaluation.suggested_threshold()
    for label, threshold in (("Threshold now", known.threshold), ("Suggested", suggested)):
        if threshold is None:
            click.echo(f"It takes {FEWEST} tested takes to suggest another, so none is saved.")
            continue
        passed, false_accepts = evaluation.rates(threshold)
        click.echo(
            f"{label}: {threshold:.2f}. It passes {passed:.0%} of the takes, and would pass "
            f"{false_accepts:.0%} if their gesture were unknown."
        )
    if save and suggested:
        click.echo(f"Saved the threshold in {folder.configure('threshold', suggested)}")
    elif suggested not in (None, known.threshold):
        click.echo("Add --save to use it. It holds for the shipped gestures too.")
    if picture:
        from passerby.teaching.pictures import confusion_plot

        save_picture(confusion_plot(*evaluation.confusion()), picture)
        click.echo(f"Saved {picture}")
    return code


def report_import(world: str | None, paths: Sequence[Path], y: YDirection | None) -> int:
    folder = folder_for(world)
    with progress(COMPILING):
        found, faults = read_all(paths, y)
        ours = [imported.template for imported in found if imported.dialect == "Passerby"]
        theirs = [imported.template for imported in found if imported.dialect != "Passerby"]
        files = folder.add(ours) + folder.add(theirs, flipped=True)
    if found:
        dialects = Counter(imported.dialect for imported in found)
        kinds = ", ".join(f"{count:,} {dialect}" for dialect, count in dialects.items())
        click.echo(f"Imported {len(found):,} files ({kinds}) into {folder.path}:")
        click.echo(f"  {', '.join(dict.fromkeys(map(stem_name, files)))}")
    spellings: dict[str, set[str]] = defaultdict(set)
    for imported in found:
        spellings[fold(imported.template.name)].add(imported.called)
    for names in spellings.values():
        if len(names) > 1:
            merged = " and ".join(sorted(names))
            click.echo(f"{merged} became one gesture: case and signs do not count.")
    if guesses := Counter(imported.y for imported in found if imported.guessed):
        ways = " and ".join(f"{way} in {count:,}" for way, count in guesses.items())
        click.echo(
            f"Unity's files do not say which way y points. It was taken as {ways}.\n"
            "Look with `passerby gestures list --picture sheet.png`, and import any that are "
            "upside down again with --y up or --y down."
        )
    return _show_faults(faults)


def _show_faults(faults: Sequence[str]) -> int:
    for fault in faults[:MOST_LISTED]:
        BadInput(fault).show()
    if len(faults) > MOST_LISTED:
        click.echo(f"And {len(faults) - MOST_LISTED:,} more files like those.", err=True)
    return 2 if faults else 0
