"""What a personality or a script holds. No script is ever run."""

from collections.abc import Iterator
from pathlib import Path

from npc.behaviour.rules.personality import Rule
from npc.behaviour.rules.questions import Question
from npc.behaviour.rules.script_interpreter import check_script
from passerby.audio.decoding import speech_durations
from passerby.authoring.personality_lint import DEFAULT_ATTENTION, personality_warnings
from passerby.authoring.personality_loader import read_personality, vocabulary_beside
from passerby.authoring.script_hints import entry_points, script_warnings
from passerby.cli.check.formatting import with_warnings
from passerby.files import own_gesture_folder
from passerby.runner.progress import progress
from passerby.runner.script_notice import IS_CODE, own_scripts
from passerby_base.errors import PasserbyError
from worlds import WorldError, load_world
from worlds.errors import located
from worlds.files.reading import read_text


def describe_personality(file: str, in_world: str | None) -> str:
    world = None
    if in_world:
        with progress("Compiling the navmesh"):
            world = load_world(in_world, gestures=own_gesture_folder(), scripts=True)
    words = world.vocabulary if world else vocabulary_beside(Path(file))
    personality, library = read_personality(file, words, in_a_world=bool(world))
    lines = [f"{file}: a personality"]
    lines += [f"  {name} = {_value(value)}" for name, value in personality.traits.items()]
    lines += [line for rule in personality.rules for line in _rule_lines(rule)]
    lines += [line for asked in personality.questions.values() for line in _question_lines(asked)]
    with located(file):
        seconds = speech_durations([personality], library.files)
    for line, sound in personality.speech.items():
        lines.append(f'  speech: "{line}" is {sound} ({seconds[sound]:.2f} s)')
    if scripts := own_scripts([personality]):
        lines.append(f"  scripts: {', '.join(scripts)}, read and not run. {IS_CODE}")
    gestures = world.gestures if world else None
    attention = world.attention if world else DEFAULT_ATTENTION
    return with_warnings("\n".join(lines), personality_warnings(personality, attention, gestures))


def describe_script(file: str) -> str:
    with located(file):
        text = read_text(Path(file))
    try:
        scripts = entry_points(file, text)
        for script in scripts:
            check_script(script)
    except PasserbyError as cause:
        raise WorldError(str(cause)) from None
    if not scripts:
        raise WorldError(f'{file}: no rule can use it. Write an "async def NAME(npc, user):".')
    lines = [f"{file}: a script, read and not run. {IS_CODE}"]
    lines += [f'  script = "{Path(file).name}:{script.function}"' for script in scripts]
    warnings = dict.fromkeys(warning for script in scripts for warning in script_warnings(script))
    return with_warnings("\n".join(lines), warnings)


def _rule_lines(rule: Rule) -> Iterator[str]:
    when = f", when {rule.when}" if str(rule.when) else ""
    cooldown = f", cooldown {rule.cooldown:g} s" if rule.cooldown else ""
    limit = f", at most {rule.at_most} at once" if rule.at_most else ""
    yield f"  on {rule.on}{when}{cooldown}{limit} ({rule.file}, rule {rule.number})"
    if rule.script:
        yield f"    script {rule.script}"
    for k, (steps, weight) in enumerate(zip(rule.answers, rule.weights, strict=True)):
        weighed = f" (weight {weight:g})" if len(set(rule.weights)) > 1 else ""
        yield f"    {'or ' if k else ''}{'; '.join(map(str, steps)) or 'nothing'}{weighed}"


def _question_lines(question: Question) -> Iterator[str]:
    yield f'  question {question.name}: "{question.line}" ({question.file})'
    for answer in question.answers:
        cues = [*answer.on, *([f'"{answer.reply}"'] if answer.reply else ())]
        when = f", when {answer.when}" if str(answer.when) else ""
        yield f"    at {' or '.join(cues)}{when}: {'; '.join(map(str, answer.steps)) or 'nothing'}"


def _value(value: float | str) -> str:
    return f'"{value}"' if isinstance(value, str) else f"{value:g}"
