from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gestures import GestureError, Recognizer
from gestures.xml_files import read_xml
from passerby.teaching.importing import read_all, read_one

UNITY = """<?xml version="1.0" encoding="utf-8" standalone="yes"?>
<Gesture Name = "big café">
    <Stroke>
        <Point X = "100.5" Y = "400" T = "0" Pressure = "0" />
        <Point X = "100.5" Y = "200.25" T = "0" Pressure = "0" />
    </Stroke>
    <Stroke>
        <Point X = "100.5" Y = "200.25" T = "0" Pressure = "0" />
        <Point X = "2.5E2" Y = "200" T = "0" Pressure = "0" />
    </Stroke>
</Gesture>
"""


def points(imported):
    return [np.array(stroke.points) for stroke in imported.template.takes[0].right]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: "\n " + text.replace("\n", " \r\n"),
        lambda text: text.replace("0.", "0,").replace("2.", "2,"),
        lambda text: text.replace("Point X", "POINT x").replace("Gesture", "gesture"),
        lambda text: text.replace('"400"', '" +400 "').replace("é", "e\u0301"),
    ],
)
def test_files_as_people_save_them_read_the_same(write, save):
    imported = read_one(write("l.XML", save(UNITY)))
    assert (imported.template.name, imported.y, imported.guessed) == ("big_café", "up", True)
    assert points(imported)[1].tolist() == [[0.1005, 0.20025, 0], [0.25, 0.2, 0]]


def test_y_can_be_said_to_point_down():
    imported = read_xml(UNITY, "l.xml", "down")
    assert (points(imported)[0][0, 1], imported.guessed) == (-0.4, False)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"400"', '"1,234.5"', 'line 4: Y is "1,234.5"'),
        ('"400"', '"NaN"', "line 4: Y is"),
        ('Y = "200" ', "", "line 9: a <Point> needs Y"),
        ("</Gesture>", "", "line 12: not valid XML"),
        ("Gesture", "html", "line 2: found <html>"),
        ("<Gesture", '<!DOCTYPE a [<!ENTITY b "c">]><Gesture', "no <!DOCTYPE>"),
        ("<Stroke>", "<Stroke>" * 99, "nest more than 16"),
        ("<Point", "<Dot", "no <Point>s"),
        ("big café", "../..", "Give it one with a letter"),
    ],
)
def test_faults_are_named(old, new, cause):
    with pytest.raises(GestureError, match=rf"l\.xml: .*{cause}"):
        read_xml(UNITY.replace(old, new), "l.xml")


@given(st.integers(0, len(UNITY)), st.integers(0, 5), st.text('019e.,<>/&"-é\0', max_size=4))
def test_damaged_files_are_read_or_refused(at, cut, insert):
    try:
        imported = read_xml(UNITY[:at] + insert + UNITY[at + cut :], "l.xml")
    except GestureError as refusal:
        assert str(refusal).startswith("l.xml: ")
    else:
        Recognizer().add("it", imported.template.takes[0].gesture())


def test_every_real_dialect_keeps_its_points_and_stands_upright(outside_data):
    files = sorted((outside_data / "gestures/xml").rglob("*.xml"))
    found, faults = read_all([outside_data / "gestures/xml"], None)
    assert (len(found), faults) == (56, [])
    for file, imported in zip(files, found, strict=True):
        written = [
            float(point.get("X").replace(",", "."))
            for point in ElementTree.parse(file).iter("Point")
        ]
        ours = np.vstack(points(imported))[:, 0]
        assert ours / ours.max() == pytest.approx(np.array(written) / max(written), abs=1e-5)
    by_name = {read.template.name: read.template.takes[0] for read in found}
    assert {"arrow", "five_point_star", "D", "7", "triangle"} < by_name.keys()
    assert by_name["arrow"].right[0].times[-1] == 1.268
    assert [Recognizer.default().recognize(by_name[v].gesture()).name for v in "vV"] == ["v", "v"]
    foot_of_the_one = np.array(by_name["1"].right[1].points)[:, 1].mean()
    assert foot_of_the_one < np.array(by_name["1"].right[0].points)[:, 1].mean()
