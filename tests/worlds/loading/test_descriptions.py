"""What a world says of its people's looks is how they look."""

import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from npc.body.characters import look_of
from npc.body.looks import GREY, LOOK, PROPORTIONS
from npc.body.styles import STYLES
from passerby.audio.speech import voice_of
from passerby.avatar import appearance, saved_appearances
from passerby.recording import Recorder, Recording
from tests.support.life import YARD, play, table
from tests.support.replicas import Pair
from tests.support.rigs import figure
from worlds import Simulation, WorldError, load_world
from worlds.files.description_tables import MixTable
from worlds.files.toml_tables import as_table
from worlds.loading.unused_settings import unused_settings
from worlds.model.descriptions.description import KEYS, read_description
from worlds.model.first_names import MEN_DEALT, WOMEN_DEALT
from worlds.model.npc_profiles import ProfileGenerator

STRANGERS = [f"stranger {number}" for number in range(40)]
IMPORTED = '[[character]]\nfile = "figure.glb"'


@pytest.fixture
def load(write):
    write("figure.glb", figure().glb())
    return lambda *tables: load_world(write("w.toml", "\n".join([YARD, *tables])))


@pytest.fixture
def looks(load):
    world = load(table("npc", name="ada", at=[0, 0]))

    def looks(names=STRANGERS[:20], character=None, **keys):
        one = replace(world.npcs[0], character=character, description=as_table(keys, MixTable))
        npcs = tuple(replace(one, name=name) for name in names)
        return ProfileGenerator(replace(world, npcs=npcs), np.random.default_rng(0)).named().looks

    return looks


@pytest.fixture
def crowd(load):
    def crowd(*kinds, count=4000, group_sizes=(1,)):
        mix = (table("crowd.mix", **kind) for kind in kinds)
        world = load(f"[crowd]\ngroup_sizes = {list(group_sizes)}", *mix)
        generator = ProfileGenerator(world, np.random.default_rng(0))
        return generator.crowd_members(generator.draw_group_sizes(count))

    return crowd


def worn(looks, kind):
    return {STYLES[kind][number] for number in looks[kind]}


def differing(before, after):
    return {name for name in LOOK.names if (before[name] != after[name]).any()}


def voices(looks):
    return {voice_of(look)[0] for look in looks}


def leaders(profile):
    return np.cumsum(profile.group_sizes) - profile.group_sizes


def test_people_who_are_not_described_are_as_in_the_release(looks, crowd):
    people = np.concatenate([looks(STRANGERS), crowd(count=200, group_sizes=(2, 1)).looks])
    whole = [name for name in LOOK.names if LOOK[name].kind == "u"]
    assert zlib.crc32(repr([people[name].tolist() for name in whole]).encode()) == 3709082537
    assert people["scale"].sum() == pytest.approx(237.98067)


def test_a_saved_avatar_s_lines_make_the_same_person(load):
    fields = appearance.Appearance.__struct_fields__
    assert set(fields) - set(KEYS) == {"version", "character"}
    own = appearance.Appearance(height=1.6, age=1.0, belly=0.7, head_size=0.9, hair="afro")
    lines = saved_appearances.save("me", own).read_text().replace("version = 1", "")
    world = load(table("npc", name="someone", at=[0, 0]), lines)
    look = Simulation(world).snapshot().looks
    assert differing(look, appearance.look_of(own)) <= {"scale", "bag"}
    assert not unused_settings(world)


@pytest.mark.parametrize(
    ("keys", "fields"),
    [
        ({"shoe_colour": "Light Sky-Blue"}, {"shoe_colour"}),
        ({"jaw": [0.1, 0.2]}, {"jaw"}),
        ({"height": 1.9}, {"scale"}),
        ({"build": "heavy"}, {"girth", "belly"}),
        ({"glasses": "Square Glasses"}, {"glasses"}),
        ({"hat": "cap"}, {"hat", "hair", "top", "bottom", "pattern", "top_colour"}),
    ],
)
def test_one_more_key_changes_little_else(looks, keys, fields):
    changed = differing(looks(age=40), looks(age=40, **keys))
    assert changed and changed <= fields | ({"bottom_colour"} if "hat" in keys else set())


