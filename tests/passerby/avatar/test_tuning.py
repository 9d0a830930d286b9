import pytest
from PIL import Image

from harness.reaching import PROPORTIONS
from passerby.avatar.physics import Tuning, read_tuning, step_responses, tuning_file
from passerby.avatar.physics.saving import save_tuning
from passerby.avatar.physics.step_responses import StepResponseTester
from passerby.avatar.physics.tuning import ANATOMY, JOINTS, JointTable
from tests.support.commandline import passerby
from tests.support.paths import SAMPLES

SAMPLE = SAMPLES / "physics-1.toml"


def test_the_table_that_names_a_joint_most_nearly_wins():
    tuning = read_tuning(SAMPLE)
    assert tuning.drive("left_wrist")[:3] == (80, 1, 60)
    assert tuning.drive("right_elbow") == (110, 0.9, 60, {"flexion": (70, 140)})
    assert tuning.drive("left_elbow").limits == ANATOMY["elbow"]
    code, said = passerby("check", SAMPLE)
    assert code == 0 and "82.5 kg" in said and "flexion 70 to 140" in said


def test_gains_from_inertia_give_the_textbook_response_at_any_mass():
    """A critically damped joint is within 5% of a step after 4.74 / ω."""
    inertias = []
    for mass in (40, 160):
        tuning = Tuning(mass=mass, joints={"elbow": JointTable(frequency=20)})
        bench = StepResponseTester(PROPORTIONS, tuning, seconds=0.5)
        assert bench.response(tuning, "elbow").settling == pytest.approx(4.74 / 20, rel=0.1)
        inertias.append(bench.inertia("elbow"))
    assert inertias[1] == pytest.approx(4 * inertias[0])


def test_tuning_quickens_every_joint_and_keeps_what_the_user_wrote(monkeypatch):
    monkeypatch.setattr(step_responses, "DAMPINGS", (0.9, 1.2))  # a third of the work
    file = tuning_file()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("[joints.right_elbow]\nlimits = { flexion = [70, 140] } # in a sling\n")
    code, said = passerby("avatar", "tune", "--mass", 60)
    assert code == 0 and "Not settled" not in said
    tuned = read_tuning(file)
    bench = StepResponseTester(PROPORTIONS, tuned, seconds=0.1)
    for joint in ANATOMY:
        before, after = (bench.response(tuning, joint) for tuning in (Tuning(mass=60), tuned))
        assert after.settling < 0.045 < before.settling and after.overshoot < 0.03
    assert tuned.mass == 60 and "[70, 140] } # in a sling" in file.read_text()
    with Image.open(file.with_suffix(".png")) as plot:
        assert plot.width > 500


def test_a_new_file_reads_back_as_what_was_saved(tmp_path):
    tuning = Tuning(joints={"knee": JointTable(frequency=55, damping=0.7)})
    save_tuning(tuning, tmp_path / "new.toml")
    again = read_tuning(tmp_path / "new.toml")
    assert list(map(again.drive, JOINTS)) == list(map(tuning.drive, JOINTS))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("joints.elbow", "joints.elbo", 'Did you mean "elbow"'),
        ("frequency = 110", "frequency = 9000", "elbow, frequency: expected a number <= 200"),
        ("[70, 140]", "[70, 170]", "right_elbow, limits: flexion is [70, 170]"),
        ("[70, 140]", "[70]", "the least and the most"),
        ("joints.right_elbow", "joints.legs", "a group takes none"),
        ("version = 1", "version = 2", "Upgrade"),
        ("82.5", "82,5", "line 3"),
    ],
)
def test_a_damaged_file_is_explained_and_never_written_over(old, new, complaint):
    file = tuning_file()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text := SAMPLE.read_text().replace(old, new))
    for command in (["avatar", "tune"], ["check", file]):
        code, said = passerby(*command)
        assert code == 2 and str(file) in said and complaint in said
    assert file.read_text() == text
