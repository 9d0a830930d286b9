"""The Editor in a headset: a controller dresses the body in the mirror, and calibrates it."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from passerby.app.menu.avatar_editor import AvatarEditor
from passerby.app.state import AppState
from passerby.avatar import saved_appearances
from passerby.devices.vr import pointer
from passerby.settings import SavedSettings, read_settings, settings_file


@pytest.mark.own_time
def test_dressing_calibrating_and_saving(steamvr):
    room, twin = steamvr, AvatarEditor(AppState(SavedSettings(None)), "twin")
    twin.state.in_headset = True

    def click(box):
        right, up = box.left + box.width / 2 - 360, 278 - box.top - box.height / 2
        facing = room.body.rotation * Rotation.from_euler(
            "YX", [AvatarEditor.aside, -pointer.BELOW_EYES]
        )
        spot = pointer.SCALE * right, pointer.SCALE * up, -pointer.DISTANCE
        room.right.aim_at(room.head.position + facing.apply(spot))
        for room.right.trigger in (0.0, 1.0, 0.0):
            room.moment()

    def button(label):
        return next(pair for pair in twin.form.buttons if pair[1].label == label)

    def yellow():
        """Straight ahead, where the reflection's chest is."""
        row, column = map(int, room.pixel_of(room.at(0, 1.15, 2.6), 0))
        red, _, blue = np.median(room.eyes[0][row - 2 : row + 3, column - 2 : column + 3], (0, 1))
        return red > blue + 90

    room.start("avatar", "edit", "Vee", "--runtime", "openvr")
    room.until(lambda: room.picture().mean() > 100, "the blink to end")
    assert not yellow()
    box, clothes = button("Clothes")
    click(box)
    clothes.press()
    click([box for box, button in twin.form.buttons if not button.label][1])
    assert yellow()
    click(button("Save")[0])
    assert saved_appearances.load("Vee").top_colour == "#e0a83e"

    click(button("Calibrate")[0])
    room.left.position, room.right.position = room.at(-0.72, 1.35, 0), room.at(0.72, 1.35, 0)
    room.until(lambda: read_settings(settings_file()).arm_span, "the countdown to end")
    settings = read_settings(settings_file())
    assert (settings.eye_height, settings.arm_span) == pytest.approx((1.6, 1.44))
