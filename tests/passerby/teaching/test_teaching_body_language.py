"""Teaching poses, head gestures and strokes that need no button, and every step as an answer."""

import re
from dataclasses import replace

import numpy as np
import pytest

from gestures.templates import shipped_templates, write_template
from harness.recorded_bodies import Listener
from npc.behaviour.rules.steps import VERBS
from passerby.runner.world_choice import WorldChoice
from passerby.teaching.evaluation import evaluate
from passerby.teaching.folder import GestureFolder
from passerby.teaching.response_form import OFFERED, ResponseForm
from passerby.ui.shapes import Kind
from tests.support.commandline import passerby
from tests.support.gestures.body_moves import (
    HEAD,
    OPEN,
    POSES,
    VICTORY,
    hand_frames,
    head_frames,
    there_and_back,
    through,
)
from tests.support.gestures.hand_moves import AHEAD, PALM_OUT, RIGHT, UP, hand, turned
from tests.support.meetings import SQUARE, stroke
from tests.support.menus import assert_tidy, press, solo_menu
from worlds import TICK, InputFrame

STILL = InputFrame(HEAD)
SALUTE = (0.12, 0.06, -0.1), turned(AHEAD, [25])[0] * hand(-RIGHT, -UP), OPEN


@pytest.fixture
def menu(write):
    return solo_menu(WorldChoice(str(write("w.toml", SQUARE))), in_headset=True)


@pytest.fixture
def folder(home):
    return GestureFolder(home / "gestures")


def words(menu):
    return " ".join(shape.text for shape in menu.form.panel.shapes if shape.kind == Kind.TEXT)


def count_in(menu, frames, lead=2.0):
    press(menu, "Count me in")
    menu.recorder.watch([frames[0]] * round(lead / TICK) + frames + [frames[-1]] * 400)
    assert_tidy(menu.form)


def teach_pose(menu, name, pose):
    menu.record(name)
    press(menu, "Held pose")
    for seed in range(3):
        count_in(menu, through([(*pose, 3.0)], np.random.default_rng(seed), bare=True))
    assert "That is enough" in words(menu)
    press(menu, "Try")
    count_in(menu, through([(*pose, 3.0)], side="left"))
    assert f"Recognised as {name}" in words(menu)
    press(menu, "Answer", "Save")


def test_a_taught_shape_counts_anywhere_and_a_salute_only_at_the_brow(menu, folder):
    teach_pose(menu, "peace", ((0.25, -0.1, -0.3), PALM_OUT, VICTORY))
    teach_pose(menu, "salute", SALUTE)
    listener = Listener(folder.read())
    assert listener.names(through([((0.05, -0.3, -0.5), PALM_OUT, VICTORY, 1)])) == ["peace"]
    assert listener.names(through([(*SALUTE, 1)], side="left")) == ["salute"]
    assert listener.names(through([((0.1, -0.4, -0.2), *SALUTE[1:], 1)])) == []
    assert listener.names(through([(*POSES["raised palm"][1:], 1)])) == ["wave"]
    assert evaluate(folder.read()).accuracy == 1


def test_a_pose_of_two_hands(menu, folder):
    def both(seed):
        pose = (0.3, 0.15, -0.15), PALM_OUT, OPEN, 3.0
        right, left = (
            through([pose], np.random.default_rng(seed), side) for side in ("right", "left")
        )
        return [replace(a, left=b.left) for a, b in zip(right, left, strict=True)]

    menu.record("surrender")
    press(menu, "Held pose")
    count_in(menu, both(0))
    press(menu, "Answer", "Save")
    [reading] = Listener(folder.read()).readings(both(1))
    assert (reading.match.name, reading.hands) == ("surrender", "both")


def test_a_count_that_catches_nothing_says_why(menu):
    menu.record("pose")
    press(menu, "Held pose")
    count_in(menu, [STILL])
    assert "no hand was raised" in words(menu)
    count_in(menu, through([(*SALUTE, 1.0)]), lead=2.7)
    assert "right hand was still moving" in words(menu)
    count_in(menu, through([(*POSES["handshake"][1:], 3.0)]))
    assert "too like handshake" in words(menu)
    press(menu, "Head")
    assert "of another kind" in words(menu)
    press(menu, "Remove take 1", "Head")
    count_in(menu, [STILL])
    assert "the head hardly moved" in words(menu)


