"""Saved avatars, the Editor that makes them, and the stages as a display joins them."""

import math

import pytest
from click.testing import CliRunner

from passerby.app.actions import Quit
from passerby.app.headset.calibration import COUNTDOWN, CalibrationCountdown
from passerby.app.menu.avatar_editor import AvatarEditor
from passerby.app.menu.avatar_pages import PAGES
from passerby.app.state import AppState
from passerby.app.user_avatar import UserAvatar
from passerby.avatar import saved_appearances
from passerby.avatar.appearance import Appearance
from passerby.avatar.avatar import Avatar, Delay
from passerby.avatar.avatar_record import AvatarRecord, parse_avatar_record
from passerby.avatar.tracking import Calibration, Tracker
from passerby.cli.avatar import avatar
from passerby.cli.commands import check, run
from passerby.settings import SavedSettings, read_settings, settings_file
from passerby_base.errors import PasserbyError
from tests.support.menus import assert_tidy, press
from tests.support.paths import SAMPLES
from worlds import Hand, InputFrame, Pose

SAMPLE = SAMPLES / "avatar-1.toml"


def open_editor(name):
    return AvatarEditor(AppState(SavedSettings(settings_file())), name)


def words(form):
    return " ".join(shape.text for shape in form.panel.shapes if shape.text)


def test_the_sample_is_described_and_survives_saving():
    appearance = saved_appearances.read_appearance(SAMPLE)
    assert (appearance.height, appearance.hair, appearance.jaw) == (1.68, "bob", 0.5)
    saved_appearances.save("Zoë two", appearance)
    assert saved_appearances.load("ZOË TWO") == appearance
    described = CliRunner().invoke(check, [str(SAMPLE)]).output
    assert "an avatar" in described and "round_glasses" in described


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('hair = "bobb"', 'Did you mean "bob"'),
        ("nose = 2", "nose"),
        ('skin_colour = "brown"', "skin_colour"),
        ("version = 2", "format 2"),
        ('character = "gone.glb"', "gone.glb"),
    ],
)
def test_a_fault_in_a_file_is_named(write, line, complaint):
    result = CliRunner().invoke(check, [str(write("me.toml", f"{line}\nbelly = 0\nlegs = 0"))])
    assert result.exit_code == 2
    assert "me.toml" in result.output and complaint in result.output


@pytest.mark.parametrize("name", ["../me", "a/b", "a\\b", "", ".", "c:me", "x" * 65])
def test_a_name_cannot_leave_the_folder(name, home):
    with pytest.raises(PasserbyError, match="cannot name an avatar"):
        saved_appearances.save(name, Appearance())
    assert not home.exists()


def test_avatars_are_listed_and_worn_and_never_overwritten_unasked():
    saved_appearances.save("Ann", Appearance(hair="bun"))
    assert saved_appearances.save("con", Appearance()).name == "con_.toml"
    with pytest.raises(PasserbyError, match="exists"):
        saved_appearances.save("ann", Appearance())
    assert CliRunner().invoke(avatar, ["wear", "ann"]).exit_code == 0
    assert "* Ann\n" in CliRunner().invoke(avatar, ["list"]).output
    assert UserAvatar(SavedSettings(settings_file())).appearance.hair == "bun"
    refused = CliRunner().invoke(avatar, ["wear", "anne"])
    assert refused.exit_code == 2 and "Known: Ann" in refused.output


def test_a_broken_avatar_does_not_end_the_walk(capsys):
    saved_appearances.save("me", Appearance()).write_text("nose = 7")
    settings = SavedSettings(None)
    settings.override(appearance="me")
    assert UserAvatar(settings).appearance == Appearance()
    assert "me.toml" in capsys.readouterr().err


def test_the_editor_sets_every_key_and_its_pages_are_tidy():
    editor = open_editor("me")
    for page in PAGES:
        press(editor, page)
        assert_tidy(editor.form)
        rows = {box.top: button for box, button in editor.form.buttons if button.label in ("", ">")}
        for button in rows.values():  # the last of each row
            button.press()
    press(editor, "Save")
    appearance, usual = saved_appearances.load("me"), Appearance()
    same = {
        key for key in usual.__struct_fields__ if getattr(appearance, key) == getattr(usual, key)
    }
    assert same == {"version", "character"}
    assert read_settings(settings_file()).appearance == "me"


def test_the_editor_asks_before_anything_is_lost():
    saved_appearances.save("Ann", Appearance(hair="bun"))
    editor = open_editor("me")
    press(editor, ">", "Quit")
    assert not editor.state.actions.pending(Quit) and "not saved" in words(editor.form)
    press(editor, "Load", "Ann")
    assert editor.state.avatar.appearance.height == 1.8
    press(editor, "Back", "Save as", "a", "n", "n", "Save")
    assert saved_appearances.load("Ann").hair == "bun" and "taken" in words(editor.form)
    press(editor, "Save")
    assert saved_appearances.load("Ann") == Appearance(height=1.8)
    press(editor, "Quit")
    assert editor.state.actions.pending(Quit) and saved_appearances.saved_names() == ["Ann"]


@pytest.mark.parametrize(("presses", "kept"), [([], 0), ([">"], 1), ([">", "Quit", "Quit"], 0)])
def test_closing_the_editor_keeps_changes_unless_they_were_dropped(presses, kept):
    editor = open_editor("me")
    press(editor, *presses)
    editor.keep_unsaved()
    assert [saved_appearances.load(name).height for name in saved_appearances.saved_names()] == [
        1.8
    ] * kept


@pytest.mark.parametrize("rate", [72, 90, 144])
@pytest.mark.parametrize("latency", [0.0, 0.125, 0.35])
def test_latency_delays_the_body_by_that_long_to_the_nearest_frame(rate, latency):
    class Echo:
        def solve(self, targets, dt):
            return targets.head.position[0]

    body = Avatar(Tracker(), Echo(), delay=Delay(latency))
    for frame in range(rate + 1):
        body.update(InputFrame(Pose((frame / rate, 0, 1.6))), 0.0, 1 / rate)
        assert body.pose is not None
    assert 1.0 - body.pose == pytest.approx(latency, abs=0.501 / rate)


@pytest.mark.parametrize("latency", ["-1", "nan", "2001"])
def test_an_unusable_latency_is_refused(latency):
    result = CliRunner().invoke(run, ["--latency", latency])
    assert result.exit_code == 2 and "--latency must be" in result.output


@pytest.mark.parametrize(("height", "kept"), [(1.3, [Calibration(1.5, 1.4)]), (0.8, [])])
def test_calibration_waits_for_its_countdown_and_wants_a_t_pose(height, kept):
    left, right = (Hand(Pose((0, y, height))) for y in (0.7, -0.7))
    frame, found = InputFrame(Pose((0, 0, 1.5)), left=left, right=right), []
    countdown = CalibrationCountdown(frame.head, found.append)
    countdown.update(frame, 0.0, COUNTDOWN - 0.1)
    assert not found
    for _ in range(2):
        countdown.update(frame, 0.0, 0.2)
    assert found == kept
    assert ("Not measured" in words(countdown.signs[0])) == (not kept)


def test_a_recording_s_note_keeps_no_folder_and_is_not_trusted():
    detail = AvatarRecord(Appearance(character="/home/ann/knight.glb"), 1.5).detail()
    assert parse_avatar_record(detail) == AvatarRecord(Appearance(character="knight.glb"), 1.5)
    assert parse_avatar_record(detail | {"eye_height": math.nan}) is None
