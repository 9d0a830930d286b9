"""Every TOML format: its version, and its samples."""

import re
from typing import ClassVar

import msgspec
import pytest
import tomlkit

from npc.behaviour.rules.personality import PersonalityFile
from passerby.avatar.appearance import Appearance
from passerby.avatar.physics import Tuning
from passerby.devices.lab.gear_file import GearFile
from passerby.net.protocol.keys import KeysFile
from passerby.settings import Settings
from passerby.study.design.study_file import StudyFile
from passerby.trust import TrustFile
from tests.support.paths import ROOT, SAMPLES
from worlds import WorldError
from worlds.files.toml_tables import Table, as_table, parse_toml
from worlds.files.versions import current_version, upgraded
from worlds.files.world_file import WorldFile
from worlds.model.gesture_set import RecognizerFile

FORMATS = {
    WorldFile: "world-1.toml",
    PersonalityFile: "personality-full-1.toml",
    RecognizerFile: "recognizer.toml",
    StudyFile: "study-1.toml",
    GearFile: "gear-1.toml",
    Appearance: "avatar-1.toml",
    Tuning: "physics-1.toml",
    Settings: "settings-1.toml",
    TrustFile: "trusted-1.toml",
    KeysFile: "keys-1.toml",
}
"""With a sample of format 1."""


def rename_pace(data):
    if "pace" in data:
        data["speed"] = data.pop("pace")


class Third(Table, frozen=True):
    """Version 2 renamed a key, and version 3 added one."""

    version: int = 3
    speed: float = 1.0
    tired: bool = False
    migrations: ClassVar = {1: rename_pace}


def test_every_format_is_listed():
    declared = set()
    for package in ("npc", "worlds", "passerby"):
        for file in (ROOT / package).rglob("*.py"):
            text = file.read_text(encoding="utf-8")
            tables = r"^class (\w+)\((?:\w*Table|.*forbid_unknown).*\n(?:(?:    .*)?\n)*?"
            declared.update(re.findall(tables + r"    version: int = \d", text, re.MULTILINE))
    assert declared == {kind.__name__ for kind in FORMATS}


@pytest.mark.parametrize(("kind", "sample"), FORMATS.items())
def test_format_1_opens_with_or_without_its_version(kind, sample):
    data = parse_toml((SAMPLES / sample).read_text(encoding="utf-8"))
    opened = as_table(data, kind)
    assert data.pop("version") == 1
    assert as_table(data, kind) == opened
    assert opened.version == current_version(kind)


@pytest.mark.parametrize("key", ["version", "Version"])
@pytest.mark.parametrize("kind", FORMATS)
def test_a_later_version_is_refused_before_its_unknown_keys(kind, key):
    current = current_version(kind)
    message = f"written in format {current + 1}, and this Passerby reads {current}. Upgrade it."
    with pytest.raises(WorldError, match=f"^{message}$"):
        as_table({"novelty": 1, key: current + 1}, kind)


def test_one_format_rises_without_the_others():
    later = current_version(Settings) + 1
    risen = msgspec.defstruct("Risen", [("version", int, later)], bases=(Settings,), frozen=True)
    assert as_table({"version": later}, risen).version == later
    with pytest.raises(WorldError, match="Upgrade it"):
        as_table({"version": later}, Settings)
    assert as_table({}, TrustFile) == TrustFile()


@pytest.mark.parametrize(
    "text",
    ["pace = 2", "version = 1\npace = 2", "version = 2\nspeed = 2", "version = 3\nspeed = 2"],
)
def test_each_earlier_version_is_migrated_and_no_version_means_1(text):
    data = parse_toml(text)
    assert as_table(data, Third) == Third(speed=2)
    assert data == parse_toml(text)


def test_a_file_is_not_migrated_from_a_version_that_it_is_past():
    with pytest.raises(WorldError, match='no key "pace"'):
        as_table({"version": 2, "pace": 2}, Third)


def test_a_document_to_edit_is_migrated_with_its_comments():
    document = upgraded(tomlkit.parse("# Mine.\nversion = 1\npace = 2\n"), Third)
    assert tomlkit.dumps(document) == "# Mine.\nversion = 3\nspeed = 2\n"


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        (
            WorldFile,
            "goal = [{ wait = [1, 2, 3] }]",
            "goal 1, wait: expected a number, or the least",
        ),
        (WorldFile, "crowd.visits = [1]", "crowd, visits: expected a number, or the least"),
        (WorldFile, "crowd.personalities.shy.toml = 1", "personalities: put a name with a dot"),
        (PersonalityFile, "rule = [{ when.distance = 2 }]", "distance: expected a range"),
        (PersonalityFile, "rule = [{ when.distance.at_mots = 2 }]", 'Did you mean "at_most"'),
        (Tuning, "joints.knee.limits.flexion = [7]", "limits: expected the least and the most"),
    ],
)
def test_a_field_words_its_own_complaint(kind, text, message):
    with pytest.raises(WorldError, match=message):
        as_table(parse_toml(text), kind)
