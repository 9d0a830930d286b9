"""`passerby check`, `try` and `new`, on personalities and scripts."""

import re
import shutil
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gestures.templates import Stroke, Take, Template, write_template
from npc.behaviour.rules.script_interpreter import Script, check_script
from npc.behaviour.rules.steps import VERBS, parse_step
from npc.behaviour.rules.triggers import TRIGGER_FORMS, parse_trigger
from npc.behaviour.rules.vocabulary import Vocabulary
from npc.errors import PersonalityError
from passerby.authoring.personality_lint import personality_warnings
from passerby.authoring.personality_loader import read_personality, vocabulary_beside
from passerby.authoring.script_hints import script_warnings
from passerby_base.errors import PasserbyError
from tests.support.commandline import passerby
from tests.support.meetings import SQUARE, npc, stroke
from tests.support.paths import SAMPLES
from worlds.loading.personalities import SHIPPED_NAMES
from worlds.model.gesture_set import as_gesture_set

BENCH = f'{SQUARE}\n[user]\nat = [0, 0]\n[[goal]]\nname = "bench"\nat = [6, 3]\n'
GREET = "async def greet(npc, user):\n    "


def rule(on="gesture wave", when="", do="[]", more=""):
    return f'[[rule]]\non = "{on}"\nwhen = {{ {when} }}\ndo = {do}\n{more}\n'


def scripted(on="gesture wave"):
    return f'[[rule]]\non = "{on}"\nscript = "s.py:greet"\n'


def warnings(*arguments):
    code, shown = passerby("check", *arguments)
    assert code == 0, shown
    return [it.removeprefix("Warning: ") for it in shown.splitlines() if it.startswith("Warning")]


@pytest.fixture
def full(tmp_path):
    for name in ("personality-full-1.toml", "personality-1.toml", "script-1.py", "bell.wav"):
        shutil.copy(SAMPLES / name, tmp_path)
    return tmp_path / "personality-full-1.toml"


def test_check_describes_the_whole_sample(full):
    code, shown = passerby("check", full)
    written = tomllib.loads(full.read_text(encoding="utf-8"))
    assert (code, "Warning" in shown) == (0, False)
    for key, value in (written["attention"] | written["walking"]).items():
        assert f"{key} = {value}" in shown.replace('"', "")
    places = [shown.index(f"(personality-full-1.toml, rule {k})") for k in range(1, 16)]
    assert places == sorted(places)
    assert places[-1] < shown.index("(personality-1.toml, rule 1)") < shown.index("(neutral.toml")
    for words in ("cooldown 1.5 s", "(weight 0.5)", "waves = { at_most = 2 }", "bell.wav (0.20 s)"):
        assert words in shown
    assert "script-1.py, read and not run. A script is code" in shown


def test_try_sets_off_every_trigger_of_the_sample_in_the_order_typed(full, write):
    acts = "--call --call-name --event alarm --gesture wave --scribble --gesture v --gesture circle"
    acts += " --again --stare --close --touch --seconds 4"
    code, shown = passerby("try", full, "--world", write("w.toml", BENCH), "--trust", *acts.split())
    remaining = iter(shown.splitlines())
    for words in (
        *("answers called, by rule 13", "by rule 12", "by rule 14", "answers noticed"),
        *('says "Ding, café!"', "answers unrecognised", 'says "Héllo, visitor."', "plays bow"),
        *("answers released", "answers stared", "answers too close", "moves away"),
        "answers touched",
    ):
        assert any(words in line for line in remaining), f"{words}\n{shown}"
    assert code == 0


