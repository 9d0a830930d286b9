"""Follows the pages on personalities, scripts, scenes and rehearsals, as a reader would."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from npc.behaviour.rules.conditions import Conditions
from npc.behaviour.rules.personality import PersonalityFile, RuleTable
from npc.behaviour.rules.questions import AnswerTable, QuestionTable
from npc.behaviour.rules.steps import VERBS
from npc.behaviour.rules.traits import AttentionTable, HabitsTable, WalkingTable
from npc.behaviour.rules.triggers import TRIGGER_FORMS
from npc.behaviour.rules.who import COMMON_WORDS
from npc.scripting import Npc, User
from passerby.trust import store_trust
from tests.support.commandline import passerby
from tests.support.paths import ROOT
from worlds.loading.personalities import SHIPPED_NAMES

DECIMAL = r"\d+\.\d+"


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def assert_alike(shown, promised):
    """The same words. Another platform's arithmetic may shift a time or a distance a little."""
    words = [re.sub(f" *{DECIMAL}", " #", it) for it in (shown, promised)]
    assert words[0] == words[1]
    numbers = [[float(n) for n in re.findall(DECIMAL, it)] for it in (shown, promised)]
    assert numbers[0] == pytest.approx(numbers[1], abs=0.25)


@pytest.mark.parametrize("name", ["personalities.md", "scripts.md", "rehearsals.md", "scenes.md"])
def test_every_example_does_what_the_page_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests/samples/bell.wav", tmp_path)
    store_trust([tmp_path.resolve()], [])  # as the reader does, at the first question
    unused = set()
    for kind, block in re.findall(r"```(\w*)\n(.*?)```", page(name), re.DOTALL):
        if kind in ("toml", "python"):
            file = block.partition("\n")[0].removeprefix("# ")
            assert file not in unused
            Path(file).write_text(block, encoding="utf-8")
            unused.add(file)
        elif kind == "sh":
            assert passerby(*shlex.split(block)[1:], "--headless", "--seconds", 0.1)[0] == 0
            unused -= set(shlex.split(block))
        else:
            assert kind == "console"
            for command in block.split("$ passerby ")[1:]:
                typed, _, promised = command.partition("\n")
                code, shown = passerby(*shlex.split(typed))
                assert_alike(shown, promised)
                failed = int("FAILED" in promised)
                assert code == (2 if re.search("^Error|is stopped", promised, re.M) else failed)
                unused -= {it for it in unused if Path(it).stem in typed}
    assert not unused


def test_the_reference_leaves_nothing_out():
    structs = PersonalityFile, RuleTable, Conditions, AttentionTable, WalkingTable, HabitsTable
    keys = [key for struct in structs for key in struct.__struct_fields__]
    methods = [it for kind in (Npc, User) for it in dir(kind) if not it.startswith("_")]
    for name, words in {
        "personalities.md": [*keys, *VERBS, *TRIGGER_FORMS, *SHIPPED_NAMES],
        "scenes.md": [
            *QuestionTable.__struct_fields__,
            *AnswerTable.__struct_fields__,
            *COMMON_WORDS,
        ],
        "scripts.md": methods,
    }.items():
        tables = "\n".join(re.findall(r"^\|.*", page(name), re.MULTILINE))
        assert [it for it in words if not re.search(rf"`\[*{it}\b", tables)] == []


def test_the_readme_s_personality_comes_when_beckoned(write):
    (block,) = re.findall(r"```toml\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    assert (
        "ada moves closer" in passerby("try", write("a.toml", block), "--gesture", "come_here")[1]
    )


def test_the_example_script_runs():
    twice = ["--gesture", "come_here"] * 2
    assert (
        'says "Well, all right."'
        in passerby("try", ROOT / "examples/shy.toml", "--trust", *twice)[1]
    )


@pytest.mark.parametrize("scene", ["seller", "friends", "guard", "child", "pickpocket"])
def test_an_example_scene_is_short_and_passes_its_rehearsals(scene):
    file = ROOT / f"examples/scenes/{scene}.toml"
    text = file.read_text(encoding="utf-8")
    assert len(text.splitlines()) < 60 and "expect " in text and "script" not in text
    code, shown = passerby("try", file)
    assert code == 0, shown
    assert "Warning" not in passerby("check", file)[1]
