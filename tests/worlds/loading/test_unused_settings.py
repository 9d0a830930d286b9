"""`check` warns of a world's settings that can have no effect."""

import pytest

from passerby.cli.check.files import describe
from worlds import load_world
from worlds.loading.loader import load_changed
from worlds.loading.unused_settings import unused_settings

GROUND = 'ground.area = "POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))"\n'
CROWD = "crowd.count = 5\n"
ADA = 'npc = [{ name = "ada", at = [5, 5], personality = "own.toml" }]\n'
EXITS = "exit = [{ at = [1, 1], weight = 2 }, { at = [9, 1] }]\n"


@pytest.mark.parametrize(
    ("tables", "places"),
    [
        ('ground.wall = "hedge"\nground.wall_height = 0', ["ground, wall"]),
        ("crowd.personalities = { shy = 1 }\ncrowd.speed = 1\n" + ADA, ["crowd, personalities"]),
        ("Crowd.Speed = 1", ["crowd, speed"]),
        ("crowd = { limit = 50, personalities = { shy = 1 } }", []),
        ('goal = [{ at = [1, 1] }, { at = [2, 2], name = "a", weight = 0 }]', ["goal 1"]),
        ("crowd.limit = 0\nentrance = [{ at = [1, 1] }]", ["entrance 1"]),
        (CROWD + 'crowd.exit = "nearest"\ncrowd.visits = 2', ["crowd, visits", "crowd, exit"]),
        (CROWD + 'crowd.exit = "nearest"\n' + EXITS, ["exit 1, weight"]),
        (CROWD + "crowd.visits = 2\n" + EXITS, []),
        (CROWD + "crowd.limit = 3", ["crowd, limit"]),
        (CROWD + "crowd.visits = 0\ngoal = [{ at = [5, 5] }]\n" + EXITS, ["goal 1"]),
        ("entrance = [{ at = [1, 2], visits = 1 }]", ["entrance 1, visits"]),
        ("entrance = [{ at = [1, 2] }]\n" + EXITS, ["exit 1"]),
        ('attention.model = "strict"', ["attention, model"]),
        (CROWD + 'attention = { social = "avoid", starers = 0.5 }', ["attention, starers"]),
        (CROWD + 'attention = { social = "glance", approach_to = 2 }', ["attention, approach_to"]),
        (CROWD + "attention.hold_to_notice = 3", ["attention, hold_to_notice"]),
        (ADA + 'attention.social = "glance"', ["attention, social"]),
        (ADA + 'attention.model = "strict"', ["own.toml, rule 1"]),
        (
            'event = [{ kind = "bang", lookers = 3, facing = 9 }]',
            ["event 1, lookers", "event 1, facing"],
        ),
        (ADA + 'event = [{ kind = "performer", at = [1, 1], time = 1 }]', ["event 1"]),
        ('sound = [{ file = "a.wav", height = 2 }]', ["sound 1, height"]),
        ('obstacle = [{ area = "POLYGON ((2e3 0, 3e3 0, 3e3 9, 2e3 0))" }]', ["obstacle 1"]),
    ],
)
def test_each_is_named(write, tables, places):
    write("own.toml", '[[rule]]\non = "noticed"\ndo = ["say Hello"]')
    write("a.wav", b"RIFF....WAVE")
    warnings = unused_settings(load_world(write("w.toml", GROUND + tables)))
    assert [warning.partition(":")[0] for warning in warnings] == places


@pytest.mark.parametrize("name", ["park", "plaza", "station", "lab"])
def test_shipped_worlds_have_none(name):
    assert unused_settings(load_world(name)) == []


def test_a_studys_changes_count_and_check_prints_them(write):
    file = write("w.toml", GROUND + "crowd = { count = 5, personalities = { shy = 1 } }")
    assert "Warning" not in describe(str(file))
    [warning] = unused_settings(
        load_changed(file, {"attention": {"social": "avoid"}}, scripts=True)
    )
    assert "no rule fires, so those of shy" in warning
    empty = load_changed(file, {}, count=0, scripts=True)
    assert unused_settings(empty) and not unused_settings(empty, crowd_may_come=True)
    file.write_text(GROUND + CROWD + 'crowd.exit = "nearest"')
    assert "Warning: crowd, exit: this has no effect" in describe(str(file))


@pytest.mark.parametrize("on", ["timer 2", "event bang"])
def test_a_patrol_or_an_alarm_is_warned_of_without_bystanders(write, on):
    write("own.toml", f'[[rule]]\non = "{on}"\ndo = ["say Hello"]')
    ground = 'ground.area = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"\n'
    world = load_world(write("w.toml", ground + ADA + 'attention.model = "strict"'))
    (warning,) = unused_settings(world)
    assert warning.startswith("own.toml, rule 1: it fires only for someone who is engaged")
