"""Working and inspecting the menu with no display."""

from itertools import combinations

import shapely

from passerby.app.frame_loop import FrameLoop
from passerby.app.menu.solo_menu import SoloMenu
from passerby.app.solo_session import SoloSession
from passerby.app.state import SoloState
from passerby.audio.speakers import Speakers
from passerby.settings import SavedSettings
from passerby.ui.shapes import Kind


def solo_menu(choice, saved=None, *, in_headset=False):
    state = SoloState(saved or SavedSettings(None), choice, choice.load())
    state.in_headset = in_headset
    return SoloMenu(state)


def run_session(display, menu, log=lambda events: None):
    """The real loop, on a display of the test's own."""
    SoloSession(FrameLoop(display, menu.state, Speakers()), menu, log).run()


def press(menu, *labels):
    for label in labels:
        next(button for _, button in menu.form.buttons if button.label == label).press()


def assert_tidy(form):
    texts = [s.box for s in form.panel.shapes if s.kind == Kind.TEXT and s.text]
    for boxes in (texts, [box for box, _ in form.buttons]):
        areas = [shapely.box(x, y, x + width, y + height) for x, y, width, height in boxes]
        assert all(shapely.box(0, 0, form.panel.width, form.panel.height).contains(areas))
        assert not any(a.intersects(b) for a, b in combinations(areas, 2))
