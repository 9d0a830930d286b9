import math
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gestures.templates import shipped_templates
from tests.support.meetings import SQUARE, npc, wall
from tests.support.paths import SAMPLES
from worlds import Simulation, WorldError, load_world

WORLD = (SAMPLES / "world-1.toml").read_text(encoding="utf-8")
PERSONALITY = (SAMPLES / "personality-1.toml").read_text(encoding="utf-8")


@pytest.fixture
def samples(tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)


def assert_is_the_sample(world):
    terrain, [zoe] = world.terrain, world.npcs
    assert (terrain.area.area, terrain.surface, terrain.wall) == (900, "grass", "hedge")
    assert (terrain.wall_height, world.obstacles[0].height) == (1.5, 2.5)
    assert terrain.paths.area == pytest.approx(108, abs=2)
    assert [prop.kind for prop in world.props] == ["bench", *["sign"] * 3, *["tree", "bush"] * 2]
    assert [prop.position for prop in world.props[1:4]] == [(20, 28), (23, 27.5), (26, 27)]
    assert (world.props[1].text, world.hour, terrain.roof) == ("Café", 18.5, "none")
    assert [(s.position, s.volume, s.every) for s in world.sounds] == [((5, 8, 4), 0.5, 30)]
    known = world.gestures
    assert (known.threshold, world.hands_free) == (0.75, True)
    left_out = {each.name for each in shipped_templates() if each not in known.shipped}
    assert left_out == {"circle", "go_away"}
    assert known.responses[0].on.name == known.own["template-1.json"].name == "tick"
    assert (world.start, world.start_heading) == ((2, 2), math.pi / 4)
    assert (world.attention.look_away_grace, world.attention.hold_to_engage) == (0, 1.5)
    config, [gate], [way_out] = (
        world.crowd_config,
        world.crowd_config.entrances,
        world.crowd_config.exits,
    )
    assert (world.count, config.limit, config.visits, config.nearest_exit) == (12, 40, (0, 2), True)
    assert (config.speed, config.speed_spread, config.group_sizes) == (1.1, 0.2, (3, 1))
    assert [(it.place.shape.area, it.weight, it.wait) for it in config.goals] == [
        (0, 1, None),
        (6, 2, (5, 15)),
    ]
    assert (gate.rate, gate.exits, gate.visits, way_out.rate, way_out.weight) == (
        0.1,
        (0,),
        (1, 1),
        0.5,
        2,
    )
    assert [weight for _, weight in world.personalities] == [3, 1]
    assert (zoe.name, zoe.position, zoe.heading, zoe.goal) == ("Zoë", (10, 2), math.pi, (20, 5))
    assert zoe.personality.traits["hold_to_engage"] == 2
    first, second, inherited, *_ = zoe.personality.rules
    assert [str(step) for step in first.answers[0]][:3] == [
        "wait 0.5",
        "play nod",
        "say Oh. Héllo.",
    ]
    assert (first.when.times_met, len(second.answers), inherited.file) == (0, 2, "neutral.toml")


def test_format_1_opens_whole():
    assert_is_the_sample(load_world(SAMPLES / "world-1.toml"))


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: text.encode("utf-8-sig"), id="BOM"),
        pytest.param(lambda text: text.encode("utf-16"), id="UTF-16"),
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(lambda text: text.replace("\n", "  \n\t"), id="stray spaces"),
        pytest.param(lambda text: text.replace("Zoë", " Zoe\u0308 "), id="decomposed accent"),
        pytest.param(lambda text: text.replace('"yard', '".\\\\yard'), id="backslash"),
        pytest.param(
            lambda text: (
                text.replace("[attention]", "[Attention]")
                .replace("hold_to_engage", "Hold_To_Engage")
                .replace('"strict"', '"Strict "')
                .replace("friendly", "Friendly")
                .replace("gesture come_here", "Gesture  Come Here")
                .replace("play nod", " Play NOD")
                .replace("POLYGON", "polygon")
            ),
            id="other case",
        ),
    ],
)
def test_files_as_people_save_them_read_the_same(samples, write, save):
    for file in [*SAMPLES.glob("*.toml"), *SAMPLES.glob("*.wkt")]:
        path = write(file.name, save(file.read_text(encoding="utf-8")))
    assert_is_the_sample(load_world(path.with_name("world-1.toml")))


