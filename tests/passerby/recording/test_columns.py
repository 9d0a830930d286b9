"""Recordings whose columns are not this version's, and the samples of each format."""

import json
from contextlib import closing

import numpy as np
import pytest

from npc.animation.face import EXPRESSIONS
from npc.body.pose import pose
from passerby.analysis import summarise
from passerby.analysis.exporting import export
from passerby.recording import Recording, RecordingError, snapshots, writer
from passerby.recording.columns import COLUMNS
from passerby.recording.format import REQUIRED_COLUMNS
from passerby.recording.mcap_reader import McapReader
from passerby.recording.verification import verify
from tests.support.paths import SAMPLES
from tests.support.recordings import record_sample, rewritten
from worlds.snapshot_fields import NPC_FIELD, npc_arrays

SAMPLE = SAMPLES / "recording-2.mcap"


def with_columns(tmp_path, change):
    """The sample, with the same numbers under another list of columns."""

    def changed(name, _, content):
        if name != "about.json":
            return content
        about = json.loads(content)
        return json.dumps(about | {"columns": change(about["columns"])}).encode()

    return Recording(rewritten(SAMPLE, tmp_path / "other.mcap", changed))


def renamed(columns, old, new):
    return [column | {"name": new} if column["name"] == old else column for column in columns]


@pytest.fixture(scope="module")
def sample():
    with Recording(SAMPLE) as recording:
        yield recording


def test_format_2_opens_whole(sample):
    assert (sample.damage, sample.duration, sample.users) == ([], 2.0, ("me",))
    assert [event.kind for event in sample.events][:2] == ["noticed", "engaged"]
    assert (len(list(sample.stored_snapshots())), len(list(sample.inputs()))) == (31, 180)
    now = sample.snapshot(1.9)
    assert (now.names[0], len(now.ids), now.users["me"].engaged) == ("ada", 3, True)
    assert now.positions[0] == pytest.approx((3, 0, 0), abs=0.01)
    assert [obstacle.name for obstacle in now.obstacles] == ["crate"]
    assert now.world_events[0].kind == "bang"


def test_format_2_lists_its_columns():
    with closing(McapReader(SAMPLE)) as reader:
        about = json.loads(reader.attachments["about.json"])
    assert about["version"] == 2
    assert about["columns"][0] == {"name": "positions", "units": [0.001] * 3, "steady": True}
    assert len({column.name for column in COLUMNS}) == len(COLUMNS)


def test_an_unknown_column_is_passed_over_and_a_missing_one_has_its_default(sample, tmp_path):
    with with_columns(tmp_path, lambda columns: renamed(columns, "head_turns", "tails")) as other:
        found, whole = other.snapshot(1.8), sample.snapshot(1.8)
    assert whole.postures.head_turns.any() and not found.postures.head_turns.any()
    assert (found.postures.faces == whole.postures.faces).all()
    assert (found.positions == whole.positions).all()


def test_a_column_is_read_in_the_file_s_own_units_and_width(sample, tmp_path):
    def change(columns):
        at = [column["name"] for column in columns].index("faces")
        columns[at : at + 1] = [
            {"name": "faces", "units": [1 / 24]},
            {"name": "ears", "units": [1.0] * 6},
        ]
        return columns

    with with_columns(tmp_path, change) as other:
        found, whole = other.snapshot(1.8).postures.faces, sample.snapshot(1.8).postures.faces
    assert found[:, 0] == pytest.approx(2 * whole[:, 0]) and whole[:, 0].any()
    assert np.allclose(found[:, 1:], EXPRESSIONS["neutral"][1:])


def with_units(columns, name, units):
    return [column | {"units": units} if column["name"] == name else column for column in columns]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda columns: [], '"positions" is missing'),
        (lambda columns: renamed(columns, "positions", "places"), '"positions" is missing'),
        (lambda columns: renamed(columns, "gaze", "glances"), '"gaze" is missing'),
        (lambda columns: with_units(columns, "positions", [0.001] * 2), "incomplete"),
        (lambda columns: renamed(columns, "head_turns", "positions"), "the same name"),
        (lambda columns: with_units(columns, "faces", [1.0] * 999), "over 256 numbers"),
        (lambda columns: with_units(columns, "faces", []), "units"),
        (lambda columns: with_units(columns, "walking", [0.0]), "units"),
        (lambda columns: with_units(columns, "walking", [1e300]), "units"),
        (lambda columns: with_units(columns, "walking", [float("nan")]), "malformed"),
    ],
)
def test_a_list_that_cannot_be_right_is_refused(tmp_path, change, cause):
    with pytest.raises(RecordingError, match=rf"its about\.json is damaged: .*{cause}"):
        with_columns(tmp_path, change)


def test_a_list_that_does_not_fit_the_numbers_gives_no_snapshot(tmp_path):
    with with_columns(tmp_path, lambda columns: columns[:-1]) as other:
        with pytest.raises(RecordingError, match="none of its snapshots can be read"):
            other.snapshot(1.0)
        with pytest.raises(RecordingError, match="none of its snapshots can be read"):
            verify(other)
        with pytest.raises(RecordingError, match="none of its snapshots can be read"):
            summarise(other)


@pytest.mark.parametrize("unit", [1e-320, 1000.0])
@pytest.mark.parametrize("steady", [False, True])
def test_any_units_that_are_accepted_can_be_posed_and_measured(tmp_path, unit, steady):
    def change(columns):
        return [one | {"units": [unit] * len(one["units"]), "steady": steady} for one in columns]

    with with_columns(tmp_path, change) as other:
        now = other.snapshot(1.9)
        assert all(np.isfinite(array).all() for array in npc_arrays(now).values())
        assert len(pose(now.postures, np.arange(3), now.clips)) == summarise(other)["people"] == 3


def test_a_file_with_only_the_required_columns_is_exported_and_verified(tmp_path, monkeypatch):
    record_sample(tmp_path, tmp_path / "whole.mcap")
    few = tuple(column for column in COLUMNS if column.name in REQUIRED_COLUMNS)
    for module in (snapshots, writer):
        monkeypatch.setattr(module, "COLUMNS", few)
    record_sample(tmp_path, tmp_path / "few.mcap")
    with Recording(tmp_path / "whole.mcap") as whole, Recording(tmp_path / "few.mcap") as other:
        assert (verify(other), summarise(other)) == (verify(whole), summarise(whole))
        assert (verify(other).snapshots, verify(other).difference) == (31, None)
        assert export(other, tmp_path / "few") == export(whole, tmp_path / "whole") == []
        now = other.snapshot(1.9)
    tracks = [(tmp_path / name / "trajectories.txt").read_text() for name in ("few", "whole")]
    assert tracks[0] == tracks[1]
    assert (now.postures.feet == NPC_FIELD["feet"].default).all()
    assert np.isfinite(pose(now.postures, np.arange(3), now.clips)).all()
