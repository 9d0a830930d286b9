import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from gesture_templates.generate import files
from gestures import GestureError, Recognizer
from gestures.recognizer import teach
from gestures.templates import read_template, shipped_templates, write_template
from tests.support.paths import SAMPLES

SAMPLE = (SAMPLES / "template-1.json").read_text()


def test_format_1_opens_whole():
    template = read_template(SAMPLE, "tick.json")
    assert (template.name, template.mirror, template.directed) == ("tick", False, True)
    assert template.takes[0].right[0].times == (0, 0.2, 0.6)
    assert template.takes[1].left[0].points[2] == (0.3, 0.3, 0)
    assert read_template(write_template(template), "tick.json") == replace(template, version=2)


def test_format_2_opens_whole():
    template = read_template((SAMPLES / "template-2.json").read_text(), "toast.json")
    assert template.palm and template.fingers and template.place
    assert template.cautious and template.hands_free
    [take] = template.takes
    assert (take.eyes, take.head.rotations[1]) == (1.6, (0.5, -0.5, 0.5, 0.5))
    assert take.right[0].curls[1] == (None, 0.6, 0.7, 0.7, 0.8)
    assert teach(Recognizer(), [template]).recognize(take.gesture()).name == "toast"
    assert read_template(write_template(template), "toast.json") == template


def test_the_shipped_files_are_what_the_script_generates():
    generated = sorted(files().items(), key=lambda item: item[0].removesuffix(".json"))
    for (_, made), shipped in zip(generated, shipped_templates(), strict=True):
        assert replace(made, takes=()) == replace(shipped, takes=())
        for ours, theirs in zip(made.takes, shipped.takes, strict=True):
            np.testing.assert_allclose(numbers(ours), numbers(theirs), atol=0.011)


def numbers(take):
    strokes = [*take.right, *take.left, *filter(None, [take.head])]
    rows = [(s.points, s.times, np.abs(s.rotations), s.curls) for s in strokes]
    return np.concatenate([np.array(part, float).ravel() for row in rows for part in row])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 3, "novelty": 1', "format 3"),
        ('"mirror"', '"miror"', "unknown field `miror`"),
        ("false,", "false", r"line 6"),
        ("[0.1,0.0,0.0]", "[0,1,0,0,0,0]", "length 3"),
        ("[0.0,0.2,0.6]", "[0.0]", "1 times for 3 points"),
        (",[0.1,0.0,0.0],[0.3,0.3,0.0]", "", "take 2: the hand hardly moved"),
        pytest.param('"tick"', "[" * 100_000, "not a gesture template", id="nested"),
    ],
)
def test_faults_are_named(old, new, cause):
    with pytest.raises(GestureError, match=rf"tick\.json.*{cause}"):
        read_template(SAMPLE.replace(old, new), "tick.json")


@given(st.integers(0, len(SAMPLE)), st.integers(0, 5), st.text('019e.,[]{}"-é', max_size=4))
def test_damaged_files_are_read_or_refused(at, cut, insert):
    try:
        template = read_template(SAMPLE[:at] + insert + SAMPLE[at + cut :], "tick.json")
    except GestureError as refusal:
        assert str(refusal).startswith("tick.json")
    else:
        assert len(template.takes) == 2