def test_years_make_children_and_old_people_of_the_same_faces(looks):
    child, teenager, adult, old = (looks(age=age, sex="male") for age in (7, 15, 30, 78))
    assert (voices(child), voices(teenager), voices(old)) == ({"child"}, {"man"}, {"man"})
    assert 1.7 * child["scale"].mean() == pytest.approx(1.22, abs=0.04)
    assert worn(teenager, "beard") == {"shaven"} != worn(adult, "beard")
    assert "coat" in worn(adult, "top") - worn(child, "top")
    assert (old["hair_colour"] == GREY).all() and not (adult["hair_colour"] == GREY).any()
    assert not differing(child, old) & {"nose", "jaw", "skin_colour", "eye_colour"}
    assert (looks(age=78, hair_colour="#123")["hair_colour"] == 0x112233).all()


def test_what_is_left_out_fits_what_is_given(looks):
    assert worn(looks(sex="male"), "bottom") == {"trousers", "shorts"}
    assert worn(looks(sex="male", bottom="skirt"), "bottom") == {"skirt"}
    assert voices(looks([*STRANGERS[:9], "maya"], beard="beard")) == {"man"}
    skirted = looks(bottom="skirt")
    assert voices(skirted) == {"woman"} and "coat" not in worn(skirted, "top")
    assert voices(looks(["ben"], bottom="skirt")) == {"man"}
    assert not worn(looks(hat="cap"), "hair") & {"afro", "bun", "headscarf"}
    assert worn(looks(hair="crop"), "hat") == {"bareheaded"}
    assert worn(looks(pattern="checks"), "top") == {"shirt"}
    assert voices(looks(height=1.1)) == {"child"} != voices(looks(height=1.1, age=40))


def test_a_shipped_character_changes_only_by_what_is_given(looks):
    def changes(**keys):
        return differing(look_of("hugo"), looks(["other"], character="hugo", **keys))

    assert changes(top="coat", top_colour="red") == {"top", "top_colour"}
    assert changes(age=75, sex="male") == {"age"}
    assert changes(sex="female") == {"curves", "beard"}
    boy = looks(["hugo"], age=6)
    assert voices(boy) == {"child"} and not boy["beard"] and boy["hair_colour"] != GREY
    assert looks(["felix"], age=30)["scale"] > 1


def test_eyes_and_strides_follow_an_imported_character_s_height(load):
    npcs = (
        table("npc", name=name, at=[k, 0], character="figure", **keys)
        for k, (name, keys) in enumerate((("usual", {}), ("short", {"height": 1.2})))
    )
    world = load(IMPORTED, *npcs)
    snapshot = Simulation(world).snapshot()
    share = 1.2 / world.imports.characters[0].height
    for usual, short in (snapshot.eye_heights, snapshot.looks["legs"]):
        assert short == pytest.approx(share * usual)


def test_a_mix_keeps_to_its_weights_ranges_and_lists(crowd):
    fans = {"weight": 3, "tags": ["fan"], "top": ["tee", "coat"], "girth": [0.2, 0.4]}
    guards = {"tags": ["guard"], "sex": "female", "top_colour": "#000080"}
    assert crowd(fans, guards, {"weight": 0}, count=12).tags.count(("guard",)) == 3
    people = crowd(fans, guards, group_sizes=(1, 1, 1))
    is_fan = np.array([tags == ("fan",) for tags in people.tags])
    assert is_fan.mean() == pytest.approx(0.75, abs=0.002)
    assert (is_fan == is_fan[leaders(people)].repeat(people.group_sizes)).all()
    assert worn(people.looks[is_fan], "top") == {"tee", "coat"}
    girths = np.quantile(people.looks["girth"][is_fan], [0, 0.5, 1])
    assert girths == pytest.approx([0.2, 0.3, 0.4], abs=0.01)
    assert (people.looks["top_colour"][~is_fan] == 0x80).all()
    assert voices(people.looks[~is_fan]) == {"woman"}
    for name, look in zip(people.names, people.looks, strict=True):
        assert name.rstrip("0123456789") in (WOMEN_DEALT if look["curves"] > 0.5 else MEN_DEALT)


@pytest.mark.parametrize(
    ("kinds", "group_sizes", "children", "leading"),
    [
        ([{}], (1, 1), 0, 0),
        ([{"age": [5, 10]}, {"weight": 3}], (1, 1), 0.25, 0),
        ([{"age": [6, 46]}], (1, 1), 0.25, 0),
        ([{"age": [5, 10]}, {}], (1,), 0.5, 0.5),
        ([{"age": [5, 10]}, {"age": [6, 26]}], (0, 1), 0.75, 0.5),
        ([{"height": [1.0, 1.3]}], (1, 1), 1, 1),
    ],
)
def test_children_walk_with_adults_where_they_can(crowd, kinds, group_sizes, children, leading):
    people = crowd(*kinds, group_sizes=group_sizes)
    is_child = people.looks["youth"] > 0
    assert is_child.mean() == pytest.approx(children, abs=0.02)
    assert is_child[leaders(people)].mean() == pytest.approx(leading, abs=0.03 if leading else 0)