def test_only_the_ground_is_needed(write):
    islands = "MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2, 0 0)), ((10 0, 20 0, 20 10, 10 10, 10 0)))"
    world = load_world(write("w.toml", f'[ground]\narea = "{islands}"'))
    assert world.start == pytest.approx((15, 5), abs=0.1)
    assert Simulation(world).step({}) == []


BAD_WORLDS = [
    ("[user\n", r"line 3, column \d+: not valid TOML"),
    ("[user]\nfacing = 4,5", "line 4.*decimal point"),
    ("[user]\nat = [1,5, 2,5]", "user, at: expected two numbers, x and y"),
    ("[attention]\nmodel = “strict”", "straight quotes"),
    ("[crowd]\ncuont = 5", 'crowd: no key "cuont". Did you mean "count"'),
    ("[crowd]\ncount = 5\nCount = 6", "given twice"),
    ("[crowd]\npersonalities = { shy.toml = 1 }", "name with a dot in quotes"),
    ("[crowd]\ncount = 60.0", "no decimal point"),
    ("[[crowd]]", "single brackets"),
    ("[[path]]\nthrough = [3, 3]", "path 1, through: expected a list of lists"),
    ("[crowd]\ncount = -1", "crowd, count: expected a whole number >= 0"),
    ("[crowd]\ncount = 9000", "9,000 people do not fit: there is room for 3,1"),
    ("[crowd]\npersonalities = { neutral = 0 }", "weight above 0"),
    ("[crowd]\npersonalities = { frendly = 1 }", 'Did you mean "friendly"'),
    ('[attention]\nmodel = "strct"', 'attention, model: .*Did you mean "strict"'),
    ("[attention]\nengage_range = 30", "release_range is 10; set it to at least engage_range"),
    ("[user]\nat = [nan, 1]", "user, at: nan is not a usable number"),
    ("[user]\nat = [50, 1]", r"user: \[50, 1\] is inside a wall or off the ground"),
    ("[[goal]]\nat = [1, 1]\n[[goal]]\nat = [1, 99]", "goal 2: "),
    ('[npc]\nname = "ada"', r"write \[\[npc\]\]"),
    ('[[npc]]\nname = "ada"', 'npc 1: it needs "at"'),
    (npc(at=(1.5, 0)) + "\n" + wall(3), r'npc 1 \("ada"\).*inside a wall.*nearest free spot'),
    (npc() + "\n" + npc(at=(5, 5)), "npc 2.*name is taken"),
    (npc(name=" "), "npc 1: give it a name"),
    (npc(personality="shy.toml"), r"shy\.toml: no such file"),
    ('[[obstacle]]\narea = "POLYGON ((0 0, 4 4, 4 0, 0 4, 0 0))"', "obstacle 1, area.*crosses"),
    (SQUARE.replace("[ground]", "[[obstacle]]"), "no room is left"),
    ('[[prop]]\nkind = "tre"\nat = [1, 1]', 'prop 1, kind: .*Did you mean "tree"'),
    ('[[prop]]\nkind = "lamp"\nat = [1, 1]\ncount = 3', 'prop 1: a row needs both "to"'),
    ('[[prop]]\nkind = "lamp"\nat = [1, 1]\ntext = "A"', "prop 1: .*no place for a text.*sign"),
    ('[[prop]]\nkind = "bin"\nat = [1, 1]\nto = [2, 2]\ncount = 1000\n' * 21, "prop 21: .*20,000"),
    ('[[prop]]\nkind = "sign"\nat = [1, 1]\nto = [2, 2]\ncount = 501\ntext = "A"', "over 500"),
    ('[light]\ntime = "dusc"', 'light, time: .*Did you mean "dusk"'),
    ('[light]\ntime = "25:00"', 'light, time: .*"23:59"'),
    ("[light]\ntime = 18:30:00", "light, time: expected text in quotes"),
    ('wall = "houses"', 'wall_height: "houses" needs one from 4 to 30 m, not 2.6'),
    ('roof = "glass"\nwall_height = 1', "a roof needs at least 2.2 m"),
    ('file = "more.wkt"', 'either "area"'),
    ("x = " + "[" * 5000, "nest"),
    ("a." * 50_000 + "b = 1", "nests"),
]


