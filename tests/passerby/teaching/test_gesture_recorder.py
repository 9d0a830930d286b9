"""The recorder's steps, and the gesture folder that it writes."""

import tomllib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gestures import GestureError
from gestures.templates import Stroke, Take, Template, shipped_templates, write_template
from passerby.app.actions import GestureTaught
from passerby.runner.world_choice import WorldChoice
from passerby.teaching.folder import GestureFolder
from passerby.ui.shapes import Kind
from tests.support.gestures import hand_moves
from tests.support.gestures.body_moves import gesture_frames
from tests.support.meetings import SQUARE, npc, stroke
from tests.support.menus import assert_tidy, press, solo_menu
from worlds import TICK, Hand, InputFrame, Pose, WorldError, load_world

HEAD = Pose.facing((5, 5, 1.6), np.pi / 2)
ADD = "Add a step…"


@pytest.fixture
def open_menu(write):
    def open_menu(more=""):
        here = WorldChoice(str(write("w.toml", f"{SQUARE}\n{more}")))
        return solo_menu(here)

    return open_menu


@pytest.fixture
def folder(home):
    return GestureFolder(home / "gestures")


def perform(menu, points, pause=TICK):
    hands = [Hand(Pose((5 + x, 5.5 - z, 1.3 + y)), True) for x, y, z in points]
    idle = [None] * round(pause / TICK)
    menu.recorder.watch([InputFrame(HEAD, right=hand, paused=True) for hand in hands + idle])


def words(menu):
    return " ".join(shape.text for shape in menu.form.panel.shapes if shape.kind == Kind.TEXT)


def template(name, shape="z"):
    return Template(name=name, takes=(Take((Stroke.of(stroke(shape)),)),))


def test_from_naming_to_saving(open_menu, folder):
    menu = open_menu()
    press(menu, "Gestures", "Record a gesture", "Next")
    assert "Give it a name" in words(menu)
    press(menu, "z", "Space", "2", "3", "Delete", "Next", "Next")
    assert "at least once" in words(menu)
    for points, said in [
        (stroke("z"), "And again"),
        (stroke("z")[:1], "hardly moved"),
        (stroke("z", 1000), "over 10 seconds"),
        (stroke("z", 60) * (1.2, 1, 1), "And again"),
        (stroke("caret"), "Take 3 is unlike the others"),
    ]:
        perform(menu, points)
        assert said in words(menu)
    press(menu, "Remove take 3")
    perform(menu, stroke("circle"))
    assert "Take 3 is too like circle" in words(menu)
    press(menu, "Remove take 3", "Options…", "☑ Left hand mirrors", "Done", "Next")
    perform(menu, stroke("z")[:100], pause=0)
    assert "z 2 0.8" in words(menu) and "Recognised" not in words(menu)
    perform(menu, stroke("z")[100:])
    assert "Recognised as z 2" in words(menu)
    press(menu, "Next", "1. Express smile  ✕", "1. Play nod  ✕", ADD, "Play…", "Play bow")
    press(menu, ADD, "Approach", ADD, "Say…", "O", "h", "!", "Add", "Save")

    known = folder.read()
    [saved], [rule] = known.own.values(), known.responses
    taught = menu.state.actions.pending(GestureTaught)
    assert (taught.name, menu.is_open, folder.unsaved()) == ("z_2", False, [])
    assert (saved.name, saved.mirror, len(saved.takes)) == ("z_2", False, 2)
    [first] = saved.takes[0].right
    assert np.array(first.points) == pytest.approx(stroke("z") + (0, 1.3, -0.5), abs=1e-5)
    assert first.times == pytest.approx(TICK * np.arange(110), abs=1e-3)
    assert list(map(str, rule.answers[0])) == ["play bow", "approach", "say Oh!"]


def test_takes_outlive_a_crash_a_renaming_and_a_refused_save(open_menu, folder, write):
    menu = open_menu()
    menu.record("Zed")
    press(menu, "Options…", "☐ Several strokes", "Done")
    perform(menu, stroke("z")[:50], pause=0.5)
    perform(menu, stroke("z")[50:], pause=1)
    menu = open_menu()
    press(menu, "Gestures", "zed", "Name", "s", "Answer")
    assert folder.unsaved() == ["zeds"]
    broken = write("home/gestures/responses.toml", "[[rule]\n")
    press(menu, "Save")
    assert "TOML" in words(menu) and broken.read_text() == "[[rule]\n"
    broken.unlink()
    press(menu, "Answer", "Save")
    assert folder.read().own["zeds.json"].takes[0].strokes == 2


def test_more_takes_of_a_shipped_gesture_leave_its_answers_alone(open_menu, folder):
    menu = open_menu()
    menu.record("Come Here")
    beckon = hand_moves.performed("forearm beckon", np.random.default_rng(0))
    menu.recorder.watch([*gesture_frames(beckon, gesturing=True), InputFrame(HEAD)])
    assert "Take 1" not in words(menu)
    press(menu, "Answer", "Save")
    assert list(folder.read().files) == ["come_here.json"]


def test_a_world_s_own_folder_is_used_and_may_await_its_gesture(open_menu, folder, write, tmp_path):
    folder.add([template("mine")])
    write("p.toml", '[[rule]]\non = "gesture zed"\ndo = []')
    more = f'{npc(personality="p.toml")}\n[gestures]\nfolder = "study"'
    with pytest.raises(WorldError, match='no gesture "zed"'):
        open_menu(more)
    with GestureFolder(tmp_path / "study").expecting("zed"):
        menu = open_menu(more)
    menu.record("zed")
    perform(menu, stroke("z"))
    press(menu, "Answer", "Save")
    assert list(load_world(tmp_path / "w.toml", gestures=folder.path).gestures.own) == ["zed.json"]


