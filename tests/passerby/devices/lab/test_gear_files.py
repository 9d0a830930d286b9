"""Gear files, and what they make of readings."""

import json
import shutil
import tomllib
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft7Validator
from scipy.spatial.transform import Rotation

from passerby.authoring.schemas import HERE
from passerby.devices.lab.gear_config import read_gear_config
from passerby.devices.lab.gear_file import SpaceTable
from passerby.devices.lab.mapping import Mapper
from passerby.devices.lab.space import Space, from_angles, to_angles
from passerby.devices.lab.vrpn.readings import Moment
from tests.support.commandline import passerby
from tests.support.paths import ROOT
from worlds import WorldError

SAMPLE = (ROOT / "tests/samples/gear-1.toml").read_text(encoding="utf-8")
SERVER = '[[source]]\nserver = "localhost"\n'
AXES = ["x", "y", "z", "-x", "-y", "-z"]


@pytest.fixture
def save(write, tmp_path):
    shutil.copy(ROOT / "tests/samples/gear-1.vrpn", tmp_path)
    return lambda content: write("lab.toml", content)


@pytest.mark.parametrize(
    "file",
    [ROOT / "tests/samples/gear-1.toml", *sorted(ROOT.glob("examples/gear/*.toml"))],
    ids=lambda file: file.name,
)
def test_our_own_files_pass_check_and_the_schema(file):
    code, said = passerby("check", file)
    assert (code, "lab gear" in said, ", sensor 0" in said) == (0, True, True)
    schema = json.loads((HERE / "gear.schema.json").read_text(encoding="utf-8"))
    Draft7Validator(schema).validate(tomllib.loads(file.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "content",
    [
        SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        SAMPLE.replace("[trackers]", "[Trackers]").replace('"-z"', '"-Z"').replace("Hips", "HIPS"),
        SAMPLE.replace("LeftLowerLeg", "left_lower_leg").replace('"Wand"', '" Wand "'),
        SAMPLE.replace("localhost:3883", " tcp://LocalHost ").replace(":8102", ""),
        SAMPLE.replace('source = "Läufer"', unicodedata.normalize("NFD", 'source = "läufer"')),
    ],
    ids=range(6),
)
def test_files_as_people_save_them_read_the_same(save, content):
    assert passerby("check", save(content)) == passerby("check", save(SAMPLE))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "version = 2", "format 2"),
        ("stale = 0.5", "stale = 0,5", "decimal point"),
        ("stale = 0.5", "stale = nan", "stale: nan"),
        ("[1.5, 0, 0.25]", "[1,5, 0, 0,25]", "space, offset: expected three numbers"),
        ('"-z"', '"-y"', "space: up is"),
        ('"mm"', '"yards"', "space, units: no choice"),
        (":3883", ":99999", "source 1: server: "),
        ("localhost:3883", "[:::]", "is no address"),
        ("localhost:3883", "Wand@localhost", 'device = "Wand"'),
        ('server = "localhost:3883"', "", "source 1: give either"),
        ('name = "Läufer"', 'name = "Cameras"', "source 2: there are several"),
        ("gear-1.vrpn", "none.vrpn", "source 2: none.vrpn: no such file"),
        ("gear-1.vrpn", "lab.toml", "not VRPN"),
        ("LeftLowerLeg", "LeftLowLeg", 'Did you mean "LeftLowerLeg"?'),
        ("LeftLowerLeg", "hips", "given twice"),
        ('"Suit", sensor = 1', '"Suit", sensor = 5', "sensors are: 0 to 1"),
        ('"Suit", sensor = 1', '"Suite", sensor = 1', 'no device "Suite"'),
        ('head = { source = "cameras",', "head = {", "trackers, head: there are several"),
        ("button = 2", "button = 256", "buttons, gesture_right, button"),
        ("full = 0,", "full = 0.5,", "analogs, walk: rest and full"),
        ('take = ["velocities"]', 'take = ["pose"]', "both published and taken"),
        ('"targets", "pose"', '"targets"', 'Add "pose"'),
        ('"/avatar/ik_targets"', '"targets"', "topics, targets"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_cause(save, old, new, words):
    assert old in SAMPLE
    code, said = passerby("check", save(SAMPLE.replace(old, new)))
    assert code == 2
    assert "lab.toml: " in said
    assert words in said


def test_the_scripted_visitor_takes_no_gear(save):
    code, said = passerby("--headless", "--gear", save(SAMPLE))
    assert (code, "Leave out --gear" in said) == (2, True)


@given(
    st.integers(0, len(SAMPLE)), st.integers(0, 20), st.text('"[]{}=,.-:@\n\\\0x19é', max_size=4)
)
def test_a_damaged_file_is_read_or_refused(save, where, cut, insert):
    try:
        config = read_gear_config(save(SAMPLE[:where] + insert + SAMPLE[where + cut :]))
    except WorldError as error:
        assert "lab.toml: " in str(error)
    else:
        assert all(sensor.source in config.origins for sensor in config.sensors.values())


@pytest.mark.parametrize("handedness", ["right", "left"])
def test_every_choice_of_axes_agrees_with_a_change_of_basis(handedness):
    rotation, point = Rotation.random(random_state=1), np.array([1.0, 2.0, 3.0])
    ways = dict(zip(AXES, [*np.eye(3), *-np.eye(3)], strict=True))
    for up, forward in ((a, b) for a in AXES for b in AXES if a[-1] != b[-1]):
        left = np.cross(ways[up], ways[forward]) * (1 if handedness == "right" else -1)
        basis = np.array([ways[forward], left, ways[up]])
        space = Space(SpaceTable(up=up, forward=forward, handedness=handedness, units="ft"))
        transform = space.to_room(point, 3 * rotation.as_quat())
        assert transform.position == pytest.approx(0.3048 * basis @ point)
        assert pytest.approx(basis @ rotation.as_matrix() @ basis.T) == transform.pose.axes.T
        assert np.concatenate(space.to_tracker(transform)) == pytest.approx(
            [*point, *rotation.as_quat()]
        )


def test_angles_are_left_then_up_then_rolled_right():
    judge = Rotation.from_euler("ZYX", (40, -25, 70), degrees=True)
    assert from_angles(40, 25, 70) == pytest.approx(judge.as_quat(scalar_first=True))
    assert to_angles(from_angles(40, 25, 70)) == pytest.approx((40, 25, 70))


def test_a_sensor_s_offset_and_the_room_s_own_are_both_applied(save):
    space = "[space]\nturn = 90\noffset = [10, 0, 0]\n"
    head = '[trackers]\nhead = { device = "A", rotation = [90, 0, 0], offset = [0.5, 0, -1] }'
    mapper = Mapper(read_gear_config(save(SERVER + space + head)))
    moment = Moment(1.0, {("a", 0): (1.0, [1, 0, 2, 0, 0, 0, 1])}, {}, {}, {})
    eyes = mapper.sample({"": moment}, 1.0).transforms["head"].pose
    assert eyes.position == pytest.approx((9.5, 1, 1))
    assert eyes.forward == pytest.approx((-1, 0, 0))


@pytest.mark.parametrize(
    ("reads", "walk", "trigger"), [(512, 0, 0), (480, 0, 0), (204.8, 0.5, 0.5), (2000, -1, 0)]
)
def test_an_analog_runs_from_its_dead_zone_to_full(save, reads, walk, trigger):
    wire = '{ device = "A", channel = 1, rest = 512, full = 0, dead_zone = 0.2 }'
    config = read_gear_config(save(f"{SERVER}[analogs]\nwalk = {wire}\ntrigger_left = {wire}"))
    sample = Mapper(config).sample({"": Moment(1.0, {}, {}, {}, {"a": (0, reads)})}, 1.0)
    assert (sample.walk[0], sample.controller("left").trigger) == pytest.approx((walk, trigger))