@pytest.mark.parametrize(("tables", "cause"), BAD_WORLDS, ids=range(len(BAD_WORLDS)))
def test_a_bad_world_is_refused_with_file_place_and_cause(write, tables, cause):
    with pytest.raises(WorldError, match=rf"bad\.toml: .*{cause}"):
        load_world(write("bad.toml", f"{SQUARE}\n{tables}"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", 'it needs "ground"'),
        (f"version = 2\nnovelty = 1\n{SQUARE}", "format 2"),
        (f"{SQUARE}\n# café".encode("cp1252"), "line 3 is not UTF-8"),
        ('[ground]\nfile = "site.wkt"', r"site\.wkt: no such file"),
        ('[ground]\nfile = "."', "folder"),
        (SQUARE.replace("20", "200") + '\nroof = "glass"', "roof: it can span at most 300 m"),
        (SQUARE.replace("20", "500") + '\nwall = "brick"\nwall_height = 9', "not 4,000 m with 5"),
    ],
)
def test_a_bad_file_is_refused(write, content, cause):
    with pytest.raises(WorldError, match=rf"bad\.toml: .*{cause}"):
        load_world(write("bad.toml", content))


@pytest.mark.parametrize("name", ["yard.wkt", "personality-1.toml"])
def test_other_files_are_told_how_to_join_a_world(name):
    with pytest.raises(WorldError, match=f'not a world.* = "{name}"'):
        load_world(SAMPLES / name)


def test_a_mistyped_world_name_gets_a_guess():
    with pytest.raises(WorldError, match='Did you mean "park"'):
        load_world("prak")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("gesture wave", "gesture wav", 'rule 1: no gesture "wav". Did you mean "wave"'),
        ("gesture wave", "wave", "rule 1: no trigger"),
        ("play bow", "play bwo", 'rule 2: no clip "bwo". Did you mean "bow"'),
        ("approach", "aproach", 'rule 2: no step "aproach"'),
        ("approach", "approach slowly", 'no person or tag "slowly"'),
        ("wait 0.5", "wait 0,5", "decimal point"),
        ("wait 0.5", "wait nan", "seconds from 0"),
        ("say Oh. Héllo.", "say", "characters to say"),
        ("one_of", "do = []\none_of", 'either "do", "one_of" or "script"'),
        ("one_of", 'extends = "friendly"\none_of', "rule 2: .*belongs at the top"),
        ("times_met", "times", 'rule 1, when: no key "times"'),
        ('"neutral"', '"./personality-1.toml"', "extends itself"),
    ],
)
def test_a_bad_personality_is_refused(samples, write, old, new, cause):
    file = write("personality-1.toml", PERSONALITY.replace(old, new))
    with pytest.raises(WorldError, match=rf"personality-1\.toml: .*{cause}"):
        load_world(file.with_name("world-1.toml"))


@pytest.mark.parametrize("name", ["world-1.toml", "personality-1.toml"])
@given(st.floats(0, 1), st.integers(0, 6), st.text('019e.,=[]{}"\\\n -é\0', max_size=3))
def test_damaged_files_run_or_are_refused(samples, write, name, where, cut, insert):
    text = WORLD if name.startswith("world") else PERSONALITY
    at = int(where * len(text))
    file = write(name, text[:at] + insert + text[at + cut :])
    try:
        world = load_world(file.with_name("world-1.toml"))
    except WorldError as refusal:
        assert name in str(refusal)
    else:
        assert Simulation(world).step({}) == []