def test_try_draws_by_its_seed_and_says_why_a_rule_did_not_fire(write):
    file = write("p.toml", rule(when="chance = 0.5"))
    runs = [passerby("try", file, "--seed", seed)[1] for seed in (0, 0, 1, 2, 3, 4)]
    assert runs[0] == runs[1]
    assert {"its chance of 0.5" in it for it in runs} == {True, False}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("try shy --gesture wav", '--gesture: no gesture "wav". Did you mean "wave"?'),
        ("try frendly", 'Did you mean "friendly"?'),
        ("try shy --wait nan", "--wait takes seconds"),
        ("try w.toml --call-name", "w.toml: this is a world, and --call-name is for a personality"),
        ("try shy --do leave", "shy: --do is for a world."),
        ("try plza", 'Did you mean "plaza"?'),
        ("try lost.toml", 'lost.toml: rule 1: no goal "bnech".'),
        ("try lost.toml", "add --world"),
        ("check lost.toml --world w.toml", 'no goal "bnech". Did you mean "bench"?'),
        ("check a.toml", "in a circle: a.toml, b.toml, a.toml"),
        ("check mute.toml", "mute.toml: speech: cut.wav: no sound can be read"),
        ("check s.toml", 's.toml: rule 1: s.py: no function "greet". Did you mean "great"?'),
        ("check bad.py", "bad.py, line 2: not valid Python"),
        ("check plain.py", "plain.py: no rule can use it."),
        ("new w.toml", "w.toml: this is a file."),
        ("new w.toml/town", "cannot be written"),
    ],
)
def test_bad_input_is_named(arguments, words, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {
        "w.toml": BENCH,
        "lost.toml": rule(do='["lead to the bnech"]'),
        "a.toml": 'extends = "b.toml"',
        "b.toml": 'extends = "a.toml"',
        "mute.toml": '[speech]\nHi = "cut.wav"',
        "cut.wav": (SAMPLES / "bell.wav").read_bytes()[:20],
        "s.toml": scripted(),
        "s.py": "async def great(npc, user): ...",
        "bad.py": GREET + "await await",
        "plain.py": "def greet(npc, user): ...",
    }.items():
        write(name, content)
    code, shown = passerby(*arguments.split())
    assert code == 2
    assert words in shown


def test_try_takes_an_offered_hand_or_leaves_it_hanging():
    offer = ("try", "friendly", "--gesture", "thumbs_up")
    assert "ada high-fives the visitor" in passerby(*offer, "--gesture", "high_five")[1]
    assert 'ada says "Maybe next time."' in passerby(*offer)[1]


def test_a_script_may_define_a_dataclass(write):
    top = "from dataclasses import dataclass\n@dataclass\nclass Score:\n    points: 'int'\n"
    write("s.py", f"{top}{GREET}await npc.say(Score(3))")
    assert 'says "Score(points=3)"' in passerby("try", write("p.toml", scripted()), "--trust")[1]


def test_a_script_runs_only_when_it_is_meant_to(write, tmp_path):
    trace = tmp_path / "ran"
    script = write("s.py", f"open({str(trace)!r}, 'w').close()\n{GREET}pass")
    personality = write("p.toml", scripted("timer 0.5"))
    world = write("w.toml", f"{BENCH}{npc(personality='p.toml')}")
    code, shown = passerby("check", script, personality, world)
    assert (code, shown.count("read and not run. A script is code")) == (0, 3)
    for run in (("try", personality, "--wait", 1), (world, "--headless", "--seconds", 1)):
        assert "Running" not in passerby(*run, "--no-scripts")[1]
        assert not trace.exists()
        assert "Running the Python in s.py" in passerby(*run, "--trust")[1]
        trace.unlink()


@pytest.mark.parametrize(
    ("earlier", "later", "shadowed"),
    [
        (rule(), rule(), True),
        (rule("gesture"), rule(), True),
        (rule(), rule("gesture"), False),
        (rule("called"), rule("called by name"), True),
        (rule(when="chance = 0.9"), rule(), False),
        (rule(more="cooldown = 1"), rule(), False),
        (rule(when="times_met = 0"), rule(), False),
        (rule(when="times_met = 0"), rule(when="times_met = 1"), False),
        (rule(when="times_met = { at_least = 0 }"), rule(), True),
        (rule(when="times_met = { at_least = 1 }"), rule(when="times_met = 2"), True),
        (rule(when="distance = { at_most = 3 }"), rule(when="distance = { at_most = 2 }"), True),
        (rule(when="distance = { at_most = 2 }"), rule(when="distance = { at_most = 3 }"), False),
        (rule(when='mood = ["calm", "a"]'), rule(when='mood = "Calm", engaged = true'), True),
        (rule(when='mood = "calm"'), rule(when='mood = ["calm", "a"]'), False),
        (rule(when="remembers.n = true"), rule(when="remembers.n.at_least = 2"), True),
        (rule(when="remembers.n.at_least = 2"), rule(when="remembers.n = true"), False),
        (rule(when="remembers.n = true"), rule(), False),
        (rule("gesture"), rule("gesture nod"), False),
        (rule(when='points_at = ["me", "spot"]'), rule(when='points_at = "me"'), True),
        (rule(when='points_at = "me"'), rule(), False),
    ],
)
def test_a_rule_is_shadowed_only_by_one_that_always_matches_first(earlier, later, shadowed, write):
    found = warnings(write("p.toml", earlier + later))
    assert any("rule 2: it never fires, because rule 1" in it for it in found) == shadowed


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (rule(when='mood = "clam"'), 'mood "clam". Did you mean "calm"?'),
        (rule(when="remembers.wavs = 1", do='["count waves"]'), 'Did you mean "waves"?'),
        (rule("engaged", "engaged = false"), "only to someone who is engaged"),
        (rule("gesture v", "engaged = false"), "only to someone who is engaged"),
        (rule("released", "engaged = true"), "nobody is engaged"),
        (rule("too close", "distance.at_least = 2"), "only within 0.5 m"),
        (rule(when="chance = 0"), "its chance is 0"),
        (rule("left hanging"), 'no rule has the step "shake hands"'),
        (rule("gesture point", 'points_at = "bnech"'), 'to be pointed at. Did you mean "bench"?'),
        (rule("impatient"), "patience has no end"),
        ("attention.patience = 2\n" + rule("stared"), "before the stare_limit of 6 s"),
        (rule("event firewrok"), 'raises "firewrok". Did you mean "firework"?'),
        (rule(do='["raise firewrok"]'), 'no rule waits for it. Did you mean "firework"?'),
        (scripted(), 's.py, line 2: npc.say(...) does nothing without "await"'),
    ],
)
def test_a_world_s_check_warns(text, words, write):
    write("p.toml", text), write("s.py", GREET + "npc.say('Hi')")
    event = '[[event]]\nkind = "bang"\nname = "firework"\n'
    (found,) = warnings(write("w.toml", BENCH + event + npc(personality="p.toml")))
    assert words in found


