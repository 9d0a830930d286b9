"""What a study holds, in a few lines."""

from passerby.authoring.personality_lint import world_warnings
from passerby.cli.check.formatting import listed, table, with_warnings
from passerby.runner.progress import progress
from passerby.runner.script_notice import IS_CODE
from passerby.study.design.lint import study_warnings
from passerby.study.design.questionnaires import NOT_VALIDATED
from passerby.study.design.study import Condition, load_study
from passerby.study.session.legibility import prepare_font
from worlds.simulation.hidden_spawns import max_crowd_size

ORDERS_SHOWN = 12


def describe_study(file: str) -> str:
    with progress("Compiling the navmesh"):
        study = load_study(file)
    prepare_font(study)
    rows = [("design", study.fingerprint), ("before", listed(asked.name for asked in study.before))]
    rows += [("condition", _condition_line(condition)) for condition in study.conditions]
    if study.written.eye_tracking:
        rows.append(("gaze", "by eye tracking"))
    rows.append(("after", listed(asked.name for asked in study.after)))
    for number, order in enumerate(study.orders[:ORDERS_SHOWN], 1):
        rows.append((f"order {number}", ", ".join(condition.name for condition in order)))
    rows.append(("balance", f"{study.written.order}, in multiples of {len(study.orders)}"))
    for asked in study.questionnaires:
        mark = f". {NOT_VALIDATED}" if asked.is_ours else ""
        summary = f"{len(asked.items)} items; {listed(asked.scores)}{mark}"
        rows.append(("asks", f"{asked.name}: {summary}"))
    asked_names = {asked.name for asked in study.questionnaires}
    written_names = (written.name for written in study.written.questionnaire)
    if unused := [name for name in written_names if name not in asked_names]:
        rows.append(("never asks", f"{listed(unused)}. Name it in before, after_each or after."))
    if scripts := study.scripts:
        rows.append(("scripts", f"{listed(scripts)}. {IS_CODE}"))
    of_rules = (text for condition in study.conditions for text in world_warnings(condition.world))
    warnings = [*study_warnings(study), *dict.fromkeys(of_rules)]
    return with_warnings(table(f"{file}: a study", rows), warnings)


def _condition_line(condition: Condition) -> str:
    world = condition.world
    crowd = f"a crowd of {world.count:,} (at most {max_crowd_size(world):,})"
    summary = f"{condition.seconds:g} s in {world.name}, {crowd}, {world.attention.social}"
    if condition.written.schedule:
        summary += f", {len(condition.written.schedule)} scheduled"
    if condition.overlays:
        summary += f", with {listed(sorted(condition.overlays))}"
    asked = listed(questionnaire.name for questionnaire in condition.questionnaires)
    return f"{condition.name}: {summary}; then {asked}"