def test_parties_of_children_come_and_go(load):
    tables = table("entrance", at=[0, 0], per_minute=120), table("exit", at=[2, 0])
    crowd = "[crowd]\ngroup_sizes = [0, 1]\nvisits = 0", table("crowd.mix", age=[3, 9])
    sim = Simulation(load(*crowd, *tables))
    kinds = [event.kind for event in play(sim, 6)]
    assert kinds.count("left") >= 2 and voices(sim.snapshot().looks) == {"child"}


def test_looks_survive_a_recording_and_the_network(load, tmp_path):
    keys = {"age": [4, 90], **{name: [0.6, 1] for name in PROPORTIONS}}
    world = load(
        table("npc", name="ada", at=[0, 0], **keys),
        "[crowd]\ncount = 5",
        table("crowd.mix", **keys),
    )
    pair = Pair(world)
    received = [pair.step() for _ in range(30)][-1]
    with Recorder(world, file=tmp_path / "run.mcap") as recorder:
        recorder.step({})
    with Recording(tmp_path / "run.mcap") as recording:
        stored = recording.snapshot(0)
    for copy in (received, stored):
        assert not differing(copy.looks, pair.truth[0].looks)
        assert copy.eye_heights == pytest.approx(pair.truth[0].eye_heights, abs=0.01)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"height": 175}, "height: give metres from 0.8 to 2.3, not 175. Did you mean 1.75?"),
        ({"height": "tall"}, "height: expected metres"),
        ({"age": 1}, "age: give years from 3 to 110, not 1. For an avatar's share, write 1.0."),
        ({"age": [60, 20]}, "age: put the lesser first, as in [20, 60]."),
        ({"age": [1, 2, 3]}, "age: expected a number of years"),
        ({"nose": 7}, "nose: give a number from 0 to 1"),
        ({"hair": "blond"}, 'write hair_colour = "blond"'),
        ({"top": ["tee", "jumpr"]}, 'top: no choice "jumpr". Did you mean "jumper"?'),
        ({"top": []}, "top: expected a word in quotes"),
        ({"top": "dress"}, 'A dress is top = "blouse"'),
        ({"hair_color": "red"}, 'Did you mean "hair_colour"?'),
        ({"top_colour": "purpel"}, 'Did you mean "purple"?'),
        ({"top_colour": "ff0000"}, 'Did you mean "#ff0000"?'),
    ],
)
def test_a_wrong_value_is_named_with_its_place_and_mend(load, keys, message):
    for place, tables in (
        ("npc 1", [table("npc", name="ada", at=[0, 0], **keys)]),
        ("mix 2", ["[[crowd.mix]]", table("crowd.mix", **keys)]),
    ):
        with pytest.raises(WorldError, match=place) as refusal:
            load(*tables)
        assert message in str(refusal.value)


VALUES = (
    st.floats(0, 3)
    | st.integers()
    | st.text("#a0é -", max_size=7)
    | st.sampled_from(["red", "crop"])
)


@settings(max_examples=60)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES | st.lists(VALUES, max_size=3), max_size=2))
def test_any_description_is_read_or_refused(keys):
    try:
        description = read_description(as_table(keys, MixTable))
    except WorldError as error:
        assert any(key in str(error) for key in keys)
    else:
        assert np.isfinite([*description.sample(lambda _: np.array([0, 0.999])).values()]).all()


@pytest.mark.parametrize(
    ("tables", "keys", "places"),
    [
        (IMPORTED, {"character": "figure", "height": 1.5, "hat": "cap"}, ["npc 1, hat"]),
        ("", {"legs": 0.9}, ["npc 1, legs"]),
        ("", {"sex": "female", "curves": 0.3}, ["npc 1, curves"]),
        ("[[crowd.mix]]", {}, ["crowd, mix"]),
        ("[crowd]\ncount = 3\nmix = [{}, { weight = 0 }]", {}, ["crowd, mix 2"]),
    ],
)
def test_keys_that_cannot_apply_are_warned_of(load, tables, keys, places):
    warnings = unused_settings(load(tables, table("npc", name="ada", at=[0, 0], **keys)))
    assert [warning.partition(":")[0] for warning in warnings] == places