def test_what_is_normal_draws_no_warning(write):
    write("s.py", GREET + "npc.mood = 'sad'; npc.memory['n'] = 1; await npc.raise_event('hush')")
    write("base.toml", 'extends = "busy"\n' + rule() + rule("touched", do='["raise psst"]'))
    own = rule() + rule("impatient") + rule("event hush", 'mood = "sad", remembers.n = 1')
    write("p.toml", 'extends = "base.toml"\n' + own + rule("event psst") + scripted("noticed"))
    world = write("w.toml", BENCH + npc(personality="p.toml"))
    assert warnings(world, *SHIPPED_NAMES, SAMPLES.parents[1] / "examples/courtyard.toml") == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("if you.gesture() == 'v': pass", 'you.gesture(...) does nothing without "await"'),
        ("greet(me, you)", 'greet(...) does nothing without "await"'),
        ("time.sleep(1)", "freezes the whole world"),
        ("await me.sya('Hi')", 'Did you mean "say"?'),
    ],
)
def test_slips_in_a_script_are_found_by_reading_it(line, words, write):
    (found,) = warnings(write("s.py", f"async def greet(me, you):\n    {line}"))
    assert words in found


def test_a_new_world_is_sound_and_replaces_nothing(tmp_path):
    town = tmp_path / "my town"
    assert f'passerby "{town.as_posix()}/world.toml"' in passerby("new", town)[1]
    assert warnings(*town.iterdir()) == []
    for file in town.glob("*.toml"):
        assert (town / file.read_text("utf-8").split("\n")[0].removeprefix("#:schema ")).is_file()
    assert "1 expectation met" in passerby("try", town / "world.toml")[1]
    acts = ("--gesture", "come_here", "--gesture", "wave")
    shown = passerby("try", town / "host.toml", "--world", town / "world.toml", *acts)[1]
    assert all(it in shown for it in ("at the tree", "raises firework", "That makes 1!"))

    (town / "world.toml").unlink()
    (town / "host.py").write_text("mine")
    assert passerby("new", town)[0] == 2
    assert ((town / "host.py").read_text(), (town / "world.toml").exists()) == ("mine", False)


