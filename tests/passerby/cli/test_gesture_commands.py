import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from passerby.cli.gestures import gestures
from passerby.teaching.evaluation import Evaluation, Trial
from passerby.teaching.folder import GestureFolder
from tests.support.meetings import stroke


def run(*arguments, code=0):
    result = CliRunner().invoke(gestures, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


@pytest.fixture
def files(write, tmp_path):
    """Five takes each of a Z, a caret, and a "peak" that is the same caret."""
    (tmp_path / "set").mkdir()
    rng = np.random.default_rng(0)
    for name, shape in (("z", "z"), ("caret", "caret"), ("peak", "caret")):
        for take in range(5):
            drawn = 900 * stroke(shape, 40) @ (np.eye(3) + rng.normal(0, 0.05, (3, 3))) + 200
            points = "".join(f'<Point X="{x}" Y="{y}"/>' for x, y, _ in drawn)
            write(
                f"set/{name}{take}.xml",
                f'<Gesture Name="{name}"><Stroke>{points}</Stroke></Gesture>',
            )
    return tmp_path / "set"


def test_import_list_test_remove(files, home, write, tmp_path):
    write("set/broken.xml", "<Gesture>")
    output = run("import", files, "--y", "down", code=2)
    assert "Imported 15 files" in output and "broken.xml: line 1" in output
    (files / "broken.xml").unlink()
    assert "taken as up in 15" in run("import", files)
    known = GestureFolder(home / "gestures").read()
    assert [len(template.takes) for template in known.own.values()] == [5, 5, 5]
    assert known.own["z.json"].takes[0].right[0].points[0][1] > 0

    assert "imported" in run("list", "--picture", tmp_path / "sheet.png")
    sheet = np.array(Image.open(tmp_path / "sheet.png"), int)
    assert (np.abs(sheet - (217, 131, 26)).max(axis=2) < 30).sum() > 2000
    output = run("test", "--picture", tmp_path / "confusion.png")
    assert "clash: 1." in output and "caret and peak, in " in output and "100.0%" not in output
    assert Image.open(tmp_path / "confusion.png").width > 400
    run("remove", "Peak")
    assert "Accuracy: 100.0% of your 10 takes" in run("test", "--save")
    assert "threshold = 0.7" in (home / "gestures/recognizer.toml").read_text()
    run("remove", "peak", "--undo")
    assert "peak" in run("list")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["remove", "wav"], 'Did you mean "wave"'),
        (["remove", "../x"], "no gesture"),
        (["remove", "wave", "--undo"], 'no removed gesture "wave"'),
        (["record", "../x"], "cannot name a gesture"),
        (["remove", "wave", "--world", "park"], "names no gesture folder"),
        (["import", "nothing.xml"], "nothing.xml: no such file"),
        (["list", "--world", "prak"], 'Did you mean "park"'),
    ],
)
def test_bad_input_is_explained(arguments, cause, home):
    assert cause in run(*arguments, code=2)
    assert not home.exists()


@pytest.mark.parametrize(
    ("own", "rival", "best"), [(0.9, 0.4, 0.7), (0.95, 0.825, 0.83), (0.625, 0.4, 0.62)]
)
def test_the_suggested_threshold_parts_known_from_unknown_and_moves_no_further(own, rival, best):
    trials = [Trial("a", "a", own + k / 100, "b", rival - k / 100) for k in range(10)]
    assert Evaluation(trials[:9], [], 0.7, 4).suggested_threshold() is None
    assert Evaluation(trials, [], 0.7, 4).suggested_threshold() == best