def test_on_every_page_at_its_fullest_nothing_overlaps(open_menu, folder):
    name = "A rather long name for a gesture, as some have".replace(",", "")
    folder.add([template(f"{name} {k}".replace(" ", "_"), "caret") for k in range(6)])
    menu = open_menu()
    menu.state.in_headset = True
    press(menu, "Gestures")
    assert_tidy(menu.form)
    folder.set_response(name, [])
    menu.record(name)
    for k in range(13):
        perform(menu, stroke("caret", 30 + k))
        assert_tidy(menu.form)
    assert "12 takes are plenty" in words(menu)
    for label in (
        "Options…",
        "Name",
        "Try",
        "Answer",
        "Another answer",
        ADD,
        "Play…",
        "Back",
        ADD,
        "Say…",
    ):
        press(menu, label)
        perform(menu, stroke("z"))
        assert_tidy(menu.form)


def test_a_damaged_file_is_reported_and_the_rest_load(folder, write, caplog):
    folder.add([template("good"), template("bad", "caret")])
    folder.set_response("bad", ["play nod"])
    folder.set_response("good", ["play bow"])
    damaged = write("home/gestures/bad.json", "{")
    write("home/gestures/._good.json", b"\0\xff")
    write("p.toml", '[[rule]]\non = "gesture bad"\ndo = []')
    world = load_world(
        write("w.toml", f"{SQUARE}\n{npc(personality='p.toml')}"), gestures=folder.path
    )
    assert (list(world.gestures.own), len(world.gestures.responses)) == (["good.json"], 2)
    [warning] = caplog.messages
    assert f"{damaged}: not a gesture template" in warning
    folder.add([template("bad")])
    assert (damaged.read_text(), list(folder.read().own)) == ("{", ["bad.2.json", "good.json"])


def test_removing_is_undone_latest_first(folder):
    for shape in ("z", "caret"):
        folder.add([template("v", shape)])
        folder.remove("V")
    folder.remove("v")
    assert "v" not in folder.read().recognizer().names
    folder.restore("v")
    assert "v" in folder.read().recognizer().names and not folder.read().own
    folder.restore("v")
    assert folder.read().own["v.json"].takes == template("v", "caret").takes
    folder.restore("v")
    assert len(folder.read().own) == 2


def test_a_rule_is_replaced_and_the_rest_of_the_file_stays(folder, write):
    folder.add([template("z")])
    mine = '# Mine.\n[[Rule]]\non = "gesture z"\nwhen = { times_met = 0 }\ndo = []  # first\n'
    file = write(
        "home/gestures/responses.toml", mine + '[[Rule]]\nON = "Gesture Z"\none_of = [[]]\n'
    )
    folder.set_response("z", ['say "Hi" \\ there'])
    folder.set_response("wave", [])
    assert file.read_text().startswith(mine)
    assert [rule["do"] for rule in tomllib.loads(file.read_text())["Rule"]] == [
        [],
        ['say "Hi" \\ there'],
        [],
    ]


@given(
    st.text()
    | st.sampled_from(["../x", "C:\\x", "..", "CON", "nul", "a/b", "x.", "\U0001d538" * 64])
)
def test_no_name_leaves_the_folder(tmp_path_factory, name):
    root = tmp_path_factory.mktemp("names")
    try:
        [file] = GestureFolder(root / "in").add([template(name)])
    except GestureError as refusal:
        assert "cannot name a gesture" in str(refusal) and not list(root.iterdir())
    else:
        assert set(root.rglob("*")) == {root / "in", file} and file.stem.lower() not in (
            "con",
            "nul",
        )
        assert len(GestureFolder(root / "in").read().own) == 1


def test_adding_loses_no_take_and_keeps_each_kind_s_settings(folder):
    circle = next(it for it in shipped_templates() if it.name == "circle")
    for _ in range(2):
        folder.add([circle, Template(name="Circle", directed=False, takes=circle.takes[:1])])
    assert [(len(it.takes), it.directed) for it in folder.read().own.values()] == [
        (1, False),
        (16, True),
    ]


def test_all_of_a_gesture_s_files_go_and_come_back(folder, write):
    folder.save_draft(template("z"))
    for name in ("alice", "bob"):
        write(f"home/gestures/{name}.json", write_template(template("z")))
    write("home/gestures/z.json", "{")
    before = {file: file.read_bytes() for file in folder.path.rglob("*.json")}
    folder.remove("z")
    assert not (folder.read().own or folder.read().faults or folder.unsaved())
    folder.restore("z")
    assert {file: file.read_bytes() for file in folder.path.rglob("*.json")} == before


def test_what_is_tried_is_what_is_saved_and_a_double_click_loses_nothing(open_menu, folder, write):
    folder.add([template("z")])
    write("home/gestures/responses.toml", '[[rule]]\non="gesture v"\ndo=[]')
    menu = open_menu()
    menu.record("z")
    press(menu, "Options…", "☑ Direction counts", "☐ Several strokes", "Try")
    perform(menu, stroke("z")[::-1], pause=1)
    assert "Recognised as z" in words(menu)
    press(menu, "Takes")
    perform(menu, stroke("z", 50), pause=0.1)
    press(menu, "Try", "Takes", "Remove take 1", "Put it back", "Answer", "Save")
    [saved], rules = folder.read().own.values(), folder.read().responses
    assert (saved.directed, len(saved.takes), len(rules)) == (False, 2, 2)