def test_a_tilt_of_the_head_is_taught_and_spotted(menu, folder):
    menu.record("doubt")
    press(menu, "Head")
    for degrees, seconds in ((20, 0.4), (26, 0.5), (17, 0.35)):
        tilt = there_and_back(degrees, seconds)
        count_in(menu, head_frames(yaw=0.1 * tilt, tilt=tilt), lead=2.2)
    assert "That is enough" in words(menu)
    press(menu, "Answer", "Save")
    listener = Listener(folder.read())
    assert listener.names(head_frames(tilt=there_and_back(22, 0.45))) == ["doubt"]
    assert listener.names(head_frames(tilt=there_and_back(-22, 0.45))) == []
    assert listener.names(head_frames(yaw=there_and_back(22, 0.6))) == []
    assert listener.names(head_frames(pitch=there_and_back(-14, 0.25))) == ["nod"]


@pytest.mark.parametrize("is_marked", [True, False])
def test_a_taught_stroke_needs_no_button_if_it_is_marked_so(menu, folder, is_marked):
    def drawing(shape, size, **state):
        points = np.pad(size * stroke(shape), ((60, 60), (0, 0)), "edge") + (0.0, -0.35, -0.45)
        axes = [PALM_OUT.as_matrix()] * len(points)
        return hand_frames(points, axes, [(0.5,) * 5] * len(points), **state)

    menu.record("roof")
    menu.recorder.watch([*drawing("caret", 1.0, gesturing=True), STILL])
    press(menu, *(("Options…", "☐ No button") if is_marked else ()), "Answer", "Save")
    listener = Listener(folder.read())
    assert listener.names(drawing("caret", 0.8)) == ["roof"] * is_marked
    assert listener.names(drawing("v", 0.8)) == []


def test_the_replay_shows_the_hand_s_shape(menu):
    def figure(name, curls):
        menu.record(name)
        press(menu, "Held pose")
        count_in(menu, through([((0.25, -0.1, -0.3), PALM_OUT, curls, 3.0)]))
        return menu.recorder.figure().ends

    assert np.abs(figure("one", VICTORY) - figure("two", OPEN)).max() > 20


def test_escape_leaves_a_step_half_picked_before_it_leaves_the_recorder(menu):
    menu.record("wave")
    press(menu, "Answer", "Another answer", "Add a step…", "Say…")
    menu.toggle()
    assert menu.is_open and "Add a step" in words(menu)
    menu.toggle()
    assert not menu.is_open


def test_every_step_is_offered_and_can_be_saved(folder):
    def pressed(form, index):
        form.body().buttons[index][1].press()
        return form

    steps = []
    for index in range(len(pressed(ResponseForm(False), -1).body().buttons)):
        form = pressed(pressed(ResponseForm(False), -1), index)
        if form.keyboard:
            form.keyboard.text = "word"
            form.accept()
        elif form.is_picking:
            pressed(form, -1)
        steps.append(form.steps[-1])
    folder.set_response("wave", steps)
    assert (
        {step.verb for step in folder.read().responses[0].answers[0]} == set(OFFERED) < set(VERBS)
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("nod", "", "", "kind: head"),
        ("thumbs_up", "", "", "place: false"),
        ("nod", r'"rotations":\[\[.*?\]\]', '"curls":[]', 'take 1: a head gesture needs a "head"'),
        ("thumbs_up", '"eyes":0.0', '"eyes":1e300', "take 1: a pose must be held within 3 m"),
        ("thumbs_up", r'"rotations":\[\[.*?\]', '"rotations":[[0,0,0,1e-200]', "no quaternion"),
    ],
)
def test_check_describes_a_pose_or_head_file_or_says_what_is_wrong(write, name, old, new, said):
    shipped = next(each for each in shipped_templates() if each.name == name)
    code, text = passerby("check", write("mine.json", re.sub(old, new, write_template(shipped))))
    assert said in " ".join(text.split()) and code == (2 if old else 0)