ODD_WORDS = ("at", "to", "the", "=", "nan", "-1", "0,5", "1e999", "2", "wave", "bench", "\0", "_")
PHRASES = st.builds(
    lambda first, rest: " ".join([first, *rest]),
    st.sampled_from([*VERBS, *TRIGGER_FORMS]) | st.text(max_size=3),
    st.lists(st.sampled_from(ODD_WORDS) | st.text(max_size=3), max_size=3),
)


@given(st.lists(PHRASES, min_size=8, max_size=8))
def test_a_step_or_trigger_is_refused_or_reads_back_the_same(texts):
    words = Vocabulary(["wave"], places=["bench"])
    for text in texts:
        for parse in (lambda it: parse_step(it, words), lambda it: parse_trigger(it, words)):
            try:
                parsed = parse(text)
            except PasserbyError:
                continue
            assert parse(str(parsed)) == parsed


@given(st.floats(0, 1), st.integers(0, 6), st.text("(),:=*\"'\\\n\t é\0#", max_size=3))
def test_a_damaged_script_is_read_or_refused_by_name(where, cut, insert):
    text = (SAMPLES / "script-1.py").read_text(encoding="utf-8")
    at = int(where * len(text))
    script = Script("s.py", "greet", text[:at] + insert + text[at + cut :])
    try:
        check_script(script)
    except PersonalityError as refusal:
        messages = [str(refusal)]
    else:
        messages = script_warnings(script)
    assert all(it.startswith("s.py") for it in messages)


def test_a_rule_for_any_gesture_shadows_a_nod_that_only_a_hand_can_make(write):
    drawn = Template(name="nod", takes=(Take(right=(Stroke.of(stroke("z")),)),))
    files = {"nod.json": write_template(drawn)}
    file = write("p.toml", rule("gesture") + rule("gesture nod"))
    personality, _ = read_personality(str(file), vocabulary_beside(file), in_a_world=False)
    found = personality_warnings(personality, gestures=as_gesture_set(files))
    assert any("rule 2: it never fires" in warning for warning in found)


def test_try_stands_in_for_a_circle_a_queue_a_counter_and_a_seat(write):
    kinds = "joined", "pushed in", "customer", "served"
    seated = (rule(kind, "seated = true", f'["say {kind}"]') for kind in kinds)
    acts = "try", write("a.toml", "".join(seated)), "--join", "--push-in", "--buy"
    assert re.findall('says "(.*)"', passerby(*acts, "--seated")[1]) == list(kinds)
    assert passerby(*acts)[1].count("passes over rule") == 4


@pytest.mark.parametrize("name", [name for name in SHIPPED_NAMES if name != "guide"])
def test_nobody_who_is_seated_gets_up_for_a_trifle(name):
    acts = "--call --gesture wave --gesture nod --gesture thumbs_up --stare --touch"
    answers = re.findall("answers .*", passerby("try", name, "--seated", *acts.split())[1])
    assert answers and not re.search("approach|step back|leave|flee|follow", "\n".join(answers))


def test_a_limit_is_listed_explained_and_lets_later_rules_fire(write):
    file = write("a.toml", rule("event bang", more="at_most = 2") + rule("event bang"))
    assert "at most 2" in passerby("check", file)[1] and warnings(file) == []
    assert "only the first 2 to react" in passerby("try", file, "--event", "bang")[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (rule("touched", more="at_most = 1"), "Warning: a.toml, rule 1: at_most does nothing"),
        (rule("customer", do='["approach"]'), "needed at the counter"),
        *((rule(more=f"at_most = {bad}"), "from 1 up, as in") for bad in (0, 1.5, '"two"')),
        (rule(when="at_most = 2"), '"at_most" belongs under [[rule]].'),
        (rule(more="seated = true"), '"seated" belongs in "when", under [[rule]].'),
        ("[attention]\npersonal_space = 1", '"personal_space" belongs under [walking].'),
        ('extends = "shy"\nsits = 2', '"sits" belongs under [habits].'),
        (f"{SQUARE}\n[walking]\npersonal_space = 1", '"personal_space" belongs under [attention].'),
    ],
)
def test_check_names_the_mend_for_a_misplaced_key_or_limit(write, text, words):
    assert words in passerby("check", write("a.toml", text))[1]
